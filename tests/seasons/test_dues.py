"""Season dues: the fund, the list of who has paid, and the takings."""

from datetime import timedelta

import pytest
from django.utils import timezone

from tests.factories import enter, make_event, refused
from tests.seasons.leagues import make_season, play_night, player
from tournaments.services.cash.cash_counts import record_count
from tournaments.services.cash.report import report_of
from tournaments.services.cash.takings import takings_of
from tournaments.services.core.change import confirmed
from tournaments.services.events import cancelling
from tournaments.services.payouts.season_fund import fund_of
from tournaments.services.records import erasure, merging
from tournaments.services.seasons import finals, season_setup
from tournaments.services.seasons.dues import dues_accounts, refund_dues, take_dues, unpaid_dues
from tournaments.web.cash.presenters.report_tables import verdict
from tournaments.web.cash.presenters.takings_tables import workbook_tables

pytestmark = pytest.mark.django_db


@pytest.fixture
def season():
    season = make_season(dues=20_00)
    play_night(season, ["Ann", "Bo", "Cy"], season_fund=1)
    return season


def listed(season):
    return [(str(one.player), one.paid, one.unpaid) for one in dues_accounts(season)]


def test_the_list_has_all_who_played_or_paid(season):
    take_dues(None, season, player("Ann"))
    take_dues(None, season, player("Bo"), 5_00, "card")
    take_dues(None, season, player("Di"), method="transfer")
    snowed_off = make_event(season=season)
    enter(snowed_off, ["Ed"])
    cancelling.cancel_event(None, snowed_off, "Snow")
    assert listed(season) == [
        ("Ann", 20_00, 0),
        ("Bo", 5_00, 15_00),
        ("Cy", 0, 20_00),
        ("Di", 20_00, 0),
    ]
    assert (fund_of(season).dues, fund_of(season).balance) == (45_00, 48_00)
    owed = [unpaid_dues(player(name)) for name in ("Ann", "Bo", "Ed")]
    assert owed == [[], [(season, 15_00)], []]


def test_dues_are_not_taken_twice_unasked(season):
    take_dues(None, season, player("Ann"), 5_00, seen=0)
    with refused("just changed"):
        take_dues(None, season, player("Ann"), 5_00, seen=0)
    take_dues(None, season, player("Ann"))
    with refused("already paid"):
        take_dues(None, season, player("Ann"))
    with refused(r"will have paid \$40"):
        take_dues(None, season, player("Ann"), 20_00)
    with confirmed():
        take_dues(None, season, player("Ann"), 1_00)
    assert dues_accounts(season)[0].overpaid == 1_00


def test_waived_dues_are_not_owed_and_bring_in_nothing(season):
    take_dues(None, season, player("Ann"), 5_00)
    with refused(r"owes \$15"):
        take_dues(None, season, player("Ann"), 20_00, "comp")
    waiver = take_dues(None, season, player("Ann"), method="comp", seen=5_00)
    assert (listed(season)[0], unpaid_dues(player("Ann"))) == (("Ann", 5_00, 0), [])
    today = timezone.localdate()
    (books,) = takings_of(None, today - timedelta(days=1), today + timedelta(days=1)).books
    assert (fund_of(season).dues, books.sums["dues"], books.difference) == (5_00, 5_00, 0)
    with refused("are waived"):
        take_dues(None, season, player("Ann"), 15_00)
    finals.create_final(None, season, finals.FinalTerms(2, 1_000))  # This empties the fund.
    refund_dues(None, season, waiver.pk)
    assert (listed(season)[0], fund_of(season).balance) == (("Ann", 5_00, 15_00), 0)


def test_a_box_that_is_over_is_told_of_the_days_dues_in_cash(season):
    take_dues(None, season, player("Ann"))
    take_dues(None, season, player("Bo"), method="card")
    event = season.events.get()
    record_count(None, event, cash=80_00)
    assert "$20 over. Dues of $20 were taken in cash" in verdict(report_of(event), "en_US")


