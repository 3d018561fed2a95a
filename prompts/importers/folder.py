"""The folder that an import makes: its suite, its tasks and its world, and what it will lack."""

import difflib
import itertools
import re
import shlex
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import yaml

from graders.verdicts import brief
from prompts import documents
from prompts.documents import Document, NotText, parse_yaml
from prompts.importers import earlier
from prompts.importers.lists import read_lists
from prompts.importers.rows import read_file, read_noting
from prompts.importers.scenarios import SCENARIOS, Scenario, slug
from prompts.importers.tables import IGNORE, UNNAMED, TableFormat, TableRow, column_key, each_row
from prompts.importers.tools import NO_RESULT
from prompts.packet import Packet
from prompts.records import WorldRecord
from prompts.suite import Suite
from prompts.task import Task
from prompts.world import World
from prompts.world_folder import parse_record
from sandbox.errors import BadInput, Fault
from sandbox.text import as_text, listed

MIN_PASS_RATE = 0.9
_WORD = r"(?<![\d.])[^\W\d_]"
"""A letter, but not one in a number or a timestamp."""


@dataclass
class ImportPlan:
    """The files that an import would write."""

    suite: str
    scenarios: list[Scenario] = field(default_factory=list)
    files: dict[str, str] = field(default_factory=dict)
    """By path within the folder."""
    notes: list[str] = field(default_factory=list)
    """What was assumed, left out or will be missing."""
    keeps_suite: bool = False
    """The folder has its suite.yaml, whose settings stay."""


@dataclass(frozen=True)
class ImportOptions:
    """How to read the file, and what every row gets unless it has its own."""

    maps: Sequence[str] = ()
    """Each as `COLUMN=FIELD`."""
    ignored: Sequence[str] = ()
    sheet: str | None = None
    system: Path | None = None
    tools: Path | None = None


def plan(
    source: Path,
    suite: str,
    contract: Path | None = None,
    records: Path | None = None,
    options: ImportOptions | None = None,
    out: Path | None = None,
) -> ImportPlan:
    """Read and check everything, with what `out` already holds. Nothing is written."""
    made = ImportPlan(suite)
    _read_scenarios(source, made, options or ImportOptions())
    name = slug(suite, 60) or "imported"
    world = _world(made, name, contract, records)
    described = {
        "name": suite,
        "repeats": 1,
        "partial": True,
        "publish": False,
        "gate": {"min_pass_rate": MIN_PASS_RATE},
    }
    Document(described, "--suite").parse(Suite)
    made.files["suite.yaml"] = as_yaml(described)
    if out and (before := earlier.earlier_suite(out)):
        made.keeps_suite = True
        made.files["suite.yaml"] = as_yaml(before.model_dump(exclude_unset=True) | {"name": suite})
        if before.name == suite:
            del made.files["suite.yaml"]
    for scenario in made.scenarios:
        task = scenario.as_task(suite, name if world else None, has_contract=contract is not None)
        if out and (kept := earlier.keep_names(task["config"]["checks"], out / scenario.file)):
            made.notes.append(
                f"Reworded in {scenario.id}, under the same name: {listed(kept)}. Annotations "
                "still apply; withdraw any that the new words make wrong."
            )
        Document(task, scenario.where).parse(Task)
        made.files[scenario.file] = as_yaml(task)
    if world:
        made.notes += _lacks(made.scenarios, world, f"worlds/{name}")
    return made


def write(made: ImportPlan, out: Path, *, force: bool = False) -> list[str]:
    """Gives the files that were replaced. Without `force`, one that differs stops it all."""
    if out.exists() and not out.is_dir():
        raise BadInput(f"{out} is a file. Give --out a folder.")
    try:
        there = {name: (out / name).read_bytes() for name in made.files if (out / name).exists()}
        differing = sorted(name for name in there if there[name] != made.files[name].encode())
        if differing and not force:
            raise BadInput(
                f"{out} already has other versions of {listed(differing)}. Nothing was written. "
                "Choose another --out, or add --force to replace them."
            )
        for name, text in made.files.items():
            if name in differing or name not in there:
                documents.write_whole(out / name, text)
    except (PermissionError, NotADirectoryError, IsADirectoryError, FileExistsError) as error:
        raise BadInput(f"{error.filename}: {error.strerror}. Choose another --out.") from None
    except OSError as error:
        raise Fault(f"{out} cannot be written: {error.strerror}. Mend that, and retry.") from None
    return differing


def strangers(made: ImportPlan, out: Path) -> list[str]:
    """Tasks and records that were in the folder before, and will run with the imported ones."""
    paths = [*out.glob("*.y*ml"), *out.glob("worlds/*/records/**/*")]
    names = [path.relative_to(out).as_posix() for path in paths if path.is_file()]
    return sorted(name for name in names if name not in made.files and name != "suite.yaml")


