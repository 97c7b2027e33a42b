"""One pool and one order of places, over several flights."""

from decimal import Decimal
from functools import partial

import pytest

from icm.services.deals import accept_deal, propose_deal
from tests.factories import (
    knock_out,
    make_event,
    outcome,
    refused,
    undo_kind,
)
from tests.flights.festivals import (
    add_flights,
    bag_all,
    day_two,
    down_to,
    play,
    worked_example,
)
from tournaments.models import (
    NightResult,
)
from tournaments.services.cash import payments
from tournaments.services.cash.report import report_of
from tournaments.services.cash.winnings import all_winnings, balances_of, winnings_of
from tournaments.services.core.change import confirmed
from tournaments.services.entries import (
    registration_window,
    voids,
)
from tournaments.services.events import cancelling
from tournaments.services.flights import flight_setup, next_day
from tournaments.services.floor import seating
from tournaments.services.payouts.figures import Figures
from tournaments.services.play import (
    corrections,
)
from tournaments.services.play.results import placings_of, results_of
from tournaments.services.records import merging
from tournaments.services.records.player_history import history_of

pytestmark = pytest.mark.django_db


def test_the_smaller_bag_is_fifth_and_its_player_can_win_twice():
    event, first, second = worked_example()
    day = day_two(event)
    figures = Figures(day.tournament, day)
    assert figures.table.prizes == (1_000_00, 625_00, 375_00, 300_00, 200_00)
    assert (figures.field.left, figures.chips_in_play, figures.average_stack) == (
        4,
        205_000,
        51_250,
    )
    assert winnings_of(figures, first[0]).due == 200_00
    knock_out(event, second[2], second[1], first[1])
    rows = [(row.entry, row.place, row.prize) for row in results_of(event)[:5]]
    assert (rows[0], rows[4]) == ((first[0], 1, 1_000_00), (second[0], 5, 200_00))
    assert sum(slip.amount for slip in payments.pay(None, second[0])) == 1_200_00
    assert NightResult.objects.values_list("place", "prize").get(player=first[0].player) == (
        1,
        1_200_00,
    )
    assert history_of(first[0].player).played[0].entry == first[0]
    report = report_of(event)
    assert (report.difference, report.chips_surrendered, report.chips_removed) == (0, 45_000, 0)
    assert [one.taken for one in report.by_flight.values()] == [1_100_00, 1_650_00]


def test_a_surrendered_bag_can_take_no_place():
    event, first, second = worked_example(surrendered_take_no_place=True)
    day_two(event)
    fifth = results_of(event)[4]
    # 4th of 15 is a smaller share than 3rd of 10.
    assert (fifth.entry, fifth.place, fifth.prize) == (second[3], 5, 200_00)
    assert winnings_of(Figures(event), first[0]).prize == 0


def test_a_flight_that_is_down_to_a_few_pays_nobody_and_forms_no_final_table():
    event = make_event(paid_places=5, seats_per_table=3, final_table_size=6)
    one, _ = add_flights(event)
    entries = play(one, 10)
    down_to(event, entries, 5)
    one.refresh_from_db()
    assert getattr(seating.proposal_for(one), "step", "") != "final_table"
    knock_out(event, *entries[4:0:-1])
    with confirmed():
        registration_window.close_registration(None, event)
    assert (event.status, all_winnings(Figures(event))) == ("running", [])
    assert {row.place for row in results_of(event)} == {None}
    assert report_of(event).difference == 0
    with refused("Nothing is due"):
        payments.pay(None, entries[1])
    with refused("left to bag"):
        knock_out(event, entries[0])
    with refused("Draw the next day first"):
        propose_deal(None, event, "even")


