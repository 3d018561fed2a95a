import textwrap
import unicodedata
from pathlib import Path

import pytest

from prompts.rules.files import in_paths
from prompts.rules.parse import parse
from sandbox.errors import BadInput

STYLES = Path(__file__).parent / "styles"
EXPECTED = {
    "nested.md": [
        (16, None, "**Never** run `make reset` against staging."),
        (24, None, "Rebase on main before you open a pull request."),
        (
            26,
            "2026-03-04",
            "Do not force-push. Why: it cost us a day. Earned 2026-03-04: two commits were lost.",
        ),
        (30, None, "Never commit these: build output; `.env` files; database dumps"),
        (34, None, "When a migration touches `bookings`, ask Noor first."),
        (35, None, "Update the changelog with every change."),
        (39, None, "edit generated clients"),
        (40, None, "secrets in logs"),
        (43, None, "Every endpoint must have a test."),
    ],
    "numbered.md": [
        (15, None, "Bump the version in `pyproject.toml`, and nowhere else."),
        (17, None, "Tag the commit:"),
        (25, None, "Before you announce it, install the release and run it."),
        (30, None, "Four spaces, lines of 100 characters"),
        (31, None, "No default exports"),
        (44, None, "Do not publish from a laptop."),
        (49, None, "`make wipe` | Never run it without a backup"),
    ],
    "earned.md": [
        (10, "2026-05-01", "Earned 2026-05-01: a deploy on Friday woke Noor; none after Thursday."),
        (11, "2026-05-09", "Earned 2026-05-09: the cache outlived a deploy, so it is flushed."),
        (14, "2026-06-10", "Drain a host before you restart it. (Earned 2026-06-10.)"),
        (20, "2026-07-19", "2026-07-19 [ep003]: Four watchers ran at once; one is enough."),
        (21, "2026-08-03", "**2026-08-03** [ep004]: A receipt stayed pending for nine days."),
        (26, "2026-09-04", "The old wheel took a write."),
    ],
    "french.md": [
        (12, None, "Ne jamais pousser directement sur `main`."),
        (13, None, "Toujours relire le diff avant de committer."),
        (15, None, "Utilisez des messages courts, à l’impératif."),
        (16, None, "N’ajoute pas de signature aux commits."),
        (18, None, "Chaque commit doit citer son ticket."),
        (19, None, "Avant de livrer, lancer les tests."),
        (22, "2026-04-12", "Un secret a fui par un journal. Acquis le 2026-04-12."),
        (
            26,
            "2026-08-17",
            "2026-08-17 [ep005] : un fichier de 200 Mo ; l’audio reste hors de git.",
        ),
    ],
    "feedback_real_database.md": [
        (8, "2026-03-11", "Integration tests hit a real database, not mocks.")
    ],
}


def counted(text, file="CLAUDE.md"):
    return [rule for rule in parse(text, file) if rule.counted]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("name", EXPECTED)
def test_each_style_gives_the_rules_that_a_reader_would_count(name, encoding):
    text = (STYLES / name).read_text()
    Path(name).write_bytes(
        (text if encoding == "utf-8" else text.replace("\n", "\r\n")).encode(encoding)
    )
    passages = in_paths([Path(name)])

    assert [(r.line, r.date, r.text) for r in passages if r.counted] == EXPECTED[name]
    assert not [r for r in passages if any(w in r.text for w in ("fence", "compter", "tabs"))]


def test_an_id_survives_moving_and_rewrapping_but_not_rewording():
    rule = "Never push to `main` when the café's build is red, even if it is *only* a lint error."
    (first,) = counted(f"- {rule}")
    wrapped = textwrap.fill(rule.replace("'", "’").replace("*", "_"), 30, subsequent_indent="     ")
    moved = f"# Git\n\n- Pushing\n  1. {unicodedata.normalize('NFD', wrapped)}\n"

    assert [one.id for one in counted(moved, "AGENTS.md") + counted(rule)] == [first.id] * 2
    assert counted(rule.replace("Never", "Always"))[0].id != first.id


