"""Locks between processes, which the system frees when their holder is killed."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

from django.db import DEFAULT_DB_ALIAS
from django.db.backends.base.base import BaseDatabaseWrapper

from tournaments.rules.errors import RuleError

_SERVER_LOCK = 0x5365727665
# So that PostgreSQL frees the lock within a minute of a server's machine losing power.
_KEEPALIVES = (
    "SET tcp_keepalives_idle=30; SET tcp_keepalives_interval=10; SET tcp_keepalives_count=3"
)


def lock_file(path: Path, *, shared: bool, wait: float = 0) -> sqlite3.Connection | None:
    """Locks a file until the result is closed, or returns None if the lock is taken.

    The lock is SQLite's, because that works alike on every operating system.
    """
    lock = sqlite3.connect(path, timeout=wait, isolation_level=None, check_same_thread=False)
    try:
        lock.execute("PRAGMA journal_mode=OFF")
        lock.execute("BEGIN" if shared else "BEGIN EXCLUSIVE")
        lock.execute("SELECT count(*) FROM sqlite_master").fetchall()
    except sqlite3.Error as error:
        lock.close()
        if error.sqlite_errorcode != sqlite3.SQLITE_BUSY:
            raise
        return None
    return lock


def mark_as_server(connection: Any, **_: Any) -> None:
    """A server's `connection_created` receiver. It blocks restores while the connection lasts."""
    if connection.alias != DEFAULT_DB_ALIAS:
        return
    if connection.vendor == "sqlite":
        if not getattr(connection, "server_lock", None):
            connection.server_lock = lock_file(_server_file(connection), shared=True)
        locked = bool(connection.server_lock)
    else:
        with connection.cursor() as cursor:
            cursor.execute(_KEEPALIVES)
        locked = _advisory(connection, "pg_try_advisory_lock_shared")
    if not locked:
        connection.close()
        raise RuleError("restoring", "A backup is being restored. Try again when that has ended.")


@contextmanager
def no_server(database: BaseDatabaseWrapper) -> Iterator[None]:
    """Refuses if a server is using the database, and keeps one from starting meanwhile."""
    if database.vendor == "sqlite":
        lock = lock_file(_server_file(database), shared=False)
        if lock is None:
            raise _in_use()
        with closing(lock):
            yield
        return
    if not _advisory(database, "pg_try_advisory_lock"):
        raise _in_use()
    try:
        yield
    finally:
        _advisory(database, "pg_advisory_unlock")


def _server_file(database: BaseDatabaseWrapper) -> Path:
    return Path(database.settings_dict["NAME"]).with_name("server.lock")


def _advisory(database: BaseDatabaseWrapper, function: str) -> bool:
    with database.cursor() as cursor:
        cursor.execute(f"SELECT {function}(%s)", [_SERVER_LOCK])
        return cursor.fetchone()[0]


def _in_use() -> RuleError:
    return RuleError(
        "server_running",
        "A Final Table server, or another restore, is using this data, so nothing was changed. "
        "Stop every server, then restore again.",
    )
