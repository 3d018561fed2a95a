"""What a clause is about, where its sentence or its headings say so."""

import re
from collections.abc import Iterable

from prompts.rules.checks.wording import is_whole, pattern, table

_OPENING = (
    r"^(?:<when>|if|for|as|in|to(?= contribute))(?: <any_work>)+(?:, |: ?| (?=<opens_demand>\b)|$)"
)
_WITHIN = r",? <when>(?: <any_work>)+(?=$|[,:;]| \(| [—–]| (?:using|so)\b)"


def as_label(sentence: str) -> str:
    """A condition that all work meets, such as "when you write Go code", is only a topic."""
    found = pattern(_OPENING).match(sentence) or pattern(_WITHIN).search(sentence)
    words = found[0].strip(" ,:") if found else ""
    if not found or is_whole("<occasion>", words) or is_whole("<no_work>", words):
        return sentence
    topics = {
        "<request> titles?": "PR titles",
        "<request>": "Pull requests",
        "<commit>": "Commits",
        ".*": "Work",
    }
    topic = next(name for says, name in topics.items() if pattern(rf"\b{says}\b").search(words))
    label = " ".join([*pattern(r"(?<!\w)<language>(?!\w)").findall(words), topic])
    return f"{label}: {sentence[: found.start()]}{sentence[found.end() :]}".strip()


def endings(texts: Iterable[str]) -> str:
    """The file endings of the languages that the first text to name any names."""
    languages = table("things")["languages"]
    for text in texts:
        named = [
            own
            for says, own in languages.items()
            if re.search(rf"(?<![\w.-])(?:{says})(?![\w+#-])", text)
        ]
        if named and not pattern(r"\bnon-|\bother\b").search(text):
            return ",".join(named)
    return ""


def git_subjects(texts: Iterable[str]) -> set[str]:
    """Which of `commit`, `request` and `branch` the first text to name any names."""
    for text in texts:
        says = {
            "commit": "(?<!pre-)(?<!conventional )(?<!semantic )(?<!angular )<commit>",
            "request": "<request>",
            "branch": r"branch\w*",
        }
        if named := {name for name, words in says.items() if pattern(rf"\b{words}\b").search(text)}:
            return named
    return set()
