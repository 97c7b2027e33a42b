"""A rebuy or an add-on that holds a bounty."""

from decimal import Decimal

import pytest

from tests.factories import enter, in_play, knock_out, make_event, refused, undo_kind, undo_last
from tournaments.services import undo
from tournaments.services.cash import payments
from tournaments.services.cash.report import report_of
from tournaments.services.core.change import confirmed
from tournaments.services.entries import registration, registration_window, voids
from tournaments.services.events import cancelling, event_setup, lifecycle
from tournaments.services.payouts.figures import Figures
from tournaments.services.play import corrections, eliminations, rebuys
from tournaments.services.play.bounty_board import board_of
from tournaments.services.play.pot_winners import change_pot_winners
from tournaments.services.seasons.nights import knockouts_by_player

pytestmark = pytest.mark.django_db
TERMS = {"buy_in": 25, "bounty": 5, "rebuy_price": 25, "rebuy_bounty": 5}


def night(players=4, **settings):
    return in_play(players, close=False, **TERMS | settings)


def rebuy(entry):
    return rebuys.sell(None, entry, "rebuy")


def won_and_heads(event, *entries):
    assert report_of(event).difference == 0
    bounties = Figures(event).bounties
    return [(bounties.won[entry.pk], bounties.heads.get(entry.pk)) for entry in entries]


def test_a_knockout_and_a_rebuy_pay_the_eliminator_and_put_a_new_head_on_the_player():
    event, (ann, bo, *_) = night()
    knock_out(event, bo, by=[ann])
    rebuy(bo)
    assert won_and_heads(event, ann, bo) == [(5_00, 5_00), (0, 5_00)]
    pool = Figures(event).pool
    assert (pool.prize_pool, pool.bounties, bo.status) == (100_00, 25_00, "active")
    assert knockouts_by_player(event) == {ann.player_id: 1}

    knock_out(event, bo, by=[ann])
    board = board_of(Figures(event))
    assert [(claim.entry, claim.by, claim.head) for claim in board.claims] == [
        (bo, [ann], 5_00)
    ] * 2
    assert (board.hunters[0].entry, board.hunters[0].knockouts, board.won) == (ann, 2, 10_00)


def test_a_head_bought_in_play_adds_to_the_one_that_they_have():
    event, (ann, bo, cy, _) = night(addon_price=10, addon_bounty=2)
    rebuy(bo)
    assert won_and_heads(event, bo) == [(0, 10_00)]
    knock_out(event, bo, by=[ann])
    rebuy(bo)
    rebuys.sell(None, bo, "addon")
    assert won_and_heads(event, ann, bo) == [(10_00, 5_00), (0, 7_00)]
    knock_out(event, bo, by=[cy])
    assert won_and_heads(event, ann, bo, cy) == [(10_00, 5_00), (0, None), (7_00, 5_00)]


def test_a_rebuy_with_no_bounty_takes_the_knockout_back():
    event, (ann, bo, *_) = night(rebuy_bounty=0)
    knock_out(event, bo, by=[ann])
    rebuy(bo)
    assert won_and_heads(event, ann, bo) == [(0, 5_00), (0, 5_00)]
    assert knockouts_by_player(event) == {}


def test_a_progressive_head_goes_with_what_it_had_grown_to_and_the_next_starts_afresh():
    event, (ann, bo, cy, di) = night(bounty=8, rebuy_bounty=4, progressive=True)
    knock_out(event, cy, by=[bo])  # Bo has won 4, and carries 12.
    knock_out(event, bo, by=[ann])  # Ann has won 6, and carries 14.
    rebuy(bo)
    knock_out(event, ann, by=[bo])  # Bo has won 7 more, and carries 4 + 7.
    rebuy(ann)
    assert won_and_heads(event, ann, bo) == [(6_00, 4_00), (11_00, 11_00)]
    with refused("how they are paid is fixed"):
        event_setup.update_event(None, event, {"bounty_cash_percent": Decimal(40)})

    eliminations.remove(None, ann, "forfeit")
    assert Figures(event).pool.forfeited_bounties == 4_00
    registration_window.close_registration(None, event)
    knock_out(event, bo, by=[di])
    assert won_and_heads(event, ann, bo, di) == [(6_00, None), (11_00, None), (19_00, None)]


def test_undoing_the_rebuy_puts_them_out_again_with_the_knockout_counted_once():
    event, (ann, bo, *_) = night()
    knock_out(event, bo, by=[ann])
    rebuy(bo)
    undo_last(event)
    assert won_and_heads(event, ann, bo) == [(5_00, 5_00), (0, None)]
    rebuy(bo)
    assert won_and_heads(event, ann, bo) == [(5_00, 5_00), (0, 5_00)]


def test_a_rebuy_is_not_undone_once_that_player_has_won_a_bounty_with_it():
    event, (ann, bo, *_) = night()
    knock_out(event, bo, by=[ann])
    rebuy(bo)
    line = event.history.first()
    knock_out(event, ann, by=[bo])
    rebuy(ann)
    with refused("Play has moved on"):
        undo.undo(None, line)


def test_voiding_the_rebuy_takes_the_knockout_back_and_undoing_that_pays_it_again():
    event, (ann, bo, *_) = night()
    knock_out(event, bo, by=[ann])
    sold = rebuy(bo)
    payments.pay(None, ann)
    for entry in (ann, bo):
        with refused("Void that rebuy first"):
            voids.void_entry(None, entry, "Slip")
    with confirmed():
        voids.void_purchase(None, sold, "Slip")
    assert won_and_heads(event, ann, bo) == [(0, 5_00), (0, 5_00)]
    assert report_of(event).overpaid == 5_00
    undo_kind(event, "void")
    assert won_and_heads(event, ann, bo) == [(5_00, 5_00), (0, 5_00)]

    with confirmed():
        cancelling.cancel_event(None, event, "Power cut")
    undo_kind(event, "cancel")
    assert won_and_heads(event, ann, bo) == [(5_00, 5_00), (0, 5_00)]


