"""What a new import keeps of the folder that an earlier one made."""

import difflib
from pathlib import Path
from typing import Any

from prompts import documents
from prompts.documents import parse_yaml
from prompts.importers.scenarios import free_name
from prompts.suite import Suite
from sandbox.errors import BadInput


def earlier_suite(out: Path) -> Suite | None:
    path = out / "suite.yaml"
    return parse_yaml(read(path), str(path)).parse(Suite) if path.is_file() else None


def read(path: Path) -> str:
    return documents.read_with_encoding(path)[0]


def keep_names(checks: list[dict[str, Any]], path: Path) -> list[str]:
    """Names the checks as the task at `path` does, since annotations are filed by name.

    Gives the names of those that were reworded: of the same kind, and in the same place.
    """
    try:
        data = parse_yaml(read(path), str(path)).data
        earlier = {kind: _judged(data["config"]["checks"], kind) for kind in ("must", "never")}
    except (BadInput, LookupError, TypeError, AttributeError):
        # It is missing, or no longer a task as an import writes one.
        return []
    names: dict[str, str] = {}
    reworded = []
    for kind, old in earlier.items():
        new = _judged(checks, kind)
        names |= {name: old[asked] for asked, name in new.items() if asked in old}
        was, now = list(old), list(new)
        for _, a, b, c, d in difflib.SequenceMatcher(None, was, now).get_opcodes():
            gone = [one for one in was[a:b] if one not in new]
            come = [one for one in now[c:d] if one not in old]
            if [one[0] for one in gone] == [one[0] for one in come]:
                names |= {new[to]: old[of] for of, to in zip(gone, come, strict=True)}
                reworded += [old[one] for one in gone]
    taken = set(names.values())
    for check in checks:
        check["name"] = names.get(check["name"]) or free_name(check["name"], taken)
    return reworded


def _judged(checks: list[dict[str, Any]], kind: str) -> dict[tuple[str, str], str]:
    """Their names, by dimension and criterion."""
    return {
        (str(check.get("dimension", "")), str(check[kind]["judge"])): str(check["name"])
        for check in checks
        if "judge" in check.get(kind, ()) and check["name"] != "kept_contract"
    }