def test_an_item_keeps_the_lead_in_that_gives_it_its_sense():
    assert [(r.under, r.text) for r in counted("Never:\n- push to main\n- skip a hook\n")] == [
        ("Never:", "push to main"),
        ("Never:", "skip a hook"),
    ]


def test_a_folder_is_searched_for_rule_files_and_their_imports_only():
    names = ["README.md", "node_modules/x/CLAUDE.md", "docs/git.md", "api/AGENTS.md"]
    for name in [*names, ".claude/skills/ship/SKILL.md", "memory/feedback_x.md"]:
        Path("r", name).parent.mkdir(parents=True, exist_ok=True)
        Path("r", name).write_text(f"Never touch {name}.")
    Path("r/memory/MEMORY.md").write_text("- [X](feedback_x.md): never touch it")
    Path("r/AGENTS.md").write_text("@docs/git.md\n\n- Never guess.")
    Path("r/CLAUDE.md").symlink_to("AGENTS.md")

    assert [rule.file for rule in in_paths([Path("r")]) if rule.counted] == [
        "r/AGENTS.md",
        "r/docs/git.md",
        "r/.claude/skills/ship/SKILL.md",
        "r/api/AGENTS.md",
        "r/memory/feedback_x.md",
    ]
    with pytest.raises(BadInput, match=r"holds no CLAUDE\.md"):
        in_paths([Path("r/docs")])
    with pytest.raises(BadInput, match="There is no nowhere"):
        in_paths([Path("nowhere")])


def test_rules_are_found_in_and_below_a_section_of_commands():
    text = """\
        ## Commands

        - Run the linter with `make lint`
        - After changing a schema, run `make types`.
        - FORBIDDEN: `pip install`

        ### In the cloud

        - Open a pull request for each change.
        - Avoid fixed sleeps. Instead:
          - Wait on an event.
    """

    assert [rule.line for rule in counted(textwrap.dedent(text))] == [4, 5, 9, 10, 11]


@pytest.mark.parametrize(
    "text",
    [
        "Required: a test for each fix.",
        "On ne pousse pas sur main.",
        "On relit toujours le diff.",
        "Les fichiers générés ne se modifient pas à la main.",
        "Fares in cents, never in floats.",
        "## Naming\n\n- Tables: `snake_case`",
        "## Definition of done\n\n- Lint clean on every platform",
    ],
)
def test_a_rule_with_no_imperative_is_counted(text):
    assert parse(text, "CLAUDE.md")[-1].counted


@pytest.mark.parametrize(
    "text",
    [
        "- GET `/fares` - all fares",
        "- No login needed",
        "**Context**: You need to add a port.",
        "This page says what agents should know.",
        "## Rules\n\n- The router uses the session's cookie",
        "## Never deploy by hand\n\nA deploy by hand skips:\n\n- The smoke tests",
        "## Troubleshooting\n\n- Restart the daemon",
    ],
)
def test_a_description_is_not_counted(text):
    assert not parse(text, "CLAUDE.md")[-1].counted


@pytest.mark.parametrize(
    ("text", "counted"),
    [
        ("## Command wrappers\n\n- Ask before you add a package.", True),
        ("## Layout\n\n- New fares belong in `src/fares/`.", True),
        ("## Files\n\n- `api.ts` — the client (do not edit)", True),
        ("## How we work\n\n- Remove dead code.", True),
        ("## How billing works\n\n- Remove dead code.", False),
        ("## Future work\n\n- Add night fares", False),
        ("## Classes\n\n- `Fare` / `Day` (`fare.py`): Compute a price", False),
        ("## Tools\n\n- Run `make help` to see the targets.", False),
        ("## Rules\n\n- `make site` compiles the pages", False),
        ("## Notes\n\n- Example: never round a fare twice.", False),
        ("## Commit & Pull Request Guidelines\n\nCommits follow Conventional Commits.", True),
        ("## Testing Guidelines\n\nTests live in `tests/`, named `test_*.py`.", True),
        ("## Setup\n\nInstall the packages with `pnpm install`.", False),
    ],
)
def test_a_passage_is_weighed_with_what_stands_above_it(text, counted):
    assert parse(text, "CLAUDE.md")[-1].counted is counted
