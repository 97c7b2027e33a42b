from django.apps import AppConfig
from django.contrib.admin import apps as admin_apps
from django.db.backends.signals import connection_created


class TournamentsConfig(AppConfig):
    name = "tournaments"
    default = True

    def ready(self) -> None:
        from tournaments.services.core.currencies import load_digits

        connection_created.connect(load_digits)


class AdminConfig(admin_apps.AdminConfig):
    default = False
    default_site = "tournaments.project.admin_site.AdminSite"
