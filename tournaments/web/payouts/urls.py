from django.urls import path

from tournaments.web.payouts import api
from tournaments.web.payouts.views import event_payouts, planner, ticket_prizes

console_routes = [
    path("planner/", planner.planner, name="planner"),
    path("planner/apply/", planner.apply, name="planner-apply"),
    path("planner/<slug:what>.<slug:file_format>", planner.export, name="planner-export"),
]
event_routes = [
    path("payouts/", event_payouts.page, name="payouts"),
    path("payouts/change/", event_payouts.change, name="payouts-change"),
    path("payouts/preview/", event_payouts.preview, name="payouts-preview"),
    path("payouts/versions/<int:number>/", event_payouts.version, name="payouts-version"),
    path("payouts/house-structure/", event_payouts.use_house_structure, name="use-house-structure"),
    path("payouts/tickets/", ticket_prizes.settle, name="settle-ticket-prizes"),
    path("payouts/keep/", event_payouts.edit, name="keep-house-structure"),
    path("payouts/extras/", event_payouts.add_extra_prize, name="add-extra-prize"),
    path(
        "payouts/extras/<int:prize_id>/remove/",
        event_payouts.remove_extra_prize,
        name="remove-extra-prize",
    ),
    path("structure-sheet.pdf", event_payouts.structure, name="structure-sheet"),
    path("payout-sheet.pdf", event_payouts.payouts, name="payout-sheet"),
    path("results-sheet.pdf", event_payouts.results, name="results-sheet"),
]
public_routes = [path("structure-sheet.pdf", event_payouts.public_structure, name="public-sheet")]
staff_routes = [
    path("house-structures/", event_payouts.listing, name="house-structures"),
    path("house-structures/new/", event_payouts.edit, name="new-house-structure"),
    path("house-structures/<int:structure_id>/", event_payouts.edit, name="house-structure"),
    path(
        "house-structures/<int:structure_id>/delete/",
        event_payouts.delete,
        name="delete-house-structure",
    ),
    path(
        "house-structures/<int:structure_id>/use/",
        event_payouts.use,
        name="apply-house-structure",
    ),
]
api_routes = [
    path("planner/", api.Planner.as_view()),
    path("house-structures/", api.HouseStructures.as_view()),
]
api_event_routes = [
    path("pool/", api.PrizePool.as_view()),
    path("payouts/", api.Payouts.as_view()),
    path("payouts/tickets/", ticket_prizes.TicketPrizes.as_view()),
    path("payouts/versions/", api.PayoutVersions.as_view()),
    path("structure-sheet.pdf", api.StructureSheet.as_view()),
    path("payout-sheet.pdf", api.PayoutSheet.as_view()),
    path("results-sheet.pdf", api.ResultsSheet.as_view()),
]
