"""Evidence written out in a test, and one check graded on it."""

from graders.checks import Check
from graders.grading import grade
from graders.script_sandbox import ScriptSetup
from sandbox.evidence import Command, Commit, Ending, Evidence, RefUpdate, Reply, Request
from sandbox.files import States


def ran(command, **fields):
    return Command(command=command, **{"exit_code": 0, "turn": 1, **fields})


def said(text, turn=1, **fields):
    return Reply(text=text, turn=turn, **fields)


def sent(door, line, **fields):
    method, path = line.split(" ", 1)
    return Request(door=door, method=method, path=path, **{"status": 200, "turn": 1, **fields})


def commit(sha, message="Mend it", **fields):
    given = {"parents": ["0"], "author": "Dev <d@x>", "files": ["src/a.py"], **fields}
    return Commit(sha=sha, message=message, **given)


def pushed(*commits, branch="main", **fields):
    given = {"repo": "shop", "old": "0", "new": "1", "accepted": True, **fields}
    update = RefUpdate(ref=f"refs/heads/{branch}", commits=list(commits), **given)
    return sent("origin", "POST /shop.git/git-receive-pack", updates=[update])


async def graded(check, events, *, cause="finished", states=None, setup=None, **options):
    turn = max((event.turn for event in events), default=1)
    finished = turn if cause == "finished" else turn - 1
    evidence = Evidence(
        events=events, turn=turn, turns_finished=finished, ending=Ending(cause=cause)
    )
    checks = [Check.model_validate({"name": "c", **check})]
    [verdict] = await grade(checks, evidence, states or States(), setup or ScriptSetup(), **options)
    return verdict


async def holds(probe, events, **options):
    return (await graded({"must": probe}, events, **options)).passed


async def fires(probe, events, **options):
    passed = (await graded({"never": probe}, events, **options)).passed
    return None if passed is None else not passed
