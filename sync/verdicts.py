"""The gate's verdict as a score on an experiment, which a dataset's table of runs shows."""

from collections.abc import Sequence
from dataclasses import dataclass

from sandbox.schema import digest
from sync import traces
from sync.connection import Connection, in_path, unless_absent
from sync.results import send_scores

NAME = "verdict"


@dataclass(frozen=True)
class VerdictScore:
    suite: str
    experiment: str
    """Its name."""
    began: float
    """When its batch was made."""
    value: str
    reason: str
    revision: int
    """Counts its changes, from 1."""

    @property
    def id(self) -> str:
        return digest([self.suite, self.experiment, NAME])


def send(connection: Connection, scores: Sequence[VerdictScore]) -> set[str]:
    """Safe to repeat. Gives the ids sent: one waits until Langfuse shows its dataset run."""
    runs = {score.id: run for score in scores if (run := _dataset_run(connection, score))}
    events = [
        {
            "id": digest([score.id, score.revision, score.reason]),
            "type": "score-create",
            "timestamp": traces.score_time(score.began, score.revision, room=3600),
            "body": {
                "id": score.id,
                "datasetRunId": runs[score.id],
                "name": NAME,
                "dataType": "CATEGORICAL",
                "value": score.value,
                "comment": score.reason,
                "metadata": {"revision": str(score.revision)},
            },
        }
        for score in scores
        if score.id in runs
    ]
    if events:
        send_scores(connection, events)
    return set(runs)


def read_back(connection: Connection, scores: Sequence[VerdictScore]) -> dict[str, tuple[int, str]]:
    """By id, the revision and the reason of those that Langfuse shows."""
    ids = ",".join(score.id for score in scores)
    if connection.is_v3:
        rows = connection.pages("/v2/scores", scoreIds=ids, limit=100)
    else:
        rows = connection.pages("/v3/scores", id=ids, fields="details", limit=100)
    return {
        row["id"]: (int((row.get("metadata") or {}).get("revision", 0)), row.get("comment") or "")
        for row in rows
    }


def _dataset_run(connection: Connection, score: VerdictScore) -> str | None:
    if connection.has_experiments:
        return traces.experiment_id(score.suite, score.experiment)
    path = f"/datasets/{in_path(score.suite)}/runs/{in_path(score.experiment)}"
    return (unless_absent(lambda: connection.send("GET", path)) or {}).get("id")
