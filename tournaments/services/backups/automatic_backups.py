"""Backs the embedded database up: on a thread of `serve`, and after a command that wrote.

It asks the database itself whether it holds anything that the last backup does not, so a write
counts whatever made it: a page, a command or a script.
"""

import logging
import sqlite3
import threading
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from django.db import connection

from tournaments.rules.errors import RuleError
from tournaments.services.backups import backup_store, second_folder, wal
from tournaments.services.core.change import after_commit

INTERVAL_SECONDS = 300
LOOK_SECONDS = 1
# How soon a second folder is found to be unplugged, or plugged in again.
SECOND_FOLDER_SECONDS = 30
# Comparing the data with the last backup takes at most this share of the time.
_COMPARING_SHARE = 0.01
logger = logging.getLogger(__name__)
# Writes to these tables of sessions and counters cause no backup. Otherwise a TV that is left on
# would push the night's backups out of the folder.
_PASSING_TABLES = (
    "django_session",
    "tournaments_signinlink",
    "tournaments_cacheentry",
    "axes_",
    "sqlite_",
)


class WriteWatch:
    """Notices cheaply that any other connection, in any process, has committed."""

    def __init__(self, database: Path) -> None:
        self.database = database
        self._connection = sqlite3.connect(database, timeout=20)

    def version(self) -> int:
        return self._connection.execute("PRAGMA data_version").fetchone()[0]

    def close(self) -> None:
        self._connection.close()


class BackupScheduler:
    """Takes a backup within the interval after any write, and at once when an event finishes."""

    def __init__(self) -> None:
        self.failure = ""
        self._news = threading.Condition()
        self._finished = self._stopping = False
        self._saved_version: int | None = None
        self._not_before = self._second_folder_due = 0.0

    def note_change(self, finished: bool) -> None:
        """Wakes the thread when an event finishes. The thread notices other changes itself."""
        if finished:
            with self._news:
                self._finished = True
                self._news.notify()

    @contextmanager
    def running(self) -> Iterator[None]:
        """Runs the backups' thread. On PostgreSQL, backups are left to that server's keeper."""
        if connection.vendor != "sqlite":
            yield
            return
        self._finished = self._stopping = False
        self._saved_version, self._not_before, self._second_folder_due = None, 0.0, 0.0
        database = Path(connection.settings_dict["NAME"])
        # A server that was killed just after an erasure has left the details in the log.
        wal.wipe(database, rebuild=False)
        thread = threading.Thread(target=self._work, args=[database], name="backups", daemon=True)
        thread.start()
        try:
            yield
        finally:
            with self._news:
                self._stopping = True
                self._news.notify()
            thread.join()

    def _work(self, database: Path) -> None:
        with closing(WriteWatch(database)) as watch:
            # Back up what was written since the last backup, while no server was running or just
            # before one was killed.
            self._look(watch, finished=False)
            if not self.failure:
                self._not_before = 0.0
            stopping = False
            while not stopping:
                with self._news:
                    self._news.wait_for(lambda: self._finished or self._stopping, LOOK_SECONDS)
                    finished, self._finished, stopping = self._finished, False, self._stopping
                if finished or stopping or time.monotonic() >= self._not_before:
                    self._look(watch, finished=finished)
                if stopping or time.monotonic() >= self._second_folder_due:
                    second_folder.catch_up()
                    self._second_folder_due = time.monotonic() + SECOND_FOLDER_SECONDS
                # A write outside a transaction does not pass through wal.Connection.commit.
                wal.checkpoint_if_due(database)

    def _look(self, watch: WriteWatch, *, finished: bool) -> None:
        started, pause = time.monotonic(), float(INTERVAL_SECONDS)
        try:
            # Read first, so that a write made during the backup is seen next time.
            version = watch.version()
            if version == self._saved_version and not finished:
                return
            if finished or has_unsaved_writes(watch.database):
                backup_store.take(backup_store.FINISH if finished else backup_store.PLAY)
                self._second_folder_due = 0.0
            else:
                pause = min((time.monotonic() - started) / _COMPARING_SHARE, pause)
        except Exception as error:  # The thread must live to try again.
            self.failure = str(error)
            unexpected = not isinstance(error, RuleError | sqlite3.Error)
            logger.error("The automatic backup failed. %s", error, exc_info=unexpected)
        else:
            self.failure, self._saved_version = "", version
        self._not_before = started + pause


def back_up_now() -> str:
    """Backs up after a command's write. Returns the cause of any failure; the write stands."""
    try:
        if has_unsaved_writes(Path(connection.settings_dict["NAME"])):
            backup_store.take(backup_store.PLAY)
    except RuleError as error:
        return error.detail
    return second_folder.catch_up()


scheduler = BackupScheduler()
after_commit.append(scheduler.note_change)


def has_unsaved_writes(database: Path) -> bool:
    """Whether the database differs from the last automatic backup, whatever wrote to it."""
    last = backup_store.last_automatic()
    if last is None:
        return True
    try:
        with closing(sqlite3.connect(database, timeout=20)) as both:
            both.execute("ATTACH ? AS saved", [str(last.path)])
            names = both.execute("SELECT name FROM main.sqlite_master WHERE type = 'table'")
            tables = [name for [name] in names if not name.startswith(_PASSING_TABLES)]
            # Counting is quick, and nearly every action adds a row.
            return any(_counts_differ(both, table) for table in tables) or any(
                _rows_differ(both, table) for table in tables
            )
    except sqlite3.Error:
        return True  # The backup is damaged, or is from before an upgrade.


def _counts_differ(both: sqlite3.Connection, table: str) -> bool:
    counts = f'(SELECT count(*) FROM main."{table}") != (SELECT count(*) FROM saved."{table}")'
    return bool(both.execute(f"SELECT {counts}").fetchone()[0])


def _rows_differ(both: sqlite3.Connection, table: str) -> bool:
    columns = [row[1] for row in both.execute(f'PRAGMA main.table_info("{table}")')]
    changed = " OR ".join(f'now."{name}" IS NOT was."{name}"' for name in columns)
    pairs = f'main."{table}" now LEFT JOIN saved."{table}" was ON now.rowid = was.rowid'
    return bool(both.execute(f"SELECT 1 FROM {pairs} WHERE {changed} LIMIT 1").fetchall())
