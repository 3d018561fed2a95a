"""`try`: work a task yourself, in its sandbox, and be graded."""

import sys
from typing import TYPE_CHECKING, Annotated

import typer

from app.cli.options import Folder, Label
from app.cli.terminal import COLOURS, printable, remark, say
from app.reports.phrases import plural

if TYPE_CHECKING:
    from app.settings import Settings
    from graders.verdicts import Outcome
    from prompts.case import Case

commands = typer.Typer()


@commands.command("try")
def try_(
    task: Annotated[str, typer.Argument(metavar="CODE|NAME", help="Which task.")],
    folder: Folder = None,
    label: Label = None,
    judge: Annotated[
        bool, typer.Option("--judge", help="Put judged checks to the judge. This costs money.")
    ] = False,
) -> None:
    """Open a shell in a task's sandbox, and grade on exit. Exits 0 pass, 1 fail, 3 ungraded.

    Commands may also be piped in. Nothing is stored or published.
    """
    import asyncio

    from app.settings import Settings
    from app.worker.source import open_library
    from prompts.case import Case
    from sandbox.errors import BadInput

    settings = Settings.load()
    library = open_library(settings, folder, label=label)
    chosen = library.select([task])
    if len(chosen) != 1:
        some = ", ".join(listed.task.config.code or listed.task.name for listed in chosen[:3])
        raise BadInput(f"{task} names {plural(len(chosen), 'task')}. Name one, such as {some}.")
    case = Case.of(chosen[0], library)
    remark(f"Trying {task} from {library.source}.")
    outcome = asyncio.run(_try(settings, case, judge))
    raise typer.Exit({"pass": 0, "ungraded": 3}.get(outcome, 1))


async def _try(settings: "Settings", case: "Case", judge: bool) -> "Outcome":
    from app.agents.active_run import Agent
    from app.authoring.trying.lines import Lines
    from app.authoring.trying.terminal import Terminal
    from app.cli.evidence import show_verdicts
    from app.providers.providers import Providers
    from app.providers.spec import resolve_judge
    from app.worker.attempt import Attempt
    from graders.grading import grade
    from graders.outcomes import outcome
    from sandbox.errors import BadInput, Fault
    from sandbox.sandbox import Images

    model = resolve_judge(settings) if judge else None
    if judge and model is None:
        raise BadInput("--judge needs a judge. Set MIADI_BENCH_JUDGE, or ANTHROPIC_API_KEY.")
    person: Agent
    if sys.stdin.isatty() and sys.stdout.isatty() and case.task.config.shell:
        person = Terminal(sys.stdin.fileno(), sys.stdout.fileno(), printable)
    else:
        person = Lines(sys.stdin.fileno(), lambda text: print(printable(text), end="", flush=True))
    async with Providers(settings) as providers:
        ask = providers.asker(await providers.confirm(model)) if model else None
        attempt = Attempt(case, person)
        await attempt.play(Images())
        evidence, ending = attempt.evidence, attempt.evidence.ending
        if ending.cause in ("setup", "harness"):
            raise (BadInput if ending.cause == "setup" else Fault)(ending.detail)
        verdicts = await grade(case.task.checks, evidence, attempt.states, case.bench, ask=ask)
    result = outcome(ending.cause, verdicts, allow_partial=case.suite.partial)
    say(f"\n{case.task.name}: {result}", f"bold {COLOURS.get(result, 'yellow')}")
    say(f"Passes when: {case.task.config.look_for}")
    show_verdicts(verdicts)
    if ending.detail:
        say(ending.detail, "yellow")
    if not judge and any(v.passed is None and v.by == "judge" for v in verdicts):
        say("`try` asks the judge only with --judge.")
    return result
