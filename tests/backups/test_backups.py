import errno
import io
import os
import sqlite3
import threading
from contextlib import closing
from datetime import timedelta
from types import SimpleNamespace

import pytest
import time_machine
from django.apps import apps
from django.contrib.sessions.models import Session
from django.core.management import CommandError, call_command
from django.db import connection
from django.utils import timezone

from tests.factories import enter, in_play, knock_out, make_event
from tests.installation import wait_until
from tournaments.models import AuditLine, Player, Venue
from tournaments.services.backups import automatic_backups, backup_store

pytestmark = [pytest.mark.django_db(transaction=True), pytest.mark.usefixtures("no_backups_yet")]
embedded_only = pytest.mark.skipif(
    connection.vendor != "sqlite", reason="For the embedded database."
)


def command(*arguments):
    printed = io.StringIO()
    call_command(*map(str, arguments), stdout=printed)
    return printed.getvalue()


def query(path, statement):
    with closing(sqlite3.connect(path, isolation_level=None)) as database:
        return database.execute(statement).fetchall()


def entries_in(path):
    return query(path, "SELECT count(*) FROM tournaments_entry")[0][0]


def every_row():
    return {
        model._meta.label: list(model._base_manager.order_by("pk").values())
        for model in apps.get_models(include_auto_created=True)
        if model is not Session
    }


def unseal(path):
    query(path, "PRAGMA application_id=0")


def test_a_restore_brings_back_every_row_and_keeps_what_it_replaces(tmp_path, api, web):
    Venue.objects.create(pk=1, name="Café Zoë", logo=bytes(range(256)), min_left_percent="2.5")
    event, entries = in_play(5, close=False)
    knock_out(event, entries[0])
    api.post("/api/v1/players/", {"name": "Ada Example"}, headers={"Idempotency-Key": "k"})
    before = every_row()
    command("backup", tmp_path / "friday.backup")
    assert [path.name for path in tmp_path.iterdir()] == ["friday.backup"]
    enter(event, 2)

    printed = command("restore", tmp_path / "friday.backup")

    AuditLine.objects.get(kind="restore").delete()
    assert every_row() == before
    [replaced] = backup_store.kept()
    assert str(replaced.path) in printed
    assert entries_in(replaced.path) == 7
    assert web.get("/staff/").status_code == 302
    assert enter(event, 1)[0].number == 6


def test_a_backup_during_play_holds_whole_actions_only(tmp_path):
    event, stop = make_event(), threading.Event()

    def desk():
        with closing(connection):
            while not stop.is_set() and event.entries.count() < 2_000:
                enter(event, 1)

    thread = threading.Thread(target=desk)
    thread.start()
    try:
        wait_until(Player.objects.exists)
        command("backup", tmp_path / "copy")
        wait_until(lambda: Player.objects.count() > entries_in(tmp_path / "copy"))
    finally:
        stop.set()
        thread.join()
    tables = ["player", "entry", "purchase", "auditline WHERE kind = 'register'"]
    counts = {query(tmp_path / "copy", f"SELECT count(*) FROM tournaments_{t}")[0] for t in tables}
    assert len(counts) == 1


def flip_a_letter(path):
    path.write_bytes(path.read_bytes().replace(b"Sample Player 1", b"Simple Player 1"))


def cut_short(path):
    unseal(path)
    path.write_bytes(path.read_bytes()[:200_000])


def lose_a_player(path):
    unseal(path)
    query(path, "DELETE FROM tournaments_player")


def make_foreign(path):
    path.unlink()
    query(path, "CREATE TABLE recipes (name)")


def make_newer(path):
    unseal(path)
    query(path, "INSERT INTO django_migrations VALUES (NULL, 'icm', '9999_later', '2099-01-01')")


def test_a_bad_file_is_refused_and_nothing_changes(tmp_path, settings):
    enter(make_event(), 2)
    path = tmp_path / "copy"
    command("backup", path)
    good, before = path.read_bytes(), every_row()
    for spoil, sentence in [
        (lambda path: path.unlink(), "There is no file at"),
        (lambda path: path.write_text(""), "is not a Final Table backup"),
        (lambda path: path.write_text("name,email\n" * 50), "is not a Final Table backup"),
        (make_foreign, "is not a Final Table backup"),
        (flip_a_letter, "is damaged or incomplete"),
        (cut_short, "is damaged or incomplete"),
        (lose_a_player, "is damaged or incomplete"),
        (make_newer, "comes from a newer release"),
    ]:
        path.write_bytes(good)
        spoil(path)
        with pytest.raises(CommandError, match=sentence):
            command("restore", path)
    assert every_row() == before
    assert not backup_store.kept()
    assert not list(settings.FINALTABLE_HOME.glob("*.unfinished*"))


def test_a_backup_writes_over_nothing_but_an_earlier_backup(tmp_path):
    (tmp_path / "notes.txt").write_text("Keep me")
    with pytest.raises(CommandError, match="exists and is not a backup"):
        command("backup", tmp_path / "notes.txt")
    with pytest.raises(CommandError, match="could not be written"):
        command("backup", tmp_path / "no such folder" / "copy")
    command("backup", tmp_path)
    [dated] = tmp_path.glob("finaltable-*.sqlite3")
    enter(make_event(), 1)
    command("backup", dated)
    assert entries_in(dated) == 1


