from typing import Any

from django.contrib import admin
from django.contrib.auth.views import redirect_to_login
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.template.response import TemplateResponse
from django.urls import URLPattern, URLResolver, path, reverse
from django.utils.text import slugify

from tournaments.services.core.roles import Duty, duties_of

# Pages that the admin shares with the console, as its home page lists them.
_PAGES = {
    "Leagues": [
        ("Seasons", "seasons", Duty.VIEW),
        ("Import past results", "import-history", Duty.DIRECT),
    ],
    "The room": [
        ("Takings", "takings", Duty.DESK),
        ("Tickets", "tickets", Duty.DESK),
        ("Exclusions", "exclusions", Duty.DESK),
        ("Tables in use", "room", Duty.VIEW),
        ("TVs", "screens", Duty.VIEW),
    ],
    "The house": [
        ("Venue and its tables", "venue", Duty.DIRECT),
        ("Staff and roles", "staff", Duty.DIRECT),
        ("House payout structures", "house-structures", Duty.DIRECT),
        ("Saved blind structures", "saved-structures", Duty.DIRECT),
        ("Chip case", "chip-case", Duty.DIRECT),
    ],
    "Files": [
        ("Import and export", "import_file", Duty.DESK),
        ("New event from a .tdt file", "event-from-file", Duty.DIRECT),
    ],
}


class AdminSite(admin.AdminSite):
    """Open to anyone with a role, under the console's own sign-in."""

    site_header = "Final Table"
    site_title = "Final Table"
    index_title = "Administration"
    enable_nav_sidebar = False
    index_template = "admin/home.html"

    def index(self, request: HttpRequest, extra_context: Any = None) -> TemplateResponse:
        from tournaments.web.events.admin.today import todays_events

        return super().index(request, {"today": todays_events(request)} | (extra_context or {}))

    def get_urls(self) -> list[URLPattern | URLResolver]:
        from tournaments.web.imports.views import import_pages
        from tournaments.web.play.admin import urls
        from tournaments.web.urls import staff_routes

        return [
            path("import/", self.admin_view(import_pages.admin_upload), name="import_file"),
            path(
                "import/<uuid:token>/",
                self.admin_view(import_pages.admin_preview),
                name="import_preview",
            ),
            *(
                path(str(route.pattern), self.admin_view(route.callback), name=route.name)
                for route in staff_routes
            ),
            *urls(self),
            *super().get_urls(),
        ]

    def get_app_list(self, request: HttpRequest, app_label: str | None = None) -> list[Any]:
        apps = super().get_app_list(request, app_label)
        if app_label is not None:
            return apps
        for group, pages in _PAGES.items():
            models = [
                {"name": name, "object_name": route, "admin_url": reverse(f"admin:{route}")}
                | {"view_only": True}
                for name, route, duty in pages
                if duty in duties_of(request.user)
            ]
            if models:
                label, url = slugify(group), models[0]["admin_url"]
                apps.append({"name": group, "app_label": label, "app_url": url, "models": models})
        return apps

    def password_change(self, request: HttpRequest, extra_context: Any = None) -> Any:
        """Django's own form would let someone guess the present password with no lock-out."""
        from tournaments.web.accounts.views.staff import own_password

        return own_password(request)

    def has_permission(self, request: HttpRequest) -> bool:
        return bool(duties_of(request.user))

    def login(self, request: HttpRequest, extra_context: object = None) -> HttpResponse:
        if request.method == "POST":
            return super().login(request)
        if request.user.is_authenticated and not self.has_permission(request):
            raise PermissionDenied("This account has no role yet. Ask the director for one.")
        return redirect_to_login(request.GET.get("next") or reverse("admin:index"))
