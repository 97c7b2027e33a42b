"""Envelopes: what they hold, who draws them, and what an undo does to a draw."""

from collections import Counter
from functools import partial

import pytest
from django.urls import reverse
from hypothesis import given
from hypothesis import strategies as st

from icm.services.deals import accept_deal, propose_deal
from tests.factories import (
    in_play,
    knock_out,
    refused,
    undo_kind,
    undo_last,
)
from tests.flights.festivals import (
    day_two,
    down_to,
    worked_example,
)
from tournaments.models import (
    NightResult,
)
from tournaments.rules.bounties import usual_envelopes
from tournaments.services.cash.report import report_of
from tournaments.services.core import history
from tournaments.services.entries import (
    registration_window,
    voids,
)
from tournaments.services.events import lifecycle
from tournaments.services.payouts.figures import Figures
from tournaments.services.play import (
    corrections,
    eliminations,
    envelopes,
    stacks,
)
from tournaments.services.play.results import results_of
from tournaments.services.players import profiles
from tournaments.web.room.presenters.screen_state import full_state

pytestmark = pytest.mark.django_db

TYPED = [600_00, 300_00, 200_00, 150_00, 150_00, 100_00]


@pytest.fixture
def six():
    """30 entries with a bounty of 50, down to the six at which draws begin."""
    event, entries = in_play(30, bounty=50, mystery=True, mystery_from=6)
    down_to(event, entries, 6)
    envelopes.type_envelopes(None, event, TYPED)
    return event, entries[:6]


def won(event):
    event.refresh_from_db()
    return {row.entry.pk: row.bounties for row in results_of(event) if row.bounties}


def said(event):
    return [line.text for line in history.render(event.history.all())]


@given(st.integers(0, 10**12), st.integers(1, 300), st.sampled_from([1, 100, 500]))
def test_the_usual_envelopes_add_up_to_the_pool(pool, count, unit):
    amounts = usual_envelopes(pool, count, unit)
    assert (sum(amounts), len(amounts), min(amounts) >= 0) == (pool, count, True)


def test_the_top_seven_of_949_hold_55_percent_in_round_amounts():
    amounts = usual_envelopes(5_522_700_00, 949, 100)
    assert round(100 * sum(amounts[:7]) / sum(amounts)) == 55
    assert {amount % 100_00 for amount in amounts} == {0}


def test_each_knockout_draws_one_and_the_winner_takes_the_last(six):
    event, entries = six
    assert won(event) == {}
    with refused("No envelope is due"):
        envelopes.draw_envelope(None, entries[0])
    with refused("Say who knocked"):
        knock_out(event, entries[5])
    down_to(event, entries, 1, by=entries[:1])
    drawn = [envelopes.draw_envelope(None, entries[0]).amount for _ in range(5)]
    assert Counter(drawn) < Counter(TYPED)
    assert won(event) == {entries[0].pk: 1_500_00}
    assert NightResult.objects.get(place=1).bounties == 1_500_00
    assert NightResult.objects.get(place=1).own_bounty == 1_500_00 - sum(drawn)
    assert (report_of(event).difference, report_of(event).bounties_on_heads) == (0, 0)


def test_those_who_split_the_pot_share_an_envelope_drawn_on_paper(six):
    event, entries = six
    knock_out(event, entries[5], by=entries[:2])
    with refused("No envelope of .500 is left"):
        envelopes.draw_envelope(None, entries[1], 500_00)
    envelopes.draw_envelope(None, entries[1], 300_00)
    assert won(event) == {entries[0].pk: 150_00, entries[1].pk: 150_00}
    with refused("No envelope is due"):
        envelopes.draw_envelope(None, entries[0])
    with refused("the amounts are fixed"):
        envelopes.type_envelopes(None, event, [])


def test_a_second_press_does_not_draw_their_next_envelope(six):
    event, entries = six
    down_to(event, entries, 4, by=entries[:1])
    envelopes.draw_envelope(None, entries[0], head=entries[5].pk)
    with refused("no longer due"):
        envelopes.draw_envelope(None, entries[0], head=entries[5].pk)


@pytest.mark.parametrize("undone", ["eliminate", "draw_envelope"])
def test_an_undo_shows_the_return_and_gives_no_second_try(six, undone):
    event, entries = six
    knock_out(event, entries[5], by=entries[:1])
    envelopes.draw_envelope(None, entries[0], 100_00)
    for _ in range(4):
        undo_kind(event, undone)
        assert won(event) == {}
        assert "envelope of $100 that Sample Player 1 drew went back in" in said(event)[0]
        if undone == "eliminate":
            knock_out(event, entries[5], by=entries[:1])
        assert envelopes.draw_envelope(None, entries[0]).amount == 100_00
    assert said(event)[0] == "Sample Player 1 drew $100 again, for Sample Player 6"


def test_after_a_deal_each_draws_their_own_and_the_leader_any_that_was_forfeited(six):
    event, entries = six
    eliminations.remove(None, entries[5], "forfeit", chips=0)
    stacks.record_stacks(
        None, event, zip([e.pk for e in entries[:5]], [1, 5, 2, 3, 4], strict=True)
    )
    accept_deal(None, propose_deal(None, event), stacks_confirmed=True)
    event.refresh_from_db()
    assert Figures(event).pool.prize_pool == 1_500_00
    assert Counter(by[0] for by in envelopes.draws_due(event).values())[entries[1].pk] == 2
    for entry in entries[:5]:
        envelopes.draw_envelope(None, entry)
    assert sum(won(event).values()) == 1_500_00
    undo_kind(event, "deal")
    assert won(event) == {}


