from django.urls import include, path

from tournaments.web.players import api, views

_player = [
    path("", views.player_page, name="player"),
    path("edit/", views.edit, name="edit-player"),
    path("merge/", views.merge, name="merge-players"),
    path("erase/", views.erase, name="erase-player"),
]
_api_player = [
    path("history/", api.PlayerHistory.as_view()),
    path("totals/", api.PlayerTotals.as_view()),
    path("merge/", api.MergePlayers.as_view()),
    path("erase/", api.ErasePlayer.as_view()),
    path("exclusions/", api.Exclusions.as_view()),
]
console_routes = [
    path("players/", views.player_list, name="players"),
    path("players/new/", views.edit, name="new-player"),
    path("players/<int:player_id>/", include(_player)),
]
staff_routes = [
    path("exclusions/", views.exclusion_list, name="exclusions"),
    path("exclusions/<int:exclusion_id>/lift/", views.lift, name="lift-exclusion"),
    path("players/<int:player_id>/exclusions/", views.of_player, name="player-exclusions"),
]
api_routes = [
    path("players/", api.Players.as_view()),
    path("players/<int:player_id>/", api.OnePlayer.as_view()),
    path("exclusions/<int:exclusion_id>/lift/", api.Lift.as_view()),
    path("players/<int:player_id>/", include(_api_player)),
]
