from django.urls import include, path

from tournaments.web.cash.api import cash_desk as cash_desk_api
from tournaments.web.cash.views import cash_desk, cash_report

_cash = [
    path("", cash_desk.desk, name="cash-desk"),
    path("entries/<int:entry_id>/", cash_desk.winnings_dialog, name="winnings"),
    path("entries/<int:entry_id>/pay/", cash_desk.pay, name="pay"),
    path("entries/<int:entry_id>/take-back/", cash_desk.take_back, name="take-back"),
    path("slips/<int:number>.pdf", cash_report.slip, name="slip"),
    path("signing-sheet.pdf", cash_report.signing_sheet, name="signing-sheet"),
    path("donations/", cash_desk.donation_dialog, name="donation"),
    path("donations/record/", cash_desk.donate, name="donate"),
    path("receipts/", cash_desk.receipts, name="receipts"),
    path("purchases/<int:purchase_id>/", cash_desk.purchase_dialog, name="purchase"),
    path("purchases/<int:purchase_id>/receipt.pdf", cash_report.receipt, name="receipt"),
    path("purchases/<int:purchase_id>/collect/", cash_desk.collect, name="collect"),
    path("purchases/<int:purchase_id>/method/", cash_desk.correct_method, name="correct-method"),
    path("purchases/<int:purchase_id>/void/", cash_desk.void, name="void-purchase"),
    path("sell/", cash_desk.sell_to_many, name="sell-to-many"),
    path("sell/chosen/", cash_desk.sell_to_chosen, name="sell-to-chosen"),
    path("report/", cash_report.report, name="cash-report"),
    path("report.pdf", cash_report.report_pdf, name="cash-report-pdf"),
    path("report.csv", cash_report.report_csv, name="cash-report-csv"),
]
_api_purchase = [
    path("", cash_desk_api.OnePurchase.as_view()),
    path("receipt.pdf", cash_desk_api.ReceiptPDF.as_view()),
    path("collect/", cash_desk_api.Collect.as_view()),
    path("method/", cash_desk_api.CorrectMethod.as_view()),
    path("void/", cash_desk_api.VoidPurchase.as_view()),
]
console_routes = [path("takings.<slug:file_format>", cash_report.takings, name="takings-file")]
event_routes = [
    path("close-books/", cash_report.close_books, name="close-books"),
    path("closing-up/", cash_report.closing_up, name="closing-up"),
    path("bounties/", cash_desk.bounties, name="bounties"),
    path("cash/", include(_cash)),
]
staff_routes = [path("takings/", cash_report.takings, name="takings")]
api_routes = [
    path("takings/", cash_desk_api.PeriodTakings.as_view()),
    path("takings.<slug:file_format>", cash_desk_api.TakingsFile.as_view()),
    path("purchases/<int:purchase_id>/", include(_api_purchase)),
]
api_event_routes = [
    path("purchases/", cash_desk_api.Purchases.as_view()),
    path("winnings/", cash_desk_api.AllWinnings.as_view()),
    path("payments/", cash_desk_api.Payments.as_view()),
    path("slips/<int:number>.pdf", cash_desk_api.SlipPDF.as_view()),
    path("signing-sheet.pdf", cash_desk_api.SigningSheet.as_view()),
    path("bounties/", cash_desk_api.Heads.as_view()),
    path("knockouts/", cash_desk_api.Claims.as_view()),
    path("donations/", cash_desk_api.Donations.as_view()),
    path("ledger/", cash_desk_api.Ledger.as_view()),
    path("counts/", cash_desk_api.Counts.as_view()),
    path("report/", cash_desk_api.Report.as_view()),
    path("report.pdf", cash_desk_api.ReportPDF.as_view()),
    path("report.csv", cash_desk_api.ReportCSV.as_view()),
]
api_entry_routes = [
    path("pay/", cash_desk_api.Pay.as_view()),
    path("take-back/", cash_desk_api.TakeBack.as_view()),
]
