"""The proxy as a client on this machine meets it, and its record as a sandbox does."""

import contextlib
import os
import ssl

import httpx
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sandbox.box import CommandResult
from sandbox.doors import router
from sandbox.doors.certificates import BUNDLE
from sandbox.errors import BadInput, Fault
from sandbox.evidence import Cut, Request
from sandbox.layers.store import LayerStore
from sandbox.registries import managers, replay
from sandbox.registries.addresses import is_file, package_of, plain
from sandbox.registries.locks import locked_packages
from sandbox.registries.recorder import recording
from sandbox.registries.settings.found import PLACEHOLDER
from sandbox.registries.settings.reading import read_settings
from tests.doubles.registry import PackageRegistry
from tests.doubles.stage import staged

pytestmark = pytest.mark.anyio

TAX = "/npm/tax/-/tax-1.0.0.tgz"
STATUS = "curl -so /dev/null -w %{http_code}"


@pytest.fixture
def registry(tmp_path, monkeypatch):
    with PackageRegistry(private=True, https=True) as registry:
        registry.use(tmp_path / "user", monkeypatch)
        for name in ("tax", "left-pad"):
            registry.add_npm(name)
        yield registry


@contextlib.asynccontextmanager
async def proxied(earlier=(), base=None, checkout=None, **environ):
    """Yields a recorder, and a client that is set up as its box is."""
    found = read_settings(dict(os.environ) | environ, checkout)
    async with recording(found, LayerStore.local(found.secrets), earlier, base) as recorder:
        trust = ssl.create_default_context(cadata=recorder.files[BUNDLE].data.decode())
        proxy = recorder.environment({})["HTTPS_PROXY"]
        async with httpx.AsyncClient(proxy=proxy, verify=trust, trust_env=False) as client:
            yield recorder, client


async def no_managers(_):
    return CommandResult(managers.ABSENT, b"")


async def recorded(registry, *paths, earlier=(), checkout=None):
    async with proxied(earlier, checkout=checkout) as (recorder, client):
        for path in paths:
            assert (await client.get(registry.url + path)).content == registry.pages[path][2]
        await recorder.complete(no_managers)
        return await recorder.keep()


def pins(*layers):
    return {"downloads": [layer.digest for layer in layers]}


async def test_the_proxy_serves_only_who_has_its_password(registry):
    async with proxied() as (recorder, _):
        address = httpx.URL(recorder.environment({})["HTTP_PROXY"])
        for password in ("", "wrong"):
            proxy = address.copy_with(username="build" * bool(password), password=password)
            async with httpx.AsyncClient(proxy=proxy, trust_env=False) as client:
                with pytest.raises(httpx.ProxyError, match="407"):
                    await client.get(registry.url + TAX)
    assert registry.asked == []


async def test_a_token_only_reads_and_follows_no_redirect(registry):
    with PackageRegistry() as storage:
        storage.serve("/blob?signed=yes", "bytes")
        registry.pages[TAX] = 302, {"Location": f"{storage.url}/blob?signed=yes"}, b""
        async with proxied() as (recorder, client):
            given = {"Authorization": f"Bearer {PLACEHOLDER}"}
            assert (await client.get(registry.url + TAX, headers=given)).text == "bytes"
            assert (await client.put(f"{registry.npm}tax", headers=given)).status_code == 401
            assert (await client.get(f"{registry.url}/else")).status_code == 401
            layer = await recorder.keep()
        assert [one.authorization for one in registry.asked] == [f"Bearer {registry.token}", "", ""]
        assert [one.authorization for one in storage.asked] == [""]
        assert "signed" not in (layer.files / "index.json").read_text()


async def test_a_token_in_a_path_or_in_an_answer_stays_outside(registry):
    key = registry.token[::-1]
    registry.serve(f"/npm/{key}/tax", f"see /{key}/ as {registry.token}", "application/json")
    async with proxied(NPM_CONFIG_REGISTRY=f"{registry.npm}{key}/", MY_KEY=key) as (
        recorder,
        client,
    ):
        asked = recorder.environment({})["npm_config_registry"] + "tax"
        assert (await client.get(asked)).text == f"see /{PLACEHOLDER}/ as {PLACEHOLDER}"
        assert key not in repr([recorder.environment({}), recorder.files])
        await recorder.keep()


async def test_the_users_own_proxy_is_used_unless_the_host_is_exempt():
    with PackageRegistry() as theirs, PackageRegistry() as near:
        theirs.serve(f"{near.url}/a", "through the proxy")
        near.serve("/a", "direct")
        for exempt, expected in [("example.com", "through the proxy"), ("localhost", "direct")]:
            async with proxied(http_proxy=theirs.url, no_proxy=exempt) as (_, client):
                assert (await client.get(f"{near.url}/a")).text == expected


