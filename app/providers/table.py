"""The table of providers. A row holds what must be known before an API's SDK is loaded."""

import ipaddress
import math
from dataclasses import dataclass, replace
from urllib.parse import urlsplit

from app.providers.clouds import cloud_address, cloud_of
from app.providers.models_file import web_address
from app.settings import Settings
from app.store.models import Model
from sandbox.errors import BadInput

_LOCAL_DOMAINS = (".local", ".localhost", ".internal", ".lan", ".home.arpa", ".ts.net")


@dataclass(frozen=True, kw_only=True)
class Api:
    provider: str
    """Its `Provider` class, as `module:name`. It is imported when it is first called."""
    maker: str
    """As genai-prices names it. Our loop's spelling is `MAKER:ID`."""
    title: str
    key_variable: str
    token_variable: str | None = None
    """A gateway's token, which is sent as a bearer's. With it, the key may be left out."""
    key_remedy: str
    """What `doctor` says if that is not set."""
    keyless_nearby: bool = False
    """A server on this machine or its network is called without a key, if none is set."""
    address_variable: str
    usual_address: str
    headers_variable: str | None = None
    """More headers for that address, one on each line."""
    sdk_variables: tuple[str, ...] = ()
    """What its SDK takes from the environment, and sends along by itself."""
    bare_ids: str | None = None
    """An id that begins so needs no `MAKER:`."""
    usual_effort: str | None = None
    refused_efforts: tuple[str, ...] = ()
    takes_seed: bool = True
    highest_temperature: float = math.inf
    usual_max_tokens: int | None = None
    usual_judge: str | None = None
    """The id of the model that judges if a key is set, and no judge is."""
    other_api: str | None = None
    """The same servers' other API. `api` in models.yaml chooses it, and so may the server."""

    @property
    def key_variables(self) -> list[str]:
        return [*filter(None, [self.token_variable]), self.key_variable]


SPELLED = {
    "messages": Api(
        provider="app.providers.messages:Messages",
        maker="anthropic",
        title="Anthropic",
        key_variable="ANTHROPIC_API_KEY",
        token_variable="ANTHROPIC_AUTH_TOKEN",
        key_remedy="Set ANTHROPIC_API_KEY to measure a Claude model.",
        address_variable="ANTHROPIC_BASE_URL",
        usual_address="https://api.anthropic.com",
        headers_variable="ANTHROPIC_CUSTOM_HEADERS",
        sdk_variables=("ANTHROPIC_CUSTOM_HEADERS",),
        bare_ids="claude-",
        usual_effort="medium",
        refused_efforts=("none", "minimal"),
        takes_seed=False,
        highest_temperature=1,
        usual_max_tokens=32_000,
        usual_judge="claude-sonnet-5-6",
    ),
    "chat_completions": Api(
        provider="app.providers.chat_completions:ChatCompletions",
        maker="openai",
        title="OpenAI",
        key_variable="OPENAI_API_KEY",
        key_remedy="Set OPENAI_API_KEY, or name a server in models.yaml, for openai: models.",
        keyless_nearby=True,
        address_variable="OPENAI_BASE_URL",
        usual_address="https://api.openai.com/v1",
        headers_variable="OPENAI_CUSTOM_HEADERS",
        sdk_variables=("OPENAI_CUSTOM_HEADERS", "OPENAI_ORG_ID", "OPENAI_PROJECT_ID"),
        other_api="responses",
    ),
    "gemini": Api(
        provider="app.providers.gemini:Gemini",
        maker="google",
        title="Google",
        key_variable="GEMINI_API_KEY",
        key_remedy="Set GEMINI_API_KEY to measure a Gemini model.",
        address_variable="GOOGLE_GEMINI_BASE_URL",
        usual_address="https://generativelanguage.googleapis.com",
        bare_ids="gemini-",
        refused_efforts=("max",),
        highest_temperature=2,
    ),
}
"""Each maker's first API, which has a spelling for our loop and a line in `doctor`."""
APIS = SPELLED | {
    "responses": replace(
        SPELLED["chat_completions"],
        provider="app.providers.responses:Responses",
        takes_seed=False,
        other_api=None,
    ),
}


def api_of(model: Model) -> Api:
    assert model.provider, "A control calls no model."
    return APIS[model.provider]


def address_of(model: Model, settings: Settings) -> str:
    if cloud := cloud_of(model, settings):
        return cloud_address(cloud, model, settings)
    api = api_of(model)
    usual = settings.variable(api.address_variable) or api.usual_address
    try:
        return model.server or web_address(usual)
    except ValueError as error:
        raise BadInput(f"{api.address_variable} {error}.") from None


def is_local(model: Model, settings: Settings) -> bool:
    """Served from this machine or its network. Claude or Gemini there is behind a proxy."""
    if model.is_control or model.id.startswith(("claude-", "gemini-")) or cloud_of(model, settings):
        return False
    host = urlsplit(address_of(model, settings)).hostname or ""
    try:
        return not ipaddress.ip_address(host).is_global
    except ValueError:
        return "." not in host or host.endswith(_LOCAL_DOMAINS)
