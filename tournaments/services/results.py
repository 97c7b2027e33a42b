"""Places and winnings, derived from the order of eliminations."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import groupby

from django.db.models import Exists, OuterRef, QuerySet

from tournaments.models import AgreedPrize, Elimination, Entry, Tournament
from tournaments.rules.places import Finisher, Placing, award, rank_hand
from tournaments.services.agreements import left_to_play_for
from tournaments.services.figures import Figures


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


def results_of(tournament: Tournament) -> list[Result]:
    """One for each player, best first; those still playing lead, by their last counted stack."""
    figures = Figures(tournament)
    counted = list(tournament.entries.counted().select_related("player"))
    by_number = {entry.number: entry for entry in counted}
    playing = [entry for entry in counted if entry.status == Entry.Status.ACTIVE]
    agreed = list(AgreedPrize.objects.filter(agreement__in=tournament.agreements.standing()))

    groups = list(_groups_out(last_eliminations(tournament).select_related("hand", "entry")))
    if tournament.is_over:
        groups = _groups_standing(playing, agreed) + groups
        playing = []
    placings = list(award(groups, len(playing) + 1, figures.table.prizes))

    dealt: Counter[int] = Counter()
    for share in agreed:
        dealt[share.entry_id] += share.amount
    if agreed and tournament.is_over:
        dealt[by_number[placings[0].number].pk] += left_to_play_for(figures) or 0
    bounties: Counter[int] = Counter()
    for entry in counted:
        bounties[entry.player_id] += figures.bounties.won[entry.pk]
    extras = defaultdict(list)
    for extra in tournament.extra_prizes.all():
        extras[extra.place].append(extra.description)

    def result(entry: Entry, placing: Placing | None) -> Result:
        scheduled = placing.prize if placing else 0
        return Result(
            entry=entry,
            place=placing.place if placing else None,
            tied=bool(placing and placing.tied),
            scheduled=scheduled,
            prize=dealt.get(entry.pk, scheduled),
            in_deal=entry.pk in dealt,
            bounties=bounties[entry.player_id],
            extras=tuple(extras[placing.place]) if placing else (),
        )

    playing.sort(key=lambda entry: -(entry.chips or 0))
    return [result(entry, None) for entry in playing] + [
        result(by_number[placing.number], placing) for placing in placings
    ]


def last_eliminations(tournament: Tournament) -> QuerySet[Elimination]:
    """Those that give a place, best first: an elimination followed by a re-entry gives none."""
    again = Entry.objects.counted().filter(previous=OuterRef("entry"))
    rows = Elimination.objects.filter(~Exists(again), hand__tournament=tournament)
    return rows.order_by("-hand__order", "-hand_id")


def placings_of(figures: Figures, entries: Iterable[Entry]) -> dict[int, Placing]:
    """By entry id, for a few entries, without working through the whole field."""
    wanted = {entry.number: entry.pk for entry in entries if entry.status == Entry.Status.OUT}
    placed = last_eliminations(figures.tournament)
    hands = Elimination.objects.filter(entry__in=wanted.values()).values("hand")
    rows = list(placed.filter(hand__in=hands).select_related("hand", "entry")) if wanted else []
    placings = {}
    best, above = figures.field.left + 1, None
    for order, hand in groupby(rows, lambda row: row.hand.order):
        between = placed.filter(hand__order__gt=order)
        if above is None:
            best += between.count()
        elif above > order + 1:
            best += between.filter(hand__order__lt=above).count()
        for placing in list(award(_groups_out(hand), best, figures.table.prizes)):
            best += 1
            if placing.number in wanted:
                placings[wanted[placing.number]] = placing
        above = order
    return placings


def _groups_out(eliminations: Iterable[Elimination]) -> Iterator[list[Finisher]]:
    for hand, rows in groupby(eliminations, lambda row: row.hand):
        out = [Finisher(row.entry.number, row.stack, row.table) for row in rows]
        yield from rank_hand(out, by_table=hand.ranked_by_table)


def _groups_standing(playing: list[Entry], agreed: list[AgreedPrize]) -> list[list[Finisher]]:
    """A deal places its players by chips. A satellite's winners tie."""
    chips = {share.entry_id: share.chips for share in sorted(agreed, key=lambda share: share.pk)}
    return rank_hand(Finisher(entry.number, chips.get(entry.pk)) for entry in playing)
