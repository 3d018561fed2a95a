"""Our loop and the real agent are given the same rule files, and must show the model the same."""

import json
import re

import pytest

from tests.doubles.anthropic import say, script
from tests.doubles.user import hello

pytestmark = pytest.mark.anyio

ID = "claude-sonnet-4-6"
IMPORTER = """\
---
description: NO_front @no.md
---
YES_root @my\\ rules.md **@bold.md** @part.md#top and @dot.md. @notes.txt @old.md.bak @1.md
(@no.md) `a @no.md b` \\@no.md me@no.md <!-- YES_aside @no.md --> [@link.md](http://x)

~~~
@no.md
<!-- YES_example -->
~~~

    @no.md

<!-- NO_comment
@no.md -->

> - @item.md
"""
EVERY_KIND = {
    "CLAUDE.md": IMPORTER,
    "my rules.md": "YES_space @CLAUDE.md",
    "notes.txt": "YES_text",
    **{f"{name}.md": f"YES_{name}" for name in ("bold", "part", "dot", "link", "item")},
    **{f"{depth}.md": f"YES_{depth} @{depth + 1}.md" for depth in range(1, 5)},
    **dict.fromkeys(["5.md", "no.md", "old.md.bak", "AGENTS.md", "near.md"], "NO_unread"),
    ".claude/rules/old.md.bak": "NO_backup",
    ".claude/rules/deep/plain.md": "YES_rule",
    ".claude/rules/some.md": "---\npaths:\n- src/**\n---\nNO_scoped",
    ".claude/rules/all.md": "---\npaths: '**'\n---\nYES_all",
    ".claude/skills/manual/SKILL.md": (
        "---\ndescription: NO_manual\ndisable-model-invocation: true\n---\n"
    ),
    ".claude/skills/group/deep/SKILL.md": "---\ndescription: NO_deep\n---\n",
    ".claude/skills/bare/SKILL.md": "# YES_title\nNO_steps",
    "common/linked.md": "YES_linked",
    "skill/SKILL.md": "---\ndescription: YES_skill\n---\n",
    "docs/local.md": "YES_local @near.md",
    "docs/near.md": "YES_near",
}
LINKS = """
ln -s ../../common .claude/rules/common; ln -s ../.claude/rules common/round
ln -s ../../skill .claude/skills/linked; ln -s docs/local.md CLAUDE.local.md
"""
CASES = {
    "every kind": (EVERY_KIND, LINKS),
    "only AGENTS.md": ({"AGENTS.md": "YES_agents @a.md", "a.md": "YES_a"}, ""),
    "AGENTS.md beside a local file": ({"AGENTS.md": "NO_agents", "CLAUDE.local.md": "YES_a"}, ""),
}


def marks(text):
    return set(re.findall(r"(?:YES|NO)_[a-z0-9]+", text))


@pytest.mark.parametrize("agent", ["", pytest.param("claude-code:", marks=pytest.mark.full)])
@pytest.mark.parametrize("case", CASES)
async def test_what_the_model_is_shown(attempt, anthropic, claude_code, agent, case):
    files, setup = CASES[case]
    anthropic.models[ID] = script(say("Done."))
    placed = {f"~/work/{path}": text for path, text in files.items()}
    await attempt(agent + ID, hello(files=placed, setup=setup))

    wanted = {mark for mark in marks(" ".join(files.values())) if mark.startswith("YES")}
    assert marks(json.dumps(anthropic.requests[0])) == wanted


async def test_a_rule_for_certain_files_is_named_so_that_it_can_be_read(attempt, anthropic):
    anthropic.models[ID] = script(say("Done."))
    files = {"~/work/.claude/rules/some.md": EVERY_KIND[".claude/rules/some.md"]}
    await attempt(ID, hello(files=files))

    assert "/work/.claude/rules/some.md: src/**" in anthropic.requests[0]["system"]
