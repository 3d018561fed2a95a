"""`build` and `layers`, as a user runs them."""

import os
import re
import shutil
import signal
from pathlib import Path

import pytest

from sandbox.layers.store import LayerStore
from tests.app.worker.watching import Ledger, processes_with
from tests.doubles.anthropic import bash, say, script
from tests.doubles.built_world import WORLD, pinned, write_world
from tests.doubles.registry import PackageRegistry
from tests.doubles.repository import commit, git, repository
from tests.doubles.site import site, words
from tests.doubles.user import process, until

BUILD = ("build", "--tasks", "s")
RUN = ("run", "--tasks", "s", "--model", "control:reference", "--repeats", 1)


@pytest.fixture(autouse=True)
def store(empty_store):
    return empty_store()


@pytest.fixture
def registry(tmp_path, monkeypatch):
    with PackageRegistry(private=True) as registry:
        registry.use(tmp_path / "user", monkeypatch)
        yield registry


def statuses(done):
    return {one["kind"]: one["status"] for one in done.json[0]["layers"]}


def installed(store, name):
    return (store.get(pinned().install).files / "home/dev/shop" / name).read_text()


def test_an_unbuilt_world_names_the_command_and_is_still_listed(cli, anthropic, langfuse):
    write_world()
    Path(WORLD, "rules").mkdir()
    Path(WORLD, "rules/CLAUDE.md").write_text("- Never move what was installed.\n")
    rule, model = (
        cli("rules", "list", "--tasks", "s", "--json").json[0]["id"],
        ("--model", "claude-x"),
    )
    commands = [
        ("run", *model),
        ("try", "copy"),
        ("validate",),
        ("sync", "push"),
        ("rules", "draft", rule, *model),
        ("rules", "ablate", rule, "--task", "copy", *model),
    ]

    for command in commands:
        done = cli(*command, "--tasks", "s")
        assert (done.code, "`miadi-bench build --tasks s`" in done.err) == (2, True), done.err
    assert cli("tasks", "--tasks", "s").code == 0
    with site(Path("s")) as client:
        refused = client.post("/api/batches", json={"tasks": ["s"], "models": ["claude-x"]})
        assert (refused.status_code, "miadi-bench build" in refused.text) == (422, True)
        assert "is not built" in words(client.get("/"))
    assert anthropic.requests == [] == LayerStore.local().digests()


def test_only_what_changed_is_made_again(cli, store):
    shop = repository("shop", {"a.txt": "one\n", "lock": "1\n", "docs/old": ""})
    recipe = {"repository": {"path": "../../../shop"}, "install": "cp a.txt installed.txt"}
    write_world(**recipe)
    assert set(statuses(cli(*BUILD, "--json")).values()) == {"built"}
    first, written = pinned(), (WORLD / "layers.json").read_text()

    assert set(statuses(cli(*BUILD, "--json")).values()) == {"unchanged"}
    assert set(statuses(cli(*BUILD, "--force", "--json")).values()) == {"built"}
    assert (WORLD / "layers.json").read_text() == written and "/" not in written

    write_world(**recipe | {"install": "echo 2 > lock; touch a.txt; rm -r docs"})
    done = cli(*BUILD, "--json")
    assert (statuses(done)["repository"], statuses(done)["install"]) == ("unchanged", "built")
    assert "those changes: docs, lock." in " ".join(done.json[0]["notes"])

    write_world(**recipe)
    assert set(statuses(cli(*BUILD, "--json")).values()) == {"unchanged"} and pinned() == first

    commit(shop, {"a.txt": "two\n"})
    assert cli(*BUILD).code == 0 and installed(store, "installed.txt") == "two\n"

    recipe["repository"]["commit"] = git(shop, "rev-parse", "HEAD").strip()
    write_world(**recipe)
    cli(*BUILD)
    shop.rename("moved")
    assert set(statuses(cli(*BUILD, "--json")).values()) == {"unchanged"}


