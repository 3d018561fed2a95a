import contextlib
import os
import sqlite3
from pathlib import Path

import pytest

from app.store import sqlite_file
from tests.doubles.user import talk, write_tasks

RUN = ("run", "--tasks", "s", "--model", "control:idle", "--repeats", 1)


@pytest.mark.parametrize(("kind", "code"), [("nfs4", 2), ("fuse.sshfs", 2), ("ext4", 0)])
def test_a_data_folder_on_a_network_file_system_is_refused(cli, home, monkeypatch, kind, code):
    device = Path().stat().st_dev
    Path("mounts").write_text(
        "21 1 4095:7 / /other rw - nfs nas:/other rw\n"
        f"22 1 {os.major(device)}:{os.minor(device)} / /my\\040home rw shared:1 - {kind} nas:/ rw\n"
    )
    monkeypatch.setattr(sqlite_file, "MOUNTS", Path("mounts"))

    done = cli("leaderboard")

    assert (done.code, (home / "bench.db").exists()) == (code, not code)
    assert ("MIADI_BENCH_HOME to a folder on a local disk" in done.err) == bool(code)


def cut(cli, path, share):
    """After a batch, and with no log left to read the lost pages from."""
    write_tasks("s", talk())
    assert cli(*RUN).code == 0
    copy = path.parent.with_name("copy")
    copy.mkdir()
    for name in ("bench.db", "bench.db-queue"):
        with (
            contextlib.closing(sqlite3.connect(path.with_name(name))) as source,
            contextlib.closing(sqlite3.connect(copy / name)) as target,
        ):
            source.backup(target)
    os.environ["MIADI_BENCH_HOME"] = str(copy)
    path = copy / path.name
    os.truncate(path, int(path.stat().st_size * share))
    return path


@pytest.mark.parametrize("share", [0, 0.0002, 0.5, 0.97])
def test_a_database_cut_short_is_named_with_the_way_back(cli, home, share):
    path = cut(cli, home / "bench.db", share)
    left = path.read_bytes()

    for words, code in ((RUN, 4), (["leaderboard"], 4), (["doctor"], 1)):
        done = cli(*words)
        assert (done.code, "copy a backup" in done.out + done.err) == (code, True), done
    assert path.read_bytes() == left


@pytest.mark.parametrize("share", [0.0002, 0.5])
def test_a_queue_cut_short_is_named_and_its_remedy_works(cli, home, share):
    path = cut(cli, home / "bench.db-queue", share)

    for words, code in ((RUN, 4), (["doctor"], 1)):
        done = cli(*words)
        assert (done.code, f"delete {path}*" in done.out + done.err) == (code, True), done

    for file in path.parent.glob("bench.db-queue*"):
        file.unlink()
    assert cli(*RUN).code == 0
