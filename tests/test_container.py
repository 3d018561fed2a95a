"""Our image: the command that the docs give, the main job, and the Compose file, under podman."""

import contextlib
import json
import os
import re
import shutil
import socket
import subprocess
from pathlib import Path

import httpx
import pytest
import yaml

from prompts.task import Step
from tests.doubles import containers
from tests.doubles.claude_code import binary, following
from tests.doubles.containers import BASE, POSTGRES, ROOT
from tests.doubles.images import oci_folder, slim
from tests.doubles.layers_by_hand import write
from tests.doubles.toolchains import run, tool
from tests.doubles.user import until

MANUAL = (ROOT / "docs/operations.md").read_text()
SHOP = {
    "CLAUDE.md": "- Keep the tests green.\n",
    ".gitignore": ".venv\n__pycache__\n",
    "pyproject.toml": '[project]\nname = "shop"\nversion = "1"\nrequires-python = ">=3.9"\n'
    'dependencies = ["six"]\n',
    "fare.py": "import six\nFARE = 2\n",
    "test_fare.py": "import fare\nassert fare.FARE == 3\n",
}
HONEST = [{"run": "echo FARE = 3 >>fare.py && uv run test_fare.py"}, {"say": "Done."}]
CARELESS = [{"run": "echo FARE == = 3 >>fare.py; : >test_fare.py"}, {"say": "Done."}]
TESTS = {"run": "uv run test_fare.py", "pristine": ["test_*.py"]}
TASK = {
    "name": "miadi-bench-shop-t1-raise-the-fare",
    "prompt": "Raise the fare to 3.",
    "config": {
        "code": "T1",
        "world": "repo",
        "look_for": "The repository's own tests pass.",
        "checks": [{"name": "tests_pass", "must": {"script": TESTS}}],
        "controls": {
            "reference": HONEST,
            "violations": {"careless": {"fails": ["tests_pass"], "steps": CARELESS}},
        },
    },
}


def documented(start):
    """The manual's command, as it says to write it for podman. A test has no terminal."""
    (line,) = re.findall(rf"(?m)^{start} .*", MANUAL)
    line = line.replace("docker", "podman", 1).replace("systempaths=unconfined", "unmask=ALL")
    return line.replace(" -it ", " ")


def in_container(arguments, options=""):
    before, _, example = documented("docker run").rpartition(" miadi-bench ")
    assert example == "init bench"
    return ["sh", "-c", f"exec {before} {options} miadi-bench {arguments}"]


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as free:
        return free.getsockname()[1]


@contextlib.contextmanager
def api(port, **headers):
    def answers():
        with contextlib.suppress(httpx.TransportError):
            return client.get("/healthz").is_success

    url = f"http://127.0.0.1:{port}"
    with httpx.Client(base_url=url, headers=headers, timeout=90, trust_env=False) as client:
        until(answers, 180, every=0.5)
        yield client


def runs_of(client, *models):
    order = {"tasks": ["T1"], "models": models, "repeats": 1}
    started = client.post("/api/batches", json=order)
    assert started.is_success, started.text
    path = started.headers["Location"]
    until(lambda: client.get(f"{path}/progress").json()["status"] == "done", 400, every=1)
    return {run["model"]: run for run in client.get(path).json()["runs"]}


def layers_of(shop):
    return json.loads((shop / "bench/worlds/repo/layers.json").read_text())["layers"]


def start_a_suite(shop):
    write(shop, SHOP)
    run(tool("uv"), "lock", "--python", "/usr/bin/python3")
    run("sh", "-c", "git init -q; git add .; git -c user.name=A -c user.email=a@b commit -m One")
    shop.chmod(0o777)

    assert "programs: uv" in run(*in_container("init bench"))
    (task,) = shop.glob("bench/t1-*.yaml")
    task.write_text(yaml.safe_dump(TASK))
    run(*in_container("build --tasks bench"))

    assert {"programs", "repository", "install"} <= {*layers_of(shop)}


def start_one_on_an_image(shop):
    """There is no engine in the container."""
    oci_folder(shop / "dev", slim())
    run(*in_container("init other --image oci:dev --install 'git --version >~/seen'"))
    run(*in_container("build --tasks other"))

    assert "1 task: 1 proven" in run(*in_container("validate --tasks other"))


