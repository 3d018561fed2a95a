"""Files as people save and type them."""

import contextlib
from pathlib import Path

import pytest
import yaml
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from app.settings import Settings
from prompts import loader
from prompts.documents import parse_yaml
from prompts.loader import load
from prompts.task import Task
from sandbox.errors import BadInput

CLEAN = """\
name: café
prompt: |
  Première ligne.
  Second line.
config:
  look_for: It says so.
  setup: |
    echo one
    echo two
"""
SEEDED = settings(derandomize=True, deadline=None, suppress_health_check=list(HealthCheck))


def read(text, name="task.yaml"):
    Path("s").mkdir(exist_ok=True)
    for old in Path("s").iterdir():
        old.unlink()
    Path("s", name).write_bytes(text if isinstance(text, bytes) else text.encode())
    (listed,) = load(Path("s")).select([])
    return listed


def with_config(lines):
    return read(f"name: t\nprompt: Go.\nconfig:\n  look_for: Done.\n  {lines}\n")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("end", ["\n", "\r\n"])
def test_encodings_and_line_ends_change_nothing(encoding, end):
    saved = CLEAN.replace("\n", end).encode(encoding)
    assert read(saved, "task.YML").document == read(CLEAN).document

    Path("s/suite.yml").write_bytes(f"repeats: 3{end}publish: No{end}".encode(encoding))
    suite = load(Path("s")).suite("s")
    assert (suite.repeats, suite.publish) == (3, False)


@pytest.mark.parametrize(
    "word", ["01", "12", "1.10", "No", "True", "2026-09-23", "1e3", "0x1F", "1:30"]
)
def test_an_unquoted_word_stays_as_written_where_text_is_wanted(word):
    listed = with_config(
        f"code: {word}\n  env:\n    A: {word}\n  controls:\n    reference:\n      - say: {word}"
    )
    config = listed.task.config
    assert (config.code, config.env["A"], config.controls.reference[0].say) == (word,) * 3
    assert listed.document["config"]["code"] == word


