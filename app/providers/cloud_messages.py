"""The Messages API on Bedrock and on Vertex, through the SDK's own clients.

A CLI speaks plain Messages to the door, so no cloud's credential enters a sandbox.
"""

import contextlib
import json
import re
from abc import abstractmethod
from collections.abc import Awaitable, Callable
from dataclasses import replace
from pathlib import Path
from typing import Any

import anthropic
import httpx2
from botocore.eventstream import ParserError  # type: ignore[import-untyped]

from app.providers.chat import blocks
from app.providers.clouds import GOOGLE_FILE, bedrock_id, vertex_id
from app.providers.messages import Messages
from app.providers.policy import ProviderFailure
from app.providers.provider import CliRequest, CloudAccount, failure_in, failures_of
from app.providers.request import ModelRequest
from app.providers.response import CallAttempt, ResponseReader
from app.providers.table import APIS
from app.store.models import Model
from sandbox.errors import BadInput

_NO_KEY = "unused"
"""Keeps a client from looking for credentials. It is never sent."""
_NAMED = ("model", "messages", "max_tokens", "stream")
_BAD_CREDENTIALS = re.compile(r"(?i)security token|signature|api key|token has expired")
"""Any other 403 may only mean that the account is not allowed to count tokens."""
_QUOTED_TOKEN = re.compile(r"(?i)(?<=x-amz-security-token:)[^\s\\]+|\bya29\.[\w.-]+")
_SCOPES = ["https://www.googleapis.com/auth/cloud-platform"]


class _CloudMessages(Messages):
    _client: Any
    remedy: str
    """For credentials that cannot be had."""

    @abstractmethod
    def _cloud_client(self, account: CloudAccount, **options: Any) -> Any: ...

    @abstractmethod
    def _id(self, id: str) -> str:
        """A model's, as the cloud knows it."""

    @property
    def _account(self) -> CloudAccount:
        assert self.endpoint.account
        return self.endpoint.account

    def _connect(self, **options: Any) -> Any:
        http = anthropic.DefaultAsyncHttpxClient(event_hooks={"request": [self._authorize]})
        # With any middleware, the SDK also turns Bedrock's frames into the usual events.
        middleware = [self._naming_credentials]
        return self._cloud_client(self._account, http_client=http, middleware=middleware, **options)

    async def _authorize(self, request: httpx2.Request) -> None:
        if request.headers.get("authorization") == f"Bearer {_NO_KEY}":
            del request.headers["authorization"]
            request.headers.update([h for h in self.endpoint.headers if h[0] == "authorization"])

    async def _naming_credentials(self, request: Any, send: Callable[[Any], Awaitable[Any]]) -> Any:
        """The clouds' libraries have no common base for their errors."""
        try:
            return await send(request)
        except (anthropic.APIError, httpx2.HTTPError):
            raise
        except Exception as error:
            passing = getattr(error, "retryable", False)
            failure = ProviderFailure(None if passing else 401, str(error))
            failure.lead, failure.remedy = "could not be signed in to", self.remedy
            raise failure from None

    def without_key(self, text: str) -> str:
        """AWS quotes what it was sent when a signature is wrong."""
        return _QUOTED_TOKEN.sub("[key]", super().without_key(text))

    async def confirm(self, model: Model) -> Model:
        try:
            await self._count_for(model.api_id)
        except ProviderFailure as failure:
            if failure.status == 401:
                raise BadInput(f"{model.name}: {self.without_key(str(failure))}") from None
        return model

    async def _list_models(self) -> None:
        await self._count_for(str(APIS["messages"].usual_judge))

    async def _count_for(self, id: str) -> None:
        """The one free request that both clouds have. A 404 stands for any unclear answer."""
        question = {"model": self._id(id), "messages": [self.user_message("Hello.")]}
        try:
            with failures_of(anthropic):
                await self._client.messages.with_raw_response.count_tokens(**question, timeout=15)
        except ProviderFailure as failure:
            if failure.status in (None, 401):
                raise
            refused = failure.status == 403 and _BAD_CREDENTIALS.search(failure.said)
            raise ProviderFailure(401 if refused else 404, failure.said) from None

    def _prepare(self, body: dict[str, Any], attempt: CallAttempt) -> ResponseReader:
        tried = body | {"model": self._id(body["model"])}
        # Not every cloud places the cache's mark by itself.
        if mark := tried.pop("cache_control", None):
            *earlier, last = body["messages"]
            *rest, end = blocks(last["content"])
            marked = last | {"content": [*rest, end | {"cache_control": mark}]}
            tried["messages"] = [*earlier, marked] if last["role"] == "user" else body["messages"]
        return super()._prepare(tried, attempt)

    async def relay_free(self, asked: CliRequest) -> bytes | None:
        count = self._client.messages.with_raw_response.count_tokens
        data = asked.data | {"model": self._id(asked.data["model"])}
        with contextlib.suppress(ProviderFailure, TypeError), failures_of(anthropic):
            response = await count(**self._arguments(asked, data), timeout=30)
            return str((await response.parse()).model_dump_json()).encode()
        return None

    async def _forward(
        self, asked: CliRequest, attempt: CallAttempt, silence: float
    ) -> ResponseReader:
        reader = self._prepare(self._sampled(asked.data, attempt.sampling), attempt)
        opening = self._client.messages.with_streaming_response.create(
            **{"max_tokens": None} | self._arguments(asked, reader.sent),
            timeout=anthropic.Timeout(silence, connect=15),
        )
        with failures_of(anthropic):
            try:
                async with opening as response:
                    await reader.read(response.iter_bytes(), attempt, silence)
            except anthropic.APIStatusError as error:
                raise failure_in(error.response) from None
        return reader

    def _arguments(self, asked: CliRequest, data: dict[str, Any]) -> dict[str, Any]:
        """Of a CLI's headers only its features go on: a cloud takes orders from others."""
        rest = dict(data)
        named = {name: rest.pop(name) for name in _NAMED if name in rest}
        headers = self._feature_header(asked.http.headers.get("anthropic-beta"))
        return named | {"extra_body": rest, "extra_headers": headers}


