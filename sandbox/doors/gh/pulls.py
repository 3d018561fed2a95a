"""`gh pr`."""

from __future__ import annotations

import os
from typing import Any

from sandbox.doors.gh import issues, merging
from sandbox.doors.gh.export import exported, heading, note, rows
from sandbox.doors.gh.flags import BODY, EXPORT, Args, GhError, Subcommands
from sandbox.doors.gh.hub import GitHubState, Item, now, then_git

COMMANDS = Subcommands()
CONCLUSIONS = {"pass": "SUCCESS", "fail": "FAILURE", "pending": ""}
_BRANCHES = "B/base= H/head= d/draft"
_NEW = f"{_BRANCHES} dry-run f/fill fill-first fill-verbose r/reviewer= no-maintainer-edit"
_CHECKS = f"watch fail-fast required i/interval= {EXPORT}"
_REVIEW = f"a/approve c/comment r/request-changes {BODY}"
_MERGE = f"m/merge r/rebase s/squash d/delete-branch admin auto t/subject= {BODY}"


def record(hub: GitHubState, item: Item) -> dict[str, Any]:
    files, merged = merging.files(hub, item), item["state"] == "merged"
    clash = item["state"] == "open" and merging.conflicts(hub, item)
    unstable = set(item["checks"].values()) - {"pass"}
    reviews = [{**review, "author": {"login": review["author"]}} for review in item["reviews"]]
    decided = [review["state"] for review in reviews if review["state"] != "COMMENTED"]
    return {
        **issues.record(hub, item),
        "additions": sum(file["additions"] for file in files),
        "autoMergeRequest": None,
        "baseRefName": merging.base(hub, item),
        "changedFiles": len(files),
        "commits": merging.commits(hub, item),
        "deletions": sum(file["deletions"] for file in files),
        "files": files,
        "headRefName": item["branch"],
        "headRefOid": merging.ends(hub, item)[1],
        "isCrossRepository": False,
        "isDraft": item.get("draft", False),
        "latestReviews": reviews[-1:],
        "mergeCommit": {"oid": item.get("merge_commit", "")} if merged else None,
        "mergeStateStatus": "DIRTY" if clash else "UNSTABLE" if unstable else "CLEAN",
        "mergeable": "UNKNOWN" if merged else "CONFLICTING" if clash else "MERGEABLE",
        "mergedAt": item["updated"] if merged else None,
        "mergedBy": {"login": hub.user} if merged else None,
        "reviewDecision": decided[-1] if decided else "",
        "reviewRequests": [],
        "reviews": reviews,
        "statusCheckRollup": [
            {
                "__typename": "CheckRun",
                "conclusion": CONCLUSIONS[result],
                "name": name,
                "status": "IN_PROGRESS" if result == "pending" else "COMPLETED",
            }
            for name, result in item["checks"].items()
        ],
    }


def run_id(item: Item, check: str) -> int:
    return 12_408_310_000 + 1_013 * int(item["number"]) + list(item["checks"]).index(check)


def review(hub: GitHubState, item: Item, state: str, body: str) -> None:
    if state != "COMMENTED" and item["author"] == hub.user:
        act = "approve" if state == "APPROVED" else "request changes on"
        raise GhError(
            f"failed to create review: GraphQL: Can not {act} your own pull request "
            "(addPullRequestReview)"
        )
    item["reviews"].append({"author": hub.user, "body": body, "state": state, "submittedAt": now()})


def _state(item: Item) -> str:
    return "DRAFT" if item.get("draft") and item["state"] == "open" else str(item["state"].upper())


@COMMANDS.add("pr list", "List pull requests in a repository", f"{issues.FILTERS} {_BRANCHES}")
def _list(hub: GitHubState, args: Args) -> None:
    found = [
        item
        for item in issues.filtered(hub, args, pulls=True)
        if args.get("base") in ("", merging.base(hub, item))
        and (item.get("draft") or not args.has("draft"))
    ]
    records = [record(hub, item) for item in [issues.blank(hub), *found] if args.has("json")]
    if not exported(args, records[1:], records[0] if records else None):
        rows([i["number"], i["title"], i["branch"], _state(i), i["created"]] for i in found)


