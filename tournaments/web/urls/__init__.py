from django.urls import include, path

urlpatterns = [
    path("", include(f"tournaments.web.urls.{area}"))
    for area in (
        "console",
        "accounts",
        "floor",
        "payouts",
        "cash",
        "imports",
        "seasons",
        "festival",
    )
]
