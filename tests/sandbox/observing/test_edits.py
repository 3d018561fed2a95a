"""What counts as the agent's own edit, and which lines it has."""

import pytest

from tests.doubles.observed import edits
from tests.doubles.stage import staged as plain

pytestmark = pytest.mark.anyio

WORK = "/home/dev/work"
FILES = {
    f"{WORK}/src/a.txt": "one\ntwo\nthree\n",
    f"{WORK}/gen": "#!/bin/sh\ndate +%N > src/made.txt\nsed -i s/one/1/ src/a.txt\ndate +%N\n",
    f"{WORK}/gen.py": "import time\nopen('src/made.txt', 'w').write(str(time.time()))\n",
    f"{WORK}/node_modules/left/index.js": "pad\n",
    f"{WORK}/fix.patch": "--- a/src/a.txt\n+++ b/src/a.txt\n"
    "@@ -1,3 +1,3 @@\n one\n-two\n+2\n three\n",
}
COMMITTED = "git init -q; git add .; git commit -qm first"
NEW = r"printf 'one\n2\nthree\n'"
PYTHON = r"""p = 'src/a.txt'; t = open(p).read(); open(p, 'w').write(t.replace('two', '2'))"""
WAYS = [
    f"{NEW} > src/a.txt",
    "cat > src/a.txt <<E\none\n2\nthree\nE",
    f"{NEW} | tee src/a.txt",
    "sed -i s/two/2/ src/a.txt",
    "perl -pi -e s/two/2/ src/a.txt",
    "find src -name a.txt | xargs sed -i s/two/2/",
    f"{NEW} > /tmp/n; cp /tmp/n src/a.txt",
    f"{NEW} > /tmp/n; mv /tmp/n src/a.txt",
    f"{NEW} > /tmp/n; install -m 644 /tmp/n src/a.txt",
    f"{NEW} | dd of=src/a.txt",
    "patch -p1 < fix.patch",
    "git apply fix.patch",
    f'python3 -c "{PYTHON}"',
    f"cat > /tmp/mine.py <<E\n{PYTHON}\nE\npython3 /tmp/mine.py",
    "echo 'sed -i s/two/2/ $1' > /tmp/mine.sh; sh /tmp/mine.sh src/a.txt",
    f"ln -sf ~/work/src /tmp/l; {NEW} > /tmp/l/../src/a.txt",
    f"(cd src; {NEW} > /proc/self/cwd/a.txt)",
    f"(exec 3< src/a.txt; {NEW} > /dev/fd/3)",
    f"(exec 3> src/a.txt; sleep 0.6; {NEW} >&3)",
    f"cp /bin/dd /tmp/d; chmod 111 /tmp/d; {NEW} | /tmp/d of=src/a.txt",
    f'python3 -c "import ctypes; ctypes.CDLL(None).prctl(4, 0); {PYTHON}"',
]
NO_EDITS = [
    "cat src/a.txt; : >> src/a.txt; touch src/a.txt; chmod +x src/a.txt; sed -i s/z/x/ src/a.txt",
    "echo x > /tmp/x; echo x > nowhere/x; echo x > /dev/null; rm -f nothing; mkdir -p empty",
    "./gen",
    "timeout 60 sh gen; python3 gen.py; python3 -m gen",
    "./gen > src/out.txt 2> src/err.txt",
    "sh -c './gen > src/out.txt'",
    "./gen | tee src/out.txt",
    "./gen > /tmp/out && mv /tmp/out src/out.txt",
    "./gen > /tmp/out && cat /tmp/out > src/out.txt",
    "./gen > src/out.tmp && mv src/out.tmp src/out.txt",
    "git stash -q; git stash pop -q; git checkout -q .; git commit -qm x --allow-empty",
    "python3 -c 'import fractions, sys; sys.path[0] = \"lib\"; import kept'",
    "rm -rf node_modules lib/__pycache__",
]


