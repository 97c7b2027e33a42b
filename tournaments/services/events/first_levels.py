"""The levels that an event has until its director changes them."""

from datetime import timedelta

from tournaments.models import Tournament
from tournaments.rules.blinds import PRESETS, BlindLevel, default_structure
from tournaments.rules.blinds_generator import USUAL_FIELD, fitted_levels
from tournaments.rules.chip_case import Night
from tournaments.rules.errors import invalid
from tournaments.services.entries.offers import SHARE_A_LIMIT, offers_of
from tournaments.services.floor.chip_case import HOME_FIELD
from tournaments.services.floor.finish_time import deadline_of
from tournaments.services.floor.levels import levels_of, store_levels

FITTED_TO = {
    *("starting_stack", "expected_players", "finish_by", "starts_at", "early_bonus_chips"),
    *("rebuy_chips", "max_rebuys", "addon_chips", "max_addons", "dealer_addon_chips"),
    *("max_reentries", "max_extras", "game"),
}
_PLAYERS_PER_REENTRY = 4
_SHORTEST_NIGHT = 30
_LARGEST_HOME_GAME = 20


def first_levels(event: Tournament, preset: str = "") -> list[BlindLevel]:
    """The preset, fitted to the players expected and the finish. With none, one to suit them."""
    if event.finish_by is not None and event.starts_at is None:
        raise invalid("starts_at", "Give the start too, so that the levels can fit the time.")
    return _fitted(event, extra_chips_of(event), preset)


def extra_chips_of(event: Tournament) -> int:
    """What an average player is taken to add to the starting stack: one of each thing on sale."""
    chips = event.dealer_addon_chips + event.early_bonus_chips
    extras = [offer.chips for offer in offers_of(event).values() if offer.kind in SHARE_A_LIMIT]
    chips += sum(sorted(extras, reverse=True)[: event.max_extras])
    if event.max_reentries != 0:
        chips += event.starting_stack // _PLAYERS_PER_REENTRY
    return chips


def expected_night(event: Tournament) -> Night:
    """The players and purchases that the levels and the chips should allow for."""
    players = event.entries.counted().filter(previous=None).count()
    if event.expected_players or players < 2:
        players = event.expected_players or event.capacity or HOME_FIELD
    addon_chips = event.addon_chips + event.dealer_addon_chips
    more_stacks = players * (extra_chips_of(event) - addon_chips) // event.starting_stack
    return Night(players, event.starting_stack, max(more_stacks, 0), addon_chips)


def refit_levels(was: Tournament, event: Tournament) -> None:
    """Refits the levels to changed settings, unless the director has edited the levels."""
    now = levels_of(event)
    suited_the_field = now == _fitted(was, extra_chips_of(was), "")
    # Levels for a finish time or a large field are the standard ones too. Only an event that was
    # made with the usual defaults goes from those to a home game's.
    if suited_the_field and (was.seats_as_usual or was.paid_as_usual):
        store_levels(event, _fitted(event, extra_chips_of(event), ""))
    # Release 1.1.0 fitted levels to the starting stacks alone.
    elif now == _fitted(was, extra_chips_of(was)) or now == _fitted(was, 0):
        store_levels(event, _fitted(event, extra_chips_of(event)))
    elif suited_the_field:
        store_levels(event, _fitted(event, extra_chips_of(event), ""))
    elif was.game != event.game:
        for preset in PRESETS:
            if now == _fitted(was, extra_chips_of(was), preset):
                store_levels(event, _fitted(event, extra_chips_of(event), preset))
                return


def minutes_allowed(event: Tournament) -> int | None:
    """From the start to the time by which it must finish, if both are given."""
    deadline = deadline_of(event.current_flight)
    if not (deadline and event.starts_at):
        return None
    return max((deadline - event.starts_at) // timedelta(minutes=1), _SHORTEST_NIGHT)


def _preset_to_suit(event: Tournament) -> str:
    players = event.expected_players or event.capacity or 0
    return "standard" if players > _LARGEST_HOME_GAME else "home"


def _fitted(event: Tournament, extra_chips: int, preset: str = "standard") -> list[BlindLevel]:
    preset = preset or _preset_to_suit(event)
    usual = default_structure(event.starting_stack, preset, event.chip_set, event.game)
    minutes = minutes_allowed(event)
    if minutes is None and event.expected_players is None:
        return usual
    players = event.expected_players or event.capacity or USUAL_FIELD
    return fitted_levels(
        event.starting_stack, players, minutes, event.chip_set, preset, extra_chips, event.game
    )
