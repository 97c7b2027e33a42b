"""Accounts are changed on the Staff page, so that no stock form gets round its rules."""

from importlib import import_module
from typing import Any

from django.contrib import admin
from django.contrib.auth.models import Group, User
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from rest_framework.authtoken.models import TokenProxy

from tournaments.services.core.roles import Duty, duties_of

# These modules register their admin pages on import, and must do so before this one.
import_module("django.contrib.auth.admin")
import_module("rest_framework.authtoken.admin")
admin.site.unregister([User, Group, TokenProxy])


@admin.register(User)
class StaffAdmin(admin.ModelAdmin):
    def has_module_permission(self, request: HttpRequest) -> bool:
        return False  # The home page lists the Staff page itself.

    def has_view_permission(self, request: HttpRequest, obj: User | None = None) -> bool:
        return Duty.DIRECT in duties_of(request.user)

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: User | None = None) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: User | None = None) -> bool:
        return False

    def changelist_view(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        return redirect("admin:staff")

    def changeform_view(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        return redirect("admin:staff")
