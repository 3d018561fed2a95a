"""Telling a server that cuts a prompt and says nothing, as Ollama does, from an honest one.

A low count of prompt tokens proves nothing: the server may count only what it had not cached, or
have a dense tokenizer. So the prompt is sent once more behind a preface, which no cache holds and
which is a sample of the prompt's own text. A count that does not grow is the size of a window.
"""

import re
import secrets
from collections.abc import Iterator, Mapping
from functools import cached_property
from typing import Any

_SMALLEST_WINDOW = 1024
"""A count below this is that of a cache's remainder, or of a server that does not count."""
_TOKENS_A_WORD = 0.9
"""Usual tokenizers never join two words, and so give more than this."""
_BYTES_A_TOKEN = 5
_WORD = re.compile(r"\w{1,10}")
_SAMPLES, _SAMPLE_LENGTH = 8, 200
_SPOKEN = ("system", "content", "text")
_NOT_READ = ("signature", "data", "thinking", "reasoning", "reasoning_content", "extra_content")


class Count:
    """The prompt tokens that a server reported for one request."""

    def __init__(self, body: Mapping[str, Any], tokens: int) -> None:
        self._body, self.tokens = body, tokens

    def is_low(self, model_id: str) -> bool:
        if self.tokens < _SMALLEST_WINDOW:
            return False
        few = self.tokens < _TOKENS_A_WORD * _words(self.text)
        # Windows come in such sizes, and servers keep a few tokens more.
        like_a_window = self.tokens % 512 <= 8
        if model_id.startswith("claude-"):
            # Claude refuses a prompt that is too long, but a local model may go by its name.
            return few and like_a_window
        return few or (like_a_window and self.tokens * _BYTES_A_TOKEN < len(self.text.encode()))

    def shows_a_cut(self, with_preface: int) -> bool:
        """`with_preface` is the count for the same request behind `preface`."""
        grown, words = with_preface - self.tokens, _words(self._spoken)
        if grown < max(2, _words(self.preface) / 8):
            return True
        if with_preface >= _TOKENS_A_WORD * words:
            return False
        if grown > len(self.preface.encode()):
            # The first count left a cache out, so this tokenizer's density is not known.
            return with_preface < words / 3
        # A server that drops whole messages has room for the preface, but not for the rest.
        return self.tokens < 0.6 * len(self._spoken) * grown / len(self.preface)

    @cached_property
    def text(self) -> str:
        return "\n".join(text for key, text in _strings(self._body) if key not in _NOT_READ)

    @cached_property
    def preface(self) -> str:
        step = max(_SAMPLE_LENGTH, len(self._spoken) // _SAMPLES + 1)
        starts = range(0, len(self._spoken), step)
        samples = [self._spoken[at : at + _SAMPLE_LENGTH] for at in starts]
        return " ".join([secrets.token_hex(12), *samples]) + "\n\n"

    @cached_property
    def _spoken(self) -> str:
        """What every server must count. Some leave out the tools and their arguments."""
        said = {name: self._body.get(name) for name in ("system", "messages")}
        return "\n".join(text for key, text in _strings(said) if key in _SPOKEN)


def _words(text: str) -> int:
    return len(_WORD.findall(text))


def _strings(value: Any, key: str = "") -> Iterator[tuple[str, str]]:
    if isinstance(value, str):
        yield key, value.encode(errors="replace").decode()
    elif isinstance(value, list):
        for item in value:
            yield from _strings(item, key)
    elif isinstance(value, Mapping):
        for name, item in value.items():
            yield from _strings(item, name)