@pytest.mark.parametrize("ending", ["/", "/."])
def test_a_backup_to_a_folder_that_is_missing_is_refused(tmp_path, ending):
    with pytest.raises(CommandError, match=r"There is no folder .*missing, so no backup was made"):
        command("backup", f"{tmp_path}/missing{ending}")
    assert not list(tmp_path.iterdir())


def test_a_backup_that_runs_out_of_space_leaves_the_earlier_one_whole(tmp_path, monkeypatch):
    (tmp_path / "copy").touch()

    def full(descriptor):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(CommandError, match="too full for a backup"):
        command("backup", tmp_path / "copy")
    assert [(path.name, path.stat().st_size) for path in tmp_path.iterdir()] == [("copy", 0)]


@embedded_only
def test_old_copies_are_pruned_by_occasion():
    finish, replaced = (
        backup_store.take(backup_store.FINISH),
        backup_store.take(backup_store.REPLACED),
    )
    mine = backup_store.folder() / "mine.sqlite3"
    mine.touch()
    taken = [backup_store.take(backup_store.UPGRADE) for _ in range(5)]
    with time_machine.travel(timezone.now() - timedelta(days=400)):
        with_the_clock_wrong = backup_store.take(backup_store.UPGRADE)
    expected = {finish, replaced, mine, with_the_clock_wrong, *taken[1:]}
    assert set(backup_store.folder().iterdir()) == expected


@embedded_only
def test_play_is_backed_up_at_intervals_a_finish_at_once_and_the_rest_at_the_stop():
    def taken():
        return sorted((each.occasion.slug, entries_in(each.path)) for each in backup_store.kept())

    event, entries = in_play(3)
    before = backup_store.take(backup_store.PLAY)
    with automatic_backups.scheduler.running():
        wait_until(lambda: automatic_backups.scheduler._saved_version is not None)
        knock_out(event, entries[0])
        wait_until(lambda: len(backup_store.kept()) == 2)
        before.unlink()
        other = make_event()
        enter(other, 2)
        knock_out(event, entries[1])
        wait_until(lambda: len(backup_store.kept()) == 2)
        enter(other, 1)
        assert taken() == [("finish", 5), ("play", 3)]
    assert taken() == [("finish", 5), ("play", 3), ("play", 6)]


@embedded_only
def test_a_change_inside_the_interval_is_backed_up_when_it_ends(monkeypatch):
    monkeypatch.setattr(automatic_backups, "INTERVAL_SECONDS", 0.3)
    monkeypatch.setattr(automatic_backups, "LOOK_SECONDS", 0.02)
    event = make_event()
    with automatic_backups.scheduler.running():
        wait_until(backup_store.kept)
        for count in (1, 2):
            enter(event, 1)
            wait_until(lambda count=count: entries_in(backup_store.kept()[0].path) == count)


@embedded_only
def test_backups_leave_the_last_space_to_the_event_and_the_director_is_told(web, monkeypatch):
    monkeypatch.setattr("shutil.disk_usage", lambda path: SimpleNamespace(free=2**20))
    monkeypatch.setattr(automatic_backups.scheduler, "failure", "")
    with automatic_backups.scheduler.running():
        enter(make_event(), 1)
    assert not backup_store.kept()
    assert "The last automatic backup failed. The disk" in web.get("/backups/").text
    assert web.post("/backups/").text.count("too full for a backup") == 2


def test_only_the_director_downloads_a_backup(web, client, cashier, tmp_path):
    enter(make_event(), 2)
    (tmp_path / "copy").write_bytes(web.post("/backups/").getvalue())
    assert entries_in(tmp_path / "copy") == 2
    link = f"/backups/{backup_store.kept()[0].path.name}"
    assert link in web.get("/backups/").text
    assert web.get(link).getvalue() == (tmp_path / "copy").read_bytes()
    assert web.get("/backups/..").status_code == 404
    client.force_login(cashier)
    assert (client.post("/backups/").status_code, client.get(link).status_code) == (403, 403)


@embedded_only
def test_a_full_disk_gets_a_sentence_and_the_same_request_works_once_there_is_room(api):
    def add(number):
        player = {"name": f"Sample {number}", "note": "x" * 300}
        return api.post("/api/v1/players/", player, headers={"Idempotency-Key": f"k{number}"})

    api.raise_request_exception = False
    with connection.cursor() as cursor:
        # SQLite answers a write past this size exactly as it does one to a full disk.
        cursor.execute("PRAGMA max_page_count=1")
    try:
        number, answer = next((n, a) for n in range(2_000) if (a := add(n)).status_code != 201)
    finally:
        connection.close()
    assert (answer.status_code, answer.json()["code"]) == (507, "disk_full")
    assert answer.json()["detail"].startswith("The disk is full, so nothing was saved.")
    assert Player.objects.count() == number
    assert add(number).status_code == 201
