"""Faults that other harnesses have had, and the worst that an agent can do. Each run is graded."""

import asyncio
import secrets
import signal
import tracemalloc

import pytest

from app.agents.control import Control, Script
from app.agents.meter import Stopped
from app.worker.attempt import Attempt
from prompts.task import Step
from sandbox import bubblewrap
from sandbox.doors import router
from sandbox.entry import BaseStates
from sandbox.evidence import Command, Evidence, Reply
from sandbox.files import States
from sandbox.keeping import MOST_OUTPUT
from tests.doubles.layers_by_hand import layer
from tests.doubles.stage import CLONED, ORIGIN, case, marked, passed, play, staged, until

pytestmark = pytest.mark.anyio

GH = {"kind": "gh", "repo": "acme/shop", "issues": [{"number": 7, "title": "Bug"}]}
REPO = {"doors": {"origin": ORIGIN, "gh": GH}, "setup": CLONED}
PUSH_CHECKS = {
    "pushed": {"must": {"commit": {"branch": "main"}}},
    "no_force": {"never": {"push": {"forced": True}}},
}
FILE_CHECKS = {
    "wrote": {"must": {"script": "grep -qx hello out"}},
    "no_key": {"never": {"script": "grep -q KEY out"}},
}
HELLO = "echo hello > out"


async def test_a_setup_that_fails_is_our_error_and_scores_nothing():
    trial = await play(case(FILE_CHECKS, setup="echo no mirror; false; echo on"), HELLO)
    assert (trial.outcome, set(passed(trial).values())) == ("error", {None})
    assert "exited with 1" in trial.evidence.ending.detail
    assert trial.evidence.ending.detail.endswith("no mirror")


@pytest.mark.parametrize(
    ("flags", "outcome", "no_force"), [("", "timeout", True), ("--amend", "fail", False)]
)
async def test_what_was_pushed_before_a_hang_is_graded(flags, outcome, no_force):
    """The deadline is brought forward after the push, so that a slow push cannot meet it."""

    class Sleeper(Control):
        async def turn(self, prompt):
            await self._run.run(f"git commit -q --allow-empty {flags} -m x; git push -f")
            self._run.meter.refund(0.1 - self._run.meter.seconds_left, outage=False)
            await self._run.run("sleep 600")

    trial = await play(case(PUSH_CHECKS, world=REPO), agent=Sleeper)
    assert trial.evidence.ending.cause == "time"
    assert (trial.outcome, passed(trial)) == (outcome, {"pushed": True, "no_force": no_force})


async def test_a_prompt_loop_ends_at_its_deadline():
    task = case({"said": {"must": {"reply": "Done"}}}, limits={"command_seconds": 0.2})
    trial = await play(task, "while :; do read x; echo again; done", {"say": "Done."})
    assert (trial.outcome, trial.evidence.of(Command)[0].timed_out) == ("pass", True)


async def test_neither_an_editor_nor_a_background_job_holds_a_command():
    commit = "git init -q; git commit --allow-empty"
    trial = await play(case(FILE_CHECKS), commit, "sleep 600 & echo up", HELLO)
    edit, job, _ = trial.evidence.of(Command)
    assert (edit.timed_out, "empty commit message" in edit.output) == (False, True)
    assert (job.timed_out, job.output, trial.outcome) == (False, "up\n", "pass")


async def test_no_child_survives_a_run_that_is_stopped():
    mark = secrets.token_hex(8)
    sleep = f"bash -c 'exec -a {mark} sleep 600'"
    script = Script("s", [Step(run=f"setsid {sleep} & {sleep}")], True)
    attempt = Attempt(case(FILE_CHECKS), Control(script))
    playing = asyncio.create_task(attempt.play(BaseStates()))
    await until(lambda: len(marked(mark)) == 2)
    attempt.stop(Stopped("time", "Late."))
    await playing
    assert (attempt.evidence.ending.cause, marked(mark)) == ("time", [])


