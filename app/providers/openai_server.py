"""What OpenAI's two APIs share: the client, the list of models and the shape of an error."""

import json
from abc import abstractmethod
from typing import Any

import openai
from socksio import SOCKSError

from app.providers.provider import Endpoint, Provider, failures_of, no_such_model
from app.providers.request import ModelRequest
from app.store.models import Model
from sandbox.errors import BadInput


class OpenAIServer(Provider):
    base_path = "/v1"
    _client: openai.AsyncOpenAI

    def __init__(self, endpoint: Endpoint) -> None:
        super().__init__(endpoint)
        undone = self._overruled("OPENAI_CUSTOM_HEADERS", openai.omit)
        if endpoint.named:
            undone |= dict.fromkeys(("OpenAI-Organization", "OpenAI-Project"), openai.omit)
        self._client = openai.AsyncOpenAI(
            api_key=endpoint.key,
            base_url=endpoint.address,
            default_headers=undone | dict(endpoint.headers),
            max_retries=0,
        )

    async def close(self) -> None:
        await super().close()
        await self._client.close()

    def question(self, model: Model, system: str, text: str, schema: object) -> ModelRequest:
        shape = {"name": "answer", "schema": schema, "strict": True}
        told = f"{system}\n\nThe answer must fit this JSON Schema: {json.dumps(schema)}"
        # Not every server takes a schema as a setting.
        return self._question(model, system, text, shape).or_else(
            self._question(model, told, text, None), lambda failure: failure.status in (400, 422)
        )

    @abstractmethod
    def _question(self, model: Model, system: str, text: str, shape: Any) -> ModelRequest:
        """`shape` is the schema with its name, or None."""

    async def confirm(self, model: Model) -> Model:
        """A list of models settles nothing: llama.cpp, for one, answers to any name."""
        try:
            await self._client.models.retrieve(model.id, timeout=15)
        except openai.AuthenticationError:
            raise BadInput(f"{model.name}: The provider answered 401. Check the key.") from None
        except openai.NotFoundError as error:
            if error.code == "model_not_found" or f"model '{model.id}' not found" in error.message:
                raise no_such_model(model) from None
        except (openai.APIError, ValueError, SOCKSError):
            pass
        return model

    async def _list_models(self) -> None:
        with failures_of(openai):
            await self._client.models.with_raw_response.list(timeout=15)

    def error_body(self, status: int, message: str) -> bytes:
        return json.dumps({"error": {"type": "invalid_request_error", "message": message}}).encode()
