"""Whether Claude is called on Bedrock or Vertex, where, and as whom. No SDK is needed for that.

The variables are those that Claude Code reads.
"""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from app.providers.gateway import headers_in, key_in
from app.providers.models_file import web_address
from app.providers.provider import CloudAccount, Endpoint
from app.settings import Settings
from app.store.models import Model
from sandbox.errors import BadInput

_HEADERS, _GATEWAY_TOKEN = "ANTHROPIC_CUSTOM_HEADERS", "ANTHROPIC_AUTH_TOKEN"
_AWS_KEYS = ("AWS_ACCESS_KEY_ID", "AWS_SECRET_ACCESS_KEY", "AWS_SESSION_TOKEN")
_PROJECTS = ("ANTHROPIC_VERTEX_PROJECT_ID", "GOOGLE_CLOUD_PROJECT", "GCLOUD_PROJECT")
GOOGLE_FILE = "GOOGLE_APPLICATION_CREDENTIALS"
_DATED = re.compile(r"-(\d{8})$")
_AREAS = {"us-gov-": "us-gov", "us-": "us", "eu-": "eu", "ap-": "apac"}
"""By how a region's name begins: the area within which Bedrock may pass a request on."""


@dataclass(frozen=True, kw_only=True)
class Cloud:
    name: str
    provider: str
    """Its `Provider` class, as `module:name`."""
    switch: str
    skip_variable: str
    """Says that a gateway signs in for us."""
    token_variable: str | None = None
    region_variables: tuple[str, ...]
    address_variable: str
    usual_address: Callable[[str], str]
    """In a region."""


def _vertex_address(region: str) -> str:
    areas = {"global": "aiplatform", "us": "aiplatform.us.rep", "eu": "aiplatform.eu.rep"}
    return f"https://{areas.get(region, f'{region}-aiplatform')}.googleapis.com/v1"


_BEDROCK = Cloud(
    name="bedrock",
    provider="app.providers.cloud_messages:Bedrock",
    switch="CLAUDE_CODE_USE_BEDROCK",
    skip_variable="CLAUDE_CODE_SKIP_BEDROCK_AUTH",
    token_variable="AWS_BEARER_TOKEN_BEDROCK",
    region_variables=("AWS_REGION", "AWS_DEFAULT_REGION"),
    address_variable="ANTHROPIC_BEDROCK_BASE_URL",
    usual_address="https://bedrock-runtime.{}.amazonaws.com".format,
)
_VERTEX = Cloud(
    name="vertex",
    provider="app.providers.cloud_messages:Vertex",
    switch="CLAUDE_CODE_USE_VERTEX",
    skip_variable="CLAUDE_CODE_SKIP_VERTEX_AUTH",
    region_variables=("CLOUD_ML_REGION",),
    address_variable="ANTHROPIC_VERTEX_BASE_URL",
    usual_address=_vertex_address,
)
CLOUDS = {cloud.name: cloud for cloud in (_BEDROCK, _VERTEX)}


def is_chosen(settings: Settings) -> bool:
    return any(_is_on(cloud.switch, settings) for cloud in CLOUDS.values())


def cloud_of(model: Model, settings: Settings) -> Cloud | None:
    """The variables do not move a model that has its own server or key."""
    if model.cloud or model.server or model.key_variable or model.provider != "messages":
        return CLOUDS.get(model.cloud or "")
    chosen = [cloud for cloud in CLOUDS.values() if _is_on(cloud.switch, settings)]
    if len(chosen) > 1:
        raise BadInput(f"{' and '.join(one.switch for one in chosen)} are both on. Unset one.")
    return next(iter(chosen), None)


def cloud_address(cloud: Cloud, model: Model, settings: Settings) -> str:
    given = model.server or settings.variable(cloud.address_variable)
    try:
        return web_address(given or cloud.usual_address(_region(cloud, model, settings)))
    except ValueError as error:
        raise BadInput(f"{cloud.address_variable} {error}.") from None


