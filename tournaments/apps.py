from typing import Any

from django.apps import AppConfig
from django.contrib.admin import apps as admin_apps
from django.db import DEFAULT_DB_ALIAS, connections
from django.db.backends.signals import connection_created
from django.db.models.signals import post_migrate
from django.urls import register_converter

from tournaments.project.converters import FlightConverter


class TournamentsConfig(AppConfig):
    name = "tournaments"
    default = True

    def ready(self) -> None:
        from tournaments.services.core.change import before_commit
        from tournaments.services.core.currencies import load_digits
        from tournaments.services.play.envelopes import follow_play
        from tournaments.services.seasons.nights import follow_change

        register_converter(FlightConverter, "flight")
        connection_created.connect(load_digits)
        before_commit.extend([follow_play, follow_change])
        post_migrate.connect(_store_missing_nights, sender=self)


def _store_missing_nights(using: str, **_: Any) -> None:
    """Not a migration, since results are derived by today's code, which needs today's tables."""
    from tournaments.services.backups.schema import is_behind
    from tournaments.services.core.currencies import load_digits
    from tournaments.services.seasons.nights import store_missing_nights

    if using == DEFAULT_DB_ALIAS and not is_behind(connections[using]):
        load_digits(connections[using])
        store_missing_nights()


class AdminConfig(admin_apps.AdminConfig):
    default = False
    default_site = "tournaments.project.admin_site.AdminSite"
