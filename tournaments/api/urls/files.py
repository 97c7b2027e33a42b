from django.urls import path

from tournaments.api import files

urlpatterns = [
    path("imports/<slug:kind>/", files.ImportView.as_view()),
    path("imports/<slug:kind>/preview/", files.PreviewView.as_view()),
    path("exports/players.<slug:file_format>", files.PlayersExportView.as_view()),
    path(
        "tournaments/<int:event_id>/exports/<slug:name>.<slug:file_format>",
        files.EventExportView.as_view(),
    ),
]
