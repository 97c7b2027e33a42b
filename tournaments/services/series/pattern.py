"""An event's whole setup as JSON, from which a series makes a night or brings one into line.

It has each setting under its own name, and the keys of `_PARTS` for everything else.
"""

import json
from dataclasses import asdict
from datetime import UTC, date, datetime, time, timedelta
from typing import Any
from zoneinfo import ZoneInfo

from tournaments.models import ExtraPrize, Flight, Season, Tournament
from tournaments.rules.blinds import BlindLevel
from tournaments.services.accounts.venue import current_venue
from tournaments.services.core.change import Actor, changing
from tournaments.services.events import event_setup
from tournaments.services.events.event_rules import SETTINGS, stored_value
from tournaments.services.events.ignored_settings import ignored_by
from tournaments.services.flights import flight_setup
from tournaments.services.floor.levels import levels_of, set_levels, store_levels
from tournaments.services.payouts import prize_table
from tournaments.services.payouts.payout_copy import plan_to_copy
from tournaments.services.payouts.payout_plan import (
    PLAN_FIELDS,
    plan_from_json,
    plan_of,
    plan_to_json,
    store_plan,
)
from tournaments.services.payouts.saves import SET_PAYOUTS

Setup = dict[str, Any]
REASON = "Changed for the series"
_PARTS = {
    "time": "start time",
    "levels": "levels",
    "chip_set": "chip set",
    "payouts": "payouts",
    "extra_prizes": "non-cash prizes",
    "flights": "flights and tables",
}
# These settings only make sense together, so they travel as one, under "payouts".
_OF_THE_PLAN = (PLAN_FIELDS - {"seats_per_table"}) | {"weights", "grid"}


def venue_zone() -> ZoneInfo:
    return ZoneInfo(current_venue().time_zone)


def on_the_wall(moment: datetime) -> datetime:
    """As the venue's clocks show it. Adding days to this keeps the time of day."""
    return moment.astimezone(venue_zone())


def start_on(day: date, setup: Setup) -> datetime:
    """A time that the clocks skip on that day becomes the same time after they have moved."""
    return datetime.combine(day, time.fromisoformat(setup["time"]), venue_zone()).astimezone(UTC)


def setup_of(event: Tournament) -> Setup:
    setup = event_setup.settings_to_copy(event)
    del setup["starts_at"]
    if event.starts_at:
        setup["time"] = on_the_wall(event.starts_at).time().isoformat()
    setup["payouts"] = {
        "settings": {name: setup.pop(name) for name in sorted(_OF_THE_PLAN)},
        # The size of a table is a setting of its own.
        "plan": plan_to_json(plan_to_copy(event)) | {"table_size": 0},
    }
    setup["levels"] = [asdict(level) for level in levels_of(event)]
    setup["chip_set"] = event.chip_set
    setup["extra_prizes"] = list(event.extra_prizes.values("place", "description"))
    planned = event.flight_list if event.flight_list[0].qualifies else event.flight_list[:1]
    setup["flights"] = [_flight_setup(flight) for flight in planned]
    return json.loads(json.dumps(setup, default=_as_json))


def _as_json(value: Any) -> Any:
    return value.pk if isinstance(value, Season | Tournament) else str(value)


def _flight_setup(flight: Flight) -> dict[str, Any]:
    values = {
        name: getattr(flight, name) for name in [*flight_setup.SETTINGS, "day", "table_numbers"]
    }
    start, event_start = values.pop("starts_at"), flight.tournament.starts_at
    if start and event_start:
        later = on_the_wall(start) - on_the_wall(event_start)
        values["minutes_later"] = later // timedelta(minutes=1)
    return values


def changes_between(old: Setup, new: Setup) -> Setup:
    return {key: value for key, value in new.items() if value != old.get(key, _usual(key))}


def _usual(key: str) -> Any:
    """What a setup stored by an earlier release means by leaving a setting out."""
    return SETTINGS[key].get_default() if key in SETTINGS else None


def labels_of(changes: Setup) -> list[str]:
    return [_PARTS.get(key) or str(SETTINGS[key].verbose_name) for key in changes]


def _settings(setup: Setup) -> dict[str, Any]:
    given = {name: value for name, value in setup.items() if name in SETTINGS}
    if target := given.get("ticket_for"):
        event = Tournament.objects.filter(pk=target).first()
        if event is None or event.is_over:
            given |= {"ticket_for": None, "ticket_places": 0}
    return {name: stored_value(name, value) for name, value in given.items()}


def _levels(setup: Setup) -> list[BlindLevel]:
    return [BlindLevel(**row) for row in setup["levels"]]


