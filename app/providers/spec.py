"""What is under test, and how it is spelled."""

import ipaddress
import re
from typing import Literal
from urllib.parse import urlsplit

from pydantic import Field

from app.providers.claude_code.program import find_program
from app.providers.models_file import (
    Effort,
    ModelEntry,
    Price,
    ToolName,
    models_file,
    read_entries,
    web_address,
)
from app.settings import Settings
from sandbox.errors import BadInput
from sandbox.schema import Strict, digest

SUBSCRIBER_TOKEN = "CLAUDE_CODE_OAUTH_TOKEN"
CLAUDE_MAX_TOKENS = 32_000
JUDGE_ID = "claude-sonnet-5-6"
DEFAULT_JUDGE = f"anthropic:{JUDGE_ID}"
_SPELLING = re.compile(r"(anthropic|claude-code|openai|control):[^\s\x00-\x1f]{1,200}")
_MEASURED = "anthropic:ID (or a bare claude-…), claude-code:ID, openai:ID"
_KEYS = {
    "anthropic": ["ANTHROPIC_API_KEY"],
    "claude-code": ["ANTHROPIC_API_KEY", SUBSCRIBER_TOKEN],
    "openai": ["OPENAI_API_KEY"],
}
_ANTHROPIC = "ANTHROPIC_BASE_URL", "https://api.anthropic.com", ["ANTHROPIC_CUSTOM_HEADERS"]
_OPENAI = (
    "OPENAI_BASE_URL",
    "https://api.openai.com/v1",
    ["OPENAI_CUSTOM_HEADERS", "OPENAI_ORG_ID", "OPENAI_PROJECT_ID"],
)
"""The variable for an API's address, its default, and what its SDK sends along by itself."""
_NO_KEY = "unused"
_LOCAL_DOMAINS = (".local", ".localhost", ".internal", ".lan", ".home.arpa", ".ts.net")


class Model(Strict):
    """Stored with a batch, so it names the variable that holds a key and never the key."""

    name: str
    """As reports show it."""
    agent: Literal["anthropic", "claude-code", "openai", "control"]
    id: str
    revision: str | None = None
    effort: str | None = None
    max_tokens: int | None = Field(None, ge=1)
    """For one response."""
    concurrency: int | None = Field(None, ge=1)
    shares: str | None = None
    """The local server that it takes turns on, with any other model there."""
    server: str | None = None
    key_variable: str | None = None
    system_prompt: str = ""
    tool_names: dict[str, ToolName] = {}
    price: Price | None = None

    @property
    def is_control(self) -> bool:
        return self.agent == "control"

    @property
    def api_id(self) -> str:
        """Claude Code takes a suffix such as `[1m]`, and does not send it."""
        return self.id.partition("[")[0] if self.agent == "claude-code" else self.id

    @property
    def own_max_tokens(self) -> int | None:
        """None if it asks for what it would be given anyway."""
        usual = self.agent != "openai" and self.max_tokens == CLAUDE_MAX_TOKENS
        return None if usual else self.max_tokens

    @property
    def variant(self) -> str:
        """Tells apart what one name in models.yaml has stood for. Empty if the name says it all."""
        own = self.model_dump(include={"system_prompt", "tool_names"}, exclude_defaults=True)
        spelling = f"{self.agent}:{self.id}"
        words = [spelling] * (spelling != self.name) + [digest(own)[:8]] * bool(own)
        return " ".join(words + [f"revision {self.revision}"] * bool(self.revision))

    def require(self, settings: Settings) -> None:
        """Raises `BadInput` unless this machine has what the model needs. It is cheap."""
        self.key(settings)
        if self.agent == "claude-code":
            find_program(settings)

    @property
    def as_judge(self) -> str:
        """What its grades and calibration are filed under. A name can be given to another model."""
        spelling = f"{self.agent}:{self.id}"
        return self.name if self.name == spelling else f"{self.name} ({spelling})"

    def key(self, settings: Settings) -> str:
        """A server from models.yaml gets no key but the one that is named beside it."""
        if self.is_control:
            return ""
        if self.server and not self.key_variable:
            return _NO_KEY
        names = self._key_variables
        if not self.server:
            self._refuse_mix(settings)
        if key := next(filter(None, map(settings.variable, names)), None):
            if not (key.isascii() and key.isprintable()):
                raise BadInput(
                    f"The key in {' or '.join(names)} has odd characters. Paste it anew."
                )
            return key
        if self.agent == "openai" and not self.key_variable and self.is_local(settings):
            return _NO_KEY
        hint = ""
        if SUBSCRIBER_TOKEN in names:
            hint = " `claude setup-token` gives a subscriber's token."
        elif self.agent == "anthropic" and settings.variable(SUBSCRIBER_TOKEN):
            hint = f" A subscriber's token works only for claude-code:{self.id}."
        raise BadInput(
            f"{self.name} needs {' or '.join(names)}. Set it in the environment or .env.{hint}"
        )

    def address(self, settings: Settings) -> str:
        variable, usual, _ = _OPENAI if self.agent == "openai" else _ANTHROPIC
        try:
            return self.server or web_address(settings.variable(variable) or usual)
        except ValueError as error:
            raise BadInput(f"{variable} {error}.") from None

    def announce(self, settings: Settings) -> None:
        """Say where its calls go, unless that has been said."""
        if not self.is_control:
            judge = _judge_spelling(settings)
            role = "Judge" if self.name in (judge, _spelled(judge)) else "Model"
            settings.announce(f"{role} {self.name}", self.address(settings))

    def is_local(self, settings: Settings) -> bool:
        """Served from this machine or its network. Claude at such an address is behind a proxy."""
        if self.is_control or self.id.startswith("claude-"):
            return False
        host = urlsplit(self.address(settings)).hostname or ""
        try:
            return not ipaddress.ip_address(host).is_global
        except ValueError:
            return "." not in host or host.endswith(_LOCAL_DOMAINS)

    @property
    def _key_variables(self) -> list[str]:
        return [self.key_variable] if self.key_variable else _KEYS[self.agent]

    def _refuse_mix(self, settings: Settings) -> None:
        variable, usual, unasked = _OPENAI if self.agent == "openai" else _ANTHROPIC
        used = [name for name in self._key_variables if settings.variable(name)][:1]
        settings.address_for(used, [variable], usual, unasked)


