"""Checkpoints of SQLite's write-ahead log, made so that they cannot damage the database.

Before 3.51.3, a checkpoint can skip committed pages if another connection restarts the log at the
same moment (https://sqlite.org/wal.html#walresetbug). Only a writer restarts the log. So SQLite's
own checkpoints are off, and ours run while a second connection holds the write lock.

`wal_checkpoint(TRUNCATE)` would not do: when it cannot get the write lock, it goes on without it.
The checkpoint that SQLite makes as the last connection closes is safe, as it locks the whole file.

The settings import this module, so it must not import any model.
"""

import logging
import sqlite3
import threading
import time
from collections.abc import Callable
from contextlib import closing, suppress
from pathlib import Path
from typing import Any

from tournaments.project.home import make_private

# As much as SQLite itself lets the log grow: a thousand pages.
LOG_BYTES = 4 * 2**20
# fullfsync is what reaches the disk on macOS, and secure_delete wipes erased details.
PRAGMAS = (
    "PRAGMA wal_autocheckpoint=0; PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL; "
    f"PRAGMA fullfsync=ON; PRAGMA secure_delete=ON; PRAGMA journal_size_limit={LOG_BYTES}"
)
_LOG_HEADER_BYTES, _FRAME_HEADER_BYTES = 32, 24
_WIPE_AT_ONCE_SECONDS, _WIPE_LATER_SECONDS = 2, 3600
_Step = Callable[[Path], bool]
logger = logging.getLogger(__name__)


class Connection(sqlite3.Connection):
    """What Django connects with, so that servers, commands and scripts all keep the log short."""

    # Whether any connection that this process has closed had changed a row.
    has_written = False

    def __init__(self, database: str | Path, *args: Any, **options: Any) -> None:
        super().__init__(database, *args, **options)
        self.path = Path(database)
        # SQLite gives the log and its index the permissions of the database when it makes them.
        for ending in ("", "-wal", "-shm"):
            make_private(Path(f"{database}{ending}"))

    def commit(self) -> None:
        super().commit()
        checkpoint_if_due(self.path)

    def close(self) -> None:
        with suppress(sqlite3.ProgrammingError):  # It was closed already.
            Connection.has_written |= self.total_changes > 0
        super().close()


def checkpoint_if_due(database: Path) -> None:
    """Checkpoints a long log without waiting or raising. If that fails, the next commit retries."""
    with suppress(sqlite3.Error, OSError):
        # A log that has been restarted is cut back to LOG_BYTES, so a longer file is a full one.
        if _log_bytes(database) > LOG_BYTES:
            checkpoint(database)


def checkpoint(database: Path) -> None:
    """Copies the log into the database. Raises at once if somebody is writing."""
    with closing(_connect(database)) as guard:
        guard.execute("BEGIN IMMEDIATE")
        with closing(_connect(database)) as copier:
            copier.execute("PRAGMA wal_checkpoint(PASSIVE)")


def wipe(database: Path, *, rebuild: bool = True) -> None:
    """Takes the earlier versions of changed rows off the disk, as soon as nobody reads them."""
    steps: list[_Step] = [_rebuild, _empty_log] if rebuild else [_empty_log]
    if not _keep_wiping(database, steps, _WIPE_AT_ONCE_SECONDS):
        # A long read, such as a backup, still needs the log. Nobody has to wait for it.
        later = threading.Thread(target=_wipe_later, args=[database, steps], daemon=True)
        later.start()


def _wipe_later(database: Path, steps: list[_Step]) -> None:
    if not _keep_wiping(database, steps, _WIPE_LATER_SECONDS):
        logger.error("Erased details may stay in %s-wal until the server stops.", database)


def _keep_wiping(database: Path, steps: list[_Step], seconds: float) -> bool:
    """Tries the steps until the time is up, removing each one that works. True if all did."""
    deadline, pause = time.monotonic() + seconds, 0.01
    while steps and time.monotonic() < deadline:
        with suppress(sqlite3.Error, OSError):
            if steps[0](database):
                del steps[0]
                continue
        time.sleep(pause)
        pause = min(pause * 2, 0.5)
    return not steps


def _rebuild(database: Path) -> bool:
    """Runs VACUUM, as secure_delete misses the copy that a row leaves when it changes page."""
    try:
        with closing(_connect(database)) as writer:
            writer.execute("VACUUM")
    except sqlite3.Error as error:
        if error.sqlite_errorcode & 0xFF == sqlite3.SQLITE_BUSY:
            return False
        # Most likely the disk has no room for a second copy. The log can still be emptied.
        logger.error("The database could not be rebuilt after an erasure: %s", error)
    return True


def _empty_log(database: Path) -> bool:
    """Checkpoints the log, then makes one small write, which restarts it and cuts off the rest."""
    if not Path(f"{database}-wal").exists():
        return True
    with closing(_connect(database)) as writer:
        writer.execute("PRAGMA journal_size_limit=0")
        [page_bytes] = writer.execute("PRAGMA page_size").fetchone()
        checkpoint(database)
        # Only a backup's header uses this number. Setting it writes one page, which holds no row.
        writer.execute("PRAGMA user_version=0")
        return _log_bytes(database) <= _LOG_HEADER_BYTES + _FRAME_HEADER_BYTES + page_bytes


def _connect(database: Path) -> sqlite3.Connection:
    connection = sqlite3.connect(database, timeout=0, isolation_level=None)
    try:
        connection.executescript(PRAGMAS)
    except sqlite3.Error:
        connection.close()
        raise
    return connection


def _log_bytes(database: Path) -> int:
    return Path(f"{database}-wal").stat().st_size
