"""An undo, or a second step, meets the rule that the plain action meets."""

from decimal import Decimal

import pytest

from icm.services import saves
from tests.core.test_asking_first import asks
from tests.factories import enter, in_play, knock_out, make_event, outcome, refused, undo_kind
from tests.flights.festivals import down_to
from tests.invariants.test_fund import paid_final
from tests.invariants.test_held_tickets import Satellite
from tests.seasons.leagues import player
from tournaments.services.cash import payments
from tournaments.services.core.conversation import Instruction, confirmed, listening
from tournaments.services.entries import registration, registration_window, voids
from tournaments.services.events import event_setup, lifecycle
from tournaments.services.payouts import prize_table
from tournaments.services.payouts.figures import Figures
from tournaments.services.play import corrections, winner_swap
from tournaments.services.players import exclusions, profiles

pytestmark = pytest.mark.django_db


def test_an_undo_asks_before_it_rakes_what_is_sold():
    event = make_event(rake_percent=Decimal(20))
    event_setup.update_event(None, event, {"rake_percent": Decimal(0)})
    enter(event, 2)
    with asks("rake goes from 0% to 20%, also on entries already sold"):
        undo_kind(event, "settings")
    with confirmed():
        undo_kind(event, "settings")
    assert Figures(event).pool.prize_pool == 160_00


@pytest.mark.parametrize("currency", ["USD", "EUR"])
def test_a_guarantee_that_was_ever_published_is_lowered_only_with_a_reason(currency):
    event, lower = make_event(guarantee=10_000), {"guarantee": 0, "currency": currency}
    lifecycle.publish(None, event)
    undo_kind(event, "publish")
    with refused("players have seen it. That needs a reason"):
        event_setup.update_event(None, event, lower)
    event_setup.update_event(None, event, lower, reason="Snow")
    assert event.payout_versions.last().reason.startswith("Guarantee lowered from $10,000")


def test_everything_that_needs_a_reason_is_named_at_once():
    event = make_event(guarantee=10_000)
    lifecycle.publish(None, event)
    enter(event, 1)
    with refused("Guarantee lowered .* rake goes from 0% to 5%"):
        event_setup.update_event(None, event, {"guarantee": 0, "rake_percent": Decimal(5)})


@pytest.mark.parametrize("instead", ["added_money", "guarantee"])
def test_what_replaced_the_funds_money_cannot_be_taken_out_once_paid(instead):
    final, *_ = paid_final()
    event_setup.update_event(None, final, {"from_fund": 0, instead: 150_00})
    with confirmed(), refused("has been paid to the winners"):
        event_setup.update_event(None, final, {instead: 0}, reason="A mistake")


@pytest.mark.parametrize("way", ["undo", "late entry"])
def test_a_save_is_not_taken_from_a_player_who_is_out_unasked(way):
    event, entries = in_play(5)
    prize_table.set_percentages(None, event, [Decimal(50), Decimal(30), Decimal(20)])
    down_to(event, entries, 4)
    saves.make_save(None, event, 4, 80_00)
    knock_out(event, entries[3])
    registration_window.reopen_registration(None, event, "A friend came")
    late = player("Lee Late")
    lose_it = {
        "undo": lambda: undo_kind(event, "payouts"),
        "late entry": lambda: registration.register(None, event, late),
    }[way]
    with asks(rf"{entries[3].player} is out, and goes from \$80 to \$0"):
        lose_it()
    with confirmed():
        lose_it()
    assert outcome(event, entries[3])[0][1] == 0


def test_changing_a_satellites_target_asks_about_the_seats_that_are_paid():
    satellite = Satellite()
    with asks(r"\$440 has already been paid as seats.* Later seats get no ticket"):
        event_setup.update_event(None, satellite.event, {"ticket_for": None})
    with confirmed():
        event_setup.update_event(None, satellite.event, {"ticket_for": None})
    with asks("Later seats get a ticket for Main Event"):
        undo_kind(satellite.event, "settings")


