"""The unfinished files of a backup or a restore, and clearing up after one that was killed."""

import secrets
import socket
import sqlite3
import time
import zlib
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from django.conf import settings

from tournaments.rules.errors import RuleError
from tournaments.services.core.locks import lock_file

UNFINISHED = ".unfinished"
ABANDONED_SECONDS = 3600


@contextmanager
def working_file(folder: Path) -> Iterator[Path]:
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
    """Ours go if nobody here is writing one. Those of another installation go after an hour."""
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
