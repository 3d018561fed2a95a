"""A task's config as a person meets it in Langfuse's editor, which keeps the order of its keys."""

import contextlib
import json
import math
from typing import Any

import yaml

from prompts.adoption import WORDS
from prompts.documents import parse_yaml
from sandbox.errors import BadInput

_FIRST = (*WORDS, "code", "suite", "world", "limits")
_LAST = ("checks", "rules", "adopted", "controls")
_MOST_LINES = 40


def to_stored(config: dict[str, Any]) -> dict[str, Any]:
    """What people edit comes first. Long controls become one YAML text, each step in it once."""
    keys = [*_FIRST, *(key for key in config if key not in _LAST), *_LAST]
    ordered = {key: config[key] for key in keys if key in config}
    if json.dumps(config.get("controls"), indent=1).count("\n") < _MOST_LINES:
        return ordered
    shared = _shared(config["controls"], {})
    text = yaml.safe_dump(
        shared, sort_keys=False, allow_unicode=True, default_flow_style=True, width=math.inf
    )
    packed = ordered | {"controls": text.strip()}
    # Our reader and the library's writer differ on a few odd values, such as 1e+20.
    return packed if from_stored(packed) == config else ordered


def from_stored(config: Any) -> Any:
    if isinstance(config, dict) and isinstance(config.get("controls"), str):
        with contextlib.suppress(BadInput):
            if isinstance(controls := parse_yaml(config["controls"], "").data, dict):
                return config | {"controls": controls}
    return config


def _shared(value: Any, seen: dict[str, Any]) -> Any:
    """Equal mappings as one object, which YAML writes once and then refers to."""
    if isinstance(value, list):
        return [_shared(item, seen) for item in value]
    if isinstance(value, dict):
        return seen.setdefault(json.dumps(value), {k: _shared(v, seen) for k, v in value.items()})
    return value
