"""Flights in the money: `pay_every_bag` and `surrendered_bag_prize`."""

from datetime import timedelta
from decimal import Decimal

import pytest
from django.utils import timezone

from tests.factories import knock_out, make_event, refused, undo_last
from tests.flights.festivals import add_flights, bag_all, day_two, down_to, play
from tournaments.models import Venue
from tournaments.rules.payouts.plan import GridRow, PayoutPlan
from tournaments.services.cash import payments
from tournaments.services.cash.report import report_of
from tournaments.services.cash.takings import gaming_day, takings_of
from tournaments.services.cash.winnings import balances_of, winnings_of
from tournaments.services.events import event_setup
from tournaments.services.payouts import prize_table
from tournaments.services.payouts.figures import Figures
from tournaments.services.payouts.payout_projection import expected_payouts, payout_rule
from tournaments.services.play.results import results_of
from tournaments.services.play.ticket_prizes import shortfall_of
from tournaments.web.imports.presenters.results_database import database_table

pytestmark = pytest.mark.django_db


def bagged(**settings):
    """Two flights of 6 at 25%, so 2 bags each, and a pool of 1,200. One player has two bags."""
    event = make_event(**settings)
    one, two = add_flights(event, advance_percent=Decimal(25))
    first = play(one, 6)
    down_to(event, first, 2)
    bag_all(one, first, 40_000, 20_000)
    second = play(two, 5, first[0].player)
    down_to(event, second, 2)
    bag_all(two, second, 25_000, 35_000)
    event.refresh_from_db()
    return event, first, second


def assert_balanced(event):
    today = gaming_day(timezone.now(), Venue())
    (books,) = takings_of(None, today - timedelta(1), today).books
    assert (report_of(event).difference, books.difference) == (0, 0)


@pytest.mark.parametrize(
    ("settings", "places"),
    [
        ({}, 4),  # A quarter of all 12 entries would be 3.
        ({"paid_places": 9}, 4),
        ({"surrendered_take_no_place": True}, 3),
        ({"surrendered_bag_prize": 150}, 3),
    ],
)
def test_the_places_paid_are_the_bags_however_each_flight_rounded(settings, places):
    event, first, second = bagged(pay_every_bag=True, **settings)
    assert len(Figures(event).table.prizes) == places
    assert_balanced(event)
    day_two(event)
    knock_out(event, first[1], second[1])
    results = results_of(event)
    assert [row.place for row in results if row.prize and row.place] == [*range(1, places + 1)]
    assert sum(row.prize for row in results) == 1_200_00
    assert_balanced(event)


def test_the_fixed_table_follows_a_flight_that_bags_more_than_it_should():
    event = make_event(pay_every_bag=True)
    (flight,) = add_flights(event, 1, advance_percent=Decimal(25))
    entries = play(flight, 6)
    event.refresh_from_db()
    assert len(Figures(event).table.prizes) == 2
    down_to(event, entries, 4)
    bag_all(flight, entries, 20_000, 20_000, 20_000)
    knock_out(event, entries[3])  # It ends the flight.
    assert len(Figures(event).version.prizes) == 3
    undo_last(event)
    assert len(Figures(event).version.prizes) == 2


def test_a_surrendered_bag_wins_its_prize_out_of_the_pool_first(api):
    event, first, second = bagged(surrendered_bag_prize=150, paid_places=2)
    pool = api.get(f"/api/v1/tournaments/{event.pk}/payouts/").json()
    assert (pool["prize_pool"], pool["for_bags"]) == ("1200.00", "150.00")
    assert sum(Figures(event).table.prizes) == 1_050_00
    day_two(event)
    winnings = winnings_of(Figures(event), first[0])
    assert (winnings.entry, winnings.prize, winnings.bag_prize) == (first[0], 150_00, 150_00)
    assert sum(one.due for one in balances_of(Figures(event), with_bounties=False)) == 150_00
    payments.pay(None, first[0], "cash")
    assert event.payments.get().for_bags == 150_00
    assert_balanced(event)
    knock_out(event, first[0], first[1])
    (bag,) = [row for row in results_of(event) if row.entry == second[0]]
    assert (bag.place, bag.prize) == (None, 150_00)
    assert sum(bool(row.place) for row in results_of(event)) == event.night.players == 11
    assert event.night.results.get(player=first[0].player).prize == 150_00
    assert_balanced(event)


def test_the_prize_can_be_changed_and_undone_and_never_takes_the_whole_pool():
    event, *_ = bagged(surrendered_bag_prize=150)
    day_two(event)
    event_setup.update_event(None, event, {"surrendered_bag_prize": 5_000_00})
    table = Figures(event).table
    assert (table.for_bags, sum(table.prizes)) == (300_00, 900_00)
    assert "would take the whole pool" in table.warnings[0]
    undo_last(event)
    assert Figures(event).table.for_bags == 150_00


def test_typed_prizes_make_up_what_the_bags_leave():
    event, *_ = bagged(surrendered_bag_prize=150)
    with refused(r"\$1,050, once surrendered bags are paid"):
        prize_table.set_amounts(None, event, [700_00, 500_00])
    prize_table.set_amounts(None, event, [700_00, 350_00])
    assert Figures(event).table.unassigned == 0
    event_setup.update_event(None, event, {"pay_every_bag": True})
    assert "3 bags have only 2 typed prizes" in Figures(event).table.warnings[0]


@pytest.mark.parametrize(
    ("mode", "shares", "prizes"),
    [
        ("percentages", (50, 30, 20), (500, 300, 200, 200)),
        ("percentages", (32, 24, 16, 8, 8, 6, 6), (480, 360, 240, 120)),
        ("weights", (5, 3, 2), (500, 300, 200, 200)),
        ("grid", (50, 30, 20), (500, 300, 200, 200)),
    ],
)
def test_typed_shares_are_fitted_to_the_bags(mode, shares, prizes):
    event, *_ = bagged(pay_every_bag=True)
    typed = tuple(map(Decimal, shares))
    if mode == "grid":
        typed = tuple(GridRow(1, 99, at, at, share) for at, share in enumerate(typed, 1))
    plan = PayoutPlan(mode=mode, **{mode: typed})
    prize_table.set_plan(None, event, plan)
    assert Figures(event).table.prizes == tuple(prize * 100 for prize in prizes)
    assert "as many prizes as bags" in payout_rule(event, plan, "en_US")
    assert_balanced(event)


def test_a_short_ticket_prize_is_settled_only_once_the_bags_are_final():
    event, *_ = bagged(pay_every_bag=True, ticket_for=make_event(buy_in=220), ticket_places=4)
    assert shortfall_of(Figures(event)) is None
    day_two(event)
    assert shortfall_of(Figures(event)).last_place == 4


def test_the_prizes_for_a_results_database_make_up_the_pool():
    event, first, second = bagged(surrendered_bag_prize=150, paid_places=2)
    day_two(event)
    knock_out(event, first[1], second[1])
    table = database_table(event)
    rows = [dict(zip(table.headers, row, strict=True)) for row in table.rows]
    assert [row["Place"] for row in rows] == [1, 2, None]
    assert sum(row["Prize"] for row in rows) == rows[0]["Prize pool"] == 1_200


def test_the_projection_fits_percentages_to_the_likely_bags():
    event = make_event(pay_every_bag=True, expected_players=16)
    add_flights(event, advance_percent=Decimal(25))
    prize_table.set_percentages(None, event, [Decimal(50), Decimal(30), Decimal(20)])
    assert len(expected_payouts(Figures(event)).prizes) == 4
