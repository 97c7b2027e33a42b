"""Putting a backup back. Every check is made on a working copy, before anything is replaced."""

import sqlite3
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from django.conf import settings
from django.core.management import call_command
from django.db import DatabaseError, connection, transaction
from django.db.backends.base.base import BaseDatabaseWrapper

from tournaments.rules.errors import RuleError
from tournaments.services.backups import backup_file, backup_rows, backup_store, schema
from tournaments.services.backups.storage import StorageFailure, failure_of
from tournaments.services.core import currencies, history, locks
from tournaments.services.core.actions import Action
from tournaments.services.restore import endings
from tournaments.services.restore.carry_accounts import carry_accounts
from tournaments.services.restore.carry_players import carry_players
from tournaments.services.restore.carry_venue import carry_venue

RESTORE_BACKUP = Action("restore", None)


# These tables are emptied: a used link must not work again, and a page that was left open must not
# act on rows that have changed.
_NOT_RESTORED = ("django_session", "tournaments_signinlink", "tournaments_cacheentry")
_NOT_THE_FILES_FAULT = {StorageFailure.FULL, StorageFailure.CANNOT_WRITE, StorageFailure.BUSY}


def restore(path: Path, say: Callable[[str], None] = lambda _: None) -> Path | None:
    """Restores a backup. Returns the file that holds the replaced data, if there was any.

    `say` gets a sentence for each thing that was carried over, or that someone has to check.
    """
    if not path.is_file():
        raise RuleError("no_file", f"There is no file at {path}.")
    if not backup_file.is_sqlite(path):
        raise _not_a_backup(path)
    if backup_file.seal_is_broken(path):
        raise _damaged(path)
    with locks.no_server(connection), backup_file.working_file(settings.FINALTABLE_HOME) as draft:
        # Connecting loads this installation's currency digits, for a backup that has none.
        with suppress(DatabaseError):
            connection.ensure_connection()
        _prepare(path, draft)
        put_in_place = _into_sqlite if connection.vendor == "sqlite" else _into_postgresql
        replaced, sentences = put_in_place(draft)
    currencies.load_digits(connection)
    history.record(None, None, RESTORE_BACKUP, "Restored a backup")
    for sentence in sentences:
        say(sentence)
    return replaced


def _prepare(path: Path, draft: Path) -> None:
    try:
        backup_file.clone(path, draft)
        with backup_rows.connected(backup_rows.file_database(draft)) as copy:
            if _ask(copy, "integrity_check") != [("ok",)] or _ask(copy, "foreign_key_check"):
                raise _damaged(path)
            if not schema.has_data(copy):
                raise _not_a_backup(path)
            schema.refuse_newer(copy, str(path))
            backup_rows.migrate(copy)
            expected = {model._meta.db_table for model in backup_rows.models_in(copy)}
            if not expected <= set(copy.introspection.table_names()):
                raise _damaged(path)
            with copy.cursor() as cursor:
                for table in _NOT_RESTORED:
                    cursor.execute(f"DELETE FROM {table}")
    except (sqlite3.Error, DatabaseError) as error:
        if failure_of(error) in _NOT_THE_FILES_FAULT:
            raise DatabaseError(error) from error
        raise _damaged(path) from error


def _carry_over(draft: Path, present: endings.Endings | None) -> list[str]:
    """On the working copy, so that the data is never in place without it, even after a kill."""
    said: list[str] = []
    if present is None:
        present, said = _from_newest_backup()
    if present:
        with backup_rows.in_place_of_default(draft):
            with transaction.atomic():
                said += carry_accounts(present) + carry_players(present) + carry_venue(present)
            with connection.cursor() as cursor:
                cursor.execute("VACUUM")  # No spare part of a page keeps an erased name.
    return said


def _read(database: BaseDatabaseWrapper) -> endings.Endings | None:
    """Reads what must be carried over. None if the database is damaged or has no people in it."""
    try:
        found = endings.read(database) if schema.has_data(database) else None
    except DatabaseError as error:
        if failure_of(error) in _NOT_THE_FILES_FAULT:
            raise
        return None
    return found if found and (found.accounts or found.players) else None


def _from_newest_backup() -> tuple[endings.Endings | None, list[str]]:
    nothing = "There was no data here that could be read"
    for backup in backup_store.kept():
        if not backup_file.is_sealed(backup.path) or backup_file.seal_is_broken(backup.path):
            continue
        with backup_rows.connected(backup_rows.file_database(backup.path)) as database:
            if found := _read(database):
                return found, [
                    f"{nothing}, so what had been ended was taken from {backup.path.name}.",
                    endings.WHAT_TO_CHECK.format(when=f"{backup.taken_at:%d %b %Y, %H:%M} UTC"),
                ]
    check = endings.WHAT_TO_CHECK.format(when="the backup was made")
    return None, [f"{nothing}, so nothing was carried over.", check]


def _into_sqlite(draft: Path) -> tuple[Path | None, list[str]]:
    live = Path(connection.settings_dict["NAME"])
    said = _carry_over(draft, _read(connection))
    is_empty = False  # A damaged file may hold anything.
    with suppress(DatabaseError):
        is_empty = not connection.introspection.table_names()
    connection.close()
    replaced = _keep_sqlite(live) if live.exists() and not is_empty else None
    try:
        if not live.exists():
            live.touch(mode=0o600)
        backup_file.clone(draft, live, journal="WAL")
    except sqlite3.Error as error:
        raise DatabaseError(error) from error
    return replaced, said


def _keep_sqlite(live: Path) -> Path:
    try:
        return backup_store.take(backup_store.REPLACED)
    except RuleError as error:
        if error.code != backup_store.DAMAGED:
            raise
    # It cannot be read, so it is moved as it is, for whoever may want to salvage it.
    aside = backup_store.new_path(backup_store.REPLACED, backup_store.folder())
    for ending in ("", "-wal", "-shm"):
        if (part := Path(f"{live}{ending}")).exists():
            part.replace(f"{aside}{ending}")
    return aside


def _into_postgresql(draft: Path) -> tuple[Path | None, list[str]]:
    had_data = schema.has_data(connection)
    call_command("migrate", verbosity=0, interactive=False)
    tables = [model._meta.db_table for model in backup_rows.models_in(connection)]
    with transaction.atomic():
        with connection.cursor() as cursor:
            # Writers wait from here, so the kept copy misses nothing that they confirmed.
            cursor.execute(
                f"LOCK {', '.join(map(connection.ops.quote_name, tables))} IN EXCLUSIVE MODE"
            )
        said = _carry_over(draft, _read(connection))
        replaced = backup_store.take(backup_store.REPLACED) if had_data else None
        with backup_rows.connected(backup_rows.file_database(draft)) as copy:
            backup_rows.replace_rows(copy, connection)
    return replaced, said


def _ask(database: BaseDatabaseWrapper, pragma: str) -> list[tuple[object, ...]]:
    with database.cursor() as cursor:
        return cursor.execute(f"PRAGMA {pragma}").fetchall()


def _not_a_backup(path: Path) -> RuleError:
    return RuleError("not_a_backup", f"{path} is not a Final Table backup. Nothing was changed.")


def _damaged(path: Path) -> RuleError:
    return RuleError(
        "damaged", f"{path} is damaged or incomplete, so nothing was changed. Try another backup."
    )
