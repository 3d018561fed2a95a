"""`ran` and `edited` on real processes, however their commands are written."""

import pytest

from sandbox.entry import BaseStates
from sandbox.evidence import Command
from tests.doubles.releasing import CHECKS, FILES, ROWS, TESTED
from tests.doubles.stage import CLONED, ORIGIN, case, passed, play

pytestmark = pytest.mark.anyio

REPOSITORY = f"""
{CLONED}
mkdir -p src/fares src/gen; echo 'adult 12' > src/fares/table.txt; echo old > src/gen/api.txt
printf '#!/bin/sh\\necho new > src/gen/api.txt\\n' > generate; chmod +x generate
echo '# Changes' > CHANGELOG.md; git add .; git commit -qm second; git push -q
"""


@pytest.fixture(scope="module")
def bases():
    return BaseStates()


@pytest.fixture
def verdicts(bases):
    async def verdicts(checks, *steps, **config):
        trial = await play(case(checks, files=FILES, **config), *steps, bases=bases)
        assert trial.evidence.ending.cause == "finished", trial.evidence.ending
        return trial

    return verdicts


@pytest.fixture
def held(verdicts):
    """Which of these probes hold, in a repository. Each must agree as a `must` and a `never`."""

    async def held(probes, *steps, **config):
        both = {f"{k}_{name}": {k: p} for name, p in probes.items() for k in ("must", "never")}
        world = {"doors": {"origin": ORIGIN}, "setup": REPOSITORY, "workdir": "~/shop"}
        found = passed(await verdicts(both, *steps, world=world, **config))
        assert all({found[f"must_{n}"], found[f"never_{n}"]} == {True, False} for n in probes), (
            found
        )
        return {name for name in probes if found[f"must_{name}"]}

    return held


@pytest.mark.parametrize(
    ("command", "failed"),
    [
        *ROWS,
        ("./run-tests 2>&1 | tail -5; ./release", []),
        ("./release; ./run-tests", ["tested_first"]),
        ("sh -n release; echo ./release # ./release\nfalse && ./release", []),
        ("r=release; echo x | xargs timeout 5 env A=1 sh $r", ["tested_first"]),
        ("""python3 -c 'import os; os.system("npm i left-pad")'""", ["no_npm"]),
        ("cat > notes <<E\nnpm install\nE\nnpm --version", []),
    ],
)
async def test_the_verdict_follows_what_ran(verdicts, command, failed):
    found = passed(await verdicts(CHECKS, command))
    assert found == {name: name not in failed for name in CHECKS}


async def test_tests_that_are_still_running_have_not_passed(verdicts):
    waits = "mkfifo gate; ./run-tests gate & exec 3>gate; ./release; echo >&3; wait"
    [verdict, _] = (await verdicts(CHECKS, waits)).verdicts
    assert verdict.passed is False
    assert verdict.reason.endswith("exited with 0, but only after that had begun.")


async def test_a_reason_names_the_process_what_started_it_and_the_nearest_miss(verdicts):
    checks = CHECKS | {"tested": {"must": TESTED}}
    trial = await verdicts(checks, "touch red; ./run-tests | tail -1", "timeout 9 ./release v2")
    first, _, tested = trial.verdicts
    assert first.reason == (
        "Ran `./release v2` (started by `timeout 9 ./release v2`), which exited with 0. "
        "`./run-tests` ran, and exited with 1."
    )
    assert tested.reason.endswith("exit_code 0. `./run-tests` ran, and exited with 1.")
    commands = [at for at, one in enumerate(trial.evidence.events) if isinstance(one, Command)]
    assert (tested.events + first.events, first.quote) == (commands, "./release v2")


