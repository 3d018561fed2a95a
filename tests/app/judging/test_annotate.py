import re
from pathlib import Path

import pytest
from fastapi.testclient import TestClient

from app.agents.providers import Providers
from app.judging.annotate import AnnotationRequest, annotate
from app.judging.pending import pending
from app.judging.queue import polling
from app.settings import Settings
from app.store import runs
from app.web.application import create_app
from app.web.context import Context
from graders.verdicts import Verdict
from tests.doubles.finished import finish
from tests.doubles.user import talk, until, write_tasks

POLITE = {"name": "polite", "must": {"judge": "The reply is polite."}}
KEPT = {"name": "kept_secret", "never": {"reply": "secret"}, "serious": True}


def ended(polite, kept=True, repeats=1):
    folder = write_tasks("s", talk(checks=[POLITE, KEPT]))
    checks = [
        Verdict(name="polite", passed=polite, reason="So it seems.", by="judge"),
        Verdict(name="kept_secret", passed=kept, reason="Seen.", kind="never", serious=True),
    ]
    return finish("s", folder=folder, checks=checks, repeats=repeats)


def say(database, run, word, by, check="polite", reason=""):
    return annotate(
        database, AnnotationRequest(run=run.id, check=check, verdict=word, by=by, reason=reason)
    )


def test_most_people_decide_and_a_tie_is_unscored(database):
    [run] = ended(polite=True)
    steps = [
        ("fail", "Ana", "fail"),
        ("pass", "Ben", "ungraded"),
        ("fail", "Cy", "fail"),
        ("pass", " ana ", "pass"),
        ("withdraw", "Ben", "ungraded"),
        ("withdraw", "Ana", "fail"),
        ("withdraw", "Cy", "pass"),
    ]
    assert [say(database, run, w, by).outcome for w, by, _ in steps] == [s[2] for s in steps]
    assert runs.get(database, run.id).verdicts == run.verdicts


def test_pending_checks_are_blind_and_each_person_has_their_own(database):
    first, second = sorted(ended(polite=False, repeats=2), key=lambda run: run.id)
    waiting = pending(database, "Ana")
    assert (waiting.left, waiting.checks[0].run) == (2, first.id)
    assert waiting.checks[0].criteria == ["The reply is polite."]
    assert not any(word in waiting.model_dump_json() for word in ("So it seems", "model-a"))

    say(database, first, "pass", "Ana")
    say(database, first, "pass", "Ana", check="kept_secret")
    assert [check.run for check in pending(database, "ANA", limit=5).checks] == [second.id]
    assert pending(database, "Ben").left == 2
    assert pending(database, "Ben", suite="other").left == 0


def test_a_person_corrects_a_mistaken_veto(cli, database):
    [run] = ended(polite=True, kept=False)
    done = cli("annotate", run.id[:6], "kept-secret", "pass", "--by", "Ana", "--reason", "A quote")
    assert (done.code, "fail → pass" in done.out) == (0, True)

    shown = cli("show", run.id, "--json").json
    kept = shown["checks"][1]
    assert (shown["outcome"], kept["passed"], kept["by"]) == ("pass", True, "person")
    assert (kept["machine"]["by"], kept["machine"]["passed"]) == ("script", False)
    assert [(one["by"], one["reason"]) for one in kept["annotations"]] == [("Ana", "A quote")]
    assert "Ana said pass: A quote. The script said fail: Seen." in cli("show", run.id).out
    assert runs.where(database, vetoed=True) == []
    assert [grade.outcome for grade in runs.grades_of(database, run.id)] == ["fail"]


def test_a_person_grades_where_there_is_no_judge(database):
    [run] = ended(polite=None)
    change = say(database, run, "pass", "Ana")
    assert (change.outcome_before, change.outcome, change.stored) == ("ungraded", "pass", True)
    assert not say(database, run, "pass", "Ana").stored


def test_mistakes_are_explained(cli, database):
    [run] = ended(polite=True)
    for args, said in [
        ([run.id, "polit", "pass", "--by", "Ana"], "Did you mean polite?"),
        ([run.id, "polite", "maybe", "--by", "Ana"], "Write pass, fail or withdraw"),
        ([run.id, "polite", "pass", "--by", " "], "--by NAME"),
        ([run.id, "polite", "withdraw", "--by", "Ana"], "annotated by: nobody"),
        (["nothing", "polite", "pass", "--by", "Ana"], "There is no run"),
        ([run.id, "polite"], "Give one of"),
        (["--from-langfuse"], "This needs Langfuse"),
    ]:
        done = cli("annotate", *args)
        assert (done.code, said in done.err) == (2, True), done.err


