"""A second look at whether a passage is a rule, now with all that stands above it.

It never regroups passages, so it moves no rule's id.
"""

import functools
import re

from prompts.rules.reading import VERBS, force, is_entry, plain_words, section
from prompts.rules.rule import Rule

# What stands below these tells, plans or repairs, however it is worded.
_TELLING = re.compile(
    r"\b(?:benefits|future|enhancements|roadmap|backlog$|planned|troubleshooting|stages|capabilities"
    r"|common (?:issues|problems)|known issues|how (?!(?:to|we|you) ).* works?|procedure"
    r"|key (?:classes|components)"
    r"|(?:build|system|environment) requirements|technolog\w+|data flow|release steps|dépannage)\b"
    r"|^why\b|\bflow:?$|^allowed:?$"
)
# Below these, even a bare phrase is a demand.
_DEMANDING = re.compile(
    r"^before (?:\w+ing|you commit)|\b(?:mandatory workflow|required (?:elements|steps))"
    r"|\b(?:pr|review|commit|quality|code) checklist"
)
_GUIDING = re.compile(r"\b(?:checklist|mandatory|regles|reminders|expectations|philosophy)\b")
# These end a heading that lists things. "Command wrappers" is about something else.
_LISTING = re.compile(
    r"\b(?:commands?|scripts|stack|structure|layout|setup|start(?:ed)?|examples?|reference|tasks"
    r"|issues|solution|problem|variables|commandes)\W*(?:$|[(&,])"
    r"|^(?:adding|creating|how to|install)"
)
_NORM = re.compile(
    r"\b(?:instead of|rather than|au lieu d|plutôt qu)|, not (?!yet)|(?:^|[.;:] )(?:keep|ask|follow"
    r"|ensure|treat|respect|preserve|match|stick|stay|do not|only use)\b"
)
_DECLARES = re.compile(
    r"(?:^|[.:] )(?:every|each|all|any|new) (?:\S+ ){1,8}?(?:needs?|requires?|belongs? in"
    r"|go(?:es)? (?:in|through|under))\b|\((?:never|do not|don't) \w+"
    r"|\bgo(?:es)? in code-span.*, not\b|\bnever (?:go|goes|get|gets)\b|^one \w+ per \w+"
)
_EXAMPLE = re.compile(r"(?:examples?|exemples?|e\.g\.|solution|result|impact|reason) ?:")
_HOW_TO = re.compile(r"(?:to|pour) \w+ [^.]*[,:]")
_TIP = re.compile(r"(?i)(?:[^.:`]{1,40}:\** )?(?:use|run) `[^` ]+ [^`]*` (?:to|for) [^.;]*\.?$")
_FORMS = re.compile(r"commit|branch|case\b")
_NAMES = r"code-span(?:(?: ?[/,+] ?| and )code-span)*(?: \([^()]*\))?"
_CATALOGUED = re.compile(
    rf"{_NAMES} ?(?:[:=→–—]|- )|[^.:]{{1,30}}: (?:code-span(?: \([^()]*\))?,? ?){{3,}}$"
)
_THIRD_PERSON = re.compile(rf"(?:{_NAMES}|it|this|ci) (\w+?)e?s ")
# In "Release profile", the first word is no verb.
_COMPOUND = re.compile(
    r"(?:branch|build|import|release|scope|log|default|type|state|file|record|post|query|search"
    r"|cache|route|test|format|comment|lock|link|list|load|update|install|clear|clean|push) "
    r"(?!(?:the|an?|all|any|every|each|your|it|them|this|to|from|with|in|on|off|up|for|via|only"
    r"|before|after|and|or|as|by|at|code-span|quotation|new|both|what|why|often|first|\w+ly)\b)"
)


def is_rule(rule: Rule) -> bool:
    if rule.date or rule.section_end:
        return rule.counted
    text, said = plain_words(rule.text), force(rule.text)
    above = places(rule)
    if _EXAMPLE.match(text):
        return False
    if said == "strong":
        return rule.counted
    tells = _only_tells(rule, text, above, commands=bool(said))
    if rule.counted:
        return not tells
    if "telling" in above or rule.columns or text.endswith(":"):
        return False
    if _DECLARES.search(text) or (said and _NORM.search(text)):
        return True
    if tells or is_entry(rule.text):
        return False
    near = above[-1] if above else None
    return near == "demanding" or bool(said and near != "listing" and "rules" in above)


def places(rule: Rule) -> list[str | None]:
    """What each heading and lead-in makes of all that stands below it, outermost first."""
    return [_place(words) for words in (*rule.headings, *rule.lead_ins)]


def _only_tells(rule: Rule, text: str, above: list[str | None], *, commands: bool) -> bool:
    if _NORM.search(text) or _DECLARES.search(text):
        return False
    if "telling" in above and above[-1] not in ("rules", "demanding"):
        return True
    if not commands:
        told = _THIRD_PERSON.match(text)
        listed = _CATALOGUED.match(text) and not text.startswith("code-span")
        is_verb = told and {told[1], f"{told[1]}e"} & VERBS
        return bool(is_verb or (listed and not _FORMS.search(text)))
    if _CATALOGUED.match(text) or _HOW_TO.match(text):
        return True
    compound = _COMPOUND.match(text) and not re.search(r"[.;] ", text)
    return not {"rules", "demanding"} & {*above} and bool(compound or _TIP.match(rule.text))


@functools.lru_cache(maxsize=64)
def _place(heading: str) -> str | None:
    words = plain_words(heading).rpartition(". ")[2]
    for name, found in (("telling", _TELLING), ("demanding", _DEMANDING), ("listing", _LISTING)):
        if found.search(words) and (name != "listing" or section(heading) != "rules"):
            return name
    return "rules" if _GUIDING.search(words) or section(heading) in ("rules", "earned") else None
