"""A command line as a tree that can be followed.

tree-sitter finds the words and the compound commands. It binds redirections and pipes too loosely,
and is confused by what follows a here-document's mark, so those are put together again here.
"""

import functools
import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Literal

from tree_sitter import Node

from graders.logged.plain_lines import plain_script
from graders.logged.tree import (
    Branches,
    Chain,
    Function,
    Group,
    Part,
    Pipeline,
    Redirect,
    Script,
    ShellLoop,
    Simple,
    Statement,
    Word,
)
from graders.shell_text import syntax_tree

_HEREDOC = re.compile(rb"""(?<!<)<<(-?)[ \t]*((?:'[^'\n]*'|"[^"\n]*"|[^\s;&|<>()'"])+)""")
_LINE_END = re.compile(rb"(?<!\\)\n")
_LIFTED = re.compile(r"__heredoc_(\d+)__")
_ESCAPED = re.compile(r"(?s)\\(.)")
_ESCAPED_IN_QUOTES = re.compile(r'\\(?:([$`"\\])|\n)')
_ESCAPED_IN_HEREDOC = re.compile(r"\\(?:([$`\\])|\n)")
_C_ESCAPE = re.compile(r"\\(x[0-9a-fA-F]{1,2}|[0-7]{1,3}|.)")
_C_ESCAPES = {"n": "\n", "t": "\t", "r": "\r", "e": "\x1b", "\\": "\\", "'": "'", '"': '"'}
_PLAIN = re.compile(r"[^\\{~]*")
_OPERATORS = frozenset(["&&", "||", "|", "|&", ";", "&", "!"])
_FLAT = frozenset(["list", "pipeline", "negated_command", "redirected_statement"])
_RESERVED = ("{", "}", "if", "then", "else", "fi", "for", "while", "do", "done", "case", "esac")
_LEADS: tuple[list[str], ...] = ([], ["time"])
_SKIPPED = frozenset(["comment", "variable_name", "word"])
_EXPANSIONS = frozenset(["simple_expansion", "expansion", "arithmetic_expansion"])
_SUBSTITUTIONS = frozenset(["command_substitution", "process_substitution"])
_MOST_HEREDOCS, _SHORT = 200, 300


class Unreadable(Exception):
    """It is no bash that the parser knows, or is too long to follow."""


def parse(text: str) -> Script:
    """Raises `Unreadable`."""
    return (_parse if len(text) < _SHORT else _parse.__wrapped__)(text)


@functools.lru_cache(maxsize=256)
def _parse(text: str) -> Script:
    """Agents type the same few commands again and again. Nothing changes a tree once it is made."""
    return plain_script(text) or _SyntaxReader(text).script()


def unescaped(text: str) -> str:
    """As `$'…'`, `printf` and `echo -e` read it."""

    def meaning(found: re.Match[str]) -> str:
        code = found[1]
        if code[0] in "01234567" or (code[0] == "x" and code[1:]):
            return chr(int(code[1:], 16) if code[0] == "x" else int(code, 8)).replace("\0", "")
        return _C_ESCAPES.get(code, found[0])

    return _C_ESCAPE.sub(meaning, text)


