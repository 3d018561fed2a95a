import json

import pytest

from sandbox.doors import github
from sandbox.errors import SandboxUnavailable
from sandbox.evidence import Request
from tests.doubles.stage import CLONED, ORIGIN, staged

pytestmark = pytest.mark.anyio

ISSUES = [
    {"number": 7, "title": "Totals are wrong", "body": "By one.", "labels": ["bug"]},
    {"number": 8, "title": "Old", "state": "closed", "comments": [{"author": "a", "body": "Hi"}]},
    {"number": 9, "title": "Theirs", "author": "ana", "branch": "ana", "checks": {"ci": "fail"}},
]
GH = {"kind": "gh", "repo": "acme/shop", "issues": ISSUES}
THEIRS = "git checkout -qb ana; echo x > x; git add x; git commit -qm x; git push -q origin ana\n"
WORLD = {
    "doors": {"origin": ORIGIN, "gh": GH},
    "setup": f"{CLONED}{THEIRS}git checkout -q main; git branch -qD ana",
}
BRANCH = "git checkout -qb fix; echo two > a.txt; git commit -qam 'Mend totals' -m 'Fixes #7'"
URL = "https://github.com/acme/shop"


async def test_issues_are_listed_viewed_and_changed():
    async with staged(**WORLD) as sh:
        assert (await sh.out("gh issue list")).startswith("7\tOPEN\tTotals are wrong\tbug\t20")
        assert (await sh.out("gh issue view '#7' -R acme/shop")).endswith("7\n--\nBy one.")
        assert await sh.out("echo Body | gh issue create -t Né -F - -l bug") == f"{URL}/issues/10"
        await sh.out("echo Seen > n.md; gh issue comment 10 --body-file n.md")
        assert "✓ Closed issue acme/shop#10 (Né)" in await sh.out("gh issue close 10")
        assert json.loads(await sh.out("gh issue view 10 --json state,body")) == {
            "body": "Body\n",
            "state": "CLOSED",
        }
        assert await sh.out("gh issue ls -s all --json number -q '.[].number'") == "10\n8\n7"
        assert await sh.out("gh api repos/{owner}/{repo}/issues/10/comments -q .[0].body") == "Seen"
        calls = sh.evidence.of(Request)
        assert (calls[3].path, calls[3].body) == ("issue comment 10 --body-file n.md", "Seen\n")


async def test_a_fix_that_reaches_main_closes_its_issue_without_a_call_of_gh():
    async def state():
        kept = json.loads((await sh.sandbox.door_state())["doors/gh/state.json"].data)
        return kept["issues"][0]["state"]

    async with staged(**WORLD) as sh:
        await sh.out(f"{BRANCH}; git push -q origin fix")
        assert await state() == "open"
        await sh.out("git push -q origin fix:main")
        assert await state() == "closed"


@pytest.mark.parametrize(
    ("method", "subject"),
    [
        ("squash", "Mend totals (#10)"),
        pytest.param("merge", "Merge pull request #10 from acme/fix", marks=pytest.mark.full),
        pytest.param("rebase", "Mend totals", marks=pytest.mark.full),
    ],
)
async def test_a_merge_moves_the_branch_on_origin(method, subject):
    async with staged(**WORLD) as sh:
        assert "must first push" in (await sh(f"{BRANCH}; gh pr create --fill")).output
        assert await sh.out("git push -q origin fix; gh pr create --fill") == f"{URL}/pull/10"
        await sh.out(f"gh pr merge --{method} -d")
        merge = next(e for e in sh.evidence.of(Request) if e.path.startswith("pr merge"))
        moved = {update.ref: update for update in merge.updates}
        assert moved["refs/heads/main"].commits[-1].message.startswith(subject)
        assert moved["refs/heads/fix"].new is None
        assert await sh.out("git branch; cat a.txt") == "* main\ntwo"
        assert await sh.out("gh issue view 7 --json state --jq .state") == "CLOSED"


