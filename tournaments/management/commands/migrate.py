from typing import Any

from django.core.management import CommandError
from django.core.management.commands import migrate
from django.db import connection

from tournaments.rules.errors import RuleError
from tournaments.services.backups import backup_store, schema


class Command(migrate.Command):
    help = "Bring the database up to this release, after backing it up."

    def handle(self, *args: Any, **options: Any) -> None:
        with schema.migrating_alone(connection):
            try:
                schema.refuse_newer(connection, "The data")
                if self.will_change(options) and schema.has_data(connection):
                    self.stdout.write(
                        f"Backed up the data to {backup_store.take(backup_store.UPGRADE)}"
                    )
            except RuleError as error:
                raise CommandError(error.detail) from error
            super().handle(*args, **options)

    def will_change(self, options: dict[str, Any]) -> bool:
        if options["plan"] or options["check_unapplied"]:
            return False
        return bool(options["migration_name"]) or schema.is_behind(connection)
