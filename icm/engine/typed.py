"""The calculator's input as people type it, on its page and on the command line."""

import re
from collections.abc import Callable, Mapping, Sequence
from decimal import Decimal
from typing import TypeVar

from icm.engine.analysis import Analysis, Terms
from icm.engine.calls import AllIn, all_in
from icm.engine.stack_lines import split_players
from tournaments.rules import parsing
from tournaments.rules.errors import RuleError, invalid
from tournaments.rules.limits import MAX_CHIPS, MAX_PLACES
from tournaments.rules.money import check_currency, percent_of
from tournaments.rules.payouts.typed import split_by_place
from tournaments.rules.words import tr

Typed = Mapping[str, str]
Value = TypeVar("Value")


def read_analysis(typed: Typed, locale: str, most_players: int) -> Analysis:
    currency = check_currency(typed.get("currency") or "USD")
    most = _most_prizes(most_players)
    players = split_players(typed.get("stacks", ""), locale, most_players)
    shares = split_by_place(typed.get("percentages", ""), locale, "percentages", most=most)
    prizes = _amounts(typed, "prizes", tr("Prize"), currency, locale, most)
    stacks = _each(
        [text for _, text in players], "stacks", tr("Stack"), lambda t: _stack(t, locale)
    )
    percentages = _each(
        shares, "percentages", tr("Percentage"), lambda text: parsing.parse_percent(text, locale)
    )
    ladder = ladder_of(prizes, _amount(typed, "pool", currency, locale), percentages)
    return Analysis(stacks, ladder, [name for name, _ in players], currency, locale)


def read_terms(typed: Typed, currency: str, locale: str) -> Terms:
    unit = _amount(typed, "rounding_unit", currency, locale)
    return Terms(
        method=typed.get("method") or "icm",
        left_to_play_for=_amount(typed, "left_to_play_for", currency, locale) or 0,
        unit=1 if unit is None else unit,
        amounts=_amounts(typed, "amounts", "Amount", currency, locale, MAX_PLACES) or None,
    )


def read_call(typed: Typed, analysis: Analysis) -> AllIn | None:
    """The all-in to weigh up, or None until both players, numbered from 1, are chosen."""
    if not typed.get("caller") or not typed.get("shover"):
        return None
    seats = []
    for field in ("caller", "shover"):
        if not re.fullmatch(r"[0-9]{1,6}", typed[field]):
            raise invalid(field, tr("Choose a player from 1 to {last}.", last=len(analysis.stacks)))
        seats.append(int(typed[field]) - 1)
    pot = [_stack(typed.get(name) or "0", analysis.locale, name) for name in ("posted", "dead")]
    return all_in(analysis.stacks, analysis.prizes, seats[0], seats[1], *pot)


def check_length(field: str, length: int, most_players: int) -> None:
    most = most_players if field == "stacks" else _most_prizes(most_players)
    if length > most:
        raise invalid(field, f"There are {length:,} {field}; the most here is {most:,}.")


def ladder_of(prizes: Sequence[int], pool: int | None, percentages: Sequence[Decimal]) -> list[int]:
    """Prize amounts, or a pool shared by percentages with the odd money on first place."""
    if prizes and (pool is not None or percentages):
        raise invalid(
            "prizes", tr("Give either prize amounts or a pool with percentages, not both.")
        )
    if not prizes:
        if pool is None and not percentages:
            raise invalid("prizes", tr("Enter the prizes, or a pool and its percentages."))
        if not pool:
            raise invalid("pool", tr("Enter the pool that the percentages share."))
        if sum(percentages) != 100:
            raise invalid(
                "percentages", tr("The percentages add up to {sum}, not 100.", sum=sum(percentages))
            )
        lower = [percent_of(pool, percent) for percent in percentages[1:]]
        prizes = [pool - sum(lower), *lower]
    return list(prizes)


def _most_prizes(most_players: int) -> int:
    """The most prizes accepted. A whole payout table may be given for a few players."""
    return min(5 * most_players, MAX_PLACES)


def _each(words: list[str], field: str, noun: str, parse: Callable[[str], Value]) -> list[Value]:
    values = []
    for position, word in enumerate(words, 1):
        try:
            values.append(parse(word))
        except RuleError as error:
            raise invalid(field, f"{noun} {position}: {error.detail}") from None
    return values


def _stack(text: str, locale: str, field: str = "stacks") -> float:
    try:
        return parsing.parse_chips(text, locale, field)
    except RuleError:
        # Stacks may also be counted in big blinds, which need not be whole.
        blinds = parsing.parse_number(text, locale, field)
        if 0 < blinds < MAX_CHIPS:
            return float(blinds)
        raise


def _amount(typed: Typed, field: str, currency: str, locale: str) -> int | None:
    text = typed.get(field, "").strip()
    return parsing.parse_amount(text, currency, locale, field) if text else None


def _amounts(
    typed: Typed, field: str, noun: str, currency: str, locale: str, most: int
) -> list[int]:
    words = split_by_place(typed.get(field, ""), locale, field, most=most)
    return _each(words, field, noun, lambda text: parsing.parse_amount(text, currency, locale))
