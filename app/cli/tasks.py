"""`tasks`: what is on offer."""

from app.cli.environment import load_settings
from app.cli.options import Folder, Json, Label, Selection
from app.cli.terminal import emit_json, remark, table
from app.reports.tasks import summarise
from app.worker.source import open_library
from prompts.library import code_in, together
from sandbox.errors import BadInput
from sandbox.text import plural


def tasks(
    selection: Selection = None, folder: Folder = None, label: Label = None, json: Json = False
) -> None:
    library = open_library(load_settings(), folder, label=label)
    broken, library.broken = library.broken, []
    if broken and (folder or not library.tasks):
        raise BadInput("\n".join(together(task.problem for task in broken)))
    chosen = library.select(selection or [])
    listed = [summarise(one) for one in chosen]
    remark(f"{plural(len(listed), 'task')} from {library.source}.")
    for notice in library.notices_for(chosen):
        remark(notice)
    unread = [f"Cannot be read: {t.problem}" for t in broken if t.name not in library.unadopted]
    for problem in [*unread, *together(library.unadopted.values())]:
        remark(problem)
    if json:
        emit_json(listed)
    else:
        table(
            ["code", "name", "suite", "domain", "length", "look for"],
            [
                [t.code or code_in(t.name), t.name, t.suite, t.domain, str(t.length), t.look_for]
                for t in listed
            ],
        )
