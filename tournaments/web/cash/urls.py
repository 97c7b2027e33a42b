from django.urls import include, path

from tournaments.web.cash.api import cash_desk
from tournaments.web.cash.api import large_wins as wins_api
from tournaments.web.cash.api import settling as settling_api
from tournaments.web.cash.views import cash_report, desk, large_wins, settling

_cash = [
    path("", desk.desk, name="cash-desk"),
    path("entries/<int:entry_id>/", desk.winnings_dialog, name="winnings"),
    path("entries/<int:entry_id>/pay/", desk.pay, name="pay"),
    path("entries/<int:entry_id>/take-back/", desk.take_back, name="take-back"),
    path("slips/<int:number>.pdf", cash_report.slip, name="slip"),
    path("signing-sheet.pdf", cash_report.signing_sheet, name="signing-sheet"),
    path("donations/", desk.donation_dialog, name="donation"),
    path("donations/record/", desk.donate, name="donate"),
    path("transfers/record/", settling.record, name="record-transfers"),
    path("transfers/keep/", settling.keep, name="keep-transfers"),
    path("transfers/way/", settling.choose_way, name="settling-way"),
    path("receipts/", desk.receipts, name="receipts"),
    path("purchases/<int:purchase_id>/", desk.purchase_dialog, name="purchase"),
    path("purchases/<int:purchase_id>/receipt.pdf", cash_report.receipt, name="receipt"),
    path("purchases/<int:purchase_id>/collect/", desk.collect, name="collect"),
    path("purchases/<int:purchase_id>/method/", desk.correct_method, name="correct-method"),
    path("purchases/<int:purchase_id>/void/", desk.void, name="void-purchase"),
    path("sell/", desk.sell_to_many, name="sell-to-many"),
    path("sell/chosen/", desk.sell_to_chosen, name="sell-to-chosen"),
    path("report/", cash_report.report, name="cash-report"),
    path("report.pdf", cash_report.report_pdf, name="cash-report-pdf"),
    path("report.csv", cash_report.report_csv, name="cash-report-csv"),
]
_api_purchase = [
    path("", cash_desk.OnePurchase.as_view()),
    path("receipt.pdf", cash_desk.ReceiptPDF.as_view()),
    path("collect/", cash_desk.Collect.as_view()),
    path("method/", cash_desk.CorrectMethod.as_view()),
    path("void/", cash_desk.VoidPurchase.as_view()),
]
console_routes = [
    path("takings.<slug:file_format>", cash_report.takings, name="takings-file"),
    path("wins.<slug:file_format>", large_wins.page, name="large-wins-file"),
]
event_routes = [
    path("close-books/", cash_report.close_books, name="close-books"),
    path("closing-up/", cash_report.closing_up, name="closing-up"),
    path("bounties/", desk.bounties, name="bounties"),
    path("cash/", include(_cash)),
]
staff_routes = [
    path("takings/", cash_report.takings, name="takings"),
    path("wins/", large_wins.page, name="large-wins"),
    path("wins/threshold/", large_wins.set_threshold, name="win-threshold"),
]
staff_event_routes = [path("settle-up/", settling.page, name="settle-up")]
api_routes = [
    path("takings/", cash_desk.PeriodTakings.as_view()),
    path("takings.<slug:file_format>", cash_desk.TakingsFile.as_view()),
    path("wins/", wins_api.LargeWins.as_view()),
    path("wins.<slug:file_format>", wins_api.LargeWinsFile.as_view()),
    path("win-thresholds/", wins_api.WinThresholds.as_view()),
    path("purchases/<int:purchase_id>/", include(_api_purchase)),
]
api_event_routes = [
    path("purchases/", cash_desk.Purchases.as_view()),
    path("winnings/", cash_desk.AllWinnings.as_view()),
    path("settlement/", settling_api.EventSettlement.as_view()),
    path("payments/", cash_desk.Payments.as_view()),
    path("slips/<int:number>.pdf", cash_desk.SlipPDF.as_view()),
    path("signing-sheet.pdf", cash_desk.SigningSheet.as_view()),
    path("bounties/", cash_desk.Heads.as_view()),
    path("knockouts/", cash_desk.Claims.as_view()),
    path("donations/", cash_desk.Donations.as_view()),
    path("ledger/", cash_desk.Ledger.as_view()),
    path("counts/", cash_desk.Counts.as_view()),
    path("report/", cash_desk.Report.as_view()),
    path("report.pdf", cash_desk.ReportPDF.as_view()),
    path("report.csv", cash_desk.ReportCSV.as_view()),
]
api_entry_routes = [
    path("pay/", cash_desk.Pay.as_view()),
    path("take-back/", cash_desk.TakeBack.as_view()),
]
