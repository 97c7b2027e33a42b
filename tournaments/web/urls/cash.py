from django.urls import include, path

from tournaments.web.cash.views import cash_closing, cash_desk, cash_report, receipts
from tournaments.web.players.views import players

cash = [
    path("", cash_desk.desk, name="cash-desk"),
    path("entries/<int:entry_id>/", cash_desk.winnings_dialog, name="winnings"),
    path("entries/<int:entry_id>/pay/", cash_desk.pay, name="pay"),
    path("entries/<int:entry_id>/take-back/", cash_desk.take_back, name="take-back"),
    path("slips/<int:number>.pdf", cash_report.slip, name="slip"),
    path("signing-sheet.pdf", cash_report.signing_sheet, name="signing-sheet"),
    path("donations/", cash_desk.donation_dialog, name="donation"),
    path("donations/record/", cash_desk.donate, name="donate"),
    path("receipts/", receipts.receipts, name="receipts"),
    path("purchases/<int:purchase_id>/", receipts.purchase_dialog, name="purchase"),
    path("purchases/<int:purchase_id>/receipt.pdf", cash_report.receipt, name="receipt"),
    path("purchases/<int:purchase_id>/collect/", receipts.collect, name="collect"),
    path("purchases/<int:purchase_id>/method/", receipts.correct_method, name="correct-method"),
    path("purchases/<int:purchase_id>/void/", receipts.void, name="void-purchase"),
    path("sell/", receipts.sell_to_many, name="sell-to-many"),
    path("sell/chosen/", receipts.sell_to_chosen, name="sell-to-chosen"),
    path("report/", cash_report.report, name="cash-report"),
    path("report.pdf", cash_report.report_pdf, name="cash-report-pdf"),
    path("report.csv", cash_report.report_csv, name="cash-report-csv"),
]
urlpatterns = [
    path("events/<flight:event_id>/cash/", include(cash)),
    path("events/<flight:event_id>/closing-up/", cash_closing.closing_up, name="closing-up"),
    path("events/<flight:event_id>/bounties/", cash_desk.bounties, name="bounties"),
    path("players/", players.player_list, name="players"),
    path("players/new/", players.edit, name="new-player"),
    path("players/<int:player_id>/", players.player_page, name="player"),
    path("players/<int:player_id>/edit/", players.edit, name="edit-player"),
    path("players/<int:player_id>/merge/", players.merge, name="merge-players"),
    path("players/<int:player_id>/erase/", players.erase, name="erase-player"),
]
