"""The venue's own settings."""

from contextvars import ContextVar
from decimal import Decimal
from functools import cache
from typing import Any
from zoneinfo import available_timezones

from babel import Locale, UnknownLocaleError
from django.db import transaction
from django.db.models import F

from tournaments.models import Tournament, Venue
from tournaments.rules.colours import check_colour
from tournaments.rules.errors import invalid
from tournaments.rules.money import check_currency
from tournaments.rules.names import clean_notes, clean_text
from tournaments.rules.parsing import quoted
from tournaments.rules.pool import check_percent
from tournaments.services.core import history
from tournaments.services.core.actions import Action
from tournaments.services.core.roles import Actor, Duty
from tournaments.services.core.row_locks import lock_events_and_seasons, locked

UPDATE_VENUE = Action("venue", Duty.DIRECT)


# Set by the middleware for the length of a request.
request_venue: ContextVar[Venue | None] = ContextVar("venue", default=None)


def current_venue() -> Venue:
    """The venue, read once a request, since every amount on a page needs its locale."""
    return request_venue.get() or Venue.objects.current()


SETTINGS = [
    "name",
    "locale",
    "time_zone",
    "currency",
    "paper",
    "house_notes",
    "min_left_percent",
    "day_turns_at",
    "colour",
    "chips",
    "has_public_page",
    "payment_handle",
]


@cache
def time_zones() -> list[str]:
    return sorted(available_timezones() - {"localtime", "Factory"})


def update_venue(
    actor: Actor,
    *,
    name: str,
    locale: str,
    time_zone: str,
    currency: str,
    paper: str,
    house_notes: str = "",
    min_left_percent: Decimal = Decimal(0),
    logo: bytes | None = None,
    day_turns_at: int | None = None,
    colour: str | None = None,
    chips: list[list[int | str]] | None = None,
    has_public_page: bool | None = None,
    payment_handle: str | None = None,
) -> None:
    """Sets the venue's settings. `logo` is from `clean_logo`: None keeps it and b"" removes it."""
    UPDATE_VENUE.check(actor)
    if time_zone not in time_zones():
        raise invalid("time_zone", f"{quoted(time_zone)} is not a time zone. Choose from the list.")
    if paper not in Venue.Paper.values:
        raise invalid("paper", "The paper must be A4 or Letter.")
    house_notes = clean_notes(house_notes, "house_notes")
    check_percent(min_left_percent, "min_left_percent", "share left to play for")
    values: dict[str, Any] = {
        "name": clean_text(name, "name"),
        "locale": _check_locale(locale),
        "time_zone": time_zone,
        "currency": check_currency(currency),
        "paper": paper,
        "house_notes": house_notes,
        "min_left_percent": min_left_percent,
    }
    if day_turns_at is not None:
        if not 0 <= day_turns_at <= 23:
            raise invalid("day_turns_at", "The gaming day turns at an hour from 0 to 23.")
        values["day_turns_at"] = day_turns_at
    if payment_handle is not None:
        values["payment_handle"] = clean_text(payment_handle, "payment_handle")
    colour = colour and check_colour(colour)
    look = {"colour": colour, "chips": chips, "has_public_page": has_public_page}
    values |= {name: value for name, value in look.items() if value is not None}
    with transaction.atomic():
        lock_events_and_seasons()
        Venue.objects.update_or_create(
            pk=1, defaults=values if logo is None else values | {"logo": logo}
        )
        # Screens are cached by revision, and show the venue's name, times and amounts.
        Tournament.objects.update(revision=F("revision") + 1)
        history.record(actor, None, UPDATE_VENUE, "Changed the venue's settings")


@transaction.atomic
def change_venue(actor: Actor, **changes: Any) -> None:
    """Like `update_venue`, but a setting that is not given stays as it is."""
    lock_events_and_seasons()
    venue = locked(Venue.objects.all()).filter(pk=1).first()
    venue = venue or Venue(min_left_percent=Decimal(0))
    update_venue(actor, **{name: getattr(venue, name) for name in SETTINGS} | changes)


def _check_locale(name: str) -> str:
    try:
        return str(Locale.parse(name.strip().replace("-", "_")))
    except (ValueError, UnknownLocaleError) as error:
        raise invalid("locale", f"{quoted(name)} is not a locale such as en_US.") from error
