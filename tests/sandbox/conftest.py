import functools
import os
import shutil
import subprocess
import tempfile
from pathlib import Path

import pytest

from sandbox import spilling
from tests.doubles import stage
from tests.doubles.layers_by_hand import layer, tiny_image

ROOT = Path(__file__).parents[2]


@pytest.fixture(scope="session")
def old_bubblewrap_folder():
    """One that the sandbox's user can reach."""
    found = subprocess.run([ROOT / "scripts/old-bubblewrap"], capture_output=True, text=True)
    assert found.returncode == 0, found.stderr
    with tempfile.TemporaryDirectory() as folder:
        os.chmod(folder, 0o755)
        program = shutil.copy(found.stdout.strip(), folder)
        assert subprocess.check_output([program, "--version"]).startswith(b"bubblewrap 0.8.")
        yield folder


@pytest.fixture
def old_bubblewrap(old_bubblewrap_folder, monkeypatch):
    monkeypatch.setenv("PATH", f"{old_bubblewrap_folder}:{os.environ['PATH']}")


@pytest.fixture
def old_kernel(monkeypatch):
    """As before Linux 6.6, where what is written over layers goes to the host's disk."""
    monkeypatch.setattr(spilling, "memory_will_do", lambda: False)


@pytest.fixture(scope="session")
def made_layers():
    return {}


@pytest.fixture(
    params=[
        "no layers",
        pytest.param("layers", marks=pytest.mark.full),
        pytest.param("image, bubblewrap 0.8", marks=pytest.mark.full),
    ]
)
def pins(request, made_layers):
    """Each kind of ground that a sandbox's promises must hold on, as a world's `layers`."""
    if request.param == "no layers":
        return {}
    if not made_layers:
        made_layers["programs"] = layer({"/opt/tool/tool": "#!/bin/sh"}, "programs").digest
        made_layers["repository"] = layer({"/home/dev/work/README.md": "A shop."}).digest
    if request.param == "layers":
        return made_layers
    request.getfixturevalue("old_bubblewrap")
    return made_layers | {"image": tiny_image().digest}


@pytest.fixture
def staged(pins):
    return functools.partial(stage.staged, layers=pins)
