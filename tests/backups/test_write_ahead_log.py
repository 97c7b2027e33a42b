"""Checkpoints that cannot damage the database, and a log that stays short."""

import json
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest
from django.db import connection, transaction

from tests.installation import wait_until
from tournaments.models import Player, Venue
from tournaments.services.backups import wal

pytestmark = pytest.mark.skipif(connection.vendor != "sqlite", reason="For the embedded database.")
# The hooks need SQLite's functions by name, which only a shared library gives.
can_force = pytest.mark.skipif(
    sys.platform != "linux" or "libsqlite3" not in Path("/proc/self/maps").read_text(),
    reason="Needs SQLite as a shared library on Linux.",
)


def race(path, checkpoints):
    command = [sys.executable, "-m", "tests.backups.wal_reset", path, checkpoints]
    return json.loads(subprocess.check_output(command, cwd=Path(__file__).parents[2]))


def log():
    return Path(f"{connection.settings_dict['NAME']}-wal")


@can_force
def test_no_sale_is_lost_at_the_timing_of_the_wal_reset_fault(tmp_path):
    assert race(tmp_path / "db", "ours") == {
        "waited": 1,  # The desk that came in the middle of the checkpoint.
        "confirmed": 900,
        "stored": 900,
        "state": "ok",
    }


@can_force
@pytest.mark.skipif(sqlite3.sqlite_version_info >= (3, 44, 6), reason="It may have been mended.")
def test_the_same_timing_damages_a_database_under_sqlites_own_checkpoints(tmp_path):
    assert race(tmp_path / "db", "sqlites_own")["state"] != "ok"


@pytest.mark.django_db(transaction=True)
def test_the_log_stays_short_with_no_server_running():
    assert connection.cursor().execute("PRAGMA wal_autocheckpoint").fetchone() == (0,)
    for number in range(30):
        with transaction.atomic():
            Venue.objects.update_or_create(pk=1, defaults={"logo": bytes([number]) * 500_000})
        assert log().stat().st_size < wal.LOG_BYTES + 1_200_000


@pytest.mark.django_db(transaction=True)
def test_a_read_and_a_due_checkpoint_do_not_wait_for_a_writer(monkeypatch):
    Player.objects.create(name="Ada Example")
    monkeypatch.setattr(wal, "LOG_BYTES", 0)
    with closing(sqlite3.connect(connection.settings_dict["NAME"])) as importer:
        importer.execute("DELETE FROM tournaments_player")
        connection.close()
        assert Player.objects.count() == 1
        wal.checkpoint_if_due(Path(connection.settings_dict["NAME"]))
        with pytest.raises(sqlite3.OperationalError, match="locked"):
            wal.checkpoint(Path(connection.settings_dict["NAME"]))


@pytest.mark.django_db(transaction=True)
def test_a_wipe_that_meets_a_long_read_is_finished_when_that_ends(monkeypatch):
    monkeypatch.setattr(wal, "_WIPE_AT_ONCE_SECONDS", 0.05)
    database = Path(connection.settings_dict["NAME"])
    Player.objects.create(name="Ada Example", email="ada@example.test")
    with closing(sqlite3.connect(database, isolation_level=None)) as backup:
        backup.execute("BEGIN").execute("SELECT * FROM tournaments_player").fetchall()
        Player.objects.update(email="")
        wal.wipe(database)
        assert b"ada@example.test" in log().read_bytes()
    wait_until(lambda: b"ada@example.test" not in log().read_bytes())


def test_a_wipe_also_takes_what_sqlite_left_in_the_spare_parts_of_its_pages(tmp_path):
    with closing(sqlite3.connect(tmp_path / "db", isolation_level=None)) as database:
        database.executescript(
            f"{wal.PRAGMAS}; PRAGMA secure_delete=OFF; CREATE TABLE player (email);"
            "INSERT INTO player VALUES ('ada@example.test'), ('bo@example.test');"
            "DELETE FROM player WHERE rowid = 1"
        )
        wal.checkpoint(tmp_path / "db")
        assert b"ada@example" in (tmp_path / "db").read_bytes()
        wal.wipe(tmp_path / "db")
        assert not any(b"ada@example" in path.read_bytes() for path in tmp_path.iterdir())
