"""Accounts are changed on the Staff page, so that no stock form gets round its rules."""

from importlib import import_module
from typing import Any

from django.contrib import admin
from django.contrib.auth.models import Group, User
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from rest_framework.authtoken.models import TokenProxy

from tournaments.services.core.roles import Duty
from tournaments.web.core.admin import ReadOnlyAdmin

# These modules register their admin pages on import, and must do so before this one.
import_module("django.contrib.auth.admin")
import_module("rest_framework.authtoken.admin")
admin.site.unregister([User, Group, TokenProxy])


@admin.register(User)
class StaffAdmin(ReadOnlyAdmin):
    reads = Duty.DIRECT

    def has_module_permission(self, request: HttpRequest) -> bool:
        return False  # The home page lists the Staff page itself.

    def changelist_view(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        return redirect("admin:staff")

    def changeform_view(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        return redirect("admin:staff")
