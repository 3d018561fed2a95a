"""Markdown files: their front matter, their blocks and their comments."""

import json
import re

from markdown_it import MarkdownIt
from markdown_it.token import Token

_FRONT_MATTER = re.compile(r"[\s\ufeff]*---[ \t]*\r?\n((?:.*\n)*?)---[ \t]*(?:\r?\n|\Z)")
_OPENS_FENCE = re.compile(r"[\s\ufeff]*(?:```|~~~)")
_BLOCKS = MarkdownIt("commonmark").enable("table").disable("inline")
_INLINE = MarkdownIt("commonmark").disable("text_join")


def split_front_matter(text: str) -> tuple[str, str]:
    """The lines between the opening pair of `---`, if there is one, and the text after them."""
    found = _FRONT_MATTER.match(text)
    return (found[1], text[found.end() :]) if found else ("", text)


def field(front_matter: str, name: str, *, quotes: bool = False) -> str:
    """A field's value on one line, or nothing. `quotes` keeps any that stand around it.

    Front matter is often not valid YAML: a description may hold a bare colon.
    """
    value = " ".join(found["value"].split()) if (found := _find(front_matter, name)) else ""
    return value if quotes else value.strip("\"'")


def with_field(text: str, name: str, value: str) -> str:
    """A whole file, with a new value for a field of its front matter, if it has that field."""
    front_matter = split_front_matter(text)[0]
    if not (found := _find(front_matter, name)):
        return text
    written = f"{found['indent']}{name}: {json.dumps(value, ensure_ascii=False)}"
    changed = front_matter[: found.start()] + written + front_matter[found.end() :]
    return text.replace(front_matter, changed, 1)


def without_field(front_matter: str, name: str) -> str:
    return re.sub(f"{_field_pattern(name, '')}\n", "", front_matter)


def _find(front_matter: str, name: str) -> re.Match[str] | None:
    """Of several fields with this name, the one that is least indented."""
    found = re.finditer(_field_pattern(name, r"[ \t]*"), front_matter)
    return min(found, key=lambda one: len(one["indent"]), default=None)


def _field_pattern(name: str, indent: str) -> str:
    value = r"[^\r\n]*(?:\r?\n(?P=indent)[ \t-][^\r\n]*)*"
    return rf"(?m)^(?P<indent>{indent}){name}:[ \t]*(?:[>|][+-]?)?(?P<value>{value})"


def block_tokens(text: str) -> list[Token]:
    """CommonMark with tables. The words inside each block are left as they were written."""
    return _BLOCKS.parse(text)


def unfenced(text: str) -> str:
    """What a text holds, each line under its old number, if all of it is one code fence."""
    tokens = block_tokens(text.lstrip("\ufeff")) if _OPENS_FENCE.match(text) else []
    if len(tokens) == 1 and tokens[0].type == "fence" and tokens[0].map:
        return "\n" * (tokens[0].map[0] + 1) + tokens[0].content
    return text


def plain_words(words: str) -> str:
    """A block's words as written, with a line break in place of each mark, code span and tag."""
    tokens = _INLINE.parseInline(words)[0].children or []
    return "".join({"text": t.content, "text_special": t.markup}.get(t.type, "\n") for t in tokens)


def without_comments(text: str) -> str:
    """Takes every `<!-- -->` for a comment, so give it no code. One never closed stays."""
    closed, mark, rest = text.rpartition("-->")
    return re.sub(r"(?s)<!--.*?-->", "", closed + mark) + rest
