"""Rows under a header, wherever they come from, and how their columns are named."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from prompts.importers.cells import bare, is_blank
from sandbox.errors import BadInput

MOST_ROWS = 10_000
MOST_TITLE_ROWS = 50
IGNORE = "ignore"
UNNAMED = "(no name)"
_MOST_PROBLEMS = 10

Cells = list[tuple[str, Any]]


@dataclass(frozen=True)
class TableRow:
    where: str
    """The file and the place in it, for a message."""
    cells: Cells
    """By the name of its column or key, as written."""
    is_json: bool = False
    """Elsewhere, an empty text cannot be told from a cell that nobody filled in."""


@dataclass(frozen=True)
class TableFormat:
    """What a file should hold, and the words for it in a message."""

    fields: Mapping[str, Sequence[str]]
    """Each field that is read, and the other names that it goes by."""
    needs: tuple[tuple[str, ...], ...]
    """A header names some field of each group."""
    header: str
    rows: str
    each: str
    example: str
    remedy: str = ""
    """A further way to have a column read."""
    numbered: tuple[str, ...] = ()
    """The fields that may take several columns: `Must 1`, `Must 2`."""
    shared: tuple[str, ...] = ()
    """The fields that may be given once, for all the rows below."""
    mapped: Mapping[str, str] = field(default_factory=dict)
    """What the user says that a column is, by its `column_key`: a field, or `IGNORE`."""

    def field_of(self, name: str) -> str | None:
        """Whatever the case and spacing."""
        word = column_key(name)
        if word in self.mapped:
            return self.mapped[word]
        stem = word.rstrip("0123456789")
        for one, others in self.fields.items():
            names = [known.replace("_", "") for known in (one, *others)]
            if word in names or (one in self.numbered and stem in names):
                return one
        return None

    def is_header(self, names: Iterable[str]) -> bool:
        found = {self.field_of(name) for name in names}
        return all(found.intersection(group) for group in self.needs)

    def with_columns(self, maps: Sequence[str], ignored: Sequence[str] = ()) -> "TableFormat":
        """`maps` are as `--map` takes them: `COLUMN=FIELD`."""
        mapped = {**self.mapped, **dict.fromkeys(map(column_key, ignored), IGNORE)}
        for given in maps:
            name, equals, target = given.rpartition("=")
            if not (equals and (known := self.field_of(target))):
                fields = ", ".join(self.fields)
                raise BadInput(f"--map {given}: write COLUMN=FIELD, with one of: {fields}.")
            mapped[column_key(name)] = known
        return replace(self, mapped=mapped)

    def unplaced(self, rows: Iterable[TableRow]) -> dict[str, list[tuple[str, Any]]]:
        """The columns that no field takes, with each value and the place of its row."""
        found: dict[str, list[tuple[str, Any]]] = {}
        for row in rows:
            for name, value in row.cells:
                if not is_blank(value) and self.field_of(name) is None:
                    found.setdefault(name.strip() or UNNAMED, []).append((row.where, value))
        return found

    def inherit(self, own: Cells, above: Cells) -> Cells:
        """`own`, with each cell from above whose field it lacks. The nearest comes last."""
        has = {self.field_of(name) for name, _ in own}
        nearest = {self.field_of(name): (name, value) for name, value in above}
        return own + [cell for known, cell in nearest.items() if known not in has]

    def read(self, row: TableRow) -> "Fields":
        found: dict[str, list[tuple[Any, str]]] = {}
        names: dict[str, str] = {}
        for name, value in row.cells:
            if (known := self.field_of(name)) in (None, IGNORE):
                continue
            assert known
            if known in found and known not in self.numbered:
                raise BadInput(
                    f"{row.where}: {names[known]} and {name} both give the {known}. "
                    f"Keep one{self.remedy}."
                )
            names[known] = name
            found.setdefault(known, []).append((value, f"{row.where}: {name}"))
        return Fields(row.where, found)


@dataclass(frozen=True)
class Fields:
    """One row's values by field, each with its place for a message."""

    where: str
    found: Mapping[str, list[tuple[Any, str]]]

    def all(self, name: str) -> list[tuple[Any, str]]:
        return self.found.get(name, [])

    def one(self, name: str) -> tuple[Any, str]:
        return next(iter(self.all(name)), (None, f"{self.where}: {name}"))


def column_key(name: str) -> str:
    """A name such as `#` or `✅` has nothing but its marks."""
    return bare(name) or name.strip() or bare(UNNAMED)


def under_header(
    header: Sequence[str], rows: Iterable[tuple[str, Sequence[str]]]
) -> Iterator[TableRow]:
    """Each row comes with its place. Empty ones, and the header again, are passed over."""
    for where, cells in rows:
        if any(cell.strip() for cell in cells) and list(cells) != list(header):
            yield TableRow(where, list(zip(header, cells, strict=False)))


def each_row(rows: Iterable[TableRow], take: Callable[[TableRow], object]) -> None:
    """Refuses the file with the problems of all its rows, and not only of the first."""
    problems = []
    for row in rows:
        try:
            take(row)
        except BadInput as error:
            problems.append(str(error))
    if problems:
        more = len(problems) - _MOST_PROBLEMS
        raise BadInput("\n".join(problems[:_MOST_PROBLEMS] + [f"… and {more} more."] * (more > 0)))


def no_header(place: object, layout: TableFormat, first: str) -> BadInput:
    return BadInput(
        f"{place}: no row names {layout.header}. Add that header, or rename the columns"
        f"{layout.remedy}. The file begins: {first[:100]}"
    )