def test_ninth_of_forty_beats_fifth_of_twenty_and_equal_shares_tie():
    event = make_event(paid_places=15)
    one, two = add_flights(event, advance_percent=Decimal(5))
    large, small = play(one, 40), play(two, 20)
    down_to(event, large, 2)
    down_to(event, small, 1)
    bag_all(one, large, 200_000, 200_000)
    bag_all(two, small, 200_000)
    day_two(event)
    (ninth, _), (fifth, _), tenth = outcome(event, large[8], small[4], large[9])
    assert (ninth, fifth, tenth[0]) == (13, 14, 14)
    quick = placings_of(Figures(event), event.entries.filter(pk__in=[large[9].pk, small[4].pk]))
    assert {placing.place for placing in quick.values()} == {14}
    assert sum(one.prize for one in balances_of(Figures(event), with_bounties=False)) == sum(
        Figures(event).table.prizes[3:]
    )


def test_busting_a_later_flight_costs_no_bag_and_only_the_best_bust_counts():
    event = make_event()
    one, two = add_flights(event)
    first = play(one, 5)
    down_to(event, first, 1)
    bag_all(one, first, 50_000)
    second = play(two, 3, first[0].player, first[1].player)
    knock_out(event, *second[:4])
    bag_all(two, second[4:], 50_000)
    day_two(event)
    rows = results_of(event)
    assert [row.entry for row in rows if row.place is None] == [first[0], second[4]]
    assert len(rows) == Figures(event).field.players == 8
    assert next(row for row in rows if row.entry.player == first[1].player).entry == first[1]


def test_the_pool_is_a_projection_until_the_last_registration_closes():
    event = make_event()
    one, two = add_flights(event)
    play(one, 5)
    assert (event.registration_open, event.payout_versions.count()) == (True, 0)
    play(two, 5)
    assert (event.registration_open, event.payout_versions.get().pool) == (False, 1_000_00)


def test_a_deal_is_made_over_the_whole_field_with_the_chips_in_the_bags():
    event, first, _ = worked_example()
    day = day_two(event)
    accept_deal(None, propose_deal(None, day.tournament))
    assert event.is_over
    assert sum(row.prize for row in results_of(day.tournament)) == 2_500_00
    assert outcome(day.tournament, first[1])[0][0] == 4


def test_day_one_cannot_change_while_the_draw_stands():
    event, first, second = worked_example()
    next_day.draw_next_day(None, event)
    for action in (
        partial(corrections.restore, None, first[5]),
        partial(corrections.move, None, first[5], first[6], ahead=False),
        partial(flight_setup.add_flight, None, event, name="Late", last_level=5),
        partial(undo_kind, event, "bag"),
    ):
        with refused("Undo that draw first"):
            action()
    with refused("has bagged those chips"):
        voids.void_entry(None, first[1], "Gone home")
    undo_kind(event, "next_day")
    assert set(event.entries.filter(bags__isnull=False).values_list("status", flat=True)) == {
        "bagged"
    }
    with refused("another player who went out in Day 1A"):
        corrections.move(None, first[5], second[5], ahead=True)
    corrections.move(None, first[9], first[2], ahead=True)
    next_day.draw_next_day(None, event)
    assert outcome(event, first[9])[0][0] == 7


def test_the_draw_stands_once_a_prize_is_paid_from_it():
    event, first, _ = worked_example()
    next_day.draw_next_day(None, event)
    payments.pay(None, first[0])
    with refused("Prizes have been paid"):
        undo_kind(event, "next_day")


def test_cancelling_and_undoing_it_keeps_every_flight_as_it_was():
    event, *_ = worked_example()
    day_two(event)
    before = [(row.entry, row.place, row.prize) for row in results_of(event)]
    cancelling.cancel_event(None, event, "Flood")
    assert (report_of(event).difference, Figures(event).chips_in_play) == (0, 0)
    undo_kind(event, "cancel")
    event.refresh_from_db()
    assert [(row.entry, row.place, row.prize) for row in results_of(event)] == before
    assert Figures(event).chips_in_play == 205_000


def test_two_records_in_one_festival_are_not_merged_during_day_two():
    event, first, second = worked_example()
    day_two(event)
    with refused("merge once it has finished"):
        merging.merge_players(None, first[5].player, second[5].player)
