from django.contrib import admin
from django.urls import include, path

urlpatterns = [
    path("", include("tournaments.web.urls")),
    path("", include("icm.urls")),
    path("api/v1/", include("tournaments.web.api_urls")),
    path("admin/", admin.site.urls),
]

handler400 = "tournaments.web.core.middleware.errors.bad_request"
handler403 = "tournaments.web.core.middleware.errors.forbidden"
handler404 = "tournaments.web.core.middleware.errors.not_found"
handler500 = "tournaments.web.core.middleware.errors.server_error"
