from django.contrib import admin
from django.contrib.auth.views import redirect_to_login
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.urls import reverse

from tournaments.services.roles import duties_of


class AdminSite(admin.AdminSite):
    """Open to anyone with a role, under the console's own sign-in."""

    site_header = "Final Table"
    site_title = "Final Table"
    index_title = "Administration"
    enable_nav_sidebar = False

    def has_permission(self, request: HttpRequest) -> bool:
        return bool(duties_of(request.user))

    def login(self, request: HttpRequest, extra_context: object = None) -> HttpResponse:
        if request.method == "POST":
            return super().login(request)
        if request.user.is_authenticated and not self.has_permission(request):
            raise PermissionDenied("This account has no role yet. Ask the director for one.")
        return redirect_to_login(request.GET.get("next") or reverse("admin:index"))
