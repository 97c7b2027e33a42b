"""Milestone satellites. Unless a test says otherwise, 100 buys 10,000 chips and a seat is 500."""

from decimal import Decimal

import pytest

from icm.services.deals import accept_deal, propose_deal
from tests.factories import in_play, knock_out, make_event, outcome, refused, undo_kind, undo_last
from tests.flights.festivals import bag_all, day_two, pdf_text
from tests.seasons.leagues import make_season
from tournaments.models import Ticket
from tournaments.rules.errors import RuleError
from tournaments.services.cash import netting, payments, settling
from tournaments.services.cash.report import report_of
from tournaments.services.core.change import confirmed
from tournaments.services.entries import registration_window, voids
from tournaments.services.events import cancelling, event_setup, lifecycle
from tournaments.services.events.offered import ruled_out
from tournaments.services.floor import clock_buttons
from tournaments.services.payouts import prize_table
from tournaments.services.payouts.figures import Figures
from tournaments.services.play import corrections, early_finish, eliminations, stacks
from tournaments.services.play.eliminations import Out
from tournaments.services.play.milestones import count_wanted, qualify, qualify_together
from tournaments.services.play.results import prizes_by_player, results_of
from tournaments.services.play.winner_swap import runners_up
from tournaments.web.imports.presenters.results_database import database_table

pytestmark = pytest.mark.django_db
SEAT = 500_00


def milestone(players, **settings):
    return in_play(players, **{"seat_value": 500, "milestone_chips": 40_000} | settings)


def reach(event, *entries, chips=40_000):
    """One hand each, in this order."""
    for entry in entries:
        qualify_together(None, event, [(entry.pk, chips)])
        entry.refresh_from_db()


def count(event, entries, *chips):
    stacks.record_stacks(None, event, zip([one.pk for one in entries], chips, strict=True))


def test_fifteen_entries_of_100_award_three_seats_of_500(api):
    event, entries = milestone(15, milestone_chips=50_000)
    home = f"/api/v1/tournaments/{event.pk}/"
    assert api.get(home).json()["suggested_milestone_chips"] == 50_000
    knock_out(event, *entries[:8:-1])
    for entry in entries[:2]:
        answer = api.post(f"/api/v1/entries/{entry.pk}/qualify/", {"chips": 50_000}, format="json")
        assert (answer.status_code, answer.json()["status"]) == (200, "qualified")
    knock_out(event, *entries[:2:-1][6:])
    assert event.status == "finished"
    assert outcome(event, *entries[:4]) == [(1, SEAT), (2, SEAT), (3, SEAT), (4, 0)]
    assert outcome(event, entries[-1]) == [(15, 0)]
    assert report_of(event).difference == 0


def test_the_whole_stack_leaves_play_and_comes_back_with_an_undo():
    event, entries = milestone(15)
    seat = (entries[0].table, entries[0].seat)
    qualify(None, entries[0], 52_000)
    event.refresh_from_db()
    figures, report = Figures(event), report_of(event)
    assert (figures.chips_in_play, figures.field.left, figures.average_stack) == (98_000, 14, 7_000)
    assert (figures.seats_left, entries[0].table, report.chips_qualified) == (2, None, 52_000)
    assert (report.owed_to_players, report.prizes_to_come, report.difference) == (SEAT, 2 * SEAT, 0)
    knock_out(event, entries[1])
    assert event.history.first().summary.endswith("out in 15th")
    undo_kind(event, "qualify")
    entries[0].refresh_from_db()
    assert (entries[0].status, entries[0].table, entries[0].seat) == ("active", *seat)
    assert Figures(event).chips_in_play == 150_000


def test_with_the_seats_gone_the_largest_stack_left_wins_the_odd_money():
    event, entries = milestone(11, season=make_season(formula="n - r + 1"))
    knock_out(event, *entries[:3:-1])
    reach(event, *entries[:2])
    assert event.status == "finished"
    assert outcome(event, *entries[2:5]) == [(3, 50_00), (3, 50_00), (5, 0)]
    assert "decide who wins the last $100" in count_wanted(Figures(event))
    assert runners_up(event) == []
    with refused("Count them before you pay out"):
        payments.pay(None, entries[2])
    count(event, entries[2:4], 10_000, 20_000)
    assert outcome(event, *entries[2:4]) == [(4, 0), (3, 100_00)]
    assert count_wanted(Figures(event)) == ""
    places = dict(event.night.results.values_list("entry", "place"))
    assert [places[entry.pk] for entry in entries[:5]] == [1, 2, 4, 3, 5]
    assert prizes_by_player(Figures(event))[entries[3].player_id] == 100_00


