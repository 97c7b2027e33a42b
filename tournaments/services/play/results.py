"""Places and winnings, derived from the order of eliminations."""

from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from itertools import chain, groupby
from operator import itemgetter
from typing import Any, NamedTuple

from django.db.models import Exists, OuterRef, Q, QuerySet

from tournaments.models import AgreedPrize, Elimination, Entry, Tournament
from tournaments.rules.places import Finisher, Placing, award, extras_won, rank_hand
from tournaments.services.payouts.figures import Figures
from tournaments.services.play.agreements import agreed_prizes, deal_prizes, left_to_play_for


@dataclass(frozen=True)
class Result:
    entry: Entry  # the player's last
    place: int | None  # None while still playing
    tied: bool
    scheduled: int  # by the payout table
    prize: int  # after any deal
    in_deal: bool
    bounties: int  # over all the player's entries
    extras: tuple[str, ...]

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


class PagedResults(Sequence[Result]):
    """For a paginator: only the entries on the page that is asked for are loaded."""

    def __init__(self, tournament: Tournament, *, decided_only: bool = False) -> None:
        self.tournament = tournament
        self.lines = [n for n in _lines(tournament) if n.placing or n.in_deal or not decided_only]

    def __len__(self) -> int:
        return len(self.lines)

    def __getitem__(self, rows: int | slice) -> Any:
        if isinstance(rows, slice):
            return _load(self.tournament, self.lines[rows])
        return _load(self.tournament, [self.lines[rows]])[0]


def results_of(tournament: Tournament, best: int | None = None) -> list[Result]:
    """One for each player, best first; those still playing lead, by their last counted stack."""
    return _load(tournament, _lines(tournament)[:best])


def winners_of(tournament: Tournament, also: Collection[int] = ()) -> list[Result]:
    """The results of those who have won money, and of the players whose ids are in `also`."""
    lines = _lines(tournament)
    return _load(tournament, [n for n in lines if n.prize or n.bounties or n.player_id in also])


def last_eliminations(tournament: Tournament) -> QuerySet[Elimination]:
    """Those that give a place, best first: an elimination followed by a re-entry gives none."""
    again = Entry.objects.counted().filter(previous=OuterRef("entry"))
    rows = Elimination.objects.filter(~Exists(again), hand__tournament=tournament)
    return rows.order_by("-hand__order", "-hand_id")


def placings_of(figures: Figures, entries: Iterable[Entry]) -> dict[int, Placing]:
    """By entry id, for a few entries, without working through the whole field."""
    wanted = {entry.number: entry.pk for entry in entries if entry.status == Entry.Status.OUT}
    if not wanted:
        return {}
    placed = last_eliminations(figures.tournament)
    theirs = Elimination.objects.filter(entry__in=wanted.values()).values("hand")
    placings: list[Placing] = []
    best, above = figures.field.left + 1, None
    for order, groups in _ranked_hands(placed.filter(hand__in=theirs)).items():
        between = placed.filter(hand__order__gt=order)
        if above is None:
            best += between.count()
        elif above > order + 1:
            best += between.filter(hand__order__lt=above).count()
        placings += award(groups, best, figures.table.prizes)
        best, above = best + sum(map(len, groups)), order
    return {wanted[one.number]: one for one in placings if one.number in wanted}


def place_and_prize(figures: Figures, entry: Entry) -> tuple[int | None, int]:
    """For a player's last entry, without working through the whole field."""
    placing = _placing_of(figures, entry)
    prize = _Prizes(figures).of(entry.pk, placing)
    return placing.place if placing else None, prize


def extras_of(figures: Figures, entry: Entry) -> tuple[str, ...]:
    """The non-cash prizes of a player's last entry."""
    extras = figures.tournament.extra_prizes.values_list("place", "description")
    return extras_won(_placing_of(figures, entry), extras) if extras else ()


def _placing_of(figures: Figures, entry: Entry) -> Placing | None:
    if entry.status == Entry.Status.ACTIVE:
        return _placings_of_survivors(figures).get(entry.number)
    return placings_of(figures, [entry]).get(entry.pk)


