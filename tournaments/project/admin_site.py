from typing import Any

from django.contrib import admin
from django.contrib.auth.views import redirect_to_login
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.urls import URLPattern, URLResolver, path, reverse

from tournaments.services.core.roles import Duty, duties_of


class AdminSite(admin.AdminSite):
    """Open to anyone with a role, under the console's own sign-in."""

    site_header = "Final Table"
    site_title = "Final Table"
    index_title = "Administration"
    enable_nav_sidebar = False

    def get_urls(self) -> list[URLPattern | URLResolver]:
        from tournaments.admin import imports  # which needs this site to exist first

        return [
            path("import/", self.admin_view(imports.import_file), name="import_file"),
            path(
                "import/<uuid:token>/",
                self.admin_view(imports.import_preview),
                name="import_preview",
            ),
            *super().get_urls(),
        ]

    def get_app_list(self, request: HttpRequest, app_label: str | None = None) -> list[Any]:
        apps = super().get_app_list(request, app_label)
        if app_label is None and Duty.DESK in duties_of(request.user):
            link = reverse("admin:import_file")
            page = {"name": "Import and export", "object_name": "import", "admin_url": link}
            models = [page | {"view_only": True}]
            apps.append({"name": "Files", "app_label": "files", "app_url": link, "models": models})
        return apps

    def has_permission(self, request: HttpRequest) -> bool:
        return bool(duties_of(request.user))

    def login(self, request: HttpRequest, extra_context: object = None) -> HttpResponse:
        if request.method == "POST":
            return super().login(request)
        if request.user.is_authenticated and not self.has_permission(request):
            raise PermissionDenied("This account has no role yet. Ask the director for one.")
        return redirect_to_login(request.GET.get("next") or reverse("admin:index"))
