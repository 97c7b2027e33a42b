"""Telling apart the ways in which a disk or a database fails, and saying what to do."""

import errno
import sqlite3
from enum import Enum, auto

from django.conf import settings
from django.db import OperationalError, connection

_POSTGRESQL_DISK_FULL = "53100"
_POSTGRESQL_NO_TABLE = {"42P01", "42703"}


class StorageFailure(Enum):
    FULL = auto()
    CANNOT_WRITE = auto()
    BUSY = auto()
    DAMAGED = auto()
    NOT_MIGRATED = auto()
    UNREACHABLE = auto()


_SQLITE = {
    sqlite3.SQLITE_FULL: StorageFailure.FULL,
    sqlite3.SQLITE_IOERR: StorageFailure.CANNOT_WRITE,
    sqlite3.SQLITE_READONLY: StorageFailure.CANNOT_WRITE,
    sqlite3.SQLITE_CANTOPEN: StorageFailure.CANNOT_WRITE,
    sqlite3.SQLITE_BUSY: StorageFailure.BUSY,
    sqlite3.SQLITE_CORRUPT: StorageFailure.DAMAGED,
    sqlite3.SQLITE_NOTADB: StorageFailure.DAMAGED,
}
SENTENCES = {
    StorageFailure.FULL: "The disk is full, so nothing was saved. Free some space and try again; "
    "everything confirmed before is safe.",
    StorageFailure.CANNOT_WRITE: "The disk refused the write, so nothing was saved. It may be "
    "full, read-only or unplugged. Check it and try again.",
    StorageFailure.BUSY: "The database was busy for too long, so nothing was saved. Try again.",
    StorageFailure.DAMAGED: "The database file is damaged. "
    'Put a backup back with "finaltable restore".',
    StorageFailure.NOT_MIGRATED: "The database is not set up for this release. "
    'Run "finaltable migrate" or "finaltable serve" first.',
    StorageFailure.UNREACHABLE: "The database server is not answering.",
}


def failure_of(error: BaseException | None) -> StorageFailure | None:
    """The earliest known cause of an error. After a full disk, the rollback can fail too."""
    if error is None:
        return None
    return failure_of(error.__cause__ or error.__context__) or _own_failure(error)


def _own_failure(error: BaseException) -> StorageFailure | None:
    if isinstance(error, OSError):
        return StorageFailure.FULL if error.errno in {errno.ENOSPC, errno.EDQUOT} else None
    if isinstance(error, sqlite3.Error):
        if str(error).startswith(("no such table", "no such column")):
            return StorageFailure.NOT_MIGRATED
        return _SQLITE.get(getattr(error, "sqlite_errorcode", 0) & 0xFF)
    state = getattr(error, "sqlstate", None)
    if state == _POSTGRESQL_DISK_FULL:
        return StorageFailure.FULL
    if state in _POSTGRESQL_NO_TABLE:
        return StorageFailure.NOT_MIGRATED
    if isinstance(error, OperationalError):
        # No state is a failed connection; 08 and 57P are a lost one and a server going down.
        state = getattr(error.__cause__, "sqlstate", "")
        if state is None or state.startswith(("08", "57P")):
            return StorageFailure.UNREACHABLE
    return None


def explain(error: Exception) -> str:
    """A sentence about a storage error for whoever runs the server. It names the data folder."""
    failure = failure_of(error)
    cause = str(error).strip().partition("\n")[0]
    if failure is None:
        return f"That did not work: {cause}"
    if failure is StorageFailure.UNREACHABLE:
        return f"Could not connect to the database that DATABASE_URL names: {cause}"
    if not settings.FINALTABLE_HOME.is_dir():
        failure = StorageFailure.NOT_MIGRATED
    return f"{SENTENCES[failure]} The data folder is {settings.FINALTABLE_HOME}."


def where_data_is() -> str:
    if connection.vendor == "postgresql":
        return f"The data is in the PostgreSQL database {connection.settings_dict['NAME']}."
    return f"The {'demo' if settings.DEMO else 'data'} is kept in {settings.FINALTABLE_HOME}"
