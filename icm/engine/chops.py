"""Ways to split the remaining prizes. Money is in whole minor units."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import pairwise

from icm.engine import checks
from icm.engine.harville import equity
from icm.engine.rounding import round_shares
from tournaments.rules.errors import invalid
from tournaments.rules.money import share_evenly
from tournaments.rules.words import later, tr

ShowMoney = Callable[[int], str]


@dataclass(frozen=True)
class Chop:
    amounts: list[int]
    warnings: list[str]
    split: list[int]  # the prizes that were shared out, after the money left to play for


def chop(
    stacks: Iterable[checks.Number],
    prizes: Iterable[int],
    method: str = "icm",
    left_to_play_for: int = 0,
    unit: int = 1,
    *,
    amounts: Iterable[int] | None = None,
    names: Sequence[str] = (),
    show: ShowMoney = str,
) -> Chop:
    """A deal whose amounts and money left to play for equal the remaining prizes exactly.

    `amounts` are for the `custom` method. `names` and `show` only word the messages.

    >>> chop([80, 10, 10], [500, 300, 200], "chip_capped").amounts
    [500, 250, 250]
    """
    if method not in METHODS:
        raise invalid("method", f"“{method}” is not a method. Use one of: {', '.join(METHODS)}.")
    chips = checks.check_stacks(stacks).tolist()
    ladder = checks.whole_prizes(prizes, len(chips))
    unit = checks.check_unit(unit)
    split = take_off_the_top(ladder, left_to_play_for, show)
    warnings = []
    if method == "custom":
        agreed = _custom(amounts, split, show)
    elif amounts is not None:
        raise invalid("amounts", f"Amounts go with the custom method; {method} works out its own.")
    else:
        shares = _SHARES[method](chips, split)
        cap = max(split) if method == "chip_capped" else None
        agreed = round_shares(shares, chips, sum(split), unit, min(split), cap)
        if unit > 1 and _a_shorter_stack_gets_more(chips, agreed):
            warnings = [
                tr(
                    "Rounding to {unit} gives a shorter stack more than a larger one. "
                    "A finer unit is fairer.",
                    unit=show(unit),
                )
            ]
    return Chop(agreed, _warnings(agreed, ladder, split, names, show) + warnings, split)


def _a_shorter_stack_gets_more(chips: list[float], amounts: list[int]) -> bool:
    by_chips = [amount for _, amount in sorted(zip(chips, amounts, strict=True))]
    return by_chips != sorted(amounts)


def take_off_the_top(ladder: list[int], left_to_play_for: int, show: ShowMoney = str) -> list[int]:
    """Lower the highest prize until it meets the next, then both alike, and so on.

    >>> take_off_the_top([500, 300, 200], 240)
    [280, 280, 200]
    """
    left = checks.whole_amount(left_to_play_for, "left_to_play_for", "The money left to play for")
    most = most_left_to_play_for(ladder)
    if left > most:
        raise invalid(
            "left_to_play_for",
            tr(
                "At most {most} can be left to play for: {left} would take a prize "
                "under the lowest, {lowest}.",
                most=show(most),
                left=show(left),
                lowest=show(min(ladder)),
            ),
        )
    highest = sorted(range(len(ladder)), key=lambda place: -ladder[place])
    count, kept = 1, ladder[highest[0]] - left
    while count < len(ladder) and kept < count * ladder[highest[count]]:
        kept += ladder[highest[count]]
        count += 1
    split = list(ladder)
    for place, prize in zip(highest, share_evenly(kept, count), strict=False):
        split[place] = prize
    return split


def most_left_to_play_for(ladder: Sequence[int]) -> int:
    return sum(ladder) - min(ladder) * len(ladder)


def _by_icm(chips: list[float], split: list[int]) -> list[Fraction]:
    floor, contested = min(split), most_left_to_play_for(split)
    if not contested:
        return _evenly(chips, split)
    won = [Fraction(share) for share in equity(chips, [prize - floor for prize in split])]
    # A float cannot hold every minor unit of a vast pool, and the shares must add up exactly.
    exactly = Fraction(contested) / sum(won)
    noise = min(contested * 1e-14, 0.25 / len(chips))
    shares = [floor + share * exactly for share in won]
    return [Fraction(round(s)) if abs(s - round(s)) < noise else s for s in shares]


def _by_chips(chips: list[float], split: list[int]) -> list[Fraction]:
    floor = min(split)
    rate = Fraction(most_left_to_play_for(split)) / sum(map(Fraction, chips))
    return [floor + rate * Fraction(stack) for stack in chips]


def _by_chips_capped(chips: list[float], split: list[int]) -> list[Fraction]:
    floor, room = min(split), max(split) - min(split)
    money, chips_left = Fraction(most_left_to_play_for(split)), sum(map(Fraction, chips))
    shares = [Fraction(floor)] * len(chips)
    # Largest first: what a capped player cannot take stays in the pot for those after.
    for done, player in enumerate(sorted(range(len(chips)), key=lambda one: -chips[one])):
        stack = Fraction(chips[player])
        due = money * stack / chips_left if chips_left else money / (len(chips) - done)
        taken = min(due, Fraction(room))
        shares[player] += taken
        money -= taken
        chips_left -= stack
    return shares


def _evenly(chips: list[float], split: list[int]) -> list[Fraction]:
    return [Fraction(sum(split), len(chips))] * len(chips)


_SHARES = {"icm": _by_icm, "chip": _by_chips, "chip_capped": _by_chips_capped, "even": _evenly}
FORMULAS = tuple(_SHARES)
METHODS = (*FORMULAS, "custom")


def _custom(amounts: Iterable[int] | None, split: list[int], show: ShowMoney) -> list[int]:
    agreed = [] if amounts is None else checks.whole_amounts(amounts, "amounts", "Amount")
    if len(agreed) != len(split):
        raise invalid(
            "amounts", f"A custom deal needs one amount a player: {len(split)}, not {len(agreed)}."
        )
    if gap := sum(split) - sum(agreed):
        fault = f"{show(gap)} is still unassigned" if gap > 0 else f"{show(-gap)} too much"
        raise invalid(
            "amounts",
            f"The amounts add up to {show(sum(agreed))}, but there is {show(sum(split))} "
            f"to share: {fault}.",
        )
    return agreed


def _warnings(
    amounts: list[int], ladder: list[int], split: list[int], names: Sequence[str], show: ShowMoney
) -> list[str]:
    warnings = []
    rises = [place for place, (above, own) in enumerate(pairwise(ladder), 2) if own > above]
    if rises:
        warnings.append(
            tr(
                "The prizes rise: place {place} pays more than place {above}. "
                "They are used in the order given.",
                place=rises[0],
                above=rises[0] - 1,
            )
        )
    first, top, lowest = max(ladder), max(split), min(ladder)
    for player, amount in enumerate(amounts):
        if amount > first:
            limit, fault = first, later("{name} gets {amount}, more than first prize ({limit}).")
        elif amount > top:
            limit = top
            fault = later(
                "{name} gets {amount}, more than first prize after the money left to play for "
                "({limit})."
            )
        elif amount < lowest:
            limit = lowest
            fault = later(
                "{name} gets {amount}, less than the {limit} that they have already locked up."
            )
        else:
            continue
        name = names[player] if names else tr("Player {number}", number=player + 1)
        warnings.append(tr(fault, name=name, amount=show(amount), limit=show(limit)))
    return warnings
