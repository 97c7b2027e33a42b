"""Changing who won a pot, and swapping the winner and the runner-up."""

import random
from contextlib import suppress
from decimal import Decimal

import pytest
from django.urls import reverse

from icm.services.deals import accept_deal, propose_deal
from tests.cash.desk_helpers import winnings_now
from tests.factories import enter, in_play, knock_out, outcome, refused, undo_kind
from tests.flights.festivals import day_two, satellite_for, worked_example
from tests.seasons.leagues import make_season, play_night, table
from tournaments.models import Knockout
from tournaments.rules.errors import RuleError
from tournaments.services.cash import payments
from tournaments.services.cash.report import report_of
from tournaments.services.core.change import confirmed
from tournaments.services.entries import registration, voids
from tournaments.services.payouts import prize_table
from tournaments.services.payouts.figures import Figures
from tournaments.services.play import corrections, eliminations, envelopes, stacks
from tournaments.services.play.eliminations import Out
from tournaments.services.play.pot_winners import change_pot_winners
from tournaments.services.play.winner_swap import swap_with_winner
from tournaments.services.undo import undo

pytestmark = pytest.mark.django_db
NAMES = ["Ada Quill", "Bo Tarn", "Cy Vetch", "Di Wren"]


def four(**settings):
    event, entries = in_play(NAMES, **{"buy_in": 120, "bounty": 20} | settings)
    prize_table.set_percentages(None, event, [Decimal(50), Decimal(30), Decimal(20)])
    return event, entries


def won(event, *entries):
    event.refresh_from_db()
    return [Figures(event).bounties.won[entry.pk] for entry in entries]


def winners(entry):
    return sorted(Knockout.objects.filter(elimination__entry=entry).values_list("by", flat=True))


def played_out(**settings):
    event, (ada, bo, cy, di) = four(**settings)
    knock_out(event, di, cy, by=[bo])
    knock_out(event, bo, by=[ada])
    return event, (ada, bo, cy, di)


def test_a_pot_goes_to_a_player_who_has_since_gone_out_and_no_place_moves():
    event, everyone = played_out()
    _, _, cy, di = everyone
    places = outcome(event, *everyone)
    change_pot_winners(None, di, [cy.pk])
    assert won(event, *everyone) == [4000, 2000, 2000, 0]
    assert outcome(event, *everyone) == places
    undo_kind(event, "pot_winners")
    assert won(event, *everyone) == [4000, 4000, 0, 0]


def test_a_progressive_chain_is_replayed_from_the_corrected_pot():
    event, everyone = played_out(progressive=True)
    _, _, cy, di = everyone
    change_pot_winners(None, di, [cy.pk])
    # Cy takes 10 and is worth 30. Bo takes 15 and is worth 35. Ada has that and her own 20.
    assert won(event, *everyone) == [5500, 1500, 1000, 0]


def test_a_pot_can_go_to_someone_whose_knockout_was_recorded_before_it():
    event, (ada, bo, cy, di) = four(progressive=True)
    knock_out(event, cy, di, by=[ada])
    with refused("Cy Vetch went out before Di Wren"):
        change_pot_winners(None, di, [cy.pk])
    corrections.move(None, cy, di, ahead=True)
    change_pot_winners(None, di, [cy.pk])
    assert won(event, ada, bo, cy) == [1500, 0, 1000]


def test_two_players_cannot_have_knocked_each_other_out():
    event, (ada, _, cy, di) = four()
    knock_out(event, di, by=[cy])
    knock_out(event, cy, by=[ada])
    corrections.move(None, di, cy, ahead=True)
    with refused("Correct that knockout first"):
        change_pot_winners(None, cy, [di.pk])