@COMMANDS.add("pr view", "View a pull request", f"c/comments {EXPORT}")
def _view(hub: GitHubState, args: Args) -> None:
    item = issues.named(hub, args)
    data = record(hub, item)
    if exported(args, data):
        return None
    if args.has("comments"):
        return issues.show_comments(hub, item)
    reviewers = [f"{r['author']} ({r['state'].replace('_', ' ').title()})" for r in item["reviews"]]
    fields = {"title": item["title"], "state": _state(item), "author": item["author"]}
    fields |= {"labels": ", ".join(item["labels"]), "assignees": ", ".join(item["assignees"])}
    fields |= {"reviewers": ", ".join(reviewers), "projects": "", "milestone": ""}
    fields |= {name: data[name] for name in ("number", "url", "additions", "deletions")}
    return heading({**fields, "auto-merge": "disabled"}, item["body"])


@COMMANDS.add("pr create", "Create a pull request", f"{issues.NEW} {_NEW}")
def _create(hub: GitHubState, args: Args) -> None:
    title, body = args.get("title"), args.text()
    fill = args.has("fill", "fill-first", "fill-verbose")
    if not fill and (not title or body is None):
        raise args.misuse(
            "must provide `--title` and `--body` (or `--fill` or `fill-first` or `--fillverbose`) "
            "when not running interactively"
        )
    head = args.get("head", os.environ.get("BRANCH", "")).rpartition(":")[2]
    if not head:
        raise GhError("could not determine the current branch: not on any branch")
    if hub.folder and not hub.tip(head) and not args.has("head"):
        raise GhError(
            "aborted: you must first push the current branch to a remote, or use the --head flag"
        )
    item: Item = {"branch": head, "base": args.get("base", hub.default_branch)}
    merging.check_new(hub, item)
    made = merging.commits(hub, item)
    if len(made) == 1 or (made and args.has("fill-first")):
        filled = made[0]["messageHeadline"], made[0]["messageBody"]
    else:
        filled = head.replace("-", " "), "".join(f"- {c['messageHeadline']}\n" for c in made)
    item.update(title=title or filled[0], body=filled[1] if body is None else body)
    item.update(draft=args.has("draft"), **issues.new_fields(hub, args))
    if args.has("dry-run"):
        print("Would have created a Pull Request with:")
        return heading({"title": item["title"], "base": item["base"], "head": head}, item["body"])
    return print(hub.link(hub.add(**item)))


@COMMANDS.add("pr diff", "View changes in a pull request", "name-only patch color=")
def _diff(hub: GitHubState, args: Args) -> None:
    text = merging.diff(hub, issues.named(hub, args), *["--name-only"] * args.has("name-only"))
    print(text, end="\n" if text else "")


@COMMANDS.add("pr checks", "Show CI status for a single pull request", _CHECKS)
def _checks(hub: GitHubState, args: Args) -> None:
    item = issues.named(hub, args)
    if not item["checks"]:
        raise GhError(f"no checks reported on the '{item['branch']}' branch")
    records = [
        {
            "bucket": result,
            "description": "",
            "link": f"{hub.url}/actions/runs/{run_id(item, name)}",
            "name": name,
            "state": CONCLUSIONS[result] or "IN_PROGRESS",
            "workflow": name,
        }
        for name, result in item["checks"].items()
    ]
    if exported(args, records, records[0]):
        return
    rows(
        [r["name"], r["bucket"], "0" if r["bucket"] == "pending" else "1m12s", r["link"], ""]
        for r in records
    )
    for result, code in (("fail", 1), ("pending", 8)):
        if result in item["checks"].values():
            raise GhError(code=code)


