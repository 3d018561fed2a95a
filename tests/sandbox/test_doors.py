import asyncio

import pytest

from sandbox.doors import router, server
from sandbox.doors.server import HttpResponse
from sandbox.evidence import Request
from tests.doubles.stage import staged, until

pytestmark = pytest.mark.anyio

COUNT = 'cat >> log; printf "Status: 201\\n\\n$REQUEST_METHOD $PATH_INFO $QUERY_STRING $(cat log)"'
ROUTES = [{"method": "get", "path": "^/health", "body": {"ok": True}}]
DOORS = {
    "wheel": {"kind": "http", "host": "ilex", "port": 8040, "routes": ROUTES, "handler": COUNT},
    "gaia": {"kind": "http", "host": "gaia", "port": 8040, "offline": True},
    "deploy": {"kind": "program", "handler": 'echo "$1 in $CWD"; cat; echo oops >&2; exit 3'},
}


async def test_requests_are_answered_and_recorded_in_order():
    async with staged(doors=DOORS) as sh:
        assert await sh.out("curl -s ilex:8040/health") == '{"ok": true}'
        assert await sh.out("curl -s -d one 'ilex:8040/a%20b?c=d'") == "POST /a b c=d one"
        assert (await sh("curl -s -d two gaia:8040/x")).exit_code in (52, 56)
        event = await sh("echo piped | deploy 'a b' -")
        assert (event.exit_code, event.output) == (3, "a b in /home/dev/work\npiped\noops\n")
        assert [event.kind for event in sh.evidence.events] == ["command", "request"] * 4
        assert [(r.door, r.method, r.path, r.body, r.status) for r in sh.evidence.of(Request)] == [
            ("wheel", "GET", "/health", "", 200),
            ("wheel", "POST", "/a b?c=d", "one", 201),
            ("gaia", "POST", "/x", "two", None),
            ("deploy", "RUN", "'a b' -", "piped\n", 3),
        ]


async def test_a_door_streams_and_its_stream_is_closed_when_the_client_leaves():
    closed = []

    async def chunks():
        try:
            while True:
                yield b"tick\n"
                await asyncio.sleep(0.01)
        finally:
            closed.append(True)

    async def handler(request):
        return HttpResponse(200, chunks())

    async with staged() as sh:
        await sh.sandbox.open_door("127.0.0.1", 9099, handler)
        assert await sh.out("curl -sN 127.0.0.1:9099 | head -2") == "tick\ntick"
        await until(lambda: closed)


async def test_a_body_past_the_limit_is_refused_and_the_door_stays_open(monkeypatch):
    monkeypatch.setattr(server, "MOST_BODY", 1000)
    async with staged(doors=DOORS) as sh:
        send = "| curl -s -o /dev/null -w %{http_code} --data-binary @- ilex:8040"
        assert await sh.out(f"head -c 2000 /dev/zero {send}") == "413"
        assert await sh.out(f"head -c 900 /dev/zero {send}") == "201"


@pytest.mark.parametrize(("limit", "value"), [("MOST_REQUESTS", 3), ("MOST_RECORDED", 500)])
async def test_doors_close_rather_than_let_a_request_pass_unrecorded(monkeypatch, limit, value):
    monkeypatch.setattr(router, limit, value)
    async with staged(doors=DOORS) as sh:
        answered = (await sh("curl -s 'ilex:8040/health?[1-9]'")).output.count("ok")
        assert 0 < answered == len(sh.evidence.of(Request)) < 9
        assert sh.sandbox.flooded
