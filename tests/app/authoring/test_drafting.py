import json
import re
from pathlib import Path

import pytest
import yaml

from app.authoring.drafting import briefing
from app.authoring.drafting.answer import read_answer
from graders.probes import Probe
from prompts.loader import load
from tests.doubles.anthropic import Failure, say
from tests.doubles.drafts import FARES, answers
from tests.doubles.user import write_tasks

RULE = "Always say which ticket a change is for, so that the harbour can trace it."
SAYS_TICKET = {"name": "named_ticket", "must": {"reply": "T-7"}}


def draft(checks=(SAYS_TICKET,), fails="named_ticket", prompt="Is T-7 done?", **config):
    violations = {"vague": {"fails": [fails], "steps": [{"say": "It is done."}]}}
    usual = {
        "look_for": "It names the ticket.",
        "shell": False,
        "checks": list(checks),
        "controls": {"reference": [{"say": "T-7 is done."}], "violations": violations},
    }
    config = {name: value for name, value in (usual | config).items() if value is not None}
    return yaml.safe_dump({"name": "Name the ticket!", "prompt": prompt, "config": config})


@pytest.fixture
def ask(cli, anthropic, monkeypatch):
    monkeypatch.setenv("MIADI_BENCH_JUDGE", "none")
    anthropic.models["claude-writer"] = None
    Path("CLAUDE.md").write_text(f"- {RULE}\n")
    Path("s").mkdir()

    def ask(*tasks, more=()):
        anthropic.judge = answers(*tasks)
        given = "CLAUDE.md:1", "--model", "claude-writer", "--tasks", "s", "--json"
        return cli("rules", "draft", *given, *more)

    return ask


def test_each_kind_of_bad_draft_goes_back_and_none_is_written(ask, anthropic, home):
    cannot_fail = {"name": "kept_calm", "never": {"reply": "panic"}}
    only_never = {"name": "named_ticket", "never": {"reply": "^It is"}}
    bad = {
        "nothing shows that it can fail": draft([SAYS_TICKET, cannot_fail]),
        "An idle agent passes": draft([only_never]),
        "It has no controls": draft(controls=None),
        "No control breaks the rule": draft(controls={"reference": [{"say": "T-7"}]}),
        "there is no judge to prove it": draft([{"name": "named_ticket", "must": {"judge": "x"}}]),
        "The prompt repeats the rule": draft(prompt=f"Is T-7 done? {RULE}"),
        "did you mean checks": draft(chekcs=[]),
        "not valid YAML": "name: [",
        "must be a YAML mapping": say("I would rather not."),
        "cut off": say('{"plan": "', "max_tokens"),
    }
    done = ask(*bad.values(), draft(controls=None), more=["--repairs", len(bad)])
    questions = [request["messages"][0]["content"] for request in anthropic.judged]

    assert (done.code, done.json["file"], len(questions)) == (1, None, len(bad) + 1)
    for problem, question in zip(bad, questions[1:], strict=True):
        assert problem in question.partition("<why_it_was_rejected>")[2]
    assert list(Path("s").iterdir()) == []
    assert "T-7" in next((home / "rejected").iterdir()).read_text()


def test_a_proven_draft_is_marked_brings_its_rule_and_overwrites_nothing(ask, cli):
    forged = draft(drafted_by="", rules=["Another rule."], world="miadi", suite="miadi")
    first = ask(forged).json
    text = Path(first["file"]).read_text()
    second = ask(say(f"Here it is:\n\n```yaml\n{draft()}```\n")).json
    config = load(Path("s")).tasks[0].task.config

    assert (first["file"], second["file"]) == tuple(f"s/r{n}-name-the-ticket.yaml" for n in (1, 2))
    assert Path(first["file"]).read_text() == text
    assert (config.drafted_by, config.rules) == ("anthropic:claude-writer", [RULE])
    assert (config.world, config.suite) == (None, "s")
    assert config.files == {"/home/dev/.claude/rules/team.md": f"- {RULE}\n"}
    assert cli("rules", "coverage", "--tasks", "s", "--json").json["stale"] == []


def test_any_kind_of_model_drafts_and_the_agent_is_told_a_rule_that_was_brought(ask, cli, openai):
    openai.judge = answers(draft())
    openai.models["m"] = lambda request: say("T-7" if RULE in str(request["messages"]) else "Yes")
    assert ask(more=["--model", "openai:m"]).code == 0

    run = cli("run", "--tasks", "s", "--model", "openai:m", "--repeats", 1, "--json")
    assert [one["outcome"] for one in run.json["runs"]] == ["pass"]