def test_only_someone_who_played_the_hand_can_have_won_it():
    event, (ada, bo, cy, di) = in_play(NAMES, close=False, buy_in=120, bounty=20, max_reentries=1)
    eliminations.eliminate(None, event, [Out(di.pk, 1, [ada.pk]), Out(cy.pk, 2, [ada.pk])])
    (late,) = enter(event, ["Ed Yarrow"])
    again = registration.register(None, event, di.player)
    for by, why in [
        ([late.pk], "Ed Yarrow was not playing when Di Wren went out"),
        ([again.pk], "knocked themselves out"),
        ([cy.pk], "went out in this hand"),
        ([], "a bounty is due"),
        ([bo.pk, bo.pk], "listed twice"),
        ([10**9], "no entry with the id"),
    ]:
        with refused(why):
            change_pot_winners(None, di, by)
    with refused("Ada Quill is not out"):
        change_pot_winners(None, ada, [bo.pk])
    change_pot_winners(None, di, [ada.pk, bo.pk])
    assert won(event, ada, bo) == [3000, 1000]


def test_a_paid_bounty_is_asked_about_and_then_shows_as_overpaid():
    event, (ada, bo, _, di) = four()
    knock_out(event, di, by=[ada])
    payments.pay(None, ada)
    with refused(r"Ada Quill has already been paid \$20"):
        change_pot_winners(None, di, [bo.pk])
    with confirmed():
        change_pot_winners(None, di, [bo.pk])
    assert (winnings_now(ada).overpaid, winnings_now(bo).due) == (2000, 2000)


def test_a_forfeited_head_that_changes_moves_the_pool_unless_a_deal_stands():
    event, (ada, bo, cy, di) = four(progressive=True)
    knock_out(event, di, by=[cy])
    eliminations.remove(None, cy, "forfeit")
    with refused(r"from \$430 to \$420"):
        change_pot_winners(None, di, [ada.pk])
    with confirmed():
        change_pot_winners(None, di, [ada.pk])
        assert sum(Figures(event).table.prizes) == 42000
        accept_deal(None, propose_deal(None, event, method="even"))
        with refused("Undo the deal first"):
            change_pot_winners(None, di, [cy.pk])
        prizes = outcome(event, ada, bo)
        change_pot_winners(None, di, [bo.pk])
    assert won(event, ada, bo) == [2000, 4000]
    assert outcome(event, ada, bo) == prizes


def test_a_drawn_envelope_goes_back_in_and_the_undo_hands_it_out_again():
    event, (ada, bo, _, di) = four(mystery=True, mystery_from=4)
    knock_out(event, di, by=[ada])
    amount = envelopes.draw_envelope(None, ada).amount
    with refused("that Ada Quill drew goes back in"):
        change_pot_winners(None, di, [bo.pk])
    with confirmed():
        change_pot_winners(None, di, [bo.pk])
    assert (won(event, ada, bo), envelopes.draws_due(event)) == ([0, 0], {di.pk: [bo.pk]})
    undo_kind(event, "pot_winners")
    assert (won(event, ada, bo), envelopes.draws_due(event)) == ([amount, 0], {})
    with confirmed():
        change_pot_winners(None, di, [bo.pk])
    assert envelopes.draw_envelope(None, bo).amount == amount


def test_a_pot_of_day_one_is_corrected_on_day_two():
    event, first, second = worked_example()
    day_two(event)
    with refused("was not playing in Day 1A"):
        change_pot_winners(None, first[5], [second[1].pk])
    change_pot_winners(None, first[5], [first[1].pk, first[2].pk])
    assert winners(first[5]) == [first[1].pk, first[2].pk]


def test_an_undo_is_refused_once_the_pot_or_its_old_winner_has_changed():
    event, (ada, bo, cy, di) = four()
    knock_out(event, di, by=[ada])
    change_pot_winners(None, di, [bo.pk])
    with confirmed():
        voids.void_entry(None, ada, "Never played")
    with refused("Ada Quill was voided"):
        undo_kind(event, "pot_winners")
    corrections.restore(None, di)
    knock_out(event, di, by=[cy])
    with refused("changed again since"):
        undo_kind(event, "pot_winners")


