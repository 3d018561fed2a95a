"""`try`: work a task yourself, in its sandbox, and be graded."""

import sys
from typing import Annotated

import typer

from app.agents.active_run import Agent
from app.agents.providers import Providers
from app.authoring.trying.grading import TryResult, try_task
from app.authoring.trying.lines import Lines
from app.authoring.trying.terminal import Terminal
from app.authoring.validating import ask_judge
from app.cli.environment import load_settings
from app.cli.evidence import show_verdicts
from app.cli.opening import with_providers
from app.cli.options import Folder, Label, UseJudge
from app.cli.terminal import COLOURS, printable, remark, say
from app.worker.layer_supply import LayerSupply
from app.worker.source import open_library
from prompts.case import Case
from sandbox.errors import BadInput
from sandbox.text import plural


def try_(
    task: Annotated[str, typer.Argument(metavar="CODE|NAME", help="Which task.")],
    folder: Folder = None,
    label: Label = None,
    judge: UseJudge = False,
) -> None:
    """Exits 0 pass, 1 fail, 3 ungraded.

    Commands may also be piped in. Nothing is stored or published.
    """
    settings = load_settings()
    library = open_library(settings, folder, label=label)
    chosen = library.select([task])
    if len(chosen) != 1:
        some = ", ".join(listed.task.config.code or listed.task.name for listed in chosen[:3])
        raise BadInput(f"{task} names {plural(len(chosen), 'task')}. Name one, such as {some}.")
    case = Case.of(chosen[0], library)
    LayerSupply(settings, remark).require([case.world])
    remark(f"Trying {task} from {library.source}.")
    person: Agent
    if sys.stdin.isatty() and sys.stdout.isatty() and case.task.config.shell:
        person = Terminal(sys.stdin.fileno(), sys.stdout.fileno(), printable)
    else:
        person = Lines(sys.stdin.fileno(), lambda text: print(printable(text), end="", flush=True))

    async def work(providers: Providers) -> TryResult:
        return await try_task(case, person, await ask_judge(providers) if judge else None)

    result = with_providers(settings, work)
    say(f"\n{case.task.name}: {result.outcome}", f"bold {COLOURS.get(result.outcome, 'yellow')}")
    say(f"Passes when: {case.task.config.look_for}")
    show_verdicts(result.verdicts)
    if result.detail:
        say(result.detail, "yellow")
    if not judge and any(v.undecided and v.by == "judge" for v in result.verdicts):
        say("`try` asks the judge only with --judge.")
    raise typer.Exit({"pass": 0, "ungraded": 3}.get(result.outcome, 1))
