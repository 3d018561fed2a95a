"""Passwords, which no scanner knows by their shape.

A file that is left out wrongly breaks the repository's tests. So the less a file is made to hold
secrets, the more random a value must look to count as one.
"""

import re
from enum import IntEnum
from urllib.parse import unquote

from kingfisher_sdk import shannon_entropy


class Doubt(IntEnum):
    """What a value must be, in some file, to count as a password."""

    ANY = 0
    """Anything but a placeholder."""
    MIXED = 1
    """Letters mixed with digits or signs."""
    RANDOM = 2
    """As a generator would make it."""
    NEVER = 3


_PRIVATE = re.compile(
    r"(?:^|/)(?:\.env(?:[._-][^/]*)?|[^/]*\.env|\.envrc|\.dev\.vars|\.flaskenv|[._]netrc|\.pgpass"
    r"|\.(?:npmrc|yarnrc(?:\.yml)?|pypirc|my\.cnf|s3cfg|dockercfg|htpasswd)|\.docker/config\.json"
    r"|\.?(?:git-)?credentials(?:\.(?:json|toml))?|\.?secrets?\.(?:json|toml|ya?ml|ini))$"
)
_SETTINGS = re.compile(r"\.(?:ya?ml|json|toml|ini|cfg|conf|cnf|properties|tfvars)$")
_CODE = re.compile(r"\.(?:py|[cm]?[jt]sx?|rb|php|go|rs|java|kt|cs|swift|exs?|(?:ba|z)?sh|ps1|tf)$")
_MADE_UP = re.compile(
    r"(?:^|[/._-])(?:(?:test|spec|fixture|mock|example|sample|template|demo|doc|snapshot|default"
    r"|locale|translation)s?|testing|testdata|e2e|dist|tmpl|tpl|ci|i18n|lock|schema)(?:[/._-]|$)"
    r"|(?:^|/)(?:\.github/workflows/|package\.json$|(?:docker-)?compose[^/]*\.ya?ml$)"
)
_ASSIGNED = re.compile(
    r"""(?ix) (?<![a-z0-9])
    (?P<name> [a-z0-9]{0,40}? (?: pass(?:word|wd|phrase) | secret | token | _auth | authident
        | (?:api|access|secret|private|signing|encryption|master)[_-]?key ) | pass | pwd | pw
        | (?<![\w.-])key(?==) | (?<=_)key(?==) | secret_key_base )
    ["']? [ \t]*[:=][ \t]*
    (?: "(?P<double>[^"\r\n]*)" | '(?P<single>[^'\r\n]*)' | (?P<bare>[^\s"'\#][^\s]*) )"""
)
_PUBLIC = re.compile(r"(?i)public|publishable|anon|site|cache|partition|sort|primary")
_IN_URL = re.compile(r"(?i)[a-z]://[^\s:/@\"']{0,200}:([^\s/\"']{1,200})@([^\s/:\"']+)")
_IN_OWN_FORMAT = {
    "netrc": re.compile(r"(?:^|\s)password\s+(\S+)"),
    "pgpass": re.compile(r"(?m)^(?:[^:\n#]*:){4}(.+?)\r?$"),
    "htpasswd": re.compile(r"(?m)^[^:\n#]+:(\S+)"),
    "config.json": re.compile(r'"auth"\s*:\s*"([^"]+)"'),
    "dockercfg": re.compile(r'"auth"\s*:\s*"([^"]+)"'),
}
_PLACEHOLDER = re.compile(
    r"""(?ix) [\W_]* | (.)\1* | \d{1,4} | (?:true|false|yes|no|on|off|null|none|nil|undefined),?
    | pass(?:word|wd)? | pwd | secret | token | postgres | mysql | root | admin | guest | user
    | test(?:ing)? | dev(?:elopment)? | local | required | optional | string
    | \$[a-z_]\w* | [<\[{%(!*&].*[>\]}%)] | .*(?:\$[{(]|\{\{|<%|%\().* | [<\[{(!].*[a-z]-?
    | .*(?:your|example|placeholder|change[_\ -]?(?:me|this|it)|replace|dummy|fake|redacted|todo
        |xxx|\*\*\*|\.\.\.|…|[_\ -]here\b|not[_\ -]?(?:set|needed|real|used)).*
    | (?:[~.]{0,2}/|op://|vault:|env:|ENC\[|encrypted:|arn:|https?://).*"""
)
_NO_PASSWORD = re.compile(
    r"(?i)\s|^[\^~<>=v]*\d+\.\d|^(?:workspace|npm|file|link|catalog):|test|mock|sample|demo"
    r"|12345|abcde|^[a-z_]+(?:[./:-][a-z_]+)+,?$|[^\x20-\x7e]"
)
_NOWHERE = re.compile(
    r"(?i)[^.]*|127\..*|0\.0\.0\.0|(?:.*\.)?(?:example(?:\.\w+)?|test|invalid|localhost)"
    r"|host\.docker\.internal"
)
_LARGEST_SETTINGS = 256 << 10