def is_control(name: str) -> bool:
    return name.startswith("control:")


def named_models(settings: Settings) -> dict[str, Model]:
    """All that models.yaml describes."""
    path = models_file(settings)
    if path is None:
        return {}
    found = {}
    for given, entry in read_entries(path).items():
        name = given if entry.model else _spelled(given) or given
        try:
            found[name] = _described(name, entry)
        except BadInput as error:
            raise BadInput(f"{path}: {given}: {error}") from None
    return found


def resolve(spelling: str, settings: Settings, effort: Effort | None = None) -> Model:
    """`effort` wins over what models.yaml says."""
    given = spelling.strip()
    named = {} if given.startswith("control:") else named_models(settings)
    name = given if given in named else _spelled(given)
    if name is None:
        known = f"one of {', '.join(named)}" if named else "a name"
        raise BadInput(
            f"{spelling!r} is not a model. Write one of: {_MEASURED}, control:reference, "
            f"control:idle, control:violation, or {known} from models.yaml."
        )
    model = named.get(name) or _plain(name)
    return _with_effort(model, effort)


def resolve_judge(settings: Settings) -> Model | None:
    spelling = _judge_spelling(settings)
    if spelling.lower() == "none":
        return None
    try:
        judge = resolve(spelling, settings)
        judge.require(settings)
    except BadInput as error:
        raise BadInput(f"MIADI_BENCH_JUDGE: {error}") from None
    if judge.is_control:
        raise BadInput("MIADI_BENCH_JUDGE: a control cannot judge. Name a model, or `none`.")
    return judge


def _judge_spelling(settings: Settings) -> str:
    usual = f"claude-code:{JUDGE_ID}" if settings.variable(SUBSCRIBER_TOKEN) else "none"
    return settings.judge or (DEFAULT_JUDGE if settings.variable("ANTHROPIC_API_KEY") else usual)


def _spelled(given: str) -> str | None:
    if given.startswith("claude-") and ":" not in given and given != "claude-code":
        given = f"anthropic:{given}"
    return given if _SPELLING.fullmatch(given) else None


def _plain(spelling: str) -> Model:
    agent, _, id = spelling.partition(":")
    effort = "medium" if agent in ("anthropic", "claude-code") else None
    return Model.model_validate({"name": spelling, "agent": agent, "id": id, "effort": effort})


def _described(name: str, entry: ModelEntry) -> Model:
    spelling = _spelled(entry.model or name)
    if spelling is None or spelling.startswith("control:"):
        raise BadInput(f"`model` must be one of: {_MEASURED}.")
    if name != spelling and (_SPELLING.fullmatch(name) or not re.fullmatch(r"\S{1,100}", name)):
        raise BadInput("Reports would mistake this name. Choose one word, such as `tuned`.")
    if entry.tool_names and spelling.startswith("claude-code:"):
        raise BadInput("Claude Code names its own tools. Remove tool_names.")
    own = {field: value for field, value in entry if field not in ("model", "effort")}
    return _with_effort(_plain(spelling).model_copy(update=own | {"name": name}), entry.effort)


def _with_effort(model: Model, effort: Effort | None) -> Model:
    if effort is None or model.is_control:
        return model
    if effort in ("none", "minimal") and model.agent != "openai":
        raise BadInput(
            f"{model.name} has no effort `{effort}`. Use low, or `default` to send none."
        )
    return model.model_copy(update={"effort": None if effort == "default" else effort})