def test_with_a_seat_for_each_player_left_the_last_one_out_wins_the_odd_money():
    event, entries = milestone(16)
    reach(event, entries[0])
    knock_out(event, *entries[:4:-1])
    assert Figures(event).next_prize == 0
    with refused("Give the stack"):
        eliminations.eliminate(None, event, [Out(entries[3].pk), Out(entries[4].pk)])
    eliminations.eliminate(None, event, [Out(entries[3].pk, 9), Out(entries[4].pk, 8)])
    assert event.status == "finished"
    assert outcome(event, *entries[:5]) == [(1, SEAT), (2, SEAT), (2, SEAT), (4, 100_00), (5, 0)]


def test_in_one_hand_the_larger_stack_takes_the_last_seat(api):
    event, entries = milestone(11, milestone_chips=30_000)
    reach(event, entries[0], chips=30_000)
    body = {"chips": 30_000, "same_hand": [{"entry": entries[2].pk, "chips": 31_000}]}
    api.post(f"/api/v1/entries/{entries[1].pk}/qualify/", body, format="json")
    event.refresh_from_db()
    assert event.status == "finished"
    assert outcome(event, *entries[:4]) == [(1, SEAT), (3, 100_00), (2, SEAT), (4, 0)]
    undo_last(event)
    assert (event.status, Figures(event).qualified) == ("running", 1)


def test_equal_stacks_share_the_last_seat_in_cash():
    event, entries = milestone(6, milestone_chips=20_000, ticket_for=make_event(buy_in=500))
    qualify_together(None, event, [(entries[0].pk, 20_000), (entries[1].pk, 20_000)])
    assert outcome(event, *entries[:2]) == [(1, 300_00), (1, 300_00)]
    with pytest.raises(RuleError):
        payments.pay(None, entries[0], "ticket")


def test_hand_for_hand_waits_for_a_larger_stack_at_another_table():
    event, entries = milestone(6, milestone_chips=20_000, seats_per_table=3)
    clock_buttons.set_hand_for_hand(None, event, True)
    reach(event, entries[0], chips=20_000)
    knock_out(event, entries[5])
    assert event.status == "running"
    reach(event, entries[1], chips=25_000)
    clock_buttons.next_hand(None, event)
    assert event.status == "finished"
    assert outcome(event, *entries[:2], entries[5]) == [(2, 100_00), (1, SEAT), (6, 0)]


def test_what_qualifying_needs():
    event, entries = milestone(10, close=False)
    with refused("registration is open"):
        qualify(None, entries[0], 40_000)
    registration_window.close_registration(None, event)
    with refused("has 39,999 chips, and a seat takes 40,000"):
        qualify(None, entries[0], 39_999)
    with refused("Only 100,000 chips"):
        qualify(None, entries[0], 100_001)
    reach(event, entries[0])
    with refused("has reached the target"):
        qualify(None, entries[0], 40_000)
    (_, plain), (_, small) = in_play(2, seat_value=200), milestone(3, milestone_chips=15_000)
    with refused("not a milestone"):
        qualify(None, plain[0], 15_000)
    with refused("short of one seat"):
        qualify(None, small[0], 15_000)


def test_a_seat_that_is_won_stays_won():
    event, entries = milestone(10)
    assert "reopen_registration" not in ruled_out(event.current_flight)
    reach(event, entries[0])
    knock_out(event, entries[9])
    assert "reopen_registration" in ruled_out(event.current_flight)
    with refused("nobody else can enter"):
        registration_window.reopen_registration(None, event, "One more")
    for settings in ({"milestone_chips": 45_000}, {"milestone_chips": None}, {"seat_value": 0}):
        with refused("how seats are won is fixed"):
            event_setup.update_event(None, event, settings)
    with refused("how seats are won is fixed"):
        prize_table.set_percentages(None, event, [Decimal(100)])
    with refused("has reached the target"):
        voids.void_entry(None, entries[0], "Mistake")
    with refused("reached the target"):
        corrections.move(None, entries[9], entries[0], ahead=True)
    with refused("loses their seat"):
        event_setup.update_event(None, event, {"seat_value": 1_100_00})
    cancelling.cancel_event(None, event, "Power cut")
    undo_kind(event, "cancel")
    assert outcome(event, entries[0]) == [(1, SEAT)]


