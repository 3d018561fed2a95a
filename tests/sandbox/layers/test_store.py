"""What a digest covers, what a layer keeps, and what a store survives."""

import errno
import io
import os
import stat
import subprocess
import sys
import tarfile
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sandbox.constants import MEGABYTE, NOBODY
from sandbox.errors import BadInput, Fault
from sandbox.layers.archive import pack, unpack
from sandbox.layers.content import MTIME, HoldsSecret
from sandbox.layers.layer import LayerInfo
from sandbox.layers.store import LayerMissing, LayerStore, WrongContent
from tests.doubles.layers_by_hand import write

FILES = {"/a/text": "one\n", "/a/link": "-> text", "/a/empty": None}


@pytest.fixture
def store(empty_store):
    return empty_store()


def kept(store, change=lambda top: None, **info):
    with store.draft() as top:
        write(top, FILES)
        change(top)
        return store.keep(top, LayerInfo("install", **info))


def test_a_digest_moves_with_names_modes_links_content_and_info(store):
    changes = [
        lambda top: None,
        lambda top: (top / "a/text").write_text("two\n"),
        lambda top: (top / "a/text").rename(top / "a/test"),
        lambda top: (top / "a/text").chmod(0o755),
        lambda top: ((top / "a/link").unlink(), (top / "a/link").symlink_to("other")),
        lambda top: ((top / "a/link").unlink(), (top / "a/link").write_text("text")),
        lambda top: (top / "a/empty").rmdir(),
    ]
    digests = [kept(store, change).digest for change in changes]
    digests.append(kept(store, hidden=["/home/dev/x"]).digest)

    assert len(set(digests)) == len(digests)


def test_times_umask_setuid_and_pipes_leave_no_trace(store):
    def change(top):
        os.utime(top / "a/text", (5, 5))
        (top / "a/text").chmod(0o6666)
        os.mkfifo(top / "a/pipe")

    layer = kept(store, change)

    assert layer.digest == kept(store).digest
    assert sorted(os.listdir(layer.files / "a")) == ["empty", "link", "text"]
    assert (layer.files / "a/text").stat().st_mode == stat.S_IFREG | 0o644
    assert {path.lstat().st_mtime for path in layer.files.rglob("*")} == {MTIME}


def test_hard_links_are_kept_and_counted_once_also_through_an_archive(store, empty_store):
    layer, sent, other = (
        kept(store, lambda top: os.link(top / "a/text", top / "twin")),
        io.BytesIO(),
        empty_store(),
    )
    pack(layer, sent)
    fetched = unpack(io.BytesIO(sent.getvalue()), layer.digest, other)

    for one, its_store in ((layer, store), (fetched, other)):
        assert (one.files / "twin").samefile(one.files / "a/text")
        assert its_store.size(one.digest) == 4


def test_python_uses_bytecode_that_was_valid_and_no_other(store):
    def imported(top):
        code = "import fresh, stale; print(stale.X)"
        env = {"PYTHONPATH": str(top), "PYTHONDONTWRITEBYTECODE": "1"}
        return subprocess.run([sys.executable, "-Svc", code], env=env, capture_output=True)

    def change(top):
        write(top, {"fresh.py": "X = 1\n", "stale.py": "X = 1\n"})
        os.utime(top / "stale.py", (MTIME, MTIME))
        subprocess.run([sys.executable, "-m", "compileall", "-q", top], check=True)
        (top / "stale.py").write_text("X = 2\n")

    done = imported(kept(store, change).files)

    assert done.stdout == b"2\n"
    assert b"fresh.cpython" in b"".join(o for o in done.stderr.splitlines() if b"matches" in o)


@pytest.mark.parametrize("where", ["content", "across blocks", "name", "link"])
def test_a_layer_that_holds_a_secret_is_not_kept(store, where):
    secret = "-".join(["made", "up", "token", "0123456789"])
    change = {
        "content": lambda top: (top / "rc").write_text(f"token={secret}"),
        "across blocks": lambda top: (top / "rc").write_text("x" * (MEGABYTE - 5) + secret),
        "name": lambda top: (top / secret).touch(),
        "link": lambda top: (top / "rc").symlink_to(secret),
    }[where]

    with pytest.raises(HoldsSecret) as refused:
        kept(LayerStore(store.folder, [secret]), change)

    assert secret not in str(refused.value)
    assert store.digests() == [] == list(store.folder.glob("draft-*"))


def test_builds_at_once_leave_one_layer_that_only_its_user_can_enter(store):
    with ThreadPoolExecutor(4) as pool:
        (digest,) = set(pool.map(lambda _: kept(store).digest, range(4)))

    assert store.digests() == [digest] and not list(store.folder.glob("draft-*"))
    for folder in (store.folder, store.folder / digest):
        status = folder.stat()
        assert stat.S_IMODE(status.st_mode) == (0o710 if os.geteuid() == 0 else 0o700)
        assert os.geteuid() != 0 or status.st_gid == NOBODY


