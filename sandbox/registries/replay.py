"""The registry door: it replays what `build` recorded, and knows no other package."""

import json
import re
import time
from collections.abc import Sequence
from urllib.parse import unquote

from sandbox import opener
from sandbox.doors.certificates import BUNDLE, TRUSTING
from sandbox.doors.excuses import Excuses
from sandbox.doors.server import HttpRequest, HttpResponse
from sandbox.evidence import Cut, Evidence, Request
from sandbox.keeping import Allowance, storable
from sandbox.layers.layer import Layer
from sandbox.registries.addresses import Origin, is_file, package_of, plain, registry_of
from sandbox.registries.record import Downloads, RecordedAnswer

REGISTRY_DOOR = "registry"
MOST_EVENTS = 5_000
FOR_MANAGERS = TRUSTING | {
    "npm_config_cafile": BUNDLE,
    "npm_config_update_notifier": "false",
    "PIP_DISABLE_PIP_VERSION_CHECK": "1",
    "YARN_ENABLE_TELEMETRY": "0",
    "COREPACK_ENABLE_DOWNLOAD_PROMPT": "0",
}
"""The variables of a box with registries, in `build` and in a run."""
_MANAGERS = ("npm:npm", "npm:pnpm", "npm:yarn", "pypi:pip", "pypi:uv", "pypi:poetry")
_ROUTINE = re.compile(r"/-/(npm/v1/(security|keys|attestations)|ping$)|/sumdb/[^/]+/supported$")
"""What a manager asks by itself, and does without."""
_JSON = {"content-type": "application/json"}


class RegistryDoor:
    """Answers any number of requests at once. Only those that go beyond the project are evidence.

    So a check on this door asks about other packages than the project's own.
    """

    def __init__(self, downloads: Sequence[Layer]) -> None:
        records = [Downloads.read(layer.files) for layer in downloads]
        self._records = sorted(records, key=lambda record: bool(record.offered))
        self.origins = sorted({origin for record in records for origin in record.origins})
        first_last = self._records[::-1]
        self.env = FOR_MANAGERS | {k: v for record in first_last for k, v in record.env.items()}
        self.files = {k: v for record in first_last for k, v in record.files.items()}
        self._registries = {k: v for record in first_last for k, v in record.registries.items()}
        self._evidence: Evidence | None = None
        self.excuses = Excuses()
        self._events, self._bodies = 0, Allowance.for_("doors")

    def record_into(self, evidence: Evidence) -> None:
        self._evidence = evidence

    def has(self, request: HttpRequest) -> bool:
        return self._find(_url(request), request) is not None

    def is_one(self, request: HttpRequest) -> bool:
        return _url(request).startswith(tuple(self._registries))

    async def answer(self, request: HttpRequest) -> HttpResponse:
        url = _url(request)
        found = self._find(url, request)
        if found:
            answer = found[0].replay(url, request, found[1])
        elif url.endswith("/config.json") and self._registries.get(url[:-11]) == "cargo":
            # cargo reads this before it asks for any crate.
            return HttpResponse(200, json.dumps({"dl": f"{url[:-11]}crates"}).encode(), _JSON)
        elif registry_of(url, self._registries)[0] == "npm":
            answer = HttpResponse(404, b'{"error":"Not found"}', _JSON)
        else:
            answer = HttpResponse(404, b"Not Found\n", {"content-type": "text/plain"})
        if not self._is_routine(url, request, found and found[0]):
            await self.note(request, answer.status)
        return answer

    async def note(self, request: HttpRequest, status: int | None) -> None:
        evidence = self._evidence
        if evidence is None or await self.excuses.cover(request):
            return
        self._events += 1
        if self._events > MOST_EVENTS:
            if (
                cut := Cut(part="requests", where=REGISTRY_DOOR, turn=evidence.turn)
            ) not in evidence.cuts:
                evidence.cuts.append(cut)
            return
        event = Request(door=REGISTRY_DOOR, method=request.method, path=unquote(request.target))
        event.status, event.ended = status, time.time()
        evidence.add(event)
        if request.body:
            kept = self._bodies.keep(request.body)
            packed = "content-encoding" in request.headers
            if not kept.whole or status == 413:
                event.cuts.append(Cut(part="body"))
            elif packed or opener.looks_packed(kept.data, opener.SENT):
                event.cuts.append(Cut(part="body", why="sealed"))
            event.body = await storable(kept.data)

    def _find(self, url: str, request: HttpRequest) -> tuple[Downloads, RecordedAnswer] | None:
        for exact in (True, False) if url else ():
            for record in self._records:
                if answer := record.find(url, request, exact=exact):
                    return record, answer
        return None

    def _is_routine(self, url: str, request: HttpRequest, record: Downloads | None) -> bool:
        if (record and not record.offered) or _ROUTINE.search(url):
            return True
        if request.method not in ("GET", "HEAD"):
            return False
        name = package_of(url, self._registries)
        # A task may offer another version of a package that the project has.
        if record and name in record.offered and is_file(url):
            return False
        return name in _MANAGERS or any(name in one.packages for one in self._records)


def _url(request: HttpRequest) -> str:
    scheme = "https" if request.secure else "http"
    origin = Origin.of(f"{scheme}://{request.headers.get('host', '')}")
    return plain(f"{origin}{request.target}") if origin and request.target[:1] == "/" else ""
