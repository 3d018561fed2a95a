"""The proxy through which an install reaches the network, and which records what it fetches."""

import asyncio
import base64
import contextlib
import hashlib
import itertools
import os
import secrets
import shutil
from collections.abc import AsyncGenerator, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

import httpx

from sandbox.constants import MEGABYTE
from sandbox.doors.certificates import server_context
from sandbox.doors.server import HttpRequest, HttpResponse, Listener
from sandbox.errors import BadInput
from sandbox.masking import Mask
from sandbox.registries.addresses import Origin, is_file, plain
from sandbox.registries.record import CHUNK, KEPT_HEADERS, Downloads, RecordedAnswer, form_of, told
from sandbox.registries.settings.found import PLACEHOLDER, RegistrySettings
from sandbox.registries.upstream import Upstream

USER = "build"
_LASTING = (200, 206, 301, 302, 303, 307, 308, 404, 410)
"""The answers that say something of the registry, and not of the moment or of who asked."""
_FOR_THE_CLIENT = ("www-authenticate", "retry-after")
_MOST_FILLED_IN = 64 * MEGABYTE
_FAILURES = (httpx.HTTPError, httpx.InvalidURL, OSError, ValueError, BadInput)


class RecordingProxy:
    def __init__(
        self,
        settings: RegistrySettings,
        record: Downloads,
        earlier: Sequence[Downloads],
        base: Downloads | None,
    ) -> None:
        """Released files come from `earlier`. What `base` holds is served, and not kept again."""
        self.password = secrets.token_hex(16)
        self.upstream = Upstream(settings)
        self.count = self.size = 0
        self.failed: dict[str, str] = {}
        """For each URL that has had no lasting answer, a sentence that says why."""
        self.outages: set[str] = set()
        """Those of them that another try might have mended."""
        self.overheard: list[str] | None = None
        """While this is a list, URLs are only noted in it, and nothing is fetched."""
        self._record, self._earlier, self._base = record, earlier, base
        self._mask = Mask(settings.secrets, PLACEHOLDER)
        self._downloads: set[asyncio.Task[None]] = set()
        self._partial = record.folder.parent / "partial"
        self._numbers = itertools.count()
        for folder in (self._partial, record.folder / "bodies"):
            folder.mkdir()

    async def settle(self) -> None:
        """A download goes on when its client leaves, since a replay may be read further."""
        await asyncio.gather(*self._downloads)

    async def fill_in(self) -> None:
        """A resolver reads only parts of a wheel, and may read others, or all of it, in a run."""
        await self.settle()
        for url, forms in list(self._record.answers.items()):
            size = forms["HEAD"].size if "HEAD" in forms else None
            if is_file(url) and size and size <= _MOST_FILLED_IN and "GET" not in forms:
                await self._fetch(url, HttpRequest("GET", "", {}, b""))
        await self.settle()

    async def aclose(self) -> None:
        for download in self._downloads:
            download.cancel()
        await asyncio.gather(*self._downloads, return_exceptions=True)
        await self.upstream.close()

    async def answer(self, request: HttpRequest) -> HttpResponse:
        expected = b"Basic " + base64.b64encode(f"{USER}:{self.password}".encode())
        given = request.headers.get("proxy-authorization", "").encode("latin-1")
        if not secrets.compare_digest(given, expected):
            return HttpResponse(407, b"", {"Proxy-Authenticate": 'Basic realm="build"'})
        connects = request.method == "CONNECT"
        if (origin := Origin.of("https://" * connects + request.target)) is None:
            return HttpResponse(400)
        if not connects:
            return await self._fetch(request.target, request)
        try:
            tls = server_context(origin.host)
        except ValueError:
            return HttpResponse(400)
        inside = Listener(partial(self._tunnelled, origin), tls=tls, downloads=True)
        return HttpResponse(200, tunnel=inside)

    async def _tunnelled(self, origin: Origin, request: HttpRequest) -> HttpResponse:
        if not request.target.startswith("/"):
            return HttpResponse(400)
        origin = origin._replace(scheme="https" if request.secure else "http")
        return await self._fetch(f"{origin}{request.target}", request)

    async def _fetch(self, url: str, request: HttpRequest) -> HttpResponse:
        if self.overheard is not None:
            self.overheard.append(plain(url))
            return HttpResponse(404)
        self.count += 1
        if known := self._known(url, request):
            return known
        try:
            return await self._pass_on(url, request, await self.upstream.open(url, request))
        except _FAILURES as error:
            return HttpResponse(502, self._note_failure(url, error).encode())

    def _known(self, url: str, request: HttpRequest) -> HttpResponse | None:
        for record in filter(None, (self._base, self._record)):
            if answer := record.find(url, request, exact=True):
                return record.replay(url, request, answer)
        for record in self._earlier if is_file(url) else ():
            answer = record.answers.get(plain(url), {}).get(form_of(request))
            if answer and answer.status < 300:
                self._add(url, request, answer, record.body_of(answer))
                return self._record.replay(url, request, answer)
        return None

    async def _pass_on(
        self, url: str, request: HttpRequest, response: httpx.Response
    ) -> HttpResponse:
        status, given = response.status_code, response.headers
        headers = {name: self._mask(given[name]) for name in KEPT_HEADERS if name in given}
        size = int(given["content-length"]) if "content-length" in given else None
        answer = RecordedAnswer(status, headers, "", size)
        reads = request.method in ("GET", "HEAD") or url.endswith("/git-upload-pack")
        kept = reads and status in _LASTING
        if reads and not kept:
            self._note_refusal(url, status)
        text = any(word in given.get("content-type", "text") for word in ("text", "json", "xml"))
        may_repeat = status >= 300 or (text and not is_file(url))
        careful = may_repeat and httpx.URL(url).host in self.upstream.trusting
        if kept and request.method != "HEAD" and not careful:
            return self._stream(url, request, response, answer)
        async with contextlib.aclosing(response):
            body = self._mask((await response.aread()).decode("latin-1")).encode("latin-1")
        if request.method != "HEAD":
            headers.pop("content-encoding", None)
            answer = replace(answer, body=hashlib.sha256(body).hexdigest(), size=len(body))
        self.size += len(body)
        if kept:
            (path := self._partial / str(next(self._numbers))).write_bytes(body)
            self._add(url, request, answer, path)
        extra = {name: self._mask(given[name]) for name in _FOR_THE_CLIENT if name in given}
        return HttpResponse(status, body, told(url, answer) | extra, answer.size)

    def _stream(
        self, url: str, request: HttpRequest, response: httpx.Response, answer: RecordedAnswer
    ) -> HttpResponse:
        """The body goes to the disk at the registry's pace, and from there at the client's."""
        path, grown, whole = self._partial / str(next(self._numbers)), asyncio.Event(), []
        path.touch()

        async def download() -> None:
            content = hashlib.sha256()
            try:
                async with contextlib.aclosing(response):
                    with path.open("wb") as out:
                        async for chunk in response.aiter_raw():
                            out.write(chunk)
                            out.flush()
                            content.update(chunk)
                            self.size += len(chunk)
                            grown.set()
                done = replace(answer, body=content.hexdigest(), size=path.stat().st_size)
                self._add(url, request, done, path)
                whole.append(done)
            except _FAILURES as error:
                self._note_failure(url, error)

        async def follow() -> AsyncGenerator[bytes, None]:
            with path.open("rb") as body:
                while (chunk := body.read(CHUNK)) or not task.done():
                    if chunk:
                        yield chunk
                    else:
                        grown.clear()
                        await grown.wait()
            if not whole:
                raise ConnectionError

        task = asyncio.create_task(download())
        self._downloads.add(task)
        task.add_done_callback(self._downloads.discard)
        task.add_done_callback(lambda _: grown.set())
        return HttpResponse(answer.status, follow(), told(url, answer), answer.size)

    def _add(self, url: str, request: HttpRequest, answer: RecordedAnswer, body: Path) -> None:
        if answer.body and not (place := self._record.body_of(answer)).exists():
            try:
                os.link(body, place)
            except OSError:
                shutil.copyfile(body, place)
        self._record.answers.setdefault(plain(url), {})[form_of(request)] = answer
        self.failed.pop(plain(url), None)
        self.outages.discard(plain(url))

    def _note_refusal(self, url: str, status: int) -> None:
        said = f"{Origin.of(url)} answered {status}."
        if status in (401, 403):
            sent = httpx.URL(url).host in self.upstream.trusting
            said += " Check your token." if sent else " Your settings hold no token for it."
        elif status == 429 or status >= 500:
            self.outages.add(plain(url))
        self.failed[plain(url)] = said

    def _note_failure(self, url: str, error: Exception) -> str:
        why = str(error).rstrip(".") or type(error).__name__
        said = f"Nothing could be fetched from {Origin.of(url)}: {self._mask(why)}."
        if "CERTIFICATE_VERIFY_FAILED" in why:
            said += " Name its authority's certificate in SSL_CERT_FILE or NODE_EXTRA_CA_CERTS."
        self.failed[plain(url)] = said
        self.outages.add(plain(url))
        return said