def test_dues_that_the_fund_has_spent_are_not_refunded(season):
    paid = take_dues(None, season, player("Ann"), method="card")
    final = finals.create_final(None, season, finals.FinalTerms(2, 1_000))
    assert final.from_fund == 23_00
    with refused(r"holds only \$0"):
        refund_dues(None, season, paid.pk)
    cancelling.cancel_event(None, final, "Snow")
    refund = refund_dues(None, season, paid.pk)
    assert (refund.method, refund.reverses, fund_of(season).balance) == ("card", paid, 3_00)
    for again in (paid, refund):
        with refused("already been refunded"):
            refund_dues(None, season, again.pk)
    assert listed(season)[0] == ("Ann", 0, 20_00)


def test_the_takings_balance_with_dues_refunds_and_prizes_from_them(season):
    take_dues(None, season, player("Ann"), method="card")
    take_dues(None, season, player("Bo"))
    refund_dues(None, season, take_dues(None, season, player("Cy"), method="transfer").pk)
    season_setup.pay_from_fund(None, season, player("Ann"), 30_00)
    today, day = timezone.now().date(), timedelta(days=1)
    period = takings_of(None, today - day, today + day)
    (books,) = period.books
    assert (books.difference, books.money_in, books.fund_net) == (0, 100_00, 13_00)
    nets = {method: one.net for method, one in books.by_method.items()}
    assert nets == {"cash": 50_00, "card": 20_00, "transfer": 0}
    assert books.by_event["Dues of Lantern League"].money_in == 40_00
    moves = [row[3] for row in workbook_tables(period)[-1].rows]
    assert (moves.count("Season dues"), moves.count("Season dues refunded")) == (3, 1)


def test_dues_follow_a_merge_and_outlast_an_erasure(season):
    take_dues(None, season, twin := player("A. N. Other"), 15_00)
    merging.merge_players(None, player("Ann"), twin)
    assert unpaid_dues(player("Ann")) == [(season, 5_00)]
    with refused("merged"):
        take_dues(None, season, twin)
    paid = take_dues(None, season, bo := player("Bo"))
    for gone in (bo, player("Cy")):
        erasure.erase_player(None, gone)
    assert listed(season) == [(f"Erased player {bo.pk}", 20_00, 0), ("Ann", 15_00, 5_00)]
    refund_dues(None, season, paid.pk)
    assert fund_of(season).dues == 15_00


def test_a_season_with_dues_keeps_its_currency_and_is_not_deleted():
    season = make_season(dues=20_00)
    season_setup.update_season(None, season, {"currency": "JPY"})
    assert take_dues(None, season, player("Ann")).amount == 20
    with refused("once dues have been taken"):
        season_setup.update_season(None, season, {"currency": "USD"})
    with refused("so it is kept"):
        season_setup.delete_season(None, season)


def test_through_the_api(api):
    body = {"name": "Yen League", "formula": "n", "currency": "JPY", "dues": "2000"}
    made = api.post("/api/v1/seasons/", body, format="json").data
    make_season(dues=20_00)
    assert [one["dues"] for one in api.get("/api/v1/seasons/").data["results"]] == ["20.00", "2000"]
    at, ann = f"/api/v1/seasons/{made['id']}/dues/", player("Ann").pk
    for field, value in [("amount", "0"), ("amount", "1.5"), ("method", "owed"), ("player", 999)]:
        answer = api.post(at, {"player": ann, field: value}, format="json")
        assert (answer.status_code, answer.data["field"]) == (400, field)
    paid = api.post(at, {"player": ann, "amount": "500", "method": "card"}, format="json")
    assert (paid.status_code, paid.data["messages"]) == (201, ["Take ¥500 by card."])
    (line,) = api.get(at).data["results"]
    assert (line["name"], line["paid"], line["unpaid"]) == ("Ann", "500", "1500")
    assert api.post(f"{at}{paid.data['id']}/undo/").data["messages"] == ["Refund ¥500 by card."]


def test_a_season_without_dues_shows_none(web, season):
    assert "Dues: who has paid" in web.get(season.get_absolute_url()).text
    assert "dues" not in web.get(make_season().get_absolute_url()).text.lower()
