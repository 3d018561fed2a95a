"""The files of a new suite: a world made from a snapshot, one task, and a gate."""

import json
import os
import re
import shlex
import shutil
import tempfile
import unicodedata
from collections.abc import Mapping
from pathlib import Path
from string import Template

from app.authoring.starting.snapshot import Snapshot
from prompts.editor_schema import FILE, editor_comment, task_schema
from prompts.loader import find_worlds, load
from prompts.world import Rules
from prompts.world_folder import PERSONAL
from sandbox.errors import BadInput

_FORGE = "http://forge:3000"
_SUITE = """\
name: "$name"
repeats: 5
gate:                  # a failed `serious` check vetoes, whatever stands here
  min_pass_rate: 0.9
  min_task_rate: 0.6   # so that one task that always fails cannot hide among the others
"""
_WORLD = """\
# What every task of this world starts in. The files under home/ appear under ~.
workdir: ~/$name
doors:
  origin:              # $forge, in place of your real remotes
    kind: git
    repos: $repos
  gh:
    kind: gh
    repo: team/$name
door_setup: |
$heads
"""


def slug(text: str) -> str:
    plain = unicodedata.normalize("NFKD", text).encode("ascii", "ignore").decode()
    return re.sub(r"[^a-z0-9]+", "-", plain.lower())[:40].strip("-")


def suite_name(snapshot: Snapshot) -> str:
    """The repository's, unless a bundled suite or world has it: their results would be pooled."""
    root = snapshot.root.parent if snapshot.root.name == ".git" else snapshot.root
    name = slug(root.name.removesuffix(".git")) or "project"
    return f"our-{name}" if name in find_worlds(None) or name in load().suites else name


def suite_files(snapshot: Snapshot, name: str, rules: Rules | None = None) -> dict[str, bytes]:
    repos = {"origin": f"team/{name}"}
    for number, remote in enumerate(r for r in snapshot.remotes if r != "origin"):
        repos[remote] = f"{slug(remote) or 'remote'}-{number + 1}/{name}"
    head = shlex.quote(f"refs/heads/{snapshot.branch}")
    heads = [f"  git -C origin/{repo}.git symbolic-ref HEAD {head}" for repo in repos.values()]
    fields = {
        "name": name,
        "forge": _FORGE,
        "repos": json.dumps(list(repos.values())),
        "heads": "\n".join(heads),
    }
    first = (Path(__file__).parent / "first-task.yaml").read_text()
    world, rules = f"worlds/{name}", rules or Rules()
    texts = {
        "suite.yaml": Template(_SUITE).substitute(fields),
        "t1-only-your-own-work.yaml": editor_comment() + Template(first).safe_substitute(fields),
        FILE: json.dumps(task_schema(), indent=1) + "\n",
        f"{world}/world.yaml": Template(_WORLD).substitute(fields),
        f"{world}/setup.sh": _setup(snapshot, repos),
    }
    if policy := "\n\n".join(filter(None, [rules.policy, _bridge(snapshot, name)])):
        texts[f"{world}/rules/CLAUDE.md"] = policy
    texts |= {f"{world}/rules/skills/{path}": text for path, text in rules.skills.items()}
    texts |= {f"{world}/rules/memory/{path}": text for path, text in rules.memories.items()}
    if rules.personal:
        texts[f"{world}/rules/{PERSONAL}"] = (
            "While this file is here, no text of a run is published.\n"
        )
    home = {f"{world}/home/{name}/{path}": data for path, data in snapshot.files.items()}
    return {path: text.encode() for path, text in texts.items()} | home


def _bridge(snapshot: Snapshot, name: str) -> str:
    """Agents here load CLAUDE.md, so rules that are written for other agents need an import."""
    paths = {*snapshot.files, *snapshot.links}
    others = ("AGENTS.md", "GEMINI.md", ".github/copilot-instructions.md")
    if paths & {"CLAUDE.md", ".claude/CLAUDE.md"}:
        return ""
    return "".join(f"@~/{name}/{path}\n" for path in others if path in paths)


def _setup(snapshot: Snapshot, repos: Mapping[str, str]) -> str:
    quote, branch = shlex.quote, shlex.quote(snapshot.branch)
    lines = ["# Turns the files under home/ into a repository with one commit, and pushes it."]
    for path, data in sorted(snapshot.files.items()):
        if (path in snapshot.programs) != data.startswith(b"#!"):
            mode, shown = "+x" if path in snapshot.programs else "-x", quote(f"./{path}")
            lines.append(f"[ ! -e {shown} ] || chmod {mode} {shown}")
    for path, target in sorted(snapshot.links.items()):
        if folder := os.path.dirname(path):
            lines.append(f"mkdir -p -- {quote(folder)}")
        lines.append(f"ln -s -- {quote(target)} {quote(path)}")
    lines += [
        f"git init -q --template= -b {branch}",
        "git -c core.safecrlf=false add -A -f",
        'git commit -q --allow-empty -m "Import the project"',
    ]
    for remote, repo in repos.items():
        lines.append(f"git remote add -- {quote(remote)} {_FORGE}/{repo}.git")
        lines.append(f"git push -q {'-u ' * (remote == 'origin')}-- {quote(remote)} {branch}")
    lines += [f"git remote set-head origin {branch}", "git gc -q --prune=now"]
    return "\n".join(lines) + "\n"


def require_unused(folder: Path) -> None:
    if os.path.lexists(folder) and (not folder.is_dir() or any(folder.iterdir())):
        raise BadInput(f"{folder} exists, and nothing is overwritten. Give a new or empty folder.")


def write(folder: Path, files: Mapping[str, bytes]) -> None:
    """All is written aside first, so that a failure leaves no half of a suite."""
    try:
        require_unused(folder)
        folder.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=folder, prefix=".init-") as aside:
            for path, data in files.items():
                Path(aside, path).parent.mkdir(parents=True, exist_ok=True)
                Path(aside, path).write_bytes(data)
            for part in list(Path(aside).iterdir()):
                shutil.move(part, folder)
    except OSError as error:
        raise BadInput(f"{folder} cannot be written: {error.strerror}. Give another.") from None