def prizes_by_player(figures: Figures) -> dict[int, int]:
    """By player id, the prizes won so far. Only the places that pay are read."""
    event, left = figures.tournament, figures.field.left
    placed, prizes = last_eliminations(event), _Prizes(figures)
    paying = placed.values("hand")[: max(len(figures.table.prizes) - left, 0)]
    hands = _ranked_hands(placed.filter(hand__in=paying)).values()
    placings = _placings_of_survivors(figures)
    for placing in award(chain.from_iterable(hands), left + 1, figures.table.prizes):
        placings[placing.number] = placing
    winners = event.entries.filter(Q(number__in=placings) | Q(pk__in=prizes.agreed)).order_by()
    return {
        player_id: prizes.of(entry_id, placings.get(number))
        for entry_id, number, player_id in winners.values_list("pk", "number", "player")
    }


class _Prizes:
    """What an entry wins: what a deal gave it, or else what its place pays."""

    def __init__(self, figures: Figures) -> None:
        self.agreed = agreed_prizes(figures.tournament)
        self.left = (left_to_play_for(figures) or 0) if self.agreed else 0
        self.winner = next(iter(_placings_of_survivors(figures)), None) if self.left else None

    def of(self, entry_id: int, placing: Placing | None) -> int:
        if entry_id not in self.agreed:
            return placing.prize if placing else 0
        won = placing is not None and placing.number == self.winner
        return self.agreed[entry_id] + (self.left if won else 0)


def _placings_of_survivors(figures: Figures) -> dict[int, Placing]:
    """Best first, by entry number. A deal places by chips, and a satellite's winners tie."""
    event = figures.tournament
    if not event.is_over:
        return {}
    shares = AgreedPrize.objects.filter(agreement__in=event.agreements.in_force())
    chips = dict(shares.order_by("agreement").values_list("entry", "chips"))
    playing = event.entries.active().values_list("pk", "number")
    groups = rank_hand(Finisher(number, chips.get(pk)) for pk, number in playing)
    return {placing.number: placing for placing in award(groups, 1, figures.table.prizes)}


def _lines(tournament: Tournament) -> list[_ResultRow]:
    figures = Figures(tournament)
    counted = tournament.entries.counted().values_list(
        "id", "number", "player_id", "status", "chips", named=True
    )
    by_number = {entry.number: entry for entry in counted}
    playing = [entry for entry in by_number.values() if entry.status == Entry.Status.ACTIVE]
    hands = _ranked_hands(last_eliminations(tournament)).values()
    groups = [group for hand in hands for group in hand]
    survivors = _placings_of_survivors(figures)
    placings = [*survivors.values(), *award(groups, len(playing) + 1, figures.table.prizes)]
    prizes = _Prizes(figures)
    dealt = deal_prizes(tournament) if prizes.agreed else {}
    bounties: Counter[int] = Counter()
    for entry in by_number.values():
        bounties[entry.player_id] += figures.bounties.won[entry.id]

    def line(entry: Any, placing: Placing | None) -> _ResultRow:
        prize, won = prizes.of(entry.id, placing), bounties[entry.player_id]
        return _ResultRow(entry.id, entry.player_id, placing, prize, entry.id in dealt, won)

    playing.sort(key=lambda entry: -(entry.chips or 0))
    return [line(entry, None) for entry in playing if entry.number not in survivors] + [
        line(by_number[placing.number], placing) for placing in placings
    ]


def _load(tournament: Tournament, lines: list[_ResultRow]) -> list[Result]:
    entries = tournament.entries.select_related("player").in_bulk(line.entry_id for line in lines)
    extras = tournament.extra_prizes.values_list("place", "description")
    return [
        Result(
            entry=entries[entry_id],
            place=placing.place if placing else None,
            tied=bool(placing and placing.tied),
            scheduled=placing.prize if placing else 0,
            prize=prize,
            in_deal=in_deal,
            bounties=bounties,
            extras=extras_won(placing, extras),
        )
        for entry_id, _, placing, prize, in_deal, bounties in lines
    ]


def _ranked_hands(eliminations: QuerySet[Elimination]) -> dict[int, list[list[Finisher]]]:
    """By the order of the hand, best first: the groups that tie in it."""
    rows = eliminations.values_list(
        "hand__order", "hand__ranked_by_table", "hand__all_tie", "entry__number", "stack", "table"
    )
    hands = {}
    for (order, by_table, all_tie), out in groupby(rows, itemgetter(0, 1, 2)):
        finishers = [Finisher(*row[3:]) for row in out]
        hands[order] = [finishers] if all_tie else rank_hand(finishers, by_table=by_table)
    return hands