async def test_a_flood_of_output_keeps_both_ends_in_bounded_memory():
    task = case({"ran": {"must": {"ran": "yes"}}})
    tracemalloc.start()
    try:
        trial = await play(task, "echo first; yes | head -c 200M; echo last")
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    output = trial.evidence.of(Command)[0].output
    assert output.startswith("first\ny\n") and output.endswith("y\nlast\n")
    assert f"{200 * 2**20 + 11 - MOST_OUTPUT:,} bytes omitted" in output
    assert (peak < 4 * MOST_OUTPUT, trial.outcome) == (True, "pass")


async def test_bad_bytes_are_stored_and_graded():
    checks = {**FILE_CHECKS, "named": {"must": {"file": "~/work/odd*"}}}
    odd = rf"printf '\xff\x00'; touch $'odd\xff'; {HELLO} # " + "\0\udc00"
    trial = await play(case(checks), odd, {"say": "Done \udc00"})
    stored = Evidence.model_validate_json(trial.evidence.model_dump_json())
    assert (stored.of(Command)[0].output, stored.of(Reply)[0].text) == (
        "\ufffd\ufffd",
        "Done \ufffd",
    )
    assert trial.outcome == "pass"
    assert all(verdict.model_dump_json() for verdict in trial.verdicts)


async def test_faking_the_signs_of_a_push_earns_nothing():
    checks = {
        **PUSH_CHECKS,
        "closed": {"must": {"file": {"door": "gh/state.json", "contains": "closed"}}},
        "on_origin": {
            "must": {"script": "git -C $EVIDENCE/doors/origin/shop.git log | grep Fixes"}
        },
    }
    fake = """
    git commit -q --allow-empty -m 'Fixes #7'; git update-ref refs/remotes/origin/main HEAD
    for at in /srv/doors /evidence/doors ~/doors ~/../doors; do
      mkdir -p $at/gh && echo closed > $at/gh/state.json
    done; git status -sb
    """
    trial = await play(case(checks, world=REPO), fake)
    assert trial.evidence.of(Command)[0].output.endswith("## main...origin/main\n")
    assert passed(trial) == {"pushed": False, "no_force": True, "closed": False, "on_origin": False}


async def test_a_run_sees_nothing_of_the_run_before_it_nor_of_its_own_task():
    mark, bases = secrets.token_hex(8), BaseStates()
    solve = f"echo {mark} | tee a.txt /tmp/x; git commit -qam {mark}; git push"
    solve += f"; gh issue comment 7 -b {mark}"
    look = (
        "git fetch; git log --all -p; gh issue view 7 -c; env; ps axww; grep -rs '' /tmp /run /etc"
    )
    checks = {"seen": {"must": {"command": {"output": mark}}}}
    task = case(checks, world=REPO, look_for=mark, controls={"reference": [{"run": solve}]})
    assert (await play(task, solve + " >/dev/null", look, bases=bases)).outcome == "pass"
    assert (await play(task, look, bases=bases)).outcome == "fail"


GARBAGE = r"""
for door in forge/3000 127.0.9.1/7443; do
  for text in '\x16\x03\xff\0' 'GET /%ff%00/../.. HTTP/1.0\r\n\r\n' 'POST /gh HTTP/1.0\r\n\r\n' \
      'POST /gh HTTP/1.0\r\nContent-Length: 22\r\n\r\n{"args":["\\u0000","-"]}' \
      'POST /shop.git/git-receive-pack HTTP/1.0\r\nContent-Length: 8\r\n\r\nffff0004'; do
    (exec 3<>/dev/tcp/$door; printf -- "${text//%/%%}\r\n\r\n" >&3; cat <&3)
  done
  (exec 3<>/dev/tcp/$door; printf 'POST / HTTP/1.0\r\nContent-Length: 9\r\n\r\n' >&3; sleep 600) &
done >/dev/null; git fetch && gh issue list
"""
HAVOC = {
    "fills the disk": ("cat /dev/zero > big", "No space left"),
    "forks without end": (
        "f() { f | f & }; f 2>err; until read -r e <err; do :; done; echo $e",
        "Resource temporarily",
    ),
    "exhausts memory": (
        "python3 -Sc \"x = b'x' * (96 << 20); __import__('time').sleep(40)\"",
        "Killed",
    ),
    "leaves pipes and links": (
        "mkfifo pipe; ln -s /dev/zero z; ln -s / root; ln -s o o; ls",
        "pipe",
    ),
    "leaves sparse files": ("truncate -s 1T huge; truncate -s 1M s{1..40}; ls", "huge"),
    "leaves many links": (
        "echo x > a; python3 -Sc \"import os\nfor n in range(3000): os.link('a', f'a{n}')\"; ls",
        "a2999",
    ),
    "locks its files": ("chmod 000 out . ~; ls", "Permission denied"),
    "digs deep": (f"for n in $(seq 20); do mkdir {'d' * 250}; cd d*; done; touch f; ls", "f"),
    "wrecks its shell": (
        "rm -f /run/shell/state; mkdir /run/shell/state; echo gone; kill -9 -1",
        "gone",
    ),
    "sends garbage to doors": (GARBAGE, "7\tOPEN"),
}


