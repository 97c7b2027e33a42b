from django.urls import include, path

from icm.api import views as api
from icm.views import custom, desk
from icm.views.calculator import calculator

desk_pages = [
    path("", desk.desk, name="deal-desk"),
    path("stacks/", desk.record_stacks, name="deal-stacks"),
    path("stacks/tally/", desk.tally, name="deal-tally"),
    path("propose/", desk.propose, name="deal-propose"),
    path("custom/", custom.custom, name="deal-custom"),
    path("custom/balance/", custom.balance, name="deal-balance"),
    path("save/", desk.dialog, name="deal-save"),
    path("save/preview/", desk.preview, name="deal-save-preview"),
    path("save/make/", desk.make, name="deal-save-make"),
    path("<int:deal_id>/", desk.table_view, name="deal"),
    path("<int:deal_id>/accept/", desk.accept, name="deal-accept"),
    path("<int:deal_id>/decline/", desk.decline, name="deal-decline"),
    path("<int:deal_id>/undo/", desk.undo, name="deal-undo"),
    path("<int:deal_id>/reopen/", desk.reopen, name="deal-reopen"),
    path("<int:deal_id>/agreement.pdf", desk.agreement_pdf, name="deal-agreement"),
]
api_routes = [
    path("icm/", api.Calculator.as_view()),
    path("tournaments/<int:event_id>/equity/", api.Equity.as_view()),
    path("tournaments/<int:event_id>/deals/", api.Deals.as_view()),
    path("tournaments/<int:event_id>/saves/", api.Saves.as_view()),
    path("deals/<int:deal_id>/", api.OneDeal.as_view()),
    path("deals/<int:deal_id>/accept/", api.Accept.as_view()),
    path("deals/<int:deal_id>/decline/", api.Decline.as_view()),
    path("deals/<int:deal_id>/undo/", api.Undo.as_view()),
    path("deals/<int:deal_id>/agreement.pdf", api.AgreementSheet.as_view()),
]
urlpatterns = [
    path("events/<flight:event_id>/deals/", include(desk_pages)),
    path("icm/", calculator, name="calculator"),
    path("icm/results.csv", calculator, {"download_as": "csv"}, name="calculator-csv"),
    path("icm/results.pdf", calculator, {"download_as": "pdf"}, name="calculator-pdf"),
    path("api/v1/", include(api_routes)),
]
