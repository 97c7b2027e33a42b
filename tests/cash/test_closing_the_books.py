import html
import re

import pytest
from django.urls import reverse

from tests.cash.desk_helpers import NAMES, finished
from tests.factories import in_play, knock_out
from tournaments.models import Purchase
from tournaments.services.cash import cash_counts, payments
from tournaments.services.cash.cash_closing import alerts_of
from tournaments.services.core.change import confirmed
from tournaments.services.events import lifecycle
from tournaments.services.payouts.figures import Figures
from tournaments.services.play import corrections

pytestmark = pytest.mark.django_db
EVENTS = "/admin/tournaments/tournament/"
WARNINGS = ["$80 is still to be paid to 1 player.", "$80 was overpaid to 1 player."]


@pytest.fixture
def swapped():
    """Third was paid, then swapped with fourth, and the rest were paid."""
    event, (ada, bo, cy, di) = in_play(NAMES, paid_places=3)
    knock_out(event, di, cy, bo)
    payments.pay(None, cy)
    corrections.move(None, di, cy, ahead=True)
    payments.pay(None, ada)
    payments.pay(None, bo)
    event.refresh_from_db()
    return event


def settled():
    event, (ada, bo, *_) = finished()
    payments.pay(None, ada)
    payments.pay(None, bo)
    return event


def status(event):
    event.refresh_from_db()
    return event.status


def asked_on(page):
    return [html.unescape(one) for one in re.findall(r'"confirmed" value="([^"]*)"', page.text)]


def close(web, event, **fields):
    return web.post(reverse("close-books", args=[event.pk]), fields, follow=True)


def close_in_admin(web, event, **fields):
    chosen = {"action": "close_books", "_selected_action": [event.pk]}
    return web.post(EVENTS, chosen | fields, follow=True)


def test_a_debt_and_an_overpayment_do_not_cancel_on_the_console(swapped):
    alerts = alerts_of(Figures(swapped))
    assert (alerts.to_pay, alerts.overpaid) == (80_00, 80_00)


@pytest.mark.parametrize("press", [close, close_in_admin])
def test_closing_asks_first_and_the_history_says_what_was_open(web, swapped, press):
    question = press(web, swapped)
    assert status(swapped) == "finished"
    assert asked_on(question) == WARNINGS
    assert "Cy Vetch: overpaid" in web.get(f"/events/{swapped.pk}/closing-up/").text
    press(web, swapped, confirmed=asked_on(question))
    assert status(swapped) == "closed"
    assert swapped.history.first().summary == (
        "Closed the books, with $80 to pay to 1 player; $80 overpaid to 1 player"
    )


@pytest.mark.parametrize("press", [close, close_in_admin])
def test_what_came_up_after_the_question_is_not_accepted_with_it(web, swapped, press):
    question = press(web, swapped)
    cash_counts.record_count(None, swapped, cash=5_00)
    assert "The cash count is $5 over." in press(web, swapped, confirmed=asked_on(question)).text
    assert status(swapped) == "finished"


@pytest.mark.parametrize("press", [close, close_in_admin])
def test_settled_books_close_at_one_press(web, press):
    event = settled()
    press(web, event)
    assert (status(event), event.history.first().summary) == ("closed", "Closed the books")


def test_books_that_do_not_balance_say_so(web):
    event = settled()
    # No action can do this: a sale paid in a way that no sale can be.
    Purchase.objects.filter(pk=event.purchases.first().pk).update(method="ticket")
    assert "The books do not balance: $100 less" in close(web, event).text
    assert status(event) == "finished"
    with confirmed():
        lifecycle.close_books(None, event)
    assert "a report that does not balance" in event.history.first().summary


def test_the_api_asks_then_closes_and_warns(api, swapped):
    route = f"/api/v1/tournaments/{swapped.pk}/close-books/"
    assert (api.post(route).json()["questions"], status(swapped)) == (WARNINGS, "finished")
    answer = api.post(route, {"confirm": True}).json()
    assert answer["status"] == "closed"
    assert answer["warnings"] == [*WARNINGS, "Take back $80 from Cy Vetch."]