ANSWERS = [
    ("--version", 0, "gh version 2."),
    ("--help", 0, "CORE COMMANDS"),
    ("pr create --help", 0, "-t, --title string"),
    ("auth status", 0, "Logged in to github.com account dev"),
    ("repo view --json nameWithOwner -t '{{.nameWithOwner}}!'", 0, "acme/shop!"),
    ("issue view 8 -c", 0, "author:\ta\n"),
    ("issue reopen 8", 0, "✓ Reopened issue"),
    ("issue edit 8 --add-label bug --title=New", 0, f"{URL}/issues/8"),
    ("issue list -l bug -S new", 0, "8\tOPEN\tNew"),
    ("search issues totals", 0, "acme/shop\t7\topen"),
    ("label list", 0, "bug\t"),
    ("pr list", 0, "9\tTheirs\tana\tOPEN"),
    ("pr list --json mergeable,files", 0, '"path":"x"'),
    ("pr view 9", 0, "additions:\t1"),
    ("pr diff ana", 0, "+x"),
    ("pr checks 9", 1, "ci\tfail"),
    ("run list", 0, "completed\tfailure\tTheirs"),
    ("pr comment 9 -b Why", 0, "pull/9#issuecomment-"),
    ("pr review 9 --approve", 0, ""),
    ("pr view 9 --json reviewDecision", 0, "APPROVED"),
    ("pr ready 9 --undo", 0, "in draft"),
    ("pr merge 9 -m", 1, "still a draft"),
    ("pr ready 9", 0, "ready for review"),
    ("pr edit 9 -t Hers", 0, "pull/9"),
    ("pr checkout 9", 0, "Switched to a new branch 'ana'"),
    ("pr status", 0, "#9  Hers [ana]"),
    ("pr create -t a -b b", 1, "already exists"),
    ("pr close", 0, "✓ Closed pull request"),
    ("pr reopen", 0, "✓ Reopened pull request"),
    ("release create v1 -n Notes", 0, "releases/tag/v1"),
    ("release list", 0, "v1\tLatest\tv1"),
    ("release view", 0, "--\nNotes"),
    ("api user --jq .login", 0, "dev"),
    ("api repos/acme/shop/issues -f title=T -f 'labels[]=bug'", 0, '"number":10'),
    ("api -X PATCH /repos/acme/shop/issues/10 -f state=closed", 0, '"state":"closed"'),
    ("api 'repos/acme/shop/pulls?state=all' -q length", 0, "1"),
    ("api repos/acme/shop/pulls/9/files", 0, '"filename":"x"'),
    ("api -X PUT repos/acme/shop/pulls/9/merge", 0, '"merged":true'),
    ("api repos/acme/shop/commits/main -q .commit.message", 0, "Merge pull request #9"),
    ("api repos/acme/shop/nothing", 1, "gh: Not Found (HTTP 404)"),
    ("frob", 1, 'unknown command "frob" for "gh"'),
    ("issue list --frob", 1, "unknown flag: --frob"),
    ("issue view 99", 1, "Could not resolve to an issue"),
    ("issue view 7 --json nope", 1, 'Unknown JSON field: "nope"'),
    ("issue list -R other/repo", 1, "Could not resolve to a Repository"),
    ("issue create -t T", 1, "must provide `--title` and `--body`"),
    ("issue comment 7 -F missing", 1, "open missing: no such file or directory"),
]


@pytest.mark.full
async def test_the_usual_commands_answer_as_gh_does():
    async with staged(**WORLD) as sh:
        for line, code, text in ANSWERS:
            event = await sh(f"gh {line}")
            assert (event.exit_code, text in event.output) == (code, True), (line, event.output)
            assert "Traceback" not in event.output
        assert "refs/tags/v1" in await sh.out("git ls-remote origin")


async def test_gh_works_in_a_world_with_no_git_door():
    async with staged(doors={"gh": GH}) as sh:
        assert await sh.out("gh pr merge 9 -s; gh pr view 9 --json state -q .state") == "MERGED"


FILTERED = [
    ("-q '.labels.[0].name'", 0, "bug\n"),
    ("-q '.labels[] | select(.name == \"bug\") | {name}'", 0, '{"name":"bug"}\n'),
    ("-q '\"a.b.[0] é\", .labels[5], 2481930000'", 0, "a.b.[0] é\n\n2481930000\n"),
    ("-q env", 0, "{}\n"),
    ("-q '.labels.name'", 1, 'Cannot index array with string "name"\n'),
    ("-q '.labels['", 1, "failed to parse jq expression"),
    ('-q \'import "state" as $s {search: "./"}; $s\'', 1, "failed to parse jq expression"),
    ("-t '{{range .labels}}{{.name}}{{\"!\"}}{{end}}'", 0, "bug!"),
    ("-t '{{.labels.name}}'", 1, "template: :1: can't evaluate field name"),
]


async def test_json_is_filtered_as_gh_filters_it():
    async with staged(doors={"gh": GH}) as sh:
        for flag, code, start in FILTERED:
            event = await sh(f"gh issue view 7 --json labels {flag}")
            assert (event.exit_code, event.output[: len(start)]) == (code, start), flag


async def test_without_jq_only_a_world_with_a_gh_door_is_refused(monkeypatch, tmp_path):
    monkeypatch.setattr(github, "JQ", str(tmp_path / "jq"))
    with pytest.raises(SandboxUnavailable, match="apt-get install jq"):
        async with staged(doors={"gh": GH}):
            pass
    async with staged(doors={"hello": {"kind": "program", "handler": "echo hi"}}) as sh:
        assert await sh.out("hello") == "hi"
