from django.urls import path

from tournaments.web.imports.views import history
from tournaments.web.seasons.views import pages, public

# The admin routes these too, under the same names.
staff_routes = [
    ("seasons/", pages.season_list, "seasons"),
    ("seasons/new/", pages.season_settings, "new-season"),
    ("seasons/<int:season_id>/", pages.season_home, "season"),
    ("seasons/<int:season_id>/settings/", pages.season_settings, "season-settings"),
    ("seasons/<int:season_id>/delete/", pages.delete, "delete-season"),
    ("seasons/<int:season_id>/add-night/", pages.add_night, "add-night"),
    ("seasons/<int:season_id>/final/", pages.final, "season-final"),
    ("seasons/<int:season_id>/adjustments/", pages.adjust, "adjust-points"),
    (
        "seasons/<int:season_id>/adjustments/<int:row_id>/remove/",
        pages.remove_adjustment,
        "remove-adjustment",
    ),
    ("seasons/<int:season_id>/fund/", pages.pay, "pay-from-fund"),
    ("seasons/<int:season_id>/fund/<int:row_id>/undo/", pages.undo_payment, "undo-fund-payment"),
    ("nights/<int:night_id>/", pages.night_page, "night"),
    ("imports/history/", history.upload, "import-history"),
    ("imports/history/<uuid:token>/", history.preview, "history-preview"),
    ("imports/history/<int:row_id>/take-out/", history.take_out, "take-out-history"),
    ("imports/event/", history.event_from_file, "event-from-file"),
]

urlpatterns = [
    *(path(route, view, name=name) for route, view, name in staff_routes),
    path("seasons/points/", pages.preview_points, name="points-preview"),
    path("nights/<int:night_id>/results.png", pages.night_picture, name="night-picture"),
    path("s/<slug:season_key>/", public.home, name="public-season"),
    path("s/<slug:season_key>/standings.<slug:file_format>", public.home, name="standings-file"),
    path("s/<slug:season_key>/nights/<int:night_id>/", public.night, name="public-night"),
    path(
        "s/<slug:season_key>/nights/<int:night_id>/results.png",
        public.night,
        {"as_picture": True},
        name="public-night-picture",
    ),
]
