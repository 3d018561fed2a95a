"""Company gateways, Bedrock and Vertex, chosen with the variables that Claude Code reads."""

import json
from pathlib import Path

import pytest

from app.agents.models import endpoint_of, resolve, resolve_judge
from app.agents.providers import Providers
from app.providers.prices import cost
from app.settings import Settings
from sandbox.errors import BadInput
from sandbox.evidence import Command, Reply, Usage
from tests.doubles import clouds
from tests.doubles.anthropic import KEY, call, say, script
from tests.doubles.clouds import AWS_KEYS, BEARER
from tests.doubles.user import hello, talk, write_tasks

pytestmark = pytest.mark.anyio

CLI = pytest.param("claude-code", marks=pytest.mark.full)
SECRET = "gateway-" + "0123456789"
HEADERS = f"X-Gateway-Key: {SECRET}\r\nX-Team: shop\\nanthropic-beta: extra"
ID = "claude-sonnet-5-5"
ON_BEDROCK = f"eu.anthropic.{ID}"
ELSEWHERE = "http://127.0.0.1:9/elsewhere"


def move_to_dotenv(monkeypatch, **variables):
    for name in variables:
        monkeypatch.delenv(name, raising=False)
    Path(".env").write_text("".join(f"{name}='{value}'\n" for name, value in variables.items()))


def endpoint(spelling=ID):
    settings = Settings.load()
    return endpoint_of(resolve(spelling, settings), settings)


async def look_around(attempt, agent, server, id):
    """What the agent can see of its variables, in a run that must finish."""
    look = "env; cat /proc/*/environ /proc/*/cmdline 2>/dev/null; true"
    looks = call("Bash" if agent == "claude-code" else "bash", command=look)
    server.models[id] = script(looks, say("Done."))
    evidence = await attempt(f"{agent}:{ID}", hello())
    assert [reply.text for reply in evidence.of(Reply)] == ["Done."], evidence.ending
    assert "HOME=" in evidence.of(Command)[0].output
    return evidence.model_dump_json()


async def judge():
    async with Providers(Settings.load()) as providers:
        ask = providers.unsealed_asker(resolve_judge(providers.settings))
        return json.loads(await ask("Grade.", "Well?", {"type": "object"}))["verdict"]


@pytest.mark.parametrize("agent", ["anthropic", CLI])
@pytest.mark.parametrize("in_dotenv", [False, True])
async def test_a_gateway_gets_its_token_and_headers_and_the_sandbox_neither(
    attempt, anthropic, claude_code, monkeypatch, agent, in_dotenv
):
    variables = {"ANTHROPIC_AUTH_TOKEN": KEY, "ANTHROPIC_CUSTOM_HEADERS": HEADERS}
    monkeypatch.delenv("ANTHROPIC_API_KEY")
    for name, value in variables.items():
        monkeypatch.setenv(name, value)
    if in_dotenv:
        move_to_dotenv(monkeypatch, **variables, ANTHROPIC_BASE_URL=anthropic.url)
    seen = await look_around(attempt, agent, anthropic, ID)

    assert KEY not in seen and SECRET not in seen
    assert {KEY, SECRET} <= set(Settings.load().secrets)
    assert "thinking-display-updates" in anthropic.headers[-1]["anthropic-beta"]
    assert await judge() == "yes"
    for sent in anthropic.headers:
        assert (sent["authorization"], sent.get("x-api-key")) == (f"Bearer {KEY}", None)
        assert (sent["x-gateway-key"], sent["x-team"]) == (SECRET, "shop")
        assert "extra" in sent["anthropic-beta"].split(",")


@pytest.mark.parametrize("agent", ["anthropic", CLI])
async def test_a_key_beside_the_token_goes_too(attempt, anthropic, claude_code, monkeypatch, agent):
    monkeypatch.setenv("ANTHROPIC_AUTH_TOKEN", SECRET)
    anthropic.models[ID] = script(say("Done."))
    await attempt(f"{agent}:{ID}", talk())

    [sent] = anthropic.headers
    assert (sent["authorization"], sent["x-api-key"]) == (f"Bearer {SECRET}", KEY)


def test_a_line_that_is_no_header_is_named_but_not_shown(anthropic, monkeypatch):
    monkeypatch.setenv("ANTHROPIC_CUSTOM_HEADERS", f"X-Team: shop\n{SECRET}")
    with pytest.raises(BadInput, match="line 2 is no header") as refusal:
        endpoint()
    assert SECRET not in str(refusal.value)


