from django.urls import include, path

from tournaments.web.imports.api import history
from tournaments.web.seasons.api import seasons

season_routes = [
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
    path("final/", seasons.Final.as_view()),
]

urlpatterns = [
    path("seasons/", seasons.Seasons.as_view()),
    path("seasons/<int:season_id>/", include(season_routes)),
    path("nights/<int:night_id>/", seasons.OneNight.as_view()),
    path("nights/<int:night_id>/text/", seasons.NightText.as_view()),
    path("imports/history/", history.ImportHistory.as_view()),
    path("imports/history/preview/", history.ImportHistory.as_view(previews=True)),
    path("imports/history/<int:row_id>/", history.OneHistoryImport.as_view()),
    path("imports/event/", history.EventFromFile.as_view()),
]
