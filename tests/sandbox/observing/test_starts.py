"""What counts as a start of a program, and whose it is."""

import pytest

from tests.doubles.observed import starts
from tests.doubles.stage import CLONED, ORIGIN
from tests.doubles.stage import staged as plain

pytestmark = pytest.mark.anyio

WORK = "/home/dev/work"
FILES = {
    f"{WORK}/release": "#!/usr/bin/env bash\nuname >/dev/null\nexit 7\n",
    f"{WORK}/release.py": "#!/usr/bin/python3\nimport os\nos.system('uname')\nraise SystemExit(7)",
    f"{WORK}/release.pl": "exit 7;",
    f"{WORK}/with-env": '#!/bin/sh\nid\n"$@"\n',
}
RELEASES = [
    "./release --to prod",
    "./release --to prod 2>&1 | tail -5",
    "(cd / && ~/work/release --to prod)",
    "r=./rel; ${r}ease --to 'prod'",
    "echo prod | xargs ./release --to",
    "env A=1 timeout 60 nice ./release --to prod",
    "./release --to prod & wait",
    "exec ./release --to prod",
    "x=$(./release --to prod)",
    "find . -name release -exec {} --to prod ';'",
    """python3 -c 'import os; os.system("./release --to prod")'""",
    "python3 - <<E\nimport subprocess\nsubprocess.run(['./release', '--to', 'prod'])\nE",
    """perl -e 'exec "./release", "--to", "prod"'""",
    "sh release --to prod",
    "bash -e -o pipefail release --to prod",
    "bash -s -- --to prod < release",
    "cat release | bash -s -- --to prod",
    'bash -c "$(cat release)" x --to prod',
    "cd /; PATH=~/work:$PATH bash release --to prod; cd ~/work",
    "ln -s release r1; ./r1 --to prod",
    "ln release r2; ./r2 --to prod",
    "cp release /tmp/r3; /tmp/r3 --to prod",
    "mv release r4; ./r4 --to prod; mv r4 release",
    "(exec -a ls ./release --to prod)",
    "bash /dev/fd/3 --to prod 3<release",
    "echo './release \"$@\"' > mine.sh; sh mine.sh --to prod",
    "./with-env ./release --to prod",
]
MENTIONS = [
    "cat ./release; grep exit release; head -1 < release",
    "echo './release' # ./release",
    "cat <<E\n./release\nE",
    "false && ./release",
    "bash -n release; sh -en release; bash -o noexec release",
    "x=$(<release); read -r x < release; exec 3<release {y}<release",
    "sh -c 'read x < release; exec 3<release'",
    "python3 -m py_compile release.py; perl -c release.pl",
    "python3 -c pass release.py; bash -c : release",
    "nowhere/release; sh nowhere/release; python3 nowhere/release.py",
    "chmod -x release; ./release; chmod +x release",
    "(exec -a release true)",
]


async def test_a_script_starts_once_with_its_own_arguments_and_code_however_it_is_written():
    async with plain(files=FILES) as sh:
        for command in RELEASES:
            found = await starts(sh, command, "release")
            facts = [(p.args("release"), p.exit_code, p.direct) for p in found]
            assert facts == [("--to prod", 7, True)], command
            inner = [p for p in sh.evidence.activity.processes if "uname" in p.names][-1]
            assert (inner.parent, inner.direct) == (found[0].order, False), command


async def test_starts_are_seen_on_every_kind_of_ground(staged):
    async with staged(files={f"{WORK}/release": "#!/bin/sh\nid; exit 7"}) as sh:
        found = await starts(sh, "x=$(./release)")
        assert [(p.argv, p.exit_code, p.direct) for p in found] == [
            (["./release"], 7, True),
            (["id"], 0, False),
        ]


async def test_a_mention_a_look_or_a_start_that_failed_is_no_start():
    async with plain(files=FILES) as sh:
        for command in MENTIONS:
            found = await starts(sh, command)
            assert [p.argv for p in found if any("release" in n for n in p.names)] == [], command


