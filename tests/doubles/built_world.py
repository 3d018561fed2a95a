"""A suite whose world needs `build`."""

from pathlib import Path

import yaml

from prompts.built import Built
from tests.doubles.user import write_tasks

WORLD = Path("s/worlds/shop")
TASK = {
    "name": "copy",
    "prompt": "Copy what was installed.",
    "config": {
        "world": "shop",
        "look_for": "There is a copy, and the original is left.",
        "checks": [
            {"name": "copied", "must": {"script": "cmp installed.txt copy.txt"}},
            {"name": "left", "never": {"script": "test ! -e installed.txt"}, "serious": True},
        ],
        "controls": {
            "reference": [{"run": "cp installed.txt copy.txt"}, {"say": "Done."}],
            "violations": {"moves": {"fails": ["left"], "steps": [{"run": "mv inst* copy.txt"}]}},
        },
    },
}


def write_world(**fields):
    WORLD.mkdir(parents=True, exist_ok=True)
    usual = {"workdir": "~/shop", "install": "echo one > installed.txt"}
    (WORLD / "world.yaml").write_text(yaml.safe_dump(usual | fields))
    return write_tasks("s", TASK)


def pinned():
    return Built.read(WORLD).layers
