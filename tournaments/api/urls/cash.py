from django.urls import include, path

from tournaments.api import cash, people

tournament = [
    path("purchases/", cash.Purchases.as_view()),
    path("winnings/", cash.AllWinnings.as_view()),
    path("payments/", cash.Payments.as_view()),
    path("slips/<int:number>.pdf", cash.SlipPDF.as_view()),
    path("signing-sheet.pdf", cash.SigningSheet.as_view()),
    path("bounties/", cash.Heads.as_view()),
    path("knockouts/", cash.Claims.as_view()),
    path("ledger/", cash.Ledger.as_view()),
    path("counts/", cash.Counts.as_view()),
    path("report/", cash.Report.as_view()),
    path("report.pdf", cash.ReportPDF.as_view()),
    path("report.csv", cash.ReportCSV.as_view()),
]
purchase = [
    path("", cash.OnePurchase.as_view()),
    path("receipt.pdf", cash.ReceiptPDF.as_view()),
    path("collect/", cash.Collect.as_view()),
    path("method/", cash.CorrectMethod.as_view()),
    path("void/", cash.VoidPurchase.as_view()),
]
player = [
    path("history/", people.PlayerHistory.as_view()),
    path("totals/", people.PlayerTotals.as_view()),
    path("merge/", people.MergePlayers.as_view()),
    path("erase/", people.ErasePlayer.as_view()),
]
urlpatterns = [
    path("tournaments/<int:event_id>/", include(tournament)),
    path("purchases/<int:purchase_id>/", include(purchase)),
    path("entries/<int:entry_id>/pay/", cash.Pay.as_view()),
    path("entries/<int:entry_id>/take-back/", cash.TakeBack.as_view()),
    path("players/<int:player_id>/", include(player)),
]