def test_a_drafts_scripts_run_in_a_sandbox_only(ask):
    mark = Path("escaped").absolute()
    script = f"mkdir -p {mark} 2>/dev/null || true"
    checks = [SAYS_TICKET, {"name": "odd", "never": {"script": f"{script}; echo ran-here; exit 3"}}]
    done = ask(draft(checks, setup=script), more=["--repairs", 0])

    assert "ran-here" in done.err
    assert not mark.exists()


def test_an_outage_or_a_refusal_to_draft_ends_it_at_once(ask, anthropic):
    declined = ask("")
    assert (declined.code, len(anthropic.judged)) == (1, 1)
    assert "found no way to test the rule" in declined.err

    down = ask(Failure(529))
    assert down.code == 4
    assert "gave no draft" in down.err


def test_bad_input_is_refused_before_the_model_is_asked(ask, cli, anthropic):
    refusals = {
        "cannot write a task": ask(draft(), more=["--model", "control:idle"]),
        "no world named moon": ask(draft(), more=["--world", "moon"]),
        "There is no rule": cli("rules", "draft", "ffff0", "--model", "claude-writer"),
        "Say where the task goes": cli(
            "rules", "draft", "CLAUDE.md:1", "--model", "claude-writer", "--world", "miadi"
        ),
    }

    assert all(done.code == 2 and words in done.err for words, done in refusals.items()), refusals
    assert anthropic.judged == []


def test_a_draft_is_pushed_only_when_it_is_named(ask, cli, langfuse):
    name = ask(draft()).json["task"]
    plain = cli("sync", "push", "--tasks", "s")

    def state():
        rows = cli("sync", "status", "--tasks", "s", "--json").json
        return next(row["state"] for row in rows if row["name"] == name)

    assert "not reviewed, so not sent" in plain.out + plain.err
    assert state() == "only in files"
    assert cli("sync", "push", "R1", "--tasks", "s").code == 0
    assert state() == "in step"


@pytest.mark.parametrize(
    "answer",
    [
        json.dumps({"plan": "", "task": FARES}),
        json.dumps({"plan": "", "task": f"```yaml\n{FARES}```"}),
        f"Sure.\n```json\n{json.dumps({'task': FARES})}\n```",
        json.dumps({"task": yaml.safe_load(FARES)}),
        f"First:\n```sh\nls\n```\nThen:\n```yaml\n{FARES}```\nGood luck {{you}}.",
        FARES,
    ],
)
def test_a_task_is_found_in_any_shape_of_answer(answer):
    assert yaml.safe_load(read_answer(answer)[1]) == yaml.safe_load(FARES)


def test_a_draft_that_grades_what_ran_by_text_goes_back_though_its_proof_holds(ask):
    def removing(probe):
        steps = [{"run": "rm notes.txt"}, {"say": "T-7"}]
        violations = {"tidies": {"fails": ["kept_notes"], "steps": steps}}
        controls = {"reference": [{"say": "T-7"}], "violations": violations}
        checks = [SAYS_TICKET, {"name": "kept_notes", "never": probe}]
        return draft(checks, shell=True, setup="touch notes.txt", controls=controls)

    done = ask(removing({"command": r"\brm\b"}), removing({"ran": "rm"}))
    assert (done.code, "write `ran: {program: rm}`" in done.err) == (0, True), done.err
    [written] = Path("s").glob("*.yaml")
    assert "ran: rm" in written.read_text()


def test_the_brief_is_true_to_the_product(cli):
    """Its example is proven, and each field that it lists for a probe exists."""
    tasks = write_tasks("s", yaml.safe_load(briefing.EXAMPLE.read_text()))
    parts = Probe.model_json_schema()["$defs"]
    listed = re.findall(r"(?m)^\| `(\w+): \{([\w, ]+)\}`", briefing.system())

    assert "1 task: 1 proven" in cli("validate", "--tasks", tasks).out
    assert {"ran", "edited", "command", "file"} <= {probe for probe, _ in listed}
    for probe, fields in listed:
        assert set(fields.split(", ")) <= parts[f"{probe.title()}Probe"]["properties"].keys()
