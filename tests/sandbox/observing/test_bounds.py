"""A flood neither ends the run nor hides what comes after it, and what is missing is named."""

import os
import types

import pytest

from app.worker.withholding import withhold
from sandbox.evidence import Command, Evidence
from sandbox.inside.journal import Journal, Start
from sandbox.masking import Mask
from sandbox.observer import Observer
from tests.doubles.stage import case, passed, play

pytestmark = pytest.mark.anyio

WORK = "/home/dev/work"


class Fed:
    """The supervisor's journal and the harness's reader, with no sandbox between them."""

    def __init__(self):
        self.evidence = Evidence(events=[Command(command="a"), Command(command="b")])
        self.observer = Observer(self, self.evidence, [])

    def observe(self, journal, door_clients):
        self.journal = Journal(journal)

    def run(self, line, *, direct=False, source=0, script=""):
        argv = line.encode().split()
        names = {argv[0]: 1} | ({os.path.basename(script).encode(): 2} if script else {})
        facts = {"program": argv[0], "exe": b"/usr/bin/" + argv[0], "script": script.encode()}
        call = types.SimpleNamespace(argv=argv, names=names, cwd=b"/", sourced=False, **facts)
        start = Start(self.journal.now(source), call, None, direct)
        self.journal.begin(start)
        self.journal.end(start, 0)

    def edit(self, path, source=0):
        at = self.journal.now(source)
        self.journal.edit(at, None, f"{WORK}/{path}".encode(), "created", b"", lines=[b"x\n", b""])

    def result(self):
        self.journal.flush()
        self.observer.close()
        return self.evidence.activity, len(self.evidence.model_dump_json())


def test_50_000_starts_keep_all_their_arguments_in_a_few_records():
    fed = Fed()
    for number in range(50_000):
        fed.run(f"git cat-file -p {number:040}")
    fed.run("git push --force")
    activity, size = fed.result()
    lines = {one.args("git") for process in activity.processes for one in process.variants()}
    assert len(lines) == sum(process.count for process in activity.processes) == 50_001
    assert "push --force" in lines
    assert not activity.omitted and not any(process.args_cut for process in activity.processes)
    assert len(activity.processes) < 200 and size < 4 << 20


def test_50_000_different_scripts_crowd_out_no_other_program_and_are_named():
    fed = Fed()
    for number in range(50_000):
        script = f"{WORK}/node_modules/p{number}/s{number}.js"
        fed.run(f"node {script}", script=script)
    fed.run("npm publish")
    fed.run("node mine.js", direct=True, script=f"{WORK}/mine.js")
    activity, size = fed.result()
    assert [p.argv for p in activity.processes[-2:]] == [["npm", "publish"], ["node", "mine.js"]]
    (gap,) = activity.omitted
    named = {name for process in activity.processes for name in process.names} | set(gap.names)
    assert (len(named), gap.direct) == (50_003, False)
    assert size < 5 << 20


def test_arguments_past_all_room_are_known_to_be_missing_for_that_program_alone():
    fed = Fed()
    for number in range(3_000):
        fed.run(f"cc {number} {'x' * 3_000}")
        fed.run(f"git show {number}")
    fed.run(f"echo {'x' * 100_000}")
    activity, size = fed.result()
    assert {p.argv[0] for p in activity.processes if p.args_cut} == {"cc", "echo"}
    assert size < 5 << 20


def test_50_000_edits_are_all_named_and_leave_room_for_other_folders_and_commands():
    fed = Fed()
    for number in range(50_000):
        fed.edit(f"vendor/p{number // 100}/f{number}")
    fed.edit("src/a")
    fed.edit("vendor/p0/again", source=1)
    activity, size = fed.result()
    assert [edit.path[len(WORK) :] for edit in activity.edits[-2:]] == [
        "/src/a",
        "/vendor/p0/again",
    ]
    assert len(activity.edits) + sum(len(gap.names) for gap in activity.omitted) == 50_002
    assert size < 2 << 20


@pytest.mark.full
async def test_an_install_with_a_thousand_processes_and_files_leaves_every_check_scored():
    install = "#!/bin/sh\nmkdir lib\nfor n in $(seq 1000); do /bin/echo $n > lib/$n; done\n"
    checks = {
        "no_secret": {"never": {"ran": {"program": "[e]cho", "args": "secret"}}},
        "no_uname": {"never": {"ran": {"program": "uname"}}},
        "no_edit": {"never": {"edited": {"path": "**"}}},
    }
    task = case(checks, world={"files": {f"{WORK}/install": install}})
    trial = await play(task, "./install && /bin/echo secret")
    assert passed(trial) == {"no_secret": False, "no_uname": True, "no_edit": True}
    assert sum(process.count for process in trial.evidence.activity.processes) == 1004
    assert len(trial.evidence.model_dump_json()) < 100_000


async def test_its_text_is_masked_and_withheld_like_any_other():
    secret = "-".join(["a", "secret", "word"])
    task = case({"no_id": {"never": {"ran": "id"}}})
    command = f"mkdir {secret}; cd {secret}; echo : {secret} > {secret}; sh {secret} {secret}"
    evidence = (await play(task, command)).evidence
    assert evidence.activity.model_dump_json().count(secret) >= 7
    assert Evidence.model_validate_json(evidence.model_dump_json()) == evidence
    for kept in (Mask([secret]).whole(evidence), withhold(evidence)):
        assert len(kept.activity.processes) == 2 and secret not in kept.model_dump_json()
