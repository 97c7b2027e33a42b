from django.urls import include, path

from tournaments.web.cash.api import takings
from tournaments.web.flights import api as flights
from tournaments.web.play.api import envelopes
from tournaments.web.players.api import exclusions
from tournaments.web.tickets import api as tickets

flight = [
    path("", flights.OneFlight.as_view()),
    path("draw-seats/", flights.draw_seats),
    path("start/", flights.start),
    path("close-registration/", flights.close_registration),
    path("reopen-registration/", flights.reopen_registration),
    path("tables/", flights.give_tables),
    path("bag/", flights.Bags.as_view()),
    path("bag-tags.pdf", flights.BagTags.as_view()),
    path("chip-counts.pdf", flights.ChipCounts.as_view()),
]
tournament = [
    path("flights/", flights.Flights.as_view()),
    path("next-day/", flights.NextDay.as_view()),
    path("envelopes/", envelopes.Envelopes.as_view()),
    path("envelopes/due/", envelopes.DrawsDue.as_view()),
]

urlpatterns = [
    path("tournaments/<int:event_id>/", include(tournament)),
    path("flights/<int:flight_id>/", include(flight)),
    path("entries/<int:entry_id>/draw/", envelopes.Draw.as_view()),
    path("tables/", flights.VenueTables.as_view()),
    path("tickets/", tickets.Tickets.as_view()),
    path("tickets/<int:ticket_id>/pass/", tickets.PassTicket.as_view()),
    path("tickets/<int:ticket_id>/buy-back/", tickets.BuyBack.as_view()),
    path("players/<int:player_id>/exclusions/", exclusions.Exclusions.as_view()),
    path("exclusions/<int:exclusion_id>/lift/", exclusions.Lift.as_view()),
    path("takings/", takings.PeriodTakings.as_view()),
    path("takings.<slug:file_format>", takings.TakingsFile.as_view()),
]