def test_draws_begin_at_the_paid_places_and_never_before_registration_closes():
    event, entries = in_play(10, close=False, bounty=50, mystery=True, paid_places=5)
    down_to(event, entries, 3)
    assert not event.envelopes_sealed
    registration_window.close_registration(None, event)
    assert (event.envelopes.count(), sum(e.amount for e in event.envelopes.all())) == (3, 500_00)
    undo_last(event)
    assert not event.envelopes.exists()


def test_draws_can_begin_with_day_two():
    event, first, second = worked_example(bounty=10, mystery=True, mystery_on_day_two=True)
    assert (event.envelopes_sealed, len(envelopes.envelopes_of(Figures(event)))) == (False, 4)
    day = day_two(event)
    knock_out(event, second[1], by=first[:1])
    amount = Figures(day.tournament, day).money(envelopes.draw_envelope(None, second[0]).amount)
    day.refresh_from_db()
    state = full_state(day)
    assert (state["draw"]["names"], state["draw"]["amount"]) == ("Sample Player 1", amount)
    assert sum(int(count[0]) for count, _ in state["envelopes"]) == 3


def test_the_field_cannot_go_back_past_envelopes_that_are_won(six):
    event, entries = six
    seventh = event.entries.get(number=7)
    knock_out(event, entries[5], by=entries[:1])
    for action in (
        partial(corrections.restore, None, seventh),
        partial(registration_window.reopen_registration, None, event, "One more"),
        partial(voids.void_entry, None, entries[3], "Ill"),
    ):
        with refused("Undo the knockouts since the draws began"):
            action()
    corrections.restore(None, entries[5])
    corrections.restore(None, seventh)
    assert not event.envelopes.exists()
    # Two go out together, so the two smallest of the typed envelopes become one.
    eliminations.eliminate(None, event, [eliminations.Out(e.pk, 1) for e in (seventh, entries[5])])
    assert [one.amount for one in event.envelopes.all()] == [600_00, 300_00, 250_00, 200_00, 150_00]


@pytest.mark.parametrize(
    ("amounts", "sentence"),
    [
        ([1_400_00], "add up to .1,400, but the bounty pool is .1,500"),
        ([1_500_00], "Give 6 amounts"),
    ],
)
def test_typed_amounts_must_fill_the_envelopes_exactly(six, amounts, sentence):
    with refused(sentence):
        envelopes.type_envelopes(None, six[0], amounts)


def test_the_players_see_what_is_left_under_public_names(six, client):
    event, entries = six
    lifecycle.publish(None, event)
    profiles.update_player(None, entries[0].player, nickname="Ace", nickname_only=True)
    knock_out(event, entries[5], by=entries[:1])
    envelopes.draw_envelope(None, entries[0], 600_00)
    page = client.get(f"{event.public_path}bounties/").text
    left, drawn = page.split('id="left-title"')[1].split('id="drawn-title"')
    assert ("$600" in left, "× 2" in left, "Ace" in drawn, "$600" in drawn) == (
        False,
        True,
        True,
        True,
    )
    assert "Sample Player 1" not in page


def test_the_order_is_corrected_on_either_side_of_the_line_but_not_across_it():
    event, entries = in_play(7, bounty=50, mystery=True, mystery_from=5)
    down_to(event, entries, 3, by=entries[:1])
    corrections.move(None, entries[6], entries[5], ahead=True)
    corrections.move(None, entries[4], entries[3], ahead=True)
    for one, other, ahead in [(3, 6, False), (6, 3, True)]:
        with refused("before the mystery draws began"):
            corrections.move(None, entries[one], entries[other], ahead=ahead)


@pytest.mark.parametrize("rank", range(5))
def test_sealing_the_envelopes_again_gives_no_second_try(rank):
    event, entries = in_play(6, bounty=50, mystery=True, mystery_from=5)
    down_to(event, entries, 4, by=entries[:1])
    amount = event.envelopes.all()[rank].amount
    envelopes.draw_envelope(None, entries[0], amount)
    for entry in entries[4:]:
        corrections.restore(None, entry)
    knock_out(event, entries[3], entries[4], by=entries[:1])
    assert envelopes.draw_envelope(None, entries[0]).amount == amount
    assert " again, for " in said(event)[0]


def test_the_players_page_shows_the_last_envelope_as_won_with_no_draw(six, web):
    event, entries = six
    lifecycle.publish(None, event)
    for entry, amount in zip(entries[:0:-1], TYPED[1:], strict=True):
        knock_out(event, entry, by=[entries[0]])
        envelopes.draw_envelope(None, entries[0], amount)
    left, drawn = web.get(f"{event.public_path}bounties/").text.split('id="drawn-title"')
    assert "There are none" in left
    assert drawn.index("$600") < drawn.index("$100") < drawn.index("$300")
    assert '<option value="60000">' in web.get(reverse("envelopes", args=[event.pk])).text
