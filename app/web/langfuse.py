"""The route behind the remote experiment button on a dataset's page in Langfuse."""

import asyncio
import json
import logging

from fastapi import APIRouter, HTTPException
from pydantic import BaseModel, Field

from app.store.records import Batch
from app.web.api import submit
from app.web.context import Given
from app.worker.submit import BatchRequest
from prompts.documents import Document
from sandbox.errors import BadInput

# Langfuse waits 20 s and never asks again. A mistake that shows this soon reaches its UI.
ANSWER_SECONDS = 2.0
_EXAMPLE = '{"models": ["control:reference"], "repeats": 1}'

router = APIRouter()
log = logging.getLogger(__name__)
_submitting: set[asyncio.Task[Batch]] = set()


class Trigger(BaseModel):
    dataset: str = Field(alias="datasetName")
    payload: str | dict[str, object] | None = None
    """The form's config, as JSON in a string: a batch's fields, with the dataset as its tasks."""


class Started(BaseModel):
    id: str | None
    """Of the batch; null if it is still being submitted."""


@router.post("/api/langfuse/experiments", status_code=202)
async def start_experiment(trigger: Trigger, context: Given) -> Started:
    """Start a batch on a dataset's suite."""
    if not context.settings.token:
        # Langfuse reaches loopback only through a proxy, and then so may anyone.
        raise HTTPException(403, "This route needs MIADI_BENCH_TOKEN. Set it on the server.")
    submission = asyncio.create_task(submit(context, _order(trigger)))
    done, _ = await asyncio.wait([submission], timeout=ANSWER_SECONDS)
    if done:
        return Started(id=submission.result().id)
    _submitting.add(submission)
    submission.add_done_callback(_report)
    return Started(id=None)


def _order(trigger: Trigger) -> BatchRequest:
    asked = trigger.payload
    try:
        asked = json.loads(asked) if isinstance(asked, str) else asked
    except ValueError:
        asked = None
    if not isinstance(asked, dict):
        raise BadInput(f"The experiment's config must be a JSON object, such as {_EXAMPLE}.")
    return Document({"tasks": [trigger.dataset], **asked}, "The experiment's config").parse(
        BatchRequest
    )


def _report(submission: asyncio.Task[Batch]) -> None:
    _submitting.discard(submission)
    if not submission.cancelled() and (error := submission.exception()):
        log.warning("The experiment that Langfuse asked for did not start: %s", error)
