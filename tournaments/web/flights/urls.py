from django.urls import include, path

from tournaments.web.flights import api, views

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
event_routes = [
    path("tables/given/", views.give_tables, name="give-tables"),
    path("bag-tags.pdf", views.tags, name="bag-tags"),
    path("chip-counts.pdf", views.counts, name="chip-counts"),
]
public_routes = [path("chip-counts.pdf", views.public_counts, name="public-counts")]
staff_routes = [path("room/", views.room, name="room")]
staff_event_routes = [
    path("flights/", views.flights, name="flights"),
    path("flights/add/", views.add, name="add-flight"),
    path("flights/settings/", views.settings, name="flight-settings"),
    path("flights/remove/", views.remove, name="remove-flight"),
    path("flights/next-day/", views.draw_next_day, name="next-day"),
    path("flights/bags/", views.bags, name="bags"),
]
api_routes = [
    path("tables/", api.VenueTables.as_view()),
    path("flights/<int:flight_id>/", include(_api_flight)),
]
api_event_routes = [
    path("flights/", api.Flights.as_view()),
    path("next-day/", api.NextDay.as_view()),
]
