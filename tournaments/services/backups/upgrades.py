"""One backup from before each upgrade, however often the upgrade is interrupted."""

import json
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from django.conf import settings
from django.db import connection

from tournaments.project.home import write_whole
from tournaments.services.backups import backup_store, schema


@contextmanager
def backed_up(will_change: bool, say: Callable[[str], None]) -> Iterator[None]:
    """Backs up before a migration. A note names the backup until the last step has ended."""
    if will_change and schema.has_data(connection):
        say(_back_up())
    yield
    if _note_path().exists() and not schema.is_behind(connection):
        _note_path().unlink(missing_ok=True)


def _back_up() -> str:
    applied = sorted(".".join(key) for key in schema.applied(connection))
    last_line = _last_history_line()
    if note := _unfinished_upgrade():
        earlier = backup_store.folder() / note["backup"]
        half_migrated = set(note["applied"]) < set(applied)
        if half_migrated and note["last_line"] == last_line and earlier.exists():
            return f"Going on with an interrupted upgrade. The data from before it is in {earlier}"
    # If no step was made, the old release may have been used since, so a fresh copy takes over.
    superseded = earlier if note and note["applied"] == applied else None
    path = backup_store.take(backup_store.UPGRADE, in_place_of=superseded)
    note = {"backup": path.name, "applied": applied, "last_line": last_line}
    write_whole(_note_path(), json.dumps(note))
    return f"Backed up the data to {path}"


def _unfinished_upgrade() -> dict[str, Any] | None:
    with suppress(FileNotFoundError, ValueError):
        return json.loads(_note_path().read_bytes())
    return None


def _last_history_line() -> int | None:
    """Shows whether the data was used between two attempts. The model may not fit the table yet."""
    with connection.cursor() as cursor:
        cursor.execute("SELECT max(id) FROM tournaments_auditline")
        return cursor.fetchone()[0]


def _note_path() -> Path:
    return settings.FINALTABLE_HOME / "finaltable-upgrade.json"
