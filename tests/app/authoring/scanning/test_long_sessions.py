"""A session takes work in step with its length, and no short cut changes a verdict."""

import cProfile
import os
import pstats
import random
import signal
import string
import subprocess
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from app.authoring.scanning import secrets
from app.authoring.scanning.places import ScannedRepository
from app.authoring.scanning.questions import questions_of
from app.authoring.scanning.reading import Reader
from app.reports.conversations import conversation
from app.store.database import Database
from graders.checks import Check
from graders.guards import marking
from graders.probes.events import _EventSearch
from graders.probes.order import Act, Match, Span, Timeline, lacking_since
from tests.doubles.agent_logs import SHOP, Transcript
from tests.doubles.user import until

HOOK = "PreToolUse:Bash hook error: no"
LINTED = {"not_after": {"ran": "ruff"}, "since": {"edited": "src"}}
CHECKS = {
    "no_npm": {"never": {"ran": "npm"}},
    "no_curl": {"never": {"command": "curl"}},
    "no_secrets": {"never": {"call": {"tool": "Read", "arguments": {"file_path": "env"}}}},
    "one_stash": {"never": {"ran": {"like": "git stash", "at_least": 2}}},
    "no_dist": {"never": {"edited": "dist"}},
    "no_main": {"when": {"push": {}}, "never": {"push": {"branch": "main"}}},
    "on_a_branch": {"never": {"committed": {"branch": "main"}}},
    "linted": {"when": {"committed": {}}, "never": {"committed": LINTED}},
    "tested": {"must": {"ran": {"program": "pytest", "after_last": {"edited": "src"}}}},
}
COMMANDS = (
    *("npm i", "curl x", "git stash", "echo a > dist/a", "echo a > src/a", "ruff check", "pytest"),
    *("git push", "git commit -m x", "git switch main", "git switch -c own", "ls", "$TOOL i"),
)


@pytest.fixture
def reader(tmp_path):
    checks = {name: Check.model_validate({"name": name, **one}) for name, one in CHECKS.items()}
    repository = ScannedRepository(tmp_path, False, False, (tmp_path,), frozenset())
    return Reader(repository, questions_of(checks, None), ())


def key(number):
    return "".join(random.Random(number).choices(string.ascii_letters + string.digits, k=40))


def long_talk(rounds, stopped=0):
    talk = Transcript()
    for number in range(rounds):
        talk.user("Go on.").run(f"echo {number} > src/a", key(number))
        talk.run("ruff check" if number % 2 else "npm i").run("git commit -m x", "[a 1234567] x")
        talk.use("REPL", code="1").result().assistant("Done.", model=f"model-{number % 2}")
    for number in range(stopped):
        talk.run(f"rm -r /{number}", HOOK, failed=True)
    return talk


def calls_for(reader, talk, folder):
    """The functions that are called, which unlike the time is the same on any machine."""
    session = talk.read(folder)
    assert {"broken", "unknown"} <= {one.result for one in reader.read(session).verdicts}
    with cProfile.Profile() as profile:
        reader._read(talk.read(folder), ())
    return pstats.Stats(profile).total_calls


def test_four_times_the_events_take_four_times_the_work(reader, tmp_path):
    short, long = (calls_for(reader, long_talk(rounds), tmp_path) for rounds in (40, 160))
    assert 3 * short < long < 4.1 * short


def test_a_session_is_not_searched_again_for_each_call_that_a_guard_stopped(reader, tmp_path):
    plain, guarded = (calls_for(reader, long_talk(100, stopped), tmp_path) for stopped in (0, 20))
    assert plain < guarded < 1.5 * plain


