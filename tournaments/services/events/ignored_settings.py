"""The payout settings that a way of paying ignores. They are not shown, and cannot be changed."""

from collections.abc import Collection

from tournaments.models import Tournament
from tournaments.rules.errors import invalid
from tournaments.services.events.event_rules import SETTINGS

Mode = Tournament.PayoutMode
_ALL_BUT_SATELLITES = set(Mode) - {Mode.SATELLITE}
# The ways of paying that read each setting. The rounding unit is not here, since deals, saves and
# envelopes use it however the event pays.
_READ_BY = {
    "paid_places": {Mode.CURVE},
    "paid_percent": {Mode.CURVE},
    "paid_round_down": {Mode.CURVE},
    "curve": {Mode.CURVE},
    "paid_of_players": {Mode.CURVE, Mode.GRID},
    "first_prize": {Mode.CURVE, Mode.WEIGHTS},
    "last_prize": {Mode.CURVE, Mode.WEIGHTS},
    "weights": {Mode.WEIGHTS},
    "grid": {Mode.GRID},
    "min_cash_multiple": _ALL_BUT_SATELLITES,
    "min_first_prize": _ALL_BUT_SATELLITES,
}
# While one of these is set and ignored, the table's warning asks the director to clear it.
_PINS = {"first_prize", "last_prize", "min_first_prize"}


def ignored_by(mode: str) -> set[str]:
    return {name for name, modes in _READ_BY.items() if mode not in modes}


def not_shown(event: Tournament, mode: str) -> set[str]:
    """What a form leaves out for this way of paying. A pin that is set stays, to be cleared."""
    return {name for name in ignored_by(mode) if not (name in _PINS and getattr(event, name))}


def refuse_if_ignored(event: Tournament, changed: Collection[str]) -> None:
    """`event` already holds the new values, and the way of paying that they are for."""
    for name in sorted(ignored_by(event.payout_mode).intersection(changed)):
        if name not in _PINS or getattr(event, name):
            raise invalid(
                name, f"{_does_nothing(event, name)} Change how it pays on its Payouts page."
            )
    if "paid_percent" in changed and "paid_places" not in changed and event.paid_places:
        raise invalid(
            "paid_percent",
            "This event pays a fixed number of places, so the share of the field would change "
            "nothing. Clear the number of places paid to use it.",
        )


def ignored_at_creation(event: Tournament) -> list[str]:
    """A warning for each setting that a new event was given and will not use."""
    return [
        _does_nothing(event, name)
        for name in sorted(ignored_by(event.payout_mode) - {"weights", "grid"})
        if getattr(event, name) != SETTINGS[name].get_default()
    ]


def _does_nothing(event: Tournament, name: str) -> str:
    label = str(SETTINGS[name].verbose_name).capitalize()
    way = Mode(event.payout_mode).label.lower()
    return f"This event pays by {way}, so “{label}” has no effect on it."
