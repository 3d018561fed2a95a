"""Our own image, built by podman on a base that is made here from Debian's packages."""

import contextlib
import os
import shutil
import ssl
import subprocess
import tempfile
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from tests.doubles.images import own_podman
from tests.doubles.layers_by_hand import write
from tests.doubles.toolchains import run, tool
from tests.doubles.user import until

ROOT = Path(__file__).parents[2]
BASE, POSTGRES = "localhost/base:1", "localhost/postgres:1"
_START_POSTGRES = """#!/bin/sh -e
PATH=$(echo /usr/lib/postgresql/*/bin):$PATH
if [ ! -e "$PGDATA/PG_VERSION" ]; then
  echo "$POSTGRES_PASSWORD" >/tmp/password
  initdb --no-sync -E UTF8 -U "$POSTGRES_USER" --pwfile /tmp/password
  echo "host all all all scram-sha-256" >>"$PGDATA/pg_hba.conf"
  echo "CREATE DATABASE $POSTGRES_USER" | postgres --single postgres
fi
exec postgres -h 0.0.0.0 -k /tmp
"""
_POSTGRES = f"""FROM {BASE}
WORKDIR /etc/postgresql-common
RUN echo create_main_cluster = false >createcluster.conf
RUN apt-get update && DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends \\
 -o Dpkg::Options::=--force-confold postgresql && install -d -m 700 -o postgres $DATA
COPY start /start
USER postgres
ENV PGDATA=$DATA
ENTRYPOINT ["/start"]
""".replace("$DATA", "/var/lib/postgresql/data")


@contextlib.contextmanager
def podman_with_bases(monkeypatch):
    """A podman of the test's own. Its folder is short, since a socket's path must be."""
    with tempfile.TemporaryDirectory() as folder:
        own_podman(Path(folder), monkeypatch)
        try:
            build_base(Path(folder))
            build_postgres(Path(folder, "postgres"))
            yield
        finally:
            run("podman", "rm", "--all", "--force", "--time=0")
            run("podman", "rmi", "--all", "--force")


def build_base(folder):
    """It has uv as its toolchain, and trusts the certificates that this machine does."""
    sources = [path for path in Path("/etc/apt").glob("**/*") if path.is_file()]
    sources = [path for path in sources if path.name in ("sources.list", "debian.sources")]
    release = run("sh", "-c", '. /etc/os-release; echo "$VERSION_CODENAME"').strip()
    run("mmdebstrap", "--variant=apt", release, folder / "base.tar", *sources[:1])
    (folder / "more/usr/local/bin").mkdir(parents=True)
    shutil.copy(tool("uv"), folder / "more/usr/local/bin")
    shutil.copy(ssl.get_default_verify_paths().cafile, folder / "more/trusted.pem")
    run("tar", "-rf", folder / "base.tar", "-C", folder / "more", "usr/local/bin/uv", "trusted.pem")
    changes = [f"--change=ENV={name}=/trusted.pem" for name in ("PIP_CERT", "SSL_CERT_FILE")]
    run("podman", "import", *changes, folder / "base.tar", BASE)


def build_postgres(folder):
    """A stand-in for the published image, with the settings that the Compose file gives that."""
    write(folder, {"Dockerfile": _POSTGRES, "start": _START_POSTGRES})
    run("podman", "build", "--tag", POSTGRES, folder)


@contextlib.contextmanager
def docker_socket():
    """podman, answering as Docker's engine does, where DOCKER_HOST points."""
    address, ended = os.environ["DOCKER_HOST"], threading.Event()

    def check_health():
        """podman leaves this to systemd, which a CI machine need not have."""
        while not ended.wait(2):
            for name in run("podman", "ps", "--quiet", "--filter=health=starting").split():
                subprocess.run(["podman", "healthcheck", "run", name], capture_output=True)

    with (
        subprocess.Popen(["podman", "system", "service", "--time=0", address]) as service,
        ThreadPoolExecutor() as threads,
    ):
        try:
            until(Path(address.removeprefix("unix://")).exists)
            threads.submit(check_health)
            yield
        finally:
            ended.set()
            service.terminate()
