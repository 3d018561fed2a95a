import base64
import secrets
import tomllib

import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st
from pydantic import TypeAdapter, ValidationError

from prompts.recipe import Offer
from sandbox.errors import BadInput
from sandbox.registries.settings.found import PLACEHOLDER
from sandbox.registries.settings.node import npmrc_pairs
from sandbox.registries.settings.reading import read_settings

TOKEN = secrets.token_hex(16)
BEARER, BASIC = f"Bearer {TOKEN}", "Basic " + base64.b64encode(f"dev:{TOKEN}".encode()).decode()
HOST = "packages.example.com"
TEAM = f"https://{HOST}/team/"
LOGIN = f"https://dev:{TOKEN}@{HOST}/team/"
UV_INDEX = f'[[tool.uv.index]]\nname = "my-team"\nurl = "{TEAM}simple"\n'
POETRY_SOURCE = f'[[tool.poetry.source]]\nname = "my-team"\nurl = "{TEAM}simple"\n'


@pytest.fixture
def read(tmp_path):
    """Paths begin with `~/`, `own/` (only in the working copy) or `shop/` (committed too)."""

    def reading(written, *, own=True):
        environ = {"HOME": str(tmp_path / "~"), "XDG_CONFIG_DIRS": str(tmp_path / "none")}
        for path, text in written.items():
            if "/" not in path:
                environ[path] = text
                continue
            for place in (tmp_path / path, tmp_path / path.replace("shop/", "own/")):
                place.parent.mkdir(parents=True, exist_ok=True)
                place.write_bytes(text.encode())
        return read_settings(environ, tmp_path / "shop", tmp_path / "own" if own else None)

    return reading


def sent_to(found, url):
    fitting = [one for one in found.credentials if one.fit(url)]
    return sorted(fitting, key=lambda one: one.fit(url))[-1].header if fitting else None


def in_sandbox(found):
    return repr([found.env, found.files, found.registries])


WAYS = {
    "npmrc": ({"~/.npmrc": f"@a:registry={TEAM}\n//{HOST}/team/:_authToken={TOKEN}"}, BEARER),
    "npmrc from Windows": (
        {"~/.npmrc": f'\ufeffregistry = {TEAM} ; ours\r\n//{HOST}/team:_authToken="{TOKEN}"\r\n'},
        BEARER,
    ),
    "npmrc with a password": (
        {
            "~/.npmrc": f"registry={TEAM}\n//{HOST}/team/:username=dev\n"
            f"//{HOST}/team/:_password={base64.b64encode(TOKEN.encode()).decode()}"
        },
        BASIC,
    ),
    "npmrc with no host": ({"~/.npmrc": f"registry={TEAM}\n_auth={BASIC[6:]}"}, BASIC),
    "project's variable": (
        {
            "shop/.npmrc": f"registry=${{AT}}\n//{HOST}/team/:_authToken=${{T}}",
            "T": TOKEN,
            "AT": TEAM,
        },
        BEARER,
    ),
    "uncommitted npmrc": ({"own/.npmrc": f"registry={LOGIN}"}, BASIC),
    "npm's variable": ({"NPM_CONFIG_REGISTRY": LOGIN}, BASIC),
    "yarn's scope": (
        {
            "~/.yarnrc.yml": f"npmScopes:\n a:\n  npmRegistryServer: {TEAM}\n"
            f"  npmAuthToken: x{TOKEN}"
        },
        f"Bearer x{TOKEN}",
    ),
    "yarn's variable": (
        {"shop/.yarnrc.yml": f"npmRegistryServer: {TEAM}\nnpmAuthIdent: dev:${{T:-}}", "T": TOKEN},
        BASIC,
    ),
    "corepack": ({"COREPACK_NPM_REGISTRY": TEAM, "COREPACK_NPM_TOKEN": TOKEN}, BEARER),
    "pip.conf": ({"~/.config/pip/pip.conf": f"[install]\nindex_url = {LOGIN}simple"}, BASIC),
    "pip's variable": ({"PIP_EXTRA_INDEX_URL": f"file:///opt/wheels {LOGIN}simple/"}, BASIC),
    "requirements": (
        {"shop/requirements.txt": f"-i https://dev:${{T}}@{HOST}/team/simple\n", "T": TOKEN},
        BASIC,
    ),
    "uv.toml": ({"~/.config/uv/uv.toml": f'[[index]]\nurl = "{LOGIN}simple"'}, BASIC),
    "uv's index": ({"UV_INDEX": f"ours={LOGIN}simple"}, BASIC),
    "uv's variables": (
        {
            "shop/pyproject.toml": UV_INDEX,
            "UV_INDEX_MY_TEAM_USERNAME": "dev",
            "UV_INDEX_MY_TEAM_PASSWORD": TOKEN,
        },
        BASIC,
    ),
    "poetry": (
        {
            "shop/pyproject.toml": POETRY_SOURCE,
            "~/.config/pypoetry/auth.toml": '[http-basic.my-team]\nusername="dev"\n'
            f'password="{TOKEN}"',
        },
        BASIC,
    ),
    "cargo": (
        {
            "~/.cargo/config.toml": f'[registries.my-team]\nindex = "sparse+{TEAM}"',
            "CARGO_REGISTRIES_MY_TEAM_TOKEN": TOKEN,
        },
        TOKEN,
    ),
    "go": ({"~/.config/go/env": f"GOPROXY=file:///cache,{LOGIN},direct\n"}, BASIC),
}


