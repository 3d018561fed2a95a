"""A recipe as people type it, and when its layers.json no longer holds."""

import re
from pathlib import Path

import pytest

from prompts.built import Built, Unbuilt, recipe_of
from prompts.case import Case
from prompts.loader import load
from prompts.world_folder import read_world
from sandbox.errors import BadInput
from sandbox.layers.pins import Layers
from tests.doubles.built_world import TASK, WORLD, write_world
from tests.doubles.user import write_tasks

COMMIT = "a1" * 20
RECIPE = {
    "repository": {"path": "../../../shop", "commit": COMMIT},
    "image": "Dockerfile",
    "programs": ["node", "pnpm"],
    "env": {"CI": "1"},
}
LAYERS = Layers(
    **{kind: str(n) * 32 for n, kind in enumerate(["image", "programs", "repository", "install"])},
    downloads=["d" * 32],
)


def typed(text):
    WORLD.mkdir(parents=True, exist_ok=True)
    (WORLD / "world.yaml").write_text(text)
    return read_world(WORLD / "world.yaml")


def built(**packages):
    write_world(**RECIPE)
    (WORLD / "Dockerfile").write_text("FROM base\nRUN true\n")
    recipe = recipe_of(read_world(WORLD / "world.yaml"), WORLD)
    Built(recipe=recipe, layers=LAYERS, packages=packages).write(WORLD)


def case(name="copy"):
    library = load(Path("s"))
    return Case.of(library.select([name])[0], library)


@pytest.mark.parametrize(
    ("text", "same"),
    [
        ("programs: node", "programs: [node]"),
        ("programs: node, pnpm", "programs: [node, pnpm]"),
        ("programs:\ninstall:", "{}"),
        ("install: [a, b]", 'install: "a\\nb"'),
        ("repository: ../shop", "repository: {path: ../shop}"),
        ("repository: git@forge.example:a/b", "repository: {url: 'git@forge.example:a/b'}"),
        *(
            (
                f"repository: {{path: x, commit: {c}}}",
                f"repository: {{path: x, commit: '{c.lower()}'}}",
            )
            for c in ("12" * 20, "0" + "7" * 39, "1" * 37 + "e12", COMMIT.upper())
        ),
    ],
)
def test_a_recipe_can_be_typed_in_the_usual_ways(text, same):
    assert typed(text) == typed(same)


@pytest.mark.parametrize(
    ("text", "remedy"),
    [
        (
            "repository: {path: x, commit: 1234567}",
            "line 1: repository.commit: '1234567'.*rev-parse",
        ),
        ("repository: {path: x, commit: main}", "git rev-parse"),
        ("repository: {path: x, url: y}", "keep one"),
        (f"repository: {{commit: {COMMIT}}}", "give its `path`"),
        ("repository: {url: 'https://me:" + "word@forge.example/a'}", "credential helper"),
        ("programs: [node@22]", "no folder or version"),
        (f"layers: {{install: '{'0' * 32}'}}", "layers: remove it"),
    ],
)
def test_a_wrong_recipe_is_told_its_remedy(text, remedy):
    with pytest.raises(BadInput, match=remedy):
        typed(text)


@pytest.mark.parametrize("name", ["--global", "a; b", "../a", "https://x.example/a.tgz", "a$(b)"])
def test_a_task_offers_packages_by_name_only(name):
    write_tasks("s", TASK | {"config": TASK["config"] | {"packages": {"npm": [name]}}})

    assert "give a package's name" in load(Path("s")).broken[0].problem


@pytest.mark.parametrize(
    ("change", "part"),
    [
        ({"install": "other"}, "install"),
        ({"install": ""}, "install"),
        ({"env": {}}, "install"),
        ({"programs": ["node"]}, "programs"),
        ({"repository": {"path": "../../../shop", "commit": "b2" * 20}}, "repository"),
        ({"workdir": "~/other"}, "repository, install"),
        ({"image": "dev:2"}, "image"),
        ({}, "Dockerfile"),
    ],
)
def test_a_changed_recipe_has_no_layers_and_names_the_command(change, part):
    built()
    assert case().world.layers == LAYERS
    write_world(**RECIPE | change)
    if not change:
        (WORLD / "Dockerfile").write_text("FROM other\n")

    with pytest.raises(Unbuilt, match=re.escape(f": {part}. Run `miadi-bench build --tasks s`")):
        case()
    assert load(Path("s")).world_named("shop")[0].layers == Layers()


def test_no_digest_moves_with_the_repositorys_path_or_the_dockerfiles_line_ends_or_absence():
    built()
    before = case()
    write_world(**RECIPE | {"repository": {"path": "/srv/elsewhere", "commit": COMMIT}})
    (WORLD / "Dockerfile").write_bytes(b"FROM base\r\nRUN true\r\n")
    assert case() == before
    (WORLD / "Dockerfile").unlink()

    assert case() == before and "shop" not in before.world.repository.model_dump_json()


def test_a_proof_goes_stale_with_the_layers_and_a_garbled_file_is_none():
    built()
    before, file = case(), WORLD / "layers.json"
    file.write_text(file.read_text().replace("3" * 32, "4" * 32))
    assert case().proof_key != before.proof_key and case().world.digest != before.world.digest
    file.write_text(f"<<<<<<< HEAD\n{file.read_text()}")

    with pytest.raises(Unbuilt, match="is not built"):
        case()


def test_one_tasks_offer_moves_no_other_tasks_digest():
    def offering(name, packages):
        write_tasks("s", {**TASK, "name": name, "config": TASK["config"] | {"packages": packages}})

    built()
    plain = case().world.digest
    offering("pads", {"NPM": "left-pad"})
    offering("sixes", {"pypi": ["six"]})
    built(**{"npm:left-pad": "e" * 32})
    library = load(Path("s"))
    versions = {one.task.name: library.version_of(one).world_digest for one in library.tasks}

    assert case("pads").world.layers.downloads == ["d" * 32, "e" * 32]
    assert versions["copy"] == plain != versions["pads"] == case("pads").world.digest
    with pytest.raises(Unbuilt, match="sixes offers pypi:six"):
        case("sixes")
