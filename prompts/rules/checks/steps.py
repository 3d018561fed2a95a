"""A step that a rule demands is read as an occasion, some commands, and words that cast no doubt.

The three may stand in any order, and the occasion or the commands may come from an earlier clause.
"""

import re
from collections.abc import Sequence

from prompts.rules.checks import topics
from prompts.rules.checks.wording import doubt, is_whole, pattern

_OCCASION = r"(?<![\w-])(?:<occasion>)(?=<after_occasion>)"
WITH_THE_WORK, WITH_A_REQUEST = IMPLIED = "as part of the work", "with a pull request"
"""The occasions of a rule that names none. Only a check of the code's quality is then due."""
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
    is_told = pattern("(?:locally,? )?<run> (?!.*\\b(?:with|using|via|to run)\\b)").match(words)
    is_firm = pattern("<firm>").search(f"must {words}" if above[-1:] == ("MUST",) else words)
    if any(doubt("chore", one) for one in above):
        return ""
    if _is_of_requests(above) and (is_firm or is_told):
        return WITH_A_REQUEST
    at_work = any(is_whole(r"(?:<language> )*work|making changes", one) for one in above[-2:])
    is_style = pattern("<formats_with>").match(words) and doubt("of_style", " ".join(above[-2:]))
    return WITH_THE_WORK * bool(is_firm or is_style or (is_told and at_work))


def narrowest(occasion: str, above: Sequence[str]) -> str:
    """A "Quality gate" under "Pull requests" is due only with one."""
    return WITH_A_REQUEST if occasion == WITH_THE_WORK and _is_of_requests(above) else occasion


def _is_of_requests(above: Sequence[str]) -> bool:
    return "request" in topics.git_subjects(reversed([one for one in above if one][-3:]))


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
