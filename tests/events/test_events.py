from datetime import UTC, datetime
from decimal import Decimal

import pytest
import time_machine

from tests.factories import enter, in_play, knock_out, make_event, refused, undo_last
from tournaments.models import Tournament, Venue
from tournaments.services import undo
from tournaments.services.events import event_setup, lifecycle
from tournaments.services.floor.levels import levels_of
from tournaments.services.payouts import prize_table
from tournaments.services.payouts.figures import Figures
from tournaments.services.payouts.payout_plan import plan_of
from tournaments.services.play import agreements, corrections, stacks
from tournaments.services.play.results import results_of

pytestmark = pytest.mark.django_db


@pytest.mark.parametrize(
    ("settings", "sentence"),
    [
        ({"name": " "}, "Give a name"),
        ({"name": "x" * 121}, "at most 120 characters"),
        ({"buy_in": -1}, "Buy-in.* cannot be negative"),
        ({"buy_in": 10**14}, "too large"),
        ({"fixed_fee": 101_00}, "fee is more than the buy-in"),
        ({"bounty": 60_00, "entry_charity": 50_00}, "more than the buy-in"),
        ({"fixed_fee": 50_00, "rake_percent": Decimal(51)}, "rake and the fee"),
        ({"rake_percent": Decimal(101)}, "between 0% and 100%"),
        ({"addon_price": 10_00, "addon_charity": 11_00}, "more than the add-on price"),
        ({"starting_stack": 0}, "at least one chip"),
        ({"currency": "ABC"}, "not a currency code"),
        ({"progressive": True}, "need a bounty"),
        ({"seats_per_table": 1}, "2 to 12 seats"),
        ({"curve": "steep"}, "not a valid choice"),
    ],
)
def test_unsound_settings_are_refused(settings, sentence):
    sound = {"name": "Sample Cup", "buy_in": 100_00, "starting_stack": 10_000}
    with refused(sentence):
        event_setup.create_event(None, **sound | settings)
    event = event_setup.create_event(None, **sound)
    with refused(sentence):
        event_setup.update_event(None, event, settings)


def test_a_copy_has_the_same_setup_next_week_at_the_same_local_time():
    Venue(pk=1, time_zone="Europe/Berlin").save()
    source = make_event(
        fixed_fee=10, starts_at=datetime(2026, 3, 27, 18, tzinfo=UTC), preset="turbo"
    )
    prize_table.set_percentages(None, source, [Decimal(70), Decimal(30)])
    enter(source, 2)
    with time_machine.travel(datetime(2026, 3, 30, tzinfo=UTC)):
        copy = event_setup.copy_event(None, source)
    assert copy.starts_at == datetime(2026, 4, 3, 17, tzinfo=UTC)
    assert (levels_of(copy), plan_of(copy)) == (levels_of(source), plan_of(source))
    assert (copy.fixed_fee, copy.entries.count()) == (10_00, 0)
    assert copy.public_key != source.public_key


def test_a_new_currency_keeps_the_figures_until_money_is_taken():
    event = make_event(fixed_fee=10)
    event_setup.update_event(None, event, {"currency": "jpy"})
    assert (event.currency, event.buy_in, event.fixed_fee, event.rounding_unit) == (
        "JPY",
        100,
        10,
        1,
    )
    enter(event, 1)
    with refused("currency cannot change"):
        event_setup.update_event(None, event, {"currency": "EUR"})


def test_untouched_levels_follow_a_new_starting_stack():
    event = make_event()
    event_setup.update_event(None, event, {"starting_stack": 30_000})
    assert levels_of(event) == levels_of(make_event(starting_stack=30_000))


def test_a_form_from_a_stale_page_is_refused():
    event = make_event()
    seen = event.setup_revision
    event_setup.update_event(None, event, {"guarantee": 500_00}, seen=seen)
    with refused("changed this event after you opened the page"):
        event_setup.update_event(None, event, {"name": "Renamed"}, seen=seen)


def test_each_step_is_undone_in_turn():
    event = make_event()
    entries = enter(event, 3)
    starts_at = datetime(2027, 1, 8, 19, 0, 0, 123456, tzinfo=UTC)
    event_setup.update_event(None, event, {"paid_percent": Decimal("33.5"), "starts_at": starts_at})
    prize_table.set_percentages(None, event, [Decimal(70), Decimal(30)])
    lifecycle.publish(None, event)
    lifecycle.start(None, event)
    stacks.record_stacks(None, event, [(entries[0].pk, 5)])
    knock_out(event, entries[1])
    with refused("Undo that first"):
        undo.undo(None, event.history.get(kind="start"))
    for _ in range(9):
        undo_last(event)
    assert (event.status, event.published_at, event.starts_at) == ("open", None, None)
    assert (event.payout_mode, event.paid_percent, Figures(event).pool.gross) == ("curve", 15, 0)
    with refused("already been undone"):
        undo.undo(None, event.history.get(kind="start"))


def test_only_an_event_without_sales_can_be_deleted():
    unsold, sold = make_event(), make_event()
    lifecycle.publish(None, unsold)
    enter(sold, 1)
    with refused("its books are kept"):
        event_setup.delete_event(None, sold)
    event_setup.delete_event(None, unsold)
    assert list(Tournament.objects.all()) == [sold]


def test_a_second_deal_divides_what_the_first_left_to_play_for():
    event, (first, second, third, out) = in_play(4, paid_places=3)
    knock_out(event, out)
    agreements.record_agreement(None, event, {e.pk: 100_00 for e in (first, second, third)}, 100_00)
    with refused("Undo the deal first"):
        corrections.restore(None, out)
    with refused("Undo the deal first"):
        event_setup.update_event(None, event, {"added_money": 50_00})
    knock_out(event, third)
    assert agreements.remaining_prizes(Figures(event)) == [100_00, 0]
    stacks.record_stacks(None, event, [(first.pk, 10_000), (second.pk, 30_000)])
    with refused("adds up to"):
        agreements.record_agreement(None, event, {first.pk: 25_00, second.pk: 75_01})
    agreements.record_agreement(None, event, {first.pk: 25_00, second.pk: 75_00})
    results = [(row.entry, row.prize) for row in results_of(event)]
    assert results == [(second, 175_00), (first, 125_00), (third, 100_00), (out, 0)]
    undo_last(event)
    assert event.status == "running"


def test_a_new_rake_must_fit_what_was_already_sold():
    event = make_event(fixed_fee=90)
    enter(event, 2)
    with refused("more than the price of an earlier sale"):
        event_setup.update_event(
            None, event, {"fixed_fee": 0, "rake_percent": 50}, reason="New rules"
        )
