from django.urls import path

from tournaments.web.payouts.api import event_payouts

EVENT = "tournaments/<int:event_id>/"

urlpatterns = [
    path("planner/", event_payouts.Planner.as_view()),
    path("house-structures/", event_payouts.HouseStructures.as_view()),
    path(EVENT + "pool/", event_payouts.Pool.as_view()),
    path(EVENT + "payouts/", event_payouts.Payouts.as_view()),
    path(EVENT + "payouts/versions/", event_payouts.PayoutVersions.as_view()),
    path(EVENT + "structure-sheet.pdf", event_payouts.StructureSheet.as_view()),
    path(EVENT + "payout-sheet.pdf", event_payouts.PayoutSheet.as_view()),
    path(EVENT + "results-sheet.pdf", event_payouts.ResultsSheet.as_view()),
]
