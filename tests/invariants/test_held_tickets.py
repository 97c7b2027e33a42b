"""A ticket is good only while it is won, and a payment by ticket always has one."""

import pytest

from tests.factories import in_play, knock_out, make_event, refused, undo_kind
from tests.flights.festivals import down_to, join, satellite_for
from tests.seasons.leagues import player
from tournaments.models import Ticket
from tournaments.services.cash import payments
from tournaments.services.cash.winnings import winnings_of
from tournaments.services.core.change import confirmed
from tournaments.services.core.conversation import listening
from tournaments.services.entries import registration_window, voids
from tournaments.services.events import event_setup
from tournaments.services.payouts import prize_table
from tournaments.services.payouts.figures import Figures
from tournaments.services.play import corrections
from tournaments.services.tickets import transfers

pytestmark = pytest.mark.django_db


class Satellite:
    """Five entries of 100 give two seats of 220, which are paid, and 60 for third."""

    def __init__(self):
        self.target = make_event(name="Main Event", buy_in=220)
        self.event, entries = satellite_for(self.target, 5, buy_in=100)
        self.first, self.second, self.third, *_ = entries
        self.kept, self.lost = (
            payments.pay(None, entry, "ticket")[0].tickets.get() for entry in entries[:2]
        )

    def correct(self):
        """The second seat's winner turns out to have been third."""
        corrections.restore(None, self.third)
        knock_out(self.event, self.second)


@pytest.fixture
def satellite():
    return Satellite()


def statuses():
    return list(Ticket.objects.order_by("pk").values_list("status", flat=True))


def test_a_ticket_whose_winner_is_corrected_to_third_is_held(satellite, api, web):
    with listening() as said:
        satellite.correct()
    ticket, friend = satellite.lost, player("Bo Sample")
    assert f"{ticket}, which {ticket.player} has, is on hold" in " ".join(said.warnings)
    for use in (
        lambda: join(satellite.target, ticket.player, "ticket"),
        lambda: join(satellite.target, ticket.player, "ticket", ticket=ticket.pk),
        lambda: transfers.pass_ticket(None, ticket, friend, "Gift"),
        lambda: transfers.buy_back(None, ticket, "Asked"),
    ):
        with refused("is on hold"):
            use()
    listed = api.get("/api/v1/tickets/").data["results"]
    assert [row["status"] for row in listed] == ["held", "unspent"]
    assert "On hold" in web.get("/tickets/").text
    assert "Buy it back" not in web.get(f"/tickets/{ticket.pk}/").text

    payments.pay(None, satellite.third, "ticket")
    for entry in (satellite.first, satellite.third):
        join(satellite.target, entry.player, "ticket")
    assert statuses() == ["spent", "held", "spent"]


@pytest.mark.parametrize(
    ("settle", "status"),
    [
        (lambda one: payments.take_back(None, one.second, "ticket"), "withdrawn"),
        (lambda one: payments.take_back(None, one.second, "cash"), "unspent"),
        (lambda one: payments.take_back(None, one.second, "cash", amount=159_00), "held"),
        (
            lambda one: [corrections.restore(None, one.second), knock_out(one.event, one.third)],
            "unspent",
        ),
    ],
)
def test_it_is_held_until_that_is_settled(satellite, settle, status):
    satellite.correct()
    settle(satellite)
    assert statuses() == ["unspent", status]


def test_undoing_the_payment_for_a_lost_seat_holds_its_ticket_again(satellite):
    satellite.correct()
    payments.take_back(None, satellite.second, "cash")
    undo_kind(satellite.event, "take_back")
    assert statuses() == ["unspent", "held"]


def test_a_ticket_that_was_passed_on_is_held_too_and_can_be_passed_back(satellite):
    transfers.pass_ticket(None, satellite.lost, player("Bo Sample"), "Gift")
    satellite.correct()
    with refused("is on hold"):
        join(satellite.target, player("Bo Sample"), "ticket")
    undo_kind(satellite.event, "pass_ticket")
    payments.take_back(None, satellite.second, "ticket")
    assert statuses() == ["unspent", "withdrawn"]


def test_a_ticket_that_was_already_spent_comes_back_on_hold(satellite):
    entry = join(satellite.target, satellite.second.player, "ticket")
    with listening() as said:
        satellite.correct()
        voids.void_entry(None, entry, "Not won")
    assert "no longer won, but has already been spent" in " ".join(said.warnings)
    assert "given back on hold" in " ".join(said.messages)
    assert statuses() == ["unspent", "held"]
    with refused("is on hold"):
        undo_kind(satellite.target, "void")


def test_a_buy_back_that_is_undone_comes_back_on_hold(satellite):
    transfers.buy_back(None, satellite.lost, "Asked")
    satellite.correct()
    undo_kind(satellite.event, "buy_back")
    assert statuses() == ["unspent", "held"]


def test_reopening_registration_holds_tickets_only_once_the_seats_are_played_for_again(satellite):
    registration_window.reopen_registration(None, satellite.event, "A late player")
    assert statuses() == ["unspent", "unspent"]
    join(satellite.event, player("Bo Sample"))
    assert statuses() == ["held", "held"]


def test_a_lost_ticket_comes_back_whole_after_the_event_has_stopped_giving_seats(satellite):
    with confirmed():
        event_setup.update_event(None, satellite.event, {"seat_value": 0})
    assert statuses() == ["held", "held"]
    with refused("taken back whole"):
        payments.take_back(None, satellite.second, "ticket", amount=10_00)
    assert payments.take_back(None, satellite.second, "ticket")[0].amount == 220_00


def test_typed_amounts_that_are_paid_by_ticket_issue_one():
    target = make_event(name="Main Event", buy_in=220)
    event, entries = in_play(8, ticket_for=target)
    prize_table.set_amounts(None, event, [480_00, 220_00, 100_00])
    down_to(event, entries, 1)
    for entry in entries[:2]:
        (paid,) = payments.pay(None, entry, "ticket")
        assert (paid.amount, paid.tickets.get().value) == (220_00, 220_00)
    for entry in (entries[0], entries[2]):
        with refused("not due a whole seat"):
            payments.pay(None, entry, "ticket")
    assert payments.pay(None, entries[0])[0].amount == 260_00
    join(target, entries[1].player, "ticket")


def test_what_a_raised_seat_adds_is_paid_in_money(satellite):
    with confirmed():
        event_setup.update_event(None, satellite.event, {"seat_value": 250_00})
    winnings = winnings_of(Figures(satellite.event), satellite.first)
    assert (winnings.due, winnings.seat_to_give) == (30_00, 0)
    with refused("Settle this in money"):
        payments.pay(None, satellite.first, "ticket")
    payments.pay(None, satellite.first)
    assert statuses() == ["unspent", "unspent"]


def test_a_ticket_for_a_free_event_pays_nothing():
    event, entries = in_play(2, ticket_for=make_event(buy_in=0))
    down_to(event, entries, 1)
    with refused("tickets cannot pay"):
        payments.pay(None, entries[0], "ticket")


def test_money_is_not_taken_back_as_a_ticket():
    event, (winner, second) = in_play(2)
    knock_out(event, second)
    payments.pay(None, winner)
    corrections.restore(None, second)
    with refused("holds no seat to take back"):
        payments.take_back(None, winner, "ticket")
