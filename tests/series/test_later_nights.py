"""A change is for this night, or for this and later ones."""

from decimal import Decimal

import pytest

from tests.factories import enter, make_event, refused, undo_kind
from tests.flights.festivals import add_flights
from tests.seasons.leagues import make_season
from tests.series.weekly import evening, march, nights, starts, weekly
from tournaments.services.core import conversation
from tournaments.services.events.event_setup import update_event
from tournaments.services.floor.levels import levels_of, set_levels
from tournaments.services.payouts import prize_table
from tournaments.services.series import dates
from tournaments.services.series.later_nights import decide_change, undecided_changes
from tournaments.services.series.making import make_due_nights
from tournaments.services.series.pattern import setup_of

pytestmark = pytest.mark.django_db


def buy_ins(series):
    return [night.buy_in // 100 for night in nights(series)]


def a_week_later(time_machine):
    time_machine.move_to(evening(5, hour=9))
    make_due_nights()


def test_a_change_to_this_night_reaches_no_other_not_even_from_the_first_or_the_last(time_machine):
    series = weekly()
    for night in nights(series)[::3]:
        update_event(None, night, {"buy_in": 200_00})
    a_week_later(time_machine)
    assert buy_ins(series) == [200, 100, 100, 200, 100]


def test_a_change_to_later_nights_passes_over_one_that_has_sold_an_entry(time_machine):
    series = weekly()
    _, second, third, _ = nights(series)
    enter(third, 1)
    update_event(None, second, {"buy_in": 50_00})
    with conversation.listening() as said:
        decide_change(None, second, later=True)
    a_week_later(time_machine)
    assert buy_ins(series) == [100, 50, 100, 50, 50]
    assert said.warnings == ["League, week 3 has started or sold an entry, so it is as it was."]
    assert not any(map(undecided_changes, nights(series)))


def test_only_what_was_changed_since_the_last_decision_is_passed_on():
    series = weekly()
    first, second, *_ = nights(series)
    update_event(None, second, {"capacity": 12})
    update_event(None, first, {"buy_in": 500_00})
    decide_change(None, first, later=False)
    update_event(None, first, {"guarantee": 1_000_00})
    assert undecided_changes(first).labels == ["guarantee"]
    decide_change(None, first, later=True)
    second.refresh_from_db()
    assert (second.buy_in, second.guarantee, second.capacity) == (100_00, 1_000_00, 12)
    assert undecided_changes(second).labels == ["capacity"]


def typed_prizes(night):
    enter(night, 2)
    prize_table.set_amounts(None, night, [150_00, 50_00])


CHANGES = {
    "time": lambda night: update_event(None, night, {"starts_at": evening(5, hour=20)}),
    "rebuys": lambda night: update_event(None, night, {"rebuy_price": 20_00, "max_rebuys": 2}),
    "season": lambda night: update_event(None, night, {"season": make_season(), "season_fund": 5}),
    "currency": lambda night: update_event(None, night, {"currency": "JPY"}),
    "stack": lambda night: update_event(None, night, {"starting_stack": 50_000}),
    "satellite": lambda night: update_event(None, night, {"seat_value": 500_00}),
    "milestone": lambda night: update_event(
        None, night, {"seat_value": 500_00, "milestone_chips": 50_000}
    ),
    "tickets": lambda night: update_event(
        None, night, {"ticket_for": make_event(buy_in=50), "ticket_places": 1}
    ),
    "game": lambda night: update_event(None, night, {"game": "Pot-Limit Omaha"}),
    "levels": lambda night: set_levels(None, night, levels_of(night)[:4], chip_set=[25, 100]),
    "shares": lambda night: prize_table.set_percentages(None, night, [Decimal(60), Decimal(40)]),
    "amounts": typed_prizes,
    "trophy": lambda night: prize_table.add_extra_prize(None, night, [1], "A cup"),
    "flights": add_flights,
}


@pytest.mark.parametrize("change", CHANGES)
def test_any_change_reaches_the_nights_that_are_made_and_those_still_to_be(change, time_machine):
    series = weekly(weeks_ahead=2)
    first = nights(series)[0]
    before = setup_of(first)
    CHANGES[change](first)
    decide_change(None, first, later=True)
    a_week_later(time_machine)
    setups = [setup_of(night) | {"name": first.name} for night in nights(series)]
    assert setups == [setup_of(first)] * 3
    assert setup_of(first) != before


def test_a_satellite_series_can_go_back_to_paying_cash():
    series = weekly(weeks_ahead=2, ticket_for=make_event(buy_in=500), milestone_chips=50_000)
    first = nights(series)[0]
    update_event(None, first, {"seat_value": None})
    decide_change(None, first, later=True)
    assert setup_of(nights(series)[1]) | {"name": first.name} == setup_of(first)


def test_a_new_name_goes_on_counting(time_machine):
    series = weekly(weeks_ahead=3)
    second = nights(series)[1]
    update_event(None, second, {"name": "Spring, round 7"})
    decide_change(None, second, later=True)
    a_week_later(time_machine)
    assert [night.name[-7:] for night in nights(series)[1:]] == ["round 7", "round 8", "round 9"]


def test_a_move_is_no_change_to_pass_on_and_a_new_time_keeps_the_moved_day():
    series = weekly(weeks_ahead=2)
    assert not undecided_changes(dates.move_date(None, series, march(12), evening(13, hour=15)))
    first = nights(series)[0]
    CHANGES["time"](first)
    decide_change(None, first, later=True)
    assert starts(series) == ["05 Mar 20:30", "13 Mar 20:30"]


def test_undoing_the_change_can_be_passed_on_too():
    series = weekly(weeks_ahead=2)
    first = nights(series)[0]
    update_event(None, first, {"buy_in": 50_00})
    decide_change(None, first, later=True)
    undo_kind(first, "settings")
    decide_change(None, first, later=True)
    assert buy_ins(series) == [100, 100]


def test_a_change_that_a_later_night_cannot_take_changes_none():
    series = weekly()
    first, _, third, _ = nights(series)
    update_event(None, third, {"buy_in": 10_00})
    update_event(None, first, {"fixed_fee": 20_00})
    with refused("League, week 3 cannot take it"):
        decide_change(None, first, later=True)
    update_event(None, first, {"buy_in": 500_00, "fixed_fee": 0})
    decide_change(None, first, later=False)
    update_event(None, first, {"fixed_fee": 200_00})
    with refused("Later nights cannot take it"):
        decide_change(None, first, later=True)
