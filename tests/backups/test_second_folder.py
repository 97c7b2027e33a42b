"""Copies on a USB stick, which can be unplugged or full."""

import errno
import shutil
from types import SimpleNamespace

import pytest
from django.db import connection

from tests.installation import wait_until
from tournaments.models import Player
from tournaments.services.backups import automatic_backups, backup_store, second_folder

pytestmark = [
    pytest.mark.skipif(connection.vendor != "sqlite", reason="For the embedded database."),
    pytest.mark.django_db(transaction=True),
    pytest.mark.usefixtures("no_backups_yet"),
]


@pytest.fixture
def stick(tmp_path):
    (tmp_path / "My Stick").mkdir()
    yield tmp_path / "My Stick"
    second_folder.stop(None)


def copies():
    return [backup.path for backup in backup_store.kept(second_folder.current().path)]


def add_and_back_up(name):
    Player.objects.create(name=name)
    return automatic_backups.back_up_now()


def test_a_director_names_a_folder_and_each_backup_follows(web, stick):
    page = web.post("/backups/", {"folder": f' "{stick}" '}, follow=True).text
    assert "Last written" in page
    assert len(copies()) == 1
    with automatic_backups.scheduler.running():
        Player.objects.create(name="Ada Example")
    assert b"Ada Example" in copies()[0].read_bytes()
    assert copies()[0].read_bytes() == backup_store.kept()[0].path.read_bytes()

    kept = copies()
    assert "Last written" not in web.post("/backups/", {"stop": ""}, follow=True).text
    add_and_back_up("Bo Sample")
    assert set(stick.glob("*/*")) == set(kept)


def test_a_folder_that_cannot_serve_is_refused_and_the_earlier_one_stays(web, stick, settings):
    second_folder.set_folder(None, str(stick))
    (stick / "notes.txt").touch()
    for typed, sentence in [
        ("stick", "whole path"),
        (stick / "missing", "There is no folder"),
        (stick / "notes.txt", "There is no folder"),
        ("/" + "x" * 900, "cannot be opened"),
        (settings.FINALTABLE_HOME / "backups", "inside the data folder"),
    ]:
        assert sentence in web.post("/backups/", {"folder": str(typed)}).text
    assert second_folder.current().named == str(stick)


def test_only_a_director_names_it(client, cashier, stick):
    client.force_login(cashier)
    assert client.post("/backups/", {"folder": str(stick)}).status_code == 403
    assert second_folder.current() is None


def test_an_unplugged_stick_is_reported_and_catches_up_when_it_is_back(web, stick, monkeypatch):
    second_folder.set_folder(None, str(stick))
    written = second_folder.current().written
    unplugged = stick.rename(stick.with_name("in a pocket"))
    stick.mkdir()  # The place where it was mounted.

    assert "is not plugged in" in add_and_back_up("Ada Example")
    assert b"Ada Example" in backup_store.kept()[0].path.read_bytes()
    assert (list(stick.iterdir()), second_folder.current().written) == ([], written)
    assert all("is not plugged in" in web.get(path).text for path in ("/", "/backups/"))

    monkeypatch.setattr(automatic_backups, "LOOK_SECONDS", 0.02)
    stick.rmdir()
    unplugged.rename(stick)
    with automatic_backups.scheduler.running():
        wait_until(lambda: second_folder.current().written != written)
    assert b"Ada Example" in copies()[0].read_bytes()
    assert "is not plugged in" not in web.get("/").text


def test_a_full_stick_loses_its_oldest_copies_but_never_its_last(stick, monkeypatch):
    second_folder.set_folder(None, str(stick))
    (stick / "holiday.jpg").touch()
    size, usage, copy = copies()[0].stat().st_size, shutil.disk_usage, shutil.copyfile
    room = 2.5

    def free(path):
        if not path.is_relative_to(stick):
            return usage(path)
        return SimpleNamespace(free=(room - len(copies())) * size)

    def copy_if_it_fits(source, target):
        if free(target).free < size:
            raise OSError(errno.ENOSPC, "No space left on device")
        copy(source, target)

    monkeypatch.setattr(shutil, "disk_usage", free)
    monkeypatch.setattr(shutil, "copyfile", copy_if_it_fits)
    assert [add_and_back_up(f"Sample {number}") for number in range(3)] == ["", "", ""]
    last_two = copies()
    assert b"Sample 2" in last_two[0].read_bytes()

    room = 1.5
    assert "too full for a backup" in add_and_back_up("Sample 3")
    assert set(stick.glob("*/*")) == set(last_two)
    assert (stick / "holiday.jpg").exists()
