"""Adding, changing and removing an event's flights."""

import json
from collections.abc import Mapping
from datetime import UTC
from typing import Any

from django.core.serializers.json import DjangoJSONEncoder

from tournaments.models import Clock, Flight, Payment, Tournament
from tournaments.rules.blinds import level_numbers
from tournaments.rules.errors import RuleError, invalid
from tournaments.rules.flights import levels_up_to
from tournaments.rules.names import clean_text, fold
from tournaments.services.core.actions import Action
from tournaments.services.core.change import Actor, Change, Duty, changing
from tournaments.services.entries.flight_rules import refuse_if_carried_on
from tournaments.services.entries.registration_window import set_registration
from tournaments.services.floor.clock import read_clock
from tournaments.services.floor.levels import keep_place, levels_of
from tournaments.services.payouts import prize_table

ADD_FLIGHT = Action("add_flight", Duty.DIRECT, undo_duty=Duty.DIRECT)
CHANGE_FLIGHT = Action("change_flight", Duty.DIRECT, undo_duty=Duty.DIRECT)
REMOVE_FLIGHT = Action("remove_flight", Duty.DIRECT, undo_duty=Duty.DIRECT)

SETTINGS = ["name", "starts_at", "advance_percent", "last_level", "entry_level"]
MOST_FLIGHTS = 60
Registration = Tournament.Registration
_PLAIN: dict[str, Any] = dict.fromkeys(SETTINGS) | {"name": ""}


def add_flight(actor: Actor, tournament: Tournament, **settings: Any) -> Flight:
    """Adds a flight. The first one added takes over the event as it stands, with its entries."""
    with changing(actor, tournament, ADD_FLIGHT) as change:
        flight = _add(change, settings)
        change.log(ADD_FLIGHT, f"Added the flight {flight}", undo={"flight": flight.pk})
        return flight


def update_flight(actor: Actor, flight: Flight, settings: Mapping[str, Any]) -> Flight:
    with changing(actor, flight.tournament, CHANGE_FLIGHT) as change:
        flight = change.tournament.flight_by(flight.pk)
        before = _stored(flight)
        _apply(change.of(flight), settings)
        if (after := _stored(flight)) != before:
            undo = {"flight": flight.pk, "before": before, "after": after}
            change.log(CHANGE_FLIGHT, f"Changed {flight}", undo=undo)
        return flight


def remove_flight(actor: Actor, flight: Flight) -> None:
    """Removes a flight. Removing the last one makes the event a one-night event again."""
    with changing(actor, flight.tournament, REMOVE_FLIGHT) as change:
        flight = change.tournament.flight_by(flight.pk)
        summary, undo = f"Removed the flight {flight}", {"before": _stored(flight)}
        _remove(change, flight)
        change.log(REMOVE_FLIGHT, summary, undo=undo)


def copy_flights(source: Tournament, event: Tournament) -> None:
    """Gives a new copy of an event its flights, with their start times moved as the event's is."""
    later = event.starts_at - source.starts_at if event.starts_at and source.starts_at else None
    planned = source.flight_list if source.flight_list[0].qualifies else source.flight_list[:1]
    # A day that came only from bagging up on the night was never part of the plan.
    last_day = 1
    while any(one.has_ending for one in planned if one.day == last_day):
        last_day += 1
    for flight in (one for one in planned if one.day <= last_day):
        is_first = flight == planned[0]
        made = event.flight_list[0] if is_first else _create(event, flight.day)
        values = {name: getattr(flight, name) for name in [*SETTINGS, "table_numbers"]}
        values["starts_at"] = flight.starts_at + later if flight.starts_at and later else None
        if flight.entry_level:
            values["registration"] = Registration.OPEN
        Flight.objects.filter(pk=made.pk).update(**values)
    event.forget_flights()


def keep_days(change: Change) -> None:
    """Adds or removes later days, so that a day follows each one that has an ending or a bag."""
    event = change.tournament
    while True:
        last = event.flight_list[-1]
        before = [one for one in event.flight_list if one.day == last.day - 1]
        if last.has_ending or last.bagging:
            _create(event, last.day + 1)
        elif last.awaits_draw and not any(one.has_ending or one.bagging for one in before):
            if event.purchases.filter(flight=last).exists():
                return  # Voided receipts still refer to this day, so it is kept.
            _delete(change, last)
        else:
            return


def _create(event: Tournament, day: int) -> Flight:
    state = Registration.OPEN if day == 1 else Registration.CLOSED
    flight = event.flights.create(day=day, registration=state)
    Clock.objects.create(flight=flight)
    event.forget_flights()
    return flight


def _delete(change: Change, flight: Flight) -> None:
    event = change.tournament
    set_registration(change.of(flight), Registration.CLOSED)
    event.history.filter(flight=flight).update(undo=None)
    flight.hands.all().delete()
    Flight.objects.filter(pk=flight.pk).delete()
    event.forget_flights()
    Clock.objects.filter(flight=event.flight_list[0]).update(tournament=event)
    change.sum_up_flights()


def _add(change: Change, settings: Mapping[str, Any]) -> Flight:
    event = change.tournament
    flight = event.flight_list[0]
    refuse_if_carried_on(flight)
    refuse_once_paying(event)
    if len(event.flight_list) >= MOST_FLIGHTS:
        raise RuleError("too_many", f"An event can have at most {MOST_FLIGHTS} flights and days.")
    if flight.qualifies:
        flight = event.flight_by(_create(event, 1).pk)
        change.sum_up_flights()
    _apply(change.of(flight), _PLAIN | dict(settings))
    return event.flight_by(flight.pk)


