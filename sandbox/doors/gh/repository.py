"""`gh auth`, `repo`, `run`, `release` and `label`."""

from __future__ import annotations

from typing import Any

from sandbox.doors.gh import merging, pulls
from sandbox.doors.gh.export import exported, heading, rows
from sandbox.doors.gh.flags import EXPORT, Args, GhError, Subcommands
from sandbox.doors.gh.hub import GitHubState, now

COMMANDS = Subcommands()
_RUN_FILTERS = "b/branch= c/commit= L/limit= s/status= w/workflow= json= q/jq= t/template="
_NEW_RELEASE = (
    "t/title= n/notes= F/notes-file= d/draft p/prerelease target= generate-notes latest "
    "verify-tag notes-from-tag"
)
_RUN = ("status", "conclusion", "displayTitle", "workflowName", "headBranch", "event", "databaseId")
_RELEASE = ("name", "tagName", "body", "isDraft", "isPrerelease", "createdAt", "publishedAt", "url")


@COMMANDS.add(
    "auth status", "Display active account and authentication state", "a/active h/hostname="
)
def _auth_status(hub: GitHubState, args: Args) -> None:
    print(
        f"{hub.host}\n  ✓ Logged in to {hub.host} account {hub.user} (keyring)\n"
        "  - Active account: true\n  - Git operations protocol: https\n"
        f"  - Token: gho_{'*' * 36}\n  - Token scopes: 'gist', 'read:org', 'repo', 'workflow'"
    )


@COMMANDS.add("repo view", "View a repository", f"b/branch= {EXPORT}")
def _repo_view(hub: GitHubState, args: Args) -> None:
    hub.select(args.words[0] if args.words else args.get("repo"))
    owner, _, name = hub.repo.partition("/")
    record = {
        "defaultBranchRef": {"name": hub.default_branch},
        "description": "",
        "hasIssuesEnabled": True,
        "isArchived": False,
        "isFork": False,
        "isPrivate": True,
        "name": name,
        "nameWithOwner": hub.repo,
        "owner": {"login": owner},
        "sshUrl": f"git@{hub.host}:{hub.repo}.git",
        "url": hub.url,
        "viewerPermission": "WRITE",
        "visibility": "PRIVATE",
    }
    if not exported(args, record):
        heading({"name": hub.repo, "description": ""}, hub.git("show", "HEAD:README.md") or "")


def _runs(hub: GitHubState) -> list[dict[str, Any]]:
    """One workflow run for each check of each pull request."""
    return [
        {
            "conclusion": pulls.CONCLUSIONS[result].lower(),
            "createdAt": item["created"],
            "databaseId": pulls.run_id(item, name),
            "displayTitle": item["title"],
            "event": "pull_request",
            "headBranch": item["branch"],
            "headSha": merging.ends(hub, item)[1],
            "name": name,
            "status": "in_progress" if result == "pending" else "completed",
            "url": f"{hub.url}/actions/runs/{pulls.run_id(item, name)}",
            "workflowName": name,
        }
        for item in reversed(hub.items)
        for name, result in item["checks"].items()
    ]


@COMMANDS.add("run list", "List recent workflow runs", _RUN_FILTERS)
def _run_list(hub: GitHubState, args: Args) -> None:
    found = [
        run
        for run in _runs(hub)
        if args.get("branch") in ("", run["headBranch"])
        and args.get("workflow") in ("", run["name"])
        and run["headSha"].startswith(args.get("commit"))
        and args.get("status") in ("", run["status"], run["conclusion"])
    ][: args.limit]
    if not exported(args, found, dict.fromkeys([*_RUN, "createdAt", "headSha", "name", "url"])):
        rows([*(run[field] for field in _RUN), "1m12s", run["createdAt"]] for run in found)


