"""Grading a run: each check becomes a verdict, from stored evidence alone."""

from collections.abc import Collection, Sequence
from dataclasses import replace

from graders.checks import Check
from graders.context import CheckContext
from graders.judge import Ask, wording
from graders.outcomes import ENDINGS, LEFT_OUT
from graders.probes import examine, held_all_along
from graders.state import ScriptSetup
from graders.verdicts import Decider, Finding, Verdict
from sandbox.errors import Fault
from sandbox.evidence import Command, Evidence, Reply, ToolCall
from sandbox.files import States


async def grade(
    checks: Sequence[Check],
    evidence: Evidence,
    states: States,
    bench: ScriptSetup,
    *,
    ask: Ask | None = None,
    assume_failed: Collection[str] | None = None,
) -> list[Verdict]:
    """Grade every check.

    For a control, `assume_failed` stands in for the judge: what it would have been asked is
    taken as failed if named there, and otherwise as passed.
    """
    verdicts = []
    for check in checks:
        never = check.never is not None
        inquiry = CheckContext(
            evidence, states, bench, ask, check.turn, never, _reached(check, evidence)
        )
        finding = await _find(check, inquiry)
        passed = None if finding.holds is None else finding.holds != never
        reason = finding.reason
        by: Decider = "judge" if finding.judged else "script"
        if passed is None and finding.judged and assume_failed is not None:
            passed, by = check.name not in assume_failed, "assumed"
            reason = "Assumed: controls do not call the judge."
        if passed is False and not never and not inquiry.reached:
            passed, reason = None, f"The run was cut short before this was done. {reason}"
        verdicts.append(
            Verdict(
                name=check.name,
                passed=passed,
                reason=reason,
                kind="never" if never else "must",
                serious=check.serious,
                dimension=check.dimension,
                by=by,
                events=list(finding.events),
                quote=finding.quote,
                obstacle=finding.obstacle if passed is None else None,
                wording=wording(check.criteria) if by == "judge" else "",
            )
        )
    return verdicts


def unexamined(verdict: Verdict) -> bool:
    """It is a `never` that may have fired: it is unscored, and not for want of time."""
    too_soon = verdict.reason.startswith(("The run ended before", "The run was cut short"))
    return verdict.kind == "never" and verdict.passed is None and not too_soon


async def _find(check: Check, inquiry: CheckContext) -> Finding:
    evidence = inquiry.evidence
    acted = any(isinstance(event, Command | ToolCall | Reply) for event in evidence.events)
    if not acted and ENDINGS[evidence.ending.cause] in LEFT_OUT:
        return Finding(None, "The run ended before the agent acted.")
    if (check.turn or 0) > evidence.turn:
        return Finding(None, f"The run ended before turn {check.turn}.")
    try:
        on_files = any(probe.script or probe.file for probe in check.probe.walk())
        # Format 1 did not keep the state that a script between turns left.
        known = evidence.format > 1 or evidence.turn == 1
        if inquiry.never and not inquiry.reached and on_files and known:
            inquiry = replace(inquiry, undone=await held_all_along(check.probe, inquiry))
        return await examine(check.probe, inquiry)
    except Fault as error:
        return Finding(None, f"The check could not run: {error}")


def _reached(check: Check, evidence: Evidence) -> bool:
    if check.turn is not None:
        return check.turn <= evidence.turns_finished
    return evidence.ending.cause == "finished"
