"""A satellite's seat, from the slip that issues it to the receipt that spends it."""

from datetime import timedelta
from decimal import Decimal

import pytest
from django.urls import reverse
from django.utils import timezone

from tests.factories import (
    enter,
    knock_out,
    make_event,
    refused,
    undo_kind,
    undo_last,
)
from tests.flights.festivals import (
    add_flights,
    bag_all,
    down_to,
    join,
    pdf_text,
    play,
    satellite_for,
)
from tournaments.models import (
    Player,
    Ticket,
    Venue,
)
from tournaments.services.cash import payments
from tournaments.services.cash.report import report_of
from tournaments.services.cash.takings import gaming_day, takings_of
from tournaments.services.cash.winnings import all_winnings, winnings_of
from tournaments.services.core import conversation
from tournaments.services.core.change import confirmed
from tournaments.services.entries import (
    voids,
)
from tournaments.services.events import cancelling, event_setup, lifecycle
from tournaments.services.flights import next_day
from tournaments.services.payouts.figures import Figures
from tournaments.services.play import (
    corrections,
)
from tournaments.services.records import merging
from tournaments.services.records.player_history import history_of
from tournaments.services.tickets import transfers

pytestmark = pytest.mark.django_db


@pytest.fixture
def target():
    return make_event(name="Main Event", buy_in=1_100, fixed_fee=100)


@pytest.fixture
def ticket(target):
    _, entries = satellite_for(target)
    return payments.pay(None, entries[0], "ticket")[0].tickets.get()


def status(ticket):
    return Ticket.objects.get(pk=ticket.pk).status


def test_two_tickets_net_to_zero_over_both_events(target):
    satellite, entries = satellite_for(target)
    for entry, method in zip(entries, ["ticket", "ticket", "cash"], strict=False):
        payments.pay(None, entry, method)
    assert (report_of(satellite).cash_expected, entries[2].payments.get().amount) == (
        2_200_00,
        440_00,
    )
    field = [join(target, entry.player, "ticket") for entry in entries[:2]] + play(target, 8)
    report = report_of(target)
    assert (report.prize_pool, report.cash_expected, report.house_result) == (
        10_000_00,
        8_800_00,
        1_000_00,
    )
    assert (report.tickets_in, report.difference) == (2_200_00, 0)
    down_to(target, field, 1)
    for one in all_winnings(Figures(target)):
        payments.pay(None, one.entry)
    today = gaming_day(timezone.now(), Venue())
    (books,) = takings_of(None, today - timedelta(1), today).books
    assert (books.money_in, books.paid_out) == (11_440_00, 10_440_00)
    assert (books.tickets_net, books.house_result, books.difference) == (0, 1_000_00, 0)


def test_a_ticket_is_spent_once_and_a_void_gives_it_back(target, ticket):
    entry = join(target, ticket.player, "ticket")
    with refused("holds no unspent ticket"):
        enter(target, 1, "ticket")
    with conversation.listening() as said:
        voids.void_entry(None, entry, "Wrong day")
    assert said.warnings + said.messages == [f"{ticket} is unspent again."]
    assert (status(ticket), report_of(target).cash_expected) == ("unspent", 0)
    undo_last(target)
    assert (status(ticket), report_of(target).tickets_in) == ("spent", 1_100_00)
    with refused("A ticket paid"):
        payments.correct_method(None, target.purchases.last(), "cash")


def test_the_rest_is_taken_owed_collected_and_refunded_in_money(target, ticket):
    event_setup.update_event(None, target, {"buy_in": 1_250_00})
    entry = join(target, ticket.player, "ticket", rest="owed")
    assert (report_of(target).owed_by_players, history_of(ticket.player).totals[0].owes) == (
        150_00,
        150_00,
    )
    assert payments.collect(None, entry.purchases.get(), "card").amount == 150_00
    report = report_of(target)
    assert (report.money_in, report.tickets_in, report.difference) == (150_00, 1_100_00, 0)
    assert (report.by_kind["entry"].sold, report.by_kind["entry"].taken) == (1, 1_250_00)
    with conversation.listening() as said:
        voids.void_entry(None, entry, "Ill")
    sentences = ["Refund $150 by card for 1 entry.", f"{ticket} is unspent again."]
    assert said.warnings + said.messages == sentences
    assert (report_of(target).total_in, report_of(target).difference) == (0, 0)


def test_a_ticket_is_good_only_for_its_event_its_holder_and_its_price(target, ticket):
    elsewhere, other = make_event(buy_in=1_100), Player.objects.create(name="Bo Sample")
    with refused("holds no unspent ticket"):
        join(elsewhere, ticket.player, "ticket", ticket=ticket.pk)
    with refused("is now held by"):
        join(target, other, "ticket", ticket=ticket.pk)
    with confirmed():
        event_setup.update_event(None, target, {"buy_in": 900_00})
    with refused("can buy the ticket back"):
        join(target, ticket.player, "ticket")


