from django.urls import path

from tournaments.web.cash.views import takings
from tournaments.web.core.actions import View
from tournaments.web.flights.views import bagging, pages
from tournaments.web.play.views import corrections, envelopes
from tournaments.web.players.views import exclusions
from tournaments.web.tickets import views as tickets

EVENT = "events/<flight:event_id>/"

# The admin routes these too, under the same names.
staff_routes: list[tuple[str, View, str]] = [
    (f"{EVENT}flights/", pages.flights, "flights"),
    (f"{EVENT}flights/add/", pages.add, "add-flight"),
    (f"{EVENT}flights/settings/", pages.settings, "flight-settings"),
    (f"{EVENT}flights/remove/", pages.remove, "remove-flight"),
    (f"{EVENT}flights/next-day/", pages.draw_next_day, "next-day"),
    (f"{EVENT}flights/bags/", bagging.bags, "bags"),
    (f"{EVENT}envelopes/", envelopes.page, "envelopes"),
    (f"{EVENT}envelopes/amounts/", envelopes.type_amounts, "type-envelopes"),
    (f"{EVENT}entries/<int:entry_id>/knocked-out-by/", corrections.pot, "pot-winners"),
    (f"{EVENT}swap-winner/", corrections.swap, "swap-winner"),
    ("room/", pages.room, "room"),
    ("tickets/", tickets.ticket_list, "tickets"),
    ("tickets/<int:ticket_id>/", tickets.ticket_page, "ticket"),
    ("tickets/<int:ticket_id>/change/", tickets.change, "change-ticket"),
    ("exclusions/", exclusions.exclusion_list, "exclusions"),
    ("exclusions/<int:exclusion_id>/lift/", exclusions.lift, "lift-exclusion"),
    ("players/<int:player_id>/exclusions/", exclusions.of_player, "player-exclusions"),
    ("takings/", takings.takings, "takings"),
]

urlpatterns = [
    *(path(route, view, name=name) for route, view, name in staff_routes),
    path(f"{EVENT}tables/given/", pages.give_tables, name="give-tables"),
    path(f"{EVENT}bag-tags.pdf", bagging.tags, name="bag-tags"),
    path(f"{EVENT}chip-counts.pdf", bagging.counts, name="chip-counts"),
    path(f"{EVENT}entries/<int:entry_id>/draw/", envelopes.draw, name="draw-envelope"),
    path("t/<slug:public_key>/chip-counts.pdf", bagging.public_counts, name="public-counts"),
    path("t/<slug:public_key>/seats.pdf", bagging.public_draw, name="public-draw"),
    path("takings.<slug:file_format>", takings.takings, name="takings-file"),
]
