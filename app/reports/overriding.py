"""A person's decision, kept beside the machine's verdict."""

import datetime
import time
from collections.abc import Sequence

from app.reports.phrases import moment
from app.reports.rows import Row
from app.reports.standing import Standing
from app.reports.summary import Report
from app.store import overrides
from app.store.database import Database
from app.store.overrides import Decided, Override
from graders.gate import Ruling
from sandbox.errors import BadInput
from sandbox.schema import clean, digest


class Overruling(Report):
    verdict: Decided
    by: str
    reason: str
    date: datetime.datetime
    machine_verdict: Ruling
    """At the time."""
    applies: bool
    lapsed: str | None
    """Why it no longer applies."""


def runs_digest(some: Sequence[Row]) -> str:
    """Of the runs' ids, then a colon, then of their grades."""
    grades = [[row.outcome, [mark.passed for mark in row.marks]] for row in some]
    return f"{digest([row.id for row in some])}:{digest(grades)}"


def _evidence(standing: Standing) -> str:
    """An outage changes no evidence."""
    return runs_digest([row for row in standing.rows if row.counts or row.disputed])


def on_record(database: Database, standing: Standing, domain: str | None) -> list[Overruling]:
    """Oldest first; at most the last applies. New evidence ends a `ship`, but never a `hold`."""
    every = overrides.of(database, standing.history.suite, standing.model)
    own = [override for override in every if override.domain == domain]
    found = []
    for override in own:
        lapsed = None
        if override is not own[-1]:
            lapsed = "A later override replaced it."
        elif override.verdict == "ship":
            lapsed = _lapsed(override, standing)
        applies = not lapsed and override.verdict != "lift"
        state = {"date": moment(override.created_at), "applies": applies, "lapsed": lapsed}
        found.append(Overruling.model_validate(dict(override) | state))
    return found


def ruling(standing: Standing, recorded: Sequence[Overruling]) -> Ruling:
    """A person's, where an override applies; otherwise the machine's."""
    if recorded and (last := recorded[-1]).applies and last.verdict != "lift":
        return last.verdict
    return standing.decision.verdict


def _lapsed(override: Override, standing: Standing) -> str | None:
    now = _evidence(standing)
    if override.runs_digest.partition(":")[0] != now.partition(":")[0]:
        return "It was for other runs than those that count now."
    if standing.vetoes:
        return "A veto has come to light since."
    if override.runs_digest != now:
        return "The runs' grades have changed since."
    if not {member.name for member in standing.edition.members} <= set(override.tasks):
        return "The suite has gained a task since."
    return None


def record(
    database: Database,
    standing: Standing,
    domain: str | None,
    verdict: Decided,
    by: str,
    reason: str,
) -> None:
    by, reason = signed("An override", by, reason)
    last = next((one for one in on_record(database, standing, domain) if one.applies), None)
    if verdict == "lift" and last is None:
        raise BadInput(f"No override of {standing.model} applies here, so there is none to lift.")
    if verdict == "ship":
        _refuse_ship(standing, last)
    override = Override(
        created_at=time.time(),
        batch_id=standing.last_batch.id,
        suite=standing.history.suite,
        model=standing.model,
        domain=domain,
        runs_digest=_evidence(standing),
        tasks=[member.name for member in standing.edition.members],
        machine_verdict=standing.decision.verdict,
        verdict=verdict,
        by=by,
        reason=reason,
    )
    overrides.add(database, override)


def signed(act: str, by: str, reason: str) -> tuple[str, str]:
    by, reason = clean(by).strip(), clean(reason).strip()
    if not by or not reason:
        raise BadInput(f"{act} needs a name and a reason. Give --by and --reason some words.")
    return by, reason


def _refuse_ship(standing: Standing, last: Overruling | None) -> None:
    if standing.vetoes:
        firsts = {(run.task, check): run.id for run, check in reversed(standing.vetoes)}
        vetoes = [f"{task} failed {check}. See run {id}." for (task, check), id in firsts.items()]
        raise BadInput("\n".join(["A veto cannot be overridden.", *vetoes, *VETO_ADVICE]))
    if waiting := next((row for row in standing.rows if row.outcome is None), None):
        raise BadInput(
            f"Batch {waiting.batch_id} has runs that have not ended. Wait for them, or cancel them."
        )
    if standing.terms and last and last.verdict == "hold":
        raise BadInput(
            f"A hold stands on {standing.model}, and a decision on {standing.name} alone does not "
            "lift it. Give --verdict lift first."
        )


VETO_ADVICE = (
    "If other weights now stand behind this name, give it a new `revision` in models.yaml.",
    "If a check was graded wrongly, correct it: `miadi-bench annotate RUN CHECK pass --by NAME`.",
)
