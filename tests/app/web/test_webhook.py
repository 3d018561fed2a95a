import base64
import contextlib
import hashlib
import hmac
import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest

from app.settings import Settings
from app.store import tables, webhooks
from app.web.webhook import Webhook
from sandbox.errors import BadInput
from tests.app.worker.watching import Ledger
from tests.doubles.candidates import suite
from tests.doubles.history import History
from tests.doubles.postgres import Postgres
from tests.doubles.site import site, words
from tests.doubles.user import until

KEY = b"0123456789abcdef0123456789abcdef"
SECRET = f"whsec_{base64.b64encode(KEY).decode()}"
URL, SIGNING = "MIADI_BENCH_WEBHOOK_URL", "MIADI_BENCH_WEBHOOK_SECRET"


class Receiver(BaseHTTPRequestHandler):
    def do_POST(self):
        body = self.rfile.read(int(self.headers["content-length"]))
        self.server.calls.append((self.path, self.headers, body))
        self.send_response(self.server.status)
        self.send_header("location", "/elsewhere")
        self.end_headers()

    def log_message(self, *_):
        pass


@pytest.fixture
def hook(monkeypatch):
    with ThreadingHTTPServer(("127.0.0.1", 0), Receiver) as server:
        server.calls, server.status = [], 204
        server.told = lambda: [json.loads(body)["data"] for *_, body in server.calls]
        monkeypatch.setenv(URL, f"http://127.0.0.1:{server.server_port}/a-private-path")
        monkeypatch.setenv(SIGNING, SECRET)
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        yield server
        server.shutdown()


def message(history, id):
    return webhooks.of_batch(history.database, Webhook.of(Settings.load()).address, id)


def settled(history, id):
    return until(lambda: (one := message(history, id)) and one.due_at is None and one)


def test_the_signature_is_that_of_the_schemes_own_example():
    given = {URL: "http://127.0.0.1:9", SIGNING: "whsec_MfKQ9r8GKYqrTwjUPD8ILPZIo2LaLaSw"}
    headers = Webhook.of(Settings.load(given)).headers(
        "msg_p5jXN8AQM9LWM0D4loKWxJek", 1614265330, '{"test": 2432232314}'
    )
    assert headers["webhook-signature"] == "v1,g0hM9SsE+OTPJTGt/tmIKtSyZlE3uFJELVlNIOLJ1OE="


@pytest.mark.parametrize("postgres", [False, pytest.param(True, marks=pytest.mark.full)])
def test_several_servers_tell_once_of_each_batch_that_ends_after_it_is_set(
    hook, postgres, monkeypatch, capsys
):
    with contextlib.ExitStack() as stack:
        if postgres:
            monkeypatch.setenv("MIADI_BENCH_DATABASE_URL", stack.enter_context(Postgres()).url)
        folder, history = suite(2), History()
        history.add("claude-old", "p p")
        going = Ledger().submit(folder, models=["control:idle"])
        client, *_ = [stack.enter_context(site(folder)) for _ in range(3)]
        new = history.add("claude-x", "p f")
        settled(history, new)
        assert message(history, going) is None
        client.post(f"/api/batches/{going}/cancel")
        settled(history, going)

    first, second = hook.told()
    assert (first["id"], second["id"], second["status"]) == (new, going, "cancelled")
    (said,) = first["verdicts"]
    assert (said["model"], said["verdict"], said["rate"]) == ("anthropic:claude-x", "hold", 0.5)
    _, headers, body = hook.calls[0]
    signed = f"{headers['webhook-id']}.{headers['webhook-timestamp']}.".encode() + body
    signature = base64.b64encode(hmac.new(KEY, signed, hashlib.sha256).digest()).decode()
    assert headers["webhook-signature"] == f"v1,{signature}"
    said = capsys.readouterr().err
    assert "Webhook: http://127.0.0.1" in said and "private" not in said


def test_it_follows_no_redirect_and_tries_again_with_the_same_message_after_a_restart(hook):
    folder, history, hook.status = suite(1), History(), 307
    with site(folder) as client:
        id = history.add("claude-x", "p")
        until(lambda: (one := message(history, id)) and one.problem)
        assert "no redirect is followed" in words(client.get(f"/batches/{id}"))
    meanwhile, hook.status = history.add("claude-x", "f"), 200
    history.database.change(tables.webhook_messages.update().values(due_at=0))
    with site(folder):
        assert [settled(history, one).problem for one in (id, meanwhile)] == [None, None]

    assert {path for path, *_ in hook.calls} == {"/a-private-path"}
    tries = [body for _, headers, body in hook.calls if headers["webhook-id"] == f"msg_{id}"]
    assert len(tries) > 1 and len(set(tries)) == 1


def test_it_is_not_told_of_what_ended_while_it_was_unset_and_410_ends_the_tries(hook, monkeypatch):
    folder, history, hook.status = suite(1), History(), 410
    with site(folder):
        pass
    with monkeypatch.context() as unset:
        unset.delenv(URL)
        with site(folder):
            history.add("claude-x", "p")
    with site(folder):
        last = settled(history, history.add("claude-x", "p"))
    assert (last.attempts, last.problem) == (1, "It answered 410.")
    assert [batch["id"] for batch in hook.told()] == [last.batch_id]


@pytest.mark.parametrize(
    ("url", "secret", "named"),
    [
        ("localhost/hook", SECRET, URL),
        ("http://127.0.0.1:9", "", SIGNING),
        ("http://127.0.0.1:9", "whsec_c2hvcnQ=", SIGNING),
        ("http://127.0.0.1:9", "not base64, though it is long enough to be", SIGNING),
    ],
)
def test_a_webhook_that_cannot_work_is_refused_at_the_start(url, secret, named):
    with pytest.raises(BadInput, match=named):
        Webhook.of(Settings.load({URL: url, SIGNING: secret}))


def test_its_secret_and_its_address_come_from_one_source(monkeypatch):
    monkeypatch.setenv(SIGNING, SECRET)
    Path(".env").write_text(f"{URL}=http://127.0.0.1:9")
    with pytest.raises(BadInput, match="one place"):
        Webhook.of(Settings.load())
