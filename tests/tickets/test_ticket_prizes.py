"""Prizes of which a part is a ticket: who wins one, paying it, and what corrections do to it."""

from datetime import timedelta

import pytest
from django.utils import timezone

from icm.services.deals import propose_deal
from tests.factories import enter, in_play, knock_out, make_event, refused, undo_kind, undo_last
from tests.flights.festivals import day_two, down_to, join, pdf_text, worked_example
from tournaments.models import Ticket, Venue
from tournaments.services.cash import payments
from tournaments.services.cash.cash_closing import open_items
from tournaments.services.cash.report import report_of
from tournaments.services.cash.takings import gaming_day, takings_of
from tournaments.services.cash.winnings import all_winnings, winnings_of
from tournaments.services.core.change import confirmed
from tournaments.services.entries import registration_window
from tournaments.services.events import cancelling, event_setup, lifecycle
from tournaments.services.payouts import prize_table
from tournaments.services.payouts.figures import Figures
from tournaments.services.play import corrections, early_finish, eliminations, stacks
from tournaments.services.play.agreements import record_agreement
from tournaments.services.play.results import results_of
from tournaments.services.play.ticket_prizes import settle_ticket_prizes
from tournaments.web.room.presenters.screen_state import full_state

pytestmark = pytest.mark.django_db

RULE = "The top 2 places win a $220 ticket and the rest in cash."


@pytest.fixture
def target():
    return make_event(name="Main Event", buy_in=220)


def night(target, prizes=(500, 388, 112), left=1, **settings):
    """Five entries make a pool of 1,000. The first entries finish best."""
    settings = {"buy_in": 200, "ticket_for": target, "ticket_places": 2} | settings
    event, entries = in_play(5, close=False, **settings)
    prize_table.set_amounts(None, event, [prize * 100 for prize in prizes])
    registration_window.close_registration(None, event)
    down_to(event, entries, left)
    return event, entries


