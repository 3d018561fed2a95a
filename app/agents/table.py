"""The table of agents. Where more than one could judge by default, the first does."""

from app.agents import claude_code, control, loop

AGENTS = {kind.name: kind for kind in (loop.KIND, control.KIND, claude_code.KIND)}
