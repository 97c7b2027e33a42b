from django.urls import path

from tournaments.web.imports import api
from tournaments.web.imports.views import history, import_pages

console_routes = [
    path("players/import/", import_pages.import_players, name="import-players"),
    path("players/import/<uuid:token>/", import_pages.import_players, name="import-players"),
    path("players/export.<slug:file_format>", import_pages.players_export, name="players-export"),
    path("imports/<uuid:token>/progress/", import_pages.progress, name="import-progress"),
]
event_routes = [
    path("files/", import_pages.event_files, name="event-files"),
    path("files/<uuid:token>/", import_pages.event_files, name="event-files"),
    path("files/<slug:name>.<slug:file_format>", import_pages.event_export, name="event-export"),
]
staff_routes = [
    path("imports/history/", history.upload, name="import-history"),
    path("imports/history/<uuid:token>/", history.preview, name="history-preview"),
    path("imports/history/<int:row_id>/take-out/", history.take_out, name="take-out-history"),
    path("imports/event/", history.event_from_file, name="event-from-file"),
]
api_routes = [
    path("imports/history/", api.ImportHistory.as_view()),
    path("imports/history/preview/", api.ImportHistory.as_view(previews=True)),
    path("imports/history/<int:row_id>/", api.OneHistoryImport.as_view()),
    path("imports/event/", api.EventFromFile.as_view()),
    path("imports/<slug:kind>/", api.ImportView.as_view()),
    path("imports/<slug:kind>/preview/", api.PreviewView.as_view()),
    path("exports/players.<slug:file_format>", api.PlayersExportView.as_view()),
]
api_event_routes = [path("exports/<slug:name>.<slug:file_format>", api.EventExportView.as_view())]
