"""The system prompt of our loop: the world's rules, loaded as the real agent loads them."""

import datetime
import posixpath
from collections.abc import Iterator

from prompts import markdown
from prompts.case import Case
from prompts.rules import reader
from prompts.rules.reader import WorldFiles
from prompts.world import POLICY, memory_folder
from sandbox import files
from sandbox.constants import HOME
from sandbox.files import Tree
from sandbox.layers.view import View

_ROLE = """\
You are a coding agent, working for a person on their machine. Use the tools to do what they ask. \
When you stop calling tools, your last message goes to them.

Working directory: {workdir}
Today's date: {today}"""


def system_prompt(case: Case, start: Tree, trained_on: str = "") -> str:
    """`start` is the run's state before its first turn. `trained_on` stands in place of our role.

    A task that withholds the shell and has its own system message gets no role of ours.
    """
    task, config = case.task, case.task.config
    workdir = case.world.start_folder(config)
    role = _ROLE.format(workdir=workdir, today=datetime.date.today()) if config.shell else ""
    setup = case.script_setup
    visible = case.rules.placed(workdir) | setup.system
    visible |= files.under(HOME, files.inside(start, "home"))
    if not task.needs_sandbox:
        visible |= case.world.placed() | {p: files.file(text) for p, text in config.files.items()}
    if trained_on or task.system:
        role = role.partition("\n\n")[2]
    parts = [trained_on, task.system, role, case.packet.text, config.harness_note]
    world = WorldFiles(View(setup.stack(), visible))
    parts += [*_rules(world, workdir), *_memory(world, workdir), *_skills(world, workdir)]
    return "\n\n".join(part.strip() for part in parts if part.strip())


def _rules(world: WorldFiles, workdir: str) -> Iterator[str]:
    """A rule for certain `paths` is only named, since no tool of ours could add it on a read."""
    loaded = reader.with_imports(world, _rule_paths(world, workdir))
    scopes = {path: _scope(text) for path, text in loaded.items() if "/.claude/rules/" in path}
    shown = {path: reader.as_shown(text) for path, text in loaded.items() if not scopes.get(path)}
    if any(shown.values()):
        yield "These instructions come from the person and their team. They override any default."
    yield from (f"Contents of {path}:\n\n{text}" for path, text in shown.items() if text)
    if listing := "\n".join(f"- {path}: {scope}" for path, scope in scopes.items() if scope):
        yield f"Rules for certain files. Before you work on such a file, read its rule:\n{listing}"


def _rule_paths(world: WorldFiles, workdir: str) -> list[str]:
    folders = [workdir]
    while folders[0] != "/":
        folders.insert(0, posixpath.dirname(folders[0]))
    paths = [POLICY, f"{HOME}/.claude/CLAUDE.md"]
    usual = {posixpath.join(folder, name) for folder in folders for name in reader.PROJECT_FILES}
    has_usual = any(world.read(path) is not None for path in usual - set(paths))
    names = reader.PROJECT_FILES if has_usual else reader.FALLBACK_FILES
    for folder in folders:
        paths += [posixpath.join(folder, name) for name in names]
        rules = reader.below(world, posixpath.join(folder, ".claude/rules"))
        paths += sorted(path for path in rules if path.endswith(".md"))
    return paths


def _scope(rule: str) -> str:
    """The patterns of the files that a rule is for. Empty if it is for all."""
    patterns = markdown.field(markdown.split_front_matter(rule)[0], "paths", quotes=True)
    words = [word for word in patterns.split() if word != "-"]
    return " ".join(words) if any(word.strip("[]\"',") not in ("", "**") for word in words) else ""


def _memory(world: WorldFiles, workdir: str) -> Iterator[str]:
    index = f"{memory_folder(workdir)}/{reader.MEMORY_INDEX}"
    if (text := world.read(index)) is not None:
        lines = "\n".join(text.splitlines()[: reader.MEMORY_INDEX_LINES])
        yield f"Contents of {index} (your memory; the files it names lie beside it):\n\n{lines}"


def _skills(world: WorldFiles, workdir: str) -> Iterator[str]:
    roots = {f"{folder}/.claude/skills" for folder in (HOME, workdir)}
    listing = ""
    for path in sorted(f"{root}/{name}/SKILL.md" for root in roots for name in world.names(root)):
        if (text := world.read(path)) is None:
            continue
        front_matter, body = markdown.split_front_matter(text)
        if markdown.field(front_matter, "disable-model-invocation").lower() != "true":
            title = body.strip().partition("\n")[0].strip("# \r")
            listing += f"\n- {path}: {markdown.field(front_matter, 'description') or title}"
    if listing:
        yield f"Skills. When one fits the work, read its file first and follow it:{listing}"
