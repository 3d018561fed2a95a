import json
import random
import re
import shutil
import subprocess
from pathlib import Path

import jsonschema_rs
import pytest

from prompts.documents import read_document
from prompts.editor_schema import task_schema
from prompts.loader import load
from prompts.world_folder import read_world
from tests.doubles.repository import (
    FILES,
    add_submodule,
    commit,
    git,
    made_up,
    repository,
    token,
    untouched,
)
from tests.doubles.user import hello, write_tasks


def world_of(folder="bench", name="tern"):
    return read_world(Path(folder, "worlds", name, "world.yaml"))


def prove(cli, command, world="tern"):
    """That a command exits 0 in the world."""
    checks = [{"name": "looked", "must": {"command": {"exit_code": 0}}}]
    controls = {"reference": [{"run": command}]}
    write_tasks("bench", hello(world=world, setup=None, checks=checks, controls=controls))
    proof = cli("validate", "X1", "--tasks", "bench", "--verbose")
    assert "1 task: 1 proven" in proof.out, proof.out + proof.err


def test_an_awkward_repository_becomes_a_faithful_world_without_its_secrets(cli):
    source = repository("Café Shop", {"old.txt": token(1)}, branch="trunk")
    (source / "old.txt").unlink()
    (source / "CLAUDE.md").symlink_to("AGENTS.md")
    files = {
        "AGENTS.md": b"# Shop\r\n\r\n- Never guess\r\n  a price.\r\n",
        "docs/big.bin": random.Random(0).randbytes(6 << 20),
        ".env": f"DB_PASSWORD={made_up(9)}",
        ".npmrc": "//npm.example/:_authToken=${NPM_TOKEN}\n",
    }
    commit(source, files)
    add_submodule(source, repository("lib"), "vendor/lib", "../lib.git")
    git(source, "remote", "add", "origin", "https://me:url-secret@git.invalid/acme/shop.git")
    git(source, "remote", "add", "upstream", "git@hub.invalid:up/shop")
    (source / "untracked.txt").write_text("untracked-secret")
    before = untouched(source)

    made = cli("init", "bench", "--from", source / "docs")

    written = b"".join(data for data, _ in untouched(Path("bench")).values())
    assert made.code == 0, made.err
    assert untouched(source) == before
    assert len(written) < 200_000 and b"-secret" not in written
    assert "\n  .env (" in made.err and "\n  old.txt (gitlab pat, in the history)" in made.err
    assert "1 rule," in made.out and "miadi-bench build" not in made.out
    prove(
        cli,
        """set -ex
        [ -z "$(git status --porcelain)" ]; [ "$(git branch --show-current)" = trunk ]
        [ "$(git remote get-url origin)" = https://git.invalid/acme/shop.git ]
        [ "$(git remote get-url upstream)" = https://hub.invalid/up/shop.git ]
        git fetch -q --all; [ "$(git rev-list --all --count)" = 3 ]
        [ -s docs/big.bin -a -s .npmrc -a ! -e .env -a ! -e untracked.txt ]
        gh repo view --json nameWithOwner | grep acme/shop
        git clone -q --recurse-submodules https://git.invalid/acme/shop.git /tmp/again
        cmp vendor/lib/fares.txt /tmp/again/vendor/lib/fares.txt
        """,
        "cafe-shop",
    )


def test_a_world_with_an_install_names_build_and_what_it_chose(cli, monkeypatch):
    files = {"package.json": '{"scripts": {"test": "node t.js"}}', "bun.lock": "", "a.js": ""}
    source = repository(files=files | {"deploy.sh": token()})
    found = shutil.which
    monkeypatch.setattr(shutil, "which", lambda n, **more: None if n == "bun" else found(n, **more))

    made = cli("init", "bench", "--from", source)

    assert "install: bun install --frozen-lockfile  (by bun.lock)" in made.out
    assert "Not on your PATH: bun." in made.err and "deploy.sh (gitlab pat)" in made.err
    assert made.out.index("miadi-bench build --tasks bench") < made.out.index("validate")
    assert "miadi-bench build" in cli("validate", "--tasks", "bench").err