def test_the_clock_set_back_does_not_reopen_registration_under_a_qualifier():
    event, entries = milestone(10, close=False, late_registration_level=1, close_after_break=False)
    clock_buttons.next_level(None, event)
    reach(event, entries[0])
    clock_buttons.previous_level(None, event)
    assert not registration_window.close_registration_if_due(event).registration_open


def test_a_ticket_is_issued_at_once_and_held_if_the_seat_is_taken_back():
    event, entries = milestone(10, ticket_for=make_event(buy_in=500))
    reach(event, entries[0])
    payments.pay(None, entries[0], "ticket")
    with confirmed():
        corrections.restore(None, entries[0])
        assert Ticket.objects.get().status == "held"
        undo_kind(event, "restore")
    assert Ticket.objects.get().status == "unspent"
    assert outcome(event, entries[0]) == [(1, SEAT)]


def test_a_qualifier_keeps_their_own_head():
    event, entries = milestone(10, buy_in=120, bounty=20, progressive=True)
    knock_out(event, entries[9], by=entries[:1])
    reach(event, entries[0])
    assert Figures(event).bounties.won[entries[0].pk] == 40_00
    assert (Figures(event).pool.prize_pool, report_of(event).difference) == (1_000_00, 0)


def test_a_deal_divides_only_what_the_qualifiers_left():
    event, entries = milestone(11)
    reach(event, entries[0])
    knock_out(event, *entries[:2:-1])
    accept_deal(None, propose_deal(None, event, "even", 100_00, counted=False))
    event.refresh_from_db()
    with refused("accepted a deal"):
        reach(event, entries[1])
    with refused("before the deal"):
        undo_kind(event, "qualify")
    knock_out(event, entries[2])
    assert outcome(event, *entries[:3]) == [(1, SEAT), (2, 350_00), (3, 250_00)]


def test_a_finish_by_count_and_a_second_day_place_the_rest_below_the_qualifiers():
    event, entries = milestone(11)
    reach(event, entries[0])
    knock_out(event, *entries[:3:-1])
    bag_all(event, entries[1:], 20_000, 35_000, 15_000)
    day_two(event)
    assert [one.place for _, one in early_finish.places_by_count(Figures(event))] == [2, 3, 4]
    early_finish.finish_by_count(None, event)
    assert [row.place for row in results_of(event)] == list(range(1, 12))
    assert outcome(event, *entries[:3]) == [(1, SEAT), (3, 100_00), (2, SEAT)]


def test_the_target_is_checked_copied_and_cleared_with_the_satellite():
    with refused("value of a seat"):
        make_event(milestone_chips=50_000)
    with refused("more than a player starts with"):
        make_event(seat_value=500, milestone_chips=10_000)
    with refused("mystery"):
        make_event(seat_value=500, milestone_chips=50_000, bounty=10, mystery=True)
    event = make_event(seat_value=500, milestone_chips=50_000)
    assert event_setup.copy_event(None, event).is_milestone
    event_setup.update_event(None, event, {"seat_value": 0})
    assert event.milestone_chips is None
    undo_last(event)
    assert event.is_milestone


def test_the_form_suggests_a_target_as_it_is_typed(web):
    typed = {"buy_in": "100 + 10", "starting_stack": "20k", "seat_value": "1100"}
    page = web.get("/events/new/split/", typed | {"formats": "satellite", "for_target": 1})
    assert "<strong>220,000</strong>" in page.text


