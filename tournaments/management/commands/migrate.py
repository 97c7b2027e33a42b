from typing import Any

from django.core.management import CommandError
from django.core.management.commands import migrate
from django.db import connection

from tournaments.rules.errors import RuleError
from tournaments.services.backups import schema, upgrades


class Command(migrate.Command):
    help = "Bring the database up to this release, after backing it up."

    def handle(self, *args: Any, **options: Any) -> None:
        with schema.migrating_alone(connection):
            try:
                schema.refuse_newer(connection, "The data")
                if self.is_first_start(options):
                    schema.create_as_it_ends_up(connection)
                with upgrades.backed_up(self.will_change(options), self.stdout.write):
                    super().handle(*args, **options)
            except RuleError as error:
                raise CommandError(error.detail) from error

    def is_first_start(self, options: dict[str, Any]) -> bool:
        """Whether the database has no tables yet, and all of them are wanted."""
        if any(options[name] for name in ("app_label", "plan", "check_unapplied", "fake", "prune")):
            return False
        return set(connection.introspection.table_names()) <= {"django_migrations"}

    def will_change(self, options: dict[str, Any]) -> bool:
        if options["plan"] or options["check_unapplied"]:
            return False
        return bool(options["migration_name"]) or schema.is_behind(connection)
