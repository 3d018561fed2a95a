"""One side of a comparison: from what a person typed to the runs that it names."""

import datetime
import re
from collections.abc import Sequence
from functools import cache, partial

from app.reports.editions import as_drafted
from app.reports.history import ModelBatch, read_history
from app.reports.names import models_run, qualified, stored_name, suite_named, suites_of
from app.reports.phrases import day, moment
from app.reports.rows import RunRow, rows
from app.reports.sources import Sources
from app.reports.standing import BoardRow, stand
from app.store.database import Database
from sandbox.errors import BadInput, NotFound
from sandbox.schema import clean
from sandbox.text import listed


class Sides:
    """Reads each suite once, so make one for each question."""

    def __init__(self, database: Database, sources: Sources, suite: str | None = None) -> None:
        self.database, self.sources = database, sources
        self.suite = None if suite is None else suite_named(database, suite)
        self.history = cache(partial(read_history, database))
        self._edition = cache(lambda name, model: sources.edition(self.history(name), model))
        self._today = cache(lambda name, model: sources.today(self.history(name).by_model[model]))

    def named(self, spelling: str) -> tuple[str, list[RunRow]]:
        """A side is MODEL, a BATCH with one model, or MODEL@ and then a batch, a date, `previous`,
        or terms such as `rules=none`.
        """
        word = clean(spelling).strip()
        if re.fullmatch(r"[0-9a-f]{12}", word) and not stored_name(word, models_run(self.database)):
            word = f"{self._only_model(word)}@{word}"
        model, which = qualified(self.database, word)
        suites = [name for name in suites_of(self.database, model) if self.suite in (None, name)]
        chosen = {name: self._chosen(name, model, which) for name in suites}
        name = model if which is None else f"{model}@{which}"
        if not any(chosen.values()):
            on = f" on {self.suite}" if self.suite else ""
            every = [s for name in suites for s in reversed(self.history(name).by_model[model])]
            had = {s.first_batch: f"{_day(s)} {self.terms(s)}".strip() for s in every if s.pooled}
            offer = listed([f"{id} ({when})" for id, when in had.items()]) or "none"
            raise NotFound(
                f"There are no runs of {name}{on}. After @, write a batch, a date as YYYY-MM-DD, "
                f"`previous`, or terms such as rules=none. Its batches: {offer}."
            )
        terms = {self.terms(_plainest(own)) for own in chosen.values() if own}
        if which is None and len(terms) == 1:
            name = f"{model}@{terms.pop()}".removesuffix("@")
        return name, [row for own in chosen.values() if own for row in self.pooled(own)]

    def on_offer(self) -> dict[str, dict[str, datetime.datetime]]:
        """Each row's name, with the name and date of each of its batches, newest first."""
        suites = [self.suite] if self.suite else suites_of(self.database)
        every = [s for name in suites for s in self.history(name).shares if s.pooled]
        found: dict[str, dict[str, datetime.datetime]] = {}
        for share in sorted(every, key=lambda share: -share.batch.created_at):
            model = share.candidate.model
            own = found.setdefault(f"{model}@{self.terms(share)}".removesuffix("@"), {})
            own[f"{model}@{share.first_batch}"] = moment(share.batch.created_at)
        return dict(sorted(found.items()))

    def pooled(self, shares: Sequence[ModelBatch]) -> list[RunRow]:
        """The pools of the last one's candidate, as the gate would make them of these batches.

        A task that they ran only at a version that is not the suite's is taken at the last.
        """
        last = shares[-1]
        suite, model = last.rows[0].suite, last.candidate.model
        history = self.history(suite)
        edition, today = self._edition(suite, model), self._today(suite, model)
        drafts = {share.batch.plan.draft for share in shares}
        entrant = BoardRow(last.candidate, drafts.pop() if len(drafts) == 1 else "")
        standing = stand(history, edition, entrant, today, shares)
        lacking = {one.task for one in standing.pools if not one.runs}
        if not any(row.task in lacking for row in standing.outdated):
            return standing.rows
        spoken = [share for share in standing.shares if share.official and share.speaks]
        then = stand(history, as_drafted(edition, history, spoken), entrant, today, shares)
        older = [row for row in then.rows if row.task in lacking]
        lacking &= {row.task for row in older}
        return [row for row in standing.rows if row.task not in lacking] + older

    def terms(self, share: ModelBatch) -> str:
        today = self._today(share.rows[0].suite, share.candidate.model)
        return BoardRow(share.candidate, share.batch.plan.draft).terms(today)

    def _only_model(self, batch_id: str) -> str:
        models = sorted({row.model for row in rows(self.database, batch_id=batch_id)})
        if not models:
            raise NotFound(f"No model or batch called {batch_id} can be compared. Check the id.")
        if len(models) > 1:
            raise BadInput(
                f"Batch {batch_id} has several models: {listed(models)}. Write MODEL@{batch_id}."
            )
        return models[0]

    def _chosen(self, suite: str, model: str, which: str | None) -> list[ModelBatch]:
        every = self.history(suite).by_model[model]
        today, pooled = self._today(suite, model), [share for share in every if share.pooled]
        if which is None:
            return _alike(pooled, [share for share in pooled if share.candidate == today])
        if which == "previous":
            usual = [s for s in pooled if s.official and s.speaks and s.candidate.has_usual_terms]
            usual = usual or _alike([share for share in pooled if share.speaks], [])
            newest = [share.batch.id for share in usual if not share.batch.plan.rerun][-1:]
            return [share for share in usual if share.first_batch not in newest]
        if re.fullmatch(r"\d{4}-\d\d-\d\d", which):
            try:
                datetime.date.fromisoformat(which)
            except ValueError:
                raise BadInput(f"{which} is not a date. Write it as YYYY-MM-DD.") from None
            begun = {share.batch.id for share in pooled if _day(share) == which}
            own = [share for share in pooled if share.first_batch in begun]
            return _alike(own, [share for share in own if share.candidate.has_usual_terms])
        return [s for s in pooled if which and which in (s.first_batch, s.batch.id, self.terms(s))]


def _plainest(shares: Sequence[ModelBatch]) -> ModelBatch:
    """The last that is no draft, if there is one."""
    return ([share for share in shares if share.official] or shares)[-1]


def _alike(some: Sequence[ModelBatch], usual: Sequence[ModelBatch]) -> list[ModelBatch]:
    """The usual ones or, failing that, those of the last candidate."""
    return list(usual) or [share for share in some if share.candidate == some[-1].candidate]


def _day(share: ModelBatch) -> str:
    return day(moment(share.batch.created_at))
