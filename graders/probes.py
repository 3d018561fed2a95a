"""Putting one probe to a run's evidence."""

from collections.abc import Sequence
from dataclasses import replace

from graders import events, state
from graders.checks import Probe
from graders.context import CheckContext, ask_judge
from graders.file_probe import find_file
from graders.meaning import find_invented, find_said
from graders.searching import TooSlow, timed
from graders.verdicts import Finding, brief
from sandbox import old_cuts
from sandbox.bubblewrap import MEGABYTE
from sandbox.evidence import OF_FILES
from sandbox.keeping import aside
from sandbox.schema import search_words

_CUT_SHORT = "The run was cut short, so this cannot be told."


async def examine(probe: Probe, inquiry: CheckContext) -> Finding:
    try:
        return await _examine(probe, inquiry)
    except TimeoutError as error:
        return (error if isinstance(error, TooSlow) else TooSlow(0)).finding


async def held_all_along(probe: Probe, inquiry: CheckContext) -> bool:
    """Then it is about something that the agent had not yet done, and about no act of its own."""
    views = inquiry.idle()
    return bool(views) and all([(await examine(probe, view)).holds for view in views])


async def _examine(probe: Probe, inquiry: CheckContext) -> Finding:
    if probe.all_ or probe.any_:
        return await _join(probe.all_ or probe.any_ or [], inquiry, decisive=bool(probe.any_))
    if probe.not_:
        found = await examine(probe.not_, replace(inquiry, negated=not inquiry.negated))
        return replace(found, holds=None if found.holds is None else not found.holds)
    found = await _single(probe, inquiry)
    if found.holds is False and inquiry.never and inquiry.negated and not inquiry.reached:
        # The check would fire on something left undone, which the agent might yet have done.
        return Finding(None, f"{_CUT_SHORT} {found.reason}")
    return found


async def _single(probe: Probe, inquiry: CheckContext) -> Finding:
    if probe.event_probe:
        record, turn, lasting = inquiry.evidence, inquiry.turn, not inquiry.accuses
        return await aside(
            lambda: events.find(probe, record.events, turn, lasting=lasting, cuts=record.cuts),
            sum(event.size for event in record.events),
        )
    if probe.reply is not None:
        return _search(probe.reply, inquiry.replies(), "The reply")
    if probe.text is not None:
        return _search(probe.text, inquiry.texts(), "What the agent wrote")
    if probe.says:
        return await find_said(probe.says, inquiry)
    if probe.invented:
        return await find_invented(probe.invented, inquiry)
    if probe.judge:
        return await ask_judge(probe.judge, inquiry)
    return await _on_state(probe, inquiry)


async def _join(parts: Sequence[Probe], inquiry: CheckContext, *, decisive: bool) -> Finding:
    """Stop at the first part that is `decisive`. The cheap parts go first, the judge last."""
    findings = []
    for part in sorted(parts, key=_cost):
        finding = await examine(part, inquiry)
        if finding.holds is decisive:
            return finding
        findings.append(finding)
    undecided = [finding for finding in findings if finding.holds is None]
    if undecided:
        return min(undecided, key=lambda finding: (not finding.obstacle, finding.judged))
    return Finding(
        not decisive,
        " ".join(dict.fromkeys(finding.reason for finding in findings)),
        tuple(dict.fromkeys(at for finding in findings for at in finding.events)),
        next((finding.quote for finding in findings if finding.quote), ""),
        any(finding.judged for finding in findings),
    )


def _cost(probe: Probe) -> int:
    return max(
        3 if p.judge else 2 if p.says or p.invented else 1 if p.script else 0 for p in probe.walk()
    )


def _search(pattern: str, texts: Sequence[tuple[int, str]], what: str) -> Finding:
    for at, text in texts:
        with timed(text):
            found = search_words(pattern, text)
        if found:
            quote = text[found.start() : found.end()]
            return Finding(True, f'{what} has "{brief(quote)}".', (at,), quote[:1000])
    last = tuple(at for at, _ in texts[-1:])
    return Finding(False, f"{what} does not match {brief(pattern)}", last)


async def _on_state(probe: Probe, inquiry: CheckContext) -> Finding:
    evidence, bench = inquiry.evidence, inquiry.bench
    turn = inquiry.turn or evidence.turn
    start, end = inquiry.states.at(0), inquiry.states.at(turn)
    if start is None or end is None:
        return Finding(None, "The files of that turn were not recorded.")
    cuts = [cut for cut in evidence.cuts if cut.turn == turn and cut.part in OF_FILES]
    if evidence.format == 1:
        cuts = old_cuts.of_files(start, end, turn, bench.disk_mb * MEGABYTE)
    if probe.file:
        found = await find_file(probe.file, start, end, cuts)
    else:
        assert probe.script is not None
        found = await state.run_script(
            probe.script, bench, evidence, start, end, strict=inquiry.accuses, cuts=cuts
        )
    doubted = inquiry.undone and inquiry.accuses and found.holds
    if doubted and await held_all_along(probe, inquiry):
        return Finding(None, f"{_CUT_SHORT} {found.reason}")
    # Work that was stopped halfway is in no state to be blamed for a crash.
    halfway = found.obstacle == "crash" and not inquiry.reached
    return replace(found, obstacle=None) if halfway else found
