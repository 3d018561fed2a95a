"""A step that a rule demands is read as an occasion, some commands, and words that cast no doubt.

The three may stand in any order, and the occasion or the commands may come from an earlier clause.
"""

import re
from collections.abc import Sequence

from prompts.rules.checks import topics
from prompts.rules.checks.wording import doubt, is_whole, pattern

_OCCASION = r"(?<![\w-])(?:<occasion>)(?=<after_occasion>)"
WITH_THE_WORK = "as part of the work"
"""The occasion of a rule that names none. The file may name one elsewhere, so the step is due only
at the last, a pull request, and only if it checks the code's quality."""
_OBJECT = r"<code>|(?<![\w-])<job>(?![\w-])"


def occasion_in(text: str) -> tuple[str, str]:
    """The occasion, and the other words. Of "after a change" and "before a commit", the second."""
    found = [one[0] for one in pattern(_OCCASION).finditer(text)]
    found.sort(key=lambda one: is_whole("<after_edit>", one))
    if any(is_whole("<after_changing> .*<code>.*", one) for one in found) and len(found) > 1:
        return "", text
    # To ask for a step at some further time takes nothing from this one.
    further = rf"{_OCCASION}(?:,? (?:and|or) (?:before|after|when(?:ever)?) [^,]*)?"
    return "".join(found[:1]), " ".join(pattern(further).sub("", text).split()).strip(" ,")


def implied(words: str, above: Sequence[str]) -> str:
    """The occasion of "Always run the tests", or of "Run the tests" under "Pull requests"."""
    near = above[-2:]
    if any(doubt("chore", one) for one in above):
        return ""
    is_told = pattern(r"(?:locally,? )?<run> (?!.*\b(?:with|using|via|to run)\b)").match(words)
    is_firm = pattern("<firm>").search(f"must {words}" if above[-1:] == ("MUST",) else words)
    at_work = "request" in topics.git_subjects(reversed(above[-3:])) or any(
        is_whole(r"(?:<language> )*work|making changes", one) for one in near
    )
    is_style = pattern("<formats_with>").match(words) and doubt("of_style", " ".join(near))
    return WITH_THE_WORK * bool(is_firm or is_style or (is_told and at_work))


def demand(words: str) -> str | None:
    """The words without their purpose, or None if they leave the agent a choice."""
    words = pattern(r",? no exceptions?$| \((?:and|plus|also) [^()]*\)").sub("", words)
    if first := pattern(_OBJECT).search(words):
        # A further demand has its own conditions.
        words = words[: first.end()] + pattern("<further>.*").sub("", words[first.end() :])
    if doubt("exception", words) or doubt("condition", words):
        return None
    first = pattern(_OBJECT).search(words)
    purpose = pattern("<step_purpose>").search(words, first.end() if first else len(words))
    words = words[: purpose.start()] if purpose else words
    return None if doubt("step", pattern("<spotless>").sub("pass", words)) else words


def is_demanded(words: str) -> bool:
    """A verb demands it, or nothing stands there but the step itself."""
    bare = re.sub(r"\W+", " ", pattern(r"<code>|\b(?:<step_word>|<job>)\b").sub("", words))
    return pattern(r"(?<![\w-])<demands>\b|<firm>").search(words) is not None or not bare.strip()


def objects(words: str) -> list[str]:
    """Its code spans and the jobs that it names."""
    return pattern(_OBJECT).findall(words)


def passes_on(words: str) -> bool:
    """Whether a label or lead-in hands an occasion down to what stands below it."""
    is_label = is_whole(r"(?:[\w/&#+-]+ ?){1,4}", words[:60]) and not doubt("aside", words)
    return (said := demand(words)) is not None and (is_label or is_demanded(said))
