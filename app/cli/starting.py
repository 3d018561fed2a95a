"""`init`: start a suite from one of your repositories."""

from pathlib import Path
from typing import Annotated

import typer

from app.cli.terminal import remark, say
from app.reports.phrases import plural

commands = typer.Typer()

_MOST_NAMED = 5


@commands.command()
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
    """Start a suite: one task, a gate, and a world made from a repository's committed files."""
    import shlex

    from app.authoring.starting import snapshot, suite
    from app.settings import Settings
    from prompts.loader import load
    from prompts.own_rules import gather
    from prompts.rules.files import RuleFiles

    suite.require_unused(folder)
    # A short value may be an ordinary word in the code.
    secrets = [secret for secret in Settings.load().secrets if len(secret) >= 16]
    taken = snapshot.take(source.expanduser(), secrets)
    outside, remarks = gather(rules, secrets, source.expanduser()) if rules else (None, [])
    name = suite.suite_name(taken)
    suite.write(folder, suite.suite_files(taken, name, outside))
    for what, paths in taken.remarks.items():
        more = f" and {len(paths) - _MOST_NAMED:,} more" * (len(paths) > _MOST_NAMED)
        remarks.append(f"{what}: {', '.join(paths[:_MOST_NAMED])}{more}.")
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