def doubt_of(path: str) -> Doubt:
    path = path.lower()
    made_up = _MADE_UP.search(path) is not None
    if _PRIVATE.search(re.sub(r"\.(?:example|sample|template|dist|bak|old)$", "", path)):
        return Doubt.MIXED if made_up else Doubt.ANY
    if made_up:
        return Doubt.NEVER
    if _SETTINGS.search(path):
        return Doubt.MIXED
    return Doubt.RANDOM if _CODE.search(path) else Doubt.NEVER


def in_settings(path: str, data: bytes) -> bool:
    """Whether a file of settings gives a password, by its name or in an address."""
    doubt = doubt_of(path)
    if doubt > Doubt.MIXED or (doubt is Doubt.MIXED and len(data) > _LARGEST_SETTINGS):
        return False
    wide = data.startswith((b"\xff\xfe", b"\xfe\xff"))
    text = data.decode("utf-16" if wide else "utf-8", errors="replace")
    own = [form for end, form in _IN_OWN_FORMAT.items() if path.lower().endswith(end)]
    values = [value for form in own for value in form.findall(text)]
    values += [unquote(password) for password, _ in _IN_URL.findall(text)]
    return any(is_password(value, doubt) for value in values) or is_assigned(text, doubt)


def is_assigned(text: str, doubt: Doubt) -> bool:
    for found in _ASSIGNED.finditer(text):
        value = found["double"] or found["single"] or found["bare"] or ""
        start = max(0, found.start() - 60)
        whole_name = re.split(r"[^\w.-]", text[start : found.end("name")])[-1]
        # Many a key is only a name for something.
        least = Doubt.MIXED if found["name"].lower() == "key" and "_" in whole_name else Doubt.ANY
        if not _PUBLIC.search(whole_name) and is_password(value, max(doubt, least)):
            return True
    return False


def is_login(password: str, host: str, path: str) -> bool:
    """Whether an address's password opens something, in a file that holds no settings."""
    if _NOWHERE.fullmatch(host):
        return doubt_of(path) is Doubt.RANDOM and is_password(password, Doubt.RANDOM)
    return is_password(password, Doubt.RANDOM if _MADE_UP.search(path.lower()) else Doubt.ANY)


def is_password(value: str, doubt: Doubt) -> bool:
    if doubt is Doubt.NEVER or _PLACEHOLDER.fullmatch(value):
        return False
    if doubt is Doubt.ANY:
        return True
    has_digit = re.search(r"\d", value) is not None
    if len(value) < 6 or _NO_PASSWORD.search(value) or not re.search("[A-Za-z]", value):
        return False
    changes = len(re.findall(r"[a-z][A-Z]|[A-Za-z]\d|\d[A-Za-z]", value))
    random = len(value) >= 12 and changes >= len(value) / 5 and shannon_entropy(value.encode()) > 3
    if doubt is Doubt.RANDOM:
        return random and has_digit
    return has_digit or re.search(r"[!@#%^&*+]", value[1:]) is not None
