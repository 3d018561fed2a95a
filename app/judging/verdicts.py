"""Keeping the verdicts in Langfuse the same as the gate's. All of it blocks.

They are worked out afresh each time, so a renewal that fails is made good by any later one.
"""

import contextlib
import logging
import threading
import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import cache, partial

from app.providers.models_file import models_file
from app.reports import published
from app.reports.history import read_history
from app.reports.phrases import moment
from app.reports.sources import Read, Sources
from app.settings import Settings
from app.store import batches, verdicts
from app.store.database import Database
from app.store.models import is_control
from app.store.verdicts import PublishedVerdict
from app.worker.publishing import NO_KEYS
from app.worker.source import connect, open_library
from sandbox.errors import BadInput, Fault
from sandbox.masking import Mask
from sandbox.schema import clean
from sandbox.text import shorten
from sync import verdicts as scores
from sync.connection import SHOWN_SECONDS, Connection, RateLimited
from sync.traces import experiment_name

LAG_SECONDS = 20

_GROUP = 50
_ANSWER_SECONDS = 10
_READ_SECONDS, _RESEND_SECONDS, _LONGEST_WAIT = 3.0, 30.0, 3600.0
_LOOK_SECONDS, _RENEW_SECONDS = 5.0, 300.0
_MOST_CHARACTERS = 4000

log = logging.getLogger(__name__)


def renew(
    database: Database,
    settings: Settings,
    down: str | None = None,
    *,
    lag: float = LAG_SECONDS,
    patience: float = 0,
    read: Read | None = None,
) -> str | None:
    """Renew them, and wait `lag` seconds for Langfuse to show them. Else give the cause.

    `down` is the outage that has just been found, if any. Nothing is tried then. Other failures
    are outlasted for `patience` seconds.
    """
    if settings.langfuse is None:
        return NO_KEYS if verdicts.every(database) else None
    if all(is_control(model) for _, model, *_ in verdicts.experiments(database)):
        return None
    if down:
        return down
    began, decided = time.time(), False
    with _connect(settings) as connection:
        while True:
            cause, limit = "It has been sent, and Langfuse does not show it yet.", lag
            try:
                if not decided:
                    decide(database, settings, connection, read)
                    decided = True
                if not deliver(database, connection):
                    return None
            except (BadInput, Fault) as error:
                cause, limit = str(error), lag if isinstance(error, RateLimited) else 0
            if time.time() - began >= max(limit, patience):
                return cause
            time.sleep(_READ_SECONDS)


@contextlib.contextmanager
def renewing(
    database: Database, settings: Settings, seconds: float = _LOOK_SECONDS
) -> Iterator[None]:
    """Renew in the background: after any change here, and now and then for those to a suite."""
    stopped = threading.Event()

    def work() -> None:
        seen, renew_at, left, failures, wait, told = None, 0.0, False, 0, seconds, None
        while not stopped.wait(wait):
            try:
                stale = (now := verdicts.changes(database)) != seen or time.time() >= renew_at
                if (stale or left) and verdicts.experiments(database):
                    with _connect(settings) as connection:
                        if stale:
                            decide(database, settings, connection)
                            seen, renew_at, left = now, time.time() + _RENEW_SECONDS, True
                        left = deliver(database, connection)
                failures, wait, told = 0, seconds * (1 + 2 * left), None
            except RateLimited as error:
                wait = max(seconds, error.seconds)
            except Exception as error:
                cause = str(error) if isinstance(error, BadInput | Fault) else repr(error)
                if cause != told:
                    log.warning("The verdicts in Langfuse may be out of date. %s", cause)
                failures, told = failures + 1, cause
                wait = seconds * min(failures, 12)

    if settings.langfuse:
        threading.Thread(target=work, name="verdicts", daemon=True).start()
    try:
        yield
    finally:
        stopped.set()