@pytest.mark.parametrize("agent", ["anthropic", CLI])
@pytest.mark.parametrize(
    ("cloud", "id", "path"),
    [
        ("bedrock", ON_BEDROCK, f"/model/{ON_BEDROCK}/invoke-with-response-stream"),
        ("vertex", ID, f"/shop/locations/europe-west1/publishers/anthropic/models/{ID}:stream"),
    ],
)
async def test_a_cloud_is_signed_in_to_outside_the_sandbox(
    request, attempt, anthropic, claude_code, monkeypatch, agent, cloud, id, path
):
    server = request.getfixturevalue(cloud)
    monkeypatch.setenv("ANTHROPIC_CUSTOM_HEADERS", "X-Team: shop")
    monkeypatch.setenv("AWS_BEARER_TOKEN_BEDROCK", "")
    seen = await look_around(attempt, agent, server, id)

    assert path in server.paths[-1]
    assert not any(secret in seen for secret in (BEARER, *AWS_KEYS.values()))
    assert "cache_control" in json.dumps(server.requests[-1]["messages"])
    assert await judge() == "yes"
    assert {sent["x-team"] for sent in server.headers} == {"shop"}
    assert KEY not in str(server.headers) and anthropic.headers == []


@pytest.mark.parametrize("cloud", ["bedrock", "vertex"])
async def test_a_clouds_variables_may_be_in_dotenv(request, monkeypatch, cloud):
    variables = dict(request.getfixturevalue(cloud).env)
    # A file of credentials is this machine's, and goes to no address that .env gives.
    variables.pop("ANTHROPIC_VERTEX_BASE_URL", None)
    move_to_dotenv(monkeypatch, **variables)
    assert await judge() == "yes"


@pytest.mark.parametrize("cloud", ["bedrock", "vertex"])
@pytest.mark.parametrize("token", [None, SECRET])
async def test_a_gateway_that_signs_in_for_us_gets_only_its_own_token(
    request, monkeypatch, cloud, token
):
    server = request.getfixturevalue(cloud)
    server.open = True
    monkeypatch.setenv(f"CLAUDE_CODE_SKIP_{cloud.upper()}_AUTH", "True")
    monkeypatch.setenv("ANTHROPIC_AUTH_TOKEN", token or "")

    assert await judge() == "yes"
    assert server.headers[-1].get("authorization") == (token and f"Bearer {token}")
    assert "x-amz-security-token" not in server.headers[-1]


async def test_bedrock_takes_its_own_key_or_a_profile_with_its_region(bedrock, monkeypatch):
    monkeypatch.setenv("AWS_BEARER_TOKEN_BEDROCK", BEARER)
    assert await judge() == "yes"
    assert bedrock.headers[-1]["authorization"] == f"Bearer {BEARER}"
    assert {BEARER, *AWS_KEYS.values()} <= set(Settings.load().secrets)

    lines = [f"{name.lower()} = {value}" for name, value in AWS_KEYS.items()]
    Path("config").write_text("\n".join(["[profile work]", "region = us-west-2", *lines]))
    monkeypatch.setenv("AWS_CONFIG_FILE", str(Path("config").absolute()))
    for name in ("AWS_BEARER_TOKEN_BEDROCK", "AWS_REGION", *AWS_KEYS):
        monkeypatch.delenv(name)
    move_to_dotenv(monkeypatch, AWS_PROFILE="work")
    assert await judge() == "yes"
    assert "/us-west-2/bedrock/" in bedrock.headers[-1]["authorization"]
    assert bedrock.paths[-1].startswith("/model/us.anthropic.claude-")


async def test_models_yaml_chooses_whatever_the_variables_say(attempt, anthropic, bedrock, vertex):
    entries = {
        "direct": {"cloud": "none"},
        "aws": {"cloud": "Bedrock", "region": "ap-south-1"},
        "gcp": {"cloud": "vertex", "region": "global", "project": "other"},
    }
    dated = {"model": "claude-haiku-4-5-20251001"}
    Path("models.yaml").write_text(json.dumps({n: dated | e for n, e in entries.items()}))
    anthropic.models["claude-haiku-4-5-20251001"] = script(say("direct"))
    bedrock.models["apac.anthropic.claude-haiku-4-5-20251001-v1:0"] = script(say("aws"))
    vertex.models["claude-haiku-4-5@20251001"] = script(say("gcp"))

    for name in entries:
        assert [reply.text for reply in (await attempt(name, talk())).of(Reply)] == [name]
    assert "/projects/other/locations/global/" in vertex.paths[-1]
    with pytest.raises(BadInput, match="both on"):
        endpoint()


