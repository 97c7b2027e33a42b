from django.urls import include, path

from tournaments.models import Elimination
from tournaments.web.play.api import corrections as corrections_api
from tournaments.web.play.api import envelopes as envelopes_api
from tournaments.web.play.api import play
from tournaments.web.play.views import console, corrections, endings, envelopes, knockouts

_event = [
    path("", console.console, name="console"),
    path("pulse/", console.pulse, name="pulse"),
    path("find/", console.find, name="find"),
    path("results/", console.results, name="results"),
    path("finish/", endings.finish_dialog, name="finish-question"),
    path("finish/by-count/", endings.finish, name="finish-by-count"),
    path("cancel/", endings.cancel_dialog, name="cancel-question"),
    path("cancel/refund/", endings.cancel, name="cancel-event"),
    path("hand/", knockouts.hand_dialog, name="hand"),
    path("eliminate/", knockouts.eliminate, name="eliminate"),
    path("entries/<int:entry_id>/", knockouts.entry_dialog, name="entry"),
    path("entries/<int:entry_id>/remove/", knockouts.remove, name="remove"),
    path("entries/<int:entry_id>/restore/", knockouts.restore, name="restore"),
    path("entries/<int:entry_id>/reorder/", knockouts.reorder, name="reorder"),
    path("entries/<int:entry_id>/draw/", envelopes.draw, name="draw-envelope"),
]
console_routes = [
    path("events/<flight:event_id>/", include(_event)),
]

staff_routes = [
    path("events/<flight:event_id>/envelopes/", envelopes.page, name="envelopes"),
    path(
        "events/<flight:event_id>/envelopes/amounts/", envelopes.type_amounts, name="type-envelopes"
    ),
    path(
        "events/<flight:event_id>/entries/<int:entry_id>/knocked-out-by/",
        corrections.pot,
        name="pot-winners",
    ),
    path("events/<flight:event_id>/swap-winner/", corrections.swap, name="swap-winner"),
]

_api_event = [
    path("eliminations/", play.Eliminations.as_view()),
    path("stacks/", play.Stacks.as_view()),
    path("results/", play.Results.as_view()),
    path("history/", play.History.as_view()),
    path("envelopes/", envelopes_api.Envelopes.as_view()),
    path("envelopes/due/", envelopes_api.DrawsDue.as_view()),
]
_api_entry = [
    path("forfeit/", play.removal(Elimination.Kind.FORFEIT)),
    path("disqualify/", play.removal(Elimination.Kind.DISQUALIFIED)),
    path("restore/", play.Restore.as_view()),
    path("reorder/", play.Reorder.as_view()),
    path("knocked-out-by/", corrections_api.KnockedOutBy.as_view()),
    path("swap-with-winner/", corrections_api.SwapWithWinner.as_view()),
    path("draw/", envelopes_api.Draw.as_view()),
]
api_routes = [
    path("history/<int:line_id>/undo/", play.Undo.as_view()),
    path("tournaments/<int:event_id>/", include(_api_event)),
    path("entries/<int:entry_id>/", include(_api_entry)),
]
