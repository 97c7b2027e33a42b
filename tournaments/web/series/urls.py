from django.urls import include, path

from tournaments.web.series import api, views

staff_routes = [
    path("series/<int:series_id>/", views.series_home, name="series"),
    path("series/<int:series_id>/skip/", views.skip, name="skip-date"),
    path("series/<int:series_id>/restore/", views.restore, name="restore-date"),
    path("series/<int:series_id>/move/", views.move, name="move-date"),
    path("series/<int:series_id>/end/", views.end, name="end-series"),
]
staff_event_routes = [
    path("repeat/", views.repeat, name="repeat-event"),
    path("series-change/", views.decide, name="series-change"),
]
_api_series = [
    path("", api.OneSeries.as_view()),
    path("events/", api.Events.as_view()),
    path("skip/", api.Skip.as_view()),
    path("restore/", api.Restore.as_view()),
    path("move/", api.Move.as_view()),
    path("end/", api.End.as_view()),
]
api_routes = [
    path("series/", api.AllSeries.as_view()),
    path("series/<int:series_id>/", include(_api_series)),
]
api_event_routes = [path("series-change/", api.SeriesChange.as_view())]
