"""The venue's chips, and what an event needs of them."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import takewhile
from math import gcd

from django.db import transaction

from tournaments.models import Tournament, Venue
from tournaments.rules.blinds import BlindLevel, level_numbers
from tournaments.rules.blinds_generator import forecast_finish
from tournaments.rules.chip_case import Chip, Night, check_case, plan_chips
from tournaments.rules.errors import RuleError
from tournaments.rules.stakes import with_bets
from tournaments.services.accounts.venue import change_venue
from tournaments.services.core.roles import Actor
from tournaments.services.core.row_locks import lock_events_and_seasons
from tournaments.services.core.shown import refuse_unless_as_shown

# A stack of fewer chips than this is too shallow for any levels to be made from them.
_FEWEST_CHIPS_IN_A_STACK = 20
USUAL_STACK = 10_000
HOME_FIELD = 10
# Stacks to try, in the smallest chip. With 200, the first level is 100 big blinds deep.
_STACKS_TO_TRY = (400, 200, 100)


def chips_of(venue: Venue) -> list[Chip]:
    return [Chip(*row) for row in venue.chips]


@transaction.atomic
def keep_chips(actor: Actor, chips: Sequence[Chip]) -> None:
    lock_events_and_seasons()
    refuse_unless_as_shown(actor)
    change_venue(actor, chips=[list(chip) for chip in check_case(chips)])


def chip_set_for(event: Tournament, venue: Venue) -> list[int]:
    """The values that a new event's levels are made for: those that the venue has counted."""
    values = [chip.value for chip in chips_of(venue) if chip.owned]
    if values and values[0] * _FEWEST_CHIPS_IN_A_STACK <= event.starting_stack:
        return values
    return []


def stack_to_suit(venue: Venue) -> int:
    """A starting stack that the venue's counted chips can deal to a table of ten, if any can."""
    chips = [chip for chip in chips_of(venue) if chip.owned]
    if not chips:
        return USUAL_STACK
    stacks = [chips[0].value * count for count in _STACKS_TO_TRY]
    if stacks[1] <= USUAL_STACK:
        stacks.insert(0, USUAL_STACK)
    shortfalls = {}
    for stack in stacks:
        with suppress(RuleError):  # The case cannot deal this stack at all.
            shortfalls[stack] = len(plan_chips(chips, Night(HOME_FIELD, stack)).shortfalls)
    return min(shortfalls, key=shortfalls.__getitem__, default=USUAL_STACK)


def under_levels(night: Night, levels: Sequence[BlindLevel], game: str) -> Night:
    """The night with what these levels ask of the chips."""
    levels = with_bets(levels, game)
    return replace(
        night,
        first_bets=first_bets(levels),
        colour_up=last_colour_up(levels, night.total_chips),
        is_limit=any(level.big_bet for level in levels),
    )


def first_bets(levels: Sequence[BlindLevel]) -> int:
    """The largest amount that divides every bet before the first colour-up."""
    early = takewhile(lambda level: not level.colour_up, levels)
    return gcd(*(bet for level in early for bet in level.amounts))


def last_colour_up(levels: Sequence[BlindLevel], total_chips: int) -> int:
    """The largest chip that leaves play before the likely finish, or 0."""
    finish = forecast_finish(levels, total_chips).likely
    rows = zip(levels, level_numbers(levels), strict=True)
    return max((row.colour_up for row, at in rows if not finish or at < finish.level), default=0)
