"""A model as a batch stores it. `app.agents.models` makes one from its spelling."""

from pydantic import Field

from sandbox.names import Name
from sandbox.schema import Strict, digest


class Price(Strict):
    """US dollars for a million tokens. The cache costs what other input does, unless given."""

    input: float = Field(ge=0, allow_inf_nan=False)
    output: float = Field(ge=0, allow_inf_nan=False)
    cache_read: float | None = Field(None, ge=0, allow_inf_nan=False)
    cache_write: float | None = Field(None, ge=0, allow_inf_nan=False)


class ToolName(Strict):
    """What a model calls one of our tools."""

    name: Name
    arguments: dict[str, str] = {}
    """Our name for an argument, to the model's."""


class Model(Strict):
    """What is under test. It names the variable that holds a key, and never the key."""

    name: str
    """As reports show it: its spelling, or its name in models.yaml."""
    prefix: str
    """What stands before the id in its spelling, such as `openai:`."""
    id: str
    api_id: str
    """The id as the provider knows it."""
    agent: str
    """What drives it: a key of `app.agents.table.AGENTS`."""
    provider: str | None
    """The API that serves it: a key of `app.providers.table.APIS`. A control has none."""
    revision: str | None = None
    effort: str | None = None
    max_tokens: int | None = Field(None, ge=1)
    """For one response."""
    usual_max_tokens: int | None = None
    """What our loop asks for where `max_tokens` is None."""
    concurrency: int | None = Field(None, ge=1)
    shares: str | None = None
    """The local server that it takes turns on, with any other model there."""
    server: str | None = None
    key_variable: str | None = None
    system_prompt: str = ""
    tool_names: dict[str, ToolName] = {}
    price: Price | None = None

    @property
    def spelling(self) -> str:
        return self.prefix + self.id

    @property
    def is_control(self) -> bool:
        return self.provider is None

    @property
    def own_max_tokens(self) -> int | None:
        """None if it asks for what it would be given anyway."""
        return None if self.max_tokens == self.usual_max_tokens else self.max_tokens

    @property
    def variant(self) -> str:
        """Tells apart what one name in models.yaml has stood for. Empty if the name says it all."""
        own = self.model_dump(include={"system_prompt", "tool_names"}, exclude_defaults=True)
        words = [self.spelling] * (self.spelling != self.name) + [digest(own)[:8]] * bool(own)
        return " ".join(words + [f"revision {self.revision}"] * bool(self.revision))

    @property
    def as_judge(self) -> str:
        """What its grades and calibration are filed under. A name can be given to another model."""
        return self.name if self.name == self.spelling else f"{self.name} ({self.spelling})"


def is_control(name: str) -> bool:
    """For where only a model's name is at hand. No name in models.yaml can begin so."""
    return name.startswith("control:")
