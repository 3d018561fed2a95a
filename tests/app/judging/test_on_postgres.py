from concurrent.futures import ThreadPoolExecutor

import pytest

from app.judging.annotate import AnnotationRequest, annotate
from app.judging.pending import pending
from app.settings import Settings
from app.store import runs
from app.store.database import Database
from tests.doubles.anthropic import say, script
from tests.doubles.postgres import Postgres
from tests.doubles.user import talk, write_tasks


@pytest.mark.full
def test_people_who_annotate_at_once_are_all_heard(cli, anthropic, monkeypatch):
    anthropic.models["claude-a"] = script(say("Done."))
    folder = write_tasks("s", talk(checks=[{"name": "polite", "must": {"judge": "It is polite."}}]))
    with Postgres() as server:
        monkeypatch.setenv("MIADI_BENCH_DATABASE_URL", server.url)
        played = cli("run", "--tasks", folder, "--model", "claude-a", "--repeats", 1, "--json")
        database, id = Database(Settings.load().database), played.json["runs"][0]["id"]
        remarks = [
            AnnotationRequest(run=id, check="polite", verdict="fail", by=name) for name in "ABCDEF"
        ]
        with ThreadPoolExecutor(len(remarks)) as pool:
            list(pool.map(lambda remark: annotate(database, remark), remarks))

        assert len(runs.get(database, id).verdicts[0].annotations) == len(remarks)
        assert [pending(database, name).left for name in "AZ"] == [0, 1]
        assert cli("calibrate", "--json").json["figures"]["missed"] == 1
        [again] = cli("regrade", "S", "--judge", "claude-sonnet-other", "--json").json
        assert (again["status"], again["outcome"]) == ("regraded", "fail")
        database.close()
