"""Places and winnings, derived from the order of eliminations."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from itertools import chain, takewhile
from math import inf
from typing import Any, NamedTuple

from django.db.models import Q

from tournaments.models import Entry, Flight, Tournament
from tournaments.models.entries import STILL_IN
from tournaments.rules.places import Finisher, Placing, award, extras_won, rank_hand
from tournaments.services.core.together import for_each
from tournaments.services.payouts.figures import Figures
from tournaments.services.payouts.saves import chips_at_the_deal
from tournaments.services.play.agreements import agreed_prizes, deal_prizes, left_to_play_for
from tournaments.services.play.hand_order import (
    day_one_placings,
    every_ranked_hand,
    fixed_bag_prizes,
    hands_with,
    last_eliminations,
    placed_between,
    qualifier_placings,
    ranked_hands,
)
from tournaments.services.play.ticket_prizes import ticket_won


@dataclass(frozen=True)
class Result:
    entry: Entry  # the player's last
    place: int | None  # None while playing, until the flights are together, and for a paid bag
    tied: bool
    scheduled: int  # by the payout table
    prize: int  # after any deal
    in_deal: bool
    bounties: int  # over all the player's entries
    extras: tuple[str, ...]
    ticket: int = 0  # the part of `prize` that is a ticket

    @property
    def total(self) -> int:
        return self.prize + self.bounties


class _ResultRow(NamedTuple):
    """A result as plain numbers: loading a festival's entries costs more than placing them."""

    entry_id: int
    player_id: int
    placing: Placing | None
    prize: int
    in_deal: bool
    bounties: int
    status: str
    ticket: int


class _Entrant(NamedTuple):
    id: int
    number: int
    player_id: int
    status: str
    chips: int | None


class PagedResults(Sequence[Result]):
    """An event's results for a paginator. Only the entries on the wanted page are loaded."""

    def __init__(self, tournament: Tournament, *, decided_only: bool = False) -> None:
        self.tournament = tournament
        self.lines = [
            n
            for n in _lines(Figures(tournament))
            if n.placing or n.prize or n.in_deal or not decided_only
        ]

    def __len__(self) -> int:
        return len(self.lines)

    def __getitem__(self, rows: int | slice) -> Any:
        if isinstance(rows, slice):
            return _load(self.tournament, self.lines[rows])
        return _load(self.tournament, [self.lines[rows]])[0]


def results_of(tournament: Tournament, best: int | None = None) -> list[Result]:
    """A result for each player and surrendered bag, best first. Those still in lead, by stack."""
    return _load(tournament, _lines(Figures(tournament))[:best])


def winners_of(
    figures: Figures, also: Collection[int] = (), *, amounts_only: bool = False
) -> list[Result]:
    """The results of those who have won money, and of the players whose ids are in `also`.

    With `amounts_only` they have no non-cash prizes, and each entry has only its ids and status.
    """
    lines = by_player(_lines(figures))
    won = [n for n in lines if n.prize or n.bounties or n.player_id in also]
    if not amounts_only:
        return _load(figures.tournament, won)
    known = ["id", "player_id", "status"]
    return [
        _result(n, Entry.from_db(None, known, (n.entry_id, n.player_id, n.status))) for n in won
    ]


def by_player(lines: Iterable[_ResultRow]) -> list[_ResultRow]:
    """Merges each player's rows into one, adding the prizes of their surrendered bags."""
    merged: dict[int, _ResultRow] = {}
    for line in lines:
        if first := merged.get(line.player_id):
            line = first._replace(prize=first.prize + line.prize)
        merged[line.player_id] = line
    return list(merged.values())


def placings_of(figures: Figures, entries: Iterable[Entry]) -> dict[int, Placing]:
    """The placings of a few entries, by entry id, found without placing the whole field."""
    entries = list(entries)
    event, gone = figures.tournament, {Entry.Status.OUT, Entry.Status.SURRENDERED}
    out = [entry for entry in entries if entry.status in gone]
    placings = _placings_by_hand(figures, out, event, figures.next_place)
    if qualified := {e.number: e.pk for e in entries if e.status == Entry.Status.QUALIFIED}:
        placings |= {
            qualified[p.number]: p for p in qualifier_placings(figures) if p.number in qualified
        }
    early = {e.number: e.pk for e in out if event.flight_by(e.playing_in_id).day == 1}
    if early:
        placings |= {early[p.number]: p for p in day_one_placings(figures) if p.number in early}
    return placings


