"""Which data folder a command uses, and who else can read it."""

import sqlite3
import stat
import sys
from contextlib import closing

import pytest

from tests.installation import Installation
from tournaments.project import home
from tournaments.services.backups import wal

has_modes = pytest.mark.skipif(sys.platform == "win32", reason="Windows has no such permissions.")


def open_to_others(*paths):
    return [path.name for path in paths if stat.S_IMODE(path.stat().st_mode) & 0o077]


def test_every_command_takes_home_and_leaves_the_usual_folder_alone(tmp_path):
    laptop, club, spare = Installation(tmp_path), tmp_path / "club", tmp_path / "spare"
    laptop.run("--home", club, "migrate")
    laptop.run("backup", "copy", f"--home={club}")
    assert str(spare) in laptop.run("restore", "--home", spare, "copy")
    assert (spare / "finaltable.sqlite3").exists()
    assert "--home FOLDER" in laptop.run("changepassword", "--help")
    assert "needs the name of one folder" in laptop.run("restore", "copy", "--home=", fails=True)
    assert not laptop.home.exists()


@has_modes
@pytest.mark.parametrize("shared", [False, True])
def test_a_data_folder_that_already_existed_is_closed_to_other_users(tmp_path, shared):
    ours = [tmp_path / name for name in ("finaltable.sqlite3", "finaltable.sqlite3-wal", "backups")]
    letter = [tmp_path / "letter.txt"] if shared else []
    for path in ours + letter:
        path.mkdir() if path.name == "backups" else path.touch()
        path.chmod(0o755)
    tmp_path.chmod(0o755)
    home.prepare(tmp_path)
    still_open = [tmp_path.name, "letter.txt"] if shared else []
    assert open_to_others(tmp_path, *ours, *letter) == still_open


@has_modes
def test_a_new_database_and_its_log_are_private_in_any_folder(tmp_path):
    with closing(sqlite3.connect(tmp_path / "db", factory=wal.Connection)) as database:
        database.executescript(f"{wal.PRAGMAS}; CREATE TABLE player (name)")
        files = list(tmp_path.iterdir())
        assert (len(files), open_to_others(*files)) == (3, [])
