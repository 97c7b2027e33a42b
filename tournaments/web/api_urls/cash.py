from django.urls import include, path

from tournaments.web.cash.api import cash_desk
from tournaments.web.players.api import records

tournament = [
    path("purchases/", cash_desk.Purchases.as_view()),
    path("winnings/", cash_desk.AllWinnings.as_view()),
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
purchase = [
    path("", cash_desk.OnePurchase.as_view()),
    path("receipt.pdf", cash_desk.ReceiptPDF.as_view()),
    path("collect/", cash_desk.Collect.as_view()),
    path("method/", cash_desk.CorrectMethod.as_view()),
    path("void/", cash_desk.VoidPurchase.as_view()),
]
player = [
    path("history/", records.PlayerHistory.as_view()),
    path("totals/", records.PlayerTotals.as_view()),
    path("merge/", records.MergePlayers.as_view()),
    path("erase/", records.ErasePlayer.as_view()),
]
urlpatterns = [
    path("tournaments/<int:event_id>/", include(tournament)),
    path("purchases/<int:purchase_id>/", include(purchase)),
    path("entries/<int:entry_id>/pay/", cash_desk.Pay.as_view()),
    path("entries/<int:entry_id>/take-back/", cash_desk.TakeBack.as_view()),
    path("players/<int:player_id>/", include(player)),
]
