"""MIADI_BENCH_LOG_LEVEL: more of our own, and never a key or a library's requests."""

import logging
import os
import re

import pytest

from app.cli.environment import load_settings
from tests.doubles.anthropic import KEY, Failure, in_order, say
from tests.doubles.user import process, talk, write_tasks


def log_of_a_run(anthropic, **variables):
    """The provider first fails, and quotes the key."""
    anthropic.models["claude-x"] = in_order(Failure(529, f"Busy for {KEY}."), say("Done."))
    once = ["--tasks", write_tasks("s", talk()), "--model", "claude-x", "--repeats", 1]
    with process("run", *once, env=os.environ | variables) as child:
        assert child.wait(120) == 0, child.output()
        return child.output()


def test_debug_follows_a_run_and_shows_no_key_or_header(anthropic, langfuse):
    loud = {"ANTHROPIC_LOG": "debug", "LANGFUSE_DEBUG": "true"}
    output = log_of_a_run(anthropic, MIADI_BENCH_LOG_LEVEL="debug", **loud)

    for line in (
        r"INFO Batch \w+ is stored",
        r"INFO Run \w+ of batch \w+ began",
        r"INFO .*tried again",
        r"DEBUG .*said_done",
        r"INFO Run \w+ ended: pass",
        r"INFO Run \w+ is confirmed in Langfuse",
    ):
        assert re.search(line, output), output
    for private in (KEY, os.environ["LANGFUSE_SECRET_KEY"], "x-api-key", "headers", "http request"):
        assert private.lower() not in output.lower()


@pytest.mark.parametrize(
    ("level", "shown"),
    [
        ("debug", "debug info warning error library-warning"),
        ("info", "info warning error library-warning"),
        ("", "warning error library-warning"),
        ("error", "error"),
    ],
)
def test_the_level_chooses_among_our_lines_and_a_library_only_warns(
    monkeypatch, capsys, level, shown
):
    monkeypatch.setenv("MIADI_BENCH_LOG_LEVEL", level)
    load_settings()
    load_settings()
    ours, library = logging.getLogger("sync.example"), logging.getLogger("example")
    library.setLevel(logging.DEBUG)
    for name in ("debug", "info", "warning", "error"):
        getattr(ours, name)(name)
    for name in ("debug", "info", "warning"):
        getattr(library, name)(f"library-{name}")

    assert [line.split()[-1] for line in capsys.readouterr().err.splitlines()] == shown.split()


def test_a_key_is_masked_in_a_traceback_too(monkeypatch, capsys):
    monkeypatch.setenv("ANTHROPIC_API_KEY", KEY)
    load_settings()
    logging.getLogger("example").error("Sent %s", KEY, exc_info=ValueError(f"Bad \x1b{KEY}"))

    assert capsys.readouterr().err == "Sent [secret]\nValueError: Bad \ufffd[secret]\n"
