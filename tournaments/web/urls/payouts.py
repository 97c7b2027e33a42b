from django.urls import path

from tournaments.web.accounts.views import venue
from tournaments.web.core.actions import View
from tournaments.web.payouts.views import event_payouts, house_structures, planner, sheets

EVENT = "events/<flight:event_id>/"
PAYOUTS = EVENT + "payouts/"
HOUSE = "house-structures/"

# The admin routes these too, under the same names.
staff_routes: list[tuple[str, View, str]] = [
    (HOUSE, house_structures.listing, "house-structures"),
    (HOUSE + "new/", house_structures.edit, "new-house-structure"),
    (HOUSE + "<int:structure_id>/", house_structures.edit, "house-structure"),
    (HOUSE + "<int:structure_id>/delete/", house_structures.delete, "delete-house-structure"),
    (HOUSE + "<int:structure_id>/use/", house_structures.use, "apply-house-structure"),
    ("venue/", venue.settings, "venue"),
]

urlpatterns = [
    path("planner/", planner.planner, name="planner"),
    path("planner/apply/", planner.apply, name="planner-apply"),
    path("planner/<slug:what>.<slug:file_format>", planner.export, name="planner-export"),
    path(PAYOUTS, event_payouts.page, name="payouts"),
    path(PAYOUTS + "change/", event_payouts.change, name="payouts-change"),
    path(PAYOUTS + "preview/", event_payouts.preview, name="payouts-preview"),
    path(PAYOUTS + "versions/<int:number>/", event_payouts.version, name="payouts-version"),
    path(
        PAYOUTS + "house-structure/", event_payouts.use_house_structure, name="use-house-structure"
    ),
    path(PAYOUTS + "keep/", house_structures.edit, name="keep-house-structure"),
    path(PAYOUTS + "extras/", event_payouts.add_extra_prize, name="add-extra-prize"),
    path(
        PAYOUTS + "extras/<int:prize_id>/remove/",
        event_payouts.remove_extra_prize,
        name="remove-extra-prize",
    ),
    path(EVENT + "structure-sheet.pdf", sheets.structure, name="structure-sheet"),
    path(EVENT + "payout-sheet.pdf", sheets.payouts, name="payout-sheet"),
    path(EVENT + "results-sheet.pdf", sheets.results, name="results-sheet"),
    path("t/<slug:public_key>/structure-sheet.pdf", sheets.public_structure, name="public-sheet"),
    *(path(route, view, name=name) for route, view, name in staff_routes),
    path("venue/logo.png", venue.logo, name="venue-logo"),
]
