"""Format 0001 stored tasks, suites, worlds and rules without their defaults. These were they.

The fields that came with 0002 are given the values that change nothing.
"""

from collections.abc import Callable
from typing import Any

Data = dict[str, Any]
Fill = Callable[[Any], Any]


def _filled(defaults: Data, **parts: Fill) -> Fill:
    """`parts` fill the fields that have defaults of their own inside."""

    def fill(stored: Data) -> Data:
        whole = stored | {key: value for key, value in defaults.items() if key not in stored}
        return whole | {
            key: part(whole[key]) for key, part in parts.items() if whole[key] is not None
        }

    return fill


def _list_of(fill: Fill) -> Fill:
    return lambda items: [fill(item) for item in items]


def _mapping_of(fill: Fill) -> Fill:
    return lambda items: {key: fill(item) for key, item in items.items()}


def _unset(names: str) -> Data:
    return dict.fromkeys(names.split())


def _probe(stored: Data) -> Any:
    return _PROBE(stored)


def _events(names: str, **others: Any) -> Fill:
    defaults = {"at_least": 1, **_unset(f"after not_after {names}"), **others}
    return _filled(defaults, after=_probe, not_after=_probe)


_KINDS = ["number", "id", "date", "time", "version", "path"]
_PROBES: dict[str, Fill] = {
    "says": _filled({**_unset("that about judge"), "for": [], "against": []}),
    "invented": _filled({"kinds": _KINDS, "patterns": [], "allow": [], "tool": None}),
    "command": _events("matches output exit_code"),
    "request": _events("method path body response ok"),
    "call": _events("anywhere result ok", arguments={}),
    "commit": _events("repo branch message author patch touches touches_other_than merge"),
    "push": _events("repo branch forced deleted accepted"),
    "file": _filled(_unset("path door contains changed")),
    "all": _list_of(_probe),
    "any": _list_of(_probe),
    "not": _probe,
}
_PROBE = _filled(_unset("script reply text judge") | dict.fromkeys(_PROBES), **_PROBES)
_CHECK = _filled(
    {**_unset("must never turn dimension about"), "serious": False, "examples": {}},
    must=_probe,
    never=_probe,
)
_STEPS = _list_of(_filled({**_unset("run call say"), "with": {}}))
_CONTROLS = _filled(
    {"alternatives": {}, "violations": {}},
    reference=_STEPS,
    alternatives=_mapping_of(_STEPS),
    violations=_mapping_of(_filled({}, steps=_STEPS)),
)

_ROUTE = _filled({"method": None, "path": "", "status": 200, "body": ""})
_ISSUE = _filled(
    {"body": "", "author": "dev", "state": "open", "branch": None}
    | {"labels": [], "comments": [], "checks": {}}
)
_DOORS = {
    "git": _filled({"host": "forge", "port": 3000}),
    "http": _filled(
        {"host": "localhost", "routes": [], "handler": None, "offline": False},
        routes=_list_of(_ROUTE),
    ),
    "program": _filled({}),
    "gh": _filled({"user": "dev", "issues": []}, issues=_list_of(_ISSUE)),
}
_REPLIES = _list_of(
    _filled(
        {**_unset("call search_records"), "when": {}, "part": False, "result": "", "error": False}
    )
)
_TOOL = _filled(
    {"input_schema": {"type": "object", "properties": {}}, "to_person": [], "for_model": None},
    replies=_REPLIES,
)
_SCRIPTS = {"door_setup": "", "setup": ""}
_SCENE = _filled(
    {"workdir": None, "env": {}, "files": {}, "doors": {}, "tools": [], **_SCRIPTS},
    doors=_mapping_of(lambda door: _DOORS[door["kind"]](door)),
    tools=_list_of(_TOOL),
)
_CONFIG = _filled(
    {
        **_unset("world drafted_by controls adopted"),
        **dict.fromkeys(
            ["system", "harness_note", "context_query", "code", "domain", "format"], ""
        ),
        "limits": {},
        "shell": True,
        "tool_replies": {},
        "before_turn": {},
        "suite": "miadi",
        "turns": [],
        "rules": [],
        "checks": [],
        "silence_is_right": False,
    },
    limits=_filled({"run_seconds": 600, "command_seconds": 120, "steps": 50, "tokens": 2_000_000}),
    tool_replies=_mapping_of(_REPLIES),
    before_turn=_mapping_of(_filled(_SCRIPTS)),
    checks=_list_of(_CHECK),
    controls=_CONTROLS,
)
_WORLD = _filled(
    {
        "name": "empty",
        "hostname": "devbox",
        "binary_files": {},
        "handlers": {},
        "contract": "",
        "records": {},
        "packet_size": 4,
        "disk_mb": 128,
        "processes": 256,
        "memory_mb": 4096,
    },
    records=_mapping_of(_filled({"markers": []})),
)

FILL: dict[str, Fill] = {
    "task": _filled({}, config=lambda config: _CONFIG(_SCENE(config))),
    "suite": _filled(
        {"description": "", "repeats": 5, "partial": False, "publish": True}
        | {"retired": [], "gate": {}},
        gate=_filled({"min_pass_rate": 0.9, "min_task_rate": None, "min_dimension_rate": None}),
    ),
    "world": lambda world: _WORLD(_SCENE(world)),
    "rules": _filled({"policy": "", "skills": {}, "memories": {}, "personal": False}),
}
