"""A program's arguments, parted into options and operands as getopt would."""

from collections.abc import Sequence
from dataclasses import dataclass


@dataclass(frozen=True)
class Arguments:
    options: list[tuple[str, str]]
    """Each as `-m` or `--message`, with its value if it has one."""
    operands: list[str]

    @classmethod
    def of(cls, words: Sequence[str], valued: str = "", *, in_order: bool = False) -> "Arguments":
        """`valued` names the options that take a value. With `in_order`, the first operand ends
        the options, as for a program that is given another's command."""
        takes, options, operands, at = valued.split(), [], [], 0
        while at < len(words):
            word, at = words[at], at + 1
            if word == "--":
                break
            if len(word) < 2 or word[0] != "-":
                operands.append(word)
                if in_order:
                    break
            elif word[1] == "-":
                name, equals, value = word.partition("=")
                if name in takes and not equals:
                    value, at = "".join(words[at : at + 1]), at + 1
                options.append((name, value))
            else:
                for place, letter in enumerate(word[1:], 2):
                    name, value = f"-{letter}", word[place:]
                    if name not in takes:
                        options.append((name, ""))
                        continue
                    if not value:
                        value, at = "".join(words[at : at + 1]), at + 1
                    options.append((name, value))
                    break
        return cls(options, [*operands, *words[at:]])

    def has(self, *names: str) -> bool:
        return any(name in names for name, _ in self.options)

    def values(self, *names: str) -> list[str]:
        return [value for name, value in self.options if name in names]


def git_verb(words: Sequence[str]) -> tuple[str, list[str], list[str]]:
    """From the arguments of `git`: its command, that one's arguments, and each folder of `-C`."""
    if words and not words[0].startswith("-"):
        return words[0], [*words[1:]], []
    given = Arguments.of(words, "-C -c --git-dir --work-tree --namespace", in_order=True)
    verb, *rest = given.operands or [""]
    return verb, rest, given.values("-C", "--work-tree")


COMMIT_VALUES = (
    "-m --message -F --file -C --reuse-message -c --reedit-message --author --date -t --template "
    "--fixup --squash --trailer --cleanup --pathspec-from-file"
)
