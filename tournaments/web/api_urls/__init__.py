from django.urls import include, path

urlpatterns = [
    path("", include(f"tournaments.web.api_urls.{area}"))
    for area in ("events", "floor", "payouts", "cash", "seasons", "imports", "festival")
]
