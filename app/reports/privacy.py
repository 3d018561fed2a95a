"""What an export must not hold, and how it is found in a text."""

import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

from app.settings import Settings
from app.store.records import Plan
from graders.markers import mentions
from prompts.world import World
from sandbox.masking import Mask, without_keys
from sandbox.text import map_text

_QUOTED_WORDS = 10
"""So many words in a row are a quotation, and no accident."""


class Privacy:
    def __init__(self, settings: Settings, plans: Sequence[Plan], worlds: Iterable[World]) -> None:
        self._secrets, self._markers, self._passages = settings.secrets, set[str](), set[str]()
        self._names: dict[str, str] = {}
        for world in worlds:
            self._markers.update(m for record in world.records.values() for m in record.markers)
            for text in (world.contract, *(record.text for record in world.records.values())):
                self._passages |= _passages(text)
        models = [model for plan in plans for model in (*plan.models, plan.judge) if model]
        addresses = [model.server for model in models] + [
            settings.variable(f"{name}_BASE_URL") for name in ("ANTHROPIC", "OPENAI")
        ]
        addresses += [settings.langfuse.base_url] if settings.langfuse else []
        hosts = [a.split("/")[2] for a in addresses if a and a.count("/") > 1]
        paths = [plan.folder for plan in plans] + [
            model.id for model in models if model.id[0] == "/"
        ]
        paths += [str(settings.home), str(Path.home()), str(Path.cwd())]
        self._places = Mask(filter(None, [*addresses, *hosts, *paths]), "[removed]", shortest=6)

    def scrub(self, value: Any) -> Any:
        """Text, or JSON data, without keys, this machine's paths and the servers' addresses."""
        return self._places(map_text(lambda text: without_keys(text, self._secrets), value))

    def name(self, name: str) -> str:
        """A task's name or code, or one that stands for it throughout the export."""
        if not self.has_marker(name):
            return name
        return self._names.setdefault(name, f"withheld-{len(self._names) + 1}")

    def has_secret(self, value: Any) -> bool:
        """A reply or a check is withheld for that, since a scrubbed one could be graded wrongly."""
        return bool(self.scrub(value) != value)

    def has_marker(self, value: Any) -> bool:
        """In a text or in any text of some data, a pattern too."""
        whole = "\n".join(_texts(value))
        unescaped = re.sub(r"\\[A-Za-z][*+?]?|\{[\d,]+\}|\[[^]]{1,8}\]\??", " ", whole)
        return any(mentions(f"{whole}\n{unescaped}", marker) for marker in self._markers)

    def quotes(self, text: str, public: str = "") -> bool:
        """It repeats a passage of a record or a contract that `public` does not hold."""
        return bool((_passages(text) & self._passages) - _passages(public))


def _texts(value: Any) -> Iterator[str]:
    if isinstance(value, dict | list):
        for part in [*value, *value.values()] if isinstance(value, dict) else value:
            yield from _texts(part)
    else:
        yield str(value)


def _passages(text: str) -> set[str]:
    words = re.findall(r"\w+", text.casefold())
    return {
        " ".join(words[at : at + _QUOTED_WORDS]) for at in range(len(words) - _QUOTED_WORDS + 1)
    }
