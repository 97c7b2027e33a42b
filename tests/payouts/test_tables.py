import csv
from dataclasses import replace
from decimal import Decimal
from itertools import accumulate
from pathlib import Path
from statistics import median

import pytest

from tests.payouts.real_tables import misplaced, planned, real_tables
from tournaments.rules.errors import RuleError
from tournaments.rules.payouts import CURVES, GridRow, PayoutPlan, check_plan, payout_table, tiers
from tournaments.rules.payouts.tiering import tier_sizes

with (Path(__file__).parent / "payout_grid_club.csv").open() as file:
    CLUB = tuple(GridRow(*map(int, row[:4]), Decimal(row[4])) for row in list(csv.reader(file))[1:])


def numbers(*values):
    return tuple(Decimal(str(value)) for value in values)


def pay(pool, entries=100_000, players=None, buy_in=100, **settings):
    plan = PayoutPlan(**settings)
    check_plan(plan)
    players = entries if players is None else players
    return payout_table(
        plan, pool=pool, entries=entries, players=players, buy_in=buy_in, currency="JPY"
    )


@pytest.mark.parametrize(
    ("entries", "percent", "places"),
    [(120, 15, 18), (250, 12, 30), (60, 20, 12), (84, 15, 13), (100, 7, 7), (2, 1, 1)],
)
def test_a_percentage_of_the_field_is_rounded_up_exactly(entries, percent, places):
    assert len(pay(10_000, entries, paid_percent=Decimal(percent)).prizes) == places


def test_the_percentage_can_count_players_and_never_pays_more_than_there_are():
    assert len(pay(9_000, 40, 20, paid_of_players=True).prizes) == 3
    table = pay(9_000, 40, 4, paid_percent=Decimal(15))
    assert len(table.prizes) == 4
    assert "with 4 players" in table.warnings[0]


def test_weights_share_what_is_left_after_the_minimum_cash():
    table = pay(900, mode="weights", weights=numbers(5, 3, 2), min_cash_multiple=Decimal(2))
    assert (table.prizes, table.warnings) == ((350, 290, 260), ())


def test_an_unfunded_minimum_cash_is_dropped_with_the_places_it_could_fund():
    table = pay(900, mode="weights", weights=numbers(5, 3, 2), min_cash_multiple=Decimal(4))
    assert table.prizes == (450, 270, 180)
    assert "¥400 for 2 places, not 3" in table.warnings[0]


def test_the_minimum_cash_lifts_only_the_lowest_prizes_of_a_named_curve():
    plain = pay(10_800, 120).prizes
    lifted = pay(10_800, 120, min_cash_multiple=Decimal(2)).prizes
    assert plain[-1] < 200 == lifted[-1]
    assert lifted[0] == pytest.approx(2_700, rel=0.015)
    assert pay(10_800, 120, min_cash_multiple=Decimal(1)).prizes == plain


@pytest.mark.parametrize(
    "row",
    [
        "72/28 65/35 60/40",
        "58/27/15 50/30/20 44/32/24",
        "49/26/15/10 42/28/18/12 36/28/21/15",
        "42/25/15/10/8 36/25/17/12/10 31/24/19/15/11",
    ],
)
def test_short_tables_are_the_usual_splits(row):
    for curve, split in zip(CURVES, row.split(), strict=True):
        shares = tuple(map(int, split.split("/")))
        assert pay(100, curve=curve, paid_places=len(shares)).prizes == shares


@pytest.mark.parametrize(
    ("places", "firsts"),
    [(12, (30, 26, 21)), (30, (27.5, 24, 19)), (70, (26, 22, 17.5)), (1000, (16, 13, 11))],
)
def test_first_prize_of_longer_tables(places, firsts):
    for curve, first in zip(CURVES, firsts, strict=True):
        prizes = pay(10_000_000, curve=curve, paid_places=places).prizes
        assert prizes[0] == first * 100_000
        assert 1.3 <= prizes[0] / prizes[1] <= 1.9


@pytest.mark.parametrize(("places", "share"), [(6, 0.45), (12, 0.3), (30, 0.25), (1000, 0.25)])
def test_last_prize_against_the_average(places, share):
    for curve, factor in zip(CURVES, (0.8, 1, 1.25), strict=True):
        last = pay(places * 10_000, curve=curve, paid_places=places).prizes[-1]
        assert last == pytest.approx(10_000 * share * factor, abs=1)


def test_tiers_end_where_tables_break():
    found = tiers(pay(60_000_000, paid_places=1000).prizes)
    assert [tier.place_to for tier in found[:14]] == [*range(1, 10), 12, 15, 18, 27, 36]
    assert all(tier.place_to % 9 == 0 for tier in found[12:-1])
    assert 30 <= len(found) <= 40
    assert list(accumulate(tier_sizes(24, 6))) == [*range(1, 8), 9, 12, 18, 24]


def test_first_takes_the_remainder_unless_it_is_pinned():
    assert pay(1_003, paid_places=3, unit=10).prizes == (503, 300, 200)
    first, second, third = pay(1_003, paid_places=3, unit=10, first_prize=500).prizes
    assert (first, second % 10, third % 10) == (500, 3, 0)


