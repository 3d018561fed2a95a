"""A team's folder of tasks, and its commands run in this process."""

import contextlib
import functools
import io
import json
import logging
import subprocess
from dataclasses import dataclass

from app.cli.main import build
from sandbox.errors import BadInput, Fault

NAME = "miadi-bench-x1-greet"
TASK = """\
# Why this task exists.
name: {name}
prompt: {prompt}
config:
  code: {code}          # shown in tables
  shell: false
  look_for: The reply greets.
  checks:
    - {{name: greeted, must: {{reply: '(?i)hello'}}}}   # any case
  controls:
    reference: [{{say: Hello.}}]
    violations:
      rude: {{fails: [greeted], steps: [{{say: Go away.}}]}}
"""


@dataclass
class Done:
    code: int
    out: str
    err: str

    def __contains__(self, text):
        return text in self.out + self.err


_commands = functools.cache(build)


def bench(*arguments, code=0):
    out, err = io.StringIO(), io.StringIO()
    # DBOS keeps a handler on the standard error of whichever test came first.
    logging.getLogger("dbos").handlers.clear()
    with contextlib.redirect_stdout(out), contextlib.redirect_stderr(err):
        try:
            ended = _commands()([*map(str, arguments)], standalone_mode=False) or 0
        except (BadInput, Fault) as error:
            err.write(str(error))
            ended = 2 if isinstance(error, BadInput) else 4
    assert ended == code, out.getvalue() + err.getvalue()
    return Done(ended, out.getvalue(), err.getvalue())


class Folder:
    """A suite named `greetings`. Its tasks need no sandbox."""

    def __init__(self, path):
        self.path, self.file = path, path / f"{NAME}.yaml"

    @classmethod
    def made(cls, path, *, git=False):
        path.mkdir(parents=True)
        folder = cls(path)
        (path / "suite.yaml").write_text("name: greetings\nrepeats: 2  # enough\n")
        folder.add(NAME, "X1")
        if git:
            folder.git("init", "-q")
            folder.commit()
        return folder

    def add(self, name, code="X2", prompt="Say hello."):
        path = self.path / f"{name.replace('/', '_')}.yaml"
        path.write_text(TASK.format(name=name, code=code, prompt=prompt))

    def edit(self, old, new, file=None):
        path = self.path / file if file else self.file
        assert old in path.read_text()
        path.write_text(path.read_text().replace(old, new))

    def git(self, *arguments):
        person = ["-c", "user.name=Ann", "-c", "user.email=ann@example.com"]
        command = ["git", *person, "-C", self.path, *arguments]
        return subprocess.run(command, check=True, capture_output=True, text=True).stdout.strip()

    def commit(self):
        self.git("add", "-A")
        self.git("commit", "-qm", "Change the tasks")

    def clone(self, path, *options):
        self.git("clone", "-q", *options, f"file://{self.path}", path)
        return Folder(path)

    def sync(self, *arguments, code=0):
        return bench("sync", *arguments, "--tasks", self.path, code=code)

    def state(self, name=NAME):
        rows = json.loads(self.sync("status", "--json").out)
        return next(row["state"] for row in rows if row["name"] == name)