def parts(event):
    """Each winner's ticket and cash, in whole dollars."""
    event.refresh_from_db()
    won = [row for row in results_of(event) if row.prize]
    return [(row.ticket // 100, (row.prize - row.ticket) // 100) for row in won]


def standing(entry):
    entry.tournament.refresh_from_db()
    return winnings_of(Figures(entry.tournament), entry)


def statuses():
    return list(Ticket.objects.order_by("pk").values_list("status", flat=True))


def deal(event, entries, *shares, left=0):
    counts = [(entry.pk, 30_000 - 1_000 * at) for at, entry in enumerate(entries[: len(shares)])]
    stacks.record_stacks(None, event, counts)
    agreed = {entry.pk: share * 100 for entry, share in zip(entries, shares, strict=False)}
    record_agreement(None, event, agreed, left * 100)


def swap_second_and_third(event, entries):
    for entry in entries[1:3]:
        corrections.restore(None, entry)
    knock_out(event, entries[1], entries[2])


def books():
    today = gaming_day(timezone.now(), Venue())
    return takings_of(None, today - timedelta(1), today).books[0]


def test_first_gets_a_ticket_and_280_on_one_slip_and_the_books_balance(target, web):
    event, entries = night(target)
    assert parts(event) == [(220, 280), (220, 168), (0, 112)]
    slip = payments.pay(None, entries[0])
    assert [(row.number, row.method, row.amount) for row in slip] == [
        (1, "cash", 280_00),
        (1, "ticket", 220_00),
    ]
    printed = pdf_text(web.get(f"{event.get_absolute_url()}cash/slips/1.pdf"))
    ticket = Ticket.objects.get()
    for words in ("Prize $500.00", "Cash $280.00", "ticket $220.00", f"{ticket}, for Main Event"):
        assert words in printed
    payments.pay(None, entries[1], "ticket")
    assert payments.pay(None, entries[1], "card")[0].amount == 168_00
    with refused("not due a whole seat"):
        payments.pay(None, entries[2], "ticket")
    payments.pay(None, entries[2])
    join(target, entries[0].player, "ticket")
    report = report_of(event)
    assert (report.prizes_paid, report.cash_expected, report.difference) == (1_000_00, 608_00, 0)
    assert (books().tickets_net, books().difference) == (220_00, 0)
    assert lifecycle.close_books(None, event) == []


def test_one_undo_takes_back_the_cash_and_the_ticket_unless_that_is_spent(target):
    event, entries = night(target)
    payments.pay(None, entries[0])
    join(target, entries[0].player, "ticket")
    with refused("has been spent"):
        undo_kind(event, "pay")
    assert standing(entries[0]).paid == 500_00
    undo_last(target)
    undo_kind(event, "pay")
    assert (statuses(), standing(entries[0]).due) == (["withdrawn"], 500_00)


def test_bounties_are_paid_in_money_beside_the_ticket(target):
    event, entries = night(target, left=5, buy_in=210, bounty=10)
    down_to(event, entries, 1, by=entries[:1])
    paid = {(row.kind, row.method): row.amount for row in payments.pay(None, entries[0])}
    assert (paid["prize", "cash"], paid["prize", "ticket"]) == (280_00, 220_00)
    assert paid["bounty", "cash"] == 50_00


def test_money_in_place_of_the_ticket_is_asked_about(target):
    _, entries = night(target)
    payments.pay(None, entries[0], amount=280_00)
    assert (statuses(), standing(entries[0]).seat_to_give) == ([], 220_00)
    with refused(r"wins a \$220 ticket for Main Event. This pays money in its place"):
        payments.pay(None, entries[0], amount=1_00)
    cancelling.cancel_event(None, target, "Snow")
    with refused("Main Event is over"):
        payments.pay(None, entries[1])
    with confirmed():
        assert [row.amount for row in payments.pay(None, entries[1])] == [388_00]


def test_a_page_that_promised_a_ticket_does_not_pay_it_in_money(target):
    event, entries = night(target)
    event_setup.update_event(None, event, {"ticket_places": 1})
    with refused(r"The page showed \$168"):
        payments.pay(None, entries[1], shown=388_00, shown_in_money=168_00)


@pytest.mark.parametrize(
    ("ticket_places", "shared"), [(2, [(0, 250), (0, 250)]), (3, [(220, 30), (220, 30)])]
)
def test_a_tie_shares_the_value_and_is_all_cash_with_too_few_tickets(target, ticket_places, shared):
    event, entries = night(target, (500, 280, 220), left=3, ticket_places=ticket_places)
    eliminations.eliminate(None, event, [eliminations.Out(one.pk, 5_000) for one in entries[1:3]])
    assert parts(event) == [(220, 280), *shared]


def test_a_deal_for_less_than_a_ticket_is_all_cash(target):
    event, entries = night(target, left=3)
    deal(event, entries, 500, 200, 300)
    assert parts(event) == [(220, 280), (0, 200), (0, 300)]


def test_the_agreement_that_the_players_sign_states_the_rule(target, web):
    event, _ = night(target, left=3)
    offer = propose_deal(None, event, "even", counted=False)
    assert RULE in pdf_text(web.get(f"{event.get_absolute_url()}deals/{offer.pk}/agreement.pdf"))


def test_after_a_deal_the_ticket_waits_for_the_place_while_play_goes_on(target):
    event, entries = night(target, left=3)
    deal(event, entries, 300, 300, 300, left=100)
    assert [payments.pay(None, entry)[0].amount for entry in entries[:3]] == [80_00] * 3
    with refused("may yet win"):
        payments.pay(None, entries[0])
    knock_out(event, entries[2])
    assert [payments.pay(None, one)[0].method for one in entries[1:3]] == ["ticket", "cash"]
    knock_out(event, entries[1])
    assert [row.amount for row in payments.pay(None, entries[0])] == [100_00, 220_00]
    assert (statuses(), report_of(event).difference) == (["unspent"] * 2, 0)


@pytest.mark.parametrize(
    ("way", "settled", "added"),
    [
        ("cash", [(220, 480), (0, 200), (0, 100)], 0),
        ("prizes", [(220, 460), (220, 0), (0, 100)], 0),
        ("house", [(220, 480), (220, 0), (0, 100)], 20_00),
    ],
)
def test_a_prize_below_its_ticket_stops_all_paying_until_it_is_settled(
    target, cashier, way, settled, added
):
    event, entries = night(target, (700, 200, 100))
    assert (event.registration_open, report_of(event).difference) == (False, 0)
    for step in (
        lambda: payments.pay(None, entries[2]),
        lambda: lifecycle.close_books(None, event),
    ):
        with refused(r"2nd place pays \$200, less than its \$220 ticket"):
            step()
    with refused("Only a director"):
        settle_ticket_prizes(cashier, event, way)
    settle_ticket_prizes(None, event, way)
    assert (parts(event), event.added_money) == (settled, added)
    with refused("No prize is waiting"):
        settle_ticket_prizes(None, event, way)
    undo_last(event)
    assert not any(one.due for one in all_winnings(Figures(event)))
    settle_ticket_prizes(None, event, way)
    for entry in entries[:3]:
        payments.pay(None, entry)
    assert (report_of(event).prizes_paid, report_of(event).difference) == (1_000_00 + added, 0)


def test_a_ticket_place_that_the_table_does_not_pay_is_settled_too(target):
    event, _ = night(target, (1_000,), ticket_places=5)
    with refused(r"do not have \$880"):
        settle_ticket_prizes(None, event, "prizes")
    settle_ticket_prizes(None, event, "house")
    assert parts(event) == [(220, 780), *[(220, 0)] * 4]


def test_after_a_finish_by_count_the_short_places_can_still_take_cash():
    event, entries = night(make_event(buy_in=600), left=2)
    stacks.record_stacks(None, event, [(entries[0].pk, 30_000), (entries[1].pk, 20_000)])
    early_finish.finish_by_count(None, event, stacks_confirmed=True)
    with refused("finished by chip count"):
        settle_ticket_prizes(None, event, "house")
    settle_ticket_prizes(None, event, "cash")
    assert (event.ticket_for, payments.pay(None, entries[0])[0].amount) == (None, 500_00)
    undo_kind(event, "settle_ticket_prizes")
    assert event.prize_ticket_value == 600_00


def test_a_correction_holds_the_ticket_and_its_undo_releases_it(target):
    event, entries = night(target)
    payments.pay(None, entries[0])
    undo_kind(event, "eliminate")
    with refused("is on hold"):
        join(target, entries[0].player, "ticket")
    knock_out(event, entries[1])
    assert statuses() == ["unspent"]


@pytest.mark.parametrize("prizes", [(450, 300, 250), (500, 250, 250)])
def test_a_lost_ticket_is_held_even_if_the_lower_prize_would_cover_it(target, prizes):
    event, entries = night(target, prizes)
    payments.pay(None, entries[1])
    swap_second_and_third(event, entries)
    assert (statuses(), standing(entries[2]).seat_to_give) == (["held"], 220_00)
    assert len(open_items(report_of(event), "en_US")) == 2
    payments.take_back(None, entries[1], "ticket")
    payments.pay(None, entries[1])
    assert (statuses(), standing(entries[1]).paid) == (["withdrawn"], 250_00)
    assert (report_of(event).difference, books().difference) == (0, 0)


def test_a_lost_ticket_is_kept_by_squaring_the_prize_in_money(target):
    event, entries = night(target, (450, 300, 250))
    payments.pay(None, entries[1], "ticket")
    swap_second_and_third(event, entries)
    with refused("is no longer won"):
        payments.pay(None, entries[1])
    with confirmed():
        assert payments.pay(None, entries[1])[0].amount == 30_00
    assert statuses() == ["unspent"]
    undo_kind(event, "pay")
    assert statuses() == ["held"]


def test_a_surrendered_bag_is_paid_in_cash_beside_its_players_ticket(target):
    event, first, _ = worked_example(ticket_for=target, ticket_places=5, seat_value=100)
    day_two(event)
    knock_out(event, *event.entries.active().exclude(player=first[0].player))
    assert parts(event) == [(100, 900), (100, 525), (100, 275), (100, 200), (0, 200)]
    slip = payments.pay(None, first[0])
    assert [(row.amount, row.for_bags) for row in slip] == [(1_100_00, 200_00), (100_00, 0)]


def test_a_choice_that_was_made_for_other_prizes_is_refused(target):
    event, _ = night(target, (700, 200, 100))
    seen = Figures(event).version.number
    prize_table.set_amounts(None, event, [800_00, 100_00, 100_00])
    with refused("The prizes have just changed"):
        settle_ticket_prizes(None, event, "house", seen=seen)


def test_cancelling_holds_the_ticket(target):
    event, entries = night(target)
    payments.pay(None, entries[0])
    cancelling.cancel_event(None, event, "Misdeal")
    assert (statuses(), report_of(event).difference) == (["held"], 0)
    undo_kind(event, "cancel")
    assert statuses() == ["unspent"]


def test_ticket_places_keep_the_way_of_paying_and_need_an_event(target, api):
    with refused("Choose the event"):
        make_event(ticket_places=2)
    freeroll = make_event(buy_in=0)
    with refused("is free"):
        make_event(ticket_places=2, ticket_for=freeroll)
    event = make_event(ticket_for=target)
    url = f"/api/v1/tournaments/{event.pk}/"

    def patched(**settings):
        now = api.patch(url, settings, format="json").data
        return now["payout_mode"], now["seat_value"], now["ticket_places"], now["ticket_for"]

    assert patched(ticket_places=2) == ("curve", "220.00", 2, target.pk)
    api.put(f"{url}payouts/", {"percentages": ["60", "40"]}, format="json")
    assert patched(seat_value="110") == ("percentages", "110.00", 2, target.pk)
    assert patched(seat_value=None) == ("percentages", "220.00", 2, target.pk)
    assert patched(ticket_places=None) == ("percentages", "0.00", 0, None)
    undo_last(event)
    copy = event_setup.copy_event(None, event)
    assert (copy.payout_mode, copy.prize_ticket_value) == ("percentages", 220_00)
    cancelling.cancel_event(None, target, "Snow")
    event.refresh_from_db()
    assert event_setup.copy_event(None, event).ticket_places == 0


def test_the_sheets_the_tv_and_the_phone_say_so_before_play(target, web):
    event = make_event(buy_in=200, ticket_for=target, ticket_places=2)
    lifecycle.publish(None, event)
    for sheet in ("structure-sheet.pdf", "payout-sheet.pdf"):
        assert RULE in pdf_text(web.get(event.get_absolute_url() + sheet))
    phone = web.get(event.public_path).text
    assert (RULE in phone, "Main Event" in phone) == (True, False)
    assert full_state(event.current_flight)["figures"]["tickets"] == RULE
    enter(event, 5)
    prize_table.set_amounts(None, event, [500_00, 250_00, 250_00])
    assert full_state(event.current_flight)["prizes"] == [
        ["1", "Ticket + $280"],
        ["2", "Ticket + $30"],
        ["3", "$250"],
    ]


def test_the_api_shows_what_is_to_settle_and_each_ticket_part(target, api):
    event, _ = night(target, (700, 200, 100))
    url = f"/api/v1/tournaments/{event.pk}/"
    assert api.get(f"{url}payouts/tickets/").json()["to_settle"] == {
        "first_place": 2,
        "last_place": 2,
        "amount": "20.00",
        "ways": ["cash", "prizes", "house"],
    }
    assert api.post(f"{url}payouts/tickets/", {"way": "house"}).json()["to_settle"] is None
    first = api.get(f"{url}winnings/").json()["results"][0]
    assert (first["ticket_prize"], first["cash_due"]) == ("220.00", "480.00")