def test_voiding_a_head_that_has_been_won_comes_off_its_winner_and_not_off_the_new_head():
    event, (ann, bo, *_) = night()
    sold = rebuy(bo)
    knock_out(event, bo, by=[ann])
    rebuy(bo)
    voids.void_purchase(None, sold, "Slip")
    assert won_and_heads(event, ann, bo) == [(5_00, 5_00), (0, 5_00)]


def test_a_player_who_left_the_bounty_out_wins_bounties_only_from_their_rebuy_on():
    event = make_event(**TERMS, bounty_optional=True)
    ann, bo, _ = enter(event, 3)
    cy = registration.register_new(None, event, name="Cy Sample", bounty=False)
    lifecycle.start(None, event)
    knock_out(event, ann, by=[cy])
    rebuy(cy)
    knock_out(event, bo, by=[cy])
    assert won_and_heads(event, ann, bo, cy) == [(5_00, None), (0, None), (5_00, 5_00)]


def test_a_mystery_rebuy_feeds_the_envelopes_until_the_draws_begin():
    event, (ann, bo, cy, _) = night(mystery=True, mystery_from=3, rebuy_level=9)
    knock_out(event, bo, by=[ann])
    rebuy(bo)
    assert (Figures(event).bounties.in_envelopes, won_and_heads(event, ann)) == (25_00, [(0, None)])
    registration_window.close_registration(None, event)
    knock_out(event, cy)
    assert sum(event.envelopes.values_list("amount", flat=True)) == 25_00
    for entry in (ann, cy):
        with refused("ended when the mystery draws began"):
            rebuy(entry)


def test_a_rebuy_after_a_corrected_order_leaves_what_was_won():
    event, (ann, bo, cy, di, _) = night(5, bounty=8, rebuy_bounty=8, progressive=True)
    knock_out(event, bo, by=[ann])
    knock_out(event, cy, by=[di])
    corrections.move(None, bo, cy, ahead=True)
    change_pot_winners(None, cy, [bo.pk])
    rebuy(bo)
    assert won_and_heads(event, ann, bo) == [(6_00, 14_00), (4_00, 8_00)]


def test_a_rebuy_leaves_what_was_won_in_knockouts_that_have_no_revision():
    event, (ann, bo, cy, _) = night(bounty=8, rebuy_bounty=8, progressive=True)
    knock_out(event, bo, by=[ann])
    knock_out(event, ann, by=[cy])
    event.eliminations.update(revision=None)
    rebuy(ann)
    assert won_and_heads(event, ann, cy) == [(4_00, 8_00), (6_00, 14_00)]


def test_a_knockout_is_corrected_after_the_rebuy(api, web):
    event, (ann, bo, cy, di, _) = night(5)
    knock_out(event, bo, by=[ann])
    sold = rebuy(bo)
    url = f"/api/v1/entries/{bo.pk}/knocked-out-by/"
    assert api.post(url, {"by": [bo.pk]}, format="json").status_code == 400
    assert api.post(url, {"by": [cy.pk]}, format="json").json()["by"] == [cy.pk]
    assert won_and_heads(event, ann, cy) == [(0, 5_00), (5_00, 5_00)]

    knock_out(event, bo, by=[di])
    page = f"/events/{event.pk}/entries/{bo.pk}/knocked-out-by/"
    assert f"{page}?rebuy={sold.pk}" in web.get(f"/events/{event.pk}/entries/{bo.pk}/").text
    assert f"knocked out by {cy.player}" in web.get(page, {"rebuy": sold.pk}).text
    web.post(page, {"rebuy": sold.pk, "seen": cy.pk, "by": ann.pk})
    assert won_and_heads(event, ann, cy, di) == [(5_00, 5_00), (0, 5_00), (5_00, 5_00)]
    for kind in ("pot_winners", "eliminate", "rebuy_back_in"):
        undo_kind(event, kind)
    assert won_and_heads(event, ann, bo, cy) == [(0, 5_00), (0, None), (5_00, 5_00)]


def test_a_player_who_had_not_yet_rebought_cannot_have_won_a_pot():
    event, (ann, bo, cy, di) = night()
    knock_out(event, bo, by=[ann])
    knock_out(event, cy, by=[di])
    rebuy(bo)
    with refused("was not playing"):
        change_pot_winners(None, cy, [bo.pk])


def test_the_history_shows_the_knockout_as_standing_for_as_long_as_the_rebuy_does():
    event, (ann, bo, *_) = night()
    knock_out(event, bo, by=[ann])
    line = event.history.first()

    def undone_and_undoable():
        line.refresh_from_db()
        return bool(line.undone_at), line.undoable

    sold = rebuy(bo)
    assert undone_and_undoable() == (False, False)
    with refused("Undo the rebuy first"):
        undo.undo(None, line)
    voids.void_purchase(None, sold, "Slip")
    assert undone_and_undoable() == (True, False)
    undo_kind(event, "void")
    assert undone_and_undoable() == (False, False)
    undo_kind(event, "rebuy_back_in")
    assert undone_and_undoable() == (False, True)


def test_a_void_is_not_undone_once_the_winner_of_the_knockout_is_void():
    event, (ann, bo, *_) = night()
    knock_out(event, bo, by=[ann])
    voids.void_purchase(None, rebuy(bo), "Slip")
    line = event.history.first()
    voids.void_entry(None, ann, "Slip")
    with refused("was voided"):
        undo.undo(None, line)
