"""The box in which an install runs. Its only peer is a listener that the test starts."""

import asyncio
import secrets
from pathlib import Path

import pytest

from sandbox import files
from sandbox.box import open_box
from sandbox.installing import open_installer
from sandbox.layers.layer import LayerInfo
from sandbox.layers.store import LayerStore
from sandbox.layout import Layout
from tests.doubles.layers_by_hand import layer, tiny_image
from tests.doubles.stage import marked, until

pytestmark = pytest.mark.anyio

SHOP = "/home/dev/shop"


async def install(script, layers=(), **options):
    store, said = LayerStore.local(), []
    with store.draft() as draft:
        async with open_installer(layers, draft, workdir=SHOP, **options) as installer:
            code = await installer.run(script, said.append)
        return code, said, store.keep(draft, LayerInfo("install", hidden=installer.hidden))


@pytest.mark.parametrize("on_image", [False, True])
async def test_what_an_install_writes_and_removes_becomes_a_layer(on_image):
    names = ("same", "edited", "removed", "folder/a", "remade/a", "remade/deep/b", "to-file/a")
    below = [*[tiny_image()] * on_image, layer({f"{SHOP}/{name}": "old" for name in names})]
    script = """echo new > edited; rm -r removed folder remade to-file; echo new > to-file
        mkdir -p remade/deep fresh ~/.cache; echo new > remade/c; echo new > ~/.cache/x
        echo new > /tmp/x; chmod 0 fresh"""
    code, said, made = await install(script, below)
    assert (code, said) == (0, [])
    assert made.info.hidden == [f"{SHOP}/{name}" for name in ("folder", "remade", "removed")]
    assert not (made.files / SHOP[1:] / "same").exists()
    async with open_box(Layout(layers=[*below, made])) as box:
        seen = await box.run(["/bin/bash", "-c", "find . /tmp -type f | xargs grep ."])
    assert sorted(seen.text.split()) == [
        "./.cache/x:new",
        "./shop/edited:new",
        "./shop/remade/c:new",
        "./shop/same:old",
        "./shop/to-file:new",
    ]


async def test_an_install_has_the_hosts_network_but_not_its_files_or_variables(
    tmp_path, monkeypatch
):
    secret = secrets.token_hex(8)
    monkeypatch.setenv("A_KEY", secret)
    (tmp_path / "key").write_text(secret)

    def greet(_, writer):
        writer.write(b"hello\n")
        writer.close()

    async with await asyncio.start_server(greet, "127.0.0.1", 0) as server:
        script = f"""cat < /dev/tcp/localhost/{server.sockets[0].getsockname()[1]}
            env; cat /etc/ca.pem /etc/resolv.conf; grep CapBnd /proc/self/status
            cat {tmp_path}/key || touch /usr/local/x; echo unreached"""
        system = {"/etc/ca.pem": files.file("A certificate\n")}
        code, said, _ = await install(script, env={"GIVEN": "1"}, system=system)
    text = "".join(said)
    assert code == 1
    assert text.startswith("hello\n")
    assert text.endswith("'/usr/local/x': Read-only file system\n")
    for part in ("GIVEN=1", f"PWD={SHOP}", "A certificate", f"CapBnd:\t{0:016}"):
        assert part in text
    assert Path("/etc/resolv.conf").read_text() in text
    assert secret not in text


async def test_output_comes_in_whole_lines_and_a_background_job_holds_nothing_up():
    code, said, _ = await install("printf a; sleep 0.05; echo b >&2; sleep 600 & printf c; exit 3")
    assert (code, said) == (3, ["ab\n", "c\n"])


async def test_a_cancelled_install_leaves_no_process_and_no_draft():
    mark, store = secrets.token_hex(8), LayerStore.local()
    task = asyncio.create_task(install(f"touch made; exec -a {mark} sleep 600"))
    await until(lambda: marked(mark))
    [made] = store.folder.glob("draft-*/installing/upper/shop/made")
    task.cancel()
    await asyncio.wait([task])
    assert not marked(mark)
    assert not made.parents[3].exists()
