"""The takings of a period, and the results as a file."""

from datetime import UTC, date, datetime, timedelta
from io import BytesIO

import pytest
from openpyxl import load_workbook

from tests.factories import (
    enter,
    in_play,
    knock_out,
    make_event,
)
from tests.flights.festivals import (
    pdf_text,
    satellite_for,
)
from tests.seasons.leagues import make_season
from tournaments.models import (
    Ticket,
)
from tournaments.services.accounts.venue import change_venue
from tournaments.services.cash import payments
from tournaments.services.cash.takings import takings_of
from tournaments.services.players import profiles
from tournaments.services.seasons import season_setup
from tournaments.web.imports.presenters import exports

pytestmark = pytest.mark.django_db

FRIDAY, SATURDAY = date(2027, 3, 5), date(2027, 3, 6)


@pytest.fixture
def weekend(time_machine, cashier):
    """Three entries on Friday night, one of them after midnight, and one on Saturday."""
    change_venue(None, time_zone="Europe/Berlin", day_turns_at=5)
    event = make_event(buy_in=110, fixed_fee=10)
    for hours, method in ((19, "cash"), (20, "card"), (27, "cash"), (28, "owed")):
        time_machine.move_to(datetime(2027, 3, 5, tzinfo=UTC) + timedelta(hours=hours))
        enter(event, 1, method, cashier if method == "card" else None)
    payments.collect(None, event.purchases.last())
    return event


def test_money_goes_by_the_gaming_day_the_event_the_cashier_and_the_method(weekend):
    (books,) = takings_of(None, FRIDAY, SATURDAY).books
    assert {day: one.net for day, one in books.by_day.items()} == {
        "2027-03-05": 330_00,
        "2027-03-06": 110_00,
    }
    assert {name: one.net for name, one in books.by_cashier.items()} == {
        "cashier": 110_00,
        "Final Table": 330_00,
    }
    assert [books.by_method[method].net for method in ("cash", "card", "owed")] == [
        330_00,
        110_00,
        0,
    ]
    assert [one.net for one in books.by_event.values()] == [440_00]


def test_a_period_that_cuts_through_an_event_still_balances(weekend):
    (books,) = takings_of(None, SATURDAY, SATURDAY).books
    assert (books.money_in, books.sums["in_other_days"], books.difference) == (110_00, 330_00, 0)
    assert takings_of(None, date(2027, 3, 7), date(2027, 3, 7)).books == []


def test_currencies_and_namesakes_are_kept_apart(weekend):
    for currency in ("JPY", "JPY"):
        enter(make_event(currency=currency, buy_in=5_000), 1)
    yen, dollars = takings_of(None, FRIDAY, SATURDAY).books
    assert (yen.money_in, len(yen.by_event), dollars.money_in) == (10_000, 2, 440_00)


def test_a_seasons_fund_and_a_seat_for_elsewhere_are_netted(weekend):
    season = make_season()
    entries = enter(make_event(season=season, season_fund=10), 3)
    season_setup.pay_from_fund(None, season, entries[0].player, 12_00)
    _, winners = satellite_for(None, 4, seat_value=400)
    payments.pay(None, winners[0], "ticket")
    (books,) = takings_of(None, FRIDAY, SATURDAY).books
    assert (books.fund_net, books.sums["other_seats"], books.difference) == (18_00, 400_00, 0)


def test_a_ticket_that_disagrees_with_the_ledger_is_noticed(weekend):
    _, winners = satellite_for(weekend, 2)
    payments.pay(None, winners[0], "ticket")
    Ticket.objects.update(status="spent")
    assert takings_of(None, FRIDAY, SATURDAY).books[0].difference == 110_00


def test_the_screen_the_pdf_the_workbook_and_the_api_agree(weekend, web, api):
    days = {"first": FRIDAY, "last": SATURDAY}
    for side in ("", "/admin"):
        assert "The takings balance" in web.get(f"{side}/takings/", days).text
    assert "Total in $440.00" in pdf_text(web.get("/takings.pdf", days))
    book = load_workbook(BytesIO(web.get("/takings.xlsx", days).content))
    assert list(book["USD By gaming day"].values)[1][:2] == ("2027-03-05", 330)
    assert sum(row[-1] for row in list(book["USD Movements"].values)[1:]) == 440
    (books,) = api.get("/api/v1/takings/", days).data["results"]
    assert (books["money_in"], books["difference"], books["tickets_unspent"]) == (
        "440.00",
        "0.00",
        "0.00",
    )


@pytest.mark.parametrize(
    ("last", "sentence"),
    [("2027-03-04", "in that order"), ("2029-01-01", "at most 366 days"), ("x", "valid date")],
)
def test_a_period_that_cannot_be_read_is_refused(web, last, sentence):
    page = web.get("/takings.pdf", {"first": FRIDAY, "last": last})
    assert (page.status_code, sentence in page.text) == (400, True)


def test_the_results_file_names_the_event_and_keeps_a_nickname_only_player_private():
    event, entries = in_play(2, starts_at=datetime(2027, 3, 5, 19, tzinfo=UTC))
    profiles.update_player(None, entries[0].player, nickname="Ace", nickname_only=True)
    knock_out(event, entries[1])
    table = exports.event_table(None, event, "results")
    row = dict(zip(table.headers, table.rows[0], strict=True))
    wanted = ("Name", "Event", "Date", "Buy-in (USD)", "Entries", "Players")
    assert [row[name] for name in wanted] == ["Ace", "Friday Freezeout", FRIDAY, 100, 2, 2]
