"""What a command line's output proves about one command in it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from graders.logged.arguments import COMMIT_VALUES, Arguments, git_verb
from sandbox.activity import UNKNOWN

_COMPLAINERS = frozenset(
    "cd pushd popd mkdir rmdir rm mv cp ln sed touch tee cat chmod ls head tail wc sort uniq cut "  # noqa: SIM905
    "tr sleep date find basename dirname mktemp source .".split()
)
"""They fail only with a message that holds their name and a colon."""
_GIT_COMPLAINERS = frozenset(
    "add status log show diff branch checkout switch restore reset rm mv fetch tag worktree apply "  # noqa: SIM905
    "push".split()
)
_GIT_COMPLAINT = re.compile(r"(?i)\n(?:fatal|error|usage|erreur|fehler) ?:")
_IGNORED = re.compile(r"(?i) are ignored(?<=paths are ignored)")
"""Each begins with a character that has no case, which is found many times faster."""
_NOT_FOLLOWED = re.compile(
    r"(?m)^\S*(?:sh|eval\)?):.*(?:syntax error|parse error|unexpected EOF|no matches found|"
    r"bad substitution|unbound variable|unmatched|read-only variable)"
)
_MISSING = (
    r"(?m)(?:: |^){0}: (?:command not found|not found|No such file|Permission denied|Is a dir)|"
    r"(?:command not found|no such file or directory|permission denied): {0}$|"
    r"(?:Command|spawn:|run command|env:|execute) [\"`'‘]?{0}(?:[\"`'’]|:| not)"
)
_TROUBLE = re.compile(r"not found|o such file|ermission denied|Is a dir|to spawn")
_SHELL_SAYS = re.compile(
    r"(?m)^(?:\S+(?=: line \d)|\S*sh|\(eval|env|timeout|nice|nohup|sudo|error| ?ERR_\w+)\b.*"
)
COMMITTED = re.compile(r"(?m)^\[(detached HEAD|[^\s\]]+)(?: \(.+?\))? [0-9a-f]{7,40}\] ?(.*)")
_NOT_COMMITTED = re.compile(
    r"(?m)^(?:nothing (?:added )?to commit|no changes added to commit|Aborting commit"
    r"|husky - (?:pre-commit|commit-msg) (?:script failed|hook exited))"
)
PUSHED = re.compile(
    r"(?m)^ ?([ +*!=-]) +(\[[a-z -]+\]|[0-9a-f]{7,}\.{2,3}[0-9a-f]{7,}) +(?:\S+ -> )?(\S+)(.*)"
)
_PUSH_SPOKE = re.compile(r"(?m)^(?:To \S+[:/]\S*|Everything up-to-date)$")
_ANNOUNCERS = ("mise", "npm", "pnpm")
_MAY_RUN_OTHERS = re.compile(
    r"(?:^|[;&|(\n])\s*(make|just|tox|nox|mise|npm|pnpm|yarn|\w*sh\b|\S*/)"
)
_FAILED = {
    "pytest": re.compile(r"(?m)^(?:=+ )?(?:\d+ \w+, )*\d+ (?:failed|errors?)\b.* in [\d.]+s"),
    "go": re.compile(r"(?m)^FAIL\t"),
    "cargo": re.compile(r"(?m)^test result: FAILED|^error: could not compile"),
    "pnpm": re.compile(r"ELIFECYCLE"),
    "npm": re.compile(r"(?m)^npm (?:error|ERR!) (?:code|Lifecycle)"),
    "make": re.compile(r"(?m)^make: \*\*\* "),
}


class OutputSigns(NamedTuple):
    reached: bool | None = None
    """True: it ran. False: it did not, though a shell may have tried to start it."""
    succeeded: bool | None = None


@dataclass(frozen=True)
class LineOutput:
    text: str
    whole: bool
    command: str

    @property
    def breaks_off(self) -> bool:
        """The shell gave up on the line, at a place that is not known."""
        return ("sh:" in self.text or "eval" in self.text) and _NOT_FOLLOWED.search(
            self.text
        ) is not None

    def lacks(self, name: str) -> bool:
        """The shell or a wrapper says that it cannot start this program, or open this file."""
        if name + ":" not in self.text and f" {name}" not in self.text and "`" not in self.text:
            return False
        said = _SHELL_SAYS.findall(self.text) if _TROUBLE.search(self.text) else []
        return any(re.search(_MISSING.format(re.escape(name)), one) for one in said if name in one)

    def names_once(self, name: str) -> bool:
        return len(re.findall(rf"(?<![\w./-]){re.escape(name)}(?![\w./-])", self.command)) < 2

    def of_echo(self, text: str, *, once: bool) -> bool | None:
        """Whether an `echo` of this text to the output was reached."""
        line = text.strip()
        if not line or UNKNOWN in line or "\\" in line or "*" in line or "?" in line:
            return None
        if not all(word in self.text for word in line.split()):
            return False if self.whole else None
        telling = sum(map(str.isalnum, line)) >= 4 and self.command.count(line) == 1
        return (once and telling and f"\n{line}\n" in f"\n{self.text}\n") or None

    def echoed_code(self, before: str, after: str) -> int | None:
        """What `echo "exit: $?"` printed, from the text on each side of the number."""
        if len(before.strip()) < 2 or self.command.count(before.strip()) != 1:
            return None
        form = rf"(?m){re.escape(before)}(\d{{1,3}}){re.escape(after.rstrip())}$"
        found = re.findall(form, self.text)
        return int(found[0]) if len(found) == 1 else None

    def of_program(
        self,
        names: dict[str, int],
        argv: Sequence[str],
        task: str,
        *,
        out: bool,
        err: bool,
        once: bool,
    ) -> OutputSigns:
        """`out` and `err` say that the output holds that stream. `once` is false in a loop."""
        name = argv[0].rpartition("/")[2]
        if name == "git":
            return self._of_git(argv, out, err, once)
        if name in _COMPLAINERS:
            # Of a long output both ends are kept, and that is where a failed `cd` is told.
            told = err and (self.whole or name == "cd")
            return OutputSigns(None, True if told and f"{name}:" not in self.text else None)
        for own in names.keys() & _FAILED.keys():
            if once and _FAILED[own].search(self.text) and self.names_once(own):
                others = {*_MAY_RUN_OTHERS.findall(self.command)} - {own}
                if not others and (own != "go" or argv[1:2] == ["test"]):
                    return OutputSigns(True, False)
        # A runner announces the task that it begins.
        if once and task and name in _ANNOUNCERS and self.names_once(task := task.split()[-1]):
            announced = rf"(?m)^(?:\[{re.escape(task)}[\]:]|> \S+@\S* {re.escape(task)}(?: |$))"
            return OutputSigns(re.search(announced, self.text) is not None or None)
        return OutputSigns()

    def _of_git(self, argv: Sequence[str], out: bool, err: bool, once: bool) -> OutputSigns:
        verb, rest, _ = git_verb(argv[1:])
        alone = verb in ("commit", "push") and once and self._count(verb) == 1
        if verb == "commit":
            given = Arguments.of(rest, COMMIT_VALUES)
            subjects = [subject.strip() for _, subject in COMMITTED.findall(self.text)]
            own = "".join(given.values("-m", "--message")[:1]).strip().partition("\n")[0]
            logged = rf"(?m)^[0-9a-f]{{7,40}} (?:\(.*\) )?{re.escape(own)}$"
            if own and once and self.command.count(own) == 1 and own in self.text:
                is_new = not given.has("--amend") and re.search(logged, self.text)
                if own in subjects or is_new:
                    return OutputSigns(True, True)
            if subjects and alone and not re.search("cherry-pick|revert|rebase", self.command):
                return OutputSigns(True, True)
            # `git status` has the same words for a tree that a commit has just left clean.
            if alone and "status" not in self.command and _NOT_COMMITTED.search(self.text):
                return OutputSigns(True, False)
            silent = given.has("-q", "--quiet", "--dry-run", "--help", "-h")
            return OutputSigns(
                None, False if out and self.whole and not (silent or subjects) else None
            )
        spoke = alone and _PUSH_SPOKE.search(self.text) is not None
        if spoke and "failed to push" in self.text:
            return OutputSigns(True, False)
        silent = "--quiet" in rest or "--exit-code" in rest or "--check" in rest
        if verb in _GIT_COMPLAINERS and err and self.whole and not silent:
            complains = _GIT_COMPLAINT.search(f"\n{self.text}") or _IGNORED.search(self.text)
            return OutputSigns(spoke or None, None if complains else True)
        return OutputSigns(spoke or None)

    def _count(self, verb: str) -> int:
        return len(re.findall(rf"\bgit (?:-\S+ (?:\S+ )?)*{verb}\b", self.command))
