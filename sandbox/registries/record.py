"""A `downloads` layer: what registries answered, and how each answer is given again.

index.json      the `Downloads`
bodies/SHA256   one answer's bytes
"""

import functools
import gzip
import hashlib
import json
import re
from collections.abc import AsyncGenerator
from dataclasses import asdict, dataclass, field
from pathlib import Path

from sandbox.doors.server import HttpRequest, HttpResponse
from sandbox.registries.addresses import Origin, Registry, is_file, plain

CHUNK = 1 << 18
KEPT_HEADERS = (
    "content-type",
    "content-encoding",
    "content-disposition",
    "content-range",
    "accept-ranges",
    "location",
)
"""No date or tag is among them, so that the same downloads make the same layer."""
_FORMS = ("install-v1", "simple.v1+json")
"""What `Accept` can ask for in place of the usual form of a package's page."""
_FOR_GOOD = {"cache-control": "public, max-age=31536000, immutable"}


@dataclass(frozen=True)
class RecordedAnswer:
    status: int
    headers: dict[str, str]
    body: str
    """Its SHA-256. Empty for an answer to HEAD."""
    size: int | None


@dataclass
class Downloads:
    folder: Path
    answers: dict[str, dict[str, RecordedAnswer]] = field(default_factory=dict)
    """By `plain` URL, and then by `form_of` the request."""
    registries: dict[str, Registry] = field(default_factory=dict)
    """By the URL that their addresses begin with."""
    packages: list[str] = field(default_factory=list)
    """The project's own."""
    offered: list[str] = field(default_factory=list)
    """The packages that a task offers. The record of an install has none."""
    env: dict[str, str] = field(default_factory=dict)
    files: dict[str, str] = field(default_factory=dict)
    """With `env`: the settings under which the tools ask these addresses."""

    @staticmethod
    @functools.lru_cache(maxsize=64)
    def read(folder: Path) -> "Downloads":
        """A layer's folder is named by its content, so it is read once."""
        data = json.loads((folder / "index.json").read_bytes())
        answers = {
            url: {form: RecordedAnswer(**answer) for form, answer in forms.items()}
            for url, forms in data.pop("answers").items()
        }
        return Downloads(folder, answers, **data)

    def write(self) -> None:
        data = {key: value for key, value in asdict(self).items() if key != "folder"}
        (self.folder / "index.json").write_text(json.dumps(data, sort_keys=True))

    @functools.cached_property
    def origins(self) -> list[Origin]:
        starts = {"/".join(url.split("/", 3)[:3]) for url in (*self.answers, *self.registries)}
        return sorted(filter(None, map(Origin.of, starts)))

    def body_of(self, answer: RecordedAnswer) -> Path:
        return self.folder / "bodies" / answer.body

    def find(self, url: str, request: HttpRequest, *, exact: bool) -> RecordedAnswer | None:
        """Unless `exact`, another form of the same page will do, as from a simpler server."""
        forms, wanted = self.answers.get(plain(url), {}), form_of(request)
        if wanted in forms or request.method not in ("GET", "HEAD"):
            return forms.get(wanted)
        others = ["GET", *(f"GET {form}" for form in _FORMS)]
        found = (forms[form] for form in others if form in forms)
        return next(found, None) if is_file(url) or not exact else None

    def replay(self, url: str, request: HttpRequest, answer: RecordedAnswer) -> HttpResponse:
        headers, status, start, size = told(url, answer), answer.status, 0, answer.size
        if answer.body and status == 200 and "content-encoding" not in headers:
            headers["accept-ranges"] = "bytes"
        if request.method == "HEAD":
            return HttpResponse(status, b"", headers, size)
        encoding, path = headers.get("content-encoding"), self.body_of(answer)
        if encoding == "gzip" and not takes_gzip(request):
            del headers["content-encoding"]
            return HttpResponse(status, _unzipped(path), headers)
        if status == 200 and not encoding and size and (part := _range(request, size)):
            headers["content-range"] = f"bytes {part.start}-{part.stop - 1}/{size}"
            status, start, size = 206, part.start, len(part)
        return HttpResponse(status, _read(path, start, size or 0), headers, size)


def form_of(request: HttpRequest) -> str:
    """What, besides its URL, decides a request's answer."""
    accepted, headers = request.headers.get("accept", ""), request.headers
    parts = [request.method, next((form for form in _FORMS if form in accepted), "")]
    parts += [headers.get("range", ""), headers.get("git-protocol", "")]
    parts += [hashlib.sha256(request.body).hexdigest()] if request.body else []
    return " ".join(filter(None, parts))


def told(url: str, answer: RecordedAnswer) -> dict[str, str]:
    """The headers that a client gets."""
    return answer.headers | (_FOR_GOOD if answer.status < 300 and is_file(url) else {})


def takes_gzip(request: HttpRequest) -> bool:
    return "gzip" in request.headers.get("accept-encoding", "")


def _range(request: HttpRequest, size: int) -> range | None:
    asked = re.fullmatch(r"bytes=(\d{0,18})-(\d{0,18})", request.headers.get("range", ""))
    if asked is None or not (asked[1] or asked[2]):
        return None
    if not asked[1]:
        return range(max(0, size - int(asked[2])), size)
    return range(int(asked[1]), min(size, int(asked[2] or size) + 1))


async def _read(path: Path, start: int, size: int) -> AsyncGenerator[bytes, None]:
    with path.open("rb") as body:
        body.seek(start)
        while size and (chunk := body.read(min(size, CHUNK))):
            size -= len(chunk)
            yield chunk


async def _unzipped(path: Path) -> AsyncGenerator[bytes, None]:
    with gzip.open(path) as body:
        while chunk := body.read(CHUNK):
            yield chunk