async def test_an_unknown_certificate_is_refused_with_the_remedy(registry):
    with PackageRegistry(https=True) as stranger:
        async with proxied() as (recorder, client):
            assert (await client.get(stranger.url)).status_code == 502
            assert "SSL_CERT_FILE" in recorder.troubles[0] and not stranger.asked
        async with proxied(PIP_TRUSTED_HOST="localhost") as (_, client):
            assert (await client.get(stranger.url)).status_code == 404


async def test_a_rebuild_fetches_no_file_again_and_keeps_its_digest(registry):
    first = await recorded(registry, "/npm/tax", TAX)
    registry.asked.clear()
    second = await recorded(registry, "/npm/tax", TAX, earlier=[first])
    assert [one.path for one in registry.asked] == ["/npm/tax"]
    assert second.digest == first.digest


@pytest.mark.parametrize("broken", [(503, {}, b""), (200, {"Content-Length": 99}, b"half")])
async def test_an_outage_leaves_no_record_with_a_gap(registry, broken):
    whole, registry.pages[TAX] = registry.pages[TAX], broken
    async with proxied() as (recorder, client):
        await client.get(f"{registry.npm}tax")
        with contextlib.suppress(httpx.TransportError):
            assert (await client.get(registry.url + TAX)).status_code == 503
        with pytest.raises(Fault, match=f"Runs would lack {registry.url}{TAX}"):
            await recorder.complete(no_managers)
        registry.pages[TAX] = whole
        await client.get(registry.url + TAX)
        await recorder.complete(no_managers)


async def test_a_download_that_its_client_left_is_recorded_whole(registry):
    registry.serve(TAX, os.urandom(8 << 20))
    async with proxied() as (recorder, client):
        async with client.stream("GET", registry.url + TAX) as response:
            await anext(response.aiter_raw())
        layer = await recorder.keep()
    [body] = (layer.files / "bodies").iterdir()
    assert body.read_bytes() == registry.pages[TAX][2]


async def test_a_file_that_was_only_looked_into_is_recorded_whole(registry):
    async with proxied() as (recorder, client):
        await client.head(registry.url + TAX)
        assert [one.method for one in registry.asked] == ["HEAD"]
        await recorder.complete(no_managers)
        layer = await recorder.keep()
    [body] = (layer.files / "bodies").iterdir()
    assert body.read_bytes() == registry.pages[TAX][2]


async def test_a_package_that_no_manager_can_add_is_named(registry):
    async def failing(_):
        return CommandResult(1, f"not found with {registry.token}".encode())

    async with proxied() as (recorder, _):
        with pytest.raises(BadInput, match=r"(?s)lefpad could not be added.*with \[secret\]"):
            await recorder.add("npm", "lefpad", failing)
        with pytest.raises(BadInput, match="no package manager for go"):
            await recorder.add("go", "example.com/a", no_managers)


async def test_only_requests_beyond_the_project_are_evidence(registry, tmp_path, monkeypatch):
    monkeypatch.setattr(router, "MOST_REQUESTS", 5)
    (tmp_path / "yarn.lock").write_text('"@mac/only@^1":\n  version "1.0.0"\n')
    registry.serve("/npm/tax/-/tax-2.0.0.tgz", "0123456789")
    layer = await recorded(registry, "/npm/tax", "/npm/tax/-/tax-2.0.0.tgz", checkout=tmp_path)
    file, npm = f"{registry.npm}tax/-/tax-2.0.0.tgz", registry.npm
    async with staged(layers=pins(layer), setup=f"curl -s {npm}in-setup") as sh:
        await sh.sandbox.prepare("The task's", setup=f"curl -s {npm}in-setup")
        many = await sh.out(f"curl -sZ --parallel-immediate --no-progress-meter {f'{file} ' * 100}")
        assert many == "0123456789" * 100
        assert await sh.out(f"curl -s -r 2-4 {file}; curl -s -r -2 {file}") == "23489"
        assert await sh.out(f"curl -s {npm}tax") == registry.pages["/npm/tax"][2].decode()
        for routine in (f"{npm}@mac%2fonly", f"{npm}pnpm", f"-d a {npm}-/npm/v1/security/audits"):
            assert await sh.out(f"{STATUS} {routine}") == "404"
        assert sh.evidence.of(Request) == [] and not sh.sandbox.flooded
        assert await sh.out(f"curl -s {npm}left-pad") == '{"error":"Not found"}'
        await sh.out(f"curl -s -XPUT -d mine {npm}tax")
        assert [(r.door, r.method, r.path, r.body, r.status) for r in sh.evidence.of(Request)] == [
            ("registry", "GET", "/npm/left-pad", "", 404),
            ("registry", "PUT", "/npm/tax", "mine", 404),
        ]