def test_a_killed_process_leaves_a_draft_that_is_swept_and_a_live_one_keeps_its_own(store):
    code = (
        "import sys, pathlib; from sandbox.layers.store import LayerStore\n"
        "with LayerStore(pathlib.Path(sys.argv[1])).draft() as top:\n"
        "    (top / 'shut/in').mkdir(parents=True); (top / 'shut').chmod(0o500)\n"
        "    print(top, flush=True); input()"
    )
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen([sys.executable, "-c", code, store.folder], **pipes) as child:
        draft = Path(child.stdout.readline().strip())
        store.sweep()
        assert draft.exists()
        child.kill()
    store.sweep()

    assert not draft.parent.exists() and store.digests() == []


def test_a_folder_that_is_full_unusable_or_out_of_reach_is_named(store, tmp_path):
    with pytest.raises(Fault, match=r"is full.*layers remove"), store.draft():
        raise OSError(errno.ENOSPC, "No space left on device")
    (tmp_path / "file").touch()
    with pytest.raises(BadInput, match="MIADI_BENCH_LAYERS"):
        kept(LayerStore(tmp_path / "file/layers"))
    with pytest.raises(LayerMissing, match="miadi-bench build"):
        store.get("../" * 9)
    (tmp_path / "shut").mkdir(0o700)
    if os.geteuid() == 0:
        with pytest.raises(BadInput, match=r"nobody, who cannot enter.*MIADI_BENCH_LAYERS"):
            kept(LayerStore(tmp_path / "shut/layers"))
    else:
        assert kept(LayerStore(tmp_path / "shut/layers"))


NAMES = st.binary(min_size=1, max_size=120).map(os.fsdecode)
NAMES = NAMES.filter(lambda name: not {"/", "\0"} & set(name) and name not in (".", ".."))
TREES = st.recursive(
    st.tuples(st.binary(), st.integers(0, 0o7777)) | NAMES.map(lambda name: f"/../{name}"),
    lambda inner: st.dictionaries(NAMES, inner, max_size=3),
    max_leaves=6,
)


@given(TREES)
@settings(derandomize=True, database=None, deadline=None, max_examples=15)
def test_any_layer_comes_out_of_its_archive_with_its_digest(tree):
    def make(path, what):
        if isinstance(what, dict):
            path.mkdir()
            for name, inner in what.items():
                make(path / name, inner)
        elif isinstance(what, str):
            path.symlink_to(what)
        else:
            path.write_bytes(what[0])
            path.chmod(what[1])

    with tempfile.TemporaryDirectory() as folder:
        os.chmod(folder, 0o755)
        here, there, sent = (
            LayerStore(Path(folder, "a")),
            LayerStore(Path(folder, "b")),
            io.BytesIO(),
        )
        pack(layer := kept(here, lambda top: make(top / "top", tree)), sent)
        assert unpack(io.BytesIO(sent.getvalue()), layer.digest, there).digest == layer.digest


@pytest.mark.parametrize(
    "entries",
    [
        [("files/../../escaped", tarfile.REGTYPE, "")],
        [("{outside}/escaped", tarfile.REGTYPE, "")],
        [("files/l", tarfile.SYMTYPE, "{outside}"), ("files/l/escaped", tarfile.REGTYPE, "")],
        [("files/l", tarfile.SYMTYPE, "{outside}/escaped"), ("files/l", tarfile.REGTYPE, "")],
        [("files/h", tarfile.LNKTYPE, "{outside}/mine")],
        [("files/device", tarfile.CHRTYPE, "")],
        [("files/other", tarfile.REGTYPE, "")],
    ],
)
def test_an_archive_that_is_not_the_layer_writes_nothing(store, tmp_path, entries):
    (tmp_path / "mine").touch()
    with tarfile.open(fileobj=(sent := io.BytesIO()), mode="w:gz") as archive:
        first, info = tarfile.TarInfo("layer.json"), b'{"kind": "install"}'
        first.size = len(info)
        archive.addfile(first, io.BytesIO(info))
        for name, kind, target in entries:
            member = tarfile.TarInfo(name.format(outside=tmp_path))
            member.type, member.linkname = kind, target.format(outside=tmp_path)
            archive.addfile(member)

    with pytest.raises(WrongContent):
        unpack(io.BytesIO(sent.getvalue()), "0" * 32, store)

    assert os.listdir(tmp_path) == ["mine"] and (tmp_path / "mine").stat().st_nlink == 1
    assert os.listdir(store.folder) == ["locks"]
