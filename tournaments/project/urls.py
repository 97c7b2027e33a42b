from django.contrib import admin
from django.urls import include, path

from tournaments.web.urls import routes_of

urlpatterns = [
    path("", include(routes_of("console_routes") + routes_of("staff_routes"))),
    path("", include("icm.urls")),
    path("api/v1/", include(routes_of("api_routes"))),
    path("admin/", admin.site.urls),
]

handler400 = "tournaments.web.core.middleware.errors.bad_request"
handler403 = "tournaments.web.core.middleware.errors.forbidden"
handler404 = "tournaments.web.core.middleware.errors.not_found"
handler500 = "tournaments.web.core.middleware.errors.server_error"
