"""A season's fund pays once, and says what it has not collected."""

import pytest

from tests.factories import enter, knock_out, make_event, refused, undo_kind
from tests.seasons.leagues import make_season, play_night, player
from tournaments.services.cash import payments
from tournaments.services.cash.cash_closing import alerts_of
from tournaments.services.cash.report import report_of
from tournaments.services.core.change import confirmed
from tournaments.services.entries import registration, registration_window
from tournaments.services.events import cancelling, event_setup, lifecycle
from tournaments.services.payouts import prize_table
from tournaments.services.payouts.figures import Figures
from tournaments.services.payouts.season_fund import fund_of, still_owed
from tournaments.services.play import corrections
from tournaments.services.seasons import finals, season_setup
from tournaments.services.seasons.finals import FinalTerms

pytestmark = pytest.mark.django_db


def paid_final(amounts=()):
    """A final that has paid all of a fund of 150 to its winner."""
    season = make_season()
    play_night(season, "ABC", buy_in=100, season_fund=50)
    final = finals.create_final(None, season, FinalTerms(2, 100))
    winner, second = final.entries.all()
    lifecycle.start(None, final)
    registration_window.close_registration(None, final)
    if amounts:
        prize_table.set_amounts(None, final, amounts)
    knock_out(final, second)
    assert payments.pay(None, winner)[0].amount == 150_00
    return final, winner, second


def overpaid(event):
    report = report_of(event)
    assert (report.difference, alerts_of(Figures(event)).overpaid) == (0, report.overpaid)
    return report.overpaid


@pytest.mark.parametrize("amounts", [(), [150_00]])
@pytest.mark.parametrize("reopens", [False, True])
def test_what_a_final_has_paid_does_not_go_back_into_the_fund(amounts, reopens):
    final, *_ = paid_final(amounts)
    if reopens:
        registration_window.reopen_registration(None, final, "A mistake")
    with confirmed():
        for draw in (0, 149_00):
            with refused("has been paid to the winners"):
                event_setup.update_event(None, final, {"from_fund": draw})
        with refused("has been paid to the winners"):
            cancelling.cancel_event(None, final, "Snow")
    assert fund_of(final.season).balance == 0


def test_an_overpayment_still_shows_while_registration_is_open():
    final, winner, second = paid_final()
    corrections.restore(None, second)
    knock_out(final, winner)
    registration_window.reopen_registration(None, final, "A mistake")
    assert overpaid(final) == 150_00
    assert payments.take_back(None, winner)[0].amount == 150_00
    assert overpaid(final) == 0


def test_reopening_makes_a_winner_overpaid_only_once_somebody_else_enters():
    final, *_ = paid_final()
    registration_window.reopen_registration(None, final, "A late finalist")
    assert overpaid(final) == 0
    enter(final, 1)
    assert overpaid(final) == 150_00


@pytest.mark.parametrize("cancels", [False, True])
def test_an_undo_cannot_pay_out_what_has_gone_back_into_the_fund(cancels):
    final, winner, second = paid_final()
    corrections.restore(None, second)
    payments.take_back(None, winner)
    if cancels:
        cancelling.cancel_event(None, final, "Snow")
    else:
        event_setup.update_event(None, final, {"from_fund": 0})
    with refused("gone back into the season’s fund"):
        undo_kind(final, "take_back")
    undo_kind(final, "cancel" if cancels else "settings")
    undo_kind(final, "take_back")
    assert overpaid(final) == 150_00


@pytest.fixture
def season():
    """Its fund holds 30, of which 10 is still owed."""
    season = make_season()
    play_night(season, "AB", season_fund=10)
    registration.register(None, make_event(season=season, season_fund=10), player("C"), "owed")
    return season


def test_the_fund_says_what_is_still_owed(season, web, api):
    assert (fund_of(season).balance, still_owed(season)) == (30_00, 10_00)
    page = web.get(season.get_absolute_url()).text
    assert "$10.00" in page.split("Still owed to it by players")[1][:60]
    assert api.get(f"/api/v1/seasons/{season.pk}/").data["fund_owed"] == "10.00"
    owed, paid = (event.purchases.first() for event in season.events.all())
    payments.collect(None, owed)
    assert still_owed(season) == 0
    payments.correct_method(None, paid, "owed")
    assert still_owed(season) == 10_00


@pytest.mark.parametrize(
    "draw",
    [
        lambda season, amount: season_setup.pay_from_fund(None, season, player("A"), amount),
        lambda season, amount: finals.create_final(
            None, season, FinalTerms(2, 9, from_fund=amount)
        ),
        lambda season, amount: make_event(season=season, from_fund=amount // 100),
        lambda season, amount: event_setup.update_event(
            None, season.events.first(), {"from_fund": amount}
        ),
    ],
)
def test_the_part_that_is_owed_is_drawn_only_after_asking(season, draw):
    with refused(r"still owe \$10 .* leaves \$4 drawn from it that has not been collected"):
        draw(season, 24_00)
    with confirmed():
        draw(season, 24_00)
    assert fund_of(season).balance == 6_00


def test_what_has_been_collected_is_paid_without_a_question(season):
    season_setup.pay_from_fund(None, season, player("A"), 20_00)
    assert fund_of(season).balance == 10_00
