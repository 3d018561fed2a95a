import contextlib
import logging
import os
import sys
import tempfile

import pytest

from app.cli.main import main
from sandbox.layers.store import LayerStore
from tests.doubles import claude_code as real_cli
from tests.doubles import gemini as google
from tests.doubles import openai as chat
from tests.doubles.anthropic import KEY, Anthropic
from tests.doubles.responses import Responses
from tests.doubles.user import Done


@pytest.fixture
def cli(monkeypatch, capsys):
    """The command line, in this process."""

    def run(*args):
        monkeypatch.setattr(sys, "argv", ["miadi-bench", *map(str, args)])
        capsys.readouterr()
        # DBOS keeps a handler on the standard error of whichever test came first.
        logging.getLogger("dbos").handlers.clear()
        with pytest.raises(SystemExit) as ended:
            main()
        return Done(int(ended.value.code or 0), *capsys.readouterr())

    return run


@pytest.fixture
def start_provider(home, monkeypatch):
    """Starts a provider's double, and sets these variables."""
    monkeypatch.setenv("MIADI_BENCH_RETRY_SECONDS", "0.2")
    with contextlib.ExitStack() as running:

        def start(double, **variables):
            for name, value in variables.items():
                monkeypatch.setenv(name, value)
            return running.enter_context(double)

        yield start


@pytest.fixture
def anthropic(start_provider):
    return start_provider(
        double := Anthropic(), ANTHROPIC_API_KEY=KEY, ANTHROPIC_BASE_URL=double.url
    )


@pytest.fixture
def openai(start_provider):
    """It speaks Chat Completions and Responses."""
    return start_provider(
        double := Responses(), OPENAI_API_KEY=chat.KEY, OPENAI_BASE_URL=double.url
    )


@pytest.fixture
def gemini(start_provider):
    double = google.Gemini()
    return start_provider(double, GEMINI_API_KEY=google.KEY, GOOGLE_GEMINI_BASE_URL=double.url)


@pytest.fixture
def bedrock(start_provider):
    from tests.doubles.clouds import Bedrock

    return start_provider(double := Bedrock(), **double.env)


@pytest.fixture
def vertex(start_provider, tmp_path):
    from tests.doubles.clouds import Vertex

    return start_provider(double := Vertex(tmp_path), **double.env)


@pytest.fixture
def claude_code(anthropic, monkeypatch):
    monkeypatch.setenv("MIADI_BENCH_CLAUDE_CODE", str(real_cli.binary()))


@pytest.fixture
def empty_store(home, monkeypatch):
    """Each call moves the test to a machine with no layers, and gives its store."""
    # Asking the host's npm and pip for their registries would add seconds to every build.
    monkeypatch.setattr("sandbox.registries.managers.looking", lambda: "true")
    with tempfile.TemporaryDirectory(prefix="miadi-bench-machines-") as top:
        os.chmod(top, 0o755)
        machines = iter(range(100))

        def another():
            monkeypatch.setenv("MIADI_BENCH_LAYERS", f"{top}/{next(machines)}")
            return LayerStore.local()

        yield another