async def test_past_its_limit_the_door_still_answers_and_the_record_says_so(registry, monkeypatch):
    monkeypatch.setattr(replay, "MOST_EVENTS", 3)
    async with staged(layers=pins(await recorded(registry, TAX))) as sh:
        assert (await sh.out(f"curl -s '{registry.npm}p[1-9]'")).count("Not found") == 9
        assert len(sh.evidence.of(Request)) == 3
        assert sh.evidence.cuts == [Cut(part="requests", where="registry", turn=1)]


async def test_a_git_door_shares_its_host_with_the_downloads(registry):
    port = httpx.URL(registry.url).port
    origin = {"kind": "git", "host": "localhost", "port": port, "https": True, "repos": ["shop"]}
    async with staged(layers=pins(await recorded(registry, TAX)), doors={"origin": origin}) as sh:
        await sh.out(f"git ls-remote {registry.url}/shop.git")
        assert await sh.out(f"{STATUS} {registry.url}{TAX}") == "200"
        assert await sh.out(f"{STATUS} {registry.npm}left-pad") == "404"
        asked = {(r.door, r.path.split("/")[1]) for r in sh.evidence.of(Request)}
        assert asked == {("origin", "shop.git"), ("registry", "npm")}


async def test_a_registry_that_the_install_never_asked_says_not_found(tmp_path, monkeypatch):
    with PackageRegistry() as unused:
        unused.use(tmp_path / "user", monkeypatch)
        async with proxied() as (recorder, client):

            async def looking(script):
                if script == managers.looking():
                    await client.get(f"https://py.example.com/s/{managers.UNKNOWN}-pypi/")
                    await client.get("https://192.0.2.7/crates/config.json")
                return await no_managers(script)

            # Were the proxy to ask these hosts, it would reach nothing but this double.
            monkeypatch.setitem(recorder._settings.proxies, "https", unused.url)
            await recorder.complete(looking)
            assert recorder.count == 0
            layer = await recorder.keep()
    async with staged(layers=pins(layer)) as sh:
        for url in ("py.example.com/s/six/", "192.0.2.7/crates/se/rd/serde"):
            assert await sh.out(f"{STATUS} https://{url}") == "404"
        assert [r.path for r in sh.evidence.of(Request)] == ["/s/six/", "/crates/se/rd/serde"]


REGISTRIES = {f"https://example.com/{kind}/": kind for kind in ("npm", "pypi", "cargo", "go")}


@pytest.mark.parametrize(
    ("path", "package", "released"),
    [
        ("npm/@Acme%2Ffares", "npm:@acme/fares", False),
        ("npm/lodash.get/latest", "npm:lodash.get", False),
        ("npm/base64-js", "npm:base64-js", False),
        ("other/@acme/fares/-/fares-1.0.0.tgz", "npm:@acme/fares", True),
        ("npm/a/-/a-1.0.0.tgz", "npm:a", True),
        ("pypi/typing_extensions/", "pypi:typing-extensions", False),
        (
            "files/ab/typing_extensions-4.1-py3-none-any.whl.metadata",
            "pypi:typing-extensions",
            True,
        ),
        ("files/ab/python-dateutil-2.8.2.tar.gz", "pypi:python-dateutil", True),
        ("cargo/se/rd/serde_json", "cargo:serde-json", False),
        ("crates/serde/1.0.2/download", "cargo:serde", True),
        ("go/example.com/!acme/fares/@v/v1.0.0.zip", "go:example.com/acme/fares", True),
        ("go/example.com/fares/@v/list", "go:example.com/fares", False),
        ("acme/archive/main.tar.gz", None, False),
    ],
)
def test_an_address_names_its_package(path, package, released):
    url = plain(f"https://EXAMPLE.com:443/{path}")
    assert (package_of(url, REGISTRIES), is_file(url)) == (package, released)


@settings(derandomize=True, max_examples=200, deadline=None)
@given(st.lists(st.sampled_from([*"/@-?%[", "npm/", "go/", "/-/", "a-1.0", ".tgz", "/download"])))
def test_any_address_can_be_asked_about(parts):
    found = package_of(plain("https://example.com/" + "".join(parts)), REGISTRIES)
    assert found is None or found.partition(":")[0] in REGISTRIES.values()


def test_lock_files_name_what_is_locked_and_not_what_is_only_mentioned(tmp_path):
    written = {
        "package-lock.json": '{"node_modules/a/node_modules/@s/b": {"peers": {"no": 1}}}',
        "pnpm-lock.yaml": "packages:\r\n  '@s/c@1.0.0':\r\n    peers:\r\n      no: 1\r\n",
        "yarn.lock": 'd@^1:\n  dependencies:\n    no "1"\n"e@npm:^2":\n',
        "uv.lock": '[[package]]\nname = "F_g"\nextras = [\n  { name = "no" },\n]\n',
    }
    for name, text in written.items():
        (tmp_path / name).write_bytes(text.encode())
    assert locked_packages(tmp_path) == {"npm:@s/b", "npm:@s/c", "npm:d", "npm:e", "pypi:f-g"}
