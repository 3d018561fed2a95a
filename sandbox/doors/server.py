"""A small HTTP server for listeners that came out of a box. Its clients are not trusted."""

import asyncio
import contextlib
import http.client
import logging
import re
import socket
from collections.abc import AsyncGenerator, AsyncIterator, Awaitable, Callable
from dataclasses import dataclass, field

import h11

MOST_BODY = 64 << 20
_MOST_CONNECTIONS = 64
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


@dataclass(frozen=True)
class HttpResponse:
    status: int
    body: bytes | AsyncGenerator[bytes, None] = b""
    """A generator is streamed, and closed even if the client leaves."""
    headers: dict[str, str] = field(default_factory=dict)


Handler = Callable[[HttpRequest], Awaitable[HttpResponse | None]]
"""None drops the connection unanswered."""
RefusalHandler = Callable[[HttpRequest, int | None], Awaitable[None]]
"""Is shown what arrived of a request that no handler gets, and the status that it is refused with:
400 if it is not HTTP, 413 if there is more of it, and None if the client broke off."""


class _BadHttp(Exception):
    def __init__(self, status: int | None) -> None:
        self.status = status


@contextlib.asynccontextmanager
async def serve(
    listener: socket.socket, handler: Handler, on_refusal: RefusalHandler | None = None
) -> AsyncIterator[None]:
    """Answer one request per connection until the block ends."""
    talks: set[asyncio.Task[None]] = set()
    held = [0]

    def accept(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        if len(talks) >= _MOST_CONNECTIONS:
            writer.transport.abort()
            return
        talk = asyncio.create_task(_Connection(reader, writer, held).talk(handler, on_refusal))
        talks.add(talk)
        talk.add_done_callback(talks.discard)
        talk.add_done_callback(lambda _: writer.transport.abort())

    server = await asyncio.start_server(accept, sock=listener)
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
    parser: h11.Connection = field(default_factory=lambda: h11.Connection(h11.SERVER))
    head: h11.Request | None = None
    body: bytearray = field(default_factory=bytearray)

    async def talk(self, handler: Handler, on_refusal: RefusalHandler | None) -> None:
        try:
            try:
                request = await self._receive()
                answer, head_only = await handler(request), request.method == "HEAD"
            except _BadHttp as refusal:
                if on_refusal and (self.head or self.body):
                    await on_refusal(self._request(), refusal.status)
                answer, head_only = HttpResponse(refusal.status or 400), False
            if answer is not None:
                await self._send(answer, head_only=head_only)
                self.writer.close()
                await self.writer.wait_closed()
        except (OSError, h11.ProtocolError):
            pass
        except Exception:
            log.exception("A door failed to answer")
        finally:
            self._drop()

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
        return HttpRequest(method, target, headers, bytes(self.body), port, trailing)

    async def _send(self, answer: HttpResponse, *, head_only: bool) -> None:
        async def emit(event: h11.Event) -> None:
            self.writer.write(self.parser.send(event) or b"")
            await self.writer.drain()

        headers = [item for item in answer.headers.items() if item[0].lower() not in _FRAMING]
        headers.append(("Connection", "close"))
        if isinstance(answer.body, bytes):
            headers.append(("Content-Length", str(len(answer.body))))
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
