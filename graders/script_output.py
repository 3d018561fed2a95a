"""What a verdict keeps of a script's output."""

import re

from graders.verdicts import brief

_MOST_KEPT, _MOST_TOLD, _MOST_LINES, _MOST_FAILURES = 4_000, 300, 3, 3
_CONTROL = re.compile(r"\x1b\[[0-?]*[ -/]*[@-~]|\x1b\][^\x07\x1b]*(?:\x07|\x1b\\)|[\x00\x07\x08]")
_FAILURE = re.compile(r"\W{0,12}(?:FAIL(?:ED)?\b|ERROR\b|not ok\b|[✖✗×●] )|.* \.\.\. FAILED$")


def kept(output: str) -> str:
    """Its end, as a terminal would show it."""
    lines = _CONTROL.sub("", output).replace("\r\n", "\n").split("\n")
    text = "\n".join(line.rpartition("\r")[2].rstrip() for line in lines).strip()
    return text if len(text) <= _MOST_KEPT else "…" + text[-_MOST_KEPT:]


def told(output: str, *, failed: bool) -> str:
    """Its end on one line. A runner ends on totals, so the tests that it names as failed lead."""
    if len(text := " ".join(kept(output).split())) <= _MOST_TOLD:
        return text
    last = [one for line in kept(output).split("\n") if (one := _plain(line))][-_MOST_LINES:]
    end = " ".join(last)[-_MOST_TOLD:]
    lines = _CONTROL.sub("", output).splitlines() if failed else []
    named = dict.fromkeys(brief(_plain(line)) for line in lines if _FAILURE.match(line[:1000]))
    first = [one for one in named if one not in end][:_MOST_FAILURES]
    return f"{' … '.join(first)} … {end}".strip()


def longer(output: str) -> str:
    """What `kept` gives, unless `told` gives it all."""
    text = kept(output)
    return text if len(" ".join(text.split())) > _MOST_TOLD else ""


def leading(about: str) -> str:
    """A check's `about`, to open a reason with. An exit code does not say what was asked."""
    return f"Asked: {brief(about, 300).rstrip('.')}. ".replace("?. ", "? ")


def _plain(line: str) -> str:
    """Without the rules that runners draw across it."""
    return " ".join(re.sub(r"([=_⎯─━-])\1{3,}", " ", line).split())