def refuse_once_paying(event: Tournament) -> None:
    """Refuses to add flights once places are settled, since flights would unsettle them."""
    prize_table.refuse_after_deal(event)
    if event.is_over:
        raise RuleError("finished", "The event has finished.")
    if event.payments.in_force().filter(kind=Payment.Kind.PRIZE).exists():
        raise RuleError("already_paid", "Prizes have been paid, so it is too late for flights.")


def _remove(change: Change, flight: Flight) -> None:
    event = change.tournament
    if not flight.qualifies:
        raise RuleError("not_a_flight", f"{flight} stays for as long as a flight leads to it.")
    refuse_if_carried_on(flight)
    if sum(one.day == 1 for one in event.flight_list) == 1:
        change.of(flight).set_flight(**_PLAIN)
        for later in event.flight_list[1:]:
            change.of(later).set_flight(last_level=None)
    elif flight.entries.exists():
        raise RuleError(
            "has_sales",
            f"{flight} has sold entries, so it is kept. Refund them and close its registration, "
            "and the next day is drawn without it.",
        )
    elif flight.reservations.filter(withdrawn=False).exists():
        raise RuleError(
            "has_reservations", f"Players have reserved for {flight}. Cancel for them first."
        )
    else:
        _delete(change, flight)
    keep_days(change)
    change.setup_changed()


def _apply(change: Change, settings: Mapping[str, Any]) -> None:
    event, flight = change.tournament, change.flight
    values = {name: settings.get(name, getattr(flight, name)) for name in SETTINGS}
    values["name"] = clean_text(values["name"], "name", required=flight.day == 1)
    _check(flight, values)
    changed = {name for name, value in values.items() if getattr(flight, name) != value}
    if changed - {"name", "starts_at"}:
        refuse_if_carried_on(flight)
        if flight.day == 1 and not flight.qualifies:
            refuse_once_paying(event)
    if "last_level" in changed and flight.started_at:
        if values["last_level"] and values["last_level"] < read_clock(flight).level:
            raise invalid("last_level", f"{flight} is already past level {values['last_level']}.")
        lasts = (flight.last_level, values["last_level"])
        keep_place(flight, *(levels_up_to(levels_of(event), last) for last in lasts))
    change.set_flight(**values)
    if "entry_level" in changed:
        set_registration(change, Registration.OPEN if flight.entry_level else Registration.CLOSED)
    keep_days(change)
    change.setup_changed()


def _check(flight: Flight, values: dict[str, Any]) -> None:
    event, percent = flight.tournament, values["advance_percent"]
    if fold(values["name"]) in {fold(str(one)) for one in event.flight_list if one != flight}:
        raise invalid("name", f"There is already a flight called {values['name']}.")
    if flight.day == 1 and (percent is None) == (values["last_level"] is None):
        raise invalid("advance_percent", "Give either the share that bags, or the last level.")
    if percent is not None and flight.day > 1:
        raise invalid("advance_percent", "A later day ends at a level, or plays to a winner.")
    if percent is not None and not 0 < round(percent, 4) < 100:
        raise invalid("advance_percent", "The share that bags must be above 0% and below 100%.")
    if values["entry_level"] is not None and flight.day != 2:
        raise invalid("entry_level", "This is for Day 2. Flights follow the event’s settings.")
    last = level_numbers(levels_of(event))[-1]
    for name in ("last_level", "entry_level"):
        if values[name] not in {None, getattr(flight, name)} and not 1 <= values[name] <= last:
            raise invalid(name, f"Give a level from 1 to {last}, or add more to the structure.")
    earlier = [one.last_level or 0 for one in event.flight_list if one.day == flight.day - 1]
    if earlier and values["last_level"] and values["last_level"] <= min(earlier):
        raise invalid("last_level", f"{flight} starts after level {min(earlier)}.")
    values["advance_percent"] = percent and round(percent, 4)


def _stored(flight: Flight) -> dict[str, Any]:
    values = {name: getattr(flight, name) for name in SETTINGS}
    values["starts_at"] = flight.starts_at and flight.starts_at.astimezone(UTC)
    return json.loads(json.dumps(values, cls=DjangoJSONEncoder))


def _read(stored: dict[str, Any]) -> dict[str, Any]:
    fields: dict[str, Any] = {name: Flight._meta.get_field(name) for name in stored}
    return {name: fields[name].to_python(value) for name, value in stored.items()}


def _still_there(change: Change, flight_id: int) -> Flight:
    for flight in change.tournament.flight_list:
        if flight.pk == flight_id and change.tournament.has_flights:
            return flight
    raise RuleError("changed_since", "That flight has been removed since.")


@ADD_FLIGHT.undone_by
def _undo_adding(change: Change, data: dict[str, Any]) -> None:
    _remove(change, _still_there(change, data["flight"]))


@CHANGE_FLIGHT.undone_by
def _undo_change(change: Change, data: dict[str, Any]) -> None:
    flight = _still_there(change, data["flight"])
    if _stored(flight) != data["after"]:
        raise RuleError("changed_since", f"{flight} has changed again since. Undo that first.")
    _apply(change.of(flight), _read(data["before"]))


@REMOVE_FLIGHT.undone_by
def _undo_removal(change: Change, data: dict[str, Any]) -> None:
    _add(change, _read(data["before"]))
