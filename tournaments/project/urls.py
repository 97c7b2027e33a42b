from django.contrib import admin
from django.urls import include, path

from tournaments.web.urls import api_routes, console_routes, staff_routes

urlpatterns = [
    path("", include(console_routes + staff_routes)),
    path("", include("icm.urls")),
    path("api/v1/", include(api_routes)),
    path("admin/", admin.site.urls),
]

handler400 = "tournaments.web.core.middleware.errors.bad_request"
handler403 = "tournaments.web.core.middleware.errors.forbidden"
handler404 = "tournaments.web.core.middleware.errors.not_found"
handler500 = "tournaments.web.core.middleware.errors.server_error"
