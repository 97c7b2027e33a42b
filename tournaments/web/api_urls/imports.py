from django.urls import path

from tournaments.web.imports.api import imports

urlpatterns = [
    path("imports/<slug:kind>/", imports.ImportView.as_view()),
    path("imports/<slug:kind>/preview/", imports.PreviewView.as_view()),
    path("exports/players.<slug:file_format>", imports.PlayersExportView.as_view()),
    path(
        "tournaments/<int:event_id>/exports/<slug:name>.<slug:file_format>",
        imports.EventExportView.as_view(),
    ),
]