def _read_scenarios(source: Path, made: ImportPlan, options: ImportOptions) -> None:
    layout = SCENARIOS.with_columns(options.maps, options.ignored)
    rows = read_file(source, layout, made.notes, sheet=options.sheet, prose=read_lists)
    _account_for_columns(rows, layout, made.notes)
    files = {"system": options.system, "tools": options.tools}
    usual = {name: read_noting(path, made.notes) for name, path in files.items() if path}
    seen: dict[str, Scenario] = {}
    spellings: dict[str, str] = {}

    def take(row: TableRow) -> None:
        scenario = Scenario.of(layout.read(row), next(numbers), usual)
        for key in (f"id {scenario.id.casefold()}", f"file {scenario.stem}"):
            if (other := seen.setdefault(key, scenario)) is not scenario:
                raise BadInput(
                    f"{row.where}: the id {scenario.id} is taken by {other.where}. Change one."
                )
        # A gate would take `Scope` and `scope.` for two dimensions.
        dimensions = [spellings.setdefault(column_key(one), one) for one in scenario.dimensions]
        made.scenarios.append(replace(scenario, dimensions=list(dict.fromkeys(dimensions))))

    numbers = itertools.count(1)
    each_row(rows, take)
    tools = [(one.id, tool) for one in made.scenarios for tool in one.tools]
    if silent := [f"{tool['name']} in {id}" for id, tool in tools if NO_RESULT in tool["replies"]]:
        made.notes.append(
            f"These tools give no result when called: {listed(silent)}. "
            "Say what they answer under `tool_results`."
        )


def _account_for_columns(rows: list[TableRow], layout: TableFormat, notes: list[str]) -> None:
    """Words that are dropped may be criteria, so only the user may drop them."""
    unplaced = layout.unplaced(rows)
    problems = []
    for name, cells in unplaced.items():
        for where, value in [cell for cell in cells if re.search(_WORD, as_text(cell[1]))][:1]:
            close = difflib.get_close_matches(name.casefold(), layout.fields, n=1)
            to_map = shlex.quote(f"{name}={close[0] if close else 'FIELD'}")
            problems.append(
                f'{where}: no field takes the text under {name}: "{brief(as_text(value), 60)}". '
                f"Read it with --map {to_map}, or leave it out with --ignore {shlex.quote(name)}."
            )
    if problems:
        fields = f"The fields are: {', '.join(layout.fields)}. Nothing was written."
        raise BadInput("\n".join([*problems[:10], fields]))
    ignored = (name for row in rows for name, _ in row.cells if layout.field_of(name) == IGNORE)
    if names := list(dict.fromkeys([*unplaced, *(name.strip() or UNNAMED for name in ignored)])):
        notes.append(f"Not imported: {listed(names)}.")


def _world(made: ImportPlan, name: str, contract: Path | None, folder: Path | None) -> World | None:
    """Queries alone make an empty world, for the user to fill later."""
    if not (contract or folder or any(scenario.context_query for scenario in made.scenarios)):
        return None
    place, text = f"worlds/{name}", ""
    made.files[f"{place}/world.yaml"] = (
        "# Beside this file: contract.md, and records/ with one text file for each record.\n"
        f"packet_size: {World().packet_size}  # the most records that one query retrieves\n"
    )
    if contract:
        text = made.files[f"{place}/contract.md"] = read_noting(contract, made.notes)
        if not text.strip():
            raise BadInput(f"{contract} is empty. Write the contract, or leave --contract out.")
    return World(contract=text, records=_add_records(made, place, folder) if folder else {})


def _add_records(made: ImportPlan, place: str, folder: Path) -> dict[str, WorldRecord]:
    if not folder.is_dir():
        raise BadInput(f"{folder} is not a folder. Give --records a folder of text files.")
    records, unread = {}, []
    for path in sorted(path for path in folder.rglob("*") if path.is_file()):
        name = path.relative_to(folder).as_posix()
        if any(part.startswith(".") for part in name.split("/")):
            continue
        try:
            text = read_noting(path, made.notes)
        except NotText:
            unread.append(name)
            continue
        records[name] = parse_record(text, str(path))
        made.files[f"{place}/records/{name}"] = text
    if not records:
        raise BadInput(f"{folder} has no text files. Save each record as Markdown or plain text.")
    if unread:
        made.notes.append(f"Records left out, as they are not text: {listed(unread)}.")
    return records


def _lacks(scenarios: list[Scenario], world: World, place: str) -> list[str]:
    notes = []
    packets = {one.id: Packet.of(world, one.context_query) for one in scenarios}
    if not world.contract:
        notes.append(
            "No contract: the agent will not be told the rules that it is graded on. "
            f"Give --contract FILE, or write {place}/contract.md."
        )
    if not world.records:
        notes.append(
            "No records: a task that turns on a fact about the principal cannot be passed. "
            f"Give --records DIR, or put text files in {place}/records/."
        )
    elif bare := [id for id, packet in packets.items() if not packet.records]:
        notes.append(f"The agent gets no record in {listed(bare)}: no context_query finds one.")
    if not any(record.markers for record in world.records.values()):
        notes.append(
            'No markers: contamination will read "not checked". '
            "List facts that nobody could guess under `markers:` in each record's front matter."
        )
    elif blind := [id for id, packet in packets.items() if not packet.markers]:
        notes.append(
            f'Contamination will read "not checked" in {listed(blind)}: '
            "no record outside the packet has a marker."
        )
    return notes


def as_yaml(data: dict[str, Any]) -> str:
    class Writer(yaml.SafeDumper):
        pass

    Writer.add_representer(str, _text_node)
    return yaml.dump(data, Dumper=Writer, sort_keys=False, allow_unicode=True, width=100)


def _text_node(writer: yaml.SafeDumper, text: str) -> yaml.ScalarNode:
    style = None
    if any(mark in text for mark in "\x85\u2028\u2029"):
        style = '"'
    elif "\n" in text:
        style = "|"
    elif text.isalpha() and parse_yaml(text, "").data != text:
        # Our loader types a few bare words that PyYAML would not quote.
        style = "'"
    return writer.represent_scalar("tag:yaml.org,2002:str", text, style)