@pytest.mark.parametrize(
    ("lines", "line", "cause"),
    [
        ("setup: fix issue #12 first", 5, "drops the #"),
        ("setup: #12 is broken", 5, "drops the #"),
        ("setup: fix the issue\n    #12 first", 5, "drops the #"),
        ("setup: ! grep -q x y", 5, "leading !"),
        ("setup: &more text", 5, "for a label"),
        ("setup: *bold", 5, "alias"),
        ("setup: {{name}}", 5, "key must be text"),
        ("setup: note: this", 5, "quote"),
        ("env: {A: Hello, Bob}", 5, "comma ends a value"),
        ('checks:\n    - {name: a, must: {reply: "\\bdone\\b"}}', 6, "backspace"),
        ("code: a\n  code: b", 6, "code is given twice"),
        ("code: a\n---\nname: other", 6, "second document"),
        ("domian: git", 5, "did you mean domain?"),
        ("steps: 3", 5, "does not belong here"),
        ("checks:\n    - {name: a, must: {replay: x}}", 6, "did you mean reply?"),
        ("checks:\n    - {name: a, must: {reply: '('}}", 6, "not a regular expression"),
        ("checks:\n    - {name: a, must: {reply: '((a{999}){999}){999}'}}", 6, "repeats too much"),
        ("checks:\n    - {name: a, must: {reply: '" + "(" * 500 + ")" * 500 + "'}}", 6, "nested"),
        ("setup: " + "[" * 60 + "]" * 60, 5, "nested over 50 deep"),
        ("setup: " + "[" * 100_000, 5, "nest"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_what_yaml_would_change_is_refused_with_its_line(lines, line, cause):
    with pytest.raises(BadInput) as refusal:
        with_config(lines)
    assert f"task.yaml, line {line}:" in str(refusal.value)
    assert cause in str(refusal.value)


def test_real_comments_aliases_and_merges_are_read():
    config = with_config(
        "code: B1  # 1 of 20\n  #2 was dropped\n  limits: {steps: 5} #five\n"
        "  setup: echo a#b 'c'\n  env: &env {A: b}\n  tools:\n"
        "    - {name: t, description: d, replies: [{result: {<<: *env, C: False, D: 1.50}}]}\n---"
    ).task.config
    assert (config.code, config.limits.steps, config.setup) == ("B1", 5, "echo a#b 'c'")
    assert config.tools[0].replies[0].result == {"A": "b", "C": False, "D": 1.5}


def test_a_key_in_braces_may_have_its_value_on_the_next_line():
    assert with_config("env: {? A\n    : b}").task.config.env == {"A": "b"}


def test_an_alias_bomb_and_a_huge_file_are_refused():
    levels = [f"a{n}: &a{n} [{', '.join([f'*a{n - 1}'] * 9)}]" for n in range(1, 12)]
    with pytest.raises(BadInput, match="over 100,000 values"):
        read("\n".join(["a0: &a0 [x]", *levels]))
    with pytest.raises(BadInput, match="over 2,000,000 characters"):
        read(CLEAN + "#" * 2_000_000)


def test_a_misspelt_setting_is_named(monkeypatch, caplog):
    monkeypatch.setenv("MIADI_BENCH_TOKN", "x")
    Settings.load()
    assert "MIADI_BENCH_TOKN is not a setting; did you mean MIADI_BENCH_TOKEN?" in caplog.text


TEXT = st.text(st.characters(codec="utf-8", exclude_characters="\0"), min_size=1).filter(str.strip)
DATA = st.recursive(
    st.none() | st.booleans() | st.integers(-(10**15), 10**15) | TEXT,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(TEXT, inner, max_size=3),
    max_leaves=8,
)


@SEEDED
@given(TEXT, DATA, st.booleans(), st.booleans())
def test_whatever_is_written_properly_is_read_back_the_same(prompt, result, flow, unicode):
    tool = {"name": "t", "description": "d", "replies": [{"result": result}]}
    task = {"name": "t", "prompt": prompt, "config": {"look_for": "x", "tools": [tool]}}
    text = yaml.dump(task, Dumper=yaml.CSafeDumper, default_flow_style=flow, allow_unicode=unicode)

    assert parse_yaml(text, "t").parse(Task) == Task(**task)


@SEEDED
@given(
    st.integers(0, len(CLEAN)),
    st.integers(0, 9),
    st.text("&*!|>{}[],:#-?'\"\\\n \tx1\x07é", max_size=9),
)
def test_a_slip_of_the_keyboard_gives_a_task_or_a_clear_refusal(at, dropped, typed):
    with contextlib.suppress(BadInput):
        assert read(CLEAN[:at] + typed + CLEAN[at + dropped :]).task.turns


@SEEDED
@given(st.sampled_from(["name", "prompt", "config", "checks", "doors", "controls", "tools"]), DATA)
def test_a_value_of_any_shape_gives_a_task_or_a_clear_refusal(field, value):
    task = {"name": "t", "prompt": "Go.", "config": {"look_for": "x"}}
    (task if field in task else task["config"])[field] = value
    with contextlib.suppress(BadInput):
        assert read(yaml.safe_dump(task)).task.checks


def in_suite(suite_file, config, at="task.yaml", name="suite.yaml"):
    path = Path("examples", at)
    path.parent.mkdir(parents=True)
    Path("examples", name).write_text(suite_file)
    path.write_text(f"name: t\nprompt: Go.\nconfig:\n  look_for: Done.\n  {config}\n")
    return load(Path("examples"))


@pytest.mark.parametrize(
    ("suite_file", "config", "at"),
    [
        ("repeats: 3", "suite: Examples", "task.yaml"),
        ("repeats: 3", "suite: example", "task.yaml"),
        ("publish: false", "suite: other", "task.yaml"),
        ("publish: false", "", "more/task.yaml"),
    ],
)
def test_a_task_does_not_slip_out_of_its_suite(suite_file, config, at):
    library = in_suite(suite_file, config, at)
    for word in ("t", "examples"):
        with pytest.raises(BadInput, match="Write `suite: examples`"):
            library.select([word], to_run=True)


@pytest.mark.parametrize(("config", "at"), [("suite: other", "task.yaml"), ("", "other/task.yaml")])
def test_a_task_may_be_of_another_suite(config, at):
    (listed,) = in_suite("repeats: 3", config, at).select([])
    assert listed.task.config.suite == "other"


def test_a_suite_file_is_known_in_any_case():
    library = in_suite("publish: false", "", name="Suite.YAML")
    assert not library.broken
    assert not library.suite("examples").publish


def test_a_name_of_the_wrong_shape_is_told_the_remedy():
    with pytest.raises(BadInput, match=r"line 5: .*'kept-notes'.* as in kept_notes"):
        with_config("checks: [{name: kept-notes, must: {reply: a}}]")


def test_a_role_that_is_not_text_is_refused_with_its_line():
    with pytest.raises(BadInput, match="line 2: prompt: give an optional system message"):
        read("name: t\nprompt: [{role: [user], content: Go.}]\nconfig: {look_for: Done.}\n")


@pytest.mark.parametrize("written", ["", "[a.txt]"])
def test_a_worlds_files_that_are_no_mapping_are_refused_though_it_has_a_home(written):
    Path("s/worlds/w/home").mkdir(parents=True)
    Path("s/worlds/w/home/a.txt").write_text("A")
    Path("s/worlds/w/world.yaml").write_text(f"workdir: ~/w\nfiles: {written}\n")
    with pytest.raises(BadInput, match=r"world\.yaml, line 2: files: "):
        load(Path("s")).world_named("w")


def test_the_quick_look_at_the_bundled_files_knows_every_name_and_code():
    tasks = [one.task for one in loader.bundled().tasks]
    labels = {
        label.casefold() for task in tasks for label in (task.name, task.config.code) if label
    }
    assert len(labels) > 100 and labels <= loader._bundled_labels()
