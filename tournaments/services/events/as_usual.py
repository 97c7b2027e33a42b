"""The two settings that follow the field until somebody chooses them.

Each has a flag that says it was left as usual. Giving the setting clears its flag, and setting
the flag puts the usual value back. Events from before the flags have them cleared.
"""

from collections.abc import Mapping
from typing import Any

from tournaments.models import Tournament
from tournaments.rules.games import MAX_GAME, usual_seats
from tournaments.rules.payouts.plan import USUAL_SHARE

USUAL_FLAGS = {"paid_percent": "paid_as_usual", "seats_per_table": "seats_as_usual"}


def implied_by_usual(event: Tournament, given: Mapping[str, Any]) -> dict[str, Any]:
    game = str(given.get("game", event.game))[:MAX_GAME]
    usual = {"paid_percent": USUAL_SHARE, "seats_per_table": usual_seats(game)}
    implied: dict[str, Any] = {}
    for name, flag in USUAL_FLAGS.items():
        was_usual = getattr(event, flag)
        switched_on = bool(event.pk and not was_usual and given.get(flag))
        if switched_on and given.get(name, getattr(event, name)) == getattr(event, name):
            implied[name] = usual[name]
        elif name in given:
            implied[flag] = bool(given.get(flag)) and given[name] == usual[name]
    ignores_share = event.payout_mode != Tournament.PayoutMode.CURVE
    if ignores_share and given.get("paid_percent") == event.paid_percent:
        # A share that is sent back to an event which ignores it chooses nothing.
        implied.pop("paid_as_usual", None)
    return implied
