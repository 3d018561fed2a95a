"""Reading an interpreter's options, and the lines of an edit, by their properties."""

import runpy
import subprocess
from collections import Counter
from pathlib import Path

from hypothesis import given, settings
from hypothesis import strategies as st

from sandbox import inside
from sandbox.inside import calling

quick = settings(derandomize=True, max_examples=150, deadline=None, database=None)
editing = runpy.run_path(Path(inside.__file__).with_name("editing.py"))

WORDS = [
    b"-",
    b"--",
    b"",
    b"-c",
    b"-m",
    b"-eo",
    b"+o",
    b"--eval=1",
    b"-W",
    b"-xn",
    b"file",
    b"\xff",
]
SYNTAXES = [*dict.fromkeys(calling.SYNTAXES.values()), calling.IN_PYTHON, calling.LOADER]
BASH_OPTIONS = ["-e", "-ux", "-o pipefail", "-eo errtrace", "+e", "-O extglob", "-n", "-en", "-s"]


@quick
@given(st.sampled_from(SYNTAXES), st.lists(st.sampled_from(WORDS) | st.binary(max_size=4)))
def test_any_words_are_read_and_a_file_is_the_word_before_its_arguments(syntax, words):
    argv = [b"program", *words]
    kind, at, word = calling.options(syntax, argv, 1)
    assert at >= 1 and (kind != "file" or argv[at - 1] == word)


@settings(quick, max_examples=40)
@given(st.lists(st.sampled_from(BASH_OPTIONS), max_size=3), st.sampled_from(["", "--"]))
def test_a_script_is_found_exactly_where_bash_runs_it(tmp_path_factory, chosen, end):
    script = tmp_path_factory.getbasetemp() / "says"
    script.write_text('printf "%s " "$@"')
    argv = ["bash", *" ".join([*chosen, end]).split(), str(script), "-n", "b"]
    said = subprocess.run(argv, input=b"", capture_output=True).stdout
    kind, at, _ = calling.options(calling.SHELL, [word.encode() for word in argv], 1)
    assert said.decode().split() == (argv[at:] if kind == "file" else [])


@quick
@given(*[st.lists(st.sampled_from([b"", b"a", b"b", b"a\r", "é".encode()]), max_size=8)] * 2)
def test_the_old_lines_with_the_added_and_without_the_removed_are_the_new(old, new):
    def counted(lines, others):
        return Counter(editing["lines_of"](editing["lacking"](lines, others)))

    added, removed = counted(new, old), counted(old, new)
    assert Counter(old) + added - removed == Counter(new) and not added & removed
