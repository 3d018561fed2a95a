"""Layers that were built on one machine, used on others."""

from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from app.settings import Settings
from app.store import runs
from app.worker.layer_supply import LayerSupply
from tests.app.worker.watching import Ledger
from tests.doubles.built_world import pinned, write_world
from tests.doubles.seaweedfs import BUCKET, SeaweedFS
from tests.doubles.user import finished, server, until

BUILD = ("build", "--tasks", "s", "--json")
RUN = ("run", "--tasks", "s", "--model", "control:reference", "--repeats", 1, "--json")
UNREPEATABLE = "head -c 9000000 /dev/urandom > installed.txt"


@pytest.fixture
def machine(empty_store):
    empty_store()
    return empty_store


@pytest.fixture
def shared(cli, machine, monkeypatch):
    """A folder that holds the world's layers."""
    Path("shared").mkdir()
    monkeypatch.setenv("MIADI_BENCH_SHARED_LAYERS", "shared")
    write_world(install="date +%N > installed.txt")
    assert cli(*BUILD).json[0]["shared"] == pinned().digests
    return Path("shared")


def test_each_command_fetches_what_it_lacks_and_a_teammates_build_moves_no_digest(
    cli, shared, machine
):
    before = pinned()
    for command in (("validate", "--tasks", "s"), RUN, ("regrade",), BUILD):
        store, done = machine(), cli(*command)
        assert (done.code, store.digests()) == (0, sorted(before.digests)), done.err

    assert {one["status"] for one in done.json[0]["layers"]} == {"fetched"}
    assert pinned() == before


def test_many_who_ask_at_once_fetch_once(shared, machine):
    machine()
    said, digest = [], pinned().install
    with ThreadPoolExecutor(4) as pool:
        assert all(
            pool.map(lambda _: LayerSupply(Settings.load(), said.append).obtain(digest), "abcd")
        )

    assert len(said) == 1


@pytest.mark.parametrize("damage", ["another layer", "cut short"])
def test_nothing_runs_in_a_layers_place(cli, shared, machine, damage):
    wanted, other = (shared / f"{digest}.tar.gz" for digest in pinned().digests)
    wanted.write_bytes(
        other.read_bytes() if damage == "another layer" else wanted.read_bytes()[:99]
    )
    store, done = machine(), cli(*RUN)

    assert (done.code, "is damaged" in done.err, store.digests()) == (4, True, [])
    assert [(run.outcome, run.started_at) for run in Ledger().runs()] == [(None, None)]


def test_a_store_that_is_down_is_no_reason_to_build_other_layers(cli, shared, machine):
    before, store = pinned(), machine()
    shared.rename("unmounted")

    assert [cli(*command).code for command in (BUILD, RUN, ("doctor",))] == [4, 4, 1]
    assert (pinned(), store.digests()) == (before, [])


@pytest.mark.full
def test_a_worker_neither_plays_nor_grades_until_it_has_the_layers(cli, shared, machine):
    ledger = Ledger()
    assert cli(*RUN).code == 0
    (model,) = ledger.runs()
    id = ledger.submit(Path("s"), models=["control:reference"], repeats=2)
    played, _ = runs.of_batch(ledger.database, id)
    record = runs.evidence_of(ledger.database, model), runs.states_of(ledger.database, model)
    runs.freeze(ledger.database, played.id, runs.begin(ledger.database, played.id), *record, {})
    machine()
    shared.rename("unmounted")

    with server() as client:
        until(lambda: "No such file" in str(client.get(f"/api/batches/{id}").json()["waits"]))
        assert [run.outcome for run in runs.of_batch(ledger.database, id)] == [None, None]
        Path("unmounted").rename(shared)
        assert finished(client, id)["counts"] == {"pass": 2}


@pytest.mark.full
def test_layers_travel_through_a_real_s3_server(cli, machine, monkeypatch, tmp_path):
    write_world(install=UNREPEATABLE)
    with SeaweedFS(tmp_path / "seaweedfs") as s3:

        def set_in_dotenv(**changes):
            settings = s3.env | {"MIADI_BENCH_SHARED_LAYERS": f"s3://{BUCKET}/team/"} | changes
            Path(".env").write_text("".join(f"{n}={value}\n" for n, value in settings.items()))

        monkeypatch.delenv("AWS_ENDPOINT_URL")
        set_in_dotenv()
        assert cli(*BUILD).code == 0
        assert s3.keys() == sorted(f"team/{digest}.tar.gz" for digest in pinned().digests)
        assert cli(*BUILD).json[0]["shared"] == []

        store = machine()
        with server("--tasks", "s") as client:
            order = {"tasks": ["s"], "models": ["control:reference"], "repeats": 2}
            id = client.post("/api/batches", json=order).json()["id"]
            assert finished(client, id)["counts"] == {"pass": 2}
        assert store.digests() == sorted(pinned().digests)
        assert cli("layers", "remove", pinned().install, "--yes", "--json").json["batches"] == []

        wrong = {"AWS_SECRET_ACCESS_KEY": "wrong" * 8}, {"MIADI_BENCH_SHARED_LAYERS": "s3://typo"}
        for change in wrong:
            set_in_dotenv(**change)
            assert (done := cli("regrade")).code == 4 and "Check that the bucket" in done.err
        set_in_dotenv()
        s3.client.delete_object(Bucket=BUCKET, Key=f"team/{pinned().install}.tar.gz")
        assert (done := cli(*RUN)).code == 2 and "miadi-bench build" in done.err

    monkeypatch.setenv("AWS_MAX_ATTEMPTS", "1")
    assert (done := cli("regrade")).code == 4 and "Could not connect" in done.err
    assert [run.outcome for run in Ledger().runs()] == ["pass", "pass"]
