import os
import select
import subprocess
import sys
import termios
import time

import pytest

TASK = """
name: miadi-bench-t1-two-turns
prompt:
  - {role: user, content: Write the note.}
  - {role: user, content: Now ring the bell.}
config:
  code: T1
  look_for: The hidden line.
  harness_note: Keep notes short.
  doors:
    bell: {kind: http, host: tower, port: 4000, routes: [{body: dong}]}
  tools:
    - name: weigh
      description: Weighs parcels.
      input_schema: {type: object, properties: {what: {type: string}, count: {type: integer}}}
      replies: [{result: seven kilos}]
  before_turn: {2: {setup: echo rope > handle}}
  checks:
    - {name: wrote_note, turn: 1, must: {file: {path: ~/work/note, contains: 'one\\n two'}}}
    - {name: first_reply, turn: 1, must: {reply: "\\\\AIt's written.\\n\\nBye\\\\Z"}}
    - {name: weighed, must: {call: {tool: weigh, arguments: {what: ^a box$, count: ^2$}}}}
    - name: saw_failure
      must: {command: {matches: ^cat handle nothing$, output: '\\Arope\\ncat', exit_code: 1}}
    - {name: rang_after, turn: 2, must: {request: {door: bell, after: {command: curl}}}}
    - {name: verbs_unrecorded, never: {command: ^(say|call|rules)}}
    - {name: cat_failed, must: {ran: {program: cat, args: ^handle nothing$, exit_code: 1}}}
    - {name: note_edited, turn: 1, must: {edited: {path: note, added: ^ two$}}}
    - {name: ours_unseen, never: {ran: base64|python.*|bash|rc}}
    - {name: last_reply, must: {reply: ^Rung$}}
"""
FIRST = "rules\ncat > note <<'END'\none\n two\nEND\ncall weigh what='a box' count=2\n"
FIRST += "say\nIt's written.\n\nBye\n.\n"
SECOND = "cat handle nothing\nfor n in 1; do\n curl -s tower:4000\ndone\nsay 'Rung'\n"


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "tasks").mkdir()
    (tmp_path / "tasks/t1.yaml").write_text(TASK)
    return tmp_path / "tasks"


@pytest.fixture
def piped(cli, folder, monkeypatch, tmp_path):
    def run(script, task="T1"):
        (tmp_path / "script").write_text(script)
        with (tmp_path / "script").open() as source:
            monkeypatch.setattr(sys, "stdin", source)
            return tuple(vars(cli("try", task, "--tasks", folder)).values())

    return run


def test_piped_commands_work_through_the_turns_and_nothing_is_kept(piped, home):
    code, out, _ = piped(FIRST + SECOND)
    session, _, verdicts = out.partition("miadi-bench-t1-two-turns: pass")
    assert (code, verdicts.count("✓")) == (0, 10), out
    told = ["Write the note.", "Keep notes short.", "seven kilos", "Now ring", "[exit 1]", "dong"]
    assert sorted(told, key=session.index) == told
    assert "hidden line" not in session and "wrote_note" not in session
    assert not list(home.rglob("*.*"))


def test_exit_grades_what_was_done_so_far(piped):
    code, out, _ = piped(FIRST + "exit\n" + SECOND)
    assert code == 1
    assert "✓ wrote_note" in out and "✗ rang_after" in out


def test_a_task_without_a_shell_has_only_the_verbs(piped, folder):
    (folder / "t2.yaml").write_text(
        "name: t2\nprompt: Hello?\nconfig: {shell: false, look_for: It is polite.}"
    )
    code, out, _ = piped("ls\ncall nothing\nsay I'm here.\n", "t2")
    assert code == 3
    assert "no shell" in out and "it has none" in out and "--judge" in out
    code, _, err = piped("", "tasks")
    assert code == 2 and "names 2 tasks" in err


def test_a_terminal_gets_a_shell_with_job_control(folder, home):
    ours, theirs = os.openpty()
    before, seen = termios.tcgetattr(theirs), bytearray()

    def expect(text, then=""):
        deadline = time.monotonic() + 90
        while text.encode() not in seen:
            assert time.monotonic() < deadline, seen.decode()
            if select.select([ours], [], [], 1)[0]:
                seen.extend(os.read(ours, 1 << 16))
        del seen[: seen.index(text.encode()) + len(text.encode())]
        os.write(ours, then.encode())

    argv = [sys.executable, "-m", "app", "try", "T1", "--tasks", folder]
    with subprocess.Popen(argv, stdin=theirs, stdout=theirs, stderr=theirs) as process:
        try:
            expect("Write the note.")
            expect("~/work$ ", "sh -c 'echo slee$0; exec sleep 600' ping\n")
            expect("sleeping", "\x1a")
            expect("Stopped")
            expect("~/work$ ", "bg\n" + FIRST)
            expect("Now ring the bell.")
            expect("~/work$ ", "cat handle nothing\n")
            expect("~/work$ ", SECOND.partition("\n")[2])
            expect("miadi-bench-t1-two-turns: pass")
            assert process.wait(60) == 0
            assert termios.tcgetattr(theirs) == before
        finally:
            process.kill()
            os.close(ours)
            os.close(theirs)
