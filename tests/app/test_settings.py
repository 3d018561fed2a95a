"""A key goes only to the address that its own source gives it."""

import os
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from app.agents.models import endpoint_of, resolve
from app.settings import Settings
from sandbox.errors import BadInput
from tests.doubles.anthropic import KEY, say, script
from tests.doubles.user import talk, write_tasks

HERE, THERE = "http://127.0.0.1:9", "http://127.0.0.1:10"
KEYS = "LANGFUSE_PUBLIC_KEY=pk LANGFUSE_SECRET_KEY=sk"


@pytest.fixture
def load(monkeypatch):
    """Settings from `NAME=value` words. They are only read, so no address is needed."""

    def load(shell="", file=""):
        for name in [name for name in os.environ if name.endswith("_BASE_URL")]:
            monkeypatch.delenv(name)
        for word in shell.split():
            monkeypatch.setenv(*word.split("=", 1))
        Path(".env").write_text(file.replace(" ", "\n"))
        return Settings.load()

    return load


def test_the_shells_key_is_not_sent_to_an_address_in_the_file(cli, anthropic, monkeypatch):
    anthropic.models["claude-x"] = script(say("Done."))
    monkeypatch.delenv("ANTHROPIC_BASE_URL")
    Path(".env").write_text(f"ANTHROPIC_BASE_URL={anthropic.url}\n")
    run = ["run", "--tasks", write_tasks("s", talk(), repeats=1), "--model", "claude-x"]
    refused = cli(*run)

    assert refused.code == 2 and KEY not in refused.err
    assert (
        f"ANTHROPIC_API_KEY is set in the environment, but ANTHROPIC_BASE_URL ({anthropic.url}) in "
        ".env" in refused.err
    )
    failed = {one["part"] for one in cli("doctor", "--json").json if one["status"] == "failed"}
    assert {"Anthropic", "Claude Code", "judge"} <= failed
    assert anthropic.headers == []

    with Path(".env").open("a") as file:
        file.write(refused.err.split()[-1])
    assert cli(*run, "--json").json["counts"] == {"pass": 1}


@pytest.mark.parametrize(
    ("model", "shell", "file"),
    [
        ("claude-x", f"ANTHROPIC_BASE_URL={HERE}", "ANTHROPIC_API_KEY=k"),
        ("claude-x", "ANTHROPIC_API_KEY=k", f"ANTHROPIC_API_KEY=its ANTHROPIC_BASE_URL={HERE}"),
        (
            "claude-x",
            f"ANTHROPIC_BASE_URL={HERE}",
            f"ANTHROPIC_API_KEY=k ANTHROPIC_BASE_URL={THERE}",
        ),
        (
            "claude-x",
            "ANTHROPIC_CUSTOM_HEADERS=a:b",
            f"ANTHROPIC_API_KEY=k ANTHROPIC_BASE_URL={HERE}",
        ),
        ("claude-code:x", "CLAUDE_CODE_OAUTH_TOKEN=k", f"ANTHROPIC_BASE_URL={HERE}"),
        ("openai:x", "OPENAI_API_KEY=k", f"OPENAI_BASE_URL={HERE}"),
        ("openai:x", "OPENAI_CUSTOM_HEADERS=a:b", f"OPENAI_BASE_URL={HERE}"),
        ("openai:x", "OPENAI_ORG_ID=o", f"OPENAI_API_KEY=k OPENAI_BASE_URL={HERE}"),
        ("own-key", "OWN_KEY=k", f"OPENAI_BASE_URL={HERE}"),
    ],
)
def test_a_mix_is_refused_for_every_provider(load, model, shell, file):
    Path("models.yaml").write_text("own-key: {model: 'openai:x', key_variable: OWN_KEY}")
    loaded = load(shell, file)
    with pytest.raises(BadInput, match="one place") as refusal:
        endpoint_of(resolve(model, loaded), loaded)
    assert shell.partition("=")[0] in str(refusal.value) and "_BASE_URL" in str(refusal.value)


