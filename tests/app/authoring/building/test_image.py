"""Images, through the real podman and skopeo, as the root of real sandboxes."""

import io
import json
import os
import re
import shutil
import socket
import tarfile
import tempfile
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from app.authoring.building.image.making import make_image_layer, plan_image
from app.authoring.building.image.unpacking import unpack
from sandbox.errors import BadInput
from sandbox.layers.store import LayerStore
from tests.doubles.images import archive, oci_folder, own_podman, registry, slim
from tests.doubles.layers_by_hand import write
from tests.doubles.toolchains import Alice, inside, run, says

GIT_AND_PYTHON = """git init -q r && cd r && git commit -q --allow-empty -m One
git log --format=%s
git ls-remote http://127.0.0.1:9/ 2>&1 | grep -q 'unable to access' || echo no http
/usr/bin/python3 -c 'import json, socket, ssl, subprocess; print(json.dumps([1]))'"""


def made(image, folder=None):
    return make_image_layer(plan_image(image, folder or Path.cwd()), LayerStore.local())


def listing(folder):
    return sorted(str(path.relative_to(folder)) for path in folder.rglob("*"))


def unpacked(root, *archives):
    root.mkdir()
    for paths in archives:
        unpack(io.BytesIO(archive(paths)), root)
    return root


@pytest.fixture
def podman(tmp_path, monkeypatch):
    with tempfile.TemporaryDirectory() as folder:
        own_podman(Path(folder), monkeypatch)
        yield


def only(monkeypatch, tmp_path, *programs):
    folder = Path(tempfile.mkdtemp(dir=tmp_path))
    for name in programs:
        (folder / name).symlink_to(shutil.which(name, path="/usr/bin:/usr/local/bin"))
    monkeypatch.setenv("PATH", str(folder))
    return folder


def test_whiteouts_take_away_only_what_earlier_archives_put_there(tmp_path):
    first = {"a/old": "", "a/in/old": "", "b/gone/deep": "", "b/kept": "", "c/x": "", "d": "file"}
    second = {"a/in/new": "", "a/.wh..wh..opq": "", "b/.wh.gone": "", "c": "-> b", "d/y": ""}

    root = unpacked(tmp_path / "root", first, second, {"b/.wh...": "", "b/.wh.": ""})

    assert listing(root) == ["a", "a/in", "a/in/new", "b", "b/kept", "c", "d", "d/y"]


def test_devices_and_special_modes_are_left_out(tmp_path):
    paths = {"su": {"mode": 0o6777}, "shadow": {"mode": 0}, "dev/x": "", "again": "=> su"}
    paths |= {"disk": {"type": tarfile.BLKTYPE}, "pipe": {"type": tarfile.FIFOTYPE}}

    root = unpacked(tmp_path / "root", paths)

    modes = {path.name: path.stat().st_mode & 0o7777 for path in root.iterdir()}
    assert modes == {"su": 0o755, "again": 0o755, "shadow": 0o600}


_PARTS = st.sampled_from(["a", "b", "..", "kept", "OUT", "../outside", ".wh.kept", ".wh..wh..opq"])
_PATHS = st.lists(_PARTS, min_size=1, max_size=3).map("/".join)
_CONTENT = st.one_of(st.none(), st.just("new"), *(_PATHS.map(f"{k}> ".__add__) for k in "-="))


@settings(derandomize=True, max_examples=300, deadline=None, database=None)
@given(st.lists(st.tuples(_PATHS, _CONTENT), max_size=6))
def test_no_archive_reaches_out_of_its_folder(members):
    with tempfile.TemporaryDirectory() as folder:
        outside = Path(folder, "outside")
        write(outside, {"kept": "old"})
        before = os.stat(outside / "kept")
        paths = [[part and part.replace("OUT", str(outside)) for part in one] for one in members]
        try:
            unpacked(Path(folder, "root"), [("a", f"-> {outside}"), ("b", "-> ../outside"), *paths])
        except OSError as error:
            assert "symbolic links" in error.strerror

        assert sorted(os.listdir(folder)) == ["outside", "root"] and listing(outside) == ["kept"]
        assert os.stat(outside / "kept").st_ctime_ns == before.st_ctime_ns


@pytest.mark.full
def test_an_image_without_git_or_python_gets_them_and_its_own_programs_win(tmp_path, monkeypatch):
    paths = {"opt/bin/lint": says("theirs"), "opt/bin/gone": says("")}
    paths |= {f"opt/corepack/dist/{name}.js": says(name) for name in ("corepack", "yarn")}
    tools = archive(paths | {"opt/bin/corepack": "-> /opt/corepack/dist/corepack.js"})
    env = ["PATH=/opt/bin:/usr/bin", "MODE=a=b", "HOME=/root", "CARGO_HOME=/usr/local/cargo"]
    oci_folder(tmp_path / "oci", slim(), tools, archive({"opt/bin/.wh.gone": ""}), env=env)
    image = made("oci:oci")
    alice = Alice(tmp_path, monkeypatch)
    alice.has({".local/bin/lint": says("hers")})

    assert inside([image], GIT_AND_PYTHON).split() == ["One", "[1]"]
    assert inside([image], "echo $MODE $HOME $CARGO_HOME; command -v gone jq") == "a=b /home/dev"
    layers = alice.builds("lint", "jq", "yarn", image=image)
    assert inside(layers, "lint; jq -n 1+1; yarn").split() == ["theirs", "2", "yarn"]
    assert not (image.files / "usr/lib/host").exists()


