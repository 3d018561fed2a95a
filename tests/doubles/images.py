"""Images written out by a test, and a podman that keeps to the test's own folder."""

import gzip
import hashlib
import io
import json
import os
import shutil
import tarfile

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
        "CONTAINERS_REGISTRIES_CONF": '[[registry]]\nlocation = "127.0.0.1"\ninsecure = true\n',
    }
    for name, text in settings.items():
        (folder / name).write_text(text)
        monkeypatch.setenv(name, str(folder / name))
    monkeypatch.setenv("DOCKER_HOST", f"unix://{folder}/socket")
