"""Trying each part that a run relies on. Nothing here costs money."""

import contextlib
import re
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import Literal

from app.providers.claude_code.process import version_of
from app.providers.claude_code.program import NoProgram, find_program
from app.providers.providers import Providers
from app.providers.spec import (
    DEFAULT_JUDGE,
    JUDGE_ID,
    SUBSCRIBER_TOKEN,
    named_models,
    resolve,
    resolve_judge,
)
from app.settings import Settings
from app.store import outbox
from app.store.database import Database
from app.worker.project import objection
from app.worker.source import connect, open_library
from sandbox.box import open_box
from sandbox.bubblewrap import Layout
from sandbox.errors import BadInput, Fault
from sandbox.memory import memory_guard


@dataclass(frozen=True)
class Diagnosis:
    part: str
    status: Literal["ok", "failed", "not set"]
    detail: str


class NotSet(Exception):
    """A part that one can do without."""


async def examine(settings: Settings) -> list[Diagnosis]:
    trials: dict[str, Callable[[Settings], Awaitable[str]]] = {
        "sandbox": _sandbox,
        "database": _database,
        "Langfuse": _langfuse,
        "Anthropic": _anthropic,
        "Claude Code": _claude_code,
        "OpenAI": _openai,
        "models.yaml": _named,
        "judge": _judge,
    }
    findings = []
    for part, trial in trials.items():
        try:
            findings.append(Diagnosis(part, "ok", await trial(settings)))
        except NotSet as remedy:
            findings.append(Diagnosis(part, "not set", str(remedy)))
        except (BadInput, Fault) as error:
            findings.append(Diagnosis(part, "failed", str(error)))
    return findings


async def _sandbox(_: Settings) -> str:
    async with open_box(Layout()) as box:
        result = await box.run(["/bin/bash", "-c", "git --version && curl --version >/dev/null"])
    if result.exit_code:
        raise Fault(f"{result.text.strip()}. Install it: sudo apt-get install git curl")
    return f"bubblewrap starts, with {result.text.strip()}. A {memory_guard()} limits memory."


async def _database(settings: Settings) -> str:
    database = Database(settings.database)
    with database.write():
        return f"{database.name} can be written."


async def _langfuse(settings: Settings) -> str:
    if settings.langfuse is None:
        raise NotSet(
            "Tasks come from files, and results stay here. To use it, set LANGFUSE_PUBLIC_KEY, "
            "LANGFUSE_SECRET_KEY and LANGFUSE_BASE_URL."
        )
    with connect(settings) as connection:
        version, project = connection.version, connection.project["name"]
        if [int(number) for number in re.findall(r"\d+", version)[:2]] < [3, 22]:
            raise Fault(f"Langfuse {version} takes no OpenTelemetry traces. Upgrade it.")
        refusal = objection(settings, connection)
    library = open_library(settings, None)
    if library.broken:
        raise BadInput(" ".join(broken.problem for broken in library.broken))
    held = f"{len(library.tasks)} tasks labelled production"
    waiting = 0
    with contextlib.suppress(BadInput, Fault):
        waiting = len(outbox.waiting(Database(settings.database)))
    backlog = [f"Runs waiting: {waiting}; `miadi-bench publish` says why."] * bool(waiting)
    found = f"{connection.url} runs {version}; the project {project} has {held}."
    notices = [f"Results stay here. {refusal}"] if refusal else library.notices
    return " ".join([found, *notices, *backlog])


async def _anthropic(settings: Settings) -> str:
    if settings.variable("ANTHROPIC_API_KEY") is None:
        raise NotSet("Set ANTHROPIC_API_KEY to measure a Claude model.")
    return await _key_of(DEFAULT_JUDGE, settings)


async def _claude_code(settings: Settings) -> str:
    model = resolve(f"claude-code:{JUDGE_ID}", settings)
    try:
        model.key(settings)
    except BadInput as error:
        if settings.variable("ANTHROPIC_API_KEY") or settings.variable(SUBSCRIBER_TOKEN):
            raise
        raise NotSet(str(error).replace(model.name, "It")) from None
    try:
        program = find_program(settings)
    except NoProgram as error:
        raise NotSet(str(error)) from None
    async with Providers(settings) as providers:
        subscriber = providers.relay(model).subscriber
    way = "the subscriber's token, which only a run can try" if subscriber else "the API key"
    return f"{await version_of(program)} ({program}) starts in a sandbox. It will use {way}."


async def _openai(settings: Settings) -> str:
    if settings.variable("OPENAI_API_KEY") is None:
        raise NotSet("Set OPENAI_API_KEY, or name a server in models.yaml, for openai: models.")
    return await _key_of("openai:any", settings)


async def _key_of(spelling: str, settings: Settings) -> str:
    model = resolve(spelling, settings)
    async with Providers(settings) as providers:
        tried = await providers.of(model).reach()
    address = settings.shown(model.address(settings))
    if tried:
        return f"{address} accepts the key."
    return f"{address} answers but lists no models, so only a run can try the key."


async def _named(settings: Settings) -> str:
    named, problems = named_models(settings), []
    if not named:
        raise NotSet("It can name models with their own servers and prices; see docs/models.md.")
    # An entry without a server may be there only for its price.
    served = [model for model in named.values() if model.server]
    async with Providers(settings) as providers:
        for model in served:
            try:
                await providers.of(model).reach()
            except (BadInput, Fault) as error:
                problems.append(f"{model.name}: {error}")
    if problems:
        raise Fault(" ".join(problems))
    return f"{', '.join(named)}.{' Their servers answer.' if served else ''}"


async def _judge(settings: Settings) -> str:
    judge = resolve_judge(settings)
    if judge is None:
        raise NotSet("Judged checks stay unscored. Set MIADI_BENCH_JUDGE to a model.")
    async with Providers(settings) as providers:
        await providers.confirm(judge)
        await providers.of(judge).reach()
    return f"{judge.name}."
