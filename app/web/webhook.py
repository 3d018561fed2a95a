"""Telling the webhook that a batch has ended, by the Standard Webhooks scheme."""

import asyncio
import base64
import contextlib
import hmac
import json
import logging
import time
from collections.abc import Callable
from dataclasses import dataclass

import httpx

from app.reports.endings import batch_ended
from app.reports.sources import Sources
from app.settings import Settings
from app.store import batches, webhooks
from app.store.database import Database
from app.store.waiting import every, patiently
from app.store.webhooks import WebhookMessage
from sandbox.errors import BadInput
from sandbox.schema import clean, digest

ANSWER_SECONDS = 15
_LOOK_SECONDS = 0.5
_LONGEST_WAIT = 3600
_MOST_ATTEMPTS = 84
"""About three days."""
_SHORTEST_KEY = 24

log = logging.getLogger(__name__)


@dataclass(frozen=True, repr=False)
class Webhook:
    url: httpx.URL
    key: bytes

    @classmethod
    def of(cls, settings: Settings) -> "Webhook | None":
        if (given := settings.webhook_url) is None:
            return None
        url, key = httpx.URL(), b""
        with contextlib.suppress(httpx.InvalidURL):
            url = httpx.URL(given)
        if url.scheme not in ("http", "https") or not url.host:
            raise BadInput("MIADI_BENCH_WEBHOOK_URL must be an address such as https://HOST/PATH.")
        with contextlib.suppress(ValueError):
            secret = (settings.webhook_secret or "").removeprefix("whsec_")
            key = base64.b64decode(secret + "=" * (-len(secret) % 4), validate=True)
        if len(key) < _SHORTEST_KEY:
            raise BadInput(
                "A webhook is signed, so MIADI_BENCH_WEBHOOK_SECRET must be whsec_ and at least "
                f"{_SHORTEST_KEY} bytes in base64. To make one: "
                'echo "whsec_$(openssl rand -base64 32)"'
            )
        settings.require_one_source("MIADI_BENCH_WEBHOOK_SECRET", "MIADI_BENCH_WEBHOOK_URL")
        return cls(url, key)

    @property
    def address(self) -> str:
        """A digest, since a URL's path may be a secret."""
        return digest(str(self.url))

    def headers(self, id: str, timestamp: int, body: str) -> dict[str, str]:
        signature = hmac.digest(self.key, f"{id}.{timestamp}.{body}".encode(), "sha256")
        return {
            "content-type": "application/json",
            "webhook-id": id,
            "webhook-timestamp": str(timestamp),
            "webhook-signature": f"v1,{base64.b64encode(signature).decode()}",
        }


@dataclass(frozen=True)
class WebhookSender:
    """Any number of servers may send at once, and any may die: a message is claimed for a while."""

    webhook: Webhook
    database: Database
    settings: Settings
    sources: Callable[[], Sources]

    async def send_for_ever(self) -> None:
        url = self.webhook.url
        self.settings.announce("Webhook", f"{url.scheme}://{url.netloc.decode()}")
        await every(_LOOK_SECONDS, self.send_due)

    async def send_due(self) -> None:
        database, address = self.database, self.webhook.address
        await asyncio.to_thread(webhooks.gather, database, address)
        for message in await asyncio.to_thread(webhooks.due, database, address):
            if claimed := await asyncio.to_thread(self._claim, message):
                await self._attempt(claimed)

    def _claim(self, message: WebhookMessage) -> WebhookMessage | None:
        # `grade` stores its batch as ended, and judges it afterwards.
        if batches.get(self.database, message.batch_id).plan.collected:
            webhooks.settle(self.database, message, None, None)
            return None
        if (body := message.body) is None:
            try:
                ended = batch_ended(self.database, self.sources(), message.batch_id)
            except Exception:
                # It steps back, so that it cannot keep the others from arriving.
                webhooks.settle(self.database, message, "Its verdicts could not be drawn.", 60)
                raise
            body = json.dumps(self.settings.mask(ended.model_dump(mode="json")))
        return webhooks.claim(self.database, message, body, 2 * ANSWER_SECONDS)

    async def _attempt(self, message: WebhookMessage) -> None:
        status, problem = await self._post(message)
        over = problem is None or status == 410 or message.attempts >= _MOST_ATTEMPTS
        again = None if over else min(2.0 ** (message.attempts - 1), _LONGEST_WAIT)
        await patiently(lambda: webhooks.settle(self.database, message, problem, again))
        if problem and (over or message.attempts == 1):
            then = "Giving up." if over else "Trying again."
            log.warning(
                "The webhook was not told of batch %s. %s %s", message.batch_id, problem, then
            )

    async def _post(self, message: WebhookMessage) -> tuple[int | None, str | None]:
        """The answer's status, and what went wrong. Its body is never read."""
        body = message.body or ""
        headers = self.webhook.headers(f"msg_{message.batch_id}", int(time.time()), body)
        try:
            async with (
                asyncio.timeout(ANSWER_SECONDS),
                httpx.AsyncClient(follow_redirects=False, timeout=None) as client,
                client.stream("POST", self.webhook.url, content=body, headers=headers) as answer,
            ):
                status = answer.status_code
        except TimeoutError:
            return None, f"It did not answer within {ANSWER_SECONDS} s."
        except httpx.HTTPError as error:
            return None, clean(f"It could not be reached: {str(error) or type(error).__name__}.")
        if 300 <= status < 400:
            return status, f"It answered {status}, and no redirect is followed. Set the final URL."
        return status, None if 200 <= status < 300 else f"It answered {status}."
