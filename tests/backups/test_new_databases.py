"""A new database is not migrated step by step, and must be just as if it had been."""

import pytest
from django.db import connection
from django.db.utils import ConnectionHandler

from tests.installation import empty_database
from tournaments.project.environment import postgresql_database
from tournaments.services.backups import backup_rows, schema


@pytest.fixture
def described(db, tmp_path, server_url):
    """Hands an empty database to `make`, and says what it then holds."""

    def described(make):
        with empty_database(server_url) as url:
            database = backup_rows.file_database(tmp_path / make.__name__)
            if url:
                database = ConnectionHandler({"default": postgresql_database(url)})["default"]
            with backup_rows.connected(database.copy("new")) as new:
                make(new)
                tables = new.introspection.table_names()
                return {table: describe(new, table) for table in tables}, schema.applied(new)

    return described


def describe(database, table):
    with database.cursor() as cursor:
        found = database.introspection.get_table_description(cursor, table)
        columns = {c.name: (c.type_code, c.display_size, c.null_ok, c.default) for c in found}
        if table.startswith("auth_"):
            del columns["id"]  # Django's own migrations make some of these wider than its models.
        # The names that Django makes up depend on the steps taken, so the rules are compared.
        rules = database.introspection.get_constraints(cursor, table).values()
        rules = sorted(repr(sorted(rule.items())) for rule in rules)
        cursor.execute(f"SELECT * FROM {table} ORDER BY 1")
        rows = [] if table == "django_migrations" else cursor.fetchall()
    return columns, rules, rows


def test_it_has_the_tables_rules_and_rows_that_the_migrations_give(described):
    tables, applied = described(schema.create_as_it_ends_up)
    assert tables["auth_group"][-1] == [(1, "Director"), (2, "Cashier"), (3, "Floor")]
    assert tables.keys() == set(connection.introspection.table_names())
    migrated, steps = described(backup_rows.migrate)
    assert (tables.keys(), applied) == (migrated.keys(), steps)
    for name, table in tables.items():
        assert table == migrated[name], name


def test_one_that_is_interrupted_is_left_empty(described, monkeypatch):
    def interrupt(*_, **__):
        raise KeyboardInterrupt

    def interrupted(database):
        with pytest.raises(KeyboardInterrupt):
            schema.create_as_it_ends_up(database)

    monkeypatch.setattr("django.contrib.auth.models.Group.save", interrupt)
    tables, applied = described(interrupted)
    assert (list(tables), applied) == (["django_migrations"], set())
