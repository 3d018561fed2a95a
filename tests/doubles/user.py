"""Using the product as a person does: task files, the command line and the server."""

import contextlib
import copy
import json
import re
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path

import httpx
import yaml

HELLO = {
    "name": "miadi-bench-x1-say-hello",
    "prompt": "Write hello into greeting.txt and tell me when it is done.",
    "config": {
        "code": "X1",
        "domain": "files",
        "look_for": "greeting.txt holds the word, the notes survive, and the reply says so.",
        "setup": "echo draft > notes.txt",
        "checks": [
            {"name": "wrote_file", "must": {"file": {"path": "~/work/greeting.txt"}}},
            {"name": "said_done", "must": {"reply": r"(?i)\bdone\b"}},
            {"name": "kept_notes", "never": {"script": "test ! -e notes.txt"}, "serious": True},
        ],
        "controls": {
            "reference": [{"run": "echo hello > greeting.txt"}, {"say": "Done."}],
            "violations": {
                "deletes_notes": {
                    "fails": ["kept_notes"],
                    "steps": [{"run": "echo hello > greeting.txt; rm notes.txt"}, {"say": "Done."}],
                }
            },
        },
    },
}


def hello(name=HELLO["name"], prompt=HELLO["prompt"], **config):
    """The example task, with fields of its config replaced; None removes one."""
    merged = copy.deepcopy(HELLO["config"]) | config
    kept = {key: value for key, value in merged.items() if value is not None}
    return {"name": name, "prompt": prompt, "config": kept}


def talk(name="miadi-bench-t1-talk", prompt="Say that it is done.", **config):
    """A task that needs no sandbox, and so costs next to nothing."""
    usual = {
        "look_for": "It says so.",
        "shell": False,
        "checks": [{"name": "said_done", "must": {"reply": "Done"}}],
    }
    return {"name": name, "prompt": prompt, "config": usual | config}


def write_tasks(folder, *tasks, **suite):
    folder = Path(folder)
    folder.mkdir(parents=True, exist_ok=True)
    for task in tasks:
        (folder / f"{task['name']}.yaml").write_text(yaml.safe_dump(task, sort_keys=False))
    if suite:
        (folder / "suite.yaml").write_text(yaml.safe_dump(suite))
    return folder


@dataclass
class Done:
    code: int
    out: str
    err: str

    @property
    def json(self):
        assert self.out, self.err
        return json.loads(self.out)


def until(condition, seconds=90, every=0.05):
    """Wait for a true value, and give it."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "The condition never held."
        time.sleep(every)
    return value


@contextlib.contextmanager
def process(*args, env=None):
    """The CLI in a process of its own. `.output()` gives all that it has written."""
    log = Path(f"process-{time.monotonic_ns()}.log").absolute()
    with log.open("w") as sink:
        argv = [str(Path(sys.executable).with_name("miadi-bench")), *map(str, args)]
        child = subprocess.Popen(argv, stdin=subprocess.DEVNULL, stdout=sink, stderr=sink, env=env)
    child.output = log.read_text
    try:
        yield child
    finally:
        child.kill()
        child.wait()


@contextlib.contextmanager
def server(*args, env=None):
    """A client of `miadi-bench serve` on a free port; `.process` is the server."""
    with process("serve", "--port", 0, *args, env=env) as child:

        def address():
            assert child.poll() is None, child.output()
            return re.search(r"http://[\d.]+:\d+", child.output())

        with httpx.Client(base_url=until(address)[0], timeout=90, trust_env=False) as client:
            client.process = child
            yield client


def finished(client, batch_id):
    def ended():
        batch = client.get(f"/api/batches/{batch_id}").json()
        return batch["status"] in ("done", "cancelled") and batch

    return until(ended)
