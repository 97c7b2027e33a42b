from django.urls import path

from tournaments.models import Elimination
from tournaments.web.play import api, penalties_api
from tournaments.web.play.views import console, envelopes, knockouts, milestones, penalties

event_routes = [
    path("", console.console, name="console"),
    path("pulse/", console.pulse, name="pulse"),
    path("find/", console.find, name="find"),
    path("results/", console.results, name="results"),
    path("finish/", console.finish_dialog, name="finish-question"),
    path("finish/by-count/", console.finish, name="finish-by-count"),
    path("cancel/", console.cancel_dialog, name="cancel-question"),
    path("cancel/refund/", console.cancel, name="cancel-event"),
    path("hand/", knockouts.hand_dialog, name="hand"),
    path("eliminate/", knockouts.eliminate, name="eliminate"),
    path("entries/<int:entry_id>/", knockouts.entry_dialog, name="entry"),
    path("entries/<int:entry_id>/remove/", knockouts.remove, name="remove"),
    path("entries/<int:entry_id>/restore/", knockouts.restore, name="restore"),
    path("entries/<int:entry_id>/reorder/", knockouts.reorder, name="reorder"),
    path("entries/<int:entry_id>/draw/", envelopes.draw, name="draw-envelope"),
    path("penalties/<int:penalty_id>/served/", penalties.served, name="penalty-served"),
]
staff_event_routes = [
    path("envelopes/", envelopes.page, name="envelopes"),
    path("envelopes/amounts/", envelopes.type_amounts, name="type-envelopes"),
    path("entries/<int:entry_id>/knocked-out-by/", knockouts.pot, name="pot-winners"),
    path("qualify/", milestones.page, name="qualify"),
    path("swap-winner/", knockouts.swap, name="swap-winner"),
    path("penalties/", penalties.listing, name="penalties"),
    path("entries/<int:entry_id>/penalty/", penalties.give, name="penalty"),
]
api_routes = [
    path("penalties/<int:penalty_id>/served/", penalties_api.Served.as_view()),
    path("history/<int:line_id>/undo/", api.Undo.as_view()),
]
api_event_routes = [
    path("eliminations/", api.Eliminations.as_view()),
    path("stacks/", api.Stacks.as_view()),
    path("results/", api.Results.as_view()),
    path("history/", api.History.as_view()),
    path("sitting-out/", penalties_api.SittingOut.as_view()),
    path("envelopes/", api.Envelopes.as_view()),
    path("envelopes/due/", api.DrawsDue.as_view()),
]
api_entry_routes = [
    path("forfeit/", api.removal(Elimination.Kind.FORFEIT)),
    path("disqualify/", api.removal(Elimination.Kind.DISQUALIFIED)),
    path("qualify/", api.Qualify.as_view()),
    path("restore/", api.restore),
    path("reorder/", api.Reorder.as_view()),
    path("knocked-out-by/", api.KnockedOutBy.as_view()),
    path("swap-with-winner/", api.swap_with_winner),
    path("draw/", api.draw),
    path("penalties/", penalties_api.Penalties.as_view()),
]
