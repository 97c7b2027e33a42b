"""A surrendered bag is shown apart, and nobody is Paid while they have envelopes to draw."""

import pytest
from django.urls import reverse

from tests.factories import in_play, knock_out
from tests.flights.festivals import day_two, pdf_text, worked_example
from tournaments.services.cash import payments
from tournaments.services.play import envelopes

pytestmark = pytest.mark.django_db


def winner_with_a_surrendered_bag():
    event, first, second = worked_example()
    day_two(event)
    knock_out(event, first[1], second[1], second[2])
    return event, first[0]


def slip_text(web, payment):
    return pdf_text(web.get(reverse("slip", args=[payment.tournament_id, payment.number])))


def test_a_surrendered_bag_has_its_own_line_wherever_the_prize_is_shown(web, api):
    event, winner = winner_with_a_surrendered_bag()
    for route in ("cash-desk", "admin:tournaments_payment_desk"):
        assert (
            "Prize $1,000 · surrendered bag $200" in web.get(reverse(route, args=[event.pk])).text
        )
    dialog = web.get(reverse("winnings", args=[event.pk, winner.pk])).text
    assert ("$1,000.00" in dialog, "Surrendered bag" in dialog) == (True, True)
    sheet = pdf_text(web.get(reverse("signing-sheet", args=[event.pk])))
    assert "with $200.00 for a surrendered bag" in sheet
    row = api.get(f"/api/v1/tournaments/{event.pk}/winnings/").json()["results"][0]
    assert (row["prize"], row["bag_prize"]) == ("1200.00", "200.00")
    text = slip_text(web, payments.pay(None, winner)[0])
    assert "1st place Prize $1,000.00 Bag surrendered $200.00 Paid out $1,200.00" in text


def test_paid_in_parts_the_place_is_paid_before_the_bag(web):
    _, winner = winner_with_a_surrendered_bag()
    parts = [payments.pay(None, winner, amount=amount)[0] for amount in (90000, 15000, 15000)]
    assert [part.for_bags for part in parts] == [0, 5000, 15000]
    assert "Prize" not in slip_text(web, parts[2])


def test_a_winner_is_paid_only_once_their_envelopes_are_drawn_and_paid(web, api):
    event, (winner, *others) = in_play(3, buy_in=120, bounty=20, mystery=True, mystery_from=3)
    knock_out(event, *others, by=[winner])
    payments.pay(None, winner)
    desk, paid = reverse("cash-desk", args=[event.pk]), '<span class="badge good">Paid</span>'
    page = web.get(desk).text
    assert "3 envelopes still to draw" in page
    assert paid not in page
    sheet = pdf_text(web.get(reverse("signing-sheet", args=[event.pk])))
    assert "envelopes still to draw: 3" in sheet
    row = api.get(f"/api/v1/tournaments/{event.pk}/winnings/").json()["results"][0]
    assert row["envelopes_to_draw"] == 3
    # The last envelope needs no draw.
    for _ in others:
        envelopes.draw_envelope(None, winner)
    payments.pay(None, winner)
    assert paid in web.get(desk).text
