"""The arithmetic of a milestone satellite."""

from tournaments.rules.limits import MAX_CHIPS


def suggested_target(seat_value: int, to_pool: int, starting_stack: int) -> int | None:
    """The chips that one seat's worth of entries bring. `to_pool` is one entry's part.

    It is rounded down to two figures, so the chips in play can always make up every seat's target.
    There is no suggestion for a freeroll, or for a seat that one entry pays for.

    >>> suggested_target(500, 100, 10_000), suggested_target(1_100, 90, 20_000)
    (50000, 240000)
    """
    if to_pool <= 0:
        return None
    chips = min(starting_stack * seat_value // to_pool, MAX_CHIPS)
    chips -= chips % 10 ** max(len(str(chips)) - 2, 0)
    return chips if chips > starting_stack else None