def cloud_endpoint(cloud: Cloud, model: Model, settings: Settings) -> Endpoint:
    """A server from models.yaml is a gateway, and gets no key but the one named beside it."""
    address, region = cloud_address(cloud, model, settings), _region(cloud, model, settings)
    skips = bool(model.server) or _is_on(cloud.skip_variable, settings)
    if skips and address == cloud.usual_address(region) and not model.server:
        raise BadInput(f"{cloud.skip_variable} needs a gateway. Set {cloud.address_variable}.")
    usual = None if model.server else _GATEWAY_TOKEN if skips else cloud.token_variable
    variable = model.key_variable or usual
    key = key_in(variable, settings) if variable else ""
    if model.key_variable and not key:
        raise BadInput(f"{model.name} needs {variable}. Set it in the environment or .env.")
    account = CloudAccount(cloud.name, region, signs_in=not (skips or key))
    sent = [variable] if variable else []
    if cloud is _VERTEX:
        account = _with_google(account, model, settings)
    elif account.signs_in:
        account, sent = _with_aws(account, settings), [*_AWS_KEYS]
    if not model.server:
        _check_destination(cloud, account, sent, settings)
    headers = () if model.server else headers_in(_HEADERS, settings)
    return Endpoint(address, key, bool(model.server), False, True, headers, account)


def bedrock_id(id: str, region: str) -> str:
    """Anthropic's id stands for the inference profile of the region's area. Any other is kept."""
    if not id.startswith("claude-"):
        return id
    area = next((area for start, area in _AREAS.items() if region.startswith(start)), "global")
    version = "-v1:0" if _DATED.search(id) else "-v1" if id == "claude-opus-4-6" else ""
    return f"{area}.anthropic.{id}{version}"


def vertex_id(id: str) -> str:
    return _DATED.sub(r"@\1", id)


def _is_on(variable: str, settings: Settings) -> bool:
    return (settings.variable(variable) or "").lower() in ("1", "true", "yes", "on")


def _first(variables: Sequence[str], settings: Settings) -> str | None:
    return next(filter(None, map(settings.variable, variables)), None)


def _region(cloud: Cloud, model: Model, settings: Settings) -> str:
    """None is guessed, since it says where prompts go."""
    region = model.region or _first(cloud.region_variables, settings)
    if not region and cloud is _BEDROCK:
        region = _profiles_region(settings.variable("AWS_PROFILE"))
    # It becomes part of a host's name.
    if not (region and re.fullmatch(r"[a-zA-Z0-9-]+", region)):
        wrong = f", and {region!r} is none" if region else ""
        raise BadInput(
            f"{cloud.name.title()} needs a region{wrong}. Set {cloud.region_variables[0]}, or "
            "`region` in models.yaml."
        )
    return region.lower()


def _profiles_region(profile: str | None) -> str | None:
    # It takes tenths of a second to load, which other models are spared.
    import botocore.exceptions  # type: ignore[import-untyped]
    import botocore.session  # type: ignore[import-untyped]

    try:
        region: str | None = botocore.session.Session(profile=profile).get_config_variable("region")
    except botocore.exceptions.BotoCoreError as error:
        raise BadInput(f"{error}. Check AWS_PROFILE and ~/.aws/config.") from None
    return region


def _with_aws(account: CloudAccount, settings: Settings) -> CloudAccount:
    id, secret, token = keys = tuple(key_in(name, settings) or None for name in _AWS_KEYS)
    if not (id or secret):
        return replace(account, profile=settings.variable("AWS_PROFILE"))
    if not (id and secret):
        missing = _AWS_KEYS[bool(id)]
        raise BadInput(f"{missing} is not set, but its partner is. Set both, or neither.")
    for other in _AWS_KEYS[1 : 3 if token else 2]:
        settings.require_one_source(_AWS_KEYS[0], other)
    return replace(account, aws_keys=keys)


def _with_google(account: CloudAccount, model: Model, settings: Settings) -> CloudAccount:
    if not (project := model.project or _first(_PROJECTS, settings)):
        raise BadInput(f"Vertex needs a project. Set {_PROJECTS[0]}, or `project` in models.yaml.")
    # Google's library reads the environment by itself.
    file = None if settings.is_exported(GOOGLE_FILE) else settings.variable(GOOGLE_FILE)
    return replace(account, project=project, credentials_file=file)


def _check_destination(
    cloud: Cloud, account: CloudAccount, sent: Sequence[str], settings: Settings
) -> None:
    """Credentials that an SDK finds on this machine count as the environment's."""
    name, usual = cloud.address_variable, cloud.usual_address(account.region)
    address = settings.address_for([*sent, _HEADERS], [name], usual)
    found_here = account.signs_in and not any(account.aws_keys)
    if found_here and address != usual and not settings.is_exported(name):
        raise BadInput(
            f"{name} ({settings.shown(address)}) is set in .env, but the credentials are this "
            "machine's. A key and its address must come from one place, so nothing was sent. If "
            f"they do belong together, export {name}."
        )
