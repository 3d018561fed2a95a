"""Reading the most common command lines without tree-sitter, which takes five times as long.

They are programs with literal arguments, joined by `&&`, `||`, `|` or `;`. The tree is the one that
`syntax` would make.
"""

import re

from graders.logged.tree import Chain, Part, Pipeline, Redirect, Script, Simple, Word

_LONGEST = 1000
_BARE = r"[\w./*-][\w./*,:+=-]*+"
_QUOTED = r"""'[ -&(-~]*+'|"[ !#%-\[\]-_a-~]*+\""""
"""Printable ASCII. Between double quotes there is no `$`, backslash or backtick."""
_NOT_A_PROGRAM = (
    "case|coproc|declare|do|done|elif|else|esac|export|fi|for|function|if|in|local|readonly|select|"
    "then|time|typeset|unset|unsetenv|until|while"
)
_COMMAND = (
    rf"(?!(?:{_NOT_A_PROGRAM})\b)(?:\./|/)?[A-Za-z][\w./-]*+"
    rf"(?: (?:{_BARE}(?:(?<==)(?:{_QUOTED}))?|{_QUOTED})(?=[ ;]|\Z))*+"
    r"(?: 2>(?:&1|/dev/null))?"
)
_LINE = re.compile(rf"{_COMMAND}(?:(?: &&| \|\|?| ?;) {_COMMAND})*+", re.ASCII)
_TOKEN = re.compile(rf"(&&|\|\|?|;)|2(>&?)([^ ;]+)|(?=[^ ])({_BARE})?({_QUOTED})?", re.ASCII)


def plain_script(text: str) -> Script | None:
    """None if it is any other line."""
    if len(text) > _LONGEST or not _LINE.fullmatch(text):
        return None
    command = Simple()
    script = [Chain([(";", Pipeline([command]))])]
    for joint, operator, target, bare, quoted in _TOKEN.findall(text):
        if operator:
            command.redirects.append(Redirect(2, operator, target))
        elif not joint:
            command.words.append(_word(bare, quoted) if quoted else bare)
        elif joint == "|":
            script[-1].links[-1][1].members.append(command := Simple())
        elif joint == ";":
            script.append(Chain([(joint, Pipeline([command := Simple()]))]))
        else:
            script[-1].links.append((joint, Pipeline([command := Simple()])))
    return script


def _word(bare: str, quoted: str) -> Word:
    part = Part("text", quoted[1:-1], True)
    return (Part("text", bare), part) if bare else (part,)