def test_season_points_follow_both_corrections():
    season = make_season(formula="n - r + 1 + 10 * numberofHits")
    _, (_, bo, cy) = play_night(season, NAMES[:3], record_knockouts=True)
    change_pot_winners(None, cy, [bo.pk])
    assert [row[1:3] for row in table(season)[:2]] == [("Ada Quill", 13), ("Bo Tarn", 12)]
    swap_with_winner(None, bo)
    assert [row[1:3] for row in table(season)[:2]] == [("Bo Tarn", 23), ("Ada Quill", 2)]


@pytest.mark.parametrize("side", ["", "admin:"])
def test_the_page_changes_a_pot_and_refuses_a_stale_screen(web, side):
    event, (ada, bo, cy, di) = four()
    knock_out(event, di, by=[ada])
    url = reverse(f"{side}pot-winners", args=[event.pk, di.pk])
    assert f'name="seen" value="{ada.pk}"' in web.get(url).text
    assert web.post(url, {"by": cy.pk, "seen": ada.pk, "find": "yes", "q": "cy"}).status_code == 200
    assert winners(di) == [ada.pk]
    saved = web.post(url, {"by": bo.pk, "seen": ada.pk}, follow=True)
    assert "Bo Tarn has now won $20 in bounties, not $0." in saved.text
    stale = web.post(url, {"by": cy.pk, "seen": ada.pk})
    assert "Someone has just changed who knocked Di Wren out" in stale.text
    assert winners(di) == [bo.pk]


def test_the_api_changes_a_pot_and_swaps_the_winner(api):
    event, (ada, bo, cy, di) = played_out()
    url = f"/api/v1/entries/{di.pk}/knocked-out-by/"
    assert api.post(url, {"by": [cy.pk]}, format="json").json()["by"] == [cy.pk]
    assert api.post(url, {"by": [ada.pk], "seen": [bo.pk]}, format="json").json()["code"] == "stale"
    payments.pay(None, ada)
    url = f"/api/v1/entries/{bo.pk}/swap-with-winner/"
    assert api.post(url).json()["code"] == "needs_confirmation"
    answer = api.post(url, {"confirm": True}, format="json").json()
    assert "Bo Tarn finishes 1st, for a prize of $200." in answer["messages"]
    assert api.post(url, {"confirm": True}, format="json").json()["code"] == "not_out"
    back = {"other": bo.pk, "ahead": True}
    assert api.post(f"/api/v1/entries/{ada.pk}/reorder/", back, format="json").status_code == 200
    assert outcome(event, ada, bo) == [(1, 20000), (2, 12000)]


def test_a_swap_moves_the_prizes_and_the_last_bounty_and_is_undone():
    event, everyone = played_out(progressive=True)
    before = outcome(event, *everyone), won(event, *everyone)
    swap_with_winner(None, everyone[1])
    assert outcome(event, *everyone) == [(2, 12000), (1, 20000), (3, 8000), (4, 0)]
    assert (won(event, *everyone), event.status) == ([0, 8000, 0, 0], "finished")
    undo_kind(event, "swap_winner")
    assert (outcome(event, *everyone), won(event, *everyone)) == before


def test_a_swap_keeps_a_tie_for_second_and_gives_the_whole_pot_to_the_new_winner():
    event, (ada, bo, cy, di) = four()
    knock_out(event, di, by=[ada])
    eliminations.eliminate(None, event, [Out(bo.pk, 500, [ada.pk]), Out(cy.pk, 500, [ada.pk])])
    with refused("Di Wren was not the last to go out"):
        swap_with_winner(None, di)
    swap_with_winner(None, cy)
    assert outcome(event, ada, bo, cy) == [(2, 10000), (2, 10000), (1, 20000)]
    assert won(event, ada, bo, cy) == [2000, 0, 6000]