@pytest.mark.parametrize("way", WAYS)
def test_a_token_is_for_its_own_host_and_path_and_the_sandbox_gets_only_the_address(read, way):
    written, header = WAYS[way]
    found = read(written)
    assert sent_to(found, f"{TEAM}left-pad") == header
    others = [
        "/other/a",
        "/team-two/a",
        "/team/../a",
        "/team/%2e%2e/a",
        ":8443/team/a",
        ".org/team/a",
    ]
    for url in (f"http://{HOST}/team/a", *(f"https://{HOST}{rest}" for rest in others)):
        assert sent_to(found, url) is None, url
    assert header.split()[-1] in found.secrets
    assert TEAM.rstrip("/") in in_sandbox(found)
    for hidden in (TOKEN, BASIC[6:], "file:"):
        assert hidden not in in_sandbox(found)
    assert TOKEN not in repr([found, found.credentials])


def test_a_variable_that_a_project_names_is_there_but_says_nothing(read):
    npmrc = f"//{HOST}/:_authToken=${{T}}\nregistry=https://{HOST}/${{MY_KEY}}/\nnote=${{OTHER}}"
    found = read({"shop/.npmrc": npmrc, "T": TOKEN, "MY_KEY": TOKEN[::-1], "OTHER": "private"})
    assert found.env == {"T": PLACEHOLDER, "MY_KEY": PLACEHOLDER, "OTHER": ""}
    assert f"registry=https://{HOST}/{PLACEHOLDER}/" in in_sandbox(found)


def test_a_repository_that_is_not_the_users_working_copy_gets_none_of_their_variables(read):
    written = {
        "shop/.npmrc": f"//{HOST}/:_authToken=${{T}}\nregistry=${{AT}}",
        "T": TOKEN,
        "AT": TEAM,
    }
    assert sent_to(read(written), TEAM) == BEARER
    found = read(written, own=False)
    assert sent_to(found, TEAM) is None and HOST not in in_sandbox(found)


