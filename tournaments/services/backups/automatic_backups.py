"""Backs the embedded database up while `serve` runs, on a thread of its own."""

import logging
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

from django.db import connection

from tournaments.rules.errors import RuleError
from tournaments.services.backups import backup_store
from tournaments.services.core.change import after_commit

INTERVAL_SECONDS = 300
logger = logging.getLogger(__name__)


class BackupScheduler:
    """A change is in a backup within the interval, and a finish at once."""

    def __init__(self) -> None:
        self.failure = ""
        self._news = threading.Condition()
        self._wanted: backup_store.BackupReason | None = None
        self._stopping = False

    def note_change(self, finished: bool) -> None:
        with self._news:
            if finished or not self._wanted:
                self._wanted = backup_store.FINISH if finished else backup_store.PLAY
                self._news.notify()

    @contextmanager
    def running(self) -> Iterator[None]:
        """PostgreSQL is left to whoever looks after that server."""
        if connection.vendor != "sqlite":
            yield
            return
        self._wanted, self._stopping = None, False
        thread = threading.Thread(target=self._work, name="backups", daemon=True)
        thread.start()
        try:
            yield
        finally:
            with self._news:
                self._stopping = True
                self._news.notify()
            thread.join()

    def _work(self) -> None:
        not_before = time.monotonic()
        while occasion := self._next(not_before):
            self._take(occasion)
            not_before = time.monotonic() + INTERVAL_SECONDS

    def _next(self, not_before: float) -> backup_store.BackupReason | None:
        with self._news:
            self._news.wait_for(lambda: self._wanted or self._stopping)
            self._news.wait_for(
                lambda: self._wanted == backup_store.FINISH or self._stopping,
                not_before - time.monotonic(),
            )
            occasion, self._wanted = self._wanted, None
            return occasion

    def _take(self, occasion: backup_store.BackupReason) -> None:
        try:
            backup_store.take(occasion)
        except Exception as error:  # The thread must live to try again.
            self.failure = str(error)
            unexpected = not isinstance(error, RuleError)
            logger.error("The automatic backup failed. %s", error, exc_info=unexpected)
        else:
            self.failure = ""


scheduler = BackupScheduler()
after_commit.append(scheduler.note_change)
