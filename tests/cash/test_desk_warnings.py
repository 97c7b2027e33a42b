import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from tests.factories import enter, in_play, knock_out, make_event
from tournaments.services.cash import payments
from tournaments.services.cash.cash_closing import alerts_of
from tournaments.services.entries import registration
from tournaments.services.floor import clock_buttons
from tournaments.services.payouts.figures import Figures

pytestmark = pytest.mark.django_db


def test_the_console_card_takes_the_same_queries_in_any_field():
    def queries(players):
        event, entries = in_play(players, paid_places=players // 2, bounty=10)
        knock_out(event, *entries[1:], by=entries[:1])
        for entry in entries[-players // 4 :]:
            payments.pay(None, entry)
        event.refresh_from_db()
        with CaptureQueriesContext(connection) as run:
            assert alerts_of(Figures(event)).to_pay
        return len(run)

    assert queries(4) == queries(20)


def test_paying_warns_until_the_hand_for_hand_hand_has_ended(web):
    event, (*_, cy, di) = in_play(4, paid_places=4)
    knock_out(event, di)
    clock_buttons.set_hand_for_hand(None, event, True)
    knock_out(event, cy)

    def warnings():
        pages = [reverse("winnings", args=[event.pk, entry.pk]) for entry in (cy, di)]
        pages.append(reverse("admin:tournaments_payment_desk", args=[event.pk]))
        return [web.get(page).text.count("prize may yet change") for page in pages]

    assert warnings() == [1, 0, 1]
    clock_buttons.next_hand(None, event)
    assert warnings() == [0, 0, 0]


def test_a_debt_from_an_earlier_event_is_shown_at_the_desk(web):
    (ada,) = enter(make_event(name="Monday", buy_in=35), ["Ada Quill"], "owed")
    tonight = make_event()
    found = web.get(reverse("admin:register", args=[tonight.pk]), {"q": "ada"})
    assert "Owes $35 from" in found.text
    entry = registration.register(None, tonight, ada.player)
    pages = {
        reverse("cash-desk", args=[tonight.pk]): "Owes $35",
        reverse("winnings", args=[tonight.pk, entry.pk]): "still owes $35 from",
        reverse("admin:tournaments_payment_desk", args=[tonight.pk]): "$35.00",
    }
    assert all(words in web.get(page).text for page, words in pages.items())
    payments.collect(None, ada.purchases.get())
    assert not any(words in web.get(page).text for page, words in pages.items())