def places_in_flight(figures: Figures, flight: Flight, entries: Iterable[Entry]) -> dict[int, int]:
    """The entries' places by entry id, as if the flight were an event of its own."""
    out = [entry for entry in entries if entry.status == Entry.Status.OUT]
    found = _placings_by_hand(
        figures, out, flight, figures.qualified + figures.field_of(flight).left
    )
    return {pk: placing.place for pk, placing in found.items()}


def _placings_by_hand(
    figures: Figures, entries: list[Entry], among: Tournament | Flight, left: int
) -> dict[int, Placing]:
    wanted = {entry.number: entry.pk for entry in entries}
    if not wanted:
        return {}
    placings: list[Placing] = []
    best, above = left + 1, None
    for order, groups in hands_with(among, list(wanted.values())).items():
        if above is None or above > order + 1:
            best += placed_between(among, order, above)
        placings += award(groups, best, figures.table.prizes)
        best, above = best + sum(map(len, groups)), order
    return {wanted[one.number]: one for one in placings if one.number in wanted}


def place_and_prize(figures: Figures, entry: Entry) -> tuple[int | None, int]:
    """The place and prize of a player's last entry, found without placing the whole field."""
    placing = _placing_of(figures, entry)
    prize = _Prizes(figures).of(entry.pk, placing)
    return placing.place if placing else None, prize


def result_of_player(figures: Figures, entries: Sequence[Entry]) -> tuple[Entry, int | None, int]:
    """A player's entry that got furthest, its place, and the prizes of all their entries."""
    if not figures.tournament.has_flights:
        entries = entries[-1:]
    found = [(entry, *place_and_prize(figures, entry)) for entry in reversed(entries)]
    entry, place, _ = min(found, key=lambda one: (one[0].status not in STILL_IN, one[1] or inf))
    return entry, place, sum(prize for *_, prize in found)


def extras_of(figures: Figures, entry: Entry) -> tuple[str, ...]:
    """The non-cash prizes of a player's last entry."""
    extras = figures.tournament.extra_prizes.values_list("place", "description")
    return extras_won(_placing_of(figures, entry), extras) if extras else ()


def ticket_of(figures: Figures, entry: Entry) -> int:
    """The value of the ticket in the prize of a player's last entry, or 0."""
    if not figures.tournament.prize_ticket_value:
        return 0
    placing = _placing_of(figures, entry)
    return ticket_won(figures, entry.status, placing, _Prizes(figures).of(entry.pk, placing))


def _placing_of(figures: Figures, entry: Entry) -> Placing | None:
    if entry.status == Entry.Status.ACTIVE:
        return _placings_of_survivors(figures).get(entry.number)
    return placings_of(figures, [entry]).get(entry.pk)


def prizes_by_player(figures: Figures) -> dict[int, int]:
    """The prizes won so far, by player id. Only the places that pay are read."""
    event, left = figures.tournament, figures.next_place
    placed, prizes = last_eliminations(event), _Prizes(figures)
    paying = placed.values("hand")[: max(len(figures.table.prizes) - left, 0)]
    hands = ranked_hands(placed.filter(hand__in=paying)).values()
    placings = _placings_of_survivors(figures)
    for placing in award(chain.from_iterable(hands), left + 1, figures.table.prizes):
        placings[placing.number] = placing
    placings |= {placing.number: placing for placing in qualifier_placings(figures)}
    paid_places = len(figures.table.prizes)
    for placing in takewhile(lambda one: one.place <= paid_places, day_one_placings(figures)):
        placings[placing.number] = placing
    winners = event.entries.filter(
        Q(number__in=placings) | Q(pk__in=[*prizes.agreed, *prizes.for_bags])
    ).order_by()
    won: dict[int, int] = defaultdict(int)
    for entry_id, number, player_id in winners.values_list("pk", "number", "player"):
        won[player_id] += prizes.of(entry_id, placings.get(number))
    return dict(won)


class _Prizes:
    """What an entry wins: what a deal gave it, or else what its place or its bag pays."""

    def __init__(self, figures: Figures) -> None:
        self.agreed = agreed_prizes(figures.tournament)
        self.for_bags = fixed_bag_prizes(figures)
        self.left = (left_to_play_for(figures) or 0) if self.agreed else 0
        self.winner = next(iter(_placings_of_survivors(figures)), None) if self.left else None

    def of(self, entry_id: int, placing: Placing | None) -> int:
        if entry_id not in self.agreed:
            return placing.prize if placing else self.for_bags.get(entry_id, 0)
        won = placing is not None and placing.number == self.winner
        return self.agreed[entry_id] + (self.left if won else 0)