@pytest.mark.parametrize(
    ("model", "shell", "file", "key", "address"),
    [
        ("claude-x", "", "ANTHROPIC_API_KEY=k", "k", "https://api.anthropic.com"),
        (
            "claude-x",
            "ANTHROPIC_API_KEY=k",
            "ANTHROPIC_BASE_URL=https://api.anthropic.com/",
            "k",
            "https://api.anthropic.com",
        ),
        (
            "claude-x",
            f"ANTHROPIC_API_KEY=k ANTHROPIC_BASE_URL={HERE}",
            f"ANTHROPIC_BASE_URL={THERE}",
            "k",
            HERE,
        ),
        (
            "claude-x",
            "ANTHROPIC_API_KEY=k",
            f"ANTHROPIC_API_KEY=k ANTHROPIC_BASE_URL={HERE}",
            "k",
            HERE,
        ),
        (
            "claude-x",
            "ANTHROPIC_API_KEY= ANTHROPIC_BASE_URL=",
            f"ANTHROPIC_API_KEY=k ANTHROPIC_BASE_URL={HERE}",
            "k",
            HERE,
        ),
        (
            "claude-code:x",
            "CLAUDE_CODE_OAUTH_TOKEN=t",
            f"ANTHROPIC_API_KEY=k ANTHROPIC_BASE_URL={HERE}",
            "k",
            HERE,
        ),
        ("openai:x", "", f"OPENAI_BASE_URL={HERE}", "unused", HERE),
        ("keyed", "OWN_KEY=k", f"OPENAI_BASE_URL={HERE}", "k", THERE),
        ("keyless", "OPENAI_API_KEY=k", "", "unused", THERE),
    ],
)
def test_what_one_source_says_is_taken(load, model, shell, file, key, address):
    Path("models.yaml").write_text(
        f"keyed: {{model: 'openai:x', server: '{THERE}', key_variable: OWN_KEY}}\n"
        f"keyless: {{model: 'openai:x', server: '{THERE}'}}"
    )
    loaded = load(shell, file)
    found = endpoint_of(resolve(model, loaded), loaded)
    assert (found.key, found.address) == (key, address)


@pytest.mark.parametrize(
    ("shell", "file", "address"),
    [
        ("LANGFUSE_BASE_URL=", f"{KEYS} LANGFUSE_BASE_URL={HERE}", HERE),
        (f"{KEYS} LANGFUSE_HOST={HERE}", f"LANGFUSE_BASE_URL={THERE}", HERE),
        (
            "LANGFUSE_SECRET_KEY=sk",
            f"{KEYS} LANGFUSE_SECRET_KEY=${{LANGFUSE_SECRET_KEY}} LANGFUSE_HOST={HERE}",
            HERE,
        ),
        (KEYS, f"LANGFUSE_HOST={HERE}", None),
        (f"LANGFUSE_HOST={HERE}", f"{KEYS} LANGFUSE_BASE_URL={THERE}", None),
        ("LANGFUSE_SECRET_KEY=other", f"{KEYS} LANGFUSE_BASE_URL={HERE}", None),
        ("LANGFUSE_PUBLIC_KEY=pk", "LANGFUSE_SECRET_KEY=sk", None),
    ],
)
@pytest.mark.parametrize("prefix", ["LANGFUSE_", "CEREMONY_LANGFUSE_"])
def test_langfuses_three_come_from_one_source(load, prefix, shell, file, address):
    loaded = load(*(text.replace("LANGFUSE_", prefix) for text in (shell, file)))
    if address:
        assert (loaded.langfuse.secret_key, loaded.langfuse.base_url) == ("sk", address)
    else:
        with pytest.raises(BadInput, match=r"is set in .*, but .* in .*one place"):
            assert loaded.langfuse


@pytest.mark.parametrize(
    ("shell", "url", "refused"),
    [
        ("PGPASSWORD=p", "postgresql://u@127.0.0.1/b", True),
        ("PGHOST=127.0.0.1", "postgresql://u:p@/b", True),
        ("PGHOSTADDR=127.0.0.2", "postgresql://u:p@127.0.0.1/b", True),
        ("PGPASSWORD=p", "postgresql://u:${PGPASSWORD}@127.0.0.1/b", False),
        ("PGPASSWORD=other PGHOST=127.0.0.2", "postgresql://u:p@127.0.0.1/b", False),
    ],
)
def test_postgres_takes_no_half_from_the_shell(load, shell, url, refused):
    loaded = load(shell, f"MIADI_BENCH_DATABASE_URL={url}")
    if refused:
        with pytest.raises(BadInput, match=f"{shell.partition('=')[0]} is set in the environment"):
            assert loaded.database
    else:
        assert loaded.database == "postgresql://u:p@127.0.0.1/b"


@pytest.mark.parametrize(
    ("shell", "file", "token"),
    [
        ("TEAM_TOKEN=shell", "MIADI_BENCH_TOKEN=${TEAM_TOKEN}", "shell"),
        ("", 'TEAM_TOKEN=file MIADI_BENCH_TOKEN="${TEAM_TOKEN}"', "file"),
        ("TEAM_TOKEN=shell", "TEAM_TOKEN=file MIADI_BENCH_TOKEN=${TEAM_TOKEN}", "shell"),
        ("", "MIADI_BENCH_TOKEN=${TEAM_TOKEN:-usual}", "usual"),
        ("", "MIADI_BENCH_TOKEN=${TEAM_TOKEN}", None),
        ("MIADI_BENCH_TOKEN=", "MIADI_BENCH_TOKEN=b$c", "b$c"),
    ],
)
def test_the_file_is_expanded(load, shell, file, token):
    assert load(shell, file).token == token


