"""The Compose file's promises. `test_container.py` starts it."""

import re
import shutil
import subprocess
from pathlib import Path

import yaml

ROOT = Path(__file__).parent.parent
TEXT = (ROOT / "docker-compose.yml").read_text()
SERVICES = yaml.safe_load(TEXT)["services"]


def test_images_are_pinned_ports_are_local_and_only_sandboxes_are_unconfined():
    images = [service["image"] for service in SERVICES.values() if "build" not in service]
    images += re.findall(r"^ARG BASE=(\S+)", (ROOT / "Dockerfile").read_text(), re.M)
    assert all(re.search(r":\d+\.\d+", image) for image in images)
    ports = [port for service in SERVICES.values() for port in service.get("ports", [])]
    assert len(ports) == 2 and all(port.startswith("127.0.0.1:") for port in ports)
    loose = {name for name, service in SERVICES.items() if "unconfined" in str(service)}
    assert loose == {"worker", "push"}
    assert all(SERVICES[name]["cap_drop"] == ["ALL"] for name in ("api", *loose))
    assert not any({"privileged", "cap_add", "container_name"} & {*s} for s in SERVICES.values())


def test_every_secret_is_generated_once_and_differs_between_installations(tmp_path):
    def generate(name, *arguments):
        (tmp_path / name / "scripts").mkdir(parents=True, exist_ok=True)
        script = shutil.copy(ROOT / "scripts/secrets", tmp_path / name / "scripts")
        done = subprocess.run([script, *arguments], env={"PATH": "/usr/bin:/bin"}, check=False)
        lines = (tmp_path / name / ".env").read_text().splitlines()
        return done.returncode, dict(line.split("=", 1) for line in lines)

    (_, first), (_, other) = generate("a"), generate("b")
    assert {*re.findall(r"\$\{(\w+):\?", TEXT)} == {*first}
    assert len({*first.values(), *other.values()}) == 2 * len(first)
    assert (tmp_path / "a/.env").stat().st_mode & 0o777 == 0o600
    _, more = generate("a", "langfuse")
    assert more.items() > first.items() and generate("a", "langfuse") == (0, more)
    assert more["LANGFUSE_SECRET_KEY"] == first["STACK_LANGFUSE_SECRET_KEY"]

    (tmp_path / "b/.env").write_text("LANGFUSE_PUBLIC_KEY=pk-lf-cloud")
    code, kept = generate("b", "langfuse")
    assert code == 2 and kept["LANGFUSE_PUBLIC_KEY"] == "pk-lf-cloud"
