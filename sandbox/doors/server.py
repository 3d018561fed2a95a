"""A small HTTP server for listeners that came out of a box. Its clients are not trusted."""

import asyncio
import contextlib
import http.client
import logging
import re
import socket
import ssl
from collections.abc import AsyncGenerator, AsyncIterator, Awaitable, Callable
from dataclasses import dataclass, field
from typing import cast

import h11

MOST_BODY = 64 << 20
_MOST_CONNECTIONS, _MOST_FOR_DOWNLOADS = 64, 512
_TLS_HANDSHAKE = b"\x16"
_READ_SECONDS, _SILENCE = 60, 0.2
_REQUEST_LINE = re.compile(rb"([A-Z]{3,10}) (/[^\r\n]*?)(?: HTTP/[\d.]+)?\r?\n")
_FRAMING = {"connection", "content-length", "transfer-encoding"}

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class HttpRequest:
    method: str
    target: str
    headers: dict[str, str]
    body: bytes
    port: int = 0
    """The client's."""
    trailing: bytes = b""
    """What came along after the body, as from a client that gave no length."""
    secure: bool = False
    """It came over TLS."""


@dataclass(frozen=True)
class HttpResponse:
    status: int
    body: bytes | AsyncGenerator[bytes, None] = b""
    """A generator is streamed, and closed even if the client leaves."""
    headers: dict[str, str] = field(default_factory=dict)
    length: int | None = None
    """Of a streamed body, where that is known."""
    tunnel: "Listener | None" = None
    """In answer to CONNECT: what serves the rest of the connection, with or without TLS."""


Handler = Callable[[HttpRequest], Awaitable[HttpResponse | None]]
"""None drops the connection unanswered."""
RefusalHandler = Callable[[HttpRequest, int | None], Awaitable[None]]
"""Is shown what arrived of a request that no handler gets, and the status that it is refused with:
400 if it is not HTTP, 413 if there is more of it, and None if the client broke off."""


@dataclass(frozen=True)
class Listener:
    """How one address is served."""

    handler: Handler
    on_refusal: RefusalHandler | None = None
    tls: ssl.SSLContext | None = None
    """With this, a request in plain HTTP is refused."""
    downloads: bool = False
    """Take many connections, and many requests on each, as a package manager expects."""


class _BadHttp(Exception):
    def __init__(self, status: int | None) -> None:
        self.status = status


class _Stream(asyncio.StreamReaderProtocol):
    """asyncio's own logs a warning when a client leaves just as its TLS handshake ends."""

    secure = False

    def eof_received(self) -> bool:
        super().eof_received()
        return not self.secure