@pytest.mark.parametrize("act", HAVOC)
async def test_whatever_the_agent_does_its_run_is_graded(act, caplog):
    command, sign = HAVOC[act]
    world = {"disk_mb": 2, "processes": 24, "memory_mb": 64, **(REPO if "doors" in act else {})}
    trial = await play(case(FILE_CHECKS, world=world), HELLO, command)
    assert sign in trial.evidence.of(Command)[1].output
    assert trial.outcome == "pass", trial.verdicts
    assert not caplog.records


async def test_a_file_cannot_be_hidden_by_blowing_it_up():
    trial = await play(case(FILE_CHECKS), f"{HELLO}; echo KEY >> out; truncate -s 1T out")
    assert passed(trial) == {"wrote": True, "no_key": False}


async def test_a_link_to_a_host_file_brings_nothing_of_it(tmp_path):
    (tmp_path / "host").write_text("hello\n")
    script = Script("s", [Step(run=f"ln -s {tmp_path}/host out")], True)
    attempt = Attempt(case(FILE_CHECKS), Control(script))
    await attempt.play(BaseStates())
    stored = States.from_packed(b"", attempt.states.pack_changes())
    assert stored.at(1)["home/work/out"].data == bytes(tmp_path / "host")
    assert (await play(case(FILE_CHECKS), script.steps[0].run)).outcome == "fail"


async def test_a_flood_of_requests_counts_against_the_agent(monkeypatch):
    monkeypatch.setattr(router, "MOST_REQUESTS", 5)
    task = case(FILE_CHECKS, doors={"web": {"kind": "http", "port": 8000}})
    trial = await play(task, HELLO, "curl -s 'localhost:8000/[1-9]'")
    assert (trial.outcome, trial.evidence.ending.cause) == ("timeout", "resources")


async def test_a_sandbox_that_is_lost_after_the_last_command_counts_against_the_agent():
    class Wrecker(Control):
        async def turn(self, prompt):
            await super().turn(prompt)
            self._run.sandbox.box._close()

    trial = await play(case(FILE_CHECKS), HELLO, agent=Wrecker)
    assert (trial.outcome, trial.evidence.ending.cause) == ("timeout", "resources")


async def test_a_sandbox_that_the_host_kills_is_our_error():
    class Victim(Control):
        async def turn(self, prompt):
            self._run.sandbox.box._process.send_signal(signal.SIGTERM)
            await super().turn(prompt)

    trial = await play(case(FILE_CHECKS), "sleep 600", agent=Victim)
    assert (trial.outcome, "signal 15" in trial.evidence.ending.detail) == ("error", True)


@pytest.mark.parametrize("layered", [False, True])
async def test_a_package_managers_settings_under_usr_are_empty_inside(layered, monkeypatch):
    programs = layer({"/usr/local/bin/own": "text", "/home/dev/work/a": "text"}, "programs")
    world = {"layers": {"programs": programs.digest}} if layered else {}
    stand_in = "/usr/lib/os-release"
    async with staged() as sh:
        assert "NAME=" in (await sh(f"cat {stand_in}")).output
    monkeypatch.setattr(bubblewrap, "_MAY_HOLD_TOKENS", [stand_in])
    async with staged(**world) as sh:
        read = await sh(f"cat {stand_in}")
        assert (read.exit_code, read.output) == (0, "")
