import pytest

from app.agents.table import AGENTS
from tests.app.agents import tiny_cli
from tests.doubles.user import talk, write_tasks
from tests.sync.test_proxies import no_proxies, proxy  # noqa: F401


@pytest.fixture
def run(cli, anthropic, openai, monkeypatch):
    monkeypatch.setitem(AGENTS, "tiny", tiny_cli.KIND)
    return lambda model: cli(
        "run", "--tasks", write_tasks("s", talk(), repeats=1), "--model", model, "--json"
    )


def test_a_setting_that_cannot_be_used_is_named_before_any_run(run, monkeypatch):
    monkeypatch.setenv("ALL_PROXY", "socks4://ann:hunter2@127.0.0.1:9")
    done = run("openai:m")

    assert (done.code, "ALL_PROXY" in done.err, "hunter2" in done.err) == (2, True, False)


@pytest.mark.parametrize("model", ["anthropic:m", "tiny:openai/m"])
def test_a_proxy_that_does_not_speak_socks_is_an_outage(run, monkeypatch, model):
    with proxy(lambda client: (client.recv(99), client.sendall(b"HTTP/1.1 400 No\r\n"))) as address:
        monkeypatch.setenv("ALL_PROXY", f"socks5://{address}")
        [played] = run(model).json["runs"]

    assert (played["outcome"], played["cause"]) == ("error", "provider")
