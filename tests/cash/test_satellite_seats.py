import pytest
from django.urls import reverse

from tests.cash.desk_helpers import undo_last, winnings_now
from tests.factories import in_play, knock_out, refused
from tournaments.services.cash import payments
from tournaments.services.cash.report import report_of
from tournaments.services.play import corrections

pytestmark = pytest.mark.django_db


@pytest.fixture
def wrong_seat():
    """A seat of 300 and 100 in cash. Ada was given the seat, but it was Bo who won it."""
    event, (ada, bo, *others) = in_play(4, payout_mode="satellite", seat_value=300)
    knock_out(event, *others, bo)
    payments.pay(None, ada, "ticket")
    payments.pay(None, bo)
    corrections.restore(None, bo)
    knock_out(event, ada)
    return event, ada, bo


def test_a_seat_given_to_the_wrong_player_moves_as_a_seat(web, wrong_seat):
    event, ada, bo = wrong_seat

    def press(route, entry, **fields):
        url = reverse(route, args=[event.pk, entry.pk])
        return web.post(url, fields, headers={"HX-Request": "true"})["HX-Trigger"]

    assert "Take back the seat ($300)" in web.get(reverse("winnings", args=[event.pk, ada.pk])).text
    assert "Now pay $100." in press("take-back", ada, method="ticket", shown=200_00)
    assert "Now take back $100." in press("pay", bo, method="ticket", shown=200_00)
    press("take-back", bo, shown=100_00)
    press("pay", ada, shown=100_00)
    assert (winnings_now(ada).seat_held, winnings_now(bo).seat_held) == (0, 300_00)
    report = report_of(event)
    assert (report.unsettled, report.cash_expected, report.difference) == ([], 300_00, 0)


def test_a_seat_is_not_split_or_taken_twice(wrong_seat):
    _, ada, _ = wrong_seat
    with refused("taken back whole"):
        payments.take_back(None, ada, "ticket", amount=200_00)
    payments.take_back(None, ada, "ticket")
    with refused("has not been overpaid"):
        payments.take_back(None, ada, "ticket")
    with refused("not due a whole seat"):
        payments.pay(None, ada, "ticket")


def test_taking_a_seat_back_names_its_slip_and_can_be_undone(wrong_seat):
    event, ada, _ = wrong_seat
    payments.take_back(None, ada, "ticket")
    lines = event.history.filter(kind__in=["pay", "take_back"])
    assert [line.undo["slip"] for line in lines] == [3, 2, 1]
    undo_last(event, "take_back")
    assert winnings_now(ada).seat_to_return == 300_00
