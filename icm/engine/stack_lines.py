"""Splits the calculator's typed stacks into players: `Avery 60 000`, `Avery 60k, Blake 30k`."""

import re
from itertools import groupby

from tournaments.rules.errors import RuleError, invalid
from tournaments.rules.limits import MAX_NAME
from tournaments.rules.names import clean_text
from tournaments.rules.number_lists import LONGEST_ITEM, check_size, split_numbers, too_many
from tournaments.rules.parsing import SCALE_WORDS, groups_with_spaces, quoted
from tournaments.rules.words import tr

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
