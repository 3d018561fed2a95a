"""Logs are read and stored in groups, with the result of taking them one by one."""

import copy
import random

import pytest

from app.authoring.scanning import pool
from app.authoring.scanning.scan import Scan
from app.store import sessions
from app.store.database import Database
from tests.app.authoring.scanning.test_scan import forked


def one_by_one(self, group):
    for log, read in group:
        if isinstance(read, Exception):
            self.result.problems.append(str(read))
        else:
            self._store(log, log.fingerprint, read)


def write_logs(shop, draw):
    """New sessions, forks, copies that go on, empty logs and damaged ones, in any order."""
    talks = []
    for number in range(40):
        kind = draw.choice(["new", "new", "new", "fork", "copy", "empty", "damaged"])
        talk = shop.talk(f"s{number}")
        if talks and kind in ("fork", "copy"):
            earlier = draw.choice(talks)
            talk = forked(earlier, f"s{number}") if kind == "fork" else copy.deepcopy(earlier)
        for _ in range(draw.randint(kind == "new", 2) * (kind != "empty")):
            talk.run(f"{draw.choice(['ls', 'npm'])} {number}")
        path = shop.save(talk, f"log{number}")
        if kind == "damaged":
            path.write_text("{{{\n")
        elif kind != "empty":
            talks.append(talk)


@pytest.mark.parametrize("seed", range(4))
def test_groups_store_what_single_logs_would(shop, home, monkeypatch, seed):
    def scanned():
        found = shop.scan("--json").json
        database = Database(f"sqlite:///{home}/bench.db")
        stored = list(sessions.each(database, str(shop.root)))
        packed = [sessions.conversation(database, one.number) for one in stored]
        logs = sessions.known_logs(database, str(shop.root))
        database.close()
        return found, stored, packed, logs

    write_logs(shop, random.Random(seed))
    monkeypatch.setattr(pool, "_WORTH_PROCESSES", seed % 2 * 10**9)
    grouped = scanned()
    shop.scan("--forget", "all")
    monkeypatch.setattr(Scan, "_store_group", one_by_one)
    alone = scanned()

    assert grouped[0]["problems"] and 10 < len(grouped[1]) < 40
    assert grouped[1:] == alone[1:]
    assert grouped[0] | {"logs": 0} == alone[0] | {"logs": 0}