def test_the_page_records_nothing_in_a_hand_that_has_been_ended_or_on_a_second_press(web):
    event, entries = milestone(10)
    clock_buttons.set_hand_for_hand(None, event, True)
    page = f"/events/{event.pk}/qualify/"
    hand = web.get(page).context["form"]["hand"].value()
    typed = {"entry": [entries[0].pk, entries[1].pk], "hand": hand}
    typed |= {f"stack-{entries[0].pk}": "40k", f"stack-{entries[1].pk}": "9k"}
    clock_buttons.next_hand(None, event)
    assert "That hand has been ended" in web.post(page, typed).text
    assert not event.entries.exclude(chips=None, status="active").exists()
    typed["hand"] = hand + 1
    assert web.post(page, typed).status_code == 302
    assert "has reached the target, and left" in web.post(page, typed).text
    assert Figures(event).qualified == 1


def test_the_page_qualifies_those_at_the_target_and_counts_the_rest(web):
    event, entries = milestone(6, milestone_chips=25_000)
    knock_out(event, *entries[:2:-1])
    typed = dict(zip((f"stack-{e.pk}" for e in entries), ("15k", "25k", "20k"), strict=False))
    typed["entry"] = [entry.pk for entry in entries[:3]]
    page = web.post(f"/events/{event.pk}/qualify/", typed, follow=True)
    assert "wins a seat. Take 25,000 chips out of play." in page.text
    assert "Count the stacks</a>" not in page.text
    event.refresh_from_db()
    assert outcome(event, *entries[:3]) == [(3, 0), (1, SEAT), (2, 100_00)]


def test_no_way_of_paying_the_odd_money_skips_the_count(web):
    event, entries = milestone(11)
    knock_out(event, *entries[:3:-1])
    reach(event, *entries[:2])
    with refused("Count them before you pay out"):
        settling.settle(None, event)
    with refused("Count them before you pay out"):
        netting.pay_net(None, entries[2])
    assert "Count them before you pay" in web.get(f"{event.get_absolute_url()}settle-up/").text
    with confirmed():
        lifecycle.close_books(None, event)
    assert count_wanted(Figures(event)) == ""


def test_a_qualifier_must_leave_chips_for_the_seats_that_are_left():
    event, entries = milestone(10)
    with refused("every chip in play"):
        reach(event, entries[0], chips=100_000)
    reach(event, *entries[:2], chips=50_000)
    assert event.status == "finished"


def test_the_tv_crowns_nobody_among_equal_seats(web):
    event, entries = milestone(10)
    reach(event, *entries[:2])
    state = web.get(f"{event.get_absolute_url()}tv/state/").json()["state"]
    assert len(state["winners"]) >= 2
    assert state["first_place"] not in [place for place, *_ in state["winners"]]


def test_stale_counts_announce_no_place_until_the_stacks_are_counted(web):
    event, entries = milestone(11)
    knock_out(event, *entries[:3:-1])
    stacks.record_stacks(None, event, [(entries[2].pk, 30_000), (entries[3].pk, 5_000)])
    reach(event, *entries[:2])

    def announced():
        address = event.get_absolute_url()
        winners = web.get(f"{address}tv/state/").json()["state"]["winners"]
        sheet = pdf_text(web.get(f"/api/v1/tournaments/{event.pk}/results-sheet.pdf"))
        assert ("Final results" in web.get(f"{address}results/").text) == ("Final results" in sheet)
        assert len(database_table(event).rows) == len(winners)
        return [name for _, name, _ in winners[2:]], sheet

    others, sheet = announced()
    assert others == []
    assert "Count the stacks</a>" in web.get(f"/admin/tournaments/tournament/{event.pk}/run/").text
    assert "Copy for chat" not in web.get(f"{event.get_absolute_url()}results/").text
    assert "Results so far" in sheet
    assert "once the stacks are counted" in sheet
    stacks.record_stacks(None, event, [(entries[2].pk, 10_000), (entries[3].pk, 20_000)])
    others, sheet = announced()
    assert others == [entries[3].player.public_name]
    assert "Final results" in sheet


def test_stale_counts_tie_those_left_when_no_prize_depends_on_them():
    event, entries = milestone(10)
    knock_out(event, *entries[:3:-1])
    stacks.record_stacks(None, event, [(entries[2].pk, 30_000), (entries[3].pk, 5_000)])
    reach(event, *entries[:2])
    assert outcome(event, *entries[2:4]) == [(3, 0), (3, 0)]
    stacks.record_stacks(None, event, [(entries[2].pk, 5_000), (entries[3].pk, 15_000)])
    assert outcome(event, *entries[2:4]) == [(4, 0), (3, 0)]
