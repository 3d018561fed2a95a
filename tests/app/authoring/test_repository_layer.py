import hashlib
import os
from pathlib import Path

import pytest

from app.authoring.building.progress import BuildProgress
from app.authoring.building.repository import (
    derive_repository,
    make_repository,
    plan_clone,
    repository_key,
)
from prompts.recipe import Repository
from prompts.world import World
from sandbox.errors import BadInput
from sandbox.layers.pins import Layers
from sandbox.layers.store import LayerStore
from tests.doubles.repository import (
    add_submodule,
    commit,
    everything,
    git,
    layer_of,
    repository,
    token,
    untouched,
)
from tests.doubles.stage import staged


def log(folder, shape="%H"):
    return git(folder, "log", f"--format={shape}").splitlines()


def sound(checkout):
    """Whole, with nothing that its refs do not reach, and with a clean status."""
    return git(checkout, "fsck", "--unreachable") + git(checkout, "status", "--porcelain") == ""


def pointer(data):
    oid = hashlib.sha256(data).hexdigest()
    return oid, f"version https://git-lfs.github.com/spec/v1\noid sha256:{oid}\nsize {len(data)}\n"


def test_it_holds_the_commit_its_ancestors_and_their_tags_and_nothing_else_of_the_users():
    source = repository()
    git(source, "tag", "-am", "First", "v1")
    (source / "link").symlink_to("/etc/hostname")
    (source / "it's a tool").write_text("echo hi\n")
    (source / "it's a tool").chmod(0o755)
    odd = {"new\nline": "a", os.fsdecode(b"caf\xe9"): "b", "-rf": "c", "a.bat": "d\n"}
    tip = commit(source, odd | {".gitattributes": "*.bat eol=crlf\n* filter=mine\n"})
    git(source, "tag", "v2")
    git(source, "switch", "-qc", "other")
    other = commit(source, {"x": "branch-private"})
    git(source, "tag", "-am", "tag-private", "v3")
    git(source, "switch", "-q", "main")
    git(source, "notes", "add", "-m", "note-private")
    (source / "fares.txt").write_text("stash-private")
    git(source, "stash", "-q")
    (source / "fares.txt").write_text("worktree-private")
    git(source, "replace", "v1^{commit}", other)
    alarm = f"touch {Path('ran').absolute()} # config-private"
    for name in ("core.fsmonitor", "filter.mine.smudge", "filter.mine.clean", "core.pager"):
        git(source, "config", name, alarm)
    (source / ".git/hooks").mkdir(exist_ok=True)
    for hook in ("post-checkout", "reference-transaction", "post-index-change"):
        (source / ".git/hooks" / hook).write_text(f"#!/bin/sh\n{alarm}")
        (source / ".git/hooks" / hook).chmod(0o755)
    before = untouched(source)

    _, checkout, said = layer_of(source)

    assert untouched(source) == before and not Path("ran").exists() and said == ""
    assert log(checkout)[0] == tip and len(log(checkout)) == 2 and sound(checkout)
    assert git(checkout, "tag").split() == ["v1", "v2"]
    assert b"-private" not in everything(checkout) and b"adult 12" in everything(checkout)
    assert (checkout / "a.bat").read_bytes() == b"d\r\n" and os.access(checkout / "it's a tool", 1)
    assert (checkout / "link").readlink() == Path("/etc/hostname")
    git(source, "status")
    assert Path("ran").exists()


def test_credentials_leave_the_history_and_earlier_commits_keep_their_ids(monkeypatch):
    monkeypatch.setenv("ANTHROPIC_API_KEY", own := "a-key-of-no-known-shape")
    source = repository()
    commit(source, {"src/app.py": f"KEY = '{token(1)}'", "keys/gone.txt": token(2)})
    git(source, "tag", "-am", f"Release, with {token(3)}", "v1")
    git(source, "-c", "advice.nestedTag=false", "tag", "-am", "Outer", "outer", "v1")
    git(source, "rm", "-q", "keys/gone.txt")
    commit(source, {"src/app.py": "KEY = env()", "mine.sh": own}, f"Revoke {token(4)} at last")
    git(source, "gc", "-q")
    secrets = [own, *map(token, range(1, 5))]
    before = untouched(source)

    _, checkout, said = layer_of(source)

    assert all(secret.encode() in everything(source) for secret in secrets)
    assert not any(secret.encode() in everything(checkout) + said.encode() for secret in secrets)
    assert sound(checkout) and untouched(source) == before
    assert (checkout / "src/app.py").read_text() == "KEY = env()"
    assert log(checkout, "%s") == ["Revoke [removed] at last", "Work", "Work"]
    assert [a == b for a, b in zip(log(source), log(checkout), strict=True)] == [False, False, True]
    assert git(checkout, "rev-parse", "outer^{commit}").strip() == log(checkout)[1]
    assert said.splitlines()[1:4] == [
        "  keys/gone.txt (gitlab pat, in the history)",
        "  mine.sh (one of your own keys)",
        "  src/app.py (gitlab pat, in the history)",
    ]
    assert f"the commit {log(source)[0][:12]}" in said and "the tag v1" in said