def test_a_prize_is_asked_back_only_once_the_correction_is_whole():
    satellite = Satellite()
    with listening() as said:
        corrections.restore(None, satellite.third)
    assert "Take back" not in str(said.warnings)
    assert "has been paid $220 and is still in" in str(said.warnings)
    with listening() as said:
        knock_out(satellite.event, satellite.second)
    taken = [one for one in said.warnings if one.startswith("Take back")]
    assert taken == [f"Take back $160 from {satellite.second.player}."]


def test_a_ticket_that_comes_back_too_large_to_spend_is_to_be_bought_back():
    satellite = Satellite()
    entry = registration.register(None, satellite.target, satellite.first.player, "ticket")
    with confirmed():
        event_setup.update_event(None, satellite.target, {"buy_in": 200_00})
    with listening() as said:
        voids.void_entry(None, entry, "Went home")
    (message,) = said.messages
    assert isinstance(message, Instruction)
    assert message.endswith("is worth more than an entry now costs. Buy it back.")


@pytest.mark.parametrize(("first", "paid"), [(50, 150_00), (60, 10_00)])
def test_a_swap_that_leaves_nobody_overpaid_asks_nothing(first, paid):
    event, entries = in_play(3)
    prize_table.set_percentages(None, event, [Decimal(first), Decimal(100 - first)])
    down_to(event, entries, 1)
    payments.pay(None, entries[0], amount=paid)
    winner_swap.swap_with_winner(None, entries[1])
    assert outcome(event, entries[1])[0][0] == 1


def test_an_excluded_player_with_no_seat_is_not_knocked_out(web):
    event = make_event(bounty=20)
    barred, other, _ = enter(event, 3)
    exclusions.exclude(None, barred.player, "self")
    lifecycle.start(None, event)
    with refused("They have no seat"):
        knock_out(event, barred, by=[other])
    page = web.get(event.get_absolute_url()).text
    assert (f"Out: {barred.player}" in page, f"Out: {other.player}" in page) == (False, True)


def test_undoing_a_void_asks_about_a_note_and_says_what_was_pressed(web):
    event = make_event()
    (entry,) = enter(event, 1)
    voids.void_entry(None, entry, "Went home")
    profiles.update_player(None, entry.player, note="Barred for life")
    line = event.history.first()
    in_admin = {"action": "undo", "_selected_action": line.pk}
    for page in (
        web.post(f"/events/{event.pk}/history/{line.pk}/undo/"),
        web.post("/admin/tournaments/auditline/", in_admin),
    ):
        assert "Barred for life" in page.text
        assert f"{event}: Undid: Voided the entry of {entry.player}" in page.text


def test_a_stale_list_in_the_admin_does_not_undo_a_later_elimination(web):
    event, (entry, *_) = in_play(3)
    knock_out(event, entry)
    name = f"saw:_selected_action={entry.pk}"

    def shown():
        token = web.get("/admin/tournaments/entry/").text.split(f'{name}" value="')[1].split('"')[0]
        return {"action": "restore", "_selected_action": entry.pk, name: token}

    stale = shown()
    corrections.restore(None, entry)
    knock_out(event, entry)
    web.post("/admin/tournaments/entry/", stale)
    assert event.eliminations.count() == 1
    web.post("/admin/tournaments/entry/", shown())
    assert event.eliminations.count() == 0


def test_a_cancellation_names_its_refund_once(api):
    event = make_event()
    enter(event, 1)
    answer = api.post(f"/api/v1/tournaments/{event.pk}/cancel/", {"reason": "Snow"})
    assert answer.text.count("Refund $100") == 1


def test_a_new_player_who_resembles_an_excluded_one_is_warned_of():
    exclusions.exclude(None, player("Ada Quill"), "self")
    with listening() as said:
        registration.register_new(None, make_event(), name="Ada Quil")
    assert "is close to the name of Ada Quill" in said.warnings[0]
