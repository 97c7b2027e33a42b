"""Every action, through every way in that offers it. The scenarios are in the files beside this."""

import re
from contextlib import contextmanager
from copy import copy
from random import Random

import pytest
import time_machine
from django.apps import apps
from django.contrib import admin
from django.core.management.color import no_style
from django.db import connection, transaction
from django.urls import get_resolver
from django.utils import timezone
from rest_framework.authtoken.models import Token

from tests.factories import make_event
from tests.ways import (
    scenarios_of_coming,
    scenarios_of_events,
    scenarios_of_money,
    scenarios_of_series,
    scenarios_of_settling,
    scenarios_of_the_venue,
    world,
)
from tests.ways.ways_in import Command, Device
from tournaments.models import AuditLine
from tournaments.services.core import conversation
from tournaments.services.core.actions import DECLARED, Action
from tournaments.services.floor import seating_room
from tournaments.services.undo import undoable_actions
from tournaments.web.core.middleware import kept_answers

SCENARIOS = [
    *scenarios_of_events.SCENARIOS,
    *scenarios_of_money.SCENARIOS,
    *scenarios_of_series.SCENARIOS,
    *scenarios_of_settling.SCENARIOS,
    *scenarios_of_the_venue.SCENARIOS,
    *scenarios_of_coming.SCENARIOS,
]
BACKUPS = scenarios_of_the_venue.BACKUPS
PREVIEWS = scenarios_of_the_venue.PREVIEWS
# What only carries a request, and what is drawn at random each time.
NOT_COMPARED = {
    "IdempotencyKey",
    "Upload",
    "CacheEntry",
    "Session",
    "LogEntry",
    "Permission",
    "TokenProxy",
}
RANDOM_COLUMNS = {"public_key", "password", "key", "salt", "digest"}
# These only make screens look again, and any change may raise them.
COUNTERS = {"revision", "setup_revision"}
STAFF_COLUMNS = {"actor_id", "cashier_id", "created_by_id"}
AMOUNT = re.compile(r"\$[\d,]*\d(?:\.\d\d)?")


def test_every_action_has_a_scenario():
    undoable_actions()  # It imports every service.
    assert {kind for scenario in [*SCENARIOS, *BACKUPS] for kind in scenario.logs} == set(DECLARED)


def test_every_route_that_names_an_action_is_in_a_scenario():
    used = {route for one in SCENARIOS for way in one.ways for route in way.routes()}
    used |= {route for preview in PREVIEWS for route in preview.routes()}
    unused = {*_routes(get_resolver().url_patterns), *_admin_menus()} - used
    assert not unused, "\n".join(sorted(unused))


def test_every_way_in_stores_asks_and_says_the_same(web, api, monkeypatch, tmp_path, subtests):
    heard = []
    monkeypatch.setattr(conversation, "closing_words", [*conversation.closing_words, heard.append])
    monkeypatch.setattr(seating_room, "rng", Random(0))
    with time_machine.travel(timezone.now().replace(microsecond=0), tick=False):
        built = world.build()
        for scenario in SCENARIOS:
            with subtests.test(f"{scenario}: {scenario.ways[0]}"), rolled_back():
                rows = {name: copy(row) for name, row in built.items()}
                if scenario.given:
                    with conversation.confirmed():
                        scenario.given(rows)
                check(scenario, Device(web, api, world.ids_of(rows), tmp_path), rows, heard)
        before = stored()
        for preview in PREVIEWS:
            answer = preview.open(Device(web, api, world.ids_of(built))).send()
            assert not answer.refused, f"{preview}: {answer.said}"
            assert not changes_since(before), preview


def test_backups_are_logged(transactional_db, web, api, tmp_path, no_backups_yet):
    """These have one way in, and cannot run inside the transaction that the others share."""
    device = Device(web, api, {"folder": str(tmp_path)})
    make_event()
    # Only the embedded database is copied to a second folder.
    for scenario in BACKUPS if connection.vendor == "sqlite" else BACKUPS[:1]:
        (way,) = scenario.ways
        do(scenario, device, way.open(device), stored(), [])


def check(scenario, device, rows, heard):
    before, outcomes, faults = stored(), [], []
    for way in scenario.ways:
        try:
            with rolled_back():
                press = way.open(device)
                if scenario.meanwhile and press.has_screen:
                    with rolled_back():
                        with conversation.confirmed():
                            scenario.meanwhile({name: copy(row) for name, row in rows.items()})
                        assert_stores_nothing(press, "after another change")
                reset_ids()
                outcomes.append((way, *do(scenario, device, press, before, heard)))
                if press.has_screen and not scenario.repeats:
                    assert_stores_nothing(press, "from a second device")
        except AssertionError as fault:
            faults.append(f"{way}: {str(fault).splitlines()[0]}")
    for other in outcomes[1:]:
        faults += differences(outcomes[0], other)
    if faults:
        pytest.fail("\n".join(faults), pytrace=False)


