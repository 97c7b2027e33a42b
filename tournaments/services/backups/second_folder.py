"""Copies of the automatic backups in a folder that the director names, such as a USB stick."""

import json
import secrets
import shutil
import sqlite3
import threading
from contextlib import suppress
from dataclasses import asdict, dataclass
from datetime import datetime
from pathlib import Path

from django.conf import settings
from django.db import connection
from django.utils import timezone

from tournaments.project.home import write_whole
from tournaments.rules.errors import RuleError, invalid
from tournaments.services.backups import backup_file, backup_store
from tournaments.services.backups.storage import StorageFailure, failure_of
from tournaments.services.core import history
from tournaments.services.core.actions import Action
from tournaments.services.core.roles import Actor, Duty

SET_SECOND_FOLDER = Action("second_backup_folder", Duty.DIRECT)
# The backups' thread and a director's request take turns.
_turn = threading.RLock()


@dataclass
class SecondFolder:
    """The second folder's setting. It is kept in a file, so that no restore changes the path."""

    named: str
    # Our own folder inside it, so that two installations never prune each other's copies.
    inner: str
    copied: str = ""  # the name, in the data folder, of the last backup that was copied
    written: str = ""
    failure: str = ""

    @property
    def path(self) -> Path:
        return Path(self.named, self.inner)

    @property
    def written_at(self) -> datetime | None:
        return datetime.fromisoformat(self.written) if self.written else None


def current() -> SecondFolder | None:
    with suppress(FileNotFoundError, ValueError, TypeError):
        return SecondFolder(**json.loads(_setting_path().read_bytes()))
    return None


def set_folder(actor: Actor, typed: str) -> None:
    """Sets the second folder, but only once a backup has been written there."""
    SET_SECOND_FOLDER.check(actor)
    if connection.vendor != "sqlite":
        raise invalid("folder", "On PostgreSQL, schedule “finaltable backup FOLDER” instead.")
    with _turn:
        before = current()
        inner = before.inner if before else f"finaltable-backups-{secrets.token_hex(3)}"
        second = SecondFolder(str(_checked(typed)), inner)
        try:
            second.path.mkdir(mode=0o700, exist_ok=True)
            backup_store.take(backup_store.PLAY)
            _copy_newest(second)
            _store(second)
        except OSError as error:
            with suppress(OSError):
                second.path.rmdir()
            raise invalid("folder", _sentence(second, error)) from error
    history.record(actor, None, SET_SECOND_FOLDER, "Chose a second folder for backups")


def stop(actor: Actor) -> None:
    """Stops copying to the second folder. The copies that are there stay."""
    SET_SECOND_FOLDER.check(actor)
    with _turn:
        if current():
            _setting_path().unlink()
            history.record(actor, None, SET_SECOND_FOLDER, "Stopped the second folder for backups")


def catch_up() -> str:
    """Copies the newest automatic backup, if the folder lacks it. Gives the cause of a failure."""
    with _turn:
        second = current()
        if second is None:
            return ""
        try:
            _copy_newest(second)
        except (OSError, sqlite3.Error) as error:
            second.failure = _sentence(second, error)
        except RuleError as error:
            second.failure = error.detail
        if second != current():
            with suppress(OSError):  # The data folder's own disk may be full.
                _store(second)
        return second.failure


def _checked(typed: str) -> Path:
    # Windows puts quotes round a path that is copied from Explorer.
    name = typed.strip().strip('"')
    try:
        folder = Path(name).expanduser()
        is_folder = folder.is_dir()
    except (OSError, RuntimeError) as error:
        raise invalid("folder", "That folder cannot be opened. Check its name.") from error
    if not folder.is_absolute():
        raise invalid("folder", "Give the folder’s whole path, such as E:\\ or /Volumes/STICK.")
    if not is_folder:
        raise invalid("folder", f"There is no folder {folder} on the computer that serves this.")
    if folder.resolve().is_relative_to(settings.FINALTABLE_HOME.resolve()):
        raise invalid("folder", "That is inside the data folder. Choose one on another disk.")
    return folder


def _copy_newest(second: SecondFolder) -> None:
    # Our folder is never made here. An unplugged stick can leave an empty folder at its path, and
    # copies in that would be on the computer's own disk.
    second.path.stat()
    newest = backup_store.last_automatic()
    if newest and (newest.path.name != second.copied or not _holds(second, newest)):
        _make_room(second.path, newest.size)
        copy = backup_store.new_path(newest.occasion, second.path, numbered=True)
        backup_file.copy(newest.path, copy)
        backup_store.prune(newest.occasion, copy)
        second.copied, second.written = newest.path.name, timezone.now().isoformat()
    second.failure = ""


def _holds(second: SecondFolder, backup: backup_store.Backup) -> bool:
    """Whether the folder has this backup. The stick may have been swapped or emptied."""
    there = backup_store.kept(second.path)
    return bool(there) and backup_file.same_seal(there[0].path, backup.path)


def _make_room(folder: Path, size: int) -> None:
    """Our oldest copies go first. The newest stays until a later one is whole."""
    backup_file.clear_abandoned(folder)
    older = backup_store.kept(folder)[1:]
    if shutil.disk_usage(folder).free + sum(backup.size for backup in older) < size:
        return  # Removing them all would not help.
    while older and shutil.disk_usage(folder).free < size:
        older.pop().path.unlink()


def _sentence(second: SecondFolder, error: Exception) -> str:
    if failure_of(error) is StorageFailure.FULL:
        return f"{second.named} is too full for a backup. Free some space there."
    if isinstance(error, FileNotFoundError):
        return f"{second.named} is not plugged in, or its backups’ folder is gone."
    cause = getattr(error, "strerror", None) or error
    return f"A backup could not be written in {second.named} ({cause})."


def _store(second: SecondFolder) -> None:
    write_whole(_setting_path(), json.dumps(asdict(second)))


def _setting_path() -> Path:
    return settings.FINALTABLE_HOME / "finaltable-second-folder.json"