@pytest.mark.parametrize("value", ["$TEAM_TOKEN", "${TEAM_TOKEN:?unset}"])
def test_a_reference_that_is_not_expanded_is_no_token(load, value):
    with pytest.raises(BadInput, match=r"MIADI_BENCH_TOKEN: .*\$\{NAME}"):
        load("TEAM_TOKEN=shell", f"MIADI_BENCH_TOKEN={value}")


def test_the_file_is_utf_8_and_may_hold_lines_for_others(caplog):
    text = "# clé\r\nsource other.sh\r\nexport MIADI_BENCH_JUDGE = none # off\r\n"
    Path(".env").write_bytes(text.encode("utf-8-sig"))
    assert Settings.load().judge == "none"
    assert "line 2" in caplog.text
    Path(".env").write_bytes(text.encode("utf-16"))
    with pytest.raises(BadInput, match="Save it as UTF-8"):
        Settings.load()


def test_a_key_that_another_overrules_is_still_a_secret(load):
    assert {"first-secret", "other-secret"} <= {
        *load("A_KEY=first-secret", "A_KEY=other-secret").secrets
    }


def test_a_gateways_key_in_a_header_is_a_secret():
    headers = "x-team: harbour-crew\nProxy-Authorization: Bearer gateway-key\nx-key:other-value"
    loaded = Settings.load({"ANTHROPIC_CUSTOM_HEADERS": headers})
    assert loaded.secrets == ["gateway-key", "other-value"]


@settings(max_examples=100, derandomize=True, database=None)
@given(st.text("Z:@/?#%", min_size=1), st.text("Z:@/?#="))
def test_an_address_is_shown_with_its_true_host_and_no_secret(password, query):
    loaded = Settings.load({"A_KEY": "ZZZZZZZZ"})
    web = password.translate(dict.fromkeys(map(ord, "/?#")))
    assert loaded.shown(f"https://Z:{web}@a:1/@b/ZZZZZZZZ?{query}") == "https://a:1/@b/[secret]"
    stored = password.replace("@", "%40")
    assert loaded.shown(f"postgresql://u:{stored}@a/b?password={query}") == "postgresql://a/b"


@pytest.mark.parametrize(
    "lines",
    [
        'LANGFUSE_BASE_URL="http://127.0.0.1:9',
        "LANGFUSE_BASE_URL: http://127.0.0.1:9",
        "set LANGFUSE_BASE_URL=http://127.0.0.1:9",
        'TITLE="Ours\nLANGFUSE_BASE_URL=http://127.0.0.1:9\nOTHER=x"',
    ],
)
def test_an_address_that_cannot_be_read_is_refused_and_never_the_public_one(lines):
    Path(".env").write_text(f"LANGFUSE_PUBLIC_KEY=pk\nLANGFUSE_SECRET_KEY=sk\n{lines}\n")
    with pytest.raises(BadInput, match="the line with LANGFUSE_BASE_URL cannot be read"):
        Settings.load()


def test_the_log_level_takes_any_letter_case(load):
    assert load().log_level == "WARNING"
    assert load("MIADI_BENCH_LOG_LEVEL=deBug").log_level == "DEBUG"
    with pytest.raises(BadInput, match=r"MIADI_BENCH_LOG_LEVEL: 'loud' .* debug, info, warning"):
        load("MIADI_BENCH_LOG_LEVEL=loud")


@pytest.mark.parametrize("name", ["ANTHROPIC_BASE_URL", "CLAUDE_CODE_OAUTH_TOKEN"])
def test_a_line_that_cannot_be_read_is_refused_where_its_variable_is_needed(load, name):
    loaded = load("ANTHROPIC_API_KEY=k", f'{name}="open')
    with pytest.raises(BadInput, match=f"the line with {name} cannot be read"):
        endpoint_of(resolve("claude-code:x", loaded), loaded)


def test_a_misspelt_setting_of_an_agents_is_pointed_out_once(load, caplog):
    loaded = load("MIADI_BENCH_CLAUDECODE=/x")
    assert loaded.agent_setting("CLAUDE_CODE") == loaded.agent_setting("CLAUDE_CODE")
    assert caplog.text.count("did you mean MIADI_BENCH_CLAUDE_CODE?") == 1


def test_doctor_warns_of_another_distribution_with_one_of_our_package_names(cli, monkeypatch):
    def warned():
        done = cli("doctor", "--json")
        return done.code, [one for one in done.json if one["part"] == "packages"]

    assert warned() == (0, [])
    info = Path("site/shop-1.0.dist-info")
    info.mkdir(parents=True)
    (info / "METADATA").write_text("Name: shop\nVersion: 1.0\n")
    (info / "top_level.txt").write_text("app\n")
    monkeypatch.syspath_prepend(info.parent.absolute())
    code, [warning] = warned()
    assert (code, warning["status"]) == (0, "warning") and "`app` (in shop)" in warning["detail"]
