"""`init`: start a suite from one of your repositories."""

import shlex
from pathlib import Path
from typing import Annotated

import typer

from app.authoring.starting import snapshot, suite
from app.cli.environment import load_settings
from app.cli.terminal import remark, say
from prompts.loader import load
from prompts.own_rules import gather
from prompts.rules.files import RuleFiles
from sandbox.masking import SHORTEST_IN_FILES
from sandbox.text import listed, plural

_MOST_NAMED = 5


def init(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="A new or empty folder.")],
    source: Annotated[
        Path, typer.Option("--from", metavar="REPO", help="A git repository. It is only read.")
    ] = Path(),
    rules: Annotated[
        list[str] | None,
        typer.Option(
            metavar="PATH", help="Rules kept outside it, such as ~/.claude; can be repeated."
        ),
    ] = None,
) -> None:
    """It has one task, a gate, and a world made from a repository's committed files."""
    suite.require_unused(folder)
    secrets = [secret for secret in load_settings().secrets if len(secret) >= SHORTEST_IN_FILES]
    taken = snapshot.take(source.expanduser(), secrets)
    outside, remarks = gather(rules, secrets, source.expanduser()) if rules else (None, [])
    name = suite.suite_name(taken)
    suite.write(folder, suite.suite_files(taken, name, outside))
    remarks += [f"{what}: {listed(paths, _MOST_NAMED)}." for what, paths in taken.remarks.items()]
    if taken.commit is None:
        remarks.append(f"{taken.root} has no commit yet, so the world's repository has no files.")
    for line in remarks:
        remark(line)
    found = sum(rule.counted for rule in RuleFiles(load(folder)).all())
    files, at = plural(len(taken.files) + len(taken.links), "file"), shlex.quote(str(folder))
    say(f"Made the suite {name} in {folder}, from {files} committed in {taken.root}.")
    say(f"Its world holds {plural(found, 'rule')}, no history, and only fake remotes. Next:\n")
    say(f"  miadi-bench validate --tasks {at}")
    say(f"  miadi-bench rules list --tasks {at}")
    say(f"  miadi-bench rules draft RULE --model MODEL --tasks {at}")