def test_rounding_is_carried_so_that_first_stays_within_a_unit():
    assert pay(6_000_017, paid_places=1000, unit=25).prizes[0] == pytest.approx(780_002, abs=25)


def test_a_unit_that_cannot_work_gives_way_to_a_finer_one():
    table = pay(250, paid_places=3, unit=100)
    assert table.prizes == (150, 50, 50)
    assert "rounded to ¥50" in table.warnings[0]


def test_a_pin_that_the_pool_cannot_meet_says_what_would_fit():
    table = pay(1_000, paid_places=3, first_prize=2_000)
    assert table.prizes == (500, 300, 200)
    assert "between ¥334 and ¥998" in table.warnings[0]


def test_equal_percentages_stay_equal():
    table = pay(1_001, mode="percentages", percentages=numbers(40, 30, 30))
    assert table.prizes == (401, 300, 300)


def test_typed_percentages_are_each_met_within_a_unit():
    shares = numbers(23.3, 17.7, 13.1, 10.9, 9.3, 7.7, 6.1, 4.9, 3.7, 3.3)
    for pool in range(5_000, 9_000, 37):
        prizes = pay(pool, mode="percentages", percentages=shares, unit=10).prizes
        assert all(abs(a - pool * b / 100) <= 10 for a, b in zip(prizes, shares, strict=True))


def test_more_typed_places_than_players_still_pay_the_whole_pool():
    assert pay(800, 2, mode="percentages", percentages=numbers(50, 30, 20)).prizes == (500, 300)
    assert pay(1_000, 2, mode="amounts", amounts=(500, 300, 200)).prizes == (625, 375)


def test_typed_amounts_show_their_difference_from_the_pool():
    table = pay(1_050, mode="amounts", amounts=(500, 300, 200))
    assert (table.prizes, table.unassigned) == ((500, 300, 200), 50)
    assert "¥50 less than the pool" in table.warnings[0]


def test_a_grid_picks_the_table_for_the_field():
    assert pay(1_000, 24, mode="grid", grid=CLUB).prizes == (420, 260, 180, 140)
    assert pay(1_000, 25, mode="grid", grid=CLUB).prizes == (360, 240, 170, 130, 100)
    beyond = pay(100_000, 250, mode="grid", grid=CLUB)
    assert (beyond.prizes[0], len(beyond.prizes)) == (24_500, 20)
    assert "161 to 200 is used" in beyond.warnings[0]


@pytest.mark.parametrize(
    ("pool", "players", "prizes", "seats"),
    [
        (2_640, 24, (1_100, 1_100, 440), 2),
        (2_200, 20, (1_100, 1_100), 2),
        (550, 5, (550,), 0),
        (5_500, 2, (2_750, 2_750), 2),
    ],
)
def test_a_satellite_pays_seats_and_the_rest_to_the_next_place(pool, players, prizes, seats):
    table = pay(pool, players, mode="satellite", seat_value=1_100)
    assert (table.prizes, table.seats) == (prizes, seats)


def test_an_empty_event_has_a_table():
    assert pay(0, 0).prizes == ()
    assert pay(5_000, 0).prizes == (5_000,)


@pytest.mark.parametrize(
    ("settings", "reason"),
    [
        ({"mode": "percentages", "percentages": numbers(50, 30, 19.5)}, "99.5, not 100. Add 0.5"),
        ({"mode": "percentages", "percentages": numbers(30, 70)}, "Place 2 would get more"),
        ({"mode": "percentages", "percentages": numbers(100, 0)}, "place 2 must be above 0"),
        ({"mode": "weights", "weights": numbers("NaN")}, "place 1 must be above 0"),
        ({"mode": "weights", "weights": numbers("1E-999999")}, "place 1 must be above 0"),
        ({"mode": "amounts"}, "one amount for each paid place"),
        ({"mode": "satellite"}, "value of a seat"),
        ({"mode": "grid", "grid": CLUB[:1] + CLUB[3:]}, "no table for 5 entries"),
        ({"mode": "grid", "grid": CLUB[:4] + CLUB[5:]}, "9 to 15 entries, place 2 is missing"),
        ({"mode": "grid", "grid": CLUB[:2]}, "add up to 70"),
        ({"mode": "grid", "grid": (replace(CLUB[0], entries_to=5), *CLUB[1:])}, "two tables for 5"),
        ({"paid_places": 0}, "between 1 and"),
        ({"paid_percent": Decimal(101)}, "at most 100%"),
        ({"first_prize": 5, "last_prize": 6}, "more than the first"),
        ({"unit": 0}, "rounding unit"),
    ],
)
def test_a_plan_that_no_pool_could_meet_is_refused(settings, reason):
    with pytest.raises(RuleError, match=reason):
        check_plan(PayoutPlan(**settings))


@pytest.mark.parametrize("file_name", ["payout_tables.json", "payout_tables_held_out.json"])
def test_pinned_tables_are_close_to_real_ones(file_name):
    distances = [misplaced(planned(real), real) for real in real_tables(file_name).values()]
    assert median(distances) <= 0.05
    assert max(distances) <= 0.12
