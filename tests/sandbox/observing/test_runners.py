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


async def test_uv():
    files = {f"{WORK}/gen.py": "open('made', 'w').write('1')"}
    async with staged({"/opt/uv": UV}, files=files, env={"UV_OFFLINE": "1"}) as sh:
        pythons = await starts(sh, "/opt/uv run gen.py", "python3")
        assert [(p.direct, "gen.py" in p.names) for p in pythons] == [(False, False), (True, True)]
        assert sh.evidence.activity.edits == []
        for number, way in enumerate(['python3 -c "{}"', "- <<E\n{}\nE"], 2):
            command = "/opt/uv run " + way.format(f"open('made', 'w').write('{number}')")
            assert await edits(sh, command) == [("made", f"{number}\n", f"{number - 1}\n")]