@pytest.mark.full
def test_the_task_for_the_repositorys_own_tests_proves_once_it_is_renamed(cli):
    test = (
        "import unittest, fares\nclass T(unittest.TestCase):\n  def test(_): assert fares.ADULT\n"
    )
    files = {"fares.py": "ADULT = 12", "tests/test_fares.py": test, "requirements.txt": ""}
    made = cli("init", "bench", "--from", repository(files=files), "--install", "")
    [(unused, used)] = re.findall(r"(?m)^  mv (\S+) (\S+)$", made.out)
    # With no install there is no .venv.
    Path(used).write_text(Path(unused).read_text().replace(".venv/bin/python", "python3"))

    proof = cli("validate", "T2", "--tasks", "bench", "--verbose")

    assert "1 task: 1 proven" in proof.out, proof.out + proof.err


def test_an_image_file_is_named_from_the_worlds_folder(cli):
    source = repository(files=FILES | {"dev/Dockerfile": "FROM scratch\n"})
    install = "echo 'a: b' # c\nmake"

    cli("init", "bench", "--from", source, "--image", "tern/dev/Dockerfile", "--install", install)

    assert (world_of().image, world_of().install) == ("../../../tern/dev/Dockerfile", install)


def test_a_url_is_fetched_and_fetched_again(cli):
    source = repository()
    url = source.absolute().as_uri()
    assert cli("init", "bench", "--from", url).code == 0
    later = commit(source, {"new.txt": "new"})

    assert cli("init", "bench", "--refresh").code == 0
    assert (world_of().repository.url, world_of().repository.commit) == (url, later)
    prove(cli, "test -s new.txt")
    gone = cli("init", "other", "--from", f"{url}-gone")
    assert gone.code == 2 and "cannot be fetched" in gone.err


def test_refresh_moves_the_commit_and_keeps_every_edit(cli):
    source = repository()
    first = git(source, "rev-parse", "HEAD").strip()
    cli("init", "bench", "--from", source)
    file = Path("bench/worlds/tern/world.yaml")
    edited = (
        file.read_text().replace("  branch:", "  # Mine.\n  branch:") + "env: {A:   'b'} # Too\n"
    )
    file.write_bytes(edited.replace("\n", "\r\n").encode())
    tasks = {path: path.read_bytes() for path in Path("bench").glob("*.yaml")}
    later = commit(source, {"go.mod": "module tern", "fares.txt": "adult 14"})

    moved = cli("init", "bench", "--refresh")

    assert f"from {first[:12]} to {later[:12]}: 1 commit on, 2 files changed" in moved.out
    assert "now suggests another `install`: go mod download" in moved.out
    assert file.read_bytes() == edited.replace(first, later).replace("\n", "\r\n").encode()
    assert tasks == {path: path.read_bytes() for path in tasks}
    again = cli("init", "bench", "--refresh").out
    assert "at today's commit already" in again and "suggests" not in again
    prove(cli, "grep 14 fares.txt")


def test_refresh_takes_a_repository_that_is_written_as_a_bare_path(cli):
    source, file = repository(), Path("bench/worlds/tern/world.yaml")
    file.parent.mkdir(parents=True)
    file.write_text("repository: ../../../tern\nworkdir: ~/tern # Mine.\n")
    write_tasks("bench", hello(world="tern"))

    assert "follows HEAD" in cli("init", "bench", "--refresh").out
    assert cli("init", "bench", "--refresh", "--from", source.rename("moved")).code == 0
    assert world_of().repository.path == "../../../moved" and "# Mine." in file.read_text()


def test_a_given_install_brings_its_package_manager(cli):
    source = repository(files={"package.json": "{}", "package-lock.json": "{}"})

    made = cli("init", "bench", "--from", source, "--install", "pnpm install")
    assert "programs: node, pnpm  (by --install" in made.out
    cli("init", "bench", "--refresh", "--install", "pnpm install && uv sync")

    assert list(world_of().programs) == ["node", "pnpm", "uv"]


def test_refresh_takes_a_submodule_that_has_been_checked_out_since(cli):
    source = repository()
    add_submodule(source, repository("lib"), "lib")
    git(source, "submodule", "deinit", "-q", "lib")
    assert "not checked out at that commit: lib." in cli("init", "bench", "--from", source).err
    git(source, "submodule", "-q", "update", "--init")

    assert "not checked out" not in cli("init", "bench", "--refresh").err
    prove(cli, "cd lib && test -s fares.txt && git ls-remote --exit-code origin main")


