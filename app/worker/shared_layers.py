"""The store through which hosts share layers: a folder, or a bucket of S3.

Each layer is one file there, `DIGEST.tar.gz`. It is written whole, and never changed.
"""

import contextlib
import functools
import os
import re
import shutil
import uuid
from collections.abc import Iterator
from pathlib import Path
from typing import IO, Any, Protocol

from app.settings import Settings
from sandbox.constants import MEGABYTE
from sandbox.errors import BadInput, Fault

SETTING = "MIADI_BENCH_SHARED_LAYERS"
_KEYS = ("AWS_ACCESS_KEY_ID", "AWS_SECRET_ACCESS_KEY", "AWS_SESSION_TOKEN")
_ENDPOINTS = ("AWS_ENDPOINT_URL_S3", "AWS_ENDPOINT_URL")
_ABSENT = ("404", "NoSuchKey")


class SharedStoreDown(Fault):
    """It cannot be reached, or refuses us. That says nothing of what it holds."""


class SharedStore(Protocol):
    name: str

    def verify(self) -> None:
        """Raises `SharedStoreDown` unless it answers."""

    def has(self, digest: str) -> bool: ...

    def read(self, digest: str, sink: IO[bytes]) -> None: ...

    def write(self, digest: str, source: IO[bytes]) -> None: ...


def shared_store(settings: Settings) -> SharedStore | None:
    """Nothing is asked of it yet."""
    if (place := settings.shared_layers) is None:
        return None
    if found := re.fullmatch(r"(?i:s3)://([\w.-]+)(/.*)?", place):
        return _Bucket(found[1], (found[2] or "").strip("/"), settings)
    if "://" in (place := place.removeprefix("file://")):
        raise BadInput(
            f"{SETTING} takes a folder, or s3://BUCKET/PREFIX. The address of an S3 server goes "
            "in AWS_ENDPOINT_URL, and its keys in AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY."
        )
    return _Folder(Path(place).expanduser().absolute())


class _Folder:
    """It must exist: one that we made would hide a network disk that is not mounted."""

    def __init__(self, folder: Path) -> None:
        self.name, self._folder = str(folder), folder

    def verify(self) -> None:
        with self._explained():
            os.scandir(self._folder).close()

    def has(self, digest: str) -> bool:
        self.verify()
        with self._explained():
            return self._path(digest).exists()

    def read(self, digest: str, sink: IO[bytes]) -> None:
        with self._explained(), self._path(digest).open("rb") as source:
            shutil.copyfileobj(source, sink, MEGABYTE)

    def write(self, digest: str, source: IO[bytes]) -> None:
        draft = self._folder / f".draft-{uuid.uuid4().hex}"
        with self._explained():
            try:
                with open(draft, "xb", opener=functools.partial(os.open, mode=0o640)) as sink:
                    shutil.copyfileobj(source, sink, MEGABYTE)
                    sink.flush()
                    os.fsync(sink.fileno())
                draft.replace(self._path(digest))
            finally:
                draft.unlink(missing_ok=True)

    def _path(self, digest: str) -> Path:
        return self._folder / f"{digest}.tar.gz"

    @contextlib.contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            raise SharedStoreDown(
                f"The shared store {self.name} failed: {error.strerror}. Check that the folder "
                f"in {SETTING} exists, is open to this user's group, and has room."
            ) from None


class _Bucket:
    def __init__(self, bucket: str, prefix: str, settings: Settings) -> None:
        self.name = f"s3://{bucket}/{prefix}".rstrip("/")
        self._bucket, self._prefix, self._settings = bucket, prefix, settings

    def verify(self) -> None:
        with self._explained():
            self._client.head_bucket(Bucket=self._bucket)

    def has(self, digest: str) -> bool:
        with self._explained():
            try:
                self._client.head_object(Bucket=self._bucket, Key=self._key(digest))
            except self._client.exceptions.ClientError as error:
                if error.response["Error"]["Code"] not in _ABSENT:
                    raise
                # A bucket that does not exist gives the same answer.
                self.verify()
                return False
        return True

    def read(self, digest: str, sink: IO[bytes]) -> None:
        with self._explained():
            self._client.download_fileobj(self._bucket, self._key(digest), sink)

    def write(self, digest: str, source: IO[bytes]) -> None:
        with self._explained():
            self._client.upload_fileobj(source, self._bucket, self._key(digest))

    def _key(self, digest: str) -> str:
        return f"{self._prefix}/{digest}.tar.gz".lstrip("/")

    @functools.cached_property
    def _client(self) -> Any:
        """boto3 reads only the environment, so it is handed what `.env` may hold."""
        # It takes a third of a second to load, which everything else is spared.
        import boto3  # type: ignore[import-untyped]
        import botocore.config  # type: ignore[import-untyped]
        import botocore.session  # type: ignore[import-untyped]

        settings = self._settings
        endpoint = settings.address_for(_KEYS, _ENDPOINTS, "")
        key, secret, token = map(settings.variable, _KEYS)
        if key and secret:
            settings.require_one_source(*_KEYS[:2])
        core = botocore.session.Session(profile=settings.variable("AWS_PROFILE"))
        if (settings.variable("AWS_EC2_METADATA_DISABLED") or "").lower() == "true":
            core.get_component("credential_provider").remove("iam-role")
        region = settings.variable("AWS_REGION") or settings.variable("AWS_DEFAULT_REGION")
        session = boto3.Session(key, secret, token, region, botocore_session=core)
        # Not every S3 server knows the newer checksums, and the digest is checked anyway.
        config = botocore.config.Config(
            connect_timeout=10,
            retries={"mode": "standard"},
            request_checksum_calculation="when_required",
            response_checksum_validation="when_required",
        )
        client = session.client("s3", endpoint_url=endpoint or None, config=config)
        settings.announce(f"Shared layers, {self.name}", client.meta.endpoint_url)
        return client

    @contextlib.contextmanager
    def _explained(self) -> Iterator[None]:
        """boto3's errors have no common base: they also come from s3transfer and urllib3."""
        try:
            yield
        except (BadInput, Fault):
            raise
        except Exception as error:
            cause = self._settings.mask(str(error)).rstrip(".")
            raise SharedStoreDown(
                f"The shared store {self.name} failed: {cause}. Check that the bucket exists, "
                f"and AWS_ENDPOINT_URL, {_KEYS[0]} and {_KEYS[1]}."
            ) from None
