"""The takings read all their events at once, and must agree with each event's own report."""

from collections import Counter
from datetime import timedelta
from decimal import Decimal

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from tests.factories import enter, in_play, knock_out, make_event
from tests.flights.festivals import day_two, satellite_for, worked_example
from tests.seasons.leagues import make_season
from tournaments.models import Tournament
from tournaments.services.cash import donations, payments, takings
from tournaments.services.cash.ledger import ledger_of
from tournaments.services.cash.report import Report, report_of
from tournaments.services.core.change import confirmed
from tournaments.services.entries import voids
from tournaments.services.payouts import prize_table
from tournaments.services.play import agreements, eliminations
from tournaments.services.play.hand_order import _day_one_order

pytestmark = pytest.mark.django_db


def play_one_of_each_kind():
    with confirmed():
        event, entries = in_play(3, bounty=20, progressive=True, paid_places=2)
        eliminations.remove(None, entries[2], "forfeit", chips=5_000)
        knock_out(event, entries[1], by=entries[:1])
        payments.pay(None, entries[0])
        donations.record_donation(None, event, 5_00)

        event, entries = in_play(3, bounty=20, mystery=True, mystery_from=3)
        knock_out(event, *entries[1:], by=entries[:1])

        event, entries = in_play(2, paid_places=2)
        agreements.record_agreement(None, event, {entries[0].pk: 120_00, entries[1].pk: 80_00})

        target = make_event(capacity=2)
        prize_table.set_percentages(None, target, [Decimal(100)])
        voids.void_entry(None, enter(target, 1)[0], "Mistake")
        enter(target, 1, "comp")
        enter(target, 2, "owed")
        payments.pay(None, satellite_for(target, 2)[1][0], "ticket")

        day_two(worked_example()[0])


def read_takings():
    today = timezone.now().date()
    _day_one_order.cache_clear()
    with CaptureQueriesContext(connection) as queries:
        (books,) = takings.takings_of(None, today - timedelta(2), today + timedelta(1)).books
    return books, len(queries)


def test_twice_the_events_take_the_same_queries_and_add_up_to_their_reports():
    play_one_of_each_kind()
    _, few = read_takings()
    play_one_of_each_kind()
    books, many = read_takings()
    assert (many, books.difference) == (few, 0)

    reported = Counter()
    names = [name for name in books.sums if name in Report.__dataclass_fields__]
    for event in Tournament.objects.all():
        report = report_of(event)
        reported.update({name: getattr(report, name) for name in names})
    assert {name: books.sums[name] for name in names} == dict(reported)
    for name in ("comps", "owed_by_players", "held_for_alternates", "donated", "owed_to_players"):
        assert reported[name] > 0


def test_a_sale_made_while_the_takings_are_read_does_not_unbalance_them(monkeypatch):
    event = make_event()
    enter(event, 2)

    def read_then_sell(tournament):
        lines = ledger_of(tournament)
        if len(lines) == 2:
            enter(Tournament.objects.get(pk=event.pk), 1)
        return lines

    monkeypatch.setattr(takings, "ledger_of", read_then_sell)
    books, _ = read_takings()
    assert (books.money_in, books.difference) == (300_00, 0)


def test_more_seasons_are_listed_with_the_same_queries_and_each_has_its_own_fund(admin_client):
    counts = []
    for players in (1, 2, 3):
        enter(make_event(season=make_season(), season_fund=5), players)
        with CaptureQueriesContext(connection) as queries:
            seasons = admin_client.get("/api/v1/seasons/").json()["results"]
        counts.append(len(queries))
    assert [season["fund"] for season in seasons] == ["15.00", "10.00", "5.00"]
    assert counts[1] == counts[2]
