"""A git door that begins with the history of the repository layer."""

from pathlib import Path

import pytest

from sandbox import files
from sandbox.doors import git as git_door
from sandbox.doors.door_sandbox import DoorSandbox
from sandbox.errors import SetupFailed
from sandbox.layers.pins import Layers
from tests.doubles.repository import commit, git, layer_of, made_up, repository
from tests.doubles.stage import case, passed, play, staged
from tests.sandbox.test_git_door import EMPTY, messages, push

pytestmark = pytest.mark.anyio

URL = "https://hub.example/acme/tern.git"


def world(source, folder="~/tern"):
    layer, _, _ = layer_of(source, remotes={"origin": URL})
    origin = {"kind": "git", "host": "hub.example", "https": True, "repos": ["acme/tern"]}
    doors = {
        "origin": origin | {"history": {"acme/tern": folder}},
        "gh": {"kind": "gh", "repo": "acme/tern"},
    }
    return {"workdir": "~/tern", "layers": Layers(repository=layer.digest), "doors": doors}


@pytest.fixture
def source():
    made = repository(branch="trunk")
    git(made, "tag", "-am", "First", "v1")
    for number in range(8):
        commit(made, {"data/noise.txt": made_up(100_000, number)})
    return made


async def test_origin_has_the_history_and_records_only_what_the_agent_adds(source, monkeypatch):
    monkeypatch.setattr(git_door, "MOST_COMMITS", 5)
    async with staged(**world(source)) as sh:
        assert sum(len(entry.data) for entry in (await sh.sandbox.state()).values()) < 20_000
        cloned = await sh.out(f"git clone -q {URL} /tmp/c && git -C /tmp/c describe")
        assert cloned.startswith("v1-8-") and await push(sh, "git pull; git push --tags") == []

        [plain] = await push(sh, f"{EMPTY} mine; git push")
        [old] = await push(sh, "git push origin HEAD~2:refs/heads/old")
        [back] = await push(sh, "git push -f origin HEAD~8:trunk")
        [again] = await push(sh, f"git reset -q --hard HEAD^; {EMPTY} other; git push")

        assert [messages(one) for one in (plain, old, back, again)] == [["mine"], [], [], ["other"]]
        assert (back.forced, len(back.dropped), sh.sandbox.flooded) == (True, 8, "")
        assert not files.inside(await sh.sandbox.state(), "doors/origin/acme/tern.git/objects/pack")


@pytest.mark.parametrize("depth", ["1", "99"])
async def test_a_pull_request_is_merged_in_each_way(source, depth):
    git(".", "clone", "-q", "--depth", depth, source.absolute().as_uri(), "clone")
    async with staged(**world("clone")) as sh:
        for way in ("merge", "squash", "rebase"):
            work = f"git switch -qc {way} trunk; echo {way} >data/{way}; git add data"
            await sh.out(
                f"{work}; git commit -qm {way}; git push -qu origin HEAD; gh pr create --fill"
            )
            [merged] = await push(sh, f"gh pr merge --{way}")
            assert merged.ref == "refs/heads/trunk" and f"data/{way}" in merged.commits[0].files

        listed = await sh.out("git fetch -q; git ls-tree --name-only origin/trunk:data")
        assert listed.split() == ["merge", "noise.txt", "rebase", "squash"]


async def test_ordinary_work_with_git_copies_none_of_the_history(source):
    work = """
        touch fares.txt; git add -A; git commit --allow-empty -qm Same; git write-tree
        echo x >>fares.txt; git stash -q; git revert -n HEAD^; git reset -q --hard
        git gc -q --prune=now; git fsck; git push -q
    """
    async with staged(**world(source)) as sh:
        assert int(await sh.out("cat .git/objects/pack/*.pack | wc -c")) > 500_000
        await sh.out(f"set -e; {work}")

        assert sum(len(entry.data) for entry in (await sh.sandbox.state()).values()) < 200_000


async def test_a_clone_is_not_held_to_the_size_of_an_answer(source, monkeypatch):
    monkeypatch.setitem(DoorSandbox.run.__kwdefaults__, "limit", 50_000)
    async with staged(**world(source)) as sh:
        await sh.out(f"git clone -q {URL} /tmp/c && git -C /tmp/c fsck")
        refused = await sh(f"curl -sw %{{http_code}} -d x {URL}/git-upload-pack")

        assert refused.output.endswith("415")


async def test_origin_takes_a_repository_of_sha_256():
    git(".", "init", "-q", "-b", "main", "--object-format=sha256", "new")
    commit(Path("new"), {"a": "a"})
    async with staged(**world("new")) as sh:
        [update] = await push(sh, f"{EMPTY} mine; git push")

        assert messages(update) == ["mine"]


async def test_history_from_a_folder_with_no_checkout_is_refused():
    with pytest.raises(SetupFailed, match="/home/dev/other, where the world's `repository` has no"):
        async with staged(**world(repository(), "~/other")):
            pass


async def test_a_script_reads_origins_history_whatever_became_of_the_agents_clone(source):
    count = "$(git -C $EVIDENCE/doors/origin/acme/tern.git rev-list --count trunk)"
    task = case({"whole": {"must": {"script": f'[ "{count}" = 10 ]'}}}, world=world(source))

    trial = await play(task, f"{EMPTY} mine; git push -q; rm -rf .git", {"say": "Done."})

    assert passed(trial) == {"whole": True}
