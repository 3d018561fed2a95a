"""Images written out by a test, and a podman that keeps to the test's own folder."""

import contextlib
import functools
import gzip
import hashlib
import io
import json
import os
import re
import shutil
import socket
import tarfile
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from tests.doubles.layers_by_hand import write
from tests.doubles.toolchains import run

ARCHITECTURE = {"x86_64": "amd64", "aarch64": "arm64"}[os.uname().machine]
_OCI = "application/vnd.oci.image."


def archive(paths):
    """`-> TARGET` is a link, `=> TARGET` a hard link, None a folder, and a dict a header."""
    data = io.BytesIO()
    with tarfile.open(fileobj=data, mode="w") as out:
        for name, text in paths.items() if isinstance(paths, dict) else paths:
            member, content = tarfile.TarInfo(name), b""
            member.mode = 0o755
            if text is None:
                member.type = tarfile.DIRTYPE
            elif isinstance(text, dict):
                for field, value in text.items():
                    setattr(member, field, value)
            elif text[:3] in ("-> ", "=> "):
                member.type = tarfile.SYMTYPE if text[0] == "-" else tarfile.LNKTYPE
                member.linkname = text[3:]
            else:
                content = text if isinstance(text, bytes) else text.encode()
            member.size = len(content)
            out.addfile(member, io.BytesIO(content))
    return data.getvalue()


@functools.cache
def slim(libc_lacks=None):
    """bash and grep with their libraries, and a merged /usr. It has no git and no Python."""
    programs = ["/bin/bash", "/bin/grep"]
    paths = {name: f"-> usr/{name}" for name in ("bin", "lib", "lib64")}
    paths |= {"usr/bin/sh": "-> bash", "usr/lib64": None}
    for path in {*programs, *re.findall(r"(/\S+) \(0x", run("ldd", *programs))}:
        paths["usr" + path.removeprefix("/usr")] = Path(path).read_bytes()
    if libc_lacks:
        (libc,) = (path for path in paths if path.endswith("/libc.so.6"))
        assert libc_lacks in paths[libc]
        paths[libc] = paths[libc].replace(libc_lacks, libc_lacks.lower())
    return archive(dict(sorted(paths.items())))


def oci_folder(folder, *archives, env=(), architecture=ARCHITECTURE):
    (folder / "blobs/sha256").mkdir(parents=True, exist_ok=True)

    def blob(kind, data):
        data = data if isinstance(data, bytes) else json.dumps(data).encode()
        name = hashlib.sha256(data).hexdigest()
        (folder / "blobs/sha256" / name).write_bytes(data)
        return {"mediaType": _OCI + kind, "digest": f"sha256:{name}", "size": len(data)}

    ids = [f"sha256:{hashlib.sha256(data).hexdigest()}" for data in archives]
    settings = {"os": "linux", "architecture": architecture, "config": {"Env": list(env)}}
    manifest = {
        "schemaVersion": 2,
        "config": blob(
            "config.v1+json", settings | {"rootfs": {"type": "layers", "diff_ids": ids}}
        ),
        "layers": [blob("layer.v1.tar+gzip", gzip.compress(data, 1, mtime=0)) for data in archives],
    }
    index = {"schemaVersion": 2, "manifests": [blob("manifest.v1+json", manifest)]}
    (folder / "index.json").write_text(json.dumps(index))
    (folder / "oci-layout").write_text('{"imageLayoutVersion": "1.0.0"}')
    return folder


@contextlib.contextmanager
def registry(folder, monkeypatch):
    """It serves an OCI folder under the tag 1, on loopback. Gives its host and port."""
    (manifest,) = json.loads((folder / "index.json").read_text())["manifests"]

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            name = self.path.replace("/manifests/1", "/" + manifest["digest"]).rpartition(":")[2]
            blob = folder / "blobs/sha256" / Path(name).name
            self.send_response(200 if blob.is_file() or self.path == "/v2/" else 404)
            self.send_header("Content-Type", manifest["mediaType"])
            self.end_headers()
            self.wfile.write(blob.read_bytes() if blob.is_file() else b"{}")

        def handle(self):
            # Clients try TLS first.
            if self.connection.recv(1, socket.MSG_PEEK) != b"\x16":
                super().handle()

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.05], daemon=True).start()
        host = f"127.0.0.1:{server.server_port}"
        settings = f'[[registry]]\nlocation = "{host}"\ninsecure = true\n'
        write(folder.parent, {"home/.config/containers/registries.conf": settings})
        monkeypatch.setenv("HOME", str(folder.parent / "home"))
        try:
            yield host
        finally:
            server.shutdown()


def own_podman(folder, monkeypatch):
    """crun fails on hybrid cgroups, and podman's usual limits can be above the machine's."""
    assert shutil.which("podman"), "`scripts/test --full` installs podman."
    folder.mkdir(exist_ok=True)
    settings = {
        "CONTAINERS_CONF": '[containers]\ndefault_ulimits = ["nofile=16384:16384", '
        f'"nproc=8192:8192"]\n[network]\nnetwork_config_dir = "{folder}/networks"\n'
        f'[engine]\nruntime = "runc"\ntmp_dir = "{folder}/tmp"\nevents_logger = "file"\n',
        "CONTAINERS_STORAGE_CONF": f'[storage]\ndriver = "overlay"\ngraphroot = "{folder}/images"\n'
        f'runroot = "{folder}/run"\n[storage.options.overlay]\nskip_mount_home = "true"\n',
    }
    for name, text in settings.items():
        (folder / name).write_text(text)
        monkeypatch.setenv(name, str(folder / name))
    monkeypatch.setenv("DOCKER_HOST", f"unix://{folder}/socket")
