from django.urls import path

from tournaments.web.imports.views import exports, import_pages, progress

urlpatterns = [
    path("events/<flight:event_id>/files/", import_pages.event_files, name="event-files"),
    path(
        "events/<flight:event_id>/files/<uuid:token>/", import_pages.event_files, name="event-files"
    ),
    path(
        "events/<flight:event_id>/files/<slug:name>.<slug:file_format>",
        exports.event_export,
        name="event-export",
    ),
    path("players/import/", import_pages.import_players, name="import-players"),
    path("players/import/<uuid:token>/", import_pages.import_players, name="import-players"),
    path("players/export.<slug:file_format>", exports.players_export, name="players-export"),
    path("imports/<uuid:token>/progress/", progress.progress, name="import-progress"),
]
