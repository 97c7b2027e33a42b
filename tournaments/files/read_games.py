"""The games, limits and bring-ins of a structure, and levels that take a row for each game."""

import re
from dataclasses import replace
from functools import partial
from typing import Any

from tournaments.files.blind_cells import PAIR, parse_blinds
from tournaments.files.blind_lengths import Found
from tournaments.files.columns import NOTHING, Columns
from tournaments.files.headers import plain
from tournaments.files.worksheet import Row
from tournaments.rules.blinds import AMOUNTS, BlindLevel
from tournaments.rules.errors import RuleError, invalid
from tournaments.rules.games import (
    ANTE_FROM,
    BETTING,
    LIMIT,
    MAX_GAME,
    Game,
    games_in,
    limit_game_named_in,
    mix_named_in,
    name_of_mix,
    spelled_out,
)
from tournaments.rules.parsing import parse_chips, quoted

LIMIT_FIELDS = ("limits", "small_bet", "big_bet", "completion")
_NO_LIMIT_OF = {name: f"no_limit_{name}" for name in ("small_blind", "big_blind", "ante")}
# A row such as "Stud games" gives the stakes of several games, and does not say which.
_SEVERAL_GAMES = re.compile(r"\b(games|flop)\b")


def is_given(columns: Columns, row: Row, *fields: str) -> bool:
    return not all(NOTHING.fullmatch(columns.text(row, field).strip("0")) for field in fields)


def names_a_game(columns: Columns, row: Row) -> bool:
    return (
        bool(games_in(spelled_out(columns.text(row, "game")[:MAX_GAME]))[0].family)
        and len(row.cells) > 1
    )


def check_game_columns(columns: Columns) -> None:
    """A column headed "Limit" may say how the game is bet, and one headed "Game" may count."""
    for field, pattern, other in (("limits", r"\d", "betting"), ("game", r"[^\W\d]", "")):
        column = columns.column(field)
        if column is None or column in columns.settled:
            continue
        cells = [row.cell(column) for row in columns.body]
        if not any(re.search(pattern, cell) for cell in cells):
            columns.take(column, other if any(cells) else "")
    for column in range(columns.width):
        is_open = column not in columns.settled and not columns.has(*LIMIT_FIELDS)
        is_stakes = plain(columns.header.cell(column)) == "stakes"
        if is_open and is_stakes and _are_limits(columns, column):
            columns.take(column, "limits")


def _are_limits(columns: Columns, column: int) -> bool:
    """A column of "Stakes" holds the blinds, unless there is a bring-in or it starts above them."""
    if columns.has("bring_in"):
        return True
    blinds = "small_blind" if columns.has("small_blind") else "blinds"
    for row in columns.body:
        stakes, small = (re.search(r"\d+", columns.text(row, one)) for one in (column, blinds))
        if stakes and small and PAIR.search(stakes.string):
            return stakes[0] != small[0]
    return False


