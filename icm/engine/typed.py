"""The calculator's input as people type it, on its page and on the command line."""

import re
from collections.abc import Callable, Mapping, Sequence
from decimal import Decimal
from itertools import groupby
from typing import TypeVar

from icm.engine.analysis import Analysis, Terms
from icm.engine.calls import AllIn, all_in
from tournaments.rules import parsing
from tournaments.rules.errors import RuleError, invalid
from tournaments.rules.limits import MAX_CHIPS, MAX_NAME, MAX_PLACES
from tournaments.rules.money import check_currency, percent_of
from tournaments.rules.names import clean_text
from tournaments.rules.number_lists import LONGEST_ITEM, check_size, split_numbers, too_many
from tournaments.rules.parsing import SCALE_WORDS, groups_with_spaces, quoted
from tournaments.rules.payouts.typed import split_by_place
from tournaments.rules.words import tr

Typed = Mapping[str, str]
Value = TypeVar("Value")
_NAMED = re.compile(r"\s*[^\W\d]|.*[^\W\d]{2}\s*[:=]")
_LETTER = r"[^\W\d_]"
_SCALE = rf"(?:{SCALE_WORDS}|chips?)\b\.?"
# After one of these, a number is part of the name.
_LABELLED = re.compile(r"\b(?:player|seat|table|no\.?|nr\.?) \d{1,3}\b(?![.,' ]0\d\d)", re.I)
# A stack ends where punctuation and a name follow it. After a large one, a space is enough.
_NEXT_PLAYER = re.compile(
    rf"(?:\d(?: ?{_SCALE})? ?[,;/|] ?|(?:\d{{3}}|\d ?{_SCALE}) (?!{_SCALE}))(?={_LETTER})", re.I
)
_LAST_NUMBERS = re.compile(rf"(?<![^ ,;])-?\d[\d.,'’ ]*(?:{_SCALE} ?)*$", re.I)
_RANK = re.compile(rf"^\s*\d{{1,3}}[.)]\s+(?!{_SCALE})(?={_LETTER}\D{{0,{MAX_NAME}}}\d)", re.I)
_RANK_OF_A_STACK = re.compile(r"^\s*\d{1,3}[.)]\s+(?=\d)")
_STACK_FIRST = re.compile(
    rf"(\d[\d.,'’]*(?: 000)*(?: ?{_SCALE})*)\s+(?!{_SCALE})({_LETTER}[^\d:=]*)", re.I
)
_NUMBER_IN_NAME = re.compile(rf"(?<= )(?:\d+ {_LETTER}|\d[\d.,]*[km]\b|[\d.,]{{4}})", re.I)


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


def split_players(text: str, locale: str, most: int) -> list[tuple[str, str]]:
    """Each player's (name, stack) as typed. A line holds named stacks, or bare stacks."""
    check_size(text, locale, "stacks", most=most, each=MAX_NAME + LONGEST_ITEM)
    spaced = groups_with_spaces(locale) or bool(re.search(r"\d 000\b", text))
    players: list[tuple[str, str]] = []
    lines = map(_name_first, filter(str.strip, text.splitlines()))
    for named, group in groupby(lines, lambda line: bool(_NAMED.match(line[:MAX_NAME]))):
        if not named:
            bare = "\n".join(_RANK_OF_A_STACK.sub("", line) for line in group)
            stacks = split_numbers(bare, locale, "stacks", most=most)
            players += [("", stack) for stack in stacks]
            continue
        for item in (item for line in group for item in _items(line)):
            if len(players) == most:
                raise too_many("stacks", most, locale)
            try:
                players.append(_player(item, spaced))
            except RuleError as error:
                raise invalid(
                    "stacks", f"{tr('Stack')} {len(players) + 1}: {error.detail}"
                ) from None
    if len(players) > most:
        raise too_many("stacks", most, locale)
    return players


def _name_first(line: str) -> str:
    """Rewrites `1. Avery 60k` and `60k Avery` so that the line starts with the name."""
    line = _RANK.sub("", line)
    turned = len(line) <= MAX_NAME + LONGEST_ITEM and _STACK_FIRST.fullmatch(line.strip())
    # `1. Avery` has a rank and no stack.
    if not turned or re.search(r"\d\.$", turned[1]):
        return line
    return f"{turned[2]}: {turned[1]}"


def _items(line: str) -> list[str]:
    line = " ".join(re.sub(r"\t+", ": ", line.strip()).split())
    ends = [match.end() for match in _NEXT_PLAYER.finditer(_without_labels(line))]
    return [line[a:b].strip(" ,;/|") for a, b in zip([0, *ends], [*ends, None], strict=True)]


def _player(item: str, spaced: bool) -> tuple[str, str]:
    """Splits one item into a name and a stack. `spaced` means that spaces may group digits."""
    if len(item) > MAX_NAME + LONGEST_ITEM:
        raise invalid("stacks", tr("{text} is too long for a name and a stack.", text=quoted(item)))
    if marked := re.fullmatch(r"([^:=]+)[:=]([^:=]+)", item):
        return clean_text(marked[1], "name"), marked[2].strip()
    masked = _without_labels(item)
    last = _LAST_NUMBERS.search(masked)
    start = last.start() if last else item.rfind(" ") + 1
    name, stack = item[:start], item[start:]
    first, *rest = stack.split()
    if rest and rest[0][0].isdigit():
        in_groups = re.fullmatch(r"\d{1,3}( \d{3})+( \D+)?", stack)
        if not in_groups and re.fullmatch(r"\d\d?,?", first) and not rest[1:]:
            name, stack = name + first, rest[0]
        elif not (in_groups and (spaced or rest[1:] or rest[0][0] == "0")):
            raise _question(item)
    if _NUMBER_IN_NAME.search(masked[:start]):
        raise _question(item)
    return clean_text(name.rstrip(":,;=-– "), "name"), stack


def _without_labels(text: str) -> str:
    """Replaces the digits of labels such as `Seat 4` with letters, keeping the text's length."""
    return _LABELLED.sub(lambda label: re.sub(r"\d", "x", label[0]), text)


def _question(item: str) -> RuleError:
    return invalid(
        "stacks",
        tr(
            "Which part of {text} is the stack? Write one player a line, like “Avery: 12500”.",
            text=quoted(item),
        ),
    )
