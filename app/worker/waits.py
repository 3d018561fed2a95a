"""Why a batch's runs wait, from what its workers have said."""

from collections.abc import Collection
from typing import Literal

from pydantic import computed_field

from app.store import queries, workers
from app.store.database import Database
from app.store.records import Batch, Record

_TEXTS = {
    "paused": "The command that worked on this batch was stopped. Nothing is spent until it is "
    "resumed: `miadi-bench resume {id}`.",
    "no_worker": "No worker is running for this batch. Start one with `miadi-bench worker`, or "
    "cancel the batch.",
    "lacking": "The runs of {model} wait, as no worker can take them: {detail} They go on once "
    "a worker, or the .env in its folder, has what is missing; or you can cancel the batch.",
    "behind": "The runs of {model} wait their turn, which batch {detail} has now.",
    "leaving": "The runs of {model} that have not begun wait for a new worker, as theirs is "
    "shutting down.",
}


class Wait(Record):
    batch_id: str
    cause: Literal["paused", "no_worker", "lacking", "behind", "leaving"]
    model: str | None = None
    """None where every model waits."""
    detail: str = ""
    """What the workers lack, or the id of the batch that goes first."""

    @computed_field  # type: ignore[prop-decorator]
    @property
    def text(self) -> str:
        """The cause and the remedy."""
        return _TEXTS[self.cause].format(id=self.batch_id, model=self.model, detail=self.detail)


def waits(database: Database, batch: Batch, model: str | None = None) -> list[Wait]:
    """Empty if it has ended, or workers are taking its runs."""
    going = queries.run_counts(database, ["model"], batch_id=batch.id, outcome=None)
    models = [name for name, *_ in going if model in (None, name)]
    return waits_among(workers.at_work(database), batch, models) if models else []


def waits_among(
    at_work: Collection[workers.LiveWorker], batch: Batch, models: Collection[str]
) -> list[Wait]:
    """`models` are those that have runs to go."""
    own = [worker for worker in at_work if worker.covers(batch.id)]
    if models and (batch.paused or not own):
        return [Wait(batch_id=batch.id, cause="paused" if batch.paused else "no_worker")]
    found = []
    for model in models:
        said = [
            one for w in own for one in w.waits if (one.batch_id, one.model) == (batch.id, model)
        ]
        if len(said) == len(own):
            # One worker that will come to them is enough, whatever the others lack.
            found.append(Wait(**dict(min(said, key=lambda one: one.cause != "behind"))))
    return found


def not_ended(database: Database, batch: Batch) -> str:
    """For a message that refuses a batch."""
    return " ".join([f"Batch {batch.id} has not ended.", *(w.text for w in waits(database, batch))])
