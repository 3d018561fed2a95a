import re

from app.reports.calibration import two_places
from app.store import tables
from graders.agreement import agreement
from graders.verdicts import Verdict
from tests.doubles.finished import finish
from tests.doubles.site import links, site, words
from tests.doubles.user import talk, write_tasks


def judged(repeats, passed=True):
    check = {"name": "kind", "must": {"judge": "It is kind."}, "serious": True}
    folder = write_tasks("s", talk(code="T1", checks=[check]))
    verdict = Verdict(name="kind", passed=passed, reason="So it is.", by="judge", serious=True)
    return folder, finish("s", folder=folder, repeats=repeats, checks=[verdict])


def form(page, kind):
    (markup,) = re.findall(rf'(?s)<form class="[^"]*{kind}.*?</form>', page.text)
    return dict(re.findall(r'type="hidden" name="(\w+)" value="([^"]*)"', markup))


def press(client, page, verdict):
    fields = form(page, "last" if verdict == "withdraw" else "ballot")
    return client.post("/annotate", data=fields | {"verdict": verdict})


def test_a_verdict_is_shown_with_its_effect_and_can_be_undone_after_a_skip():
    folder, _ = judged(3)
    with site(folder) as client:
        first = client.get("/annotate?by=Ana")
        assert "serious: a fail is a veto" in words(first) and "Undo" not in words(first)

        page = press(client, first, "fail")
        skipped = client.get(links(page, "skip=1")[0])
        for text in map(words, (page, skipped)):
            assert "You said fail on kind" in text and "The judge had said pass" in text
            assert "from pass to fail . The check is serious" in text
            assert "its failure is a veto" in text
        assert client.get("/api/gate?suite=s&model=anthropic:model-a").json()["verdict"] == "hold"

        undone = press(client, skipped, "withdraw")
        assert "withdrawn" in words(undone) and "0 graded, 3 to go" in words(undone)
        assert form(undone, "ballot")["run"] == form(first, "ballot")["run"]


def test_a_lifted_veto_and_a_dispute_are_told():
    folder, _ = judged(1, passed=False)
    with site(folder) as client:
        text = words(press(client, client.get("/annotate?by=Ana"), "pass"))
        assert "goes from fail to pass" in text and "lifts this check’s veto" in text
        text = words(press(client, client.get("/annotate?by=Ben"), "fail"))
        assert "People now disagree" in text and "goes from pass to ungraded" in text
        assert "is a veto" not in text


def test_the_agreement_has_one_kappa_and_no_count_above_what_is_needed():
    folder, runs = judged(24)
    runs += judged(12, passed=False)[1]
    with site(folder) as client:
        for table in (tables.runs, tables.grades):
            client.app.state.context.database.change(table.update().values(judge="openai:judge"))
        for at, run in enumerate(runs):
            verdict = "fail" if 18 <= at < 34 else "pass"
            said = {"run": run.id, "check": "kind", "verdict": verdict, "by": "Ana"}
            client.post("/api/annotations", json=said).raise_for_status()
        exact = client.get("/api/calibration").json()["figures"]["kappa"]["value"]
        text = words(client.get("/annotate"))

    assert f"{exact:.2f}" != two_places(exact)
    assert re.findall(r"(?i)kappa(?:, 0.6 needed| is) ([\d.]+\d)", text) == [two_places(exact)] * 2
    assert "36 annotations, which is enough" in text and "of the 20" not in text


def test_kappa_is_rounded_as_its_shortfall_rounds_it():
    for a, b, c, d in ((n % 23, n % 7 + 1, n % 11, n % 13) for n in range(600)):
        pairs = [(True, True)] * a + [(True, False)] * b + [(False, True)] * c
        figures = agreement(pairs + [(False, False)] * d)
        for said in (text for text in figures.shortfalls if text.startswith("kappa")):
            assert said.startswith(f"kappa is {two_places(figures.kappa.value)},")


def test_a_run_without_its_evidence_says_so_and_is_not_offered(cli):
    folder, (gone,) = judged(1, passed=False)
    assert cli("delete", gone.batch_id, "--yes").code == 0
    _, (kept,) = judged(1)
    with site(folder) as client:
        page = client.get("/annotate?by=Ana")
        assert "1 check cannot be graded, since the evidence was deleted" in words(page)
        assert "1 to go" in words(page) and form(page, "ballot")["run"] == kept.id

        text = words(client.get(f"/runs/{gone.id}"))
        assert "evidence was deleted on" in text and "So it is." in text and "Timeline" not in text
        assert client.get(f"/api/runs/{gone.id}").json()["deleted_at"]