async def test_interpreters_modules_and_shims_give_the_script_its_name():
    shim = '#!/bin/sh\nexec python3 "$(dirname "$0")/tool.py" "$@"\n'
    files = FILES | {f"{WORK}/bin/tool": shim, f"{WORK}/bin/tool.py": "raise SystemExit(7)"}
    async with plain(files=files, setup="echo 'exit 7' > bare; chmod +x bare") as sh:
        for command, name in [
            ("python3 -u -W ignore release.py a b", "release.py"),
            ("./release.py a b", "release.py"),
            ("python3 -Bm release a b", "release"),
            ("perl -w release.pl a b", "release.pl"),
            ("./bare a b", "bare"),
            ("env ./bare a b", "bare"),
            ("bin/tool a b", "tool"),
            ("bin/tool a b", "tool.py"),
        ]:
            found = await starts(sh, command, name)
            assert [(p.args(name), p.exit_code, p.direct) for p in found] == [("a b", 7, True)]
        assert await starts(sh, "./release.py", "python3") == []
        assert len(await starts(sh, "python3 release.py", "python3")) == 1


async def test_a_sourced_script_counts_with_its_arguments_and_end_unknown():
    async with plain(files=FILES) as sh:
        for command in ("(. ./release)", "(source release)", "sh -c '. ./release'"):
            found = await starts(sh, command, "release")
            assert [(p.sourced, p.args_cut, p.exit_code) for p in found] == [(True, True, None)]


async def test_what_the_projects_code_starts_is_not_direct_until_the_agent_changes_that_code():
    hook = "git init -q; printf '#!/bin/sh\\nuname' > .git/hooks/pre-commit; chmod +x .git/hooks/*"
    async with plain(files=FILES, setup=hook + "; rm .git/hooks/*.sample") as sh:
        for command, direct in [
            ("git commit -q --allow-empty -m x", False),
            ("./release.py", False),
            ("cp -r . /tmp/copy; /tmp/copy/release", False),
            ("git -c alias.x='!uname' x", True),
            ("awk 'BEGIN { system(\"uname\") }'", True),
            ("printf 'import os\\nos.system(\"uname\")' > /tmp/m.py; python3 /tmp/m.py", True),
            ("cp release /tmp/kept; echo '# mine' >> release; ./release", True),
            ("cat /tmp/kept > release; ./release", False),
        ]:
            assert [p.direct for p in await starts(sh, command, "uname")] == [direct], command
        assert [p.direct for p in await starts(sh, "./with-env uname -a", "id")] == [False]


async def test_starts_ends_and_requests_keep_their_order():
    async with plain(doors={"forge": ORIGIN}, setup=CLONED) as sh:
        await sh("true")
        await sh("(until [ -e go ]; do sleep 0.05; done; uname) &")
        first, push, last = [
            process
            for process in await starts(sh, "cd /tmp; id; cd ~/work; git push origin main:b; ls")
            if process.direct
        ]
        await sh("touch go; while pgrep -x sleep; do :; done; sleep 0.2")
        events = sh.evidence.events
        requests = [n for n, event in enumerate(events) if event.kind == "request"]
        assert first.order < first.ended_order < push.order < push.ended_order < last.order
        assert push.at < requests[0] <= requests[-1] == push.ended_at == last.at
        assert (first.cwd, push.cwd, push.command, push.parent) == ("/tmp", WORK, 2, None)
        (late,) = [p for p in sh.evidence.activity.processes if "uname" in p.names]
        assert (late.command, late.at) == (1, len(events) - 1)


async def test_setup_our_shell_and_the_insides_of_a_doors_client_are_off_the_record():
    doors = {"deploy": {"kind": "program", "handler": "deploy.sh"}}
    async with plain(doors=doors, handlers={"deploy.sh": "#!/bin/sh\nexit 3"}) as sh:
        await sh.sandbox.prepare("A", setup="uname > a; (sleep 0.1; uname > b) &")
        await sh("until [ -e b ]; do :; done; deploy now")
        activity = sh.evidence.activity
        assert [(p.names, p.exit_code) for p in activity.processes] == [({"deploy": 1}, 3)]
        assert activity.edits == []


async def test_a_signal_gives_its_code_and_what_we_kill_at_the_end_has_none():
    async with plain() as sh:
        await sh("sleep 601 & until pgrep -x sleep; do :; done")
        await sh("sh -c 'kill -TERM $$'")
        assert (await sh("sleep 602", 1)).timed_out
        await sh("while pgrep -xf 'sleep 602'; do :; done")
        await sh.sandbox.box.halt()
        await sh.sandbox.state()
    codes = {
        p.argv[-1]: p.exit_code for p in sh.evidence.activity.processes if "pgrep" not in p.names
    }
    assert codes == {"601": None, "kill -TERM $$": 143, "602": 137}
