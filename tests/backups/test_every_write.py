"""Whatever writes, an automatic backup follows."""

import sqlite3
from contextlib import closing

import pytest
from django.core.cache import caches
from django.db import connection

from tests.installation import wait_until
from tournaments.models import Player
from tournaments.services.backups import automatic_backups, backup_store
from tournaments.services.backups.automatic_backups import scheduler
from tournaments.services.players.exclusions import exclude

pytestmark = [
    pytest.mark.skipif(connection.vendor != "sqlite", reason="For the embedded database."),
    pytest.mark.django_db(transaction=True),
    pytest.mark.usefixtures("no_backups_yet"),
]


def newest(statement):
    with closing(sqlite3.connect(backup_store.kept()[0].path)) as backup:
        return backup.execute(statement).fetchall()


def test_an_exclusion_is_backed_up_while_the_server_runs(monkeypatch):
    monkeypatch.setattr(automatic_backups, "LOOK_SECONDS", 0.02)
    player = Player.objects.create(name="Ada Example")
    with scheduler.running():
        wait_until(backup_store.kept)
        exclude(None, player, "self")
        wait_until(lambda: newest("SELECT kind FROM tournaments_exclusion") == [("self",)])


def test_a_change_that_no_service_made_and_that_adds_no_row_is_backed_up():
    Player.objects.create(name="Ada Example")
    with scheduler.running():
        wait_until(backup_store.kept)
        with closing(sqlite3.connect(connection.settings_dict["NAME"])) as script, script:
            script.execute("UPDATE tournaments_player SET name = 'Ada Sample'")
    assert newest("SELECT name FROM tournaments_player") == [("Ada Sample",)]


def test_a_start_backs_up_what_a_killed_server_had_not():
    backup_store.take(backup_store.PLAY)
    Player.objects.create(name="Ada Example")
    with scheduler.running():
        wait_until(lambda: newest("SELECT count(*) FROM tournaments_player") == [(1,)])


def test_an_idle_server_pushes_no_copy_out(web):
    first = backup_store.take(backup_store.PLAY)
    with scheduler.running():
        caches["default"].set("tv-seen", 1)
        web.session.flush()
    assert [backup.path for backup in backup_store.kept()] == [first]


def test_a_command_that_writes_is_backed_up_and_one_that_reads_is_not(installation):
    installation.run("migrate")
    installation.run("showmigrations")
    assert not backup_store.kept(installation.home / "backups")
    installation.run("createsuperuser", "--noinput", "--username", "dana", "--email", "d@a.test")
    [backup] = backup_store.kept(installation.home / "backups")
    assert b"d@a.test" in backup.path.read_bytes()