def test_undoing_the_seat_withdraws_the_ticket_unless_it_is_spent(target, ticket):
    satellite = ticket.issued_by.tournament
    join(target, ticket.player, "ticket")
    with refused("has been spent"):
        undo_kind(satellite, "pay")
    undo_last(target)
    undo_kind(satellite, "pay")
    assert status(ticket) == "withdrawn"
    with refused("has been withdrawn"):
        join(target, ticket.player, "ticket", ticket=ticket.pk)


def test_a_seat_that_is_taken_back_withdraws_its_ticket_and_the_undo_returns_it(ticket):
    satellite, winner = ticket.issued_by.tournament, ticket.issued_by.entry
    corrections.restore(None, satellite.entries.get(number=3))
    knock_out(satellite, winner)
    payments.take_back(None, winner, "ticket")
    assert status(ticket) == "withdrawn"
    undo_last(satellite)
    assert status(ticket) == "held"


def test_a_director_passes_it_on_or_buys_it_back_even_after_the_books_close(ticket, cashier):
    satellite, winner = ticket.issued_by.tournament, ticket.player
    friend = Player.objects.create(name="Bo Sample")
    with confirmed():
        lifecycle.close_books(None, satellite)
    with refused("Only a director"):
        transfers.pass_ticket(cashier, ticket, friend, "Gift")
    with refused("Give a reason"):
        transfers.buy_back(None, ticket, "")
    transfers.pass_ticket(None, ticket, friend, "Gift")
    with refused("is now held by Bo Sample"):
        transfers.buy_back(None, ticket, "Second seat", holder=winner.pk)
    transfers.buy_back(None, ticket, "Second seat")
    with refused("has been bought back"):
        undo_kind(satellite, "pass_ticket")
    today = gaming_day(timezone.now(), Venue())
    (books,) = takings_of(None, today - timedelta(1), today).books
    assert (books.by_method["cash"].net, books.tickets_net, books.difference) == (1_540_00, 0, 0)
    undo_kind(satellite, "buy_back")
    undo_kind(satellite, "pass_ticket")
    assert Ticket.objects.unspent().get().player == winner


def test_a_ticket_follows_a_merge_and_comes_back_when_its_event_is_cancelled(target, ticket):
    kept = Player.objects.create(name="Ada Example")
    merging.merge_players(None, kept, ticket.player)
    join(target, kept, "ticket")
    assert f"{ticket} is unspent again." in cancelling.cancel_event(None, target, "Snow")[0]
    assert Ticket.objects.unspent().get().player == kept


def test_the_event_that_tickets_are_for_must_be_able_to_take_them(target):
    with refused("is in USD"):
        make_event(currency="EUR", ticket_for=target)
    with refused("for another event"):
        event_setup.update_event(None, target, {"ticket_for": target.pk})
    _, entries = satellite_for(target)
    with refused("A satellite gives tickets"):
        event_setup.delete_event(None, target)
    cancelling.cancel_event(None, target, "Snow")
    with refused("Main Event is over"):
        payments.pay(None, entries[0], "ticket")


def test_the_desk_offers_the_ticket_and_takes_no_money_unseen(web, target, ticket):
    url, name = target.get_absolute_url(), ticket.player.name
    assert "Use ticket" in web.get(f"{url}find/", {"q": name}).text
    blind = web.post(
        f"{url}register/", {"name": name, "unseen": "yes"}, headers={"HX-Request": "true"}
    )
    assert (blind.status_code, target.entries.count()) == (409, 0)
    said = web.post(
        f"{url}register/", {"player": ticket.player_id, "ticket": ticket.pk}, follow=True
    )
    assert f"Paid by ticket {ticket.pk}." in said.text
    receipt = web.get(f"{url}cash/purchases/{target.purchases.get().pk}/receipt.pdf")
    assert f"{ticket} $1,100.00" in pdf_text(receipt)


@pytest.mark.parametrize("side", ["", "/admin"])
def test_the_pages_pass_and_buy_back(web, ticket, side):
    friend, page = Player.objects.create(name="Bo Sample"), f"{side}/tickets/{ticket.pk}/"
    assert "$1,100" in web.get(f"{side}/tickets/").text
    assert "Bo Sample" in web.get(page, {"q": "bo"}).text
    assert "Give a reason" in web.post(f"{page}change/", {"player": friend.pk}).text
    passed = web.post(f"{page}change/", {"player": friend.pk, "reason": "Gift"}, follow=True)
    assert (passed.redirect_chain[-1][0], "Undo: Passed ticket" in passed.text) == (page, True)
    bought = web.post(f"{page}change/", {"buy_back": "yes", "reason": "Asked"}, follow=True)
    assert "Pay Bo Sample $1,100" in bought.text


