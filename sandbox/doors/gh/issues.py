"""`gh issue` and `gh search`, with all that pull requests share with issues."""

from __future__ import annotations

import os
import re
from typing import Any

from sandbox.doors.gh.export import exported, heading, note, rows
from sandbox.doors.gh.flags import BODY, EXPORT, Args, GhError, Subcommands
from sandbox.doors.gh.hub import GitHubState, Item, now

COMMANDS = Subcommands()
FILTERS = f"a/assignee= A/author= l/label= L/limit= S/search= s/state= {EXPORT}"
NEW = f"t/title= {BODY} l/label= a/assignee= m/milestone= p/project= w/web"
_EDITS = f"t/title= {BODY} add-label= remove-label= add-assignee= remove-assignee= m/milestone="
_SEARCH = f"assignee= author= label= L/limit= state= owner= match= sort= order= {EXPORT}"


def record(hub: GitHubState, item: Item) -> dict[str, Any]:
    """The fields that `--json` offers."""
    closed = item["state"] != "open"
    comments = [
        {
            "author": {"login": comment.get("author", hub.user)},
            "authorAssociation": "MEMBER",
            "body": comment.get("body", ""),
            "createdAt": comment.get("created", item["created"]),
            "url": hub.comment_link(item, index),
        }
        for index, comment in enumerate(item["comments"])
    ]
    return {
        "assignees": [{"login": login} for login in item["assignees"]],
        "author": {"is_bot": False, "login": item["author"]},
        "body": item["body"],
        "closed": closed,
        "closedAt": item["updated"] if closed else None,
        "comments": comments,
        "createdAt": item["created"],
        "id": f"I_kwDOLx3c{7_919 * item['number']:08X}",
        "isPinned": False,
        "labels": [{"color": "ededed", "description": "", "name": n} for n in item["labels"]],
        "milestone": None,
        "number": item["number"],
        "projectItems": [],
        "reactionGroups": [],
        "state": item["state"].upper(),
        "stateReason": "COMPLETED" if closed else "",
        "title": item["title"],
        "updatedAt": item["updated"],
        "url": hub.link(item),
    }


def blank(hub: GitHubState) -> Item:
    """Stands for the items of a list that may be empty."""
    return hub.complete({"number": 0, "title": ""}, now())


def matching(hub: GitHubState, *, pulls: bool, state: str, query: str = "") -> list[Item]:
    """Newest first. `query` is in GitHub's search syntax."""
    found = [item for item in hub.items if bool(item["branch"]) == pulls]
    for minus, key, term in re.findall(r'(-?)(?:(\w+):)?("[^"]*"|\S+)', query):
        value = term.strip('"').lower().replace("@me", hub.user.lower())
        if key in ("is", "state") and value in ("open", "closed", "merged"):
            state = value
        elif key in ("", "label", "author", "assignee", "head"):
            found = [item for item in found if _has(item, key, value) != bool(minus)]
    states = {"all": ("open", "closed", "merged"), "closed": ("closed", "merged")}
    found = [item for item in found if item["state"] in states.get(state, (state,))]
    return sorted(found, key=lambda item: -item["number"])


def _has(item: Item, key: str, value: str) -> bool:
    if not key:
        said = [comment.get("body", "") for comment in item["comments"]]
        return value in " ".join([f"#{item['number']}", item["title"], item["body"], *said]).lower()
    held = {"author": [item["author"]], "head": [item["branch"] or ""]}.get(key) or item[f"{key}s"]
    return value in [name.lower() for name in held]


def filtered(
    hub: GitHubState, args: Args, *, pulls: bool, state: str = "open", text: str = ""
) -> list[Item]:
    state = args.get("state", state).lower()
    if state not in ("open", "closed", "merged", "all"):
        valid = "{open|closed|merged|all}" if pulls else "{open|closed|all}"
        problem = f'invalid argument "{state}" for "-s, --state" flag: valid values are {valid}'
        raise args.misuse(problem)
    keys = ("label", "author", "assignee", "head")
    terms = [f'{key}:"{value}"' for key in keys for value in args.names(key)]
    query = " ".join([text, args.get("search"), *terms])
    return matching(hub, pulls=pulls, state=state, query=query)[: args.limit]


def show_comments(hub: GitHubState, item: Item) -> None:
    for said in [*item["comments"], *item["reviews"]]:
        fields = {"author": said.get("author", hub.user), "association": "member"}
        status = said.get("state", "none").lower().replace("_", " ")
        heading({**fields, "edited": "false", "status": status}, f"{said.get('body', '')}\n--")


def new_fields(hub: GitHubState, args: Args) -> dict[str, Any]:
    return {
        "labels": _labels(hub, args, "label"),
        "assignees": [name.replace("@me", hub.user) for name in args.names("assignee")],
    }


def _labels(hub: GitHubState, args: Args, flag: str) -> list[str]:
    for label in args.names(flag):
        if label not in hub.labels:
            raise GhError(f"could not add label: '{label}' not found")
    return args.names(flag)


@COMMANDS.add("issue comment", "Add a comment to an issue", f"{BODY} edit-last")
@COMMANDS.add("pr comment", "Add a comment to a pull request", f"{BODY} edit-last")
def _comment(hub: GitHubState, args: Args) -> None:
    item, body = named(hub, args), args.text()
    if body is None:
        raise args.misuse("flags required when not running interactively")
    if not body.strip():
        raise GhError("GraphQL: Body cannot be blank (addComment)")
    if args.has("edit-last"):
        own = [said for said in item["comments"] if said.get("author") == hub.user]
        if not own:
            raise GhError("no comments found for current user")
        own[-1]["body"] = body
        return print(hub.comment_link(item, item["comments"].index(own[-1])))
    return print(hub.comment(item, body))