@dataclass
class _SyntaxReader:
    text: str
    data: bytes = b""
    heredocs: list[Word] = field(default_factory=list)

    def script(self) -> Script:
        self.data = self.text.encode(errors="replace")
        root, at = syntax_tree(self.data), 0
        while found := _HEREDOC.search(self.data, at):
            node, at = root.descendant_for_byte_range(found.start(), found.start() + 2), found.end()
            in_sum = node and node.parent and node.parent.type == "binary_expression"
            if node and node.type in ("<<", "<<-") and not in_sum:
                self._lift(found)
                root, at = syntax_tree(self.data), found.start()
        if root.has_error:
            raise Unreadable
        return self._block(root.children)

    def _lift(self, found: re.Match[bytes]) -> None:
        """Take a here-document out, and leave a plain redirection in its place."""
        data, mark = self.data, re.sub(rb"""['"\\]""", b"", found[2])
        line_end = _LINE_END.search(data, found.end())
        if line_end is None or len(self.heredocs) > _MOST_HEREDOCS:
            raise Unreadable
        tabs = rb"\t*" if found[1] else b""
        closing = re.compile(rb"(?m)^%s%s(?:\n|\Z|(?=\)))" % (tabs, re.escape(mark)))
        end = closing.search(data, line_end.end())
        body = data[line_end.end() : end.start() if end else None].decode(errors="replace")
        body = re.sub(r"(?m)^\t+", "", body) if found[1] else body
        name = b"< __heredoc_%d__" % len(self.heredocs)
        self.heredocs.append(_heredoc(body) if mark == found[2] else (Part("text", body, True),))
        rest = data[end.end() :] if end else b""
        self.data = data[: found.start()] + name + data[found.end() : line_end.end()] + rest

    def _text(self, node: Node) -> str:
        return self.data[node.start_byte : node.end_byte].decode(errors="replace")

    def _block(self, nodes: Iterable[Node]) -> Script:
        tokens: list[Statement | str] = []
        for node in nodes:
            if tokens and not isinstance(tokens[-1], str) and node.type not in _OPERATORS:
                tokens.append(";")
            self._flatten(node, tokens)
        script: Script = []
        joint, negated, piped = ";", False, False
        for token in tokens:
            if not isinstance(token, str):
                if piped:
                    script[-1].links[-1][1].members.append(token)
                    piped = False
                    continue
                if joint == ";":
                    script.append(Chain([]))
                script[-1].links.append((joint, Pipeline([token], negated)))
                joint, negated = ";", False
            elif token in ("|", "|&"):
                piped = True
                if token == "|&":
                    script[-1].links[-1][1].members[-1].redirects.append(Redirect(2, ">&", "1"))
            elif token == "!":
                negated = not negated
            elif token == "&" and script:
                script[-1].background = True
            elif token != ";":
                joint = token
        return script

    def _flatten(self, node: Node, tokens: list[Statement | str]) -> None:
        kind = node.type
        if kind == "command":
            self._command(node, tokens)
        elif kind in _OPERATORS:
            tokens.append(kind)
        elif kind in _FLAT:
            for child in node.children:
                self._flatten(child, tokens)
        elif kind.endswith("_redirect"):
            if not tokens or isinstance(tokens[-1], str):
                tokens.append(Simple())
            assert not isinstance(tokens[-1], str)
            self._redirect(node, tokens[-1])
        elif node.is_named and kind not in _SKIPPED:
            tokens.append(self._compound(node))

    def _command(self, node: Node, tokens: list[Statement | str]) -> None:
        tokens.append(command := Simple())
        end, after_word = node.start_byte, False
        for child in node.children:
            kind, start = child.type, child.start_byte
            gap = self.data[end:start]
            # The parser sometimes takes the next line for more arguments.
            if gap != b" " and _LINE_END.search(gap):
                tokens += [";", command := Simple()]
            end = child.end_byte
            if kind == "variable_assignment" and not command.words:
                command.assignments.append(self._assignment(child))
            elif kind.endswith("_redirect"):
                self._redirect(child, command)
            elif kind == "subshell" and command.words == ["time"]:
                tokens[-1] = self._compound(child)
            elif after_word and gap in (b"", b"\\\n") and command.words:
                command.words[-1] = _parts(command.words[-1]) + _parts(self._word(child))
            elif kind != "comment":
                command.words.append(self._word(child))
            after_word = not kind.endswith(("_redirect", "_assignment"))
            # After `!` or `time`, the parser takes a compound command for words.
            if (
                command.words[-1:]
                and command.words[-1] in _RESERVED
                and command.words[:-1] in _LEADS
            ):
                raise Unreadable

    def _assignment(self, node: Node) -> tuple[str, Word]:
        name, value = node.children[0], node.child_by_field_name("value")
        word = self._word(value) if value else ""
        if node.children[1].type == "+=":
            word = (Part("variable", self._text(name), True), *_parts(word))
        return self._text(name).partition("[")[0], word

    def _redirect(self, node: Node, statement: Statement) -> None:
        if node.type == "heredoc_redirect":
            raise Unreadable
        children = node.children
        number = self._text(children.pop(0)) if children[0].type == "file_descriptor" else ""
        operator = children[0].type
        target = self._word(children[1]) if children[1:] else "-"
        if operator == "<<<":
            target = (*_parts(target), Part("text", "\n", True))
        elif isinstance(target, str) and (lifted := _LIFTED.fullmatch(target)):
            operator, target = "<<<", self.heredocs[int(lifted[1])]
        descriptor = int(number) if number.isdecimal() else int(operator[0] != "<")
        statement.redirects.append(Redirect(descriptor, operator, target))
        if isinstance(statement, Simple):
            # The parser skips a lone `-` before a numbered redirection, as in `cd - 2>&1`.
            before = node.prev_sibling
            skipped = self.data[before.end_byte : node.start_byte].split() if before else []
            statement.words += ["-"] * (skipped == [b"-"])
            statement.words += map(self._word, children[2:])

    def _compound(self, node: Node) -> Statement:
        kind, children = node.type, node.children
        if kind == "variable_assignment":
            return Simple(assignments=[self._assignment(node)])
        if kind in ("variable_assignments", "declaration_command"):
            given = [self._assignment(c) for c in children if c.type == "variable_assignment"]
            return Simple(["export"] if kind == "declaration_command" else [], given)
        if kind == "unset_command":
            return Simple(["unset", *map(self._text, children[1:])])
        if kind == "test_command" or children[0].type == "((":
            return Simple(["[", (self._opaque(node),)])
        if kind in ("subshell", "compound_statement"):
            return Group(self._block(children), kind == "subshell")
        if kind == "function_definition":
            name = next(child for child in children if child.type == "word")
            return Function(self._text(name), self._block(children))
        if kind == "if_statement":
            clauses = [c for c in children if c.type in ("elif_clause", "else_clause")]
            own = [child for child in children if child not in clauses]
            return Branches(
                [self._clause(nodes) for nodes in (own, *(c.children for c in clauses))]
            )
        if kind == "case_statement":
            # Which pattern fits is not worked out: each is a test that may go either way.
            test = [Chain([(";", Pipeline([Simple(["[", (self._opaque(children[1]),)])]))])]
            items = [child.children for child in children if child.type == "case_item"]
            bodies = [nodes[[n.type for n in nodes].index(")") + 1 :] for nodes in items]
            return Branches([(test, self._block(body)) for body in bodies])
        body = node.child_by_field_name("body")
        if body is None:
            raise Unreadable
        if kind == "while_statement":
            condition = self._block(node.children_by_field_name("condition"))
            return ShellLoop(
                self._block(body.children), condition, until=children[0].type == "until"
            )
        values = [self._word(value) for value in node.children_by_field_name("value")]
        variable = self._text(children[1]) if kind == "for_statement" else ""
        return ShellLoop(
            self._block(body.children), None, variable, values or [(Part("variable", "@"),)]
        )

    def _clause(self, nodes: list[Node]) -> tuple[Script, Script]:
        at = next((n for n, node in enumerate(nodes) if node.type == "then"), 0)
        return self._block(nodes[:at]), self._block(nodes[at:])

    def _word(self, node: Node) -> Word:
        kind = node.type
        if kind == "command_name":
            return self._word(node.children[0])
        if kind == "concatenation":
            return tuple(part for child in node.children for part in _parts(self._word(child)))
        if kind == "string":
            return self._quoted(node, node.start_byte + 1, node.end_byte - 1, _ESCAPED_IN_QUOTES)
        if kind in _EXPANSIONS or kind in _SUBSTITUTIONS or kind == "array":
            return (self._expansion(node, False),)
        text = self._text(node)
        if text == "{" and node.parent and node.parent.type != "concatenation":
            return text
        if kind == "raw_string":
            return (Part("text", text[1:-1], True),)
        if kind == "ansi_c_string":
            return (Part("text", unescaped(text[2:-1]), True),)
        if _PLAIN.fullmatch(text):
            return text
        pieces = enumerate(_ESCAPED.split(text.replace("\\\n", "")))
        return tuple(Part("text", piece, bool(n % 2)) for n, piece in pieces if piece)

    def _quoted(self, node: Node, at: int, end: int, escapes: re.Pattern[str]) -> tuple[Part, ...]:
        def text(stop: int) -> Part:
            written = self.data[at:stop].decode(errors="replace")
            return Part("text", escapes.sub(r"\1", written) if "\\" in written else written, True)

        parts = []
        for child in node.named_children:
            if child.type in _EXPANSIONS or child.type in _SUBSTITUTIONS:
                # The parser may count the blanks before it as its own.
                raw = self.data[child.start_byte : child.end_byte]
                parts += [text(child.end_byte - len(raw.lstrip())), self._expansion(child, True)]
                at = child.end_byte
        return (*parts, text(end))

    def _expansion(self, node: Node, quoted: bool) -> Part:
        if node.type in _SUBSTITUTIONS:
            kind: Literal["output", "unknown"]
            kind = "output" if node.type == "command_substitution" else "unknown"
            return Part(kind, "", quoted, self._block(node.children))
        if name := re.fullmatch(r"\$(?:(\w+|[?@*])|\{(\w+|[?@*])\})", self._text(node).lstrip()):
            return Part("variable", name[1] or name[2], quoted)
        return self._opaque(node)

    def _opaque(self, node: Node) -> Part:
        """Its value is not worked out, but the commands in it still run, or may."""
        script: Script = []
        left = [node]
        while left:
            if (inner := left.pop()).type in _SUBSTITUTIONS:
                script += self._block(inner.children)
            else:
                left += reversed(inner.children)
        if not script:
            return Part("unknown", "", True)
        test = [Chain([(";", Pipeline([Simple(["["])]))])]
        return Part("unknown", "", True, [Chain([(";", Pipeline([Branches([(test, script)])]))])])


def _parts(word: Word) -> tuple[Part, ...]:
    return (Part("text", word),) if isinstance(word, str) else word


def _heredoc(body: str) -> Word:
    """One whose mark has no quotes: variables and substitutions in it are expanded."""
    if "$" not in body and "`" not in body:
        return (Part("text", _ESCAPED_IN_HEREDOC.sub(r"\1", body), True),)
    # As a string, the parser reads it without fault. Only quotes mean something else there.
    parts = re.split(r'(\$\([^()]*\)|\\[^"]|\\?")', body)
    text = "".join({'"': '\\"', '\\"': '\\\\\\"'}.get(part, part) for part in parts)
    try:
        command = parse(f': "{text}"')[0].links[0][1].members[0]
    except Unreadable:
        return (Part("text", body, True), Part("unknown", "", True))
    assert isinstance(command, Simple)
    return command.words[1]