def create_night(actor: Actor, setup: Setup, starts_at: datetime) -> Tournament:
    settings = _settings(setup | setup["payouts"]["settings"])
    settings |= {"starts_at": starts_at, "payout_mode": Tournament.PayoutMode.CURVE}
    # The night takes the pattern's levels, so it is created with no finish time to fit them to.
    finish_by = settings.pop("finish_by")
    event = event_setup.create_event(actor, **settings)
    event.finish_by, event.chip_set = finish_by, setup["chip_set"]
    event.save(update_fields=["chip_set", "finish_by"])
    store_levels(event, _levels(setup))
    store_plan(event, plan_from_json(setup["payouts"]["plan"]))
    ExtraPrize.objects.bulk_create(
        ExtraPrize(tournament=event, **prize) for prize in setup["extra_prizes"]
    )
    _set_flights(actor, event, setup["flights"])
    return event


def apply_changes(actor: Actor, event: Tournament, changes: Setup) -> None:
    """Each part goes through its own service, so the night's history can undo it."""
    if "time" in changes and event.starts_at:
        reschedule(actor, event, start_on(on_the_wall(event.starts_at).date(), changes))
    # Some settings need their way of paying in place, but a plan's amounts need their currency.
    steps = [_set_settings, _set_plan] if "currency" in changes else [_set_plan, _set_settings]
    for step in steps:
        step(actor, event, changes)
    if changes.keys() & {"levels", "chip_set"}:
        levels = _levels(changes) if "levels" in changes else None
        set_levels(actor, event, levels, chip_set=changes.get("chip_set"), reason=REASON)
    if "extra_prizes" in changes:
        prizes = [(prize["place"], prize["description"]) for prize in changes["extra_prizes"]]
        prize_table.set_extra_prizes(actor, event, prizes)
    if "flights" in changes:
        _set_flights(actor, event, changes["flights"])


def reschedule(actor: Actor, event: Tournament, starts_at: datetime) -> None:
    """Moves an event, and each of its flights with it."""
    flights = setup_of(event)["flights"]
    event_setup.update_event(actor, event, {"starts_at": starts_at})
    _set_flights(actor, event, flights)


def _set_settings(actor: Actor, event: Tournament, changes: Setup) -> None:
    ignored = ignored_by(event.payout_mode)
    settings = {name: value for name, value in _settings(changes).items() if name not in ignored}
    if settings:
        event_setup.update_event(actor, event, settings, reason=REASON)


def _set_plan(actor: Actor, event: Tournament, changes: Setup) -> None:
    """Unlike `set_plan`, this takes typed prizes while the pool that they share is still empty."""
    if "payouts" not in changes:
        return
    with changing(actor, event, SET_PAYOUTS) as change:
        before = plan_to_json(plan_of(event))
        store_plan(event, plan_from_json(changes["payouts"]["plan"]))
        change.setup_changed()
        prize_table.plan_changed(change, REASON)
        undo = {"before": before, "after": plan_to_json(plan_of(event))}
        change.log(SET_PAYOUTS, "Set the payouts", reason=REASON, undo=undo)


def _set_flights(actor: Actor, event: Tournament, wanted: list[dict[str, Any]]) -> None:
    has_flights = len(wanted) > 1
    day_one = [one for one in wanted if one["day"] == 1 and has_flights]
    present = [flight for flight in event.flight_list if flight.qualifies]
    for flight in reversed(present[len(day_one) :]):
        flight_setup.remove_flight(actor, flight)
    for flight, values in zip(present, day_one, strict=False):
        flight_setup.update_flight(actor, flight, _flight_settings(event, values))
    for values in day_one[len(present) :]:
        flight_setup.add_flight(actor, event, **_flight_settings(event, values))
    for values in (one for one in wanted if one["day"] > 1):
        # A later day is added by itself, once the day before it has an ending.
        for flight in [one for one in event.flight_list if one.day == values["day"]]:
            flight_setup.update_flight(actor, flight, _flight_settings(event, values))
    for flight, values in zip(event.flight_list, wanted, strict=False):
        if flight.table_numbers != values["table_numbers"]:
            flight.table_numbers = values["table_numbers"]
            flight.save(update_fields=["table_numbers"])


def _flight_settings(event: Tournament, values: dict[str, Any]) -> dict[str, Any]:
    columns: dict[str, Any] = {name: Flight._meta.get_field(name) for name in flight_setup.SETTINGS}
    settings = {name: column.to_python(values.get(name)) for name, column in columns.items()}
    if "minutes_later" in values and event.starts_at:
        start = on_the_wall(event.starts_at) + timedelta(minutes=values["minutes_later"])
        settings["starts_at"] = start.astimezone(UTC)
    return settings