def with_game(columns: Columns, row: Row, level: BlindLevel) -> BlindLevel:
    """The level with whatever else its row says of the game."""
    locale = columns.options.locale
    read: dict[str, Any] = {}
    for name in ("bring_in", "small_bet", "big_bet", *_NO_LIMIT_OF.values()):
        if is_given(columns, row, name):
            read[name] = columns.read(row, name, partial(parse_chips, locale=locale)) or 0
    for field, names in (
        ("limits", ("small_bet", "big_bet")),
        ("no_limit_blinds", ("no_limit_small_blind", "no_limit_big_blind")),
    ):
        if is_given(columns, row, field):
            amounts = columns.read(row, field, partial(_pair, locale=locale)) or (0, 0)
            read |= zip(names, amounts, strict=True)
    for name, choices in (("betting", BETTING), ("ante_from", ANTE_FROM)):
        if is_given(columns, row, name):
            read[name] = columns.read(row, name, partial(_choice, choices)) or ""
    if is_given(columns, row, "game"):
        read["game"] = spelled_out(columns.text(row, "game"))
    level = _completed(columns, row, replace(level, **read))
    game = games_in(level.game[:MAX_GAME])[0]
    has_no_blinds = not columns.has("blinds", "small_blind", "big_blind")
    is_stud = game.is_stud if game.family else columns.has("ante", "bring_in", "completion")
    if has_no_blinds and not is_stud:
        # In a limit game the big blind is the small bet.
        level = replace(level, small_blind=level.small_bet // 2, big_blind=level.small_bet)
    return level


def _pair(text: str, locale: str) -> tuple[int, int]:
    try:
        low, high, third = parse_blinds(text, locale)
    except RuleError as error:
        raise invalid("limits", error.detail.replace("of blinds", "of amounts")) from error
    if third:
        raise invalid("limits", f"{quoted(text)} is not a pair of amounts such as 100/200.")
    return low, high


def _choice(choices: dict[str, str], text: str) -> str:
    short = {"nl": "no_limit", "pl": "pot_limit", "fl": "limit", "fixed limit": "limit"}
    key = short.get(plain(text), plain(text).replace(" ", "_"))
    if key not in choices:
        raise invalid("file", f"{quoted(text)} is not one of {', '.join(choices.values())}.")
    return key


def _completed(columns: Columns, row: Row, level: BlindLevel) -> BlindLevel:
    """A completion raises the bring-in to the small bet. A sheet gives the total or the raise."""
    if not is_given(columns, row, "completion"):
        return level
    chips = partial(parse_chips, locale=columns.options.locale)
    completion = columns.read(row, "completion", chips) or 0
    if not level.small_bet:
        return replace(level, small_bet=completion, big_bet=level.big_bet or 2 * completion)
    if completion not in (0, level.small_bet, level.small_bet - level.bring_in):
        cause = (
            f"the completion, {completion:,}, is not the small bet, {level.small_bet:,}. "
            "The limits are what is imported."
        )
        columns.check_sum(row, "completion", cause)
    return level


def one_row_a_level(columns: Columns, found: Found) -> Found:
    """Joins the rows of each level, and names the game that the file's title speaks of."""
    groups: list[Found] = []
    for row, level in found:
        if groups and _goes_on(columns, groups[-1], row, level):
            groups[-1].append((row, level))
        else:
            groups.append([(row, level)])
    joined: Found = []
    for group in groups:
        if len(group) == 1 or _each_game_is_timed(columns, group):
            joined += group
        else:
            joined.append((group[0][0], _joined(columns, group)))
            columns.used |= {row.number: "" for row, _ in group}
    game = _game_in_title(columns, [level for _, level in joined if level.big_bet])
    return [(row, _named(columns, level, game)) for row, level in joined]


def _goes_on(columns: Columns, group: Found, row: Row, level: BlindLevel) -> bool:
    """Whether the row gives another game of the level above, under the same number or none."""
    number = columns.text(group[0][0], "level")
    same_level = bool(number) and columns.text(row, "level") in ("", number)
    games = [part.game for _, part in group]
    return same_level and all(games) and level.game not in ("", *games)


def _each_game_is_timed(columns: Columns, group: Found) -> bool:
    if not all(part.minutes for _, part in group) or not _games_named(group):
        return False
    asked = "each game of this level has a length. What is it the length of?"
    choices = {"game": "Of each game: make each row a level", "level": "Of the whole level"}
    return columns.ask(group[0][0], "minutes", "game lengths", asked, choices) == "game"


def _games_named(group: Found) -> list[Game]:
    """The level's games, or none if a row only names a kind of game."""
    games = [game for _, part in group for game in games_in(part.game[:MAX_GAME])]
    if any(not game.family or _SEVERAL_GAMES.search(plain(game.name)) for game in games):
        return []
    has_limits = any(part.big_bet for _, part in group)
    return [replace(game, betting=game.betting or LIMIT * has_limits) for game in games]


def _joined(columns: Columns, group: Found) -> BlindLevel:
    has_limits = any(part.big_bet for _, part in group)
    joined: dict[str, Any] = {}
    for row, part in group:
        is_no_limit = games_in(part.game[:MAX_GAME])[0].betting not in ("", LIMIT)
        for name in (*AMOUNTS, "minutes", "ante_from"):
            field = _NO_LIMIT_OF.get(name, name) if is_no_limit and has_limits else name
            if (value := getattr(part, name)) and joined.setdefault(field, value) != value:
                what = name.replace("_", " ")
                cause = f"its {what} is not that of the level’s other games. Number it apart."
                columns.problem(row, None, cause)
    notes = " ".join(dict.fromkeys(part.note for _, part in group if part.note))
    game = name_of_mix(_games_named(group))
    return replace(BlindLevel(minutes=0, note=notes, game=game), **joined)


def _game_in_title(columns: Columns, limit_levels: list[BlindLevel]) -> str:
    for named_in in (mix_named_in, limit_game_named_in):
        for row in columns.above:
            game = named_in(row.line[:MAX_GAME])
            if game and any(_suits(level, game) for level in limit_levels):
                columns.used[row.number] = "game"
                return game
    return ""


def _suits(level: BlindLevel, name: str) -> bool:
    """Whether the level has the stakes of this game or mix, and of no other."""
    stud = [game.is_stud for game in games_in(name)]
    if all(stud):
        return not level.big_blind
    return bool(level.big_blind) and any(stud) == bool(level.bring_in)


def _named(columns: Columns, level: BlindLevel, title: str) -> BlindLevel:
    if level.big_bet and not level.game and _suits(level, title):
        level = replace(level, game=title)
    all_limit = all(game.betting in ("", LIMIT) for game in games_in(level.game[:MAX_GAME]))
    if level.big_bet and all_limit and not (level.no_limit_big_blind or columns.has("betting")):
        return replace(level, betting=LIMIT)
    return level
