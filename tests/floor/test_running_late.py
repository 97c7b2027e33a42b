"""The late warning and the levels that are fitted to a night, where chips are sold in play."""

from datetime import UTC, datetime, time, timedelta

import pytest

from tests.factories import enter, make_event, undo_last
from tournaments.rules.blinds import BlindLevel
from tournaments.rules.blinds_generator import fitted_levels, forecast_finish
from tournaments.services.entries import purchases
from tournaments.services.events import event_setup, lifecycle
from tournaments.services.floor import levels
from tournaments.services.floor.finish_time import estimate_finish, shorten_levels
from tournaments.services.payouts.figures import Figures

pytestmark = pytest.mark.django_db
SEVEN = datetime(2027, 3, 5, 19, tzinfo=UTC)


@pytest.fixture(autouse=True)
def at_seven(time_machine):
    time_machine.move_to(SEVEN, tick=False)


def night(big_blinds, finish_by, **settings):
    event = make_event(starts_at=SEVEN, finish_by=finish_by, **settings)
    rows = [BlindLevel(minutes=20, small_blind=big // 2, big_blind=big) for big in big_blinds]
    levels.set_levels(None, event, rows)
    entries = enter(event, 4)
    lifecycle.start(None, event)
    return event, entries


def test_the_warning_stays_once_the_chips_outgrow_the_last_level(web, time_machine):
    event, entries = night([100, 400, 1000, 2000], time(20), rebuy_price=20)
    before = estimate_finish(Figures(event))
    assert (before.is_late, before.outlasts_levels) == (True, False)
    purchases.sell(None, entries[0], "rebuy")
    after = estimate_finish(Figures(event))
    assert (after.is_late, after.outlasts_levels) == (True, True)
    assert after.likely_at > before.likely_at
    assert "outgrown the last level" in web.get(event.get_absolute_url()).text
    purchases.sell_to_many(None, event, [entry.pk for entry in entries], "rebuy")
    time_machine.shift(timedelta(hours=3))
    overdue = estimate_finish(Figures(event))
    assert (overdue.is_late, overdue.likely_at > SEVEN + timedelta(hours=3)) == (True, True)


def test_shorter_levels_are_offered_where_one_minute_gains_nothing_and_more_would(web):
    event, _ = night([100, 4000, 8000], time(19, 25))
    late = estimate_finish(Figures(event))
    assert late.shorten_by > 1
    assert late.finish_if_shortened <= late.deadline < late.likely_at
    assert "would not help" not in web.get(event.get_absolute_url()).text


def test_levels_at_their_shortest_are_not_said_to_be_no_help(web):
    event, _ = night([100, 200, 400, 4000], time(19, 30))
    shorten_levels(None, event, estimate_finish(Figures(event)).shorten_by)
    page = web.get(event.get_absolute_url()).text
    assert "can only be made shorter by editing them" in page
    assert "would not help" not in page


def test_fitted_levels_allow_for_rebuys_and_add_ons():
    plain = {"starts_at": SEVEN, "finish_by": time(23), "expected_players": 20}
    extras = {"rebuy_price": 20, "addon_price": 20, "addon_chips": 30_000}
    # Each of the 20 starts with 10,000, and takes a rebuy of 10,000 and the add-on.
    finish = forecast_finish(levels.levels_of(make_event(**plain, **extras)), 1_000_000)
    assert 180 < finish.likely.minutes <= 240
    assert finish.late


def test_untouched_levels_follow_a_new_add_on_also_if_the_last_release_fitted_them():
    event = make_event(expected_players=20, rebuy_price=20)
    first = levels.levels_of(event)
    event_setup.update_event(None, event, {"addon_price": 2000, "addon_chips": 50_000})
    longer = levels.levels_of(event)
    assert longer[-1].big_blind > first[-1].big_blind
    undo_last(event)
    assert levels.levels_of(event) == first
    levels.store_levels(event, fitted_levels(10_000, 20, None, ()))
    event_setup.update_event(None, event, {"addon_price": 2000, "addon_chips": 50_000})
    assert levels.levels_of(event) == longer
