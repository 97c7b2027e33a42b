from django.urls import include, path

from tournaments.web.players.api import exclusions as exclusions_api
from tournaments.web.players.api import records
from tournaments.web.players.views import exclusions, players

_player = [
    path("", players.player_page, name="player"),
    path("edit/", players.edit, name="edit-player"),
    path("merge/", players.merge, name="merge-players"),
    path("erase/", players.erase, name="erase-player"),
]
console_routes = [
    path("players/", players.player_list, name="players"),
    path("players/new/", players.edit, name="new-player"),
    path("players/<int:player_id>/", include(_player)),
]

staff_routes = [
    path("exclusions/", exclusions.exclusion_list, name="exclusions"),
    path("exclusions/<int:exclusion_id>/lift/", exclusions.lift, name="lift-exclusion"),
    path("players/<int:player_id>/exclusions/", exclusions.of_player, name="player-exclusions"),
]

_api_player = [
    path("history/", records.PlayerHistory.as_view()),
    path("totals/", records.PlayerTotals.as_view()),
    path("merge/", records.MergePlayers.as_view()),
    path("erase/", records.ErasePlayer.as_view()),
    path("exclusions/", exclusions_api.Exclusions.as_view()),
]
api_routes = [
    path("players/", records.Players.as_view()),
    path("players/<int:player_id>/", records.OnePlayer.as_view()),
    path("exclusions/<int:exclusion_id>/lift/", exclusions_api.Lift.as_view()),
    path("players/<int:player_id>/", include(_api_player)),
]