class Bedrock(_CloudMessages):
    remedy = (
        "Run `aws sso login`, or set AWS_PROFILE, AWS_BEARER_TOKEN_BEDROCK, or AWS_ACCESS_KEY_ID "
        "with AWS_SECRET_ACCESS_KEY."
    )

    def _cloud_client(self, account: CloudAccount, **options: Any) -> Any:
        key = self.endpoint.key or _NO_KEY
        client = anthropic.AsyncAnthropicBedrock(api_key=key, aws_region=account.region, **options)
        if account.signs_in:
            # Made without a key, it would take even an empty AWS_BEARER_TOKEN_BEDROCK for one.
            client.api_key, client.aws_profile = None, account.profile
            client.aws_access_key, client.aws_secret_key, client.aws_session_token = (
                account.aws_keys
            )
        return client

    def relay(self, asked: CliRequest, silence: float) -> ModelRequest:
        return _in_frames(super().relay(asked, silence))

    def _message(self, body: dict[str, Any], silence: float) -> ModelRequest:
        return _in_frames(super()._message(body, silence))

    def _id(self, id: str) -> str:
        return bedrock_id(id, self._account.region)


class Vertex(_CloudMessages):
    remedy = f"Run `gcloud auth application-default login`, or set {GOOGLE_FILE}."

    def _cloud_client(self, account: CloudAccount, **options: Any) -> Any:
        file = account.credentials_file if account.signs_in else None
        return anthropic.AsyncAnthropicVertex(
            region=account.region,
            project_id=str(account.project),
            access_token=None if account.signs_in else self.endpoint.key or _NO_KEY,
            credentials=_credentials_in(file) if file else None,
            **options,
        )

    def _id(self, id: str) -> str:
        return vertex_id(id)


def _in_frames(request: ModelRequest) -> ModelRequest:
    """A gateway may spoil the frames of AWS's stream, or send plain events in their place."""

    async def send(attempt: CallAttempt) -> ResponseReader:
        try:
            return await request.send(attempt)
        except ParserError:
            raise ProviderFailure.cut_off("its answer is not Bedrock's stream of events") from None

    return replace(request, send=send)


def _credentials_in(file: str) -> Any:
    """For a file that `.env` names. Its other kinds can send any file here to any address."""
    # It takes tenths of a second to load, which Bedrock is spared.
    from google.oauth2 import credentials, service_account

    readers: dict[str, Any] = {
        "service_account": service_account.Credentials.from_service_account_info,
        "authorized_user": credentials.Credentials.from_authorized_user_info,
    }
    try:
        info = json.loads(Path(file).expanduser().read_bytes())
        return readers[info["type"]](info, scopes=_SCOPES)
    except OSError as error:
        raise BadInput(f"{GOOGLE_FILE}: {file} cannot be read: {error.strerror}.") from None
    except (ValueError, LookupError, TypeError):
        raise BadInput(
            f"{GOOGLE_FILE}: {file} is no key of a service account or a user. For other "
            "credentials, export the variable."
        ) from None
