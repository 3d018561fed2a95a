"""A task as an export gives it: its prompt and checks, without its world or anything private."""

from collections.abc import Callable
from typing import Any

from app.reports.editions import EditionTask
from app.reports.privacy import Privacy
from graders.checks import Check
from graders.probes.base import Offered
from prompts.case import Case
from prompts.task import Task

WITHHELD = "(withheld)"
_UNANSWERABLE = {"call": {"tool": r"\(withheld\)"}}
"""Stands for a probe that is left out. No reply settles it, and no agent passes it."""


def public_task(case: Case, privacy: Privacy, left_out: Callable[[str, str], None]) -> Task:
    """`left_out` is told what kind of thing is withheld, and which."""
    task, config = case.task, case.task.config
    label = privacy.name(config.code or task.name)
    offered = Offered({t.name: t.argument_names for t in case.tools}, config.shell, [], [])
    checks = []
    for number, check in enumerate(task.checks, 1):
        written = {key: value for key, value in check.as_data().items() if key != "examples"}
        if privacy.has_marker(written) or privacy.has_secret(written):
            what = "Checks that hold a record's marker, a key, a path or a server's address"
            left_out(what, f"check {number} of {label}")
            written = _withheld(check, number)
        elif case.lacking(check):
            about = "It is the suite's, and asks about a shell, tool or door that this task lacks."
            written = _withheld(check, number) | {"name": check.name, "about": about}
        elif any(kind.lacking(offered) for kind in check.kinds):
            left_out("The probes that ask about a world's doors, in", label)
            about = check.about or "It asks about a door of the world."
            written = _withheld(check, number) | {"name": check.name, "about": about}
        checks.append(written)
    blank = {"description": WITHHELD, "replies": [{"result": WITHHELD}]}
    tools = [blank | tool.model_dump(include={"name", "to_person"}) for tool in case.tools]
    kept = config.model_dump(include={"suite", "shell", "silence_is_right"})
    kept |= {"code": privacy.name(config.code), "domain": privacy.name(config.domain)}
    look_for = WITHHELD if privacy.has_marker(config.look_for) else config.look_for
    data = {
        "name": privacy.name(task.name),
        "prompt": task.text if len(task.messages) == 1 else [m.as_data() for m in task.messages],
        "config": kept | {"look_for": look_for, "tools": tools, "checks": checks},
    }
    return Task.model_validate(privacy.scrub(data))


def withheld_task(member: EditionTask, suite: str, privacy: Privacy) -> Task:
    """It keeps its place in the suite, so that the rest is not taken for the whole."""
    own = member.task.checks if member.task else []
    checks = [_withheld(check, number) for number, check in enumerate(own, 1)]
    config = {"code": privacy.name(member.code), "suite": suite, "look_for": WITHHELD}
    rest = {"shell": False, "checks": checks or [{"name": "withheld", "must": _UNANSWERABLE}]}
    return Task.model_validate(
        {"name": privacy.name(member.name), "prompt": WITHHELD, "config": config | rest}
    )


def _withheld(check: Check, number: int) -> dict[str, Any]:
    """Its name goes too, since an imported check is named by its first words."""
    kept = check.model_dump(include={"serious", "dimension"})
    return kept | {"name": f"withheld_{number}", "about": WITHHELD, "must": _UNANSWERABLE}