def test_an_install_has_the_worlds_variables_and_none_of_the_users(cli, store, anthropic):
    write_world(install="env > seen", env={"FLAVOUR": "mint"})

    assert cli(*BUILD).code == 0
    assert "FLAVOUR=mint" in installed(store, "seen")
    assert os.environ["ANTHROPIC_API_KEY"] not in installed(store, "seen")
    assert "MIADI_BENCH" not in installed(store, "seen")
    assert re.search(r"(?m)^HTTPS_PROXY=http://\w+:0+@", installed(store, "seen"))


def test_a_failed_install_shows_its_last_lines_and_keeps_nothing(cli, store):
    write_world(install="seq 1000 1100; touch half; pnpn install; touch after")
    done = cli(*BUILD)

    assert done.code == 2
    assert "| 1100" in done.err and "| 1000" not in done.err and "`programs`" in done.err
    assert "1000\n" in Path(done.err.split("The whole log is ")[1].strip()).read_text()
    assert store.digests() == [] and not (WORLD / "layers.json").exists()

    write_world(install="sleep 600")
    late = cli(*BUILD, "--minutes", 0.005)
    assert (late.code, "give --minutes" in late.err) == (2, True)


def test_no_package_is_downloaded_again_after_a_failure_or_a_change(cli, store, registry):
    registry.add_npm("tax")
    path = "/npm/tax/-/tax-1.0.0.tgz"
    fetch = f"curl -fsS {registry.url}{path} -o installed.txt"
    codes = []
    for end in ("false", "true", "ls"):
        write_world(install=f"{fetch}; {end}")
        codes.append(cli(*BUILD).code)

    assert codes == [2, 0, 0] and len(registry.asked) == 1
    assert cli(*BUILD, "--force").code == 0 and len(registry.asked) == 2


def test_a_token_that_reaches_an_install_is_neither_kept_nor_shown(cli, store, registry):
    write_world(install="echo $OOPS | tee ~/rc", env={"OOPS": registry.token})
    done = cli(*BUILD)

    assert (done.code, "/home/dev/rc holds one of your registry tokens" in done.err) == (2, True)
    (log,) = store.folder.glob("logs/*")
    assert "[secret]" in log.read_text() and registry.token not in log.read_text() + done.err
    assert store.digests() == []


def test_a_key_of_ours_is_never_sent_to_a_registry(cli, anthropic, registry, monkeypatch):
    monkeypatch.setenv("NPM_TOKEN", registry.token)
    write_world(install=f"curl -s {registry.npm}tax")
    for name in ("NPM_TOKEN", "ANTHROPIC_API_KEY"):
        login = f"{registry.npm.partition(':')[2]}:_authToken=${{{name}}}"
        Path("user/.npmrc").write_text(f"registry={registry.npm}\n{login}\n")
        cli(*BUILD, "--force")

    assert registry.admits(registry.asked[0].authorization)
    assert os.environ["ANTHROPIC_API_KEY"] not in str(registry.asked)


@pytest.mark.full
@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_a_stopped_build_leaves_nothing_half_made_and_keeps_what_it_finished(cli, store, number):
    write_world(install=f"touch half; sleep {(mark := f'600.{os.getpid()}')}")
    Path("s/worlds/first").mkdir()
    Path("s/worlds/first/world.yaml").write_text("install: touch done")
    with process(*BUILD) as child:
        until(lambda: processes_with(f"sleep\0{mark}") or child.poll())
        assert list(store.folder.glob("draft-*/**/half"))
        child.send_signal(number)
        assert child.wait() == (-9 if number == signal.SIGKILL else 130), child.output()
    until(lambda: not processes_with(mark))
    assert bool(list(store.folder.glob("draft-*"))) == (number == signal.SIGKILL)
    assert not (WORLD / "layers.json").exists()

    write_world()
    assert statuses(cli(*BUILD, "--json"))["install"] == "unchanged"
    assert list(store.folder.glob("draft-*")) == []


@pytest.mark.full
def test_two_builds_at_once_install_once():
    write_world(install="sleep 2; date +%N > installed.txt")
    with process(*BUILD) as one, process(*BUILD) as other:
        assert (one.wait(), other.wait()) == (0, 0)
        assert (one.output() + other.output()).count("install: built") == 1


