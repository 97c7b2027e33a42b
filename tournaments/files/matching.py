"""Which rows of a player list are people that the venue already knows."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum
from itertools import islice
from typing import NamedTuple

from tournaments.files.read_players import PlayerRow
from tournaments.rules.errors import invalid
from tournaments.rules.names import fold

NEW, SKIP = "new", "skip"  # a choice is one of these, or the id of a known player
_MOST_CANDIDATES = 5
_MOST_COMPARED = 20  # so that a thousand namesakes cost no more each than a few


class Known(NamedTuple):
    id: int
    name: str
    email: str = ""
    nickname: str = ""
    phone: str = ""
    note: str = ""
    first_name: str = ""
    last_name: str = ""
    country: str = ""
    payment_handle: str = ""


class Verdict(StrEnum):
    NEW = "new"
    MATCH = "match"
    LIKELY = "likely_duplicate"
    REPEAT = "repeat"


@dataclass(slots=True)
class Match:
    row: PlayerRow
    verdict: Verdict = Verdict.NEW
    player: Known | None = None  # who the row is taken to be
    candidates: tuple[Known, ...] = ()
    why: str = ""
    skipped: bool = False

    @property
    def choice(self) -> str:
        if self.skipped:
            return SKIP
        return str(self.player.id) if self.player else NEW

    @property
    def candidate_ids(self) -> list[int]:
        return [candidate.id for candidate in self.candidates]


def match_players(
    rows: Sequence[PlayerRow], known: Iterable[Known], kept: Mapping[int, Known] | None = None
) -> list[Match]:
    """Each record is at most one row. Among namesakes, the earlier in `known` is taken.

    `kept` gives the player for each record in `known` that was merged into another. Such a record
    claims a row of its own, as the list that made the duplicate has both.
    """
    kept = kept or {}
    people = _People(known, kept)
    matches = [Match(row) for row in rows]
    names = [fold(row.name) for row in rows]
    first_rows: dict[tuple[str, ...], int] = {}
    for match, name in zip(matches, names, strict=True):
        row = match.row
        whole = (name, row.email.casefold(), row.number, row.nickname, row.phone)
        if row.email and (first := first_rows.setdefault(whole, row.row)) != row.row:
            match.verdict, match.skipped, match.why = Verdict.REPEAT, True, f"Repeats row {first}"
    # The surest claims go first, so that a bare name never takes the player that an address names.
    for claim in (people.claim_by_number, people.claim_by_email, people.claim_by_name):
        for match, name in zip(matches, names, strict=True):
            if not match.player and not match.skipped:
                claim(match, name)
    earlier: dict[str, int] = {}
    for match, name in zip(matches, names, strict=True):
        first = earlier.setdefault(name, match.row.row)
        if match.player:
            people.doubt_namesakes(match, name)
        elif not match.skipped:
            people.suggest(match, name)
            if first != match.row.row and not match.why:
                match.verdict, match.why = Verdict.LIKELY, f"Same name as row {first}"
        if any(candidate.id in kept for candidate in match.candidates):
            _follow_merges(match, kept)
    return matches


def misfits(matches: Sequence[Match], choices: Mapping[int, str]) -> dict[int, str]:
    """The choices that cannot be applied, each with the reason."""
    by_row = {match.row.row: match for match in matches} if choices else {}
    found = {}
    for number, choice in choices.items():
        if number not in by_row:
            found[number] = f"Row {number} of the file is not a player."
        elif choice not in (NEW, SKIP, *map(str, by_row[number].candidate_ids)):
            found[number] = f"Row {number} cannot be that player. Preview the file again."
    return found


def apply_choices(matches: Sequence[Match], choices: Mapping[int, str]) -> list[Match]:
    """`choices` are by row number. Gives the matches that they changed."""
    for reason in misfits(matches, choices).values():
        raise invalid("choices", reason)
    changed = [m for m in matches if m.row.row in choices and choices[m.row.row] != m.choice]
    for match in changed:
        choice = choices[match.row.row]
        match.player = next((known for known in match.candidates if str(known.id) == choice), None)
        match.skipped = choice == SKIP
    return changed


def _follow_merges(match: Match, kept: Mapping[int, Known]) -> None:
    match.candidates = tuple(dict.fromkeys(kept.get(one.id, one) for one in match.candidates))
    if match.player and len(match.candidates) == 1:
        merged = match.player.id in kept
        match.verdict, match.why = Verdict.MATCH, "This record was merged" if merged else ""
    if match.player:
        match.player = kept.get(match.player.id, match.player)


class _People:
    def __init__(self, known: Iterable[Known], kept: Mapping[int, Known]) -> None:
        self.taken: set[int] = set()
        self.by_id: dict[str, Known] = {}
        self.by_name: dict[str, list[Known]] = defaultdict(list)
        self.by_email: dict[tuple[str, str], list[Known]] = defaultdict(list)
        self.alike: dict[tuple[str, str], list[Known]] = defaultdict(list)
        # Backwards, so that the next in line comes off the end of each list.
        for player in reversed(list(known)):
            name = fold(player.name)
            self.by_id[str(player.id)] = player
            self.by_name[name].append(player)
            self.by_email[name, player.email.casefold()].append(player)
            if into := kept.get(player.id):  # either name may come with the other's address
                for called, email in ((name, into.email), (fold(into.name), player.email)):
                    if email:
                        self.by_email[called, email.casefold()].append(player._replace(email=email))
            for likeness in _likenesses(name, player):
                self.alike[likeness].append(player)

    def _free(self, players: list[Known] | None) -> list[Known]:
        while players and players[-1].id in self.taken:
            players.pop()
        nearest = islice(reversed(players or ()), _MOST_COMPARED)
        return [player for player in nearest if player.id not in self.taken]

    def _take(self, match: Match, players: list[Known]) -> None:
        row = match.row
        if players:
            player = max(players, key=lambda p: (p.nickname == row.nickname, p.phone == row.phone))
            self.taken.add(player.id)
            match.verdict, match.player, match.candidates = Verdict.MATCH, player, (player,)

    def claim_by_number(self, match: Match, name: str) -> None:
        player = self.by_id.get(match.row.number)
        if player and (player.name, player.email) == (match.row.name, match.row.email):
            self._take(match, self._free([player]))

    def claim_by_email(self, match: Match, name: str) -> None:
        players = self._free(self.by_email.get((name, match.row.email.casefold())))
        self._take(match, [p for p in players if p.email or not _differ(match.row, p)])

    def claim_by_name(self, match: Match, name: str) -> None:
        players = self.by_email.get((name, "")) if match.row.email else self.by_name.get(name)
        self._take(match, [p for p in self._free(players) if not _differ(match.row, p)])

    def doubt_namesakes(self, match: Match, name: str) -> None:
        row, player = match.row, match.player
        if not player or str(player.id) == row.number or (row.email and player.email):
            return
        if others := [p for p in self._free(self.by_name.get(name)) if not _differ(row, p)]:
            match.verdict, match.why = Verdict.LIKELY, "Several players have this name"
            match.candidates = (player, *others)[:_MOST_CANDIDATES]

    def suggest(self, match: Match, name: str) -> None:
        found = dict.fromkeys(self._free(self.by_name.get(name)), "Same name, other details")
        if self.alike:
            for why, key in _likenesses(name, match.row):
                for player in self._free(self.alike.get((why, key))):
                    found.setdefault(player, why)
        if found:
            match.verdict, match.why = Verdict.LIKELY, next(iter(found.values()))
            match.candidates = tuple(found)[:_MOST_CANDIDATES]


def _differ(row: PlayerRow, player: Known) -> bool:
    pairs = (
        (row.email.casefold(), player.email.casefold()),
        (_line(row.phone), _line(player.phone)),
        (row.nickname.casefold(), player.nickname.casefold()),
    )
    return any(ours and theirs and ours != theirs for ours, theirs in pairs)


def _line(phone: str) -> str:
    """A phone number without its country and area codes, which people often leave off."""
    return re.sub(r"\D", "", phone)[-7:] if phone else ""


def _likenesses(name: str, person: PlayerRow | Known) -> Iterator[tuple[str, str]]:
    """Keys that two spellings of one person share. An address alone is not one: couples share."""
    words = re.findall(r"\w+", name)
    # Without vowels and doubled letters, Jon Smyth is John Smith, in either order.
    bones = (
        re.sub(r"(\D)\1+", r"\1", word[0] + re.sub("[aeiouyh]", "", word[1:])) for word in words
    )
    yield "Similar name", " ".join(sorted(bones)) or name
    if person.email:
        yield "Same email and initial", f"{name[:1]} {person.email.casefold()}"
    if line := _line(person.phone):
        yield "Same phone and initial", f"{name[:1]} {line}"