def test_a_suite_inside_its_repository_stays_out_of_its_own_world(cli, monkeypatch):
    monkeypatch.chdir(repository())
    cli("init", "bench")
    commit(Path(), {"new.txt": "new"})
    assert "bench/suite.yaml" in git(".", "ls-files")

    assert cli("init", "bench", "--refresh").code == 0
    assert world_of().repository.path == "../../.."
    prove(cli, "test -s new.txt -a ! -e bench && ! git log -p | grep noors-notes")


def test_a_suite_that_holds_a_copy_is_not_refreshed_but_told_the_steps(cli):
    old = Path("bench/worlds/tern")
    (old / "home/tern").mkdir(parents=True)
    (old / "world.yaml").write_text("workdir: ~/tern\n")
    write_tasks("bench", hello(world="tern"))
    before = untouched(Path("bench"))

    refused = cli("init", "bench", "--refresh")

    first, second = re.findall(r"(?m)^  (.*)", refused.err)
    assert refused.code == 2 and untouched(Path("bench")) == before
    assert cli(*first.replace("REPO", str(repository())).split()[1:]).code == 0
    subprocess.run(second, shell=True, check=True)
    assert "X1" in cli("tasks", "--tasks", "bench-new").out


@pytest.mark.full
def test_a_repository_with_no_commit_gives_a_suite_that_validates(cli):
    made = cli("init", "bench", "--from", repository("miadi", {}))

    assert "no commit yet" in made.err
    assert "Made the suite our-miadi" in made.out
    assert "1 task: 1 proven" in cli("validate", "--tasks", "bench").out


def test_rules_for_other_agents_and_from_outside_reach_the_world(cli, monkeypatch):
    Path("mine.md").write_text("- Always sign your tags.")
    monkeypatch.chdir(repository(files={}))
    Path("AGENTS.md").symlink_to("docs/guide.md")
    commit(Path(), {"docs/guide.md": "- Never guess."})
    cli("init", "../bench", "--rules", "../mine.md")
    listed = cli("rules", "list", "--tasks", "../bench", "--json").json

    assert [rule["text"] for rule in listed] == ["Always sign your tags.", "Never guess."]
    assert Path(listed[0]["file"]).read_text().endswith("\n@~/tern/AGENTS.md\n")


def test_nothing_is_overwritten_and_nothing_is_made_from_no_repository(cli, monkeypatch):
    monkeypatch.setenv("GIT_CEILING_DIRECTORIES", str(Path.cwd().parent))
    Path("used").mkdir()
    Path("used/suite.yaml").write_text("mine")
    refusals = {
        "nothing is overwritten": cli("init", "used", "--from", repository()),
        "cannot be written": cli("init", "used/suite.yaml/x", "--from", "tern"),
        "give --from REPO": cli("init", "new"),
        "has no world with a `repository`": cli("init", "new", "--refresh"),
        "is not a folder": cli("init", "new", "--from", "nowhere"),
    }

    assert all(done.code == 2 and words in done.err for words, done in refusals.items()), refusals
    assert Path("used/suite.yaml").read_text() == "mine"
    assert not Path("new").exists()


def test_the_editors_schema_takes_every_bundled_task_and_refuses_slips(cli):
    cli("init", "bench", "--from", repository())
    schema = json.loads(Path("bench/task.schema.json").read_text())
    validator = jsonschema_rs.validator_for(schema)
    short = [{"command": "x"}, {"says": "apology"}, {"says": {"for": "x", "judge": "It does."}}]
    tasks = [read_document(one.path).data for one in load().tasks + load(Path("bench")).tasks]
    tasks.append(hello(checks=[{"name": "a", "must": {"any": short}}]))

    assert schema == task_schema()
    for task in json.loads(json.dumps(tasks)):
        assert not [str(error)[:300] for error in validator.iter_errors(task)], task["name"]
    assert not validator.is_valid(hello(chekcs=[]))
    assert not validator.is_valid(hello(checks=[{"name": "a", "must": {"says": "sorry"}}]))
