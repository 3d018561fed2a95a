"""The leaderboard as one file that needs no server, loads nothing and runs no script."""

import base64
import datetime
import hashlib

from markupsafe import Markup

from app.reports.leaderboard import Leaderboard
from app.settings import Settings
from app.store.database import Database
from app.web.rendering import STATIC, environment
from sandbox.masking import Mask


def as_html(found: Leaderboard, database: Database, settings: Settings) -> str:
    style = "".join((STATIC / name).read_text("utf-8") for name in ("base.css", "results.css"))
    template = environment(Mask(settings.secrets)).get_template("report.html")
    return template.render(
        boards=[(board, board.gates(database)) for board in found.suites],
        by=found.by,
        style=Markup(style),
        style_hash=base64.b64encode(hashlib.sha256(style.encode()).digest()).decode(),
        written=datetime.datetime.now(datetime.UTC),
    )