def test_a_cancelled_satellites_ticket_works_once_its_winner_has_paid_for_it(target, ticket):
    cancelling.cancel_event(None, ticket.issued_by.tournament, "Misdeal")
    with refused("which was cancelled"):
        join(target, ticket.player, "ticket")
    payments.take_back(None, ticket.issued_by.entry, "cash")
    join(target, ticket.player, "ticket")
    assert status(ticket) == "spent"


@pytest.mark.parametrize("paid_first", [False, True])
def test_a_ticket_follows_a_merge_of_two_records_that_both_played(target, paid_first):
    satellite, entries = satellite_for(target)
    kept = entries[5].player
    if paid_first:
        payments.pay(None, entries[0], "ticket")
    merging.merge_players(None, kept, entries[0].player)
    if not paid_first:
        payments.pay(None, entries[0], "ticket")
    assert Ticket.objects.get().player == kept
    undo_kind(satellite, "pay")
    assert Ticket.objects.get().status == "withdrawn"


def winner_of_two_seats():
    target = make_event(name="Main Event", buy_in=200)
    satellite = make_event(buy_in=110, fixed_fee=10, ticket_for=target)
    twice = []
    for flight in add_flights(satellite, advance_percent=Decimal(50)):
        entries = play(flight, 4 - len(twice), *(entry.player for entry in twice))
        down_to(satellite, entries, 2)
        bag_all(flight, entries, 20_000, 20_000)
        twice = twice or entries[:1]
    next_day.draw_next_day(None, satellite)
    twice[0].refresh_from_db()
    return twice[0]


@pytest.mark.parametrize("steps", [("cash", "ticket"), ("ticket", "cash")])
def test_the_winner_of_two_seats_takes_one_in_money(steps):
    winner = winner_of_two_seats()
    assert winnings_of(Figures(winner.tournament), winner).due == 400_00
    payments.pay(None, winner, steps[0], amount=200_00)
    payments.pay(None, winner, steps[1])
    after = winnings_of(Figures(winner.tournament), winner)
    assert (Ticket.objects.get().value, after.due, after.overpaid) == (200_00, 0, 0)


def test_a_seat_takes_the_price_of_another_event_unless_it_was_given_its_own(target):
    cheaper = make_event(name="Side Event", buy_in=220)
    for given, value in [({}, 220_00), ({"seat_value": 150}, 150_00)]:
        satellite = make_event(ticket_for=target, **given)
        event_setup.update_event(None, satellite, {"ticket_for": cheaper})
        assert satellite.seat_value == value


def test_the_desk_is_told_of_a_ticket_that_its_event_would_refuse(target, web, api):
    satellite, entries = satellite_for(target)
    event_setup.update_event(None, target, {"buy_in": 1_000_00})
    paid = api.post(f"/api/v1/entries/{entries[0].pk}/pay/", {"method": "ticket"})
    assert "worth more than an entry to Main Event" in paid.data["warnings"][0]
    pay = reverse("pay", args=[satellite.pk, entries[1].pk])
    assert (
        "worth more than an entry"
        in web.post(pay, {"method": "ticket", "shown": 1_100_00}, follow=True).text
    )


@pytest.mark.parametrize("price", [550, 1_500])
def test_another_event_for_its_tickets_leaves_a_played_satellites_prizes(target, price):
    satellite, entries = satellite_for(target)
    payments.pay(None, entries[0], "ticket")
    with confirmed():
        event_setup.update_event(None, satellite, {"ticket_for": make_event(buy_in=price)})
    won = [(one.prize, one.overpaid) for one in all_winnings(Figures(satellite))]
    assert (satellite.is_over, won) == (True, [(1_100_00, 0), (1_100_00, 0), (440_00, 0)])


@pytest.mark.parametrize("spends_first", [False, True])
def test_one_of_a_cancelled_satellites_two_tickets_is_paid_for_and_one_returned(spends_first):
    winner = winner_of_two_seats()
    satellite, target = winner.tournament, winner.tournament.ticket_for
    payments.pay(None, winner, "ticket")
    cancelling.cancel_event(None, satellite, "Misdeal")
    with refused("which was cancelled"):
        join(target, winner.player, "ticket")
    payments.take_back(None, winner, "cash", amount=200_00)
    if spends_first:
        join(target, winner.player, "ticket")
        with refused("which was cancelled"):
            transfers.buy_back(None, Ticket.objects.outstanding().get(), "Asked")
    assert payments.take_back(None, winner, "ticket")[0].amount == 200_00
    if not spends_first:
        join(target, winner.player, "ticket")
    assert sorted(Ticket.objects.values_list("status", flat=True)) == ["spent", "withdrawn"]
    after = winnings_of(Figures(satellite), winner)
    assert (after.due, after.overpaid) == (0, 0)
    undo_kind(satellite, "take_back")
    assert sorted(Ticket.objects.values_list("status", flat=True)) == ["held", "spent"]
