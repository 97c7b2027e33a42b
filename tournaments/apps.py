from django.apps import AppConfig
from django.contrib.admin import apps as admin_apps


class TournamentsConfig(AppConfig):
    name = "tournaments"
    default = True


class AdminConfig(admin_apps.AdminConfig):
    default = False
    default_site = "tournaments.project.admin_site.AdminSite"
