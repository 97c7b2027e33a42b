"""Telling apart the ways in which a disk or a database fails, and saying what to do."""

import errno
import sqlite3
from enum import Enum, auto

from django.conf import settings
from django.db import OperationalError

_POSTGRESQL_DISK_FULL = "53100"
_POSTGRESQL_NO_TABLE = {"42P01", "42703"}


class Trouble(Enum):
    FULL = auto()
    CANNOT_WRITE = auto()
    BUSY = auto()
    DAMAGED = auto()
    NOT_MIGRATED = auto()
    UNREACHABLE = auto()


_SQLITE = {
    sqlite3.SQLITE_FULL: Trouble.FULL,
    sqlite3.SQLITE_IOERR: Trouble.CANNOT_WRITE,
    sqlite3.SQLITE_READONLY: Trouble.CANNOT_WRITE,
    sqlite3.SQLITE_CANTOPEN: Trouble.CANNOT_WRITE,
    sqlite3.SQLITE_BUSY: Trouble.BUSY,
    sqlite3.SQLITE_CORRUPT: Trouble.DAMAGED,
    sqlite3.SQLITE_NOTADB: Trouble.DAMAGED,
}
SENTENCES = {
    Trouble.FULL: "The disk is full, so nothing was saved. Free some space and try again; "
    "everything confirmed before is safe.",
    Trouble.CANNOT_WRITE: "The disk refused the write, so nothing was saved. It may be full, "
    "read-only or unplugged. Check it and try again.",
    Trouble.BUSY: "The database was busy for too long, so nothing was saved. Try again.",
    Trouble.DAMAGED: 'The database file is damaged. Put a backup back with "finaltable restore".',
    Trouble.NOT_MIGRATED: "The database is not set up for this release. "
    'Run "finaltable migrate" or "finaltable serve" first.',
    Trouble.UNREACHABLE: "The database server is not answering.",
}


def trouble_of(error: BaseException | None) -> Trouble | None:
    """The earliest known cause counts: after a full disk, the rollback can fail too."""
    if error is None:
        return None
    return trouble_of(error.__cause__ or error.__context__) or _own_trouble(error)


def _own_trouble(error: BaseException) -> Trouble | None:
    if isinstance(error, OSError):
        return Trouble.FULL if error.errno in {errno.ENOSPC, errno.EDQUOT} else None
    if isinstance(error, sqlite3.Error):
        if str(error).startswith(("no such table", "no such column")):
            return Trouble.NOT_MIGRATED
        return _SQLITE.get(getattr(error, "sqlite_errorcode", 0) & 0xFF)
    state = getattr(error, "sqlstate", None)
    if state == _POSTGRESQL_DISK_FULL:
        return Trouble.FULL
    if state in _POSTGRESQL_NO_TABLE:
        return Trouble.NOT_MIGRATED
    if isinstance(error, OperationalError):
        # No state is a failed connection; 08 and 57P are a lost one and a server going down.
        state = getattr(error.__cause__, "sqlstate", "")
        if state is None or state.startswith(("08", "57P")):
            return Trouble.UNREACHABLE
    return None


def explain(error: Exception) -> str:
    """For whoever runs the server, so it names the place."""
    trouble = trouble_of(error)
    cause = str(error).strip().partition("\n")[0]
    if trouble is None:
        return f"That did not work: {cause}"
    if trouble is Trouble.UNREACHABLE:
        return f"Could not connect to the database that DATABASE_URL names: {cause}"
    if not settings.FINALTABLE_HOME.is_dir():
        trouble = Trouble.NOT_MIGRATED
    return f"{SENTENCES[trouble]} The data folder is {settings.FINALTABLE_HOME}."
