"""The application in this process, with no worker, and reading its pages."""

import asyncio
import contextlib
import html
import re

from starlette.testclient import TestClient

from app.agents.providers import Providers
from app.settings import Settings
from app.store.database import Database
from app.web.application import create_app
from app.web.context import Context

SCRIPT = "<script>window.hacked=1</script>"
MARKUP = f"""{SCRIPT}"'><img/src=x/onerror=window.hacked=1>"""


@contextlib.contextmanager
def site(folder=None, address="http://localhost"):
    settings = Settings.load()
    database, providers = Database(settings.database), Providers(settings)
    app = create_app(Context(settings, database, providers, folder, has_worker=False))
    with TestClient(app, address, headers={"Accept": "text/html"}) as client:
        yield client
    asyncio.run(providers.__aexit__(None, None, None))
    database.close()


def words(response):
    """What a person reads."""
    assert response.headers["content-type"].startswith("text/html"), response.text
    return " ".join(html.unescape(re.sub(r"<[^>]+>", " ", response.text)).split())


def links(response, pattern):
    found = map(html.unescape, re.findall(r'href="([^"]*)"', response.text))
    return [link for link in found if re.search(pattern, link)]