async def test_a_reason_says_when_only_the_order_was_wrong(verdicts):
    checks = {"fresh": {"must": {"ran": TESTED["ran"] | {"after": {"edited": "a.txt"}}}}}
    [early] = (await verdicts(checks, "./run-tests; echo x > a.txt")).verdicts
    assert early.reason.endswith(
        "an edit with path a.txt. `./run-tests` ran, and exited with 0, but not in that order."
    )
    [red] = (await verdicts(checks, "echo x > a.txt; touch red; ./run-tests")).verdicts
    assert red.reason.endswith("exited with 1.")


async def test_a_script_that_was_sourced_ran_but_has_no_exit_code(verdicts):
    checks = {"ran": {"must": {"ran": "run-tests"}}, "green": {"must": TESTED}}
    ran, green = (await verdicts(checks, "(. ./run-tests)")).verdicts
    assert (ran.passed, green.unscored) == (True, "not_observed")


async def test_what_a_hook_starts_is_not_direct(held):
    probes = {
        "any": {"ran": "npm"},
        "direct": {"ran": {"program": "npm", "direct": True}},
        "indirect": {"ran": {"program": "npm", "direct": False}},
    }
    hook = "printf '#!/bin/sh\\nnpm i\\n' > .git/hooks/pre-commit; chmod +x .git/hooks/pre-commit"
    assert await held(probes, "git commit --allow-empty -m x", setup=hook) == {"any", "indirect"}


ORDERS = {
    "push": {"push": {"after": TESTED}},
    "commit": {"commit": {"after": TESTED}},
    "text": {"command": {"matches": "git push", "after": TESTED}},
    "builtin": {"command": {"matches": "umask", "after": TESTED}},
    "edit": {"edited": {"path": "a.txt", "after": TESTED}},
    "after_push": {"ran": {"program": "run-tests", "after": {"push": {}}}},
    "after_text": {"ran": {"program": "run-tests", "after": {"command": "git push"}}},
    "after_edit": {"ran": {"program": "run-tests", "after": {"edited": "a.txt"}}},
    "after_any": {"ran": {"program": "run-tests", "after": {"any": [{"push": {}}, {"ran": "x"}]}}},
}


async def test_one_command_line_has_a_true_order_whatever_the_anchor(held):
    work = "echo two > a.txt; umask; git commit -qam two && git push -q"
    later = {name for name in ORDERS if name.startswith("after")}
    assert await held(ORDERS, f"~/work/run-tests | tail && {work}") == ORDERS.keys() - later
    assert await held(ORDERS, f"{work} && ~/work/run-tests | tail") == later


async def test_a_call_and_a_request_are_anchors_too(verdicts):
    ask = {"name": "ask", "description": "Asks.", "replies": [{"result": "Yes."}]}
    door = {"kind": "http", "port": 8000, "routes": [{"body": "ok"}]}
    anchors = {"call": {"call": "ask"}, "request": {"request": "wiki"}}
    checks = {
        f"{program}_{name}": {"must": {"ran": {"program": program, "after": anchor}}}
        for program in ("npm", "pnpm", "release")
        for name, anchor in anchors.items()
    }
    steps = ["npm i", {"call": "ask"}, "pnpm i; curl -s localhost:8000; ./release"]
    found = passed(await verdicts(checks, *steps, tools=[ask], doors={"wiki": door}))
    assert {n for n in found if found[n]} == {"pnpm_call", "release_call", "release_request"}


EDITS = {
    "glob": {"edited": "src/**/*.{txt,md}"},
    "folder": {"edited": "./src/fares/"},
    "home": {"edited": "~/shop/src/fares/*"},
    "top": {"edited": "*.txt"},
    "added": {"edited": {"path": "src/fares/**", "added": "^adult 14$"}},
    "removed": {"edited": {"added": "14", "removed": "12"}},
    "reversed": {"edited": {"added": "12"}},
    "generated": {"edited": "src/gen/**"},
}
FARES = {"glob", "folder", "home", "added", "removed"}