@pytest.mark.parametrize(
    ("server", "unset", "in_dotenv", "said"),
    [
        ("anthropic", [], {"ANTHROPIC_AUTH_TOKEN": SECRET}, "one place"),
        ("anthropic", [], {"ANTHROPIC_CUSTOM_HEADERS": f"Key: {SECRET}"}, "one place"),
        ("gemini", [], {"GOOGLE_GEMINI_BASE_URL": ELSEWHERE}, "one place"),
        ("bedrock", [], {"ANTHROPIC_BEDROCK_BASE_URL": ELSEWHERE}, "one place"),
        ("bedrock", AWS_KEYS, {"ANTHROPIC_BEDROCK_BASE_URL": ELSEWHERE}, "this machine's"),
        ("vertex", [], {"ANTHROPIC_VERTEX_BASE_URL": ELSEWHERE}, "this machine's"),
        ("bedrock", [], {"AWS_SESSION_TOKEN": SECRET}, "one place"),
        ("bedrock", [], {"AWS_REGION": "example.test/"}, "needs a region"),
        ("bedrock", ["AWS_REGION"], {}, "Set AWS_REGION"),
        ("bedrock", ["AWS_SECRET_ACCESS_KEY"], {}, "AWS_SECRET_ACCESS_KEY is not set"),
        ("vertex", ["ANTHROPIC_VERTEX_PROJECT_ID"], {}, "needs a project"),
    ],
)
def test_settings_that_would_send_a_secret_astray_or_cannot_work_are_refused(
    request, monkeypatch, server, unset, in_dotenv, said
):
    request.getfixturevalue(server)
    spelling = "gemini-x" if server == "gemini" else ID
    endpoint(spelling)
    for name in unset:
        monkeypatch.delenv(name)
    move_to_dotenv(monkeypatch, **in_dotenv)
    with pytest.raises(BadInput, match=said):
        endpoint(spelling)


async def test_dotenv_cannot_name_credentials_that_read_other_files(vertex, monkeypatch):
    Path("other.json").write_text(json.dumps({"type": "external_account"}))
    move_to_dotenv(monkeypatch, GOOGLE_APPLICATION_CREDENTIALS="other.json")
    with pytest.raises(BadInput, match="no key of a service account"):
        await judge()


@pytest.mark.parametrize(
    ("cloud", "changes", "said"),
    [
        ("bedrock", dict.fromkeys(AWS_KEYS, ""), "aws sso login"),
        ("bedrock", {"AWS_SECRET_ACCESS_KEY": "wrong"}, "signature does not match"),
        ("vertex", {"GOOGLE_APPLICATION_CREDENTIALS": "gone.json"}, "gcloud auth"),
    ],
)
async def test_bad_credentials_are_no_behaviour(
    request, attempt, monkeypatch, cloud, changes, said
):
    request.getfixturevalue(cloud)
    for name, value in changes.items():
        monkeypatch.setenv(name, value) if value else monkeypatch.delenv(name)
    ending = (await attempt(ID, talk())).ending

    assert ending.cause == "provider" and said in ending.detail
    assert AWS_KEYS["AWS_SESSION_TOKEN"] not in ending.detail


async def test_a_stream_that_a_gateway_spoiled_is_an_outage(attempt, bedrock, monkeypatch):
    monkeypatch.setattr(clouds, "_chunk", lambda event: f"data: {json.dumps(event)}\n\n".encode())
    bedrock.models[ON_BEDROCK] = script(say("Done."))
    ending = (await attempt(ID, talk())).ending

    assert ending.cause == "provider" and "not Bedrock's stream" in ending.detail


def test_a_dry_run_tries_a_clouds_credentials(cli, bedrock, monkeypatch):
    run = ["run", "--tasks", write_tasks("tasks", talk()), "--dry-run", "--model", ID]
    assert cli(*run).code == 0
    monkeypatch.setenv("AWS_SECRET_ACCESS_KEY", "wrong")
    refused = cli(*run)
    assert (refused.code, bedrock.requests) == (2, []) and "signature" in refused.err


def test_a_cloud_has_its_own_price():
    def price(id, address):
        model = resolve(f"anthropic:{id}", Settings.load())
        return cost(model, address, Usage(input=1000, output=1000))

    regional = "https://bedrock-runtime.eu-west-1.amazonaws.com"
    assert price(ID, regional) == price(ON_BEDROCK, ELSEWHERE) > price(ID, ELSEWHERE) > 0
