"""Format 0001 said only in words why a check was unscored, and named no version of a probe."""

import functools
import json
import re
import zlib
from collections.abc import Iterator
from typing import Any

import sqlalchemy as sa

Data = dict[str, Any]

_PAGE = 500
_OPENINGS = {
    "not_reached": "The run ended before|The run was cut short",
    "broken_script": "The script is broken",
    "no_answer": "The script did not end|The script exited with|A pattern ran for",
    "disputed": "People disagree",
}
_JUDGES_WORDS = {
    "no_judge": "This needs a judge, and there is none",
    "judge_failed": "The judge gave no verdict|The judge's answer is not one verdict",
    "judge_unsure": "",
}
"""`invented` put a sentence of its own before these."""
_MARK = ("name", "passed", "serious", "dimension", "by", "kind", "unscored")

_blobs = sa.table("blobs", sa.column("digest"), sa.column("data", sa.LargeBinary))


def type_verdicts(connection: sa.Connection) -> None:
    """Call it once tasks are filed under their kind. It only adds fields."""

    @functools.cache
    def versions(task: str) -> dict[str, dict[str, int]]:
        stored = sa.select(_blobs.c.data).where(_blobs.c.digest == f"task:{task}")
        config = json.loads(zlib.decompress(connection.execute(stored).scalar_one()))["config"]
        probes = {check["name"]: check["must"] or check["never"] for check in config["checks"]}
        return {
            name: dict.fromkeys(sorted(_kinds(probe)), 1)
            for name, probe in (probes or {"look_for": {"judge": config["look_for"]}}).items()
        }

    for name in ("grades", "runs"):
        table = sa.table(
            name, *map(sa.column, ("id", "task_digest", "marks")), sa.column("verdicts", sa.JSON)
        )
        ids = connection.scalars(sa.select(table.c.id)).all()
        read = sa.select(table.c.id, table.c.task_digest, table.c.verdicts)
        for start in range(0, len(ids), _PAGE):
            page = read.where(table.c.id.in_(ids[start : start + _PAGE]))
            for id, task, verdicts in connection.execute(page).all():
                typed = [
                    one | {"versions": versions(task)[one["name"]], "unscored": _unscored(one)}
                    for one in verdicts
                ]
                values: Data = {"verdicts": typed}
                if name == "runs":
                    values["marks"] = json.dumps([*map(_mark, typed)], separators=(",", ":"))
                connection.execute(table.update().where(table.c.id == id), values)


def _kinds(probe: Data) -> Iterator[str]:
    [(key, value)] = [(key, value) for key, value in probe.items() if value is not None]
    yield key
    if key in ("all", "any", "not"):
        parts = [value] if key == "not" else value
    else:
        parts = [value.get("after"), value.get("not_after")] if isinstance(value, dict) else []
    for part in filter(None, parts):
        yield from _kinds(part)


def _unscored(verdict: Data) -> str | None:
    if verdict["passed"] is not None:
        return None
    reason = verdict["reason"]
    causes = [why for why, words in _OPENINGS.items() if re.match(words, reason)]
    if verdict["by"] == "judge":
        causes += [why for why, words in _JUDGES_WORDS.items() if re.search(words, reason)]
    return causes[0] if causes else "harness"


def _mark(verdict: Data) -> list[Any]:
    return [*(verdict[key] for key in _MARK), ",".join(f"{key}=1" for key in verdict["versions"])]