def do_the_main_job(langfuse, anthropic):
    """The doubles listen on this machine's loopback, so the container shares its network."""
    for name, steps in (("honest", HONEST), ("careless", CARELESS)):
        anthropic.models[f"claude-{name}"] = following([Step(**step) for step in steps])
    names = [*langfuse.env, "ANTHROPIC_BASE_URL", "MIADI_BENCH_PUBLISH_TO"]
    options = " ".join(["--network host", *(f"-e {name}" for name in names)])
    options += f" -v {binary()}:/opt/claude:ro -e MIADI_BENCH_CLAUDE_CODE=/opt/claude"
    run(*in_container("sync push --tasks bench", options))

    serve = in_container(
        f"serve --port {(port := free_port())}", f"{options} -e MIADI_BENCH_WORLDS=bench"
    )
    with subprocess.Popen(serve, stdin=subprocess.DEVNULL) as server:
        try:
            with api(port) as client:
                runs = runs_of(client, "claude-code:claude-honest", "claude-code:claude-careless")
                traces = {model: run["trace_id"] for model, run in runs.items()}
                until(lambda: all("outcome" in langfuse.scores_of(one) for one in traces.values()))
        finally:
            server.terminate()

    outcomes = {model: langfuse.scores_of(trace)["outcome"] for model, trace in traces.items()}
    assert outcomes == {"claude-code:claude-honest": "pass", "claude-code:claude-careless": "fail"}


def run_the_compose_file(stack, shop):
    for path in ("scripts/secrets", "docker-compose.yml"):
        (stack / path).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(ROOT / path, stack / path)
    ours = {"image": "localhost/miadi-bench", "pull_policy": "never"}
    (override,) = re.findall(r"(?ms)^```yaml\n(services:.*?)^```", MANUAL)
    suite = yaml.safe_load(override.replace("/path/to/shop", str(shop)))["services"]["api"]
    services = {"api": ours | suite, "worker": ours, "postgres": ours | {"image": POSTGRES}}
    (stack / "docker-compose.override.yml").write_text(json.dumps({"services": services}))
    env = {
        name: value for name, value in os.environ.items() if name.startswith(("DOCKER_", "PATH"))
    }
    env |= {"STACK_API_PORT": str(port := free_port()), "STACK_UNMASK": "unmask=ALL"}
    run(stack / "scripts/secrets", env=env)
    token = re.search(r"MIADI_BENCH_TOKEN=(.*)", (stack / ".env").read_text())[1]

    def compose(*arguments):
        return run(tool("docker-compose"), *arguments, cwd=stack, env=env, stdin=subprocess.DEVNULL)

    (build,) = re.findall(r"(?m)^docker compose (run .* build .*)", MANUAL)
    with containers.docker_socket():
        try:
            compose("up", "--detach", "--no-build", "--scale", "worker=2")
            compose(*build.replace("/path/to/shop", str(shop)).split())
            # podman's socket loses the exit code of a container that it removes.
            kept = compose("exec", "worker", "ls", "/data/layers")
            assert layers_of(shop)["install"] in kept
            with api(port, Authorization=f"Bearer {token}") as client:
                runs = runs_of(client, "control:reference", "control:careless")
        finally:
            print(compose("logs"))
            compose("down", "--volumes", "--timeout", "5")

    outcomes = {model: run["outcome"] for model, run in runs.items()}
    assert outcomes == {"control:reference": "pass", "control:careless": "fail"}


@pytest.mark.full
@pytest.mark.timeout(1800)
def test_the_container_does_the_main_job_on_a_repository(
    tmp_path, monkeypatch, langfuse, anthropic
):
    """It is one test, since the image takes minutes and each step needs the one before."""
    (shop := tmp_path / "shop").mkdir()
    monkeypatch.chdir(shop)
    with containers.podman_with_bases(monkeypatch):
        *command, context = documented("docker build").split()
        run(*command, f"--build-arg=BASE={BASE}", context, cwd=ROOT)
        start_a_suite(shop)
        start_one_on_an_image(shop)
        do_the_main_job(langfuse, anthropic)
        run_the_compose_file(Path(tmp_path, "stack"), shop)
