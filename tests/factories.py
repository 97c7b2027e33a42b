"""Short ways to set an event up. Money is given in major units; the actor is the program."""

from contextlib import contextmanager
from decimal import Decimal

import pytest
from django.apps import apps
from django.contrib.auth.models import Group, User
from django.db import connection

from tournaments.models import Flight, IdempotencyKey
from tournaments.rules.errors import RuleError
from tournaments.rules.money import to_minor
from tournaments.services import undo
from tournaments.services.entries import registration, registration_window
from tournaments.services.events import event_setup, lifecycle
from tournaments.services.events.event_rules import MONEY_SETTINGS
from tournaments.services.play import eliminations
from tournaments.services.play.results import results_of
from tournaments.services.players import profiles

PASSWORD = "a-long-test-password"


def make_user(role, name=None):
    user = User.objects.create_user(name or role.lower(), password=PASSWORD)
    user.groups.add(Group.objects.get_or_create(name=role)[0])
    return user


def make_event(**settings):
    settings = {"name": "Friday Freezeout", "buy_in": 100, "starting_stack": 10_000} | settings
    # A card room's night. The defaults for a home game are in tests/events/test_home_game.py.
    settings = {"preset": "standard", "paid_as_usual": False, "seats_as_usual": False} | settings
    currency = settings.get("currency", "USD")
    for name in MONEY_SETTINGS:
        if settings.get(name) is not None:
            settings[name] = to_minor(Decimal(str(settings[name])), currency)
    return event_setup.create_event(None, **settings)


def event_and_flight(where):
    """The helpers that enter or bag players take an event, or one of its flights."""
    return (where.tournament, where) if isinstance(where, Flight) else (where, None)


def enter(where, players, method="cash", actor=None):
    """`players` is a count or a list of names. More than five come as one list."""
    event, flight = event_and_flight(where)
    names = _names(event, players)
    if len(names) > 5:
        return enter_as_list(where, names, method, actor)
    return [
        registration.register_new(actor, event, method, name=name, flight=flight) for name in names
    ]


def enter_as_list(where, players, method="cash", actor=None):
    """Much quicker than one by one, but the history has one line for them all."""
    event, flight = event_and_flight(where)
    people = [profiles.create_player(actor, name=name) for name in _names(event, players)]
    if not people:
        return []
    return registration.register_many(
        actor, event, [one.pk for one in people], method, flight=flight
    )


def _names(event, players):
    if not isinstance(players, int):
        return list(players)
    first = event.entries.count() + 1
    return [f"Sample Player {number}" for number in range(first, first + players)]


def in_play(players, *, close=True, **settings):
    """A started event and its entries."""
    event = make_event(**settings)
    enter_as_list(event, players)
    lifecycle.start(None, event)
    if close:
        registration_window.close_registration(None, event)
    return event, list(event.entries.order_by("number"))


def knock_out(event, *entries, by=()):
    """One hand each, in this order."""
    for entry in entries:
        out = eliminations.Out(entry.pk, by=[winner.pk for winner in by])
        eliminations.eliminate(None, event, [out])
        entry.refresh_from_db()


def everything_stored():
    """Every row that a service can write, to show that a refusal wrote nothing."""
    models = [
        *apps.get_app_config("tournaments").get_models(),
        *apps.get_app_config("icm").get_models(),
    ]
    stored = {}
    # Plain SQL, because this runs for every refusal and building the queries would take longer.
    with connection.cursor() as cursor:
        for model in models:
            if model is not IdempotencyKey:
                table, key = model._meta.db_table, model._meta.pk.column
                cursor.execute(f'SELECT * FROM "{table}" ORDER BY "{key}"')
                stored[model] = cursor.fetchall()
    return stored


@contextmanager
def refused(sentence):
    before = everything_stored()
    with pytest.raises(RuleError, match=sentence):
        yield
    assert everything_stored() == before


def undo_last(event, actor=None):
    undo.undo(actor, event.history.filter(undo__isnull=False, undone_at=None).first())
    event.refresh_from_db()


def outcome(event, *entries):
    """Each one's place and prize."""
    results = {row.entry.player_id: (row.place, row.prize) for row in results_of(event)}
    return [results[entry.player_id] for entry in entries]


def at_different_tables(event):
    return list({entry.table: entry for entry in event.entries.active()}.values())


def undo_kind(event, kind, actor=None):
    """Undoes the latest line of this kind, and returns what the history then says."""
    return undo.undo(actor, event.history.filter(kind=kind, undone_at=None).first())
