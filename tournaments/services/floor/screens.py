"""Pairing the room's TVs, and choosing what each shows.

A browser that is not paired is given a code, and learns no more until the desk types that code.
"""

import re
import secrets
from hashlib import sha256
from itertools import count

from django.core.cache import cache
from django.db import IntegrityError, transaction

from tournaments.models import Flight, Screen, Tournament
from tournaments.rules.errors import RuleError, invalid
from tournaments.rules.names import clean_text
from tournaments.services.core import history
from tournaments.services.core.actions import Action
from tournaments.services.core.roles import Actor, Duty

CHANGE_SCREEN = Action("screen", Duty.VIEW)
CODE_SECONDS = 15 * 60
MOST_SCREENS = 99
# At most one code in 200 is in use, so five tries will not all hit a used one by chance.
_CODE_TRIES = 5


def _device(secret: str) -> str:
    return sha256(secret.encode()).hexdigest()


def paired_screen(secret: str) -> Screen | None:
    return Screen.objects.filter(device=_device(secret)).select_related("tournament").first()


def waiting_code(secret: str, number: int | None) -> str | None:
    code = cache.get(f"tv-code-{_device(secret)}")
    return code if code and cache.get(f"tv-{code}") == (_device(secret), number) else None


def new_code(secret: str, number: int | None) -> str:
    """Stores a pairing code. `number` is the TV whose URL this browser opened, if any."""
    device = _device(secret)
    for _ in range(_CODE_TRIES):
        code = f"{secrets.randbelow(10**6):06}"
        # Django's cache answers False both for a code that is taken and for a write that failed.
        if cache.add(f"tv-{code}", (device, number), CODE_SECONDS):
            cache.set(f"tv-code-{device}", code, CODE_SECONDS)
            return code
    raise RuleError("no_code", "No code was stored. The database is busy, or the disk is full.")


def pair(actor: Actor, code: str, name: str = "") -> Screen:
    """Pairs the browser that shows this code. If it opened a TV's URL, it becomes that TV."""
    CHANGE_SCREEN.check(actor)
    code, name = re.sub("[^0-9]", "", code)[:7], clean_text(name, "name")
    try:
        with transaction.atomic():
            waiting = cache.get(f"tv-{code}")
            if not waiting or not cache.delete(f"tv-{code}"):
                raise invalid("code", "No TV is showing that code. Type the one that it shows now.")
            device, number = waiting
            taken = set(Screen.objects.values_list("number", flat=True))
            number = number or next(free for free in count(1) if free not in taken)
            if number > MOST_SCREENS:
                raise RuleError("too_many", f"There are {MOST_SCREENS} TVs. Remove one first.")
            Screen.objects.filter(device=device).update(device="")
            screen = Screen.objects.filter(number=number).first() or Screen(number=number)
            screen.device, screen.name = device, name or screen.name
            screen.save()
            history.record(actor, None, CHANGE_SCREEN, f"Paired {screen}")
    except IntegrityError as error:
        raise RuleError("stale", "Another TV was paired just then. Try again.") from error
    return screen


@transaction.atomic
def point(
    actor: Actor,
    screen: Screen,
    event: Tournament | None,
    *,
    rotates: bool = False,
    flight: Flight | None = None,
) -> None:
    """Sets what a TV shows. No flight means the current one, and no event means the lobby."""
    CHANGE_SCREEN.check(actor)
    flight = event.flight_by(flight.pk) if event and flight else None
    Screen.objects.filter(pk=screen.pk).update(tournament=event, flight=flight, rotates=rotates)
    history.record(actor, None, CHANGE_SCREEN, f"Pointed {screen} at {event or 'the lobby'}")


@transaction.atomic
def remove(actor: Actor, screen: Screen) -> None:
    CHANGE_SCREEN.check(actor)
    history.record(actor, None, CHANGE_SCREEN, f"Removed {screen}")
    screen.delete()