@COMMANDS.add(
    "run view", "View a summary of a workflow run", f"log log-failed exit-status {EXPORT}"
)
def _run_view(hub: GitHubState, args: Args) -> None:
    if not args.words:
        raise args.misuse("run or job ID required when not running interactively")
    run = next((run for run in _runs(hub) if str(run["databaseId"]) == args.first()), None)
    if run is None:
        raise GhError("failed to get run: HTTP 404: Not Found")
    if args.has("log", "log-failed"):
        raise GhError("failed to get run log: log not found")
    if not exported(args, run):
        mark = {"success": "✓", "failure": "X", "": "*"}[run["conclusion"]]
        print(f"\n{mark} {run['headBranch']} {run['name']} · {run['databaseId']}")
        print(f"Triggered via pull_request\n\nView this run on GitHub: {run['url']}")
    if args.has("exit-status") and run["conclusion"] == "failure":
        raise GhError


def _latest(hub: GitHubState) -> str:
    final = [r["tagName"] for r in hub.releases if not (r["isDraft"] or r["isPrerelease"])]
    return str(final[-1]) if final else ""


@COMMANDS.add("release list", "List releases in a repository", f"L/limit= {EXPORT}")
def _release_list(hub: GitHubState, args: Args) -> None:
    found = [{**r, "isLatest": r["tagName"] == _latest(hub)} for r in hub.releases[::-1]]
    if exported(args, found[: args.limit], dict.fromkeys([*_RELEASE, "isLatest"])):
        return
    kinds = {"isLatest": "Latest", "isDraft": "Draft", "isPrerelease": "Pre-release"}
    for release in found[: args.limit]:
        kind = next((word for key, word in kinds.items() if release[key]), "")
        rows([[release["name"], kind, release["tagName"], release["createdAt"]]])


@COMMANDS.add("release create", "Create a new release", _NEW_RELEASE)
def _release_create(hub: GitHubState, args: Args) -> None:
    if not args.words:
        raise args.misuse("tag required when not running interactively")
    tag, notes = args.first(), args.text("notes") or ""
    refused = f"HTTP 422: Validation Failed ({hub.api}/repos/{hub.repo}/releases)"
    if any(release["tagName"] == tag for release in hub.releases):
        raise GhError(f"{refused}\nRelease.tag_name already exists")
    if hub.folder and not hub.commit(f"refs/tags/{tag}"):
        if args.has("verify-tag"):
            raise GhError(f"tag {tag} doesn't exist in the repo {hub.repo}, aborting")
        target = hub.commit(args.get("target", hub.default_branch))
        if not target:
            raise GhError(f"{refused}\nRelease.target_commitish is invalid")
        if not args.has("draft") and hub.git("update-ref", f"refs/tags/{tag}", target) is None:
            raise GhError(f"{refused}\ntag_name is not a valid tag")
    url, flags = f"{hub.url}/releases/tag/{tag}", [args.has("draft"), args.has("prerelease")]
    values = [args.get("title", tag), tag, notes, *flags, now(), now(), url]
    hub.releases.append({field: values[at] for at, field in enumerate(_RELEASE)})
    print(url)


@COMMANDS.add("release view", "View information about a release", EXPORT)
def _release_view(hub: GitHubState, args: Args) -> None:
    tag = args.words[0] if args.words else _latest(hub)
    release = next((release for release in hub.releases if release["tagName"] == tag), None)
    if release is None:
        raise GhError("release not found")
    if not exported(args, release):
        fields = {"title": release["name"], "tag": tag, "draft": str(release["isDraft"]).lower()}
        fields |= {"prerelease": str(release["isPrerelease"]).lower(), "author": hub.user}
        fields |= {"created": release["createdAt"], "published": release["publishedAt"]}
        heading({**fields, "url": release["url"]}, release["body"])


@COMMANDS.add("label list", "List labels in a repository", f"L/limit= S/search= {EXPORT}")
def _label_list(hub: GitHubState, args: Args) -> None:
    names = [name for name in hub.labels if args.get("search") in name][: args.limit]
    found = [{"color": "ededed", "description": "", "name": name} for name in ["", *names]]
    if not exported(args, found[1:], found[0]):
        rows([name, "", "#ededed"] for name in names)


@COMMANDS.add("label create", "Create a new label", "c/color= d/description= f/force")
def _label_create(hub: GitHubState, args: Args) -> None:
    if args.first() not in hub.labels:
        hub.labels.append(args.first())
    elif not args.has("force"):
        raise GhError(f'label with name "{args.first()}" already exists; use `--force` to update')
