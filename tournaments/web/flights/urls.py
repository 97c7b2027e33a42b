from django.urls import include, path

from tournaments.web.flights import api, views

_event = [
    path("tables/given/", views.give_tables, name="give-tables"),
    path("bag-tags.pdf", views.tags, name="bag-tags"),
    path("chip-counts.pdf", views.counts, name="chip-counts"),
]
_public = [
    path("chip-counts.pdf", views.public_counts, name="public-counts"),
]
console_routes = [
    path("events/<flight:event_id>/", include(_event)),
    path("t/<slug:public_key>/", include(_public)),
]

staff_routes = [
    path("events/<flight:event_id>/flights/", views.flights, name="flights"),
    path("events/<flight:event_id>/flights/add/", views.add, name="add-flight"),
    path("events/<flight:event_id>/flights/settings/", views.settings, name="flight-settings"),
    path("events/<flight:event_id>/flights/remove/", views.remove, name="remove-flight"),
    path("events/<flight:event_id>/flights/next-day/", views.draw_next_day, name="next-day"),
    path("events/<flight:event_id>/flights/bags/", views.bags, name="bags"),
    path("room/", views.room, name="room"),
]

_api_event = [
    path("flights/", api.Flights.as_view()),
    path("next-day/", api.NextDay.as_view()),
]
_api_flight = [
    path("", api.OneFlight.as_view()),
    path("draw-seats/", api.draw_seats),
    path("start/", api.start),
    path("close-registration/", api.close_registration),
    path("reopen-registration/", api.reopen_registration),
    path("tables/", api.give_tables),
    path("bag/", api.Bags.as_view()),
    path("bag-tags.pdf", api.BagTags.as_view()),
    path("chip-counts.pdf", api.ChipCounts.as_view()),
]
api_routes = [
    path("tables/", api.VenueTables.as_view()),
    path("tournaments/<int:event_id>/", include(_api_event)),
    path("flights/<int:flight_id>/", include(_api_flight)),
]