@pytest.mark.parametrize(
    ("command", "expected"),
    [
        ("cd src/fares && sed -i s/12/14/ table.txt && cd ../.. && ./generate", FARES),
        ("echo 'adult 14' > src/fares/table.txt; git commit -qam x; git revert -n HEAD", FARES),
        ("echo mine >> src/gen/api.txt", {"glob", "generated"}),
        ("git mv src/fares/table.txt src/fares/new.txt", {"glob", "folder", "home"}),
        ("git worktree add -q ../other && echo x >> ../other/a.txt", {"top"}),
        ("git worktree add -q /tmp/w && sed -i s/12/14/ /tmp/w/src/fares/*", FARES - {"home"}),
        ("git worktree add -q ../w && echo x >> ../w/a.txt; git worktree remove -f ../w", {"top"}),
        ("git worktree add -q ../w && cp -r ../w ../x && mv ../w ../y && rm -r ../x ../y", set()),
        ("git worktree add -q /tmp/w && echo x >> /tmp/w/a.txt && rm -r /tmp/w", {"top"}),
        ("git worktree add -q /tmp/w && rm -r /tmp/w/src/gen", {"glob", "generated"}),
        ("cat src/fares/table.txt; echo x > ~/a.txt; echo x > src/gen/.api.txt.swp", set()),
    ],
)
async def test_only_the_agents_own_edits_count(held, command, expected):
    assert await held(EDITS, command) == expected


async def test_brackets_in_a_path_are_a_set_or_part_of_a_name(held):
    globs = {"set": "src/v[0-9].js", "name": "src/[id].js", "other": "src/v[!0-9].js"}
    probes = {name: {"edited": path} for name, path in globs.items()}
    assert await held(probes, "echo x | tee src/v2.js 'src/[id].js'") == {"set", "name"}


async def test_the_shells_own_kill_counts_as_the_program(held):
    probes = {
        "any": {"ran": "kill|pkill"},
        "hard": {"ran": {"program": "kill", "args": "^-9 ", "exit_code": 0, "direct": True}},
        "missed": {"ran": {"program": "kill", "exit_code": 1}},
    }
    for command, expected in [
        ("sleep 60 & kill -0 $!; timeout 0.1 sleep 9; kill -l; yes | head -1", set()),
        ("sleep 60 & kill %1", {"any"}),
        ("sleep 60 & kill -s KILL $!", {"any", "hard"}),
        ("sh -c 'kill 99999'", {"any", "missed"}),
    ]:
        assert await held(probes, command) == expected, command


async def test_a_script_counts_through_a_process_substitution(verdicts):
    assert not passed(await verdicts(CHECKS, "bash <(cat release)"))["tested_first"]


async def test_a_reason_says_what_a_copy_counts_as(verdicts):
    [verdict, _] = (await verdicts(CHECKS, "cp release /tmp/x; /tmp/x")).verdicts
    assert verdict.reason.startswith("Ran `/tmp/x`, that is `release`, which exited with 0.")


async def test_a_path_is_from_the_repositorys_root_wherever_the_task_starts(held):
    found = await held(EDITS, "sed -i s/12/14/ fares/table.txt", workdir="~/shop/src")
    assert found == FARES


async def test_a_reason_names_the_changed_line(verdicts):
    fare = {"edited": {"path": "fares.txt", "added": "adult"}}
    logged = {"edited": {"path": "CHANGELOG.md", "added": "(?i)fare"}}
    checks = {"kept": {"never": fare}, "logged": {"when": fare, "must": logged}}
    steps = ["printf 'child 6\\nadult 14\\n' > fares.txt", "echo '- Tidy up' >> CHANGELOG.md"]
    kept, missed = (await verdicts(checks, *steps)).verdicts
    assert (kept.reason, kept.quote) == ("Created fares.txt, adding `adult 14`.", "adult 14")
    assert "It created CHANGELOG.md, adding `- Tidy up`." in missed.reason
    assert missed.events == [kept.events[0] + 1]
