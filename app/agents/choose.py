"""Which agent acts for a model."""

from app.agents.active_run import Agent
from app.agents.control import Control, script_for
from app.agents.loop import Loop
from app.providers.caller import NoBudget
from app.providers.providers import Providers
from app.providers.spec import Model
from prompts.task import Task


def agent_for(
    model: Model, task: Task, providers: Providers, purse: NoBudget | None = None
) -> Agent:
    if model.is_control:
        return Control(script_for(task, model.id))
    if model.agent == "claude-code":
        from app.agents.claude_code import ClaudeCode

        return ClaudeCode(providers.relay(model), providers.caller(model, purse))
    return Loop(providers.direct(model), providers.caller(model, purse))
