"""The commands that would settle a verdict, or ask of timeouts: slow or wrong?"""

import shlex
from collections import Counter
from collections.abc import Sequence

from app.reports.candidates import NO_RULES
from app.reports.reruns import lost
from app.reports.rows import grouped
from app.reports.standing import RunCheck, Standing
from app.reports.timeouts import Timeout

Words = list[str]


def settle(standing: Standing, late: Sequence[Timeout], domain: str | None) -> list[str]:
    part = ["--suite", standing.history.suite, "--model", standing.model]
    part += ["--domain", domain] if domain else []
    commands: list[Words] = []
    if standing.decision.verdict == "inconclusive":
        commands = [*_carry_over(standing), *_fill(standing, part, domain), *_score(standing)]
    if standing.decision.verdict == "hold":
        batches = {row.id: standing.first_batches[row.batch_id] for row in standing.rows}
        unanswered = dict.fromkeys(batches[one.run] for one in late if not one.answered)
        commands = [["rerun", id, *part, "--timeouts"] for id in unanswered]
        changed = {run.task for run, _ in standing.vetoes if run.id in standing.carried}
        again = {one.task: one.missing or 1 for one in standing.pools if one.task in changed}
        commands += _run(standing, Counter(again))
    return [
        f"miadi-bench {shlex.join(words)}".replace("'pass|fail'", "pass|fail") for words in commands
    ]


def _carry_over(standing: Standing) -> list[Words]:
    """Runs under earlier checks cost no agent time."""
    short = {one.task for one in standing.pools if one.missing}
    if not any(row.task in short for row in standing.regradable):
        return []
    where = ["--label", "production"] if standing.edition.in_langfuse else _folder(standing)
    return [
        ["regrade", standing.history.suite, "--model", standing.model, *where, "--skip-changed"]
    ]


def _fill(standing: Standing, part: Words, domain: str | None) -> list[Words]:
    """Exactly the runs that are missing: those that wait, those to rerun, and new ones."""
    missing = Counter({one.task: one.missing for one in standing.pools})
    open = [row for one in standing.pools if one.missing for row in one.left_out]
    waiting = [row for row in open if row.outcome is None]
    commands = [["resume", id] for id in dict.fromkeys(row.batch_id for row in waiting)]
    missing -= Counter(row.task for row in waiting)
    tried = {row.rerun_of or row.id for row in open if row.outcome}
    families = grouped(standing.model_batches, lambda share: share.first_batch)
    for id in dict.fromkeys(standing.first_batches[row.batch_id] for row in reversed(open)):
        again = [row for row in lost(families[id]) if domain in (None, row.domain)]
        gained = Counter(row.task for row in again)
        if again and tried.issuperset(row.id for row in again) and gained <= missing:
            commands.append(["rerun", id, *part])
            missing -= gained
    return commands + _run(standing, missing)


def _run(standing: Standing, missing: Counter[str]) -> list[Words]:
    candidate, today, edition = standing.entrant.candidate, standing.today, standing.edition
    if candidate._replace(effort=today.effort, time_scale=1, rules=None) != today:
        return []
    options = ["--model", standing.model, *_folder(standing)]
    options += ["--effort", candidate.effort or "default"] * (candidate.effort != today.effort)
    options += ["--time-scale", f"{candidate.time_scale:g}"] * (candidate.time_scale != 1)
    if candidate.rules:
        options += ["--rules", "none" if candidate.rules == NO_RULES else "PATH"]
    if draft := standing.entrant.draft:
        options += f"--{draft}".split("=", 1)
    short = [member for member in edition.members if missing[member.name]]
    if draft:
        # The others may lack that label.
        short = [m for m, own in standing.members if m in short and (own.runs or own.left_out)]
    unpushed = edition.in_langfuse and any(member.state == "absent" for member in short)
    commands = [["sync", "push", edition.suite.name]] * unpushed
    able = ("present", "no world", *["absent"] * unpushed)
    short = [member for member in short if member.state in able]
    for repeats, own in grouped(short, lambda member: missing[member.name]).items():
        whole = len(own) == len(edition.members) and not edition.narrowed
        tasks = [edition.suite.name] if whole else [member.word or member.name for member in own]
        commands.append(["run", *tasks, *options, "--repeats", str(repeats)])
    return commands


def _score(standing: Standing) -> list[Words]:
    ungraded = [row for row in standing.rows if row.outcome == "ungraded" and not row.disputed]
    commands = [
        ["regrade", id, "--model", standing.model, "--same-checks"]
        for id in dict.fromkeys(row.batch_id for row in ungraded)
    ]
    disputed = (row for row in standing.rows if row.disputed)
    asked = [RunCheck(row, mark.name) for row in disputed for mark in row.marks if mark.disputed]
    return commands + [
        ["annotate", run.id, check, "pass|fail", "--by", "NAME"]
        for run, check in dict.fromkeys([*standing.doubts, *asked])
    ]


def _folder(standing: Standing) -> Words:
    return ["--tasks", standing.edition.folder] if standing.edition.folder else []
