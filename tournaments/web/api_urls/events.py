from django.urls import include, path

from tournaments.models import Elimination, Purchase
from tournaments.web.core.api.reference import Reference, Schema
from tournaments.web.entries import api as entries
from tournaments.web.events import api as events
from tournaments.web.play.api import corrections, play

tournament = [
    path("", events.OneTournament.as_view()),
    path("copy/", events.Copy.as_view()),
    path("publish/", events.publish),
    path("draw-seats/", events.draw_seats),
    path("finish-by-count/", events.finish_by_count),
    path("cancel/", events.cancel),
    path("regulars/", entries.Regulars.as_view()),
    path("start/", events.start),
    path("close-registration/", events.close_registration),
    path("reopen-registration/", events.reopen_registration),
    path("close-books/", events.close_books),
    path("reopen-books/", events.reopen_books),
    path("entries/", entries.Entries.as_view()),
    path("eliminations/", play.Eliminations.as_view()),
    path("stacks/", play.Stacks.as_view()),
    path("results/", play.Results.as_view()),
    path("history/", play.History.as_view()),
]
entry = [
    path("", entries.OneEntry.as_view()),
    path("addon/", entries.sale_of(Purchase.Kind.ADDON)),
    path("rebuy/", entries.sale_of(Purchase.Kind.REBUY)),
    path("dealer-addon/", entries.sale_of(Purchase.Kind.DEALER_ADDON)),
    path("void/", entries.VoidEntry.as_view()),
    path("seat-alternate/", entries.SeatAlternate.as_view()),
    path("forfeit/", play.removal(Elimination.Kind.FORFEIT)),
    path("disqualify/", play.removal(Elimination.Kind.DISQUALIFIED)),
    path("restore/", play.Restore.as_view()),
    path("reorder/", play.Reorder.as_view()),
    path("knocked-out-by/", corrections.KnockedOutBy.as_view()),
    path("swap-with-winner/", corrections.SwapWithWinner.as_view()),
]
urlpatterns = [
    path("schema/", Schema.as_view(), name="api-schema"),
    path("docs/", Reference.as_view(url_name="api-schema"), name="api-reference"),
    path("players/", entries.Players.as_view()),
    path("players/<int:player_id>/", entries.OnePlayer.as_view()),
    path("tournaments/", events.Tournaments.as_view()),
    path("tournaments/<int:event_id>/", include(tournament)),
    path("entries/<int:entry_id>/", include(entry)),
    path("history/<int:line_id>/undo/", play.Undo.as_view()),
]
