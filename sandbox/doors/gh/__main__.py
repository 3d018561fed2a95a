"""Finding the command that the arguments name."""

from __future__ import annotations

import os
import sys

from sandbox.doors.gh import api, issues, merging, pulls, repository
from sandbox.doors.gh.flags import Args, GhError
from sandbox.doors.gh.hub import GitHubState

COMMANDS = {**api.COMMANDS, **issues.COMMANDS, **pulls.COMMANDS, **repository.COMMANDS}
VERSION = "gh version 2.63.2 (2024-12-05)\nhttps://github.com/cli/cli/releases/tag/v2.63.2"
_GROUPS = {
    "api": "Make an authenticated GitHub API request",
    "auth": "Authenticate gh and git with GitHub",
    "issue": "Manage issues",
    "label": "Manage labels",
    "pr": "Manage pull requests",
    "release": "Manage releases",
    "repo": "Manage repositories",
    "run": "View details about workflow runs",
    "search": "Search for repositories, issues, and pull requests",
}
_ALIASES = {"ls": "list", "new": "create", "co": "checkout"}


def main(words: list[str]) -> int:
    hub = GitHubState()
    try:
        if "PUSHED" in os.environ:
            merging.after_push(hub, *os.environ["PUSHED"].split(" "))
        else:
            _dispatch(hub, words)
    except GhError as failure:
        if failure.message:
            print(failure.message, file=sys.stderr)
        return failure.code
    except (KeyError, TypeError, ValueError, AttributeError, OSError, RecursionError):
        # A traceback would show the agent what stands behind the door.
        print("GraphQL: Something went wrong while executing your query.", file=sys.stderr)
        return 1
    hub.save()
    return 0


def _dispatch(hub: GitHubState, words: list[str]) -> None:
    if words[:1] in (["--version"], ["version"]):
        return print(VERSION)
    if words[:1] == ["help"]:
        words = [*words[1:], "--help"]
    for at in (0, 1):
        if words[at : at + 1] in (["-R"], ["--repo"]):
            words = [*words[:at], *words[at + 2 :], *words[at : at + 2]]
    if words[:1] == ["api"]:
        return _run(hub, "api", words[1:])
    group = words[0] if words and words[0] in _GROUPS else ""
    rest = words[1:] if group else words
    prefix = f"{group} "
    known = {n[len(prefix) :]: c.about for n, c in COMMANDS.items() if n.startswith(prefix)}
    known, name = known or _GROUPS, f"gh {group}".strip()
    if not rest or rest[0] in ("--help", "-h"):
        about = _GROUPS.get(group, "Work seamlessly with GitHub from the command line")
        listing = "".join(f"  {word + ':':<13}{text}\n" for word, text in sorted(known.items()))
        return print(f"{about}.\n\nUSAGE\n  {name} <command> [flags]\n\nCORE COMMANDS\n{listing}")
    word = _ALIASES.get(rest[0], rest[0])
    if word not in known:
        problem = f'unknown command "{word}" for "{name}"'
        listing = "".join(f"  {word}\n" for word in sorted(known))
        raise GhError(
            f"{f'unknown flag: {word}' if word.startswith('-') else problem}\n\n"
            f"Usage:  {name} <command> [flags]\n\nAvailable commands:\n{listing}"
        )
    return _run(hub, prefix + word, rest[1:])


def _run(hub: GitHubState, name: str, words: list[str]) -> None:
    command = COMMANDS[name]
    args = Args(name, command, words)
    if args.has("help"):
        return print(f"{command.about}.\n\nUSAGE\n  gh {name} [flags]\n\nFLAGS\n{args.listing}")
    if name.partition(" ")[0] not in ("api", "auth", "search", "repo"):
        hub.select(args.get("repo"))
    return command.run(hub, args)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