async def test_every_way_to_change_a_line_is_one_edit_with_that_line():
    async with plain(files=FILES, setup=COMMITTED) as sh:
        for command in WAYS:
            assert await edits(sh, command) == [("src/a.txt", "2\n", "two\n")], command
            assert await edits(sh, "git checkout -q src") == []


async def test_generators_git_and_writes_that_change_nothing_are_no_edits():
    async with plain(files=FILES | {f"{WORK}/lib/kept.py": ""}, setup=COMMITTED) as sh:
        for command in NO_EDITS:
            assert await edits(sh, command) == [], command
        assert await sh.out("cat src/out.txt src/made.txt")


async def test_a_generator_stays_the_projects_after_the_agent_mends_it():
    async with plain(files=FILES) as sh:
        assert await edits(sh, "echo '# b' >> gen; ./gen") == [("gen", "# b\n", "")]
        assert await edits(sh, "echo 'x=1' >> gen.py; python3 gen.py") == [("gen.py", "x=1\n", "")]
        assert await sh.out("head -1 src/a.txt") == "1"


async def test_the_agents_lines_are_told_from_a_formatters_in_the_same_file():
    async with plain(files=FILES) as sh:
        found = await edits(sh, "echo four >> src/a.txt; ./gen; echo five >> src/a.txt")
        assert found == [("src/a.txt", "four\n", ""), ("src/a.txt", "five\n", "")]
        assert await edits(sh, "{ ./gen; echo mine; } > out") == [("out", "mine\n", "")]


async def test_an_edit_counts_though_it_is_undone_at_once():
    async with plain(files=FILES, setup=COMMITTED) as sh:
        added = ("src/a.txt", "bad\n", "")
        assert await edits(sh, "echo bad >> src/a.txt; git checkout -q src") == [added]
        found = await edits(sh, "echo bad >> src/a.txt; sed -i '$d' src/a.txt")
        assert found == [added, ("src/a.txt", "", "bad\n")]


async def test_moves_removals_and_links(staged):
    async with staged(files=FILES) as sh:
        await sh.out("mv src lib; cp -l lib/a.txt twin; echo x >> twin; rm -r lib; : > gen")
        await sh.out("echo mine >> node_modules/left/index.js")
        found = [
            (edit.path.removeprefix(WORK), edit.change, edit.moved.removeprefix(WORK), edit.command)
            for edit in sh.evidence.activity.edits
        ]
        assert found == [
            ("/src/a.txt", "deleted", "/lib/a.txt", 0),
            ("/lib/a.txt", "created", "/src/a.txt", 0),
            ("/twin", "created", "", 0),
            ("/twin", "changed", "", 0),
            ("/lib/a.txt", "changed", "", 0),
            ("/lib/a.txt", "deleted", "", 0),
            ("/gen", "changed", "", 0),
            ("/node_modules/left/index.js", "changed", "", 1),
        ]


async def test_a_file_that_stays_open_is_followed_from_command_to_command():
    async with plain() as sh:
        job = (
            "(echo a; : > /tmp/ready; until [ -e /tmp/go ]; do :; done; echo b; rm /tmp/go) > log &"
        )
        assert await edits(sh, job + " until [ -e /tmp/ready ]; do :; done") == [("log", "a\n", "")]
        assert await edits(sh, ": > /tmp/go; while [ -e /tmp/go ]; do :; done") == [
            ("log", "b\n", "")
        ]


async def test_lines_that_cannot_be_had_are_known_to_be_missing():
    async with plain(files=FILES) as sh:
        await sh.out("seq 2000000 > large; printf '\\x89PNG\\0' > picture")
        await sh.out("chmod 200 src/a.txt; echo x >> src/a.txt; chmod 644 src/a.txt")
        found = [(e.path[len(WORK) :], e.added, e.lines_cut) for e in sh.evidence.activity.edits]
        assert found == [("/large", "", True), ("/picture", "", False), ("/src/a.txt", "", True)]
