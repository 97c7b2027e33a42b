"""Whole installations: upgrading, going back, recovering, and moving to PostgreSQL."""

import gzip
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from django.db import connection

from tests.installation import PASSWORD, Installation, Visitor

# Six attempts at an upgrade, of which two make no step and four make one.
INTERRUPTED = """
from contextlib import suppress
from django.core.management import call_command
from django.db.migrations.executor import MigrationExecutor
apply = MigrationExecutor.apply_migration
for steps in (0, 0, 1, 1, 1, 1):
    def interrupted(*args, left=[steps], **options):
        if not left[0]:
            raise KeyboardInterrupt
        left[0] -= 1
        return apply(*args, **options)
    MigrationExecutor.apply_migration = interrupted
    with suppress(KeyboardInterrupt):
        call_command("migrate", verbosity=0)
"""


@pytest.mark.skipif(connection.vendor != "sqlite", reason="It starts from a SQLite file.")
def test_interrupted_upgrades_keep_the_one_copy_from_before_the_first_step(installation):
    (installation.home / "backups").mkdir(parents=True)
    earlier = installation.home / "backups" / "finaltable-000001-20200101-000000-upgrade.sqlite3"
    earlier.touch()
    released = Path(__file__).parents[1] / "releases" / "1.0.0.sqlite3.gz"
    (installation.home / "finaltable.sqlite3").write_bytes(gzip.decompress(released.read_bytes()))
    steps = "SELECT count(*) FROM django_migrations"
    [before] = installation.sql(steps)

    installation.run("shell", "-v0", "-c", INTERRUPTED)
    assert installation.sql(steps) == [(before[0] + 4,)]
    printed = installation.run("migrate")

    [copy] = set(installation.home.glob("backups/*-upgrade.sqlite3")) - {earlier}
    assert earlier.exists()
    assert f"The data from before it is in {copy}" in printed
    with closing(sqlite3.connect(copy)) as backup:
        assert backup.execute(steps).fetchone() == before
    assert not list(installation.home.glob("*.json"))


def test_data_is_backed_up_before_a_migration_and_refused_if_newer(installation):
    assert "nothing to back up" in installation.run("backup", "copy", fails=True)
    installation.run("migrate", "tournaments", "0001")
    assert not (installation.home / "backups").exists()
    installation.run("migrate")
    [before] = installation.home.glob("backups/*-upgrade.sqlite3")

    later = "('tournaments', '9999_later', '2099-01-01')"
    installation.sql(f"INSERT INTO django_migrations (app, name, applied) VALUES {later}")
    for command in (["serve", "--port", 0], ["drf_create_token", "dana"]):
        assert "comes from a newer release" in installation.run(*command, fails=True)

    if installation.database_url:
        assert "comes from a newer release" in installation.run("restore", before, fails=True)
        installation.sql("DELETE FROM django_migrations WHERE name = '9999_later'")
    # The older backup is brought up to this release on the way in.
    installation.run("restore", before)
    installation.run("migrate", "--check")
    roles = installation.sql("SELECT name FROM auth_group ORDER BY name")
    assert roles == [("Cashier",), ("Director",), ("Floor",)]


@pytest.mark.skipif(connection.vendor != "sqlite", reason="For the embedded database.")
def test_a_damaged_database_is_named_and_then_set_aside_by_a_restore(installation):
    installation.run("migrate")
    installation.run("backup", "copy")
    (installation.home / "finaltable.sqlite3").write_bytes(b"ruined" * 1_000)
    assert "is damaged" in installation.run("serve", "--port", 0, fails=True)
    installation.run("restore", "copy")
    [aside] = installation.home.glob("backups/*-replaced.sqlite3")
    assert aside.read_bytes().startswith(b"ruined")
    assert installation.sql("SELECT count(*) FROM auth_group") == [(3,)]


@pytest.mark.skipif(connection.vendor != "postgresql", reason="Needs DATABASE_URL.")
def test_an_event_in_play_moves_from_sqlite_to_postgresql(installation, tmp_path):
    def books(program):
        return [program.read(f"{event}/{part}/") for part in ("entries", "results", "history")]

    def register(program, name):
        return program.do(
            f"{event}/entries/", {"player": program.do("players/", {"name": name})["id"]}
        )

    laptop = Installation(tmp_path / "laptop")
    with laptop.serving() as server:
        program = Visitor(server, server.create_director()[1])
        settings = {"name": "Moved", "buy_in": "110.50", "starting_stack": 10_000}
        event = f"tournaments/{program.do('tournaments/', settings)['id']}"
        entries = [register(program, name) for name in ("Zoë Example", "Bo Sample", "Cy Test")]
        program.do(f"{event}/start/")
        program.do(f"{event}/eliminations/", {"out": [{"entry": entries[0]["id"]}]})
        before = books(program)
        laptop.run("backup", tmp_path / "move.sqlite3")

    assert "Restored 1 event and 3 players" in installation.run(
        "restore", tmp_path / "move.sqlite3"
    )
    with installation.serving() as program.server:
        assert books(program) == before
        assert register(program, "Di Later")["id"] == 4
        assert program.read(f"{event}/pool/")["gross"] == "442.00"
        signing_in = Visitor(program.server).submit("/sign-in/", username="dana", password=PASSWORD)
        assert signing_in.status == 302


def test_a_backup_of_the_first_release_restores_on_a_new_computer(installation, tmp_path):
    kept = Path(__file__).parents[1] / "releases" / "1.0.0.sqlite3.gz"
    (tmp_path / "old").write_bytes(gzip.decompress(kept.read_bytes()))
    assert "Restored 2 events" in installation.run("restore", tmp_path / "old")
