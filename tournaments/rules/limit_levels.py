"""Turning no-limit levels into levels of the same size for limit games, stud and their mixes."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from tournaments.rules.games import LIMIT, games_in
from tournaments.rules.limits import MAX_CHIPS

if TYPE_CHECKING:
    from tournaments.rules.blinds import BlindLevel

# A limit game is taken to move chips as fast as no-limit does with a big blind of a quarter of
# the big bet. Mixed games are commonly set so, to make each of their games count alike.
BIG_BLINDS_IN_A_BIG_BET = 4
# These are shares of the small bet.
_STUD_ANTE, _BRING_IN = 1 / 5, 1 / 3


def for_game(levels: Sequence[BlindLevel], game: str, chips: Sequence[int]) -> list[BlindLevel]:
    """`levels` are payable in `chips`, smallest first, and so are the levels that come back."""
    games = games_in(game)
    if not any(one.betting == LIMIT for one in games):
        return list(levels)
    has_stud = any(one.is_stud for one in games)
    has_blinds = not all(one.is_stud for one in games)
    has_no_limit = any(one.betting not in ("", LIMIT) for one in games)
    made: list[BlindLevel] = []
    ante = bring_in = 0
    for level in levels:
        if level.is_break:
            chips = [chip for chip in chips if chip > level.colour_up] or chips[-1:]
            made.append(level)
            continue
        big_bet = min(level.big_blind * BIG_BLINDS_IN_A_BIG_BET, MAX_CHIPS)
        if made and big_bet == MAX_CHIPS:
            break
        small_bet = big_bet // 2
        if has_stud:
            ante = _payable(small_bet * _STUD_ANTE, chips, at_least=ante)
            bring_in = _payable(small_bet * _BRING_IN, chips, at_least=max(bring_in, ante))
        limit = replace(
            level,
            small_blind=small_bet // 2 if has_blinds else 0,
            big_blind=small_bet if has_blinds else 0,
            ante=ante,
            bring_in=bring_in,
            small_bet=small_bet,
            big_bet=big_bet,
        )
        if has_no_limit:
            limit = replace(
                limit,
                no_limit_small_blind=level.small_blind,
                no_limit_big_blind=level.big_blind,
                no_limit_ante=level.ante,
                ante_from="big_blind" if level.ante else "",
            )
        made.append(limit)
    return made[:-1] if made[-1].is_break else made


def _payable(target: float, chips: Sequence[int], at_least: int) -> int:
    """The amount nearest `target` that is a few chips of one value, since it is posted often."""
    chip = max((chip for chip in chips if 1.5 * chip <= target), default=chips[0])
    return chip * max(round(target / chip), -(-at_least // chip), 1)
