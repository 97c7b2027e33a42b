from django.contrib import admin
from django.urls import include, path

urlpatterns = [
    path("", include("tournaments.urls")),
    path("", include("icm.urls")),
    path("api/v1/", include("tournaments.api.urls")),
    path("admin/", admin.site.urls),
]

handler400 = "tournaments.middleware.errors.bad_request"
handler403 = "tournaments.middleware.errors.forbidden"
handler404 = "tournaments.middleware.errors.not_found"
handler500 = "tournaments.middleware.errors.server_error"
