"""Correcting a bag after the next day has started."""

import pytest
from django.urls import reverse

from tests.factories import knock_out, outcome, refused, undo_kind
from tests.flights.festivals import bag_all, day_two, worked_example
from tournaments.models import Entry
from tournaments.services.core.change import confirmed
from tournaments.services.payouts.figures import Figures
from tournaments.services.play import eliminations, stacks

pytestmark = pytest.mark.django_db


def chips(day, entry):
    """The day's total, and the entry's stack."""
    day.refresh_from_db()
    return Figures(day).chips_in_play, Entry.objects.get(pk=entry.pk).chips


def test_the_total_and_an_uncounted_stack_follow_the_bag_and_its_undo():
    event, first, _ = worked_example()
    day = day_two(event)
    bag_all(first[1].flight, first[1:], 44_000)
    assert chips(day.tournament, first[1]) == (209_000, 44_000)
    undo_kind(event, "bag")
    assert chips(day.tournament, first[1]) == (205_000, 40_000)


def test_a_stack_that_was_counted_since_is_kept():
    event, first, _ = worked_example()
    day = day_two(event)
    stacks.record_stacks(None, day.tournament, [(first[1].pk, 71_500)])
    bag_all(first[1].flight, first[1:], 44_000)
    assert chips(day.tournament, first[1]) == (209_000, 71_500)


def test_a_forfeited_bag_leaves_play_whole():
    event, first, _ = worked_example()
    day = day_two(event)
    eliminations.remove(None, Entry.objects.get(pk=first[1].pk), "forfeit")
    bag_all(first[1].flight, first[1:], 44_000)
    assert chips(day.tournament, first[1])[0] == 165_000


def test_the_bag_that_went_forward_stays_in_play_though_another_is_now_larger():
    event, first, second = worked_example()
    day = day_two(event)
    with refused("is now the 65,000 from Day 1B"):
        bag_all(second[0].flight, second, 65_000)
    with confirmed():
        bag_all(second[0].flight, second, 65_000)
    assert chips(day.tournament, first[0]) == (205_000, 60_000)
    assert Entry.objects.get(pk=second[0].pk).status == "surrendered"


def test_a_bag_is_corrected_after_the_finish_and_no_prize_moves():
    event, first, second = worked_example()
    day = day_two(event)
    knock_out(day.tournament, first[1], second[1], second[2])
    before = outcome(day.tournament, first[0], first[1], second[1])
    bag_all(first[1].flight, first[1:], 44_000)
    assert first[1].bags.get().chips == 44_000
    assert outcome(day.tournament, first[0], first[1], second[1]) == before


def test_the_pages_and_the_api_correct_a_bag_and_refuse_a_stale_count(web, api):
    event, first, _ = worked_example()
    day, entry = day_two(event), first[1]
    shown, box = 40_000, f"bag-{entry.pk}"
    for side, typed in [("", 41_000), ("admin:", 42_000)]:
        url = reverse(f"{side}bags", args=[entry.flight.url_key])
        assert "Save table" in web.get(url).text
        web.post(url, {box: typed, f"initial-{box}": shown})
        assert "Someone else has just" in web.post(url, {box: 9, f"initial-{box}": shown}).text
        assert chips(day.tournament, entry)[1] == typed
        shown = typed
    url = f"/api/v1/flights/{entry.flight_id}/bag/"
    for seen, status in [(41_000, 409), (42_000, 200)]:
        body = {"stacks": [{"entry": entry.pk, "chips": 43_000, "seen": seen}]}
        assert api.post(url, body, format="json").status_code == status
    assert chips(day.tournament, entry) == (208_000, 43_000)
