from django.urls import path

from tournaments.views import sheets

EVENT = "events/<int:event_id>/"

urlpatterns = [
    path(EVENT + "structure-sheet.pdf", sheets.structure, name="structure-sheet"),
    path(EVENT + "payout-sheet.pdf", sheets.payouts, name="payout-sheet"),
    path(EVENT + "results-sheet.pdf", sheets.results, name="results-sheet"),
    path("t/<slug:public_key>/structure-sheet.pdf", sheets.public_structure, name="public-sheet"),
]