def decide(
    database: Database, settings: Settings, connection: Connection, read: Read | None = None
) -> None:
    """Store what each experiment of this project should show."""
    began = verdicts.now(database)
    sent: dict[str, dict[tuple[str, str], list[int]]] = defaultdict(lambda: defaultdict(list))
    for suite, model, batch, repeat, link in verdicts.experiments(database):
        if connection.shows(link):
            sent[suite][model, batch].append(repeat)
    if not sent:
        return
    read = cache(read or partial(open_library, settings))
    # The gate would go on without Langfuse's tasks, and might then pass what they do not.
    read(None)
    sources, mask = Sources(settings, read=read), Mask(settings.secrets)
    project = connection.project["id"]
    for suite, repeats in sent.items():
        history, public = read_history(database, suite), {batch for _, batch in repeats}
        discarded = {share.batch.id for share in history.shares if share.discarded}
        for model in {model for model, _ in repeats if not is_control(model)}:
            whose = {"project": project, "suite": suite, "model": model}
            held, basis = (
                verdicts.every(database, **whose),
                published.basis(database, history, model),
            )
            described = ":" in model or models_file(settings)
            informed = described and not published.is_unseen(sources.edition(history, model))
            if not informed and basis in {one.basis for one in held}:
                # A machine that knows the suite and the model may have written those.
                continue
            carried = published.wordings(database, sources, history, model, public)
            places = {(one.batch_id, one.repeat) for one in held}
            places |= {(batch, n) for batch in carried for n in repeats.get((model, batch), ())}
            decided = []
            for batch, repeat in sorted(places):
                passed = published.DISCARDED if batch in discarded else published.SUPERSEDED
                value, reason = carried.get(batch, passed)
                reason = shorten(clean(mask(reason)), _MOST_CHARACTERS)
                said = {"value": value, "reason": reason, "basis": basis}
                when = {"decided_at": began, "changed_at": began}
                decided.append(
                    PublishedVerdict(**whose, batch_id=batch, repeat=repeat, **said, **when)
                )
            verdicts.put(database, decided)


def deliver(
    database: Database, connection: Connection, clock: Callable[[], float] = time.time
) -> bool:
    """Send what is due, and read it back. True while Langfuse does not show them all."""
    unconfirmed = partial(verdicts.every, database, delivered_at=None)
    waiting = unconfirmed(project=connection.project["id"]) if unconfirmed() else []
    for group in (waiting[at : at + _GROUP] for at in range(0, len(waiting), _GROUP)):
        now, pairs = clock(), [(one, _score(database, one)) for one in group]
        due = [(one, score) for one, score in pairs if _is_due(one, now)]
        scores.send(connection, [score for _, score in due])
        verdicts.note(database, [one for one, _ in due], sent_at=now)
        shown = scores.read_back(connection, [score for _, score in pairs])
        for one, score in pairs:
            revision, reason = shown.get(score.id, (0, ""))
            too_old = not revision and now - score.began > SHOWN_SECONDS
            if (revision, reason) == (score.revision, score.reason) or too_old:
                verdicts.note(database, [one], delivered_at=now)
            elif revision >= score.revision:
                # Our database was restored from a backup. Only a later revision replaces a score.
                verdicts.note(database, [one], revision=revision + 1, sent_at=None)
    return bool(waiting and unconfirmed(project=connection.project["id"]))


def _is_due(one: PublishedVerdict, now: float) -> bool:
    if one.sent_at is None:
        return True
    return now - one.sent_at >= min(
        max(_RESEND_SECONDS, one.sent_at - one.changed_at), _LONGEST_WAIT
    )


def _score(database: Database, one: PublishedVerdict) -> scores.VerdictScore:
    date = f"As of {moment(one.changed_at):%Y-%m-%d %H:%M} UTC."
    return scores.VerdictScore(
        suite=one.suite,
        experiment=experiment_name(one.model, one.repeat, one.batch_id),
        began=batches.get(database, one.batch_id).created_at,
        value=one.value,
        reason=f"{date}\n{one.reason}\n`miadi-bench gate` gives the verdict of this moment.",
        revision=one.revision,
    )


def _connect(settings: Settings) -> Connection:
    connection = connect(settings, _ANSWER_SECONDS)
    connection.waits = False
    return connection