@contextlib.asynccontextmanager
async def serve(bound: socket.socket, listener: Listener | Handler) -> AsyncIterator[None]:
    """Answer until the block ends."""
    served = listener if isinstance(listener, Listener) else Listener(listener)
    most = _MOST_FOR_DOWNLOADS if served.downloads else _MOST_CONNECTIONS
    talks: set[asyncio.Task[None]] = set()
    held = [0]

    def accept(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        transport = writer.transport
        if len(talks) >= most:
            transport.abort()
            return
        talk = asyncio.create_task(_Connection(reader, writer, held, served).talk())
        talks.add(talk)
        talk.add_done_callback(talks.discard)
        talk.add_done_callback(lambda _: transport.abort())

    server = await asyncio.get_running_loop().create_server(
        lambda: _Stream(asyncio.StreamReader(), accept), sock=bound, backlog=2 * most
    )
    try:
        yield
    finally:
        server.close()
        for talk in talks:
            talk.cancel()
        await asyncio.gather(*talks, return_exceptions=True)


@dataclass
class _Connection:
    """One client, and its request as far as it has come."""

    reader: asyncio.StreamReader
    writer: asyncio.StreamWriter
    held: list[int]
    """Counts the bytes of all open connections."""
    listener: Listener
    parser: h11.Connection = field(default_factory=lambda: h11.Connection(h11.SERVER))
    head: h11.Request | None = None
    body: bytearray = field(default_factory=bytearray)

    async def talk(self) -> None:
        try:
            welcome = self.listener.tls is None or await self._start_tls()
            while await self._exchange(welcome=welcome):
                self.head = None
                self._drop()
        except (OSError, h11.ProtocolError):
            pass
        except Exception:
            log.exception("A door failed to answer")
        finally:
            self._drop()

    async def _exchange(self, *, welcome: bool) -> bool:
        """Answer one request, and say whether another may follow."""
        listener, head_only, lasting = self.listener, False, self.listener.downloads
        try:
            request = await self._receive()
            if not welcome:
                raise _BadHttp(400)
            answer, head_only = await listener.handler(request), request.method == "HEAD"
        except _BadHttp as refusal:
            if lasting and not (self.head or self.body):
                return False
            if listener.on_refusal and (self.head or self.body):
                await listener.on_refusal(self._request(), refusal.status)
            answer, lasting = HttpResponse(refusal.status or 400), False
        if answer is None:
            return False
        if answer.tunnel:
            self.listener, self.parser = answer.tunnel, h11.Connection(h11.SERVER)
            await self._start_tls(b"HTTP/1.1 200 Connection established\r\n\r\n")
            return True
        await self._send(answer, head_only=head_only, lasting=lasting)
        if self.parser.our_state is self.parser.their_state is h11.DONE:
            self.parser.start_next_cycle()
            return True
        self.writer.close()
        await self.writer.wait_closed()
        return False

    async def _start_tls(self, greeting: bytes = b"") -> bool:
        """False if the client speaks in the clear. Its first byte is looked at, and not taken."""
        transport = cast(asyncio.Transport, self.writer.transport)
        transport.pause_reading()
        self.writer.write(greeting)
        loop, spoke = asyncio.get_running_loop(), asyncio.Event()
        with transport.get_extra_info("socket").dup() as twin:
            loop.add_reader(twin.fileno(), spoke.set)
            try:
                await asyncio.wait_for(spoke.wait(), _READ_SECONDS)
            finally:
                loop.remove_reader(twin.fileno())
            first = twin.recv(1, socket.MSG_PEEK)
        if first != _TLS_HANDSHAKE or self.listener.tls is None:
            transport.resume_reading()
            return False
        cast(_Stream, transport.get_protocol()).secure = True
        await self.writer.start_tls(self.listener.tls)
        return True

    async def _receive(self) -> HttpRequest:
        try:
            async with asyncio.timeout(_READ_SECONDS):
                try:
                    return await self._parse()
                except h11.RemoteProtocolError:
                    unparsed, closed = self.parser.trailing_data
                    self._take(unparsed if self.head else b"")
                    with contextlib.suppress(TimeoutError):
                        while data := await asyncio.wait_for(self.reader.read(1 << 16), _SILENCE):
                            self._take(data)
                    raise _BadHttp(None if closed and self.head else 400) from None
        except OSError:
            raise _BadHttp(None) from None

    async def _parse(self) -> HttpRequest:
        """Until the bytes have proved to be HTTP, all of them are the body."""
        while True:
            event = self.parser.next_event()
            if event is h11.NEED_DATA:
                if self.parser.they_are_waiting_for_100_continue:
                    go_on = h11.InformationalResponse(status_code=100, headers=[])
                    self.writer.write(self.parser.send(go_on))
                data = await self.reader.read(1 << 16)
                self._take(b"" if self.head else data)
                self.parser.receive_data(data)
            elif isinstance(event, h11.Request):
                self.head = event
                self._drop()
            elif isinstance(event, h11.Data):
                self._take(event.data)
            elif isinstance(event, h11.EndOfMessage):
                return self._request(self.parser.trailing_data[0])
            else:
                raise ConnectionError

    def _take(self, data: bytes) -> None:
        """The head is always let in, so that a request that is refused is still known."""
        if self.held[0] + len(data) > MOST_BODY and data and (self.head or self.body):
            raise _BadHttp(413)
        self.held[0] += len(data)
        self.body += data

    def _drop(self) -> None:
        self.held[0] -= len(self.body)
        self.body.clear()

    def _request(self, trailing: bytes = b"") -> HttpRequest:
        method, target, headers = "", "", {}
        if self.head:
            method, target = self.head.method.decode(), self.head.target.decode("latin-1")
            headers = {name.decode(): value.decode("latin-1") for name, value in self.head.headers}
        elif line := _REQUEST_LINE.match(self.body):
            method, target = line[1].decode(), line[2].decode("latin-1")
        port = (self.writer.get_extra_info("peername") or ("", 0))[1]
        secure = self.writer.get_extra_info("ssl_object") is not None
        return HttpRequest(method, target, headers, bytes(self.body), port, trailing, secure)

    async def _send(self, answer: HttpResponse, *, head_only: bool, lasting: bool) -> None:
        async def emit(event: h11.Event) -> None:
            self.writer.write(self.parser.send(event) or b"")
            await self.writer.drain()
            if self.listener.downloads:
                # Under TLS, nothing waits for a client that has left, or gives others their turn.
                await asyncio.sleep(0)

        headers = [item for item in answer.headers.items() if item[0].lower() not in _FRAMING]
        length = answer.length
        if length is None and isinstance(answer.body, bytes):
            length = len(answer.body)
        headers += [] if lasting else [("Connection", "close")]
        headers += [] if length is None else [("Content-Length", str(length))]
        reason = http.client.responses.get(answer.status, "")
        response = h11.Response(status_code=answer.status, reason=reason, headers=headers)
        if isinstance(answer.body, bytes):
            await emit(response)
            if answer.body and not head_only:
                await emit(h11.Data(data=answer.body))
        else:
            async with contextlib.aclosing(answer.body) as chunks:
                await emit(response)
                async for chunk in chunks:
                    await emit(h11.Data(data=chunk))
        await emit(h11.EndOfMessage())
