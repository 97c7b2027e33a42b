from django.urls import include, path

from tournaments.web.imports.api import history as history_api
from tournaments.web.imports.api import imports
from tournaments.web.imports.views import exports, history, import_pages, progress

_event = [
    path("files/", import_pages.event_files, name="event-files"),
    path("files/<uuid:token>/", import_pages.event_files, name="event-files"),
    path("files/<slug:name>.<slug:file_format>", exports.event_export, name="event-export"),
]
console_routes = [
    path("players/import/", import_pages.import_players, name="import-players"),
    path("players/import/<uuid:token>/", import_pages.import_players, name="import-players"),
    path("players/export.<slug:file_format>", exports.players_export, name="players-export"),
    path("imports/<uuid:token>/progress/", progress.progress, name="import-progress"),
    path("events/<flight:event_id>/", include(_event)),
]

staff_routes = [
    path("imports/history/", history.upload, name="import-history"),
    path("imports/history/<uuid:token>/", history.preview, name="history-preview"),
    path("imports/history/<int:row_id>/take-out/", history.take_out, name="take-out-history"),
    path("imports/event/", history.event_from_file, name="event-from-file"),
]

api_routes = [
    path("imports/history/", history_api.ImportHistory.as_view()),
    path("imports/history/preview/", history_api.ImportHistory.as_view(previews=True)),
    path("imports/history/<int:row_id>/", history_api.OneHistoryImport.as_view()),
    path("imports/event/", history_api.EventFromFile.as_view()),
    path("imports/<slug:kind>/", imports.ImportView.as_view()),
    path("imports/<slug:kind>/preview/", imports.PreviewView.as_view()),
    path("exports/players.<slug:file_format>", imports.PlayersExportView.as_view()),
    path(
        "tournaments/<int:event_id>/exports/<slug:name>.<slug:file_format>",
        imports.EventExportView.as_view(),
    ),
]
