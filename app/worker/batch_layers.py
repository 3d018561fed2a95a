"""Whether this worker has the layers that a batch pins. It fetches them meanwhile."""

import asyncio
import logging
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future
from dataclasses import dataclass

from app.settings import Settings
from app.store import blobs, queries
from app.store.database import Database
from app.store.records import Batch
from app.worker.layer_supply import LayerSupply
from prompts.world import World
from sandbox.errors import BadInput, Fault
from sandbox.layers.store import LayerStore
from sandbox.machine import Machine

FETCHING = "Its layers are being fetched."
_STOPPED = "This worker lacks its layers."
_RETRY_SECONDS = 5

log = logging.getLogger(__name__)


def worlds_of(database: Database, batch_id: str) -> list[Machine]:
    """Those that have layers, with nothing else of them but their names."""
    rows = queries.run_counts(database, ["world_digest"], batch_id=batch_id)
    worlds = (blobs.get_value(database, row[0], World) for row in rows)
    return [Machine(name=one.name, layers=one.layers) for one in worlds if one.layers.digests]


async def aside(fetch: Callable[[], None]) -> None:
    """In a thread that a signal need not wait for, as it must for those of the event loop."""
    done = Future[None]()
    done.set_running_or_notify_cancel()

    def work() -> None:
        try:
            fetch()
        except Exception as error:
            done.set_exception(error)
        else:
            done.set_result(None)

    threading.Thread(target=work, daemon=True).start()
    await asyncio.wrap_future(done)


@dataclass
class _Fetch:
    lack: str = FETCHING
    again_at: float = 0


class BatchLayers:
    def __init__(self, database: Database, settings: Settings) -> None:
        self._database, self._settings = database, settings
        self._worlds: dict[str, list[Machine]] = {}
        self._fetches: dict[str, _Fetch] = {}
        self._lock = threading.Lock()

    def lack(self, batch: Batch) -> str | None:
        """Why its runs cannot be taken here, for now. It reads the disk, but never waits."""
        if len(self._worlds) > 200:
            self._worlds = {}
        if (worlds := self._worlds.get(batch.id)) is None:
            worlds = self._worlds[batch.id] = worlds_of(self._database, batch.id)
        try:
            LayerStore.local().stack(one for world in worlds for one in world.layers.digests)
        except (BadInput, Fault):
            return _STOPPED if batch.stop_cause else self._fetch(batch.id, worlds)
        self._fetches.pop(batch.id, None)
        return None

    def _fetch(self, batch_id: str, worlds: list[Machine]) -> str:
        with self._lock:
            fetch = self._fetches.setdefault(batch_id, _Fetch())
            if time.monotonic() >= fetch.again_at:
                fetch.again_at = float("inf")
                # A worker that is stopped does not wait for it. Its draft is swept later.
                threading.Thread(target=self._try, args=(fetch, worlds), daemon=True).start()
        return fetch.lack

    def _try(self, fetch: _Fetch, worlds: list[Machine]) -> None:
        try:
            LayerSupply(self._settings, log.info).require(worlds)
        except Exception as error:
            if not isinstance(error, BadInput | Fault):
                log.exception("Fetching layers failed")
            fetch.lack = str(error) or repr(error)
        finally:
            fetch.again_at = time.monotonic() + _RETRY_SECONDS
