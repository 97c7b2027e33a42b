"""The season's fund, and the final that draws on it."""

from decimal import Decimal

import pytest
from django.urls import reverse

from tests.factories import enter, knock_out, make_event, refused, undo_kind, undo_last
from tests.seasons.leagues import (
    import_files,
    make_season,
    play_night,
    player,
    sample,
    start_night,
    table,
)
from tournaments.services.cash import payments
from tournaments.services.cash.report import report_of
from tournaments.services.entries import registration, registration_window, voids
from tournaments.services.events import cancelling, event_setup, lifecycle
from tournaments.services.payouts.figures import Figures
from tournaments.services.payouts.season_fund import fund_of
from tournaments.services.seasons import finals, season_setup
from tournaments.services.seasons.finals import FinalTerms

pytestmark = pytest.mark.django_db


def test_twelve_nights_leave_672_for_a_final_that_costs_the_house_nothing():
    season, regulars = make_season(), [player(f"Sample Player {n}").pk for n in range(14)]
    play_night(season, ["Sample Player 0", "Sample Player 1"])
    for _ in range(12):
        night = make_event(season=season, buy_in=20, season_fund=4)
        registration.register_many(None, night, regulars)
        assert Figures(night).pool.prize_pool == 224_00
    report = report_of(night)
    assert (report.to_fund, report.difference, report.house_result) == (56_00, 0, 0)
    assert fund_of(season).balance == 672_00

    final = finals.create_final(None, season, FinalTerms(top=2, base_stack=5_000))
    before = table(season)
    lifecycle.start(None, final)
    registration_window.close_registration(None, final)
    knock_out(final, final.entries.first())
    report = report_of(final)
    assert (report.prize_pool, report.difference, report.house_result) == (672_00, 0, 0)
    assert (fund_of(season).balance, table(season)) == (0, before)
    with refused("already set up"):
        finals.create_final(None, season, FinalTerms(top=2, base_stack=5_000))
    cancelling.cancel_event(None, final, "Snow")
    assert fund_of(season).balance == 672_00


def test_no_more_is_drawn_than_it_holds_by_any_road():
    season, other = make_season(), make_season(name="Other")
    night = make_event(season=season, buy_in=20, season_fund=4)
    first, *_ = enter(night, 3)
    with refused(r"\$0.01 short"):
        make_event(season=season, from_fund="12.01")
    final = make_event(season=season, from_fund=10, guarantee=30)
    assert Figures(final).pool.overlay == 20_00
    paid = season_setup.pay_from_fund(None, season, first.player, 2_00, seen=0)
    with refused("just changed"):
        season_setup.pay_from_fund(None, season, first.player, 2_00, seen=0)
    for overdraw in (
        lambda: season_setup.pay_from_fund(None, season, first.player, 1),
        lambda: event_setup.update_event(None, final, {"from_fund": 10_01}),
        lambda: event_setup.update_event(None, night, {"season": other}),
        lambda: voids.void_entry(None, first, "Mistake"),
        lambda: cancelling.cancel_event(None, night, "Snow"),
        lambda: undo_last(night),
    ):
        with refused("short"):
            overdraw()
    cancelling.cancel_event(None, final, "Snow")
    season_setup.pay_from_fund(None, season, first.player, 1_00)
    with refused("short"):
        undo_kind(final, "cancel")
    season_setup.undo_fund_payment(None, season, paid.pk)
    assert fund_of(season).balance == 11_00
    with refused("already been undone"):
        season_setup.undo_fund_payment(None, season, paid.pk)


def test_the_fund_keeps_its_season_and_currency_and_leaves_out_alternates():
    season = make_season()
    with refused("belongs to a season"):
        make_event(season_fund=4)
    with refused("is in USD, and this event is in EUR"):
        make_event(season=season, season_fund=4, currency="EUR")
    with refused("fund parts come to more"):
        make_event(season=season, buy_in=3, season_fund=4)
    night = make_event(season=season, season_fund=4, capacity=2)
    enter(night, 3)
    assert fund_of(season).balance == 8_00
    with refused("can only move to another season"):
        event_setup.update_event(None, night, {"season": None, "season_fund": 0})
    with refused("currency cannot change"):
        season_setup.update_season(None, season, {"currency": "EUR"})


def test_stacks_go_by_points_or_by_rank():
    season = make_season(formula="max(0, 8.5 - 0.5 * r)", best=8)
    import_files(season, sample("season_by_row.csv"))
    by_points = FinalTerms(9, 6_500, Decimal(150), round_to=25)
    assert finals.finalists_of(season, by_points)[0].chips == 14_975
    by_rank = FinalTerms(3, 10_000, bonuses=[2_050, 1_000], round_to=100, buy_in=10_00)
    with refused("stacks have changed"):
        finals.create_final(None, season, by_rank, seen="1:1")
    final = finals.create_final(None, season, by_rank)
    assert list(final.purchases.values_list("entry__player__name", "chips", "method")) == [
        ("Orla Venn", 12_100, "owed"),
        ("Teo Brask", 11_000, "owed"),
        ("Mina Holt", 10_000, "owed"),
    ]


def test_money_that_a_final_has_paid_out_does_not_go_back_into_the_fund(web):
    season = make_season()
    night, (_, second) = start_night(season, "AB", season_fund=4)
    with refused("still in play"):
        finals.create_final(None, season, FinalTerms(2, 100))
    knock_out(night, second)
    terms = {"top": 2, "base_stack": 100, "from_fund": 8, "create": ""}
    web.post(reverse("season-final", args=[season.pk]), terms)
    final = finals.final_of(season)
    lifecycle.start(None, final)
    registration_window.close_registration(None, final)
    knock_out(final, final.entries.last())
    payments.pay(None, final.entries.first())
    with refused("has been paid to the winners"):
        event_setup.update_event(None, final, {"from_fund": 0})
    with refused("has been paid to the winners"):
        cancelling.cancel_event(None, final, "Snow")
    assert event_setup.copy_event(None, final).season is None
    undo_kind(final, "pay")
    cancelling.cancel_event(None, final, "Snow")
    assert fund_of(season).balance == 8_00