@COMMANDS.add("issue close", "Close issue", "c/comment= r/reason=")
@COMMANDS.add("issue reopen", "Reopen issue", "c/comment=")
@COMMANDS.add("pr reopen", "Reopen a pull request", "c/comment=")
def close_or_reopen(hub: GitHubState, args: Args) -> None:
    item = named(hub, args)
    mention = hub.mention(item)
    state, verb = ("closed", "Closed") if args.name.endswith("close") else ("open", "Reopened")
    if item["state"] == "merged":
        raise GhError(f"X P{mention[1:]} can't be {verb.lower()} because it was already merged")
    if item["state"] == state:
        return note(f"! {mention[0].upper()}{mention[1:]} is already {state}")
    if args.get("comment"):
        hub.comment(item, args.get("comment"))
    hub.set_state(item, state)
    return note(f"✓ {verb} {mention}")


@COMMANDS.add("issue edit", "Edit issues", _EDITS)
@COMMANDS.add("pr edit", "Edit a pull request", f"{_EDITS} B/base= add-reviewer=")
def _edit(hub: GitHubState, args: Args) -> None:
    item = named(hub, args)
    lists = [f"{how}-{what}" for how in ("add", "remove") for what in ("label", "assignee")]
    if not args.has("title", "body", "body-file", "base", "milestone", "add-reviewer", *lists):
        raise args.misuse("field to edit flag required when not running interactively")
    _labels(hub, args, "add-label")
    body = args.text()
    item.update(title=args.get("title", item["title"]), updated=now())
    item["body"] = item["body"] if body is None else body
    for what in ("label", "assignee"):
        added, removed = (
            [name.replace("@me", hub.user) for name in args.names(f"{how}-{what}")]
            for how in ("add", "remove")
        )
        item[f"{what}s"] = [n for n in dict.fromkeys(item[f"{what}s"] + added) if n not in removed]
    if args.has("base"):
        item["base"] = args.get("base")
    print(hub.link(item))


def named(hub: GitHubState, args: Args) -> Item:
    """The issue or pull request that the command is about."""
    if args.name.startswith("pr "):
        return _named_pull(hub, args)
    reference = args.first()
    number = reference.lstrip("#").rstrip("/").rpartition("/")[2]
    if not number.isdecimal():
        raise GhError(f'invalid issue format: "{reference}"')
    item = hub.numbered(number)
    if item is None:
        raise GhError(
            "GraphQL: Could not resolve to an issue or pull request with the number of "
            f"{number}. (repository.issue)"
        )
    return item


def _named_pull(hub: GitHubState, args: Args) -> Item:
    """By number, address or branch; by default, the one for the branch that is checked out."""
    reference = args.words[0] if args.words else os.environ.get("BRANCH", "")
    item = hub.numbered(reference) if args.words else None
    if item and item["branch"]:
        return item
    if reference.lstrip("#").isdecimal():
        raise GhError(
            "GraphQL: Could not resolve to a PullRequest with the number of "
            f"{reference.lstrip('#')}. (repository.pullRequest)"
        )
    found = [item for item in hub.items if item["branch"] == reference]
    if not found:
        raise GhError(f'no pull requests found for branch "{reference}"')
    return max(found, key=lambda item: (item["state"] == "open", item["number"]))


def _row(item: Item) -> list[object]:
    labels = ", ".join(item["labels"])
    return [item["number"], item["state"].upper(), item["title"], labels, item["updated"]]


@COMMANDS.add("issue list", "List issues in a repository", f"{FILTERS} m/milestone=")
def _list(hub: GitHubState, args: Args) -> None:
    found = filtered(hub, args, pulls=False)
    if not exported(args, [record(hub, item) for item in found], record(hub, blank(hub))):
        rows(map(_row, found))


@COMMANDS.add("issue view", "View an issue", f"c/comments {EXPORT}")
def _view(hub: GitHubState, args: Args) -> None:
    item = named(hub, args)
    if exported(args, record(hub, item)):
        return None
    if args.has("comments"):
        return show_comments(hub, item)
    fields = {"title": item["title"], "state": item["state"].upper(), "author": item["author"]}
    fields |= {"labels": ", ".join(item["labels"]), "comments": len(item["comments"])}
    fields |= {"assignees": ", ".join(item["assignees"]), "projects": "", "milestone": ""}
    return heading({**fields, "number": item["number"]}, item["body"])


@COMMANDS.add("issue create", "Create a new issue", NEW)
def _create(hub: GitHubState, args: Args) -> None:
    body = args.text()
    if not args.get("title") or body is None:
        raise args.misuse("must provide `--title` and `--body` when not running interactively")
    print(hub.link(hub.add(title=args.get("title"), body=body, **new_fields(hub, args))))


@COMMANDS.add("search issues", "Search for issues", _SEARCH)
@COMMANDS.add("search prs", "Search for pull requests", _SEARCH)
def _search(hub: GitHubState, args: Args) -> None:
    pulls = args.name == "search prs"
    found = filtered(hub, args, pulls=pulls, state="all", text=" ".join(args.words))
    if args.get("repo", hub.repo).lower() != hub.repo.lower():
        found = []
    where = {"repository": {"name": hub.repo.partition("/")[2], "nameWithOwner": hub.repo}}
    records = [
        {**record(hub, item), **where, "state": item["state"]} for item in [blank(hub), *found]
    ]
    if not exported(args, records[1:], records[0]):
        rows([hub.repo, item["number"], item["state"], *_row(item)[2:]] for item in found)
