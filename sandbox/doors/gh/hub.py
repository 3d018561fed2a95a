"""What the door knows: its issues in `state.json`, and its repository on a git door."""

from __future__ import annotations

import json
import os
import re
import subprocess
import time
from typing import Any

from sandbox.doors.gh.flags import GhError

Item = dict[str, Any]
"""An issue or, if it has a `branch`, a pull request."""

_LABELS = ["bug", "documentation", "duplicate", "enhancement", "question", "wontfix"]
_CLOSES = re.compile(
    r"(?i)\b(?:close[sd]?|fix(?:e[sd])?|resolve[sd]?):? +(\S*?)(?:#|/issues/)(\d+)\b"
)


def now(days_ago: float = 0) -> str:
    return time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime(time.time() - days_ago * 86_400))


def then_git(*commands: list[str]) -> None:
    """Have the client run git on the agent's side. This must be the last output."""
    print("\0" + json.dumps(commands), end="")


class GitHubState:
    def __init__(self) -> None:
        with open("state.json", encoding="utf-8") as source:
            self._state = state = json.load(source)
        self.repo: str = state["repo"]
        self.user: str = state["user"]
        self.items: list[Item] = state["issues"]
        self.releases: list[dict[str, Any]] = state.setdefault("releases", [])
        self.host = host = os.environ.get("GH_HOST", "github.com")
        self.url = f"https://{host}/{self.repo}"
        self.api = "https://api.github.com" if host == "github.com" else f"https://{host}/api/v3"
        self.folder = _find_repository(self.repo)
        for age, item in enumerate(sorted(self.items, key=lambda item: -item["number"])):
            self.complete(item, now(1.3 + 2.17 * age))
        used = [label for item in self.items for label in item["labels"]]
        self.labels: list[str] = state.setdefault("labels", sorted({*_LABELS, *used}))
        self._read = json.dumps(state)

    def save(self) -> None:
        """Only after a change, so that a check can ask whether the state has changed."""
        if json.dumps(self._state) != self._read:
            with open("state.new", "w", encoding="utf-8") as out:
                json.dump(self._state, out, indent=1, ensure_ascii=False)
            os.replace("state.new", "state.json")

    def select(self, named: str) -> None:
        """Refuse a command that is about another repository."""
        remote = os.environ.get("REMOTE", "")
        if not named and remote and self.folder and _name(remote) != _name(self.folder):
            named = f"{self.repo.partition('/')[0]}/{_name(remote)}"
        named = re.sub(r"^(https?://)?[^/]+/(?=[^/]+/[^/]+$)|\.git$", "", named)
        if named and named.lower() not in (self.repo.lower(), _name(self.repo).lower()):
            raise GhError(
                f"GraphQL: Could not resolve to a Repository with the name '{named}'. (repository)"
            )

    def complete(self, item: Item, created: str) -> Item:
        plain: Item = {"body": "", "author": self.user, "state": "open", "branch": None}
        empty: Item = {"checks": {}, "labels": [], "comments": [], "assignees": [], "reviews": []}
        for key, value in {**plain, **empty, "created": created, "updated": created}.items():
            item.setdefault(key, value)
        return item

    def add(self, **fields: Any) -> Item:
        number = max((item["number"] for item in self.items), default=0) + 1
        self.items.append(self.complete({"number": number, **fields}, now()))
        return self.items[-1]

    def numbered(self, reference: str) -> Item | None:
        found = re.fullmatch(r"(?:#|https?://\S+/)?(\d+)/?", reference)
        return next((i for i in self.items if found and i["number"] == int(found[1])), None)

    def link(self, item: Item) -> str:
        return f"{self.url}/{'pull' if item['branch'] else 'issues'}/{item['number']}"

    def mention(self, item: Item) -> str:
        kind = "pull request" if item["branch"] else "issue"
        return f"{kind} {self.repo}#{item['number']} ({item['title']})"

    def comment(self, item: Item, body: str) -> str:
        item["comments"].append({"author": self.user, "body": body, "created": now()})
        item["updated"] = now()
        return self.comment_link(item, len(item["comments"]) - 1)

    def comment_link(self, item: Item, index: int) -> str:
        return f"{self.link(item)}#issuecomment-{2_481_930_000 + 977 * item['number'] + index}"

    def set_state(self, item: Item, state: str) -> None:
        item["state"], item["updated"] = state, now()

    def close_mentioned(self, text: str) -> None:
        for where, number in _CLOSES.findall(text):
            item = self.numbered(number)
            ours = where.lower() in ("", self.repo.lower(), self.url.lower())
            if ours and item and item["state"] == "open" and not item["branch"]:
                self.set_state(item, "closed")

    def git(self, *args: str, folder: str | None = None) -> str | None:
        """None if git fails, or there is no repository."""
        if not self.folder:
            return None
        email = f"user.email={self.user}@users.noreply.github.com"
        argv = ["git", "-C", folder or self.folder, "-c", f"user.name={self.user}", "-c", email]
        done = subprocess.run([*argv, *args], stdin=subprocess.DEVNULL, capture_output=True)
        return None if done.returncode else done.stdout.decode(errors="replace").removesuffix("\n")

    def tip(self, branch: str) -> str | None:
        return self.git("rev-parse", "-q", "--verify", f"refs/heads/{branch}^{{commit}}")

    def commit(self, name: str) -> str | None:
        return self.git("rev-parse", "-q", "--verify", "--end-of-options", f"{name}^{{commit}}")

    @property
    def default_branch(self) -> str:
        if not self.folder:
            return "main"
        with open(f"{self.folder}/HEAD", encoding="utf-8") as head:
            return head.read().strip().removeprefix("ref: refs/heads/")


def _name(address: str) -> str:
    return address.rstrip("/").removesuffix(".git").rpartition("/")[2]


def _find_repository(repo: str) -> str | None:
    """The bare repository of that name or, failing that, the only one."""
    found = []
    for folder, inner, _ in os.walk(os.environ["DOORS"]):
        found += [f"{folder}/{name}" for name in inner if name.endswith(".git")]
        inner[:] = [name for name in inner if not name.endswith(".git")]
    exact = [path for path in found if path.lower().endswith(f"/{repo.lower()}.git")]
    alike = [path for path in found if _name(path).lower() == _name(repo).lower()]
    return min(exact or alike or (found if len(found) == 1 else []), default=None)
