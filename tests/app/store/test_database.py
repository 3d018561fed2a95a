import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext

from app.store.database import REVISION, Database, DatabaseDown
from app.store.tables import metadata
from sandbox.errors import BadInput


@pytest.mark.parametrize("migrated", [False, True])
def test_a_new_database_has_the_tables_that_the_migrations_make(tmp_path, monkeypatch, migrated):
    if migrated:
        monkeypatch.setattr(Database, "_create", lambda _: False)
    with Database(f"sqlite:///{tmp_path}/bench.db").read() as connection:
        context = MigrationContext.configure(connection)
        assert compare_metadata(context, metadata) == []
        assert context.get_current_revision() == REVISION


def test_a_newer_database_is_refused(tmp_path):
    url = f"sqlite:///{tmp_path}/bench.db"
    with Database(url).write() as connection:
        connection.exec_driver_sql("UPDATE alembic_version SET version_num = '9999'")
    with pytest.raises(BadInput, match="Upgrade miadi-bench"):
        Database(url)


def test_a_file_that_is_no_database_is_named_and_left_alone(tmp_path):
    path = tmp_path / "bench.db"
    path.write_text("my notes " * 100)
    with pytest.raises(DatabaseDown, match="not a database"):
        Database(f"sqlite:///{path}")
    assert path.read_text() == "my notes " * 100
