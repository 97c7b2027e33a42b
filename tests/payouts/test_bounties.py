import pytest

from tests.factories import in_play, knock_out, refused, undo_last
from tournaments.services.entries import registration, voids
from tournaments.services.events import event_setup
from tournaments.services.payouts.figures import Figures
from tournaments.services.play import agreements, corrections, eliminations, stacks
from tournaments.services.play.results import results_of

pytestmark = pytest.mark.django_db


def won_and_heads(event, *entries):
    bounties = Figures(event).bounties
    return [(bounties.won[entry.pk], bounties.heads.get(entry.pk)) for entry in entries]


def test_two_who_split_the_pot_split_a_fixed_bounty():
    event, (out, one, two, _) = in_play(4, bounty=25)
    knock_out(event, out, by=[one, two])
    assert won_and_heads(event, one, two) == [(12_50, 25_00), (12_50, 25_00)]


def test_half_of_a_progressive_bounty_goes_on_the_head_with_the_odd_unit():
    event, (first, second, third, _) = in_play(4, bounty="25.01", progressive=True)
    knock_out(event, first, by=[second])
    assert won_and_heads(event, second) == [(12_50, 37_52)]
    knock_out(event, second, by=[third])
    assert won_and_heads(event, second, third) == [(12_50, None), (18_76, 43_77)]


def test_undoing_an_earlier_knockout_restores_the_chain():
    event, (first, second, third, _) = in_play(4, bounty=20, progressive=True)
    knock_out(event, first, by=[second])
    knock_out(event, second, by=[third])
    corrections.restore(None, first)
    assert won_and_heads(event, first, second, third) == [(0, 20_00), (0, None), (10_00, 30_00)]


def test_the_winner_collects_their_own_and_a_player_keeps_what_earlier_entries_won():
    event, (first, second, third) = in_play(3, close=False, bounty=20, max_reentries=1)
    knock_out(event, third, by=[first])
    knock_out(event, first, by=[second])
    again = registration.register(None, event, first.player)
    stacks.record_stacks(None, event, [(again.pk, 30_000), (second.pk, 10_000)])
    agreements.record_agreement(None, event, {again.pk: 200_00, second.pk: 120_00})
    assert [(row.prize, row.bounties) for row in results_of(event)] == [
        (200_00, 40_00),
        (120_00, 40_00),
        (0, 0),
    ]


def test_a_bounty_needs_a_winner_who_is_still_in():
    event, (first, second, third, _) = in_play(4, bounty=25)
    with refused("Say who knocked"):
        knock_out(event, first)
    with refused("went out in this hand"):
        knock_out(event, first, by=[first])
    knock_out(event, first, by=[second])
    with refused("already out"):
        knock_out(event, third, by=[first])
    with refused("Undo that knockout first"):
        voids.void_entry(None, second, "Mistake")
    with refused("how they are paid is fixed"):
        event_setup.update_event(None, event, {"progressive": True})


def test_a_forfeited_bounty_joins_the_pool_and_the_chips_leave_play():
    event, (first, *_) = in_play(4, bounty=25)
    eliminations.remove(None, first, "forfeit", chips=4_000)
    figures = Figures(event)
    assert (figures.pool.prize_pool, sum(figures.table.prizes)) == (325_00, 325_00)
    assert (figures.chips_in_play, figures.version.number) == (36_000, 2)
    undo_last(event)
    assert (sum(Figures(event).table.prizes), Figures(event).chips_in_play) == (300_00, 40_000)


def test_a_bounty_forfeited_after_a_deal_goes_to_the_winner():
    event, (first, second) = in_play(2, bounty=25)
    agreements.record_agreement(None, event, {first.pk: 60_00, second.pk: 60_00}, 30_00)
    eliminations.remove(None, second, "disqualified", reason="Left the room")
    event.refresh_from_db()
    assert [row.prize for row in results_of(event)] == [115_00, 60_00]