def last_stacks_matter(figures: Figures) -> bool:
    """Whether the stacks left at the end of a milestone satellite decide money or points."""
    return bool(any(figures.table.prizes[figures.qualified :]) or figures.tournament.season_id)


def counts_add_up(figures: Figures, counts: Iterable[int | None]) -> bool:
    stacks = list(counts)
    return None not in stacks and sum(chips or 0 for chips in stacks) == figures.chips_in_play


def _placings_of_survivors(figures: Figures) -> dict[int, Placing]:
    """A finished event's survivors by entry number. A deal places by chips; seat winners tie.

    Once a milestone satellite's seats are gone, the last counts place those who are left. Counts
    that do not add up are used only where staff are asked for a new count. Otherwise they all tie.
    """
    event = figures.tournament
    if not event.is_over:
        return {}
    chips, playing = chips_at_the_deal(event), _playing(event)
    if figures.qualified and not figures.seats_left and not chips:
        counts = {pk: counted for pk, _, counted in playing}
        if last_stacks_matter(figures) or counts_add_up(figures, counts.values()):
            chips = counts
    groups = rank_hand(Finisher(number, chips.get(pk)) for pk, number, _ in playing)
    placings = award(groups, figures.qualified + 1, figures.table.prizes)
    return {placing.number: placing for placing in placings}


@for_each
def _playing(events: list[Tournament]) -> Iterable[Any]:
    playing = Entry.objects.active().filter(tournament__in=events)
    return playing.values_list("tournament", "pk", "number", "chips")


@for_each
def _counted(events: list[Tournament]) -> Iterable[Any]:
    counted = Entry.objects.counted().filter(tournament__in=events).order_by("tournament", "number")
    return counted.values_list("tournament", "id", "number", "player", "status", "chips")


def _lines(figures: Figures) -> list[_ResultRow]:
    tournament = figures.tournament
    by_number = {entry.number: entry for entry in map(_Entrant._make, _counted(tournament))}
    playing = [entry for entry in by_number.values() if entry.status in STILL_IN]
    hands = every_ranked_hand(tournament).values()
    groups = [group for hand in hands for group in hand]
    survivors = _placings_of_survivors(figures)
    placings = [
        *survivors.values(),
        *award(groups, figures.qualified + len(playing) + 1, figures.table.prizes),
    ]
    placings += day_one_placings(figures)
    prizes = _Prizes(figures)
    dealt = deal_prizes(tournament) if prizes.agreed else {}
    bounties: Counter[int] = Counter()
    if tournament.bounty:
        for entry in by_number.values():
            bounties[entry.player_id] += figures.bounties.won[entry.id]

    def line(entry: Any, placing: Placing | None) -> _ResultRow:
        prize, won = prizes.of(entry.id, placing), bounties.pop(entry.player_id, 0)
        ticket = ticket_won(figures, entry.status, placing, prize)
        return _ResultRow(
            entry.id, entry.player_id, placing, prize, entry.id in dealt, won, entry.status, ticket
        )

    playing.sort(key=lambda entry: -(entry.chips or 0))
    if tournament.places_pending:
        best: dict[int, Any] = {}
        for entry in (*playing, *reversed(by_number.values())):
            best.setdefault(entry.player_id, entry)
        return [line(entry, None) for entry in best.values()]
    return [
        *(line(by_number[placing.number], placing) for placing in qualifier_placings(figures)),
        *(line(entry, None) for entry in playing if entry.number not in survivors),
        *(line(by_number[placing.number], placing) for placing in placings),
        *(line(entry, None) for entry in by_number.values() if entry.id in prizes.for_bags),
    ]


def _load(tournament: Tournament, lines: list[_ResultRow]) -> list[Result]:
    entries = tournament.entries.select_related("player").in_bulk(line.entry_id for line in lines)
    extras = tournament.extra_prizes.values_list("place", "description")
    return [_result(line, entries[line.entry_id], extras) for line in lines]


def _result(line: _ResultRow, entry: Entry, extras: Iterable[tuple[int, str]] = ()) -> Result:
    placing = line.placing
    unplaced_prize = line.prize if line.status == Entry.Status.SURRENDERED else 0
    return Result(
        entry=entry,
        place=placing.place if placing else None,
        tied=bool(placing and placing.tied),
        scheduled=placing.prize if placing else unplaced_prize,
        prize=line.prize,
        in_deal=line.in_deal,
        bounties=line.bounties,
        extras=extras_won(placing, extras),
        ticket=line.ticket,
    )
