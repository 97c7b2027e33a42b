"""A level's game and stakes in words, for the screens, the voice and the sheets."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from tournaments.rules.blinds import BlindLevel
from tournaments.rules.games import games_in
from tournaments.rules.money import format_count
from tournaments.rules.stakes import (
    LIMIT_BLINDS,
    NO_LIMIT_BLINDS,
    STUD,
    Stakes,
    all_stakes,
    game_name,
    playing,
)
from tournaments.rules.words import labelled, later, tr, tr_count

KINDS = {
    LIMIT_BLINDS: later("Limit games"),
    STUD: later("Stud games"),
    NO_LIMIT_BLINDS: later("NL and PL"),
}
_ANTES = {"big_blind": later("BB ante"), "button": later("Button ante")}
_ANTES_SPOKEN = {
    "big_blind": later("The big blind pays an ante of {ante}."),
    "button": later("The button pays an ante of {ante}."),
}


def pair(low: int, high: int, locale: str) -> str:
    return f"{format_count(low, locale)} / {format_count(high, locale)}"


def ante_label(ante_from: str) -> str:
    return tr(_ANTES[ante_from]) if ante_from in _ANTES else tr("Ante")


def _posted(stakes: Stakes, locale: str) -> list[str]:
    """What is put in before the cards are dealt, each with its name."""
    parts = []
    if stakes.big_blind:
        parts.append(f"{tr('Blinds')} {pair(stakes.small_blind, stakes.big_blind, locale)}")
    if stakes.ante:
        parts.append(f"{ante_label(stakes.ante_from)} {format_count(stakes.ante, locale)}")
    if stakes.bring_in:
        parts.append(f"{tr('Bring-in')} {format_count(stakes.bring_in, locale)}")
    return parts


def on_screen(level: BlindLevel, event_game: str, turn: int, locale: str) -> dict[str, Any]:
    """What a clock shows. `blinds` is its large figure, which in a limit game is the limits.

    Until the floor steps through a mix, each table may be changing games at its own pace. The
    screens then name the mix and its first game, and show the stakes of all its games.
    """
    now = playing(level, event_game, turn)
    stakes, posted = now.stakes, _posted(now.stakes, locale)
    shown: dict[str, Any] = {"game": now.game.name, "ante": ""}
    if stakes.big_bet:
        shown |= {
            "limits": True,
            "blinds": pair(stakes.small_bet, stakes.big_bet, locale),
            "posted": " · ".join(posted),
            "big_bet": stakes.big_bet,
        }
    else:
        shown |= {
            "blinds": pair(stakes.small_blind, stakes.big_blind, locale),
            "big_blind": stakes.big_blind,
        }
        if stakes.ante_from in _ANTES:
            shown["posted"] = " · ".join(posted[1:])
        elif stakes.ante:
            shown["ante"] = format_count(stakes.ante, locale)
    if now.following:
        shown["next_game"] = now.following.name
        if not turn:
            shown |= {"game": game_name(level, event_game), "first_game": now.game.name}
    others = [one for one in all_stakes(level, event_game) if one != stakes]
    if others and not (turn and now.following):
        shown["other_games"] = "\n".join(_of_kind(level, one, locale, stakes) for one in others)
    return shown


def _of_kind(level: BlindLevel, stakes: Stakes, locale: str, beside: Stakes) -> str:
    """Leaves out limits that are already shown `beside` it."""
    parts = _posted(stakes, locale)
    if stakes.big_bet != beside.big_bet and stakes.big_bet:
        parts.append(f"{tr('Limits')} {pair(stakes.small_bet, stakes.big_bet, locale)}")
    parts = [part.replace(" ", "\xa0") for part in parts]  # A line breaks only between them.
    if stakes.kind == LIMIT_BLINDS and not level.no_limit_big_blind:
        return " · ".join(parts)  # There are no other blinds to tell them from.
    return labelled(tr(KINDS[stakes.kind]), " · ".join(parts)) if parts else ""


def in_schedule(level: BlindLevel, event_game: str, locale: str) -> dict[str, Any]:
    """A level as a list of them shows it: one figure, and then lines in smaller type."""
    first, *others = all_stakes(level, event_game)
    name = game_name(level, event_game)
    if others:
        lines = [_of_kind(level, one, locale, first) for one in (first, *others)]
    else:
        lines = [" · ".join(_posted(first, locale)[0 if first.big_bet else 1 :])]
    if first.big_bet:
        stakes = f"{tr('Limits')} {pair(first.small_bet, first.big_bet, locale)}"
    else:
        stakes = _posted(first, locale)[0]
    return {
        "own_game": "" if name == event_game else name,
        "stakes": stakes,
        "lines": list(filter(None, lines)),
    }


def is_plain(levels: Sequence[BlindLevel], event_game: str) -> bool:
    """Whether blinds and an ante say all that there is to say of every level."""
    return all(
        game_name(level, event_game) == event_game
        and level.ante_from not in _ANTES
        and [one.kind for one in all_stakes(level, event_game)] == [NO_LIMIT_BLINDS]
        for level in levels
        if not level.is_break
    )


def spoken_stakes(number: int, level: BlindLevel, event_game: str, turn: int) -> str:
    """In bare digits: a voice may read a grouping mark as a decimal one."""
    now = playing(level, event_game, turn)
    stakes = now.stakes
    if now.game.name == event_game and stakes.kind == NO_LIMIT_BLINDS:
        blinds = {"small": stakes.small_blind, "big": stakes.big_blind}
        said = [tr("Level {number}. The blinds are {small} and {big}.", number=number, **blinds)]
        return " ".join([*said, *_spoken(replace(stakes, big_blind=0))])
    said = [f"{tr('Level {number}', number=number)}."]
    if now.following and not turn:
        kinds = all_stakes(level, event_game)
        for one in kinds:
            said += [f"{tr(KINDS[one.kind])}."] if len(kinds) > 1 else []
            said += _spoken(one)
    else:
        said += [f"{now.game.name}."] if now.game.name != event_game else []
        said += _spoken(stakes)
    return " ".join(said)


def _spoken(stakes: Stakes) -> list[str]:
    said = []
    if stakes.big_blind:
        blinds = {"small": stakes.small_blind, "big": stakes.big_blind}
        said.append(tr("The blinds are {small} and {big}.", **blinds))
    if stakes.ante and stakes.ante_from in _ANTES_SPOKEN:
        said.append(tr(_ANTES_SPOKEN[stakes.ante_from], ante=stakes.ante))
    elif stakes.ante:
        said.append(tr("The ante is {ante}.", ante=stakes.ante))
    if stakes.bring_in:
        said.append(tr("The bring-in is {amount}.", amount=stakes.bring_in))
    if stakes.big_bet:
        limits = {"small": stakes.small_bet, "big": stakes.big_bet}
        said.append(tr("The limits are {small} and {big}.", **limits))
    return said


def game_rule(levels: Sequence[BlindLevel], event_game: str, hands: int | None) -> str:
    """What is played, for the house rules. It is "" if nobody has said."""
    names = list(dict.fromkeys(game_name(one, event_game) for one in levels if not one.is_break))
    said = []
    for name in filter(None, names):
        order = ", ".join(game.name for game in games_in(name))
        is_spelled_out = all(game.name in name for game in games_in(name))
        said.append(name if is_spelled_out else labelled(name, order))
    rule = "; ".join(said).rstrip(".") + "." if said else ""
    if len(names) > 1:
        rule += " " + tr("Each level shows its game.")
    if any(len(games_in(name)) > 1 for name in names):
        every = tr_count(
            "The game changes after {count} hand.",
            "The game changes every {count} hands.",
            hands or 0,
        )
        rule += " " + (every if hands else tr("The games are played in turn, in this order."))
    return rule.strip()
