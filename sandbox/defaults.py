"""What a digest leaves out, so that a field added later changes none.

It is each field's first default, never today's: a task that relies on a default gets a new digest
when that default changes. Add a new field here unless its default is empty, and change no entry.
"""

import functools
from typing import Any

from pydantic import BaseModel

EMPTY: tuple[object, ...] = (None, False, "", [], {})

FIRST_DEFAULTS: dict[str, dict[str, Any]] = {
    "Config": {"shell": True, "suite": "miadi"},
    "EventProbe": {"at_least": 1},
    "Gate": {"min_pass_rate": 0.9},
    "GhDoor": {"user": "dev"},
    "GitDoor": {"host": "forge", "port": 3000},
    "HttpDoor": {"host": "localhost", "port": 80},
    "Invented": {"kinds": ["number", "id", "date", "time", "version", "path"]},
    "Issue": {"author": "dev", "state": "open"},
    "Limits": {"run_seconds": 600, "command_seconds": 120, "steps": 50, "tokens": 2_000_000},
    "BatchRequest": {"time_scale": 1, "publish": True},
    "Route": {"status": 200},
    "Suite": {"repeats": 5, "publish": True},
    "Tool": {"input_schema": {"type": "object", "properties": {}}},
    "World": {
        "name": "empty",
        "hostname": "devbox",
        "packet_size": 4,
        "disk_mb": 128,
        "processes": 256,
        "memory_mb": 4096,
    },
}
"""By the name of the class, or of one that it inherits from."""


@functools.cache
def first_defaults(schema: type) -> dict[str, Any]:
    bases = reversed(schema.__mro__)
    return {k: v for base in bases for k, v in FIRST_DEFAULTS.get(base.__name__, {}).items()}


def without_first_defaults(value: Any, data: Any) -> Any:
    """`data` is `value` as JSON, with every field."""
    if isinstance(value, list):
        return [without_first_defaults(*pair) for pair in zip(value, data, strict=True)]
    if isinstance(value, dict):
        return dict(
            zip(data, map(without_first_defaults, value.values(), data.values()), strict=True)
        )
    if not isinstance(value, BaseModel):
        return data
    first, kept = first_defaults(type(value)), {}
    for name, field in type(value).model_fields.items():
        key, default = field.alias or name, field.default
        if field.default_factory:
            default = field.get_default(call_default_factory=True, validated_data={})
        own = without_first_defaults(getattr(value, name), data[key])
        if name in first:
            usual = own == first[name]
        elif isinstance(default, BaseModel):
            usual = own == {}
        else:
            usual = own == default and default in EMPTY
        if not usual:
            kept[key] = own
    return kept
