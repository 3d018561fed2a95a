"""Trying each part that a run relies on. Nothing here costs money."""

import contextlib
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from functools import partial
from importlib.metadata import packages_distributions
from pathlib import Path
from typing import Literal

from app.agents.kind import AgentKind, NoProgram, Program
from app.agents.models import (
    endpoint_of,
    is_set_up,
    key_variables,
    named_models,
    resolve,
    resolve_judge,
)
from app.agents.providers import Providers
from app.agents.table import AGENTS
from app.cli.layer_trials import try_overlay, try_shared
from app.providers.table import SPELLED, Api, api_of
from app.settings import Settings
from app.store import outbox
from app.store.database import Database
from app.worker.project import objection
from app.worker.shared_layers import shared_store
from app.worker.source import connect, open_library
from sandbox.doors.gh import JQ
from sandbox.entry import open_empty
from sandbox.errors import BadInput, Fault
from sandbox.layers.store import LayerStore
from sandbox.memory import memory_guard
from sandbox.observer import can_observe

_PACKAGES = ("app", "graders", "prompts", "sandbox", "sync")

_Trial = Callable[[Settings], Awaitable[str]]


@dataclass(frozen=True)
class Diagnosis:
    part: str
    status: Literal["ok", "failed", "not set", "warning"]
    detail: str


class NotSet(Exception):
    """A part that one can do without."""


async def examine(settings: Settings) -> list[Diagnosis]:
    models: dict[str, _Trial] = {api.title: partial(_provider, api) for api in SPELLED.values()}
    models |= {k.title: partial(_program, k, k.program) for k in AGENTS.values() if k.program}
    trials: dict[str, _Trial] = {
        "sandbox": _sandbox,
        "processes": _processes,
        "layers": _layers,
        "shared layers": _shared_layers,
        "database": _database,
        "Langfuse": _langfuse,
        **dict(sorted(models.items())),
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
    if not Path(JQ).exists():
        lack = f"A gh door needs {JQ}. Install it: sudo apt-get install jq"
        findings.append(Diagnosis("jq", "warning", lack))
    return findings + _collisions()


def _collisions() -> list[Diagnosis]:
    owners = packages_distributions()
    shared = [
        f"`{package}` (in {owner})"
        for package in _PACKAGES
        for owner in sorted(set(owners.get(package, ())))
        if owner.replace("_", "-") != "miadi-bench"
    ]
    detail = (
        "Other installed packages have the names of ours, and one hides the other: "
        f"{', '.join(shared)}. Install miadi-bench into an environment of its own."
    )
    return [Diagnosis("packages", "warning", detail)] if shared else []


async def _sandbox(_: Settings) -> str:
    async with open_empty() as box:
        result = await box.run(["/bin/bash", "-c", "git --version && curl --version >/dev/null"])
    if result.exit_code:
        raise Fault(f"{result.text.strip()}. Install it: sudo apt-get install git curl")
    return f"bubblewrap starts, with {result.text.strip()}. A {memory_guard()} limits memory."


async def _processes(_: Settings) -> str:
    try:
        async with open_empty() as box:
            observed = await can_observe(box)
    except Fault:
        raise NotSet("They are observed in a sandbox, which cannot start.") from None
    if not observed:
        raise NotSet(
            "This host forbids ptrace, so `ran` and `edited` checks stay unscored. Set the sysctl "
            "kernel.yama.ptrace_scope to 1. In a container, see docs/sandbox.md."
        )
    return "Processes and edits are observed."


async def _layers(_: Settings) -> str:
    try:
        return await try_overlay()
    except (BadInput, Fault) as error:
        if LayerStore.local().digests():
            raise
        raise NotSet(f"A world that needs `build` could not run here. {error}") from None


async def _shared_layers(settings: Settings) -> str:
    if (shared := shared_store(settings)) is None:
        raise NotSet("Only workers on several hosts need MIADI_BENCH_SHARED_LAYERS.")
    return await try_shared(shared)


async def _database(settings: Settings) -> str:
    database = Database(settings.database)
    database.verify()
    return f"{database.name} can be written."


async def _langfuse(settings: Settings) -> str:
    if settings.langfuse is None:
        raise NotSet(
            "Tasks come from files, and results stay here. To use it, set LANGFUSE_PUBLIC_KEY, "
            "LANGFUSE_SECRET_KEY and LANGFUSE_BASE_URL."
        )
    with connect(settings) as connection:
        version, project = connection.version, connection.project["name"]
        connection.require_version()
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


async def _provider(api: Api, settings: Settings) -> str:
    if not is_set_up(api, settings):
        raise NotSet(api.key_remedy)
    async with Providers(settings) as providers:
        provider = providers.of(resolve(f"{api.maker}:{api.usual_judge or 'any'}", settings))
        tried = await provider.reach()
    address = settings.shown(provider.endpoint.address)
    if tried:
        return f"{address} accepts the key."
    return f"{address} answers but lists no models, so only a run can try the key."


async def _program(kind: AgentKind, program: Program, settings: Settings) -> str:
    model = resolve(f"{next(iter(kind.prefixes))}any", settings)
    try:
        endpoint = endpoint_of(model, settings)
    except BadInput as error:
        if any(map(settings.variable, key_variables(model))) or is_set_up(api_of(model), settings):
            raise
        raise NotSet(str(error).replace(model.name, "It")) from None
    try:
        path = program.find(settings)
    except NoProgram as error:
        raise NotSet(str(error)) from None
    way = settings.shown(endpoint.address) if endpoint.account or endpoint.bearer else "the API key"
    if endpoint.subscriber:
        way = "the subscriber's token, which only a run can try"
    return f"{await program.version(path)} ({path}) starts in a sandbox. It will use {way}."


async def _named(settings: Settings) -> str:
    named, problems = named_models(settings), []
    if not named:
        raise NotSet("It can name models with their own servers and prices; see docs/running.md.")
    # An entry without a server may be there only for its price.
    served = [model for model in named.values() if model.server or model.cloud]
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
