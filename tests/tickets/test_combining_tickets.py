"""Several tickets that together pay for one entry."""

import pytest

from tests.factories import knock_out, make_event, refused, undo_kind, undo_last
from tests.flights.festivals import join, pdf_text, satellite_for
from tournaments.models import Ticket
from tournaments.services.cash import payments
from tournaments.services.cash.report import report_of
from tournaments.services.core.change import confirmed
from tournaments.services.entries import registration, voids
from tournaments.services.events import cancelling
from tournaments.services.play import corrections
from tournaments.services.tickets import transfers
from tournaments.services.tickets.holding import purchase_paid_by

pytestmark = pytest.mark.django_db


@pytest.fixture
def target():
    return make_event(name="Main Event", buy_in=250)


@pytest.fixture
def tickets(target):
    """Three tickets of 110, which the first winner now holds."""
    _, entries = satellite_for(target, 4, seat_value=110, buy_in=83)
    won = [payments.pay(None, entry, "ticket")[0].tickets.get() for entry in entries[:3]]
    for ticket in won[1:]:
        transfers.pass_ticket(None, ticket, won[0].player, "Sold")
    return won


def statuses():
    return list(Ticket.objects.order_by("pk").values_list("status", flat=True))


def test_as_many_as_fit_are_spent_and_the_rest_is_money(target, tickets, web):
    purchase = join(target, tickets[0].player, "ticket", rest="card").purchases.get()
    assert (purchase.by_ticket, purchase.rest, purchase.method) == (220_00, 30_00, "card")
    assert statuses() == ["spent", "spent", "unspent"]
    assert [purchase_paid_by(ticket) for ticket in tickets] == [purchase, purchase, None]
    report = report_of(target)
    assert (report.tickets_in, report.money_in, report.difference) == (220_00, 30_00, 0)
    receipt = web.get(f"{target.get_absolute_url()}cash/purchases/{purchase.pk}/receipt.pdf")
    assert f"{tickets[0]} $110.00 {tickets[1]} $110.00 The rest $30.00" in pdf_text(receipt)


@pytest.mark.parametrize("way", ["void", "cancel", "undo"])
def test_every_ticket_comes_back_and_the_undo_spends_them_again(target, tickets, way):
    entry = join(target, tickets[0].player, "ticket")
    if way == "void":
        voids.void_entry(None, entry, "Ill")
    elif way == "cancel":
        cancelling.cancel_event(None, target, "Snow")
    else:
        undo_last(target)
    assert (statuses(), report_of(target).total_in) == (["unspent"] * 3, 0)
    if way != "undo":
        undo_kind(target, way)
        assert (statuses(), report_of(target).difference) == (["spent", "spent", "unspent"], 0)


def test_a_void_cannot_be_undone_once_one_of_its_tickets_has_gone(target, tickets):
    voids.void_entry(None, join(target, tickets[0].player, "ticket"), "Ill")
    transfers.buy_back(None, tickets[1], "Asked")
    with refused("has been bought back"):
        undo_kind(target, "void")
    assert statuses() == ["unspent", "bought_back", "unspent"]


def test_named_tickets_must_all_be_good_and_give_no_change(target, tickets):
    player, (one, two, three) = tickets[0].player, [ticket.pk for ticket in tickets]
    satellite, third = tickets[0].issued_by.tournament, tickets[2].issued_by.entry
    for numbers, why in [
        ([one, two, three], r"are worth \$330, and this entry costs \$250"),
        ([one, one], "listed twice"),
        ([one, three + 1], f"with the number {three + 1}"),
    ]:
        with refused(why):
            join(target, player, "ticket", tickets=numbers)
    corrections.restore(None, satellite.entries.get(number=4))
    knock_out(satellite, third)
    with refused("is on hold"):
        join(target, player, "ticket", tickets=[one, three])
    join(target, player, "ticket", ticket=two)
    assert statuses() == ["unspent", "spent", "held"]


def test_a_list_of_regulars_asks_and_then_combines_them(target, tickets):
    with refused(f"holds tickets {tickets[0].pk} and {tickets[1].pk} for this event"):
        registration.register_many(None, target, [tickets[0].player_id])
    with confirmed():
        registration.register_many(None, target, [tickets[0].player_id])
    assert target.purchases.get().rest == 30_00


@pytest.mark.parametrize("way", ["console", "ticks", "admin", "api"])
def test_each_way_in_combines_them(target, tickets, web, api, way):
    url, player = target.get_absolute_url(), tickets[0].player
    numbers = [ticket.pk for ticket in tickets[:2]]
    listed = ",".join(map(str, numbers))
    if way == "console":
        assert f'data-ticket="{listed}"' in web.get(f"{url}find/", {"q": player.name}).text
        web.post(f"{url}register/", {"player": player.pk, "ticket": listed})
    elif way == "ticks":
        web.post(f"{url}register/", {"player": player.pk, "ticket": numbers})
    elif way == "admin":
        page = f"/admin/tournaments/tournament/{target.pk}/register/"
        assert f'value="{player.pk}:{listed}"' in web.get(page, {"q": player.name}).text
        web.post(page, {"ticket_of": f"{player.pk}:{listed}"})
    else:
        body = {"player": player.pk, "method": "ticket", "tickets": numbers}
        api.post(f"/api/v1/tournaments/{target.pk}/entries/", body, format="json")
    assert target.purchases.get().ticket_ids == numbers
