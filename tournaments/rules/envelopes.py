"""The amounts in a mystery bounty pool's envelopes."""

from collections.abc import Sequence

from tournaments.rules.money import share_evenly

# With these, the top 7 of 949 envelopes hold 55%, as they did at the 2024 WSOP.
_SHARED_EVENLY = 0.35
_STEEPNESS = 1.7


def usual_envelopes(pool: int, count: int, unit: int) -> list[int]:
    """The usual amounts: round numbers that add up to the pool, largest first.

    >>> usual_envelopes(1500, 6, 1)
    [670, 260, 180, 140, 130, 120]
    """
    if count < 1:
        return []
    weights = [rank**-_STEEPNESS for rank in range(1, count + 1)]
    steep = pool * (1 - _SHARED_EVENLY) / sum(weights)
    amounts, meant, given = [], 0.0, 0
    for weight in weights[:-1]:
        # What rounding takes from one envelope goes to the next.
        meant += pool * _SHARED_EVENLY / count + steep * weight
        amounts.append(_rounded_down(int(meant) - given, unit))
        given += amounts[-1]
    return sorted([*amounts, pool - given], reverse=True)


def fit_envelopes(typed: Sequence[int], pool: int, count: int) -> list[int] | None:
    """The typed amounts, if they make the pool. With fewer players, the smallest are joined.

    >>> fit_envelopes([600, 300, 100, 100], 1100, 3)
    [600, 300, 200]
    """
    if sum(typed) != pool or not 0 < count <= len(typed):
        return None
    amounts = sorted(typed, reverse=True)
    kept, spare = amounts[:count], amounts[count:]
    ways = min(len(spare), count)
    for back, part in enumerate(share_evenly(sum(spare), ways) if ways else (), 1):
        kept[-back] += part
    return sorted(kept, reverse=True)


def _rounded_down(amount: int, unit: int) -> int:
    """Rounds down to two significant figures, or to the event's unit if that is coarser."""
    step = 10 ** max(len(str(amount)) - 2, 0)
    if step < unit <= amount:
        step = unit
    return amount - amount % step