@pytest.mark.full
def test_an_old_image_gets_a_newer_git_and_the_libc_that_it_needs(tmp_path, monkeypatch):
    def versions(*programs):
        return set(re.findall(r"GLIBC_[\d.]+", run("ldd", "-v", *programs)))

    lacking = min(versions("/usr/bin/python3") - versions("/bin/bash", "/bin/grep"))
    old = dict.fromkeys(["usr/bin/git", "usr/lib/git-core/git-remote-http"], b"\x7fELF 2.34")
    oci_folder(tmp_path / "oci", slim(lacking.encode() + b"\0"), archive(old))
    image = made("oci:oci")

    assert inside([image], GIT_AND_PYTHON).split() == ["One", "[1]"]
    assert (image.files / "usr/lib/host/image/libc.so.6").exists()
    only(monkeypatch, tmp_path, "skopeo", "ldd")
    with pytest.raises(BadInput, match=r"too old.*install patchelf"):
        made("oci:oci")


@pytest.mark.full
def test_a_devcontainer_is_built_on_an_image_that_podman_has(tmp_path, podman):
    (tmp_path / "base.tar").write_bytes(slim())
    run("podman", "import", "base.tar", "localhost/slim:1")
    dockerfile = "ARG BASE\nFROM $BASE AS dev\nCOPY tools/ /opt/bin/\nENV PATH=/opt/bin:$PATH\n"
    build = {"dockerfile": "Dockerfile", "context": "..", "target": "dev"}
    build["args"] = {"BASE": "localhost/slim:1"}
    settings = json.dumps({"build": build, "containerEnv": {"A": "1", "B": "${localEnv:HOME}"}})
    files = {
        "Dockerfile": dockerfile + "FROM scratch\n",
        "devcontainer.json": f"// Ours\n{settings}",
    }
    write(tmp_path / ".devcontainer", files)
    write(tmp_path, {"tools/lint": says("clean")})
    name = ".devcontainer/devcontainer.json"

    assert inside([made(name)], "lint; echo $A$B") == "clean\n1"
    assert run("podman", "ps", "--all", "--quiet") == ""

    def fingerprints():
        return [plan_image(one, tmp_path).fingerprint for one in (name, "localhost/slim:1")]

    first = fingerprints()
    write(tmp_path, {"src/unrelated": ""})
    assert fingerprints() == first
    write(tmp_path, {"tools/lint": says("changed")})
    run("podman", "import", "--change", "ENV=A=2", "base.tar", "localhost/slim:1")
    assert not {*fingerprints()} & {*first}


@pytest.mark.full
@pytest.mark.parametrize("engine", ["podman", "skopeo"])
def test_an_image_is_pulled_once_and_then_no_registry_is_asked(
    tmp_path, podman, monkeypatch, engine
):
    more = archive({"usr/bin/git": says("theirs"), "opt/python3": says("theirs too")})
    folder = oci_folder(tmp_path / "oci", slim(), more, env=["PATH=/opt:/usr/bin"])
    only(monkeypatch, tmp_path, engine)
    with registry(folder, monkeypatch) as host:
        first = plan_image(name := f"{host}/team/dev:1", tmp_path)
        image = make_image_layer(first, LayerStore.local())
        with pytest.raises(BadInput, match=f"(?s){engine} cannot get.*Check the image's name"):
            made(f"{host}/team/dev:2")

    assert plan_image(name, tmp_path).fingerprint == first.fingerprint
    monkeypatch.setenv("PATH", os.defpath)
    assert inside([image], "git; /usr/bin/python3") == "theirs\ntheirs too"


@pytest.mark.full
def test_an_image_that_cannot_serve_is_refused_with_the_reason(tmp_path, podman, monkeypatch):
    oci_folder(tmp_path / "bare", archive({"bin/sh": says("")}))
    oci_folder(tmp_path / "mainframe", archive({"bin/bash": says("")}), architecture="s390x")
    write(tmp_path, {"Dockerfile": "FROM scratch\nCOPY absent /\n", "a.json": '{"name": "x"}'})
    with socket.create_server(("127.0.0.1", 0)) as free:
        absent = f"127.0.0.1:{free.getsockname()[1]}/absent:1"

    def refusal(image):
        with pytest.raises(BadInput) as refused:
            made(image)
        return str(refused.value)

    assert "has no bash" in refusal("oci:bare")
    assert "is for linux/s390x" in refusal("oci:mainframe")
    assert re.search("(?s)podman cannot build.*absent", refusal("Dockerfile"))
    assert "is no file" in refusal("../docker/Dockerfile")
    assert "names no image" in refusal("a.json")
    assert "is no reference" in refusal("--help")
    only(monkeypatch, tmp_path, "skopeo")
    assert "needs podman, or docker" in refusal("Dockerfile")
    write(only(monkeypatch, tmp_path), {"docker": "#!/bin/sh\nexit 1\n"})
    assert "needs podman, skopeo, or docker with its daemon running" in refusal(absent)