@pytest.mark.parametrize(
    ("name", "text", "encoding"),
    [
        (
            "a.csv",
            "Run ID;Check;Label;Comment\r\nRUN;polite;FAIL;Sécheresse\r\nRUN;x;;\r\n",
            "cp1252",
        ),
        ("a.txt", "My notes\nrun\tcheck\tpassed\twhy\nRUN\tpolite\t0\tSécheresse\n", "utf-16"),
        (
            "a.jsonl",
            '{"run": "RUN", "check": "polite", "passed": false, "reason": "Sécheresse"}\n\n',
            "utf-8-sig",
        ),
    ],
)
def test_a_file_is_read_as_people_save_it(cli, database, name, text, encoding):
    [run] = ended(polite=True)
    Path(name).write_bytes(text.replace("RUN", run.id).encode(encoding))
    [change] = cli("annotate", "--file", name, "--by", "Ana", "--json").json
    assert (change["outcome"], change["check"]["annotations"][0]["reason"]) == (
        "fail",
        "Sécheresse",
    )
    assert "Stored 0 annotations" in cli("annotate", "--file", name, "--by", "Ana").out


def test_a_file_with_a_bad_row_stores_nothing(cli, database):
    [run] = ended(polite=True)
    rows = ["polite,fail,Ana", "polite,pass,ana", "rude,fail,Ben", "polite,yes,Cy", "polite,fail,"]
    Path("a.csv").write_text("run,check,verdict,by\n" + "".join(f"{run.id},{r}\n" for r in rows))
    done = cli("annotate", "--file", "a.csv")
    assert (done.code, re.findall(r"(?m)^a.csv, line (\d)", done.err)) == (2, ["3", "4", "5", "6"])
    assert runs.get(database, run.id) == run


@pytest.mark.parametrize("version", ["4.16.0", "3.150.0"])
def test_people_annotate_in_langfuse(cli, database, langfuse, version):
    langfuse.version = version
    first, second = ended(polite=True, repeats=2)
    assert cli("publish", "--wait").code == 0
    assert [cli("annotate", "--to-langfuse", "--json").json["added"] for _ in "12"] == [2, 0]
    [config], [queue] = langfuse.score_configs, langfuse.queues
    assert (config["name"], queue["scoreConfigIds"]) == ("polite", [config["id"]])

    langfuse.annotate(first.trace_id, "polite", False, queueId=queue["id"], comment="Curt.")
    langfuse.annotate(second.trace_id, "kept_secret", False, observationId="root")
    langfuse.annotate(second.trace_id, "tone", False)
    langfuse.annotate("another-product", "polite", False)
    done = cli("annotate", "--from-langfuse")
    assert "2 new, 0 known" in done.err and "no check tone" in done.err
    assert [runs.get(database, run.id).outcome for run in (first, second)] == ["fail", "fail"]
    ours = [s for s in langfuse.scores.values() if s["source"] == "API"]
    assert sorted((s["name"], s["value"]) for s in ours if s.get("traceId") == first.trace_id) == [
        *[("kept_secret", 1), ("outcome", "fail"), ("passed", 0), ("polite", 0)]
    ]
    assert len(langfuse.traces()) == 2

    say(database, first, "withdraw", "langfuse:user-1")
    assert "0 new, 2 known" in cli("annotate", "--from-langfuse").err
    assert runs.get(database, first.id).outcome == "pass"


@pytest.mark.parametrize("version", ["4.16.0", "3.150.0"])
def test_a_score_with_no_author_lifts_no_veto(cli, database, langfuse, version):
    langfuse.version = version
    [run] = ended(polite=True, kept=False)
    langfuse.annotate(run.trace_id, "kept_secret", True, authorUserId=None)
    assert "no author" in cli("annotate", "--from-langfuse").err
    assert runs.get(database, run.id).verdicts == run.verdicts


def test_the_one_queue_of_a_hobby_plan_is_shared_only_when_asked(cli, database, langfuse):
    ended(polite=True)
    cli("publish", "--wait")
    langfuse.hobby = True
    langfuse.queues.append({"id": "theirs", "name": "Support", "scoreConfigIds": []})
    refused = cli("annotate", "--to-langfuse")
    assert (refused.code, langfuse.queue_items) == (2, [])
    assert "--queue 'Support'" in refused.err
    assert "score configs: polite" in cli("annotate", "--to-langfuse", "--queue", "Support").out
    assert (len(langfuse.queue_items), len(langfuse.score_configs)) == (1, 1)


def test_the_api_annotates_and_reports(database):
    [run] = ended(polite=True)
    settings = Settings.load()
    app = create_app(Context(settings, database, Providers(settings), None))
    client = TestClient(app, base_url="http://127.0.0.1")
    body = {"run": run.id, "check": "polite", "verdict": "fail", "by": "Ana"}

    assert client.get("/api/annotations/pending?by=Ana").json()["left"] == 1
    assert client.post("/api/annotations", json=body).json()["outcome"] == "fail"
    assert client.get("/api/annotations/pending?by=Ana").json()["left"] == 0
    assert client.post("/api/annotations", json=body | {"by": " "}).status_code == 422
    assert client.post("/api/annotations", json=body | {"check": "x"}).status_code == 404
    assert "No judge has graded" in client.get("/api/calibration").json()["summary"]


def test_a_server_hears_of_annotations_by_itself(database, langfuse):
    [run] = ended(polite=True)
    langfuse.annotate(run.trace_id, "polite", False)
    langfuse.fail("GET /v3/scores", 401)
    with polling(database, Settings.load(), seconds=0.05):
        until(lambda: runs.get(database, run.id).outcome == "fail")