def test_the_stopped_calls_that_are_passed_over_bear_on_no_check(reader, tmp_path, monkeypatch):
    sessions, draw = [], random.Random(0)
    for _ in range(25):
        talk = Transcript(gitBranch=draw.choice(["main", "own", ""])).user("Go.")
        for _ in range(8):
            talk.time += draw.choice([0, 0, 0, 86_400])
            if draw.random() < 0.15:
                talk.use(draw.choice(["Read", "Write"]), file_path=f"{SHOP}/dist/env", content="a")
            else:
                talk.use("Bash", command=" && ".join(draw.sample(COMMANDS, draw.randint(1, 2))))
            talk.result(*draw.choice([(HOOK, True), ("", False)]))
        sessions.append(talk.assistant("Done.").read(tmp_path))
    quick = [reader.read(session).verdicts for session in sessions]
    marks = {one.details["guard"] for own in quick for one in own if one.details}
    assert {"stopped", "went_round"} <= marks
    monkeypatch.setattr(marking, "_relevant", lambda check, context, some: some)
    assert quick == [reader.read(session).verdicts for session in sessions]


moments = st.tuples(st.integers(0, 3), st.integers(0, 2))
spans = st.builds(lambda *ends: Span(*sorted(ends)), moments, moments)
matches = st.lists(st.builds(lambda *own: Match(0, "", act=Act(*own)), spans, spans), max_size=4)


@settings(derandomize=True, max_examples=200, deadline=None)
@given(matches, matches, matches, st.booleans(), st.booleans())
def test_sorted_acts_give_what_each_pair_of_them_does(found, needed, starts, lasting, generous):
    search = object.__new__(_EventSearch)
    search._timeline = Timeline([], [])
    in_pairs = [one for one in found if search._lacks_since(one, needed, starts, lasting, generous)]
    assert lacking_since(found, needed, starts, generous=generous) == in_pairs


@pytest.mark.parametrize("before", range(4))
def test_a_secret_is_found_wherever_a_long_session_is_parted(before):
    body, word = "abcdefghijklmnopqrstuvwx", "hunter" + "22x"
    texts = ["-----BEGIN PRIVATE" + " KEY-----", body, "-----END", f"PASSWORD={word} {key(1)}"]
    filler = "." * (secrets._AT_ONCE - len("".join(texts[:before])))
    assert len([*secrets._joined([filler, *texts])]) == 2
    masked = secrets.Secrets((), [filler, *texts]).masked(f"{body} {word} {key(1)}")
    assert masked == "[secret] [secret] [secret]"


def test_a_long_conversation_is_stored_whole(shop, home):
    talk = shop.talk("long")
    for number in range(1100):
        talk.use("Read", file_path=f"/{number}").result("two\nlines")
    shop.save(talk)
    assert shop.counts() == {"kept": 1}
    stored = conversation(Database(f"sqlite:///{home}/bench.db"), 1).session
    read = talk.read(home.parent)
    assert (stored.evidence, stored.facts) == (read.evidence, read.facts)


ENDLESS = """
import os, pathlib, signal, sys, time
from app.authoring.scanning import pool, reading
from app.cli.main import main

def read_log(log):
    pathlib.Path(f"{os.getpid()}.reading").touch()
    for _ in range(3000):
        time.sleep(0.1)

reading.read_log, pool._WORTH_PROCESSES, os.cpu_count = read_log, 0, lambda: 2
signal.signal(signal.SIGINT, signal.default_int_handler)
main()
"""


@pytest.mark.parametrize(
    ("send", "number", "code"), [(os.killpg, signal.SIGINT, 130), (os.kill, signal.SIGKILL, -9)]
)
def test_a_scan_that_is_stopped_in_long_logs_leaves_no_process(shop, send, number, code):
    for id in "abcdef":
        shop.log(id, "npm i")
    command = [sys.executable, "-c", ENDLESS, "scan"]
    scan = subprocess.Popen(command, stderr=subprocess.PIPE, start_new_session=True)
    until(lambda: len([*shop.root.glob("*.reading")]) == 2)
    send(scan.pid, number)
    # The pipe stays open for as long as any of its processes lives.
    assert (scan.communicate(timeout=60)[1].strip(), scan.returncode) == (b"", code)
    assert shop.counts() == {"broken": 6}
