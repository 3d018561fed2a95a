"""`serve` and `worker`: the commands that keep running."""

from typing import Annotated

import typer

from app.cli.options import Folder
from app.cli.terminal import remark

commands = typer.Typer()


@commands.command()
def serve(
    host: Annotated[
        str, typer.Option(help="Any but loopback needs MIADI_BENCH_TOKEN.")
    ] = "127.0.0.1",
    port: Annotated[int, typer.Option(min=0, max=65535)] = 8000,
    folder: Folder = None,
    no_worker: Annotated[
        bool, typer.Option("--no-worker", help="Leave the runs to `miadi-bench worker`.")
    ] = False,
) -> None:
    """Serve the API and the pages, with a worker."""
    import asyncio

    from app.settings import Settings
    from app.web.server import serve_forever

    asyncio.run(serve_forever(Settings.load(), host, port, folder, not no_worker, remark))


@commands.command()
def worker() -> None:
    """Work on the batches in the database until stopped."""
    import asyncio

    from app.providers.providers import Providers
    from app.settings import Settings
    from app.store.database import Database
    from app.worker.signals import watch_signals
    from app.worker.worker import working

    async def work(settings: Settings) -> None:
        database = Database(settings.database)
        with watch_signals() as signals:
            async with Providers(settings) as providers, working(database, providers) as me:
                remark(f"Worker {me.id} takes runs from {database.name}.")
                await signals.asked.wait()
                await signals.wind_down(me, remark)
        remark("Stopped. Any worker or server goes on with the runs that are left.")

    asyncio.run(work(Settings.load()))
