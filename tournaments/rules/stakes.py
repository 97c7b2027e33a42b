"""Which of a level's amounts apply to the game in play, and which cannot go together."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from tournaments.rules.games import (
    ANTE_FROM,
    BETTING,
    LIMIT,
    MAX_GAME,
    UNNAMED_MIX,
    USUAL_GAME,
    Game,
    games_in,
    name_of_mix,
    with_betting,
)

if TYPE_CHECKING:
    from tournaments.rules.blinds import BlindLevel

# The three kinds of stakes. Limit flop and draw games have blinds, whereas stud has a bring-in.
LIMIT_BLINDS, STUD, NO_LIMIT_BLINDS = "limit", "stud", "no_limit"
_HOLDEM = re.compile(r"(?i)hold\W*em\W*$|^nlt?he?$")


@dataclass(frozen=True)
class Stakes:
    """What is posted and bet in one game. Pot-limit has the same kind of stakes as no-limit."""

    kind: str
    small_blind: int = 0
    big_blind: int = 0
    ante: int = 0
    ante_from: str = ""
    bring_in: int = 0
    small_bet: int = 0
    big_bet: int = 0


@dataclass(frozen=True)
class Playing:
    """A level at one turn of its mix. With one game, every turn is the same."""

    game: Game
    stakes: Stakes
    following: Game | None  # None unless the games change within the level


def game_name(level: BlindLevel, event_game: str) -> str:
    """The level's game or mix. It never names the event's if the level's amounts rule that out."""
    games = games_in(level.game or event_game)
    game = games[0]
    if len(games) > 1 and level.big_blind:
        return level.game or event_game
    if level.game:
        return with_betting(game, level.betting).name
    if not level.big_blind:
        return event_game if all(one.is_stud for one in games) else "Stud"
    if (level.bring_in or level.no_limit_big_blind) and game.family:
        return UNNAMED_MIX
    is_limit = level.big_bet and game.family
    return with_betting(game, level.betting or (LIMIT if is_limit else "")).name


def playing(level: BlindLevel, event_game: str, turn: int = 0) -> Playing:
    games = games_in(game_name(level, event_game))
    game = games[turn % len(games)]
    following = games[(turn + 1) % len(games)] if len(games) > 1 else None
    return Playing(game, _stakes(level, _kind(level, game), games), following)


def all_stakes(level: BlindLevel, event_game: str) -> list[Stakes]:
    """One for each kind of game that the level plays."""
    games = games_in(game_name(level, event_game))
    kinds = {_kind(level, game) for game in games}
    if not games[0].family:  # A name such as "Dealer's Choice" leaves it to the amounts.
        kinds |= {STUD} if level.bring_in else set()
        kinds |= {NO_LIMIT_BLINDS} if level.no_limit_big_blind else set()
    in_order = [kind for kind in (LIMIT_BLINDS, STUD, NO_LIMIT_BLINDS) if kind in kinds]
    return [_stakes(level, kind, games) for kind in in_order]


def _kind(level: BlindLevel, game: Game) -> str:
    if game.is_stud or not level.big_blind:
        return STUD
    betting = game.betting or level.betting
    is_limit = betting == LIMIT if betting else bool(level.big_bet)
    return LIMIT_BLINDS if is_limit else NO_LIMIT_BLINDS


def _stakes(level: BlindLevel, kind: str, games: Sequence[Game]) -> Stakes:
    if kind == NO_LIMIT_BLINDS and level.no_limit_big_blind:
        blinds = (level.no_limit_small_blind, level.no_limit_big_blind)
        return Stakes(kind, *blinds, level.no_limit_ante, level.ante_from)
    # Where the bets are not given, the small bet is the big blind, as the rules of limit have it.
    small_bet, big_bet = level.small_bet or level.big_blind, level.big_bet or 2 * level.big_blind
    ante_from = "" if level.no_limit_ante else level.ante_from
    if kind == STUD:
        return Stakes(kind, 0, 0, level.ante, ante_from, level.bring_in, small_bet, big_bet)
    # In a mix with stud, the ante is stud's alone.
    has_stud = level.bring_in or any(game.is_stud for game in games)
    posted = Stakes(kind, level.small_blind, level.big_blind, 0 if has_stud else level.ante)
    if kind == LIMIT_BLINDS:
        posted = replace(posted, small_bet=small_bet, big_bet=big_bet)
    return replace(posted, ante_from=ante_from)


def with_bets(levels: Sequence[BlindLevel], event_game: str) -> list[BlindLevel]:
    """The levels with their limits written out, so that a forecast knows them to be limit."""

    def written_out(level: BlindLevel) -> BlindLevel:
        if level.is_break or level.big_bet:
            return level
        stakes = all_stakes(level, event_game)[0]
        return replace(level, small_bet=stakes.small_bet, big_bet=stakes.big_bet)

    return [written_out(level) for level in levels]


