"""Layers and a tree of differences, read as one."""

import shutil
import tempfile
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sandbox.errors import Fault
from sandbox.files import FOLDER, HIDDEN, file
from sandbox.layers.layer import Layer, LayerInfo
from sandbox.layers.view import View, paired
from tests.doubles.stacks import SHOP, entries, kept, link, write

PATHS = st.lists(st.sampled_from("ab"), min_size=1, max_size=3).map(lambda p: "/x/" + "/".join(p))
ENTRIES = st.sampled_from([file("1"), file("2"), FOLDER, HIDDEN, link("a")])


def parents(path):
    return [str(parent) for parent in Path(path).parents][:-1]


def possible(tree):
    """Nothing stands below a file or a link."""
    ends = {path for path, entry in tree.items() if entry not in (FOLDER, HIDDEN)}
    return {path: entry for path, entry in tree.items() if not ends & set(parents(path))}


TREES = st.dictionaries(PATHS, ENTRIES, max_size=5).map(possible)


def flattened(trees):
    whole = {}
    for path, entry in (pair for tree in trees for pair in sorted(tree.items())):
        if entry != FOLDER:
            whole = {p: e for p, e in whole.items() if path not in (p, *parents(p))}
        if entry != HIDDEN:
            whole |= dict.fromkeys(parents(path), FOLDER) | {path: entry}
    return {path: (entry.kind, entry.data) for path, entry in whole.items()}


def seen(view):
    return {path: (node.kind, view.entry(path, node).data) for path, node in view.walk("/")}


@settings(derandomize=True, max_examples=150, deadline=None, database=None)
@given(st.lists(TREES, max_size=3), TREES, TREES)
def test_a_view_shows_what_copying_each_over_the_last_would_leave(stack, start, end):
    with tempfile.TemporaryDirectory() as folder:
        layers = []
        for at, tree in enumerate(stack):
            (root := Path(folder, str(at))).mkdir()
            write(root, {path: entry for path, entry in tree.items() if entry != HIDDEN})
            hidden = [path for path, entry in tree.items() if entry == HIDDEN]
            layers.append(Layer(str(at), root, LayerInfo("install", hidden=hidden)))
        first, second = View(layers, start), View(layers, end)
        before, after = flattened([*stack, start]), flattened([*stack, end])
        assert (seen(first), seen(second)) == (before, after)
        assert all(second.get(path).data == data for path, (_, data) in after.items())
        changed = {path for path, _ in before.items() ^ after.items()} - {"/x"}
        assert changed <= {path for path, _, _ in paired(first, second, "/x", bool)}


def test_no_link_leads_onto_the_host(tmp_path):
    (tmp_path / "secret").write_text("the host's")
    climb = "../" * 30 + str(tmp_path)[1:]
    layer = kept("repository", {"out": link(str(tmp_path)), "up": link(climb), "a": "inside"})
    assert Path(f"{layer.files}{SHOP}/out/secret").read_text() == "the host's"
    view = View([layer], entries({"loop": link("loop"), "b": link("/home/dev/shop/a")}))
    for path in ("out/secret", "up/secret", f"{climb}/secret", "loop"):
        assert view.read(f"{SHOP}/{path}") is None
        assert view.names(f"{SHOP}/{path}/..") == [] or path == "loop"
    assert view.get(f"{SHOP}/out/secret") is None
    assert view.get(f"{SHOP}/{climb}/secret") is None
    assert view.read(f"{SHOP}/b") == b"inside"


def test_what_neither_side_touched_is_not_opened():
    layer = kept("install", {"node_modules/only/here.js": "", "src/a.js": ""})
    start, end = View([layer]), View([layer], entries({"src/a.js": "new"}))
    shutil.rmtree(f"{layer.files}{SHOP}/node_modules/only")
    found = [path for path, _, _ in paired(start, end, SHOP, bool)]
    assert found == [f"{SHOP}/src", f"{SHOP}/src/a.js"]


def test_a_layer_that_has_gone_is_a_fault_and_not_an_absence():
    layer = kept("repository", {"soon-gone": ""})
    shutil.rmtree(layer.files.parent)
    with pytest.raises(Fault, match="miadi-bench build"):
        View([layer]).get(f"{SHOP}/soon-gone")