def test_a_project_file_that_holds_a_token_still_gives_its_other_settings(read):
    found = read(
        {
            "own/.npmrc": f"node-linker=hoisted\n//{HOST}/:_authToken={TOKEN}\nstore-dir=/srv/a",
            "own/.yarnrc.yml": f"nodeLinker: pnpm\nnpmRegistryServer: {TEAM}\n"
            f"npmAuthToken: x{TOKEN}",
        }
    )
    assert found.files["/home/dev/.npmrc"] == "node-linker=hoisted\n"
    assert yaml.safe_load(found.files["/home/dev/.yarnrc.yml"]) == {
        "nodeLinker": "pnpm",
        "npmRegistryServer": TEAM,
        "npmAuthToken": PLACEHOLDER,
    }


def test_netrc_gives_only_the_logins_of_hosts_that_the_project_or_its_tools_name(read):
    netrc = (
        f"machine {HOST} login dev password {TOKEN}\nmachine bank.example.com login a password b"
    )
    found = read({"~/.netrc": f"{netrc}\ndefault login c password d", "PIP_INDEX_URL": TEAM})
    assert sent_to(found, f"{TEAM}six/") == BASIC
    assert {one.origin.host for one in found.credentials} == {HOST}


def test_indexes_in_folders_are_left_out(read):
    found = read(
        {
            "~/.config/uv/uv.toml": f'find-links = ["/opt/a"]\n[[index]]\nurl = "/opt/b"\n'
            f'[[index]]\nurl = "{TEAM}"\ndefault = true',
            "~/.cargo/config.toml": '[source.crates-io]\nreplace-with = "v"\n'
            '[source.v]\ndirectory = "/opt/c"',
            "PIP_FIND_LINKS": "/opt/d",
        }
    )
    assert "/opt" not in in_sandbox(found) and "replace-with" not in in_sandbox(found)
    assert tomllib.loads(found.files["/etc/uv/uv.toml"])["index"] == [
        {"url": TEAM, "default": True}
    ]


@pytest.mark.parametrize("path", [".config/uv/uv.toml", ".yarnrc.yml", ".pip/pip.conf", ".netrc"])
def test_a_broken_file_is_named_and_not_quoted(read, path):
    with pytest.raises(BadInput, match=f"{path} is not valid") as refusal:
        read({f"~/{path}": f"{TOKEN} = [\n{TOKEN}: '"})
    assert TOKEN not in str(refusal.value)


def test_a_link_in_a_repository_does_not_lead_to_the_users_files(read, tmp_path):
    (tmp_path / "shop").mkdir()
    (tmp_path / "shop/.npmrc").symlink_to(tmp_path / "~/notes")
    assert HOST not in in_sandbox(read({"~/notes": f"registry={TEAM}"}))


@settings(derandomize=True, max_examples=60, deadline=None)
@given(
    st.dictionaries(
        st.from_regex(r"[a-z@/][a-z:/_-]{0,9}", fullmatch=True), st.text("a=#; /", max_size=8)
    ),
    st.sampled_from(["\n", "\r\n", " ; why\n# a=b\n\n"]),
)
def test_an_npmrc_gives_back_what_was_quoted_in_it(pairs, end):
    text = "".join(f'{key} = "{value}"{end}' for key, value in pairs.items())
    assert dict(npmrc_pairs(text)) == pairs


@pytest.mark.parametrize(
    ("registry", "taken", "refused"),
    [
        ("npm", "left-pad @acme/fares@^1.2 chart.js", "acme/tool tool.tgz a[b] --global a;b ../a"),
        ("pypi", "six==1.17.0 httpx[socks] ruamel.yaml@0.19", "dist/a a-1.0.whl @a/b https://a"),
        ("cargo", "serde_json@1", "a.b a/b"),
        ("go", "example.com/acme/fares@v1.0.0", "fares cmd/shop"),
    ],
)
def test_a_task_offers_only_names(registry, taken, refused):
    offers = TypeAdapter(Offer)
    assert offers.validate_python({registry: taken}) == {registry: taken.split()}
    for name in refused.split():
        with pytest.raises(ValidationError):
            offers.validate_python({registry: [name]})
