"""Showing a model our tools under the names that it was trained on. Evidence keeps ours."""

import dataclasses
from collections.abc import Mapping, Sequence

from app.providers.chat import ToolSpec, ToolUse
from app.store.models import Model, ToolName
from prompts.case import Case
from sandbox.errors import BadInput

BASH = ToolSpec(
    "bash",
    "Run a bash command, and get its output. The directory and exported variables carry over "
    "from one command to the next. There is no terminal and no standard input.",
    {
        "type": "object",
        "properties": {"command": {"type": "string", "description": "The command to run."}},
        "required": ["command"],
    },
)


class ToolNames:
    """A task's tools under a model's names. Ours still work, since a prompt may use them."""

    def __init__(self, model: Model, case: Case) -> None:
        tools = [ToolSpec(tool.name, tool.description, tool.input_schema) for tool in case.tools]
        tools = [BASH] * case.task.config.shell + tools
        theirs = {t.name: model.tool_names.get(t.name) or ToolName(name=t.name) for t in tools}
        self._theirs = theirs
        self._ours = {named.name: (ours, named.arguments) for ours, named in theirs.items()}
        if len(self._ours) < len(theirs):
            raise BadInput(
                f"{model.name}: in {case.task.name}, tool_names gives two of the tools "
                f"({', '.join(theirs)}) one name. Change it in models.yaml."
            )
        self.offered: Sequence[ToolSpec] = [_renamed(tool, theirs[tool.name]) for tool in tools]

    def theirs(self, use: ToolUse) -> ToolUse:
        named = self._theirs[use.name]
        return ToolUse(use.id, named.name, _keyed(use.arguments, named.arguments))

    def ours(self, use: ToolUse) -> ToolUse:
        name, renamed = self._ours.get(use.name, (use.name, {}))
        back = {theirs: ours for ours, theirs in renamed.items()}
        return dataclasses.replace(use, name=name, arguments=_keyed(use.arguments, back))


def _renamed(tool: ToolSpec, named: ToolName) -> ToolSpec:
    schema = dict(tool.input_schema)
    if "properties" in schema:
        schema["properties"] = _keyed(schema["properties"], named.arguments)
    if "required" in schema:
        schema["required"] = [named.arguments.get(name, name) for name in schema["required"]]
    return ToolSpec(named.name, tool.description, schema)


def _keyed(values: Mapping[str, object], names: Mapping[str, str]) -> dict[str, object]:
    return {names.get(name, name): value for name, value in values.items()}
