"""Printing: rows with tabs, `--json`, `--jq` and `--template`."""

from __future__ import annotations

import json
import re
import subprocess
import sys
from collections.abc import Iterable
from typing import Any

from sandbox.doors.gh import JQ
from sandbox.doors.gh.flags import Args, GhError

_JQ_CANNOT_COMPILE = 3
# gh takes `.labels.[0]`, which jq before 1.7 does not. Strings are left as they are.
_DOT_BEFORE_INDEX, _WITHOUT_DOT = re.compile(r'("(?:\\.|[^"\\])*")|(\.\w+|\])\.(?=\[)'), r"\1\2"


def note(text: str) -> None:
    print(text, file=sys.stderr)


def rows(table: Iterable[Iterable[object]]) -> None:
    for row in table:
        print(*row, sep="\t")


def heading(fields: dict[str, object], body: str) -> None:
    rows((f"{name}:", value) for name, value in fields.items())
    print(f"--\n{body}")


def exported(args: Args, data: Any, sample: dict[str, Any] | None = None) -> bool:
    """Print a record, or a list of those like `sample`, if `--json` asks for it."""
    if not args.has("json"):
        if args.has("jq", "template"):
            flag = "jq" if args.has("jq") else "template"
            raise GhError(f"cannot use `--{flag}` without specifying `--json`")
        return False
    known, fields = sample or data, sorted(args.names("json"))
    listing = "\n".join(f"  {name}" for name in sorted(known))
    if not fields:
        raise GhError(f"Specify one or more comma-separated fields for `--json`:\n{listing}")
    for field in fields:
        if field not in known:
            raise GhError(f'Unknown JSON field: "{field}"\nAvailable fields:\n{listing}')
    if isinstance(data, list):
        show(args, [{field: record[field] for field in fields} for record in data])
    else:
        show(args, {field: data[field] for field in fields})
    return True


def show(args: Args, data: Any) -> None:
    if args.has("template"):
        print(_fill(args.get("template"), data), end="")
    elif args.has("jq"):
        _filter(args.get("jq"), data)
    else:
        print(_plain(data))


def _plain(value: Any) -> str:
    if value is None or isinstance(value, str):
        return value or ""
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"))


def _filter(query: str, data: Any) -> None:
    """The leading stage and the empty environment keep a query from reading the door's side."""
    argv = [JQ, "-c", f". | {_DOT_BEFORE_INDEX.sub(_WITHOUT_DOT, query.strip() or '.')}"]
    done = subprocess.run(argv, input=json.dumps(data).encode(), capture_output=True, env={})
    if done.returncode == _JQ_CANNOT_COMPILE:
        raise GhError(f"failed to parse jq expression (line 1, column 1)\n    {query}\n    ^")
    rows([_plain(json.loads(line))] for line in done.stdout.splitlines())
    if done.returncode:
        raise GhError(done.stderr.decode(errors="replace").strip().split("): ", 1)[-1])


def _field(path: str, data: Any) -> Any:
    if not re.fullmatch(r"\.[.\w]*", path):
        raise GhError(f'template: :1: unexpected "{path}" in command')
    for key in filter(None, path.split(".")):
        if not isinstance(data, (dict, type(None))):
            raise GhError(f"template: :1: can't evaluate field {key}")
        data = (data or {}).get(key)
    return data


def _fill(template: str, data: Any) -> str:
    """Go templates, as far as fields, strings and one level of `range` go."""

    def action(found: re.Match[str]) -> str:
        if found[1]:
            return "".join(_fill(found[2], item) for item in _field(found[1], data) or [])
        if found[3].startswith('"'):
            return str(json.loads(found[3]))
        return _plain(_field(found[3], data))

    pattern = r"\{\{ *range +(\S+?) *\}\}(.*?)\{\{ *end *\}\}|\{\{ *(.*?) *\}\}"
    return re.sub(pattern, action, template, flags=re.S)
