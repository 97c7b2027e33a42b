"""Data from release 1.1.0 that breaks today's rules is upgraded, and keeps its points."""

from importlib import import_module
from types import SimpleNamespace

import pytest
from django.apps import apps
from django.db import connection

from tests.factories import knock_out, make_event, undo_kind
from tests.flights.festivals import satellite_for
from tests.seasons.leagues import make_season, play_night, table
from tournaments.models import Night, Ticket, Tournament
from tournaments.services.cash import payments
from tournaments.services.cash.ticket_holds import hold_older_tickets
from tournaments.services.events import event_setup
from tournaments.services.play import corrections

pytestmark = pytest.mark.django_db


def upgrade():
    migration = import_module("tournaments.migrations.0016_held_tickets_and_finals")
    migration.mark_older_rows(apps, SimpleNamespace(connection=connection))
    hold_older_tickets()


def test_a_lost_ticket_that_was_left_usable_is_held():
    satellite, (first, second, third, *_) = satellite_for(make_event(buy_in=220), 5, buy_in=100)
    for entry in (first, second):
        payments.pay(None, entry, "ticket")
    Tournament.objects.update(has_issued_tickets=False)  # Nothing kept track of them.
    corrections.restore(None, third)
    knock_out(satellite, second)
    tickets = Ticket.objects.order_by("pk").values_list("status", flat=True)
    assert list(tickets.all()) == ["unspent", "unspent"]

    upgrade()
    assert list(tickets.all()) == ["unspent", "held"]
    payments.take_back(None, second, "cash")
    assert list(tickets.all()) == ["unspent", "unspent"]


def test_a_scored_night_keeps_its_final_table_through_a_correction():
    season = make_season(formula="finalTable")
    event, entries = play_night(season, "ABCDEFG", seats_per_table=6)
    Night.objects.update(final_table=6)
    upgrade()
    undo_kind(event, "eliminate")
    knock_out(event, entries[0])
    assert [score for _, _, score, _ in table(season)] == [1] * 6 + [0]
    event.refresh_from_db()
    assert event_setup.copy_event(None, event).final_table_as_scored is None
