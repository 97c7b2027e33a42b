from django.urls import include, path

from tournaments.web.seasons.api import seasons
from tournaments.web.seasons.api.dues import Dues, UndoDues
from tournaments.web.seasons.api.finalists import Finalists, ReplaceFinalist
from tournaments.web.seasons.views import dues, pages, public, replacements

_public = [
    path("", public.home, name="public-season"),
    path("standings.<slug:file_format>", public.home, name="standings-file"),
    path("nights/<int:night_id>/", public.night, name="public-night"),
    path(
        "nights/<int:night_id>/results.png",
        public.night,
        {"as_picture": True},
        name="public-night-picture",
    ),
]
_api_season = [
    path("", seasons.OneSeason.as_view()),
    path("standings/", seasons.SeasonStandings.as_view()),
    path("standings.<slug:file_format>", seasons.StandingsFile.as_view()),
    path("text/", seasons.StandingsText.as_view()),
    path("outlook/", seasons.SeasonOutlook.as_view()),
    path("nights/", seasons.Nights.as_view()),
    path("adjustments/", seasons.Adjustments.as_view()),
    path("adjustments/<int:row_id>/", seasons.OneAdjustment.as_view()),
    path("fund-payments/", seasons.FundPayments.as_view()),
    path("fund-payments/<int:row_id>/undo/", seasons.UndoFundPayment.as_view()),
    path("dues/", Dues.as_view()),
    path("dues/<int:row_id>/undo/", UndoDues.as_view()),
    path("final/", seasons.Final.as_view()),
]
console_routes = [
    path("seasons/points/", pages.preview_points, name="points-preview"),
    path("nights/<int:night_id>/results.png", pages.night_picture, name="night-picture"),
    path("s/<slug:season_key>/", include(_public)),
]
staff_routes = [
    path("seasons/", pages.season_list, name="seasons"),
    path("seasons/new/", pages.season_settings, name="new-season"),
    path("seasons/<int:season_id>/", pages.season_home, name="season"),
    path("seasons/<int:season_id>/settings/", pages.season_settings, name="season-settings"),
    path("seasons/<int:season_id>/delete/", pages.delete, name="delete-season"),
    path("seasons/<int:season_id>/add-night/", pages.add_night, name="add-night"),
    path("seasons/<int:season_id>/final/", pages.final, name="season-final"),
    path("seasons/<int:season_id>/adjustments/", pages.adjust, name="adjust-points"),
    path(
        "seasons/<int:season_id>/adjustments/<int:row_id>/remove/",
        pages.remove_adjustment,
        name="remove-adjustment",
    ),
    path("seasons/<int:season_id>/fund/", pages.pay, name="pay-from-fund"),
    path(
        "seasons/<int:season_id>/fund/<int:row_id>/undo/",
        pages.undo_payment,
        name="undo-fund-payment",
    ),
    path("seasons/<int:season_id>/dues/", dues.dues_list, name="season-dues"),
    path("seasons/<int:season_id>/dues/take/", dues.take, name="take-dues"),
    path("seasons/<int:season_id>/dues/<int:row_id>/refund/", dues.refund, name="refund-dues"),
    path("nights/<int:night_id>/", pages.night_page, name="night"),
]
staff_event_routes = [
    path("replace-finalist/", replacements.replace_finalist, name="replace-finalist")
]
api_event_routes = [path("finalists/", Finalists.as_view())]
api_entry_routes = [path("replace/", ReplaceFinalist.as_view())]
api_routes = [
    path("seasons/", seasons.Seasons.as_view()),
    path("nights/<int:night_id>/", seasons.OneNight.as_view()),
    path("nights/<int:night_id>/text/", seasons.NightText.as_view()),
    path("seasons/<int:season_id>/", include(_api_season)),
]