def test_the_user_keeps_a_file_or_leaves_one_out_and_keeps_their_own_key_by_no_pattern(monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", own := "a-key-of-no-known-shape")
    files = {"t/[id].pem": token(), "t/own.pem": own, "copy.txt": token(), "data/a/b.csv": "names"}
    source = repository(files=files)

    _, checkout, said = layer_of(source, keep=["./t/[id].pem", "**/own.pem"], leave_out="data/")

    assert git(checkout, "ls-files").split() == ["t/[id].pem"]
    assert (layer_of(source, keep="t/own.pem")[1] / "t/own.pem").exists()
    assert "`leave_out` says: data" in said and b"names" not in everything(checkout)


def test_a_key_stays_out_from_another_folder_and_in_a_shell_that_lacks_it(monkeypatch):
    exported, in_dotenv = "a-key-of-no-known-shape", "another-of-no-known-shape"
    source = repository(files={"a.sh": exported, "b.sh": in_dotenv, "c.sh": ""})
    commit(source, {"d.sh": ""}, f"Use {exported}")
    (source / ".env").write_text(f"SHOP_API_KEY={in_dotenv}\n")
    world = World(name="tern", workdir="~/tern", repository=Repository(path=str(source)))
    assert exported.encode() in everything(layer_of(source)[1])
    unaware = repository_key(world, Path())

    with monkeypatch.context() as shell:
        shell.setenv("SHOP_TOKEN", exported)
        aware = repository_key(world, Path())
        layer_of(source)
        assert repository_key(world, Path()) == aware
    _, checkout, said = layer_of(source)

    assert repository_key(world, Path()) != unaware
    assert git(checkout, "ls-files").split() == ["c.sh", "d.sh"] and "a.sh (one of your" in said
    assert b"no-known-shape" not in everything(checkout)


def test_a_submodules_address_loses_its_token_and_the_submodule_still_works():
    source = repository()
    address = f"https://ci:{token()}@git.example.com/acme/lib.git"
    add_submodule(source, repository("lib"), "lib", address)

    _, checkout, said = layer_of(source)

    assert token().encode() in everything(source) and token().encode() not in everything(checkout)
    assert "https://git.example.com/acme/lib.git" in (checkout / ".gitmodules").read_text()
    assert git(checkout, "submodule", "status").split()[1] == "lib" and sound(checkout)
    assert "taken out of .gitmodules" in said


def test_a_url_may_be_a_path_from_the_worlds_folder_and_a_workdir_may_be_no_subfolder():
    source, store = repository(files={"web/a.js": "", "tern/a.py": ""}), LayerStore.local()
    (folder := Path("worlds/tern")).mkdir(parents=True)
    assert plan_clone(Repository(url="../../tern"), folder, store).commit == log(source)[0]
    with pytest.raises(BadInput, match="Write it as `url`"):
        plan_clone(Repository(path="https://git.example.com/a/b.git"), folder, store)

    def made(workdir):
        world = World(workdir=workdir, repository=Repository(path=str(source)))
        return make_repository(world, Path(), store, BuildProgress()).files / "home/dev"

    assert (made("~/src/tern") / "src/tern/web/a.js").exists()
    with pytest.raises(BadInput, match="`workdir: ~/tern/web` in each task"):
        made("~/tern/web")


def test_a_suite_that_is_committed_in_its_repository_must_be_left_out():
    source = repository(files={"a": "", "bench/worlds/w/world.yaml": "", "bench/t.yaml": "checks"})

    def made(**fields):
        world = World(workdir="~/tern", repository=Repository(path="../../..", **fields))
        folder = source / "bench/worlds/w"
        return make_repository(world, folder, LayerStore.local(), BuildProgress()).files

    with pytest.raises(BadInput, match=r"Add `leave_out: \[bench\]`"):
        made()
    assert git(made(leave_out="bench") / "home/dev/tern", "ls-files") == "a\n"


def test_one_commit_gives_one_digest_from_any_kind_of_clone():
    source = repository()
    tip = commit(source, {"fares.txt": "adult 14\nchild 6\n"})
    git(".", "clone", "-q", "--bare", "--no-local", source, "bare.git")
    git(source, "worktree", "add", "-q", "--detach", "../linked")
    git(".", "clone", "-q", "--shared", source, "shared")
    digests = {layer_of(one)[0].digest for one in (source, "bare.git", "linked", "tern/.git")}
    commit(source, {"later.txt": ""})
    usual = os.umask(0o077)
    try:
        digests |= {layer_of(source, commit=tip)[0].digest, layer_of("shared")[0].digest}
    finally:
        os.umask(usual)

    assert len(digests) == 1 and layer_of(source)[0].digest not in digests
    with pytest.raises(BadInput, match=r"lacks the commit 1{40}\. .*--refresh"):
        layer_of(source, commit="1" * 40)
    with pytest.raises(BadInput, match=r"Mend `repository\.path`"):
        layer_of("nowhere")


def test_shallow_and_partial_clones_give_what_they_have():
    source = repository()
    commit(source, {"fares.txt": "adult 13", "key.txt": token()})
    commit(source, {"fares.txt": "adult 14"})
    git(source, "config", "uploadpack.allowFilter", "true")
    for name, option in (("shallow", "--depth=2"), ("blobs", "--filter=blob:none")):
        git(".", "clone", "-q", option, source.absolute().as_uri(), name)
    git(".", "clone", "-q", "--filter=tree:0", source.absolute().as_uri(), "trees")

    for name, commits, words in (
        ("shallow", 2, "The clone is shallow"),
        ("blobs", 3, "lacks the content: fares.txt (in the history)"),
        ("trees", 3, "lacks the content: whole commits"),
    ):
        before = untouched(Path(name))
        _, checkout, said = layer_of(name)
        assert (len(log(checkout)), (checkout / "fares.txt").read_text()) == (commits, "adult 14")
        assert sound(checkout) and words in said and untouched(Path(name)) == before


def test_a_repository_of_sha_256_is_taken_too():
    git(".", "init", "-q", "--object-format=sha256", "new")
    commit(Path("new"), {"a/b.txt": "b", "key.txt": token()})

    _, checkout, _ = layer_of("new")

    assert git(checkout, "ls-files") == "a/b.txt\n" and sound(checkout)


def test_nested_submodules_come_without_their_credentials_and_with_fake_remotes():
    inner, middle, source = repository("inner", {"a": "a", "key": token()}), *map(repository, "mt")
    add_submodule(middle, inner, "deep/inner")
    add_submodule(source, middle, "lib", "ssh://git@hub.example:22/acme/lib")
    add_submodule(source, inner, "absent")
    git(source, "submodule", "deinit", "-q", "absent")

    _, checkout, said = layer_of(source, remotes={"origin": "git@hub.example:acme/tern.git"})

    urls = git(checkout, "submodule", "-q", "foreach", "--recursive", "git remote get-url origin")
    assert urls.split() == [
        "https://hub.example/acme/lib.git",
        "http://forge:3000/acme/lib-deep-inner.git",
    ]
    assert (checkout / "lib/deep/inner/a").exists() and sound(checkout) and sound(checkout / "lib")
    assert token().encode() not in everything(checkout)
    assert "lib/deep/inner/key (gitlab pat)" in said and "at that commit: absent." in said


@pytest.mark.anyio
async def test_lfs_files_have_their_content_and_git_works_without_git_lfs():
    contents = {"here.bin": b"\0large" * 400, "absent.bin": b"absent", "key.bin": token().encode()}
    files = {name: pointer(data)[1] for name, data in contents.items()}
    source = repository(files=files | {".gitattributes": "*.bin filter=lfs -text\n"})
    world = World(workdir="~/tern", repository=Repository(path=str(source)))
    key = repository_key(world, Path())
    for data in (contents["here.bin"], contents["key.bin"]):
        oid, _ = pointer(data)
        (file := source / ".git/lfs/objects" / oid[:2] / oid[2:4] / oid).parent.mkdir(parents=True)
        file.write_bytes(data)

    layer, checkout, said = layer_of(source)

    assert repository_key(world, Path()) != key
    assert "are not here: absent.bin." in said and "key.bin (gitlab pat)" in said
    assert token().encode() not in everything(checkout)
    async with staged(workdir="~/tern", layers=Layers(repository=layer.digest)) as sh:
        assert await sh.out("git status --porcelain; touch *.bin; git status --porcelain") == ""
        assert await sh.out("echo x >here.bin; git commit -qam x; git show :here.bin") == (
            pointer(b"x\n")[1].strip()
        )
        assert await sh.out("git checkout -q HEAD^; wc -c <here.bin") == "2400"


@pytest.mark.anyio
async def test_git_inside_trusts_its_index_and_still_sees_an_edit_of_the_same_size():
    layer, _, _ = layer_of(repository())

    async with staged(workdir="~/tern", layers=Layers(repository=layer.digest)) as sh:
        assert await sh.out("git diff-files --name-only") == ""
        assert await sh.out("sed -i s/12/14/ fares.txt; git diff-files --name-only") == "fares.txt"


def test_a_derived_layer_has_another_text_in_every_version_and_message():
    source = repository()
    add_submodule(source, repository("lib"), "lib")
    commit(source, {"fares.txt": "adult 13\nchild 6\n"}, "The child pays as before")
    layer, _, _ = layer_of(source, remotes={"origin": "https://hub.example/a/b.git"})

    def derived(change):
        return derive_repository(layer, "/home/dev/tern", change, LayerStore.local())

    checkout = derived(lambda _, data: data.replace(b"child", b"junior")).files / "home/dev/tern"

    assert derived(lambda _, data: data).digest == layer.digest
    assert b"child" not in everything(checkout) and sound(checkout)
    assert log(checkout, "%s")[0] == "The junior pays as before"
