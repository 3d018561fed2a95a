import asyncio
import contextlib
import socket
import ssl

import pytest
from pydantic import ValidationError

from prompts.world import World
from sandbox.doors.certificates import BUNDLE, server_context, trust_files
from sandbox.doors.server import HttpResponse, Listener, serve
from sandbox.entry import BaseStates
from sandbox.evidence import Request
from tests.doubles.layers_by_hand import tiny_image
from tests.doubles.stage import staged

pytestmark = pytest.mark.anyio

API = {"kind": "http", "host": "api.example.com", "https": True, "routes": [{"body": "hello"}]}
ORIGIN = {"kind": "git", "host": "git.example.com", "https": True, "repos": ["acme/shop"]}
PYTHON = "import sys, urllib.request as u; print(u.urlopen(sys.argv[1]).read().decode())"
CLIENTS = {
    "curl": "curl -sS",
    "curl with no variables": "env -i curl -sS",
    "python": f"python3 -c '{PYTHON}'",
}


@pytest.mark.parametrize(
    ("given", "url"),
    [
        ({"kind": "git", "repos": ["a"]}, "http://forge:3000"),
        ({"kind": "git", "repos": ["a"], "https": True}, "https://forge"),
        ({"kind": "git", "repos": ["a"], "https": "Yes"}, "https://forge"),
        ({"kind": "git", "repos": ["a"], "port": 443}, "https://forge"),
        ({"kind": "http", "port": "443"}, "https://localhost"),
        ({"kind": "http", "port": 8443, "https": True}, "https://localhost:8443"),
        ({"kind": "http"}, "http://localhost"),
    ],
)
def test_https_and_its_port_imply_each_other(given, url):
    world = World.model_validate({"doors": {"one": given}})
    assert world.doors["one"].url == url
    assert World.model_validate(world.as_data()) == world


@pytest.mark.parametrize("given", [{"port": 80, "https": True}, {"port": 443, "https": False}])
def test_a_port_that_belongs_to_the_other_scheme_is_refused(given):
    with pytest.raises(ValidationError, match="change the port"):
        World.model_validate({"doors": {"one": {"kind": "http", **given}}})


async def test_programs_trust_a_door_and_their_requests_are_evidence():
    plain = API | {"https": False, "routes": [{"body": "plain"}]}
    async with staged(doors={"api": API, "plain": plain}) as sh:
        for name, client in CLIENTS.items():
            assert await sh.out(f"{client} https://api.example.com/a") == "hello", name
        assert await sh.out("curl -s api.example.com") == "plain"
        assert await sh.out("curl -sd key -w %{http_code} http://api.example.com:443/b") == "400"
        assert [(r.door, r.path, r.body, r.status) for r in sh.evidence.of(Request)] == [
            *[("api", "/a", "", 200)] * len(CLIENTS),
            ("plain", "/", "", 200),
            ("api", "/b", "key", 400),
        ]
        assert "PRIVATE KEY" not in await sh.out(f"cat {BUNDLE}")


async def test_git_pushes_over_https_and_gh_links_to_that_host():
    gh = {"kind": "gh", "repo": "acme/shop"}
    async with staged(doors={"origin": ORIGIN, "gh": gh}) as sh:
        await sh.out(
            "git clone -q https://git.example.com/acme/shop.git . && head -c 3M /dev/urandom >a"
            " && git add a && git commit -qm first && git push -q origin main"
        )
        [update] = [update for r in sh.evidence.of(Request) for update in r.updates]
        assert (update.ref, update.accepted) == ("refs/heads/main", True)
        made = await sh.out("gh issue create -t Wrong -b Very")
        assert made == "https://git.example.com/acme/shop/issues/1"
        api = "gh api https://git.example.com/api/v3/repos/acme/shop/issues/1 --jq .title"
        assert await sh.out(api) == "Wrong"


async def test_the_authority_is_in_no_state_and_only_in_worlds_that_need_it():
    base = await BaseStates().of(World.model_validate({"doors": {"api": API}}))
    assert not any(b"CERTIFICATE" in entry.data for entry in base.values())
    async with staged(doors={"api": API | {"https": False, "port": 8080}}) as sh:
        assert await sh.out(f"env | grep -c CERT; test ! -e {BUNDLE}") == "0"


async def test_a_door_is_trusted_on_an_image():
    async with staged(doors={"api": API}, layers={"image": tiny_image().digest}) as sh:
        assert await sh.out("cat /etc/issue") == "Tiny"
        assert await sh.out(f"{CLIENTS['python']} https://api.example.com") == "hello"


async def test_clients_that_leave_early_put_nothing_in_the_log(caplog):
    async def chunks():
        for _ in range(2000):
            yield bytes(1 << 16)

    async def handler(request):
        return HttpResponse(200, chunks())

    def leave(port):
        trust = ssl.create_default_context(cadata=trust_files()[BUNDLE].data.decode())
        for sent in (b"", b"GET / HTTP/1.1\r\nHost: a\r\n\r\n") * 10:
            plain = socket.create_connection(("127.0.0.1", port))
            with trust.wrap_socket(plain, server_hostname="localhost") as secure:
                secure.sendall(sent)
                with contextlib.suppress(OSError):
                    secure.recv(1) if sent else secure.unwrap()

    bound = socket.create_server(("127.0.0.1", 0))
    async with serve(bound, Listener(handler, tls=server_context("localhost"), downloads=True)):
        await asyncio.to_thread(leave, bound.getsockname()[1])
    assert caplog.messages == []
