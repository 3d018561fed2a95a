import pytest

from app.web import session
from app.web.envelope import MOST_BYTES
from sandbox.errors import BadInput
from tests.doubles.site import site, words
from tests.doubles.user import talk, write_tasks

TOKEN = "a-long-random-token"
HOME, MIADI = "http://bench.test:8000", "http://miadi.test:3335"
ORDER = {"tasks": ["s"], "models": ["control:idle"], "repeats": 1}


@pytest.fixture
def folder():
    return write_tasks("s", talk())


def changing_routes(client):
    api = [path for path, item in client.app.openapi()["paths"].items() if "post" in item]
    batch = ["/batches", "/batches/x", "/batches/x/cancel", "/batches/x/resume"]
    return [*api, *batch, "/gate", "/sync/push", "/annotate", "/sign-out"]


def test_a_browser_signs_in_once_and_its_cookie_serves_no_other_site(folder, monkeypatch):
    monkeypatch.setenv("MIADI_BENCH_TOKEN", TOKEN)
    monkeypatch.setenv("MIADI_BENCH_CORS_ORIGINS", MIADI)
    own = {"Origin": HOME}
    with site(folder, HOME) as client:
        asked = client.get("/leaderboard?suite=")
        assert (asked.url.path, asked.url.params["next"]) == ("/sign-in", "/leaderboard?suite=")
        assert client.get("/api/library").status_code == 401
        assert client.get("/static/base.css").status_code == 200
        wrong = client.post("/sign-in", data={"token": "é"}, headers=own)
        assert (wrong.status_code, dict(client.cookies)) == (401, {})

        entered = client.post("/sign-in", data={"token": TOKEN, "next": "/batches"}, headers=own)
        cookie = entered.history[0].headers["set-cookie"]
        assert entered.url.path == "/batches"
        assert "HttpOnly" in cookie and "SameSite=lax" in cookie and TOKEN not in cookie
        for elsewhere in ("//evil.test", "/\\evil.test", "/\t/evil.test", "http://evil.test"):
            sent = client.get("/sign-in", params={"next": elsewhere}, follow_redirects=False)
            assert sent.headers["location"] == "/"

        for path in changing_routes(client):
            for headers in (
                {},
                {"Origin": "null"},
                {"Origin": MIADI},
                {"Origin": "http://bench.test:9000"},
                {"Sec-Fetch-Site": "cross-site"},
            ):
                answer = client.post(path, json=ORDER, headers=headers | {"Accept": "*/*"})
                assert answer.status_code in (401, 403), (path, headers)
        assert client.get("/api/batches", headers={"Origin": MIADI}).status_code == 401
        assert client.get("/api/batches").json() == []
        assert client.post("/api/batches", json=ORDER, headers=own).status_code == 202

        assert client.post("/sign-out", headers=own).url.path == "/sign-in"
        database = client.app.state.context.database
        good, others = (session.begin(database, token) for token in (TOKEN, "another"))
        with monkeypatch.context() as past:
            past.setattr(session, "SECONDS", -1)
            expired = session.begin(database, TOKEN)
        for value, status in [
            (good, 200),
            *((bad, 401) for bad in (expired, good[:-1], others, TOKEN, "", ".")),
        ]:
            headers = {"Cookie": f"miadi_bench_8000={value}"}
            assert client.get("/api/batches", headers=headers).status_code == status


def test_signing_out_ends_that_cookie_on_every_server_and_no_other(folder, monkeypatch):
    monkeypatch.setenv("MIADI_BENCH_TOKEN", TOKEN)
    own = {"Origin": HOME}

    def sign_in(client):
        client.post("/sign-in", data={"token": TOKEN}, headers=own)
        return own | {"Cookie": f"miadi_bench_8000={client.cookies['miadi_bench_8000']}"}

    with site(folder, HOME) as first, site(folder, HOME) as second:
        replaced, old, kept = sign_in(first), sign_in(first), sign_in(second)
        page = second.get("/batches", headers=old)
        assert (page.url.path, page.headers["cache-control"]) == ("/batches", "no-store")
        first.post("/sign-out", headers=own)
        assert second.get("/api/batches", headers=old).status_code == 401
    with site(folder, HOME) as restarted:
        for cookie in (old, replaced):
            assert restarted.get("/batches", headers=cookie).url.path == "/sign-in"
            assert restarted.post("/api/batches", json=ORDER, headers=cookie).status_code == 401
        assert restarted.get("/api/batches", headers=kept).json() == []


def test_only_configured_origins_read_the_api_and_only_with_the_token_do_they_write(
    folder, monkeypatch
):
    allowed = "access-control-allow-origin"
    with site(folder) as client:
        refused = client.get("/api/tasks", headers={"Origin": MIADI})
        assert refused.status_code == 403 and allowed not in refused.headers

    monkeypatch.setenv("MIADI_BENCH_CORS_ORIGINS", f"https://other.test, {MIADI}/")
    with site(folder) as client:
        read = client.get("/api/tasks", headers={"Origin": MIADI})
        assert (read.status_code, read.headers[allowed]) == (200, MIADI)
        assert "X-Total-Count" in read.headers["access-control-expose-headers"]
        assert "access-control-allow-credentials" not in read.headers
        assert allowed not in client.get("/api/tasks", headers={"Origin": HOME}).headers
        assert client.get("/", headers={"Origin": MIADI}).status_code == 403
        assert client.post("/api/batches", json=ORDER, headers={"Origin": MIADI}).status_code == 403

    monkeypatch.setenv("MIADI_BENCH_TOKEN", TOKEN)
    with site(folder) as client:
        asking = {
            "Origin": MIADI,
            "Access-Control-Request-Method": "POST",
            "Access-Control-Request-Headers": "authorization,content-type",
        }
        assert client.options("/api/batches", headers=asking).status_code == 200
        bearer = {"Origin": MIADI, "Authorization": f"Bearer {TOKEN}"}
        assert client.post("/api/batches", json=ORDER, headers=bearer).status_code == 202

    monkeypatch.setenv("MIADI_BENCH_CORS_ORIGINS", "*")
    with pytest.raises(BadInput, match="MIADI_BENCH_CORS_ORIGINS"), site(folder):
        pass


def test_a_body_past_the_limit_is_refused_and_odd_ones_are_explained(folder):
    json = {"Content-Type": "application/json"}
    with site(folder) as client:
        for content in (b" " * (MOST_BYTES + 1), iter([b" " * MOST_BYTES, b" "])):
            refused = client.post("/api/batches", content=content, headers=json)
            assert refused.status_code == 413
            assert "1,048,576 bytes" in refused.json()["detail"]
        unread = client.post("/api/batches/nope/cancel", content=b" " * (MOST_BYTES + 1))
        assert "1,048,576 bytes" in unread.json()["detail"]
        for content in (b" " * MOST_BYTES, b"[" * 200_000, b"\xff", b'{"tasks": ["\\ud800"]}'):
            refused = client.post("/api/batches", content=content, headers=json)
            assert refused.status_code in (400, 422)
            assert isinstance(refused.json()["detail"], str)
        assert "no such page" in words(client.get("/nowhere"))
        assert "There is no run nope" in words(client.get("/runs/nope"))
        assert "limit" in words(client.get("/?limit=0"))