def test_the_folder_of_worlds_stands_for_its_tasks_and_one_world_is_refused(cli):
    write_world()

    assert cli("build", "--tasks", WORLD).code == 2
    done = cli("build", "--tasks", WORLD.parent)
    assert (done.code, "Cannot be read" in done.err, bool(pinned().install)) == (0, False, True)


def test_the_folder_of_layers_can_be_set_in_dotenv(cli, store, monkeypatch):
    monkeypatch.delenv("MIADI_BENCH_LAYERS")
    Path(".env").write_text(f"MIADI_BENCH_LAYERS={store.folder}\n")
    write_world()

    assert cli(*BUILD).code == 0 and store.has(pinned().install)


def test_a_run_names_its_layers_and_a_veto_outlasts_a_rebuild(cli, anthropic, langfuse):
    anthropic.models["claude-x"] = script(bash("mv installed.txt copy.txt"), say("Done."))
    write_world()
    cli(*BUILD)
    (run,) = cli("run", "--tasks", "s", "--model", "claude-x", "--repeats", 1, "--json").json[
        "runs"
    ]
    gate, digest = ("gate", "s", "--model", "claude-x", "--tasks", "s", "--json"), pinned().install

    assert run["layers"]["install"] == digest and digest in cli("show", run["id"]).out
    assert digest in str(langfuse.traces()[run["trace_id"]])
    with site(Path("s")) as client:
        assert digest in client.get(f"/runs/{run['id']}").text
    assert cli(*gate).json["vetoed"]
    write_world(install="echo two > installed.txt")
    assert cli(*gate).json["vetoed"]
    assert "miadi-bench build" in cli("regrade").err
    cli(*BUILD)
    assert pinned().install != digest
    assert (cli(*gate).json["vetoed"], cli(*gate).json["verdict"]) == (True, "hold")
    assert "its world has changed" in cli("regrade").err


def test_worlds_of_one_name_are_listed_by_their_folders(cli):
    write_world()
    cli(*BUILD)
    shutil.copytree("s", "copy")

    listed = "".join(cli("layers", "list", "--tasks", "copy").out.split())

    assert "/copy/worlds/" in listed and "/s/worlds/" in listed


def test_removing_says_what_is_lost_and_spares_an_unfinished_batch(cli, store):
    write_world()
    cli(*BUILD)
    old, batch = pinned().install, cli(*RUN, "--json").json
    waiting = Ledger().submit(Path("s"), models=["control:idle"], repeats=1)
    write_world(install="echo two > installed.txt")
    cli(*BUILD)
    uses = {one["digest"]: one for one in cli("layers", "list", "--json").json}
    assert (uses[old]["worlds"], uses[old]["unfinished"], uses[old]["bytes"] > 0) == (
        [],
        [waiting],
        True,
    )
    assert uses[pinned().install]["worlds"] == [str(WORLD.resolve())]

    spared = cli("layers", "remove", old[:8], "--yes")
    assert (spared.code, waiting in spared.err, store.has(old)) == (1, True, True)
    cli("cancel", waiting)
    unasked = cli("layers", "remove", "--unused")
    assert (unasked.code, batch["id"] in unasked.err, store.has(old)) == (2, True, True)
    assert cli("regrade", "--batch", batch["id"], "--same-checks").code == 0
    assert cli("layers", "remove", "--unused", "--yes").code == 0
    assert store.digests() == sorted(pinned().digests)

    refused = cli("regrade", "--batch", batch["id"], "--same-checks")
    assert (refused.code, old in refused.err) == (2, True)
    assert (
        cli("show", batch["runs"][0]["id"], "--json").json["checks"] == batch["runs"][0]["checks"]
    )
    cli("layers", "remove", pinned().install, "--yes")
    assert "miadi-bench build" in cli(*RUN).err
    assert statuses(cli(*BUILD, "--json"))["install"] == "built"
