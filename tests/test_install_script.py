"""`scripts/install` on a machine whose AppArmor is a folder of the test's, with fake programs."""

import os
import pty
import subprocess
from pathlib import Path

import pytest

SCRIPT = Path(__file__).parent.parent / "scripts/install"
SWITCH, PROFILES = "/proc/sys/kernel/apparmor_restrict_unprivileged_userns", "/etc/apparmor.d"


class Machine:
    def __init__(self, root):
        self.root, self.profile = root, root / "profiles/miadi-bench-bwrap"
        for folder in ("scripts", "bin", "profiles", ".venv"):
            (root / folder).mkdir(parents=True)
        text = SCRIPT.read_text()
        assert SWITCH in text and PROFILES in text
        text = text.replace(SWITCH, f"{root}/restricted").replace(PROFILES, f"{root}/profiles")
        (root / "scripts/install").write_text(text)
        for name in ("restricted", "pyproject.toml", "constraints.txt"):
            (root / name).write_text("1\n")
        for name in ("uv", "bwrap", "apt-get"):
            self.program(name, "true")
        self.program("sudo", 'exec "$@"')
        self.program("apparmor_parser", f'cp "$2" {root}/loaded')

    def program(self, name, body):
        (self.root / "bin" / name).write_text(f"#!/bin/sh\n{body}\n")
        (self.root / "bin" / name).chmod(0o755)

    def install(self, typed=None):
        """With `typed`, at a terminal."""
        ours, theirs = pty.openpty()
        try:
            os.write(ours, (typed or "").encode())
            return subprocess.run(
                ["bash", self.root / "scripts/install"],
                stdin=subprocess.DEVNULL if typed is None else theirs,
                env={"PATH": f"{self.root}/bin:/usr/bin:/bin", "HOME": str(self.root)},
                capture_output=True,
                text=True,
                timeout=60,
            )
        finally:
            os.close(ours)
            os.close(theirs)


@pytest.fixture
def machine(tmp_path):
    return Machine(tmp_path / "machine")


@pytest.mark.parametrize("typed", [None, "y\n", "Yes\n"])
def test_the_change_is_shown_before_it_is_made(machine, typed):
    done = machine.install(typed)
    told = done.stderr.partition("Writing and loading")[0]
    assert done.returncode == 0
    assert (machine.root / "loaded").read_text() in told and "To undo it" in told
    assert ("[y/N]" in told) == (typed is not None)
    assert "AppArmor" not in machine.install().stderr


@pytest.mark.parametrize("typed", ["\n", "n\n", "yesterday\n", "\x04"])
def test_at_a_terminal_anything_but_yes_leaves_apparmor_alone(machine, typed):
    done = machine.install(typed)
    assert "left as it is" in done.stderr and (machine.root / ".venv/installed").exists()
    assert not machine.profile.exists() and not (machine.root / "loaded").exists()


def test_a_profile_that_does_not_load_is_not_left_behind(machine):
    machine.program("apparmor_parser", "exit 1")
    assert machine.install().returncode == 2
    assert not machine.profile.exists()
