"""A real S3 server of the test's own, on loopback."""

import contextlib
import json
import secrets
import shutil
import socket
import subprocess
from pathlib import Path

import boto3
import botocore.config
import botocore.exceptions

from tests.doubles.user import until

BUCKET = "layers"
_TOOLS = Path(__file__).parents[2] / ".tools/seaweedfs/bin"
_PARTS = ("master", "volume", "filer", "s3")


class SeaweedFS:
    def __init__(self, folder):
        self._program = shutil.which("weed", path=_TOOLS) or shutil.which("weed")
        assert self._program, "SeaweedFS is not installed. `scripts/test --full` installs it."
        self._folder, key, secret = folder, secrets.token_hex(10), secrets.token_hex(20)
        with contextlib.ExitStack() as stack:
            names = [f"{part}.port{kind}" for part in _PARTS for kind in ("", ".grpc")]
            free = (stack.enter_context(socket.create_server(("127.0.0.1", 0))) for _ in names)
            self._ports = {n: one.getsockname()[1] for n, one in zip(names, free, strict=True)}
        url = f"http://127.0.0.1:{self._ports['s3.port']}"
        self.env = {
            "AWS_ENDPOINT_URL": url,
            "AWS_ACCESS_KEY_ID": key,
            "AWS_SECRET_ACCESS_KEY": secret,
            "AWS_EC2_METADATA_DISABLED": "true",
        }
        user = {"name": "bench", "credentials": [{"accessKey": key, "secretKey": secret}]}
        folder.mkdir()
        (folder / "s3.json").write_text(json.dumps({"identities": [user | {"actions": ["Admin"]}]}))
        once = botocore.config.Config(retries={"total_max_attempts": 1})
        self.client = boto3.Session(key, secret).client("s3", endpoint_url=url, config=once)

    def __enter__(self):
        flags = {
            "ip": "127.0.0.1",
            "ip.bind": "127.0.0.1",
            "master.telemetry": "false",
            "master.peers": "none",
            "master.volumeSizeLimitMB": 64,
            "volume.max": 32,
            "dir": self._folder,
            "s3.config": self._folder / "s3.json",
            "s3.port.iceberg": 0,
            **{f"{part}.localSocket": f"{part}.sock" for part in ("filer", "s3")},
            **self._ports,
        }
        argv = [self._program, "server", "-s3", *(f"-{n}={value}" for n, value in flags.items())]
        with (self._folder / "log").open("w") as log:
            env = {"HOME": str(self._folder), "AWS_EC2_METADATA_DISABLED": "true"}
            self._server = subprocess.Popen(argv, cwd=self._folder, env=env, stdout=log, stderr=log)
        try:
            until(self._takes_a_file, every=0.2)
        except BaseException:
            self.stop()
            raise
        return self

    def __exit__(self, *_):
        self.stop()

    def stop(self):
        self._server.kill()
        self._server.wait()

    def keys(self):
        listed = self.client.list_objects_v2(Bucket=BUCKET).get("Contents", [])
        return sorted(one["Key"] for one in listed if one["Key"] != "ready")

    def _takes_a_file(self):
        assert self._server.poll() is None, (self._folder / "log").read_text()
        try:
            if not self.client.list_buckets()["Buckets"]:
                self.client.create_bucket(Bucket=BUCKET)
            return self.client.put_object(Bucket=BUCKET, Key="ready", Body=b"yes")
        except (botocore.exceptions.BotoCoreError, botocore.exceptions.ClientError):
            return False
