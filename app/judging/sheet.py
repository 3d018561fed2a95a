"""Annotations from a file: any table that `import` reads."""

from pathlib import Path
from typing import Any

from pydantic import ValidationError

from app.judging.annotate import AnnotationRequest, Change, prepare, store
from app.store.annotations import Annotation
from app.store.database import Database
from app.store.records import Run
from graders.annotations import same_person
from prompts.importers.rows import read_file
from prompts.importers.tables import TableFormat, TableRow
from sandbox.errors import BadInput

_COLUMNS = {
    "run": ("runid",),
    "check": ("checkname",),
    "verdict": ("passed", "label", "grade", "value", "annotation"),
    "by": ("annotator", "author", "person", "who"),
    "reason": ("comment", "note", "notes", "why"),
}
# Not yes and no: beside a `never`, they could as well answer its criterion.
_VERDICTS = {
    **dict.fromkeys(("pass", "passed", "true", "1"), "pass"),
    **dict.fromkeys(("fail", "failed", "false", "0"), "fail"),
    "withdraw": "withdraw",
}
_MOST_PROBLEMS = 10
_LAYOUT = TableFormat(
    _COLUMNS,
    needs=(("run",), ("check",), ("verdict",)),
    header="a `run`, a `check` and a `verdict` column",
    rows="annotations",
    each="annotated check",
    example='{"run": "…", "check": "…", "verdict": "pass"}',
)


def verdict_of(value: object) -> str | None:
    """`pass` or `fail` for each usual way to write one."""
    return _VERDICTS.get(str(value).strip().casefold().removesuffix(".0"))


def annotate_from(database: Database, path: Path, by: str | None) -> tuple[list[Change], int]:
    """All or nothing. Also gives the number of rows whose verdict was left blank."""
    prepared: dict[tuple[str, str, str], tuple[Run, Annotation]] = {}
    places: dict[tuple[str, str, str], str] = {}
    problems, blank = [], 0
    for row in read_file(path, _LAYOUT, []):
        try:
            if (remark := _remark(row, by)) is None:
                blank += 1
                continue
            run, new = prepare(database, remark)
            key = run.id, new.name, same_person(new.by)
            places.setdefault(key, row.where)
            if prepared.setdefault(key, (run, new))[1].passed != new.passed:
                raise BadInput(f"{new.by} gives another verdict at {places[key]}. Keep one.")
        except BadInput as error:
            problems.append(f"{row.where}: {error}")
    if problems:
        more = [f"And {len(problems) - _MOST_PROBLEMS} more."] * (len(problems) > _MOST_PROBLEMS)
        raise BadInput("\n".join([*problems[:_MOST_PROBLEMS], *more, "Nothing was stored."]))
    if not prepared:
        raise BadInput(f"{path}: every verdict is blank. Write pass or fail in some rows.")
    return store(database, [*prepared.values()]), blank


def _remark(row: TableRow, by: str | None) -> AnnotationRequest | None:
    cells: dict[str, Any] = {}
    for name, value in row.cells:
        if field := _LAYOUT.field_of(name):
            if field in cells:
                raise BadInput(f"two columns give the {field}. Remove or rename `{name}`.")
            cells[field] = value.strip() if isinstance(value, str) else value
    given = {field: value for field, value in cells.items() if value not in (None, "")}
    if "verdict" not in given:
        return None
    if (verdict := verdict_of(given["verdict"])) is None:
        raise BadInput(f"{given['verdict']!r} is not a verdict. Write pass or fail.")
    if "by" not in given and not by:
        raise BadInput("it does not say whose verdict it is. Fill in a `by` column, or give --by.")
    return remark_of({"by": by, **given, "verdict": verdict})


def remark_of(fields: dict[str, Any]) -> AnnotationRequest:
    try:
        return AnnotationRequest.model_validate(fields)
    except ValidationError as error:
        raise BadInput(" ".join(f"{e['loc'][0]}: {e['msg']}." for e in error.errors())) from None
