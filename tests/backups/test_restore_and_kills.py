"""A restore beside a server, and what a killed server or backup leaves behind."""

import subprocess
import sys
from datetime import timedelta

import pytest
import time_machine
from django.db import connection
from django.utils import timezone

from tests.installation import Visitor
from tournaments.project import server
from tournaments.services.backups import backup_file, backup_store

# A backup that stops after copying, says so, and waits to be ended.
STALLED_BACKUP = """
import sys, time
from tournaments.services.backups import backup_file
from tournaments.management.commands.backup import Command
backup_file._seal = lambda path: (print("copied", flush=True), time.sleep(100))
Command().run_from_argv(["finaltable", "backup", "out"])
"""
WHILE_RESTORING = """
import sys
from django.db import connection
from tournaments.services.core.locks import no_server
with no_server(connection):
    print("locked", flush=True)
    sys.stdin.read()
"""


def test_restore_refuses_under_a_live_server_but_not_after_a_killed_one(installation):
    with installation.serving() as running:
        installation.run("backup", "copy")
        assert "Stop every server" in installation.run("restore", "copy", fails=True)
        program = Visitor(running, running.create_director()[1])
        program.do("players/", {"name": "Ada Example"})
        assert "Stop every server" in installation.run("restore", "copy", fails=True)
        assert program.read("players/")["count"] == 1
        running.process.kill()
        running.process.wait()
        assert "Restored 0 events and 0 players" in installation.run("restore", "copy")


def test_a_server_does_not_start_during_a_restore(installation):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with installation.start("shell", "-v0", "-c", WHILE_RESTORING, **pipes) as restore:
        assert restore.stdout.readline() == "locked\n"
        assert "is being restored" in installation.run("serve", "--port", 0, fails=True)


@pytest.mark.skipif(sys.platform == "win32", reason="Windows cannot ask a process to stop.")
def test_a_stopped_backup_clears_up_and_the_next_clears_up_after_a_killed_one(installation):
    out = installation.folder / "out"
    out.mkdir()
    installation.run("migrate")
    for end, left in (("terminate", 0), ("kill", 1)):
        with installation.start("shell", "-v0", "-c", STALLED_BACKUP, stdout=subprocess.PIPE) as p:
            assert p.stdout.readline() == "copied\n"
            getattr(p, end)()
        assert len(list(out.iterdir())) == left
    installation.run("backup", "out")
    assert [path.suffix for path in out.iterdir()] == [".sqlite3"]


def test_a_backup_that_is_still_being_written_is_left_alone(tmp_path):
    another_installations = tmp_path / "finaltable-0-0.unfinished"
    another_installations.touch()
    with backup_file.working_file(tmp_path) as first, backup_file.working_file(tmp_path):
        assert first.exists()
    assert list(tmp_path.iterdir()) == [another_installations]


@pytest.mark.skipif(connection.vendor != "sqlite", reason="For the embedded database.")
@pytest.mark.django_db(transaction=True)
@pytest.mark.usefixtures("no_backups_yet")
def test_backups_stay_in_order_when_the_clock_goes_back():
    backup_store.folder().mkdir()
    unnumbered = backup_store.folder() / "finaltable-20990101-000000-finish.sqlite3"
    unnumbered.touch()
    taken = []
    for days in range(5):
        with time_machine.travel(timezone.now() - timedelta(days=days)):
            taken.insert(0, backup_store.take(backup_store.DOWNLOAD))
    assert [backup.path for backup in backup_store.kept()] == [*taken[:3], unnumbered]


@pytest.mark.parametrize(("hard", "raised"), [(10_240, 4096), (1024, 1024), (256, 256)])
def test_the_open_files_limit_is_raised_as_far_as_is_allowed(monkeypatch, hard, raised):
    resource, limits = pytest.importorskip("resource"), [(256, hard)]
    monkeypatch.setattr(resource, "getrlimit", lambda _: limits[-1])
    monkeypatch.setattr(resource, "setrlimit", lambda _, limit: limits.append(limit))
    assert server.raise_open_files() == raised
    assert limits[-1] == (raised, hard)
