"""Settings that would have no effect on an event.

A payout setting that the chosen way of paying ignores is not shown, and cannot be changed.
"""

from collections.abc import Collection

from tournaments.models import Tournament
from tournaments.models.prices import EXTRA_NAMES
from tournaments.rules.errors import invalid
from tournaments.services.events.event_rules import SETTINGS, Mode

_ALL_BUT_SATELLITES = set(Mode) - {Mode.SATELLITE}
# The ways of paying that read each setting. The rounding unit is not here, since deals, saves and
# envelopes use it however the event pays.
_READ_BY = {
    "paid_places": {Mode.CURVE},
    "paid_percent": {Mode.CURVE},
    "paid_round_down": {Mode.CURVE},
    "curve": {Mode.CURVE},
    "pay_every_bag": _ALL_BUT_SATELLITES,
    "paid_of_players": {Mode.CURVE, Mode.GRID},
    "first_prize": {Mode.CURVE, Mode.WEIGHTS},
    "last_prize": {Mode.CURVE, Mode.WEIGHTS},
    "weights": {Mode.WEIGHTS},
    "grid": {Mode.GRID},
    "min_cash_multiple": _ALL_BUT_SATELLITES,
    "min_first_prize": _ALL_BUT_SATELLITES,
}
# These settings pin a prize. While one is set but ignored, the payout table's warning asks the
# director to clear it, so clearing it is allowed.
_PINS = {"first_prize", "last_prize", "min_first_prize"}


def ignored_by(mode: str) -> set[str]:
    return {name for name, modes in _READ_BY.items() if mode not in modes}


def not_shown(event: Tournament, mode: str) -> set[str]:
    """The settings that a form hides for this way of paying. A set pin stays, to be cleared."""
    return {name for name in ignored_by(mode) if not (name in _PINS and getattr(event, name))}


def refuse_if_ignored(event: Tournament, changed: Collection[str]) -> None:
    """Refuses a change to an ignored setting. `event` must already hold the new values."""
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


def prices_out_of_reach(event: Tournament) -> list[str]:
    """A warning for each later price that begins past the number of purchases allowed."""
    warnings = []
    for row in event.price_list:
        limits = (event.max_rebuys if row.kind == "rebuy" else event.max_addons, event.max_extras)
        if any(limit is not None and max(limit, 1) < row.from_purchase for limit in limits):
            size = f"the {EXTRA_NAMES[row.kind]} that begins with purchase {row.from_purchase}"
            warnings.append(f"Nobody can buy {size}. Raise the limit, or remove that size.")
    return warnings


def _does_nothing(event: Tournament, name: str) -> str:
    label = str(SETTINGS[name].verbose_name).capitalize()
    way = Mode(event.payout_mode).label.lower()
    return f"This event pays by {way}, so “{label}” has no effect on it."
