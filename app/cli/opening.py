"""Opening what a command works with."""

import asyncio
from collections.abc import Awaitable, Callable
from typing import TypeVar

from app.agents.providers import Providers
from app.cli.environment import load_settings
from app.settings import Settings
from app.store.database import Database

T = TypeVar("T")


def open_database() -> tuple[Settings, Database]:
    settings = load_settings()
    return settings, Database(settings.database)


def with_providers(settings: Settings, work: Callable[[Providers], Awaitable[T]]) -> T:
    """Do `work` in an event loop, and close the providers' connections after it."""

    async def opened() -> T:
        async with Providers(settings) as providers:
            return await work(providers)

    return asyncio.run(opened())
