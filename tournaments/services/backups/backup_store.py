"""Taking backups, and the ones that are kept in the data folder."""

import os
import re
import shutil
import sqlite3
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from pathlib import Path

from django.conf import settings
from django.db import DatabaseError, connection
from django.utils import timezone

from tournaments.rules.errors import RuleError
from tournaments.services.backups import backup_file, schema
from tournaments.services.backups.storage import SENTENCES, StorageFailure, failure_of
from tournaments.services.core import history
from tournaments.services.core.actions import Action
from tournaments.services.core.roles import Actor, Duty

DOWNLOAD_BACKUP = Action("backup", Duty.DIRECT)


@dataclass(frozen=True)
class BackupReason:
    slug: str
    label: str
    kept: int | None


PLAY = BackupReason("play", "After a change", 24)
FINISH = BackupReason("finish", "An event finished", 20)
UPGRADE = BackupReason("upgrade", "Before an upgrade", 5)
DOWNLOAD = BackupReason("download", "Downloaded", 3)
REPLACED = BackupReason("replaced", "Replaced by a restore", None)
OCCASIONS = {each.slug: each for each in (PLAY, FINISH, UPGRADE, DOWNLOAD, REPLACED)}

# A backup must never take the last of the space that the event itself needs.
SPARE_BYTES = 20 * 2**20
DAMAGED = "damaged"
_STAMP = "%Y%m%d-%H%M%S"
_NAME = re.compile(rf"finaltable-(?:(\d+)-)?(\d{{8}}-\d{{6}})-({'|'.join(OCCASIONS)})\.sqlite3")


@dataclass(frozen=True)
class Backup:
    path: Path
    taken_at: datetime
    occasion: BackupReason
    size: int
    number: int = 0  # in the order taken; 0 for one from before they were numbered


def folder() -> Path:
    return settings.FINALTABLE_HOME / "backups"


def kept(within: Path | None = None) -> list[Backup]:
    """Our backups, last taken first even if the clock was set back. Other files are ignored."""
    found = []
    for path in (within or folder()).glob("*.sqlite3"):
        if match := _NAME.fullmatch(path.name):
            with suppress(ValueError, FileNotFoundError):
                taken_at = datetime.strptime(match[2], _STAMP).replace(tzinfo=UTC)
                size, number = path.stat().st_size, int(match[1] or 0)
                found.append(Backup(path, taken_at, OCCASIONS[match[3]], size, number))
    return sorted(found, key=lambda backup: (backup.number, backup.taken_at), reverse=True)


def last_automatic() -> Backup | None:
    return next((backup for backup in kept() if backup.occasion in (PLAY, FINISH)), None)


def new_path(occasion: BackupReason, within: Path, *, numbered: bool = False) -> Path:
    moment, start = timezone.now(), "finaltable"
    if numbered or within == folder():
        start += f"-{max((backup.number for backup in kept(within)), default=0) + 1:06}"
    while (path := within / f"{start}-{moment:{_STAMP}}-{occasion.slug}.sqlite3").exists():
        moment += timedelta(seconds=1)
    return path


def take(occasion: BackupReason, *, in_place_of: Path | None = None) -> Path:
    """Takes a backup into the data folder, and prunes older ones of the same occasion."""
    try:
        folder().mkdir(mode=0o700, exist_ok=True)
        backup_file.clear_abandoned(folder())
        if shutil.disk_usage(folder()).free < _database_bytes() + SPARE_BYTES:
            raise _no_room(folder())
    except OSError as error:
        raise _failure(folder(), error) from error
    path = new_path(occasion, folder())
    _write(path)
    if in_place_of and in_place_of != path:
        with suppress(OSError):
            in_place_of.unlink()
    prune(occasion, path)
    return path


def take_for_download(actor: Actor) -> Path:
    DOWNLOAD_BACKUP.check(actor)
    path = take(DOWNLOAD)
    history.record(actor, None, DOWNLOAD_BACKUP, "Downloaded a backup")
    return path


def save_as(path: Path | str) -> Path:
    """Writes a backup to a path. If the path is a folder, it makes a dated file there."""
    missing = connection.vendor == "sqlite" and not Path(connection.settings_dict["NAME"]).exists()
    if missing or not schema.has_data(connection):
        raise RuleError(
            "no_data",
            f"There is nothing to back up in {settings.FINALTABLE_HOME} yet. "
            "Check --home, FINALTABLE_HOME and DATABASE_URL.",
        )
    # Path() drops a closing slash, which is what says that a folder is meant.
    means_folder = os.path.basename(path) in {"", ".", ".."}
    path = Path(path)
    if path.is_dir():
        path = new_path(DOWNLOAD, path)
    elif means_folder:
        raise RuleError(
            "no_folder",
            f"There is no folder {path}, so no backup was made. Make the folder, or plug in its "
            "disk, and try again.",
        )
    elif path.exists() and not (
        path.is_file() and (not path.stat().st_size or backup_file.is_sealed(path))
    ):
        raise RuleError("exists", f"{path} exists and is not a backup. Choose another name.")
    _write(path)
    return path


def _write(path: Path) -> None:
    try:
        backup_file.write(path)
    except (OSError, sqlite3.Error, DatabaseError) as error:
        raise _failure(path.parent, error) from error


def _failure(place: Path, error: Exception) -> RuleError:
    failure = failure_of(error)
    if failure is StorageFailure.FULL:
        return _no_room(place)
    if failure is StorageFailure.DAMAGED:
        return RuleError(DAMAGED, SENTENCES[failure])
    cause = getattr(error, "strerror", None) or str(error)
    return RuleError("backup_failed", f"The backup could not be written in {place} ({cause}).")


def _no_room(place: Path) -> RuleError:
    return RuleError(
        "disk_full", f"The disk that holds {place} is too full for a backup. Free some space."
    )


def _database_bytes() -> int:
    if connection.vendor != "sqlite":
        return 0
    return Path(connection.settings_dict["NAME"]).stat().st_size


def prune(occasion: BackupReason, newest: Path) -> None:
    older = [
        each.path
        for each in kept(newest.parent)
        if each.occasion == occasion and each.path != newest
    ]
    # Windows cannot delete a file that is being downloaded; the next backup will.
    for path in older[occasion.kept - 1 :] if occasion.kept else []:
        with suppress(OSError):
            path.unlink()
