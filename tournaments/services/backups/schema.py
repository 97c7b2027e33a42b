"""How a database stands against this release."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.apps import apps
from django.db.backends.base.base import BaseDatabaseWrapper
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.loader import MigrationLoader
from django.db.migrations.recorder import MigrationRecorder

from tournaments.rules.errors import RuleError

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
