"""A manifest that is put back keeps the dependencies that the agent declared in it.

Otherwise a package manager that checks the two before it runs a test would remove the package.
A package.json also keeps its entry points, which are as much the agent's work as the code.
"""

import copy
import json
import re
import tomllib
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

import tomli_w
import yaml

LOCKS = (
    *("package-lock.json", "npm-shrinkwrap.json", "pnpm-lock.yaml", "yarn.lock"),
    *(".pnp.cjs", ".pnp.data.json", "uv.lock", "poetry.lock", "Cargo.lock"),
)
_ELSEWHERE = re.compile(r"(?!workspace:|catalog:).*[:/]|\.|.*\.(tgz|tar|gz|whl)$", re.S)


class _Format(NamedTuple):
    load: Callable[[str], Any]
    dump: Callable[[Any], str]
    fields: str


_FORMATS = {
    "package.json": _Format(
        json.loads,
        lambda data: json.dumps(data, indent=2) + "\n",
        "dependencies devDependencies optionalDependencies peerDependencies",
    ),
    "pnpm-workspace.yaml": _Format(
        yaml.safe_load,
        lambda data: yaml.safe_dump(data, sort_keys=False),
        "packages catalog catalogs onlyBuiltDependencies allowBuilds",
    ),
    "pyproject.toml": _Format(
        tomllib.loads,
        tomli_w.dumps,
        "project.dependencies project.optional-dependencies dependency-groups "
        "tool.uv.dev-dependencies tool.poetry.dependencies tool.poetry.group",
    ),
    "Cargo.toml": _Format(
        tomllib.loads,
        tomli_w.dumps,
        "dependencies dev-dependencies build-dependencies workspace.dependencies",
    ),
}
NAMES = tuple(_FORMATS)
_LONGEST = 1 << 20
_ENTRY_POINTS = ("main", "module", "types", "exports", "imports")


def with_dependencies(name: str, given: bytes, left: bytes) -> bytes | None:
    """The given manifest with the dependencies of the one left. None if they are the same."""
    form = _FORMATS[name]
    try:
        before, after = (form.load(data[:_LONGEST].decode("utf-8-sig")) for data in (given, left))
        merged = copy.deepcopy(before)
        for field in form.fields.split():
            *tables, key = field.split(".")
            old, new = _table(before, tables).get(key), _table(after, tables).get(key)
            if old == new:
                continue
            table = merged
            for table_name in tables:
                table = table.setdefault(table_name, {})
            if new is None:
                del table[key]
            elif (kept := new if key == "packages" else _from_a_registry(old, new)) or old:
                table[key] = kept
        return None if merged == before else form.dump(merged).encode()
    except (ValueError, TypeError, AttributeError, RecursionError, yaml.YAMLError):
        return None


def with_entry_points(given: bytes, left: bytes, is_named: Callable[[str], bool]) -> bytes | None:
    """The given package.json with the entry points of the one left. None if they are the same.

    None too if one led to a package or to a file that is put back, which it could then replace.
    """
    form = _FORMATS["package.json"]
    try:
        before, after = (form.load(data[:_LONGEST].decode("utf-8-sig")) for data in (given, left))
        old, new = ({key: one.get(key) for key in _ENTRY_POINTS} for one in (before, after))
        if old == new or any(map(is_named, ["index.js", *_texts(old)])):
            return None
        if not all(target.startswith("./") for target in _texts(old["imports"])):
            return None
        rest = {key: value for key, value in before.items() if key not in new}
        return form.dump(rest | {key: after[key] for key in new if key in after}).encode()
    except (ValueError, AttributeError, RecursionError):
        return None


def _texts(value: Any) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list):
        for inner in value.values() if isinstance(value, dict) else value:
            yield from _texts(inner)


def _table(data: Any, names: list[str]) -> Any:
    for name in names:
        data = data.get(name, {})
    return data


def _from_a_registry(old: Any, new: Any) -> Any:
    """What points at a folder, an address or another name could stand in for a test runner."""
    if isinstance(new, list):
        return [one for one in new if one in (old or ()) or not _points_away(one)]
    if not isinstance(new, dict):
        return new
    old, kept = old if isinstance(old, dict) else {}, {}
    for name, value in new.items():
        if value == old.get(name) or not _points_away(value):
            kept[name] = _from_a_registry(old.get(name), value)
        elif name in old:
            kept[name] = old[name]
    return kept


def _points_away(value: Any) -> bool:
    if isinstance(value, dict):
        return bool(value.keys() & {"path", "git", "url", "package"})
    return isinstance(value, str) and bool(_ELSEWHERE.match(value) or " @ " in value)
