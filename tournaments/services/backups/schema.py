"""How a database stands against this release, and the one backup from before each upgrade."""

import json
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from django.apps import apps
from django.conf import settings
from django.db import connection
from django.db.backends.base.base import BaseDatabaseWrapper
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.loader import MigrationLoader
from django.db.migrations.recorder import MigrationRecorder

from tournaments.project.home import write_whole
from tournaments.rules.errors import RuleError
from tournaments.services.backups import backup_store

OUR_APPS = {"tournaments", "icm"}
_MIGRATION_LOCK = 0x46696E616C


def applied(database: BaseDatabaseWrapper) -> set[tuple[str, str]]:
    return set(MigrationRecorder(database).applied_migrations())


def has_data(database: BaseDatabaseWrapper) -> bool:
    return any(app in OUR_APPS for app, _ in applied(database))


def is_behind(database: BaseDatabaseWrapper) -> bool:
    executor = MigrationExecutor(database)
    return bool(executor.migration_plan(executor.loader.graph.leaf_nodes()))


def create_as_it_ends_up(database: BaseDatabaseWrapper) -> None:
    """Gives an empty database what the migrations would, much quicker than each of them in turn.

    It is one transaction, so a first start that is interrupted leaves the database empty.
    """
    # Imported here, as the command line loads this module before Django is set up.
    from tournaments.services.core.roles import ROLES

    recorder = MigrationRecorder(database)
    recorder.ensure_schema()
    with database.schema_editor() as editor:
        for model in apps.get_models():
            if model._meta.can_migrate(database):
                editor.create_model(model)
        for app, name in sorted(MigrationLoader(None).disk_migrations):
            recorder.record_applied(app, name)
        groups = apps.get_model("auth", "Group").objects.using(database.alias)
        for role in ROLES:
            groups.create(name=role)


def refuse_newer(database: BaseDatabaseWrapper, subject: str) -> None:
    """This release would misread, or write over, what it does not know about."""
    shipped = MigrationLoader(None).disk_migrations
    known = set(shipped).union(*(migration.replaces for migration in shipped.values()))
    if any(app in OUR_APPS for app, _ in applied(database) - known):
        raise RuleError(
            "newer_release",
            f"{subject} comes from a newer release of Final Table than this one, so it was left "
            "as it is. Upgrade Final Table, or restore a backup that this release made.",
        )


@contextmanager
def migrating_alone(database: BaseDatabaseWrapper) -> Iterator[None]:
    """Servers that start together on PostgreSQL migrate in turn."""
    if database.vendor != "postgresql":
        yield
        return
    with database.cursor() as cursor:
        cursor.execute("SELECT pg_advisory_lock(%s)", [_MIGRATION_LOCK])
    try:
        yield
    finally:
        with database.cursor() as cursor:
            cursor.execute("SELECT pg_advisory_unlock(%s)", [_MIGRATION_LOCK])


@contextmanager
def backed_up(will_change: bool, say: Callable[[str], None]) -> Iterator[None]:
    """Goes round a migration. A note in the data folder names the copy until the last step ends."""
    if will_change and has_data(connection):
        say(_back_up())
    yield
    if _note_path().exists() and not is_behind(connection):
        _note_path().unlink(missing_ok=True)


def _back_up() -> str:
    steps = sorted(".".join(key) for key in applied(connection))
    last_line = _last_history_line()
    if note := _unfinished_upgrade():
        earlier = backup_store.folder() / note["backup"]
        half_migrated = set(note["applied"]) < set(steps)
        if half_migrated and note["last_line"] == last_line and earlier.exists():
            return f"Going on with an interrupted upgrade. The data from before it is in {earlier}"
    # If no step was made, the old release may have been used since, so a fresh copy takes over.
    superseded = earlier if note and note["applied"] == steps else None
    path = backup_store.take(backup_store.UPGRADE, in_place_of=superseded)
    note = {"backup": path.name, "applied": steps, "last_line": last_line}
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
