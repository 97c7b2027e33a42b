"""Copying every row from one database to another, of either kind."""

from collections.abc import Iterator
from contextlib import contextmanager
from itertools import islice
from pathlib import Path

from django.core.management.color import no_style
from django.db import DEFAULT_DB_ALIAS, connections
from django.db.backends.base.base import BaseDatabaseWrapper
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.loader import MigrationLoader
from django.db.models import Model
from django.db.utils import ConnectionHandler

BATCH = 2_000
# The secret key belongs to the servers that are running, not to the data, so it is not copied.
_LEFT_ALONE = "tournaments_secretkey"


@contextmanager
def connected(database: BaseDatabaseWrapper) -> Iterator[BaseDatabaseWrapper]:
    """Makes an extra connection usable by its alias, on this thread."""
    connections[database.alias] = database
    try:
        yield database
    finally:
        database.close()
        del connections[database.alias]


@contextmanager
def in_place_of_default(path: Path) -> Iterator[None]:
    """Lets the services, which know only one database, change a working copy, on this thread."""
    real = connections[DEFAULT_DB_ALIAS]
    connections[DEFAULT_DB_ALIAS] = copy = file_database(path).copy(DEFAULT_DB_ALIAS)
    try:
        yield
    finally:
        copy.close()
        connections[DEFAULT_DB_ALIAS] = real


def file_database(path: Path) -> BaseDatabaseWrapper:
    """A fast, unsafe connection for a working copy, which is thrown away if anything goes wrong."""
    pragmas = "PRAGMA synchronous=OFF; PRAGMA journal_mode=MEMORY; PRAGMA secure_delete=ON"
    options = {"init_command": pragmas}
    config = {"ENGINE": "django.db.backends.sqlite3", "NAME": path, "OPTIONS": options}
    return ConnectionHandler({"default": config})["default"].copy("backup_file")


def migrate(database: BaseDatabaseWrapper, to: list[tuple[str, str]] | None = None) -> None:
    executor = MigrationExecutor(database)
    executor.migrate(list(executor.loader.graph.leaf_nodes() if to is None else to))


def latest_migrations(database: BaseDatabaseWrapper) -> list[tuple[str, str]]:
    """The last migration that was applied in each app."""
    loader = MigrationLoader(database)
    done = {key for key in loader.applied_migrations if key in loader.graph.nodes}
    followed = {
        parent.key
        for key in done
        for parent in loader.graph.node_map[key].parents
        if parent.key[0] == key[0]
    }
    return sorted(done - followed)


def models_in(database: BaseDatabaseWrapper) -> list[type[Model]]:
    """The models as that database has them, which may be behind this release."""
    loader = MigrationLoader(None)
    state = loader.graph.make_state(latest_migrations(database), real_apps=loader.unmigrated_apps)
    return [
        model
        for model in state.apps.get_models(include_auto_created=True)
        if model._meta.managed and not model._meta.proxy and model._meta.db_table != _LEFT_ALONE
    ]


def replace_rows(source: BaseDatabaseWrapper, target: BaseDatabaseWrapper) -> None:
    """Replaces the target's rows, in a transaction on it. Both must be migrated alike."""
    models = models_in(source)
    tables = [model._meta.db_table for model in models]
    target.ops.execute_sql_flush(target.ops.sql_flush(no_style(), tables, reset_sequences=True))
    for model in models:
        _copy_table(model, source, target)
    with target.cursor() as cursor:
        for statement in target.ops.sequence_reset_sql(no_style(), models):
            cursor.execute(statement)


def _copy_table(
    model: type[Model], source: BaseDatabaseWrapper, target: BaseDatabaseWrapper
) -> None:
    # Not bulk_create, which would stamp "created" columns with the time of the copy.
    fields = [field for field in model._meta.local_fields if field.column]
    quote = target.ops.quote_name
    insert = (
        f"INSERT INTO {quote(model._meta.db_table)} "
        f"({', '.join(quote(str(field.column)) for field in fields)}) "
        f"VALUES ({', '.join(['%s'] * len(fields))})"
    )
    everything = model._base_manager.using(source.alias).order_by()
    rows = everything.values_list(*(field.attname for field in fields)).iterator(BATCH)
    with target.cursor() as cursor:
        while batch := list(islice(rows, BATCH)):
            values = [
                [f.get_db_prep_save(value, target) for f, value in zip(fields, row, strict=True)]
                for row in batch
            ]
            cursor.executemany(insert, values)
