"""Whether the embedded database holds anything that the last automatic backup does not.

It asks the database itself, so a write counts whatever made it: a page, a command or a script.
"""

import sqlite3
from contextlib import closing
from pathlib import Path

from tournaments.services.backups import backup_store

# Who is signed in, and counters. A TV that is left on must not push the night's copies out.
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


def has_unsaved_writes(database: Path) -> bool:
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
