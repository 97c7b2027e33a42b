"""The accountant's list."""

import csv
from datetime import UTC, date, datetime

import pytest
import time_machine
from django.urls import reverse

from tests.cash.desk_helpers import NAMES, finished
from tests.factories import in_play, knock_out, make_event, refused
from tests.flights.festivals import satellite_for
from tournaments.services.cash import payments
from tournaments.services.cash.large_wins import large_wins, set_threshold
from tournaments.services.entries import purchases, registration, registration_window
from tournaments.services.players import profiles

pytestmark = pytest.mark.django_db
DAY = date(2026, 12, 31)


@pytest.fixture(autouse=True)
def in_the_small_hours_of_new_year():
    with time_machine.travel(datetime(2027, 1, 1, 2, tzinfo=UTC)):
        yield


def listed(day=DAY):
    return [(win.player.name, win.currency, win.net) for win in large_wins(None, day, day)]


def test_a_win_is_the_prize_and_bounties_less_the_entry_and_must_pass_the_threshold():
    finished(buy_in=130, fixed_fee=10, bounty=20)
    assert listed() == [("Ada Quill", "USD", 210_00), ("Bo Tarn", "USD", 10_00)]
    set_threshold(None, "USD", 209_99)
    assert listed() == [("Ada Quill", "USD", 210_00)]
    set_threshold(None, "USD", 210_00)
    assert listed() == []


def test_a_win_belongs_to_the_gaming_day_and_an_event_in_play_has_none():
    finished()
    event, entries = in_play(3, paid_places=3, guarantee=5_000)
    knock_out(event, entries[2])
    assert (len(listed()), listed(date(2027, 1, 1))) == (2, [])


def test_only_the_winning_entry_is_taken_off():
    event, (ada, *others) = in_play(
        NAMES, close=False, paid_places=1, max_reentries=1, addon_price=50
    )
    knock_out(event, ada)
    again = registration.register(None, event, ada.player)
    purchases.sell(None, again, "addon", "cash")
    registration_window.close_registration(None, event)
    knock_out(event, *others)
    (win,) = large_wins(None, DAY, DAY)
    assert (win.prize, win.entry_price, win.extras_price, win.net) == (
        550_00,
        100_00,
        50_00,
        450_00,
    )


def test_a_ticket_counts_at_face_value():
    _, entries = satellite_for(make_event(buy_in=400), 4, buy_in=100)
    payments.pay(None, entries[0], "ticket")
    (win,) = large_wins(None, DAY, DAY)
    assert (win.prize, win.in_tickets, win.net) == (400_00, 400_00, 300_00)


def test_each_currency_has_its_own_threshold(api):
    finished()
    finished(currency="JPY", buy_in=1_000)
    for currency, amount in [("USD", "100"), ("JPY", "300")]:
        api.post("/api/v1/win-thresholds/", {"currency": currency, "amount": amount})
    assert api.get("/api/v1/win-thresholds/").json()["results"] == [
        {"currency": "JPY", "amount": "300"},
        {"currency": "USD", "amount": "100.00"},
    ]
    wins = api.get("/api/v1/wins/", {"first": DAY, "last": DAY}).json()["results"]
    assert [win["net"] for win in wins] == ["160.00", "1600", "400"]
    for currency, amount in [("JPY", "1.5"), ("USD", "-1"), ("money", "1")]:
        body = {"currency": currency, "amount": amount}
        assert api.post("/api/v1/win-thresholds/", body).status_code == 400


def test_the_file_has_real_names_as_text(web):
    _, (ada, *_) = finished(name="=Friday")
    details = {"first_name": "Ada", "last_name": "Quill", "country": "NO"}
    profiles.update_player(None, ada.player, nickname="Ace", nickname_only=True, **details)
    answer = web.get(reverse("large-wins-file", args=["csv"]), {"first": DAY, "last": DAY})
    row = next(csv.DictReader(answer.content.decode("utf-8-sig").splitlines()))
    wanted = ["Date", "Event", "Last name", "Country", "Net win"]
    assert [row[name] for name in wanted] == ["2026-12-31", "'=Friday", "Quill", "Norway", "160.00"]


def test_a_period_that_runs_backwards_is_refused(web):
    with refused("in that order"):
        large_wins(None, DAY, date(2026, 1, 1))
    assert web.get(reverse("large-wins"), {"first": DAY, "last": "2026-01-01"}).status_code == 400
