from django.urls import path

from tournaments.views import exports, imports

urlpatterns = [
    path("events/<int:event_id>/files/", imports.event_files, name="event-files"),
    path("events/<int:event_id>/files/<uuid:token>/", imports.event_files, name="event-files"),
    path(
        "events/<int:event_id>/files/<slug:name>.<slug:file_format>",
        exports.event_export,
        name="event-export",
    ),
    path("players/import/", imports.import_players, name="import-players"),
    path("players/import/<uuid:token>/", imports.import_players, name="import-players"),
    path("players/export.<slug:file_format>", exports.players_export, name="players-export"),
    path("imports/<uuid:token>/progress/", imports.progress, name="import-progress"),
]
