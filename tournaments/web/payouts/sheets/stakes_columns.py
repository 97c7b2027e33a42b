"""The structure sheet's columns for limit games, stud and mixes."""

from collections.abc import Sequence

from tournaments.rules.blinds import BlindLevel
from tournaments.rules.money import format_count
from tournaments.rules.stakes import NO_LIMIT_BLINDS, STUD, Stakes, all_stakes, game_name
from tournaments.rules.words import tr
from tournaments.web.core.stakes_words import ante_label, pair

# A column is known by where it stands and by its title.
Key = tuple[int, str]


def stakes_columns(
    levels: Sequence[BlindLevel], event_game: str, locale: str
) -> tuple[list[str], dict[BlindLevel, list[str]]]:
    """The titles of the columns that some level uses, and each level's cells."""
    played = [level for level in levels if not level.is_break]
    # Where a level has several kinds of stakes, each title must say which games it is for.
    mixed = any(len(all_stakes(level, event_game)) > 1 for level in played)
    names_games = any(game_name(level, event_game) != event_game for level in played)
    has_no_limit = any(level.no_limit_big_blind for level in played)
    filled: dict[BlindLevel, dict[Key, str]] = {}
    for level in played:
        filled[level] = {(0, tr("Game")): game_name(level, event_game)} if names_games else {}
        for stakes in all_stakes(level, event_game):
            filled[level] |= _cells(stakes, mixed, has_no_limit, locale)
    keys = sorted({key for cells in filled.values() for key in cells})
    rows = {level: [cells.get(key, "–") for key in keys] for level, cells in filled.items()}
    return [title for _, title in keys], rows


def _cells(stakes: Stakes, mixed: bool, has_no_limit: bool, locale: str) -> dict[Key, str]:
    group, at = "", 1
    if mixed and stakes.kind == NO_LIMIT_BLINDS:
        group, at = tr("NL and PL") + "\n", 8
    elif mixed and stakes.kind == STUD:
        group, at = tr("Stud") + "\n", 4
    elif mixed and has_no_limit:
        group = tr("Limit games") + "\n"
    cells = {}
    if stakes.big_blind:
        cells[at, group + tr("Blinds")] = pair(stakes.small_blind, stakes.big_blind, locale)
    if stakes.ante:
        cells[at + 1, group + ante_label(stakes.ante_from)] = format_count(stakes.ante, locale)
    if stakes.bring_in:
        cells[at + 2, group + tr("Bring-in")] = format_count(stakes.bring_in, locale)
    if stakes.big_bet:
        cells[7, tr("Limits")] = pair(stakes.small_bet, stakes.big_bet, locale)
    return cells
