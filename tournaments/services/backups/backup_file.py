"""A backup is one SQLite file, whichever database it came from, with a checksum in its header.

This module also clears up the unfinished files of a backup or a restore that was killed.
"""

import errno
import os
import secrets
import shutil
import socket
import sqlite3
import threading
import time
import zlib
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from django.conf import settings
from django.db import connection, transaction

from tournaments.rules.errors import RuleError
from tournaments.services.backups import backup_rows, schema
from tournaments.services.core.locks import lock_file

_HEADER_BYTES = 100
_SQLITE = b"SQLite format 3\0"
# The two header fields that SQLite leaves to the application: "user version" and "application id".
_CHECKSUM, _MARK = slice(60, 64), slice(68, 72)
_OURS = b"FnTb"
# A copy from PostgreSQL needs a connection of its own, and a process keeps only one spare.
_spare_connection = threading.Lock()
UNFINISHED = ".unfinished"
ABANDONED_SECONDS = 3600


def write(path: Path) -> None:
    """Writes a backup of one moment while the desks work on. `path` ends up whole or untouched."""
    with working_file(path.parent) as draft:
        if connection.vendor == "sqlite":
            clone(Path(connection.settings_dict["NAME"]), draft)
        else:
            _copy_from_postgresql(draft)
        _seal(draft)
        _put_in_place(draft, path)


def copy(backup: Path, path: Path) -> None:
    """Copies a backup to another disk, and checks the copy before it gets its name."""
    with working_file(path.parent) as draft:
        shutil.copyfile(backup, draft)
        with draft.open("r+b") as file:
            os.fsync(file.fileno())
        if not same_seal(backup, draft) or seal_is_broken(draft):
            raise OSError(errno.EIO, "the copy did not match its checksum")
        _put_in_place(draft, path)


def same_seal(one: Path, other: Path) -> bool:
    return _header(one) == _header(other)


def _put_in_place(draft: Path, path: Path) -> None:
    draft.replace(path)
    # Makes the new name last through a power cut, where the system lets a folder be opened.
    with suppress(OSError):
        folder = os.open(path.parent, os.O_RDONLY)
        try:
            os.fsync(folder)
        finally:
            os.close(folder)


def clone(source: Path, target: Path, journal: str = "DELETE") -> None:
    """SQLite's own copy, which takes in the write-ahead log and is one transaction at each end."""
    with (
        closing(sqlite3.connect(source, timeout=20)) as reader,
        closing(sqlite3.connect(target, timeout=20)) as writer,
    ):
        writer.execute("PRAGMA wal_autocheckpoint=0")  # wal.py says why.
        reader.backup(writer)
        writer.execute(f"PRAGMA journal_mode={journal}")


def is_sqlite(path: Path) -> bool:
    return _header(path).startswith(_SQLITE)


def is_sealed(path: Path) -> bool:
    """Whether the file has our checksum. A backup that was since opened as a database has not."""
    header = _header(path)
    return header.startswith(_SQLITE) and header[_MARK] == _OURS and header[18] == 1


def seal_is_broken(path: Path) -> bool:
    return is_sealed(path) and _header(path)[_CHECKSUM] != _checksum(path)


def _copy_from_postgresql(draft: Path) -> None:
    with (
        _spare_connection,
        backup_rows.connected(connection.copy("backup_source")) as source,
        backup_rows.connected(backup_rows.file_database(draft)) as target,
        transaction.atomic(source.alias),
    ):
        with source.cursor() as cursor:
            cursor.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ READ ONLY")
        schema.refuse_newer(source, "The data")
        backup_rows.migrate(target, backup_rows.latest_migrations(source))
        with transaction.atomic(target.alias):
            backup_rows.replace_rows(source, target)


def _seal(path: Path) -> None:
    header = bytearray(_header(path))
    header[_CHECKSUM], header[_MARK] = _checksum(path), _OURS
    with path.open("r+b") as file:
        file.write(header)
        file.flush()
        os.fsync(file.fileno())


def _header(path: Path) -> bytes:
    with path.open("rb") as file:
        return file.read(_HEADER_BYTES)


def _checksum(path: Path) -> bytes:
    checksum = 0
    with path.open("rb") as file:
        file.seek(_HEADER_BYTES)
        while block := file.read(2**20):
            checksum = zlib.crc32(block, checksum)
    return checksum.to_bytes(4)


@contextmanager
def working_file(folder: Path) -> Iterator[Path]:
    """A private, temporary file for a backup or a restore that is not yet finished."""
    clear_abandoned(folder)
    lock = lock_file(_lock_path(), shared=True, wait=20)
    if lock is None:
        raise RuleError("busy", "Another backup is clearing up. Try again.")
    with closing(lock):
        path = folder / f"{_our_prefix()}{secrets.token_hex(8)}{UNFINISHED}"
        path.touch(mode=0o600, exist_ok=False)
        try:
            yield path
        finally:
            for ending in ("", "-journal", "-wal", "-shm"):
                Path(f"{path}{ending}").unlink(missing_ok=True)


def clear_abandoned(folder: Path) -> None:
    """Deletes a killed backup's drafts: ours at once, another installation's after an hour."""
    with suppress(OSError, sqlite3.Error):
        drafts = list(folder.glob(f"finaltable-*{UNFINISHED}*"))
        if drafts and (lock := lock_file(_lock_path(), shared=False)):
            with closing(lock):
                for path in drafts:
                    ours = path.name.startswith(_our_prefix())
                    if ours or path.stat().st_mtime < time.time() - ABANDONED_SECONDS:
                        path.unlink(missing_ok=True)


def _lock_path() -> Path:
    return settings.FINALTABLE_HOME / "backup.lock"


def _our_prefix() -> str:
    installation = ascii([socket.gethostname(), str(settings.FINALTABLE_HOME)])
    return f"finaltable-{zlib.crc32(installation.encode()):08x}-"
