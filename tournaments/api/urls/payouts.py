from django.urls import path

from tournaments.api import payouts

EVENT = "tournaments/<int:event_id>/"

urlpatterns = [
    path("planner/", payouts.Planner.as_view()),
    path("house-structures/", payouts.HouseStructures.as_view()),
    path(EVENT + "pool/", payouts.Pool.as_view()),
    path(EVENT + "payouts/", payouts.Payouts.as_view()),
    path(EVENT + "payouts/versions/", payouts.PayoutVersions.as_view()),
    path(EVENT + "structure-sheet.pdf", payouts.StructureSheet.as_view()),
    path(EVENT + "payout-sheet.pdf", payouts.PayoutSheet.as_view()),
    path(EVENT + "results-sheet.pdf", payouts.ResultsSheet.as_view()),
]
