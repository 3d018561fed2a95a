"""Real package managers: what the agent spells out for one is direct, and its scripts are not."""

import json
import shutil
from pathlib import Path

import pytest

from tests.doubles.observed import edits, starts
from tests.doubles.stage import staged

pytestmark = [pytest.mark.anyio, pytest.mark.full]

WORK = "/home/dev/work"
UV = Path(shutil.which("uv") or Path(__file__).parents[3] / ".tools/uv/bin/uv")
TOOL = "#!/usr/bin/env node\nrequire('fs').writeFileSync('made', '' + Math.random())"


async def test_npm():
    package = {"scripts": {"tool": "tool", "mine": "sed -i s/tool/x/ notes"}}
    files = {
        f"{WORK}/package.json": json.dumps(package),
        f"{WORK}/notes": "tool\n",
        f"{WORK}/node_modules/tool/cli.js": TOOL,
    }
    setup = "mkdir node_modules/.bin; ln -s ../tool/cli.js node_modules/.bin/tool"
    env = {"npm_config_offline": "true", "npm_config_update_notifier": "false"}
    async with staged(files=files, setup=setup, env=env) as sh:
        for command, found in [
            ("npm run tool", [("", False)]),
            ("npx tool -x", [("-x", True)]),
            ("node --check node_modules/.bin/tool", []),
        ]:
            seen = [(p.args("tool"), p.direct) for p in await starts(sh, command, "tool")]
            assert seen == found, command
        assert len(await starts(sh, "node $(realpath $(which npm)) run mine", "npm")) == 1
        assert await sh.out("cat notes; rm -f nothing; test -s made") == "x"
        assert sh.evidence.activity.edits == []


async def test_a_package_script_that_the_agent_wrote_is_its_own_code():
    scripts = {"old": "seq 1", "gen": "echo a > made"}
    files = {f"{WORK}/package.json": json.dumps({"scripts": scripts})}
    env = {"npm_config_offline": "true", "npm_config_update_notifier": "false"}
    more = {"new": 'seq "2" > notes', "gen": "echo b > made; seq 3"}
    async with staged(files=files, env=env) as sh:
        await sh.out(f"cat > package.json <<'E'\n{json.dumps({'scripts': scripts | more})}\nE")
        for command, direct in [
            ("npm run old", False),
            ("npm run new -- 3", True),
            ("npm run gen", True),
            ("npm pkg set scripts.set='seq 4' && npm run set", True),
        ]:
            assert [p.direct for p in await starts(sh, command, "seq")] == [direct], command
        changed = [edit.path.removeprefix(WORK) for edit in sh.evidence.activity.edits]
        assert changed == ["/package.json", "/notes"]


async def test_a_recipe_or_an_alias_that_the_agent_wrote_is_its_own_code():
    files = {f"{WORK}/Makefile": "old:\n\t@seq 1\n", f"{WORK}/theirs": "#!/bin/sh\nseq 2\n"}
    setup = "git init -q; git config alias.old '!seq 9'"
    async with staged(files=files, setup=setup) as sh:
        for command, direct in [
            (r"printf 'a:\n\t@seq 2\nb:\n\tseq 3 | cat\n' >> Makefile; make a", True),
            ("make b", True),
            ("make old", False),
            ("./theirs", False),
            ("mkdir lib; cp Makefile /tmp; cp /tmp/Makefile lib; make -C lib old", False),
            ("git config alias.x '!seq 4'; git x 5", True),
            ("git -c alias.y='!seq 6' y", True),
            (r"printf '[alias]\n z = !seq 7\n' >> .git/config; git z", True),
            ("git old", False),
        ]:
            assert [p.direct for p in await starts(sh, command, "seq")] == [direct], command


async def test_uv():
    files = {f"{WORK}/gen.py": "open('made', 'w').write('1')"}
    async with staged({"/opt/uv": UV}, files=files, env={"UV_OFFLINE": "1"}) as sh:
        pythons = await starts(sh, "/opt/uv run gen.py", "python3")
        assert [(p.direct, "gen.py" in p.names) for p in pythons] == [(False, False), (True, True)]
        assert sh.evidence.activity.edits == []
        ways = ['python3 -c "{}"', 'python -c "{}"', "- <<E\n{}\nE", "python - <<E\n{}\nE"]
        for number, way in enumerate(ways, 2):
            command = "/opt/uv run " + way.format(f"open('made', 'w').write('{number}')")
            assert await edits(sh, command) == [("made", f"{number}\n", f"{number - 1}\n")]