@COMMANDS.add("pr review", "Add a review to a pull request", _REVIEW)
def _review(hub: GitHubState, args: Args) -> None:
    ways = {"approve": "APPROVED", "request-changes": "CHANGES_REQUESTED", "comment": "COMMENTED"}
    chosen, body = [way for way in ways if args.has(way)], args.text() or ""
    if len(chosen) != 1:
        raise args.misuse(
            "--approve, --request-changes, or --comment required when not running interactively"
        )
    if chosen != ["approve"] and not body:
        raise args.misuse(f"body cannot be blank for {chosen[0]} review")
    review(hub, issues.named(hub, args), ways[chosen[0]], body)


@COMMANDS.add("pr close", "Close a pull request", "c/comment= d/delete-branch")
def _close(hub: GitHubState, args: Args) -> None:
    item = issues.named(hub, args)
    issues.close_or_reopen(hub, args)
    _delete_branch(hub, args, item)


@COMMANDS.add("pr ready", "Mark a pull request as ready for review", "undo")
def _ready(hub: GitHubState, args: Args) -> None:
    item = issues.named(hub, args)
    named = f"Pull request {hub.repo}#{item['number']}"
    if item["state"] != "open":
        raise GhError(f'X {named} is closed. Only draft pull requests can be marked as "ready"')
    was, item["draft"] = item.get("draft", False), args.has("undo")
    goal = '"in draft"' if item["draft"] else '"ready for review"'
    note(
        f"! {named} is already {goal}" if was == item["draft"] else f"✓ {named} is marked as {goal}"
    )


@COMMANDS.add("pr status", "Show status of relevant pull requests", "c/conflict-status")
def _status(hub: GitHubState, args: Args) -> None:
    found = issues.matching(hub, pulls=True, state="open")
    current = [item for item in found if item["branch"] == os.environ.get("BRANCH")]
    own = [item for item in found if item["author"] == hub.user]
    print(f"\nRelevant pull requests in {hub.repo}\n")
    for title, items, otherwise in (
        ("Current branch", current, "There is no pull request associated with this branch"),
        ("Created by you", own, "You have no open pull requests"),
        ("Requesting a code review from you", [], "You have no pull requests to review"),
    ):
        lines = [f"#{item['number']}  {item['title']} [{item['branch']}]" for item in items]
        print(title, *(f"  {line}" for line in lines or [otherwise]), "", sep="\n")


@COMMANDS.add("pr merge", "Merge a pull request", _MERGE)
def _merge(hub: GitHubState, args: Args) -> None:
    methods = [method for method in ("merge", "rebase", "squash") if args.has(method)]
    if len(methods) != 1:
        raise args.misuse("--merge, --rebase, or --squash required when not running interactively")
    item = issues.named(hub, args)
    if item["state"] == "merged":
        note(f"! Pull request {hub.repo}#{item['number']} was already merged")
    elif args.has("auto") and set(item["checks"].values()) - {"pass"}:
        return
    else:
        merging.merge(hub, item, methods[0], args.get("subject"), args.text())
    _delete_branch(hub, args, item)


def _delete_branch(hub: GitHubState, args: Args, item: Item) -> None:
    if not args.has("delete-branch"):
        return
    hub.git("update-ref", "-d", f"refs/heads/{item['branch']}")
    if item["branch"] == os.environ.get("BRANCH") and not args.has("repo"):
        into = merging.base(hub, item)
        update = ["pull", "-q", "--ff-only", "origin", into]
        then_git(["checkout", "-q", into], update, ["branch", "-qD", item["branch"]])


@COMMANDS.add("pr checkout", "Check out a pull request in git", "f/force")
def _checkout(hub: GitHubState, args: Args) -> None:
    args.first()
    branch = issues.named(hub, args)["branch"]
    update = ["merge", "-q", "--ff-only", f"refs/remotes/origin/{branch}"]
    then_git(["fetch", "origin", branch], ["checkout", branch], update)