def under_one_game(levels: Sequence[BlindLevel], event_game: str) -> tuple[list[BlindLevel], str]:
    """Imported levels, and the game that their event should have. They repeat it only if needed."""
    names = list(dict.fromkeys(game_name(one, event_game) for one in levels if not one.is_break))
    if len(names) == 1:
        # "NLH" in a file is no reason to rename "No-Limit Hold'em".
        old, new = (games_in(name) for name in (event_game, names[0]))
        is_usual = event_game == USUAL_GAME and len(new) == 1 and _HOLDEM.search(new[0].name)
        is_same = is_usual and new[0].betting in ("", old[0].betting)
        return [replace(one, game="") for one in levels], event_game if is_same else names[0]
    all_named = all(level.game or level.is_break for level in levels)
    if len(games_in(event_game)) > 1 or not all_named:
        return list(levels), event_game
    mix = name_of_mix([game for name in names for game in games_in(name)])
    return list(levels), mix if len(mix) <= MAX_GAME else UNNAMED_MIX


def lacks_bring_in(level: BlindLevel, event_game: str) -> bool:
    stakes = [] if level.is_break else all_stakes(level, event_game)
    return any(one.kind == STUD and not one.bring_in for one in stakes)


def fault_in_stakes(level: BlindLevel, event_game: str) -> str:
    """What is impossible about a level of play, or "". An empty `event_game` allows any game."""
    if level.betting not in ("", *BETTING):
        return "the betting must be no_limit, pot_limit or limit"
    if level.ante_from not in ("", *ANTE_FROM):
        return "the ante must come from big_blind, button or everyone"
    return _fault_in_game(level, event_game) or _fault_in_amounts(level)


def _fault_in_game(level: BlindLevel, event_game: str) -> str:
    name = level.game or event_game
    games = games_in(name)
    stud = [game.is_stud for game in games]
    has_blinds = level.small_blind or level.big_blind
    has_limits = level.small_bet or level.big_bet or level.bring_in
    if level.game or len(games) > 1:
        for game in games:
            if level.betting and game.betting not in ("", level.betting):
                said, given = (BETTING[one].lower() for one in (game.betting, level.betting))
                return f"{game.name} is a {said} game, so its betting cannot be {given}"
    if level.betting not in ("", LIMIT) and has_limits:
        return f"{BETTING[level.betting].lower()} betting has no bring-in, small bet or big bet"
    if level.game and has_limits and all(game.betting not in ("", LIMIT) for game in games):
        return f"{name} has no bring-in, small bet or big bet"
    if all(stud) and has_blinds:
        return f"{name} has no blinds. Give its ante, bring-in and limits"
    if games[0].family and not any(stud) and level.bring_in and (level.game or has_blinds):
        return f"{name} has no bring-in. If stud is played too, name the mix as the game"
    needs_blinds = games[0].family and not all(stud) and (level.game or not level.bring_in)
    if not level.big_blind and (needs_blinds or level.small_blind or not has_limits):
        return "the limits are missing" if all(stud) else "the big blind is missing"
    no_limit = level.no_limit_small_blind or level.no_limit_big_blind or level.no_limit_ante
    mixes_both = len(games) > 1 and any(game.betting != LIMIT for game in games)
    if no_limit and not (level.big_bet and (mixes_both or not games[0].family)):
        return "separate no-limit blinds are only for a mix of limit and no-limit games"
    is_stud_ante = (any(stud) or level.bring_in or not has_blinds) and not level.no_limit_ante
    if level.ante_from == "big_blind" and level.ante and is_stud_ante:
        return "stud has no big blind to pay the ante"
    return ""


def _fault_in_amounts(level: BlindLevel) -> str:
    if (level.small_bet or level.big_bet or level.bring_in) and not (
        level.small_bet and level.big_bet
    ):
        return f"the {'big' if level.small_bet else 'small'} bet is missing"
    if (level.no_limit_small_blind or level.no_limit_ante) and not level.no_limit_big_blind:
        return "the no-limit big blind is missing"
    in_order = [
        ("small blind", level.small_blind, "big", level.big_blind),
        ("no-limit small blind", level.no_limit_small_blind, "big", level.no_limit_big_blind),
    ]
    if level.big_bet:
        in_order += [
            ("small bet", level.small_bet, "big", level.big_bet),
            ("bring-in", level.bring_in, "small bet", level.small_bet),
            ("big blind", level.big_blind, "small bet", level.small_bet),
        ]
    for lower_name, lower, higher_name, higher in in_order:
        if lower > higher:
            return f"the {lower_name}, {lower:,}, is above the {higher_name}, {higher:,}"
    return ""
