"""A pull request's side in git: its commits, its files, and opening and merging it."""

from __future__ import annotations

import os
import subprocess
from typing import Any

from sandbox.doors.gh.flags import GhError
from sandbox.doors.gh.hub import GitHubState, Item


def base(hub: GitHubState, item: Item) -> str:
    return item.get("base") or hub.default_branch


def ends(hub: GitHubState, item: Item) -> tuple[str, str]:
    """The commits of its base and its head. After a merge, those that they were."""
    if "ends" in item:
        return item["ends"][0], item["ends"][1]
    return hub.tip(base(hub, item)) or "", hub.tip(item["branch"] or "") or ""


def commits(hub: GitHubState, item: Item) -> list[dict[str, Any]]:
    old, new = ends(hub, item)
    log = old and new and hub.git("log", "-z", "--reverse", "--format=%H%n%s%n%b", f"{old}..{new}")
    parts = [entry.split("\n", 2) for entry in (log or "").split("\0") if entry]
    return [{"oid": a, "messageHeadline": b, "messageBody": c.strip()} for a, b, c in parts]


def diff(hub: GitHubState, item: Item, *options: str) -> str:
    old, new = ends(hub, item)
    return (old and new and hub.git("diff", *options, f"{old}...{new}")) or ""


def files(hub: GitHubState, item: Item) -> list[dict[str, Any]]:
    lines = diff(hub, item, "--numstat", "--no-renames", "-z").split("\0")
    parts = [line.split("\t", 2) for line in lines if line]
    return [
        {"path": path, "additions": int(a.strip("-") or 0), "deletions": int(d.strip("-") or 0)}
        for a, d, path in parts
    ]


def conflicts(hub: GitHubState, item: Item) -> bool:
    old, new = ends(hub, item)
    return bool(old and new) and hub.git("merge-tree", "--write-tree", old, new) is None


def check_new(hub: GitHubState, item: Item) -> None:
    """Refuse to open a pull request where GitHub would."""
    head, into = item["branch"], base(hub, item)
    for other in hub.items:
        if (other["branch"], other["state"]) == (head, "open") and base(hub, other) == into:
            raise GhError(
                f'a pull request for branch "{head}" into branch "{into}" already exists:\n'
                + hub.link(other)
            )
    if hub.folder and not commits(hub, item):
        raise GhError(
            f"pull request create failed: GraphQL: No commits between {into} and {head} "
            "(createPullRequest)"
        )


def merge(
    hub: GitHubState, item: Item, method: str, subject: str = "", body: str | None = None
) -> str:
    """Move the base branch, and give its new commit."""
    if item["state"] != "open" or item.get("draft"):
        why = "is still a draft" if item["state"] == "open" else "is not mergeable"
        raise GhError(f"GraphQL: Pull Request {why} (mergePullRequest)")
    (old, new), into, made = ends(hub, item), base(hub, item), ""
    said = [f"{c['messageHeadline']}\n\n{c['messageBody']}".strip() for c in commits(hub, item)]
    if old and new and said:
        if method == "squash":
            subject = subject or f"{item['title']} (#{item['number']})"
            body = "\n\n".join(f"* {text}" for text in said) if body is None else body
        else:
            source = f"{hub.repo.partition('/')[0]}/{item['branch']}"
            subject = subject or f"Merge pull request #{item['number']} from {source}"
            body = item["title"] if body is None else body
        made = _combine(hub, old, new, method, f"{subject}\n\n{body}", into)
        if not made:
            raise GhError(
                f"X Pull request {hub.repo}#{item['number']} is not mergeable: the merge commit "
                "cannot be cleanly created."
            )
    item.update(ends=[old, new], merge_commit=made)
    hub.set_state(item, "merged")
    if into == hub.default_branch:
        hub.close_mentioned("\n".join([item["body"], subject, body or "", *said]))
    return made


def _combine(hub: GitHubState, old: str, new: str, method: str, message: str, into: str) -> str:
    work = f"/tmp/merge-{os.getpid()}"
    ways = {
        "merge": [["checkout", old], ["merge", "--no-ff", "-m", message, new]],
        "squash": [
            ["checkout", old],
            ["merge", "--squash", new],
            ["commit", "--allow-empty", "-m", message],
        ],
        "rebase": [["checkout", new], ["rebase", old]],
    }
    try:
        _borrow(hub, work, "sha1" if len(old) == 40 else "sha256")
        if any(hub.git(*step, folder=work) is None for step in ways[method]):
            return ""
        # Fetched, not pushed: a hook that guards the branch against pushes lets a merge through.
        moved = hub.git("fetch", "--no-write-fetch-head", work, f"HEAD:refs/heads/{into}")
        return "" if moved is None else hub.tip(into) or ""
    finally:
        subprocess.run(["rm", "-rf", work])


def _borrow(hub: GitHubState, work: str, object_format: str) -> None:
    """A place to merge in, with no copy of an object or a file, which might not fit."""
    hub.git("init", f"--object-format={object_format}", work)
    with open(f"{work}/.git/objects/info/alternates", "w", encoding="utf-8") as alternates:
        alternates.write(f"{hub.folder}/objects\n")
    if os.path.exists(f"{hub.folder}/shallow"):
        subprocess.run(["cp", f"{hub.folder}/shallow", f"{work}/.git"])
    hub.git("sparse-checkout", "set", "--no-cone", "!*", folder=work)


def after_push(hub: GitHubState, folder: str, ref: str, old: str, new: str) -> None:
    """Close the issues that the pushed commits fix, and mark the pull requests that they hold."""
    if folder != hub.folder or ref != f"refs/heads/{hub.default_branch}":
        return
    span = f"{old}..{new}" if old else new
    hub.close_mentioned(hub.git("log", "--format=%B", span) or "")
    arrived = (hub.git("rev-list", span) or "").split()
    for item in hub.items:
        if item["branch"] and item["state"] == "open" and hub.tip(item["branch"]) in arrived:
            item.update(ends=[old, hub.tip(item["branch"])], merge_commit=new)
            hub.set_state(item, "merged")
            hub.close_mentioned(item["body"])