def test_a_swap_after_a_deal_moves_only_what_was_left_to_play_for():
    event, (ada, bo, cy, di) = four(bounty=0, buy_in=100)
    knock_out(event, di, cy)
    stacks.record_stacks(None, event, [(ada.pk, 20_000), (bo.pk, 20_000)])
    accept_deal(None, propose_deal(None, event, method="even"))
    with refused("Undo the deal first"):
        swap_with_winner(None, cy)
    undo_kind(event, "deal")
    accept_deal(None, propose_deal(None, event, method="even", left_to_play_for=4000))
    with refused("still being played"):
        swap_with_winner(None, cy)
    knock_out(event, bo)
    swap_with_winner(None, bo)
    assert outcome(event, ada, bo) == [(2, 14000), (1, 18000)]


def test_a_swap_returns_the_envelopes_of_the_last_hand():
    event, (ada, bo, _, _) = played_out(mystery=True, mystery_from=2)
    envelopes.draw_envelope(None, ada)
    with confirmed():
        swap_with_winner(None, bo)
    assert envelopes.draws_due(event) == {ada.pk: [bo.pk], bo.pk: [bo.pk]}
    undo_kind(event, "swap_winner")
    assert won(event, ada, bo) == [8000, 0]


def test_a_seat_winner_changes_places_with_the_player_who_missed_a_seat():
    target, _ = in_play(2, close=False, buy_in=220)
    event, entries = satellite_for(target, players=4)
    kept, wrong, bubble, _ = entries
    payments.pay(None, wrong, "ticket")
    with refused("Say which of them"):
        swap_with_winner(None, bubble)
    with confirmed():
        swap_with_winner(None, bubble, wrong.pk)
    assert outcome(event, kept, bubble, wrong) == [(1, 22000), (1, 22000), (3, 0)]
    assert target.tickets.get().status == "held"
    assert winnings_now(wrong).seat_to_return == winnings_now(bubble).seat_to_give == 22000


def test_the_swap_is_offered_in_the_console_and_the_admin_and_a_second_press_is_refused(web):
    event, (ada, bo, cy, _) = played_out()
    offer = "Swap the winner and the runner-up"
    dialogs = [web.get(reverse("entry", args=[event.pk, one.pk])).text for one in (ada, bo, cy)]
    assert [offer in text for text in dialogs] == [True, True, False]
    assert offer in web.get(reverse("admin:order", args=[event.pk])).text
    for side in ("", "admin:"):
        url = reverse(f"{side}swap-winner", args=[event.pk])
        page = web.post(url, {"runner_up": bo.pk, "winner": ada.pk}, follow=True)
    assert "may just have been corrected" in page.text
    assert outcome(event, bo) == [(1, 20000)]


@pytest.mark.parametrize("kind", [{"progressive": True}, {"mystery": True, "mystery_from": 5}])
def test_any_run_of_corrections_balances_and_is_undone_to_the_cent(kind):
    chance = random.Random(3)
    event, entries = in_play(6, buy_in=125, bounty=25, paid_places=3, **kind)
    for left in range(5, 0, -1):
        knock_out(event, entries[left], by=[chance.choice(entries[:left])])
    for _, by in list(envelopes.draws_due(event).items())[:3]:
        envelopes.draw_envelope(None, event.entries.get(pk=by[0]))
    payments.pay(None, entries[0])
    before, last_line = (outcome(event, *entries), won(event, *entries)), event.history.first().pk
    with confirmed():
        for _ in range(20):
            one, *others = chance.sample(entries, 3)
            with suppress(RuleError):
                swap_with_winner(None, one)
            with suppress(RuleError):
                change_pot_winners(None, one, [e.pk for e in others[: chance.randint(1, 2)]])
            event.refresh_from_db()
            assert report_of(event).difference == 0
        lines = list(event.history.filter(pk__gt=last_line, undo__isnull=False))
        assert {line.kind for line in lines} == {"pot_winners", "swap_winner"}
        for line in lines:
            undo(None, line)
    event.refresh_from_db()
    assert (outcome(event, *entries), won(event, *entries)) == before