def do(scenario, device, press, before, heard):
    """Presses, and agrees to what is asked. Gives the rows, the questions and the amounts said."""
    last_line = AuditLine.objects.latest("pk").pk
    heard.clear()
    seating_room.rng.seed(0)
    answer = press.send()
    questions = press.already_asked + answer.questions
    if answer.questions:
        assert not changes_since(before), "it stored something while it asked"
        reset_ids()
        seating_room.rng.seed(0)
        answer = press.confirm(answer.questions)
    assert not answer.refused, f"it was refused: {answer.said}"
    assert not answer.questions, f"it asked again: {answer.questions}"
    if scenario.then:
        device.web.get("/" + device.fill(scenario.then))
    logged = set(AuditLine.objects.filter(pk__gt=last_line).values_list("kind", flat=True))
    assert scenario.logs <= logged, f"it logged only {logged}"
    assert bool(questions) == bool(scenario.asks), f"it asked {questions}"
    assert scenario.asks in " ".join(questions), f"it asked {questions}"
    for sentence in [
        scenario.says,
        *(one for step in heard for one in step.messages + step.warnings),
    ]:
        assert sentence in answer.said or is_drawn(sentence, answer), (
            f"it did not say {sentence!r}, but {answer.said!r}"
        )
    return changes_since(before), sorted(questions), answer.said


def is_drawn(sentence, answer):
    """The console opens an envelope in a dialog, which gives the amount in its own words."""
    return answer.said.strip().endswith("holds " + sentence.partition(" drew ")[2])


def assert_stores_nothing(press, when):
    """A stale screen's user would agree to any question, so a question is not a refusal."""
    before, press = stored(), copy(press)
    press.button = copy(press.button)
    press.button.values = dict(press.button.values)
    answer = press.send()
    if answer.questions:
        answer = press.confirm(answer.questions)
    status = answer.response.status_code
    assert status < 500, f"a stale press {when} answers {status}"
    changed = sorted({table for table, _ in changes_since(before)})
    assert not changed, f"a stale press {when} changed {changed}, and said {answer.said!r}"


def differences(first, second):
    (one, our_rows, our_questions, we_said), (other, rows, questions, said) = first, second
    ignored = RANDOM_COLUMNS | (STAFF_COLUMNS if isinstance(other, Command) else set())
    for key in sorted({*our_rows, *rows}, key=str):
        ours, theirs = our_rows.get(key, {}), rows.get(key, {})
        columns = [c for c in ours | theirs if c not in ignored and ours.get(c) != theirs.get(c)]
        if columns:
            values = {column: (ours.get(column), theirs.get(column)) for column in columns}
            yield f"{one} and {other} store {key} differently: {values}"
    if our_questions != questions:
        yield f"{one} asks {our_questions}, but {other} asks {questions}"
    if set(AMOUNT.findall(we_said)) != set(AMOUNT.findall(said)):
        yield f"{one} says {we_said!r}, but {other} says {said!r}"


def models():
    return [m for m in apps.get_models(include_auto_created=True) if m.__name__ not in NOT_COMPARED]


def stored():
    """Every row, by its table and its key. Plain SQL is used because this runs so often."""
    rows = {}
    with connection.cursor() as cursor:
        for model in models():
            cursor.execute(f'SELECT * FROM "{model._meta.db_table}"')
            columns = [column[0] for column in cursor.description]
            # A token's key is its secret, so it is known by its account.
            key = columns.index("user_id" if model is Token else model._meta.pk.column)
            rows |= {(model.__name__, row[key]): (columns, row) for row in cursor.fetchall()}
    return rows


def changes_since(before):
    now = stored()
    changed = {key: {"deleted": True} for key in before.keys() - now.keys()}
    for key, (columns, row) in now.items():
        if key not in before:
            changed[key] = dict(zip(columns, row, strict=True))
        elif row != before[key][1]:
            cells = zip(columns, before[key][1], row, strict=True)
            edited = {name: new for name, old, new in cells if old != new and name not in COUNTERS}
            if edited:
                changed[key] = edited
    return changed


@contextmanager
def rolled_back():
    """Each way in starts from the same rows."""
    with transaction.atomic():
        kept_answers.forget_all()
        seating_room.rng.seed(0)
        yield
        transaction.set_rollback(True)


def reset_ids():
    """New rows get the same ids at each way in. SQLite rolls its ids back by itself."""
    if statements := connection.ops.sequence_reset_sql(no_style(), models()):
        connection.cursor().execute("".join(statements))


def _routes(patterns, prefix=""):
    for pattern in patterns:
        route, view = prefix + str(pattern.pattern), getattr(pattern.callback, "cls", None)
        if hasattr(pattern, "url_patterns"):
            yield from _routes(pattern.url_patterns, route)
        elif isinstance(getattr(pattern.callback, "needs", None), Action):
            yield route
        elif isinstance(getattr(view, "writes", None), Action | dict):
            writing = ("post", "put", "patch", "delete")
            yield from (f"{verb.upper()} {route}" for verb in writing if hasattr(view, verb))


def _admin_menus():
    for model in filter(admin.site.is_registered, apps.get_models()):
        model_admin = admin.site.get_model_admin(model)
        for name in model_admin.actions or ():
            if hasattr(getattr(model_admin, name), "needs"):
                yield f"{model._meta.model_name}: {name}"
