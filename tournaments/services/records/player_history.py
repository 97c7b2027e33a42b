"""What one person has played, spent and won."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from django.db.models import F, QuerySet
from django.db.models.functions import Coalesce

from tournaments.models import (
    Entry,
    Method,
    Night,
    NightResult,
    Payment,
    Player,
    Purchase,
    Tournament,
)
from tournaments.models.cash import rest_less_parts, with_method
from tournaments.models.entries import COUNTED
from tournaments.models.prepared import prepared
from tournaments.services.payouts.figures import Figures
from tournaments.services.play.results import result_of_player
from tournaments.services.players.player_records import records_of
from tournaments.services.seasons.nights import knockouts_by_player

_AMOUNTS = ("spent", "owes", "prize", "bounties", "paid")


@dataclass(frozen=True, kw_only=True)
class Money:
    currency: str
    spent: int  # without voids and comps, with what is still owed
    owes: int
    prize: int
    bounties: int
    paid: int

    @property
    def won(self) -> int:
        return self.prize + self.bounties

    @property
    def net(self) -> int:
        return self.won - self.spent

    @property
    def unpaid(self) -> int:
        return self.won - self.paid


@dataclass(frozen=True, kw_only=True)
class Played(Money):
    tournament: Tournament
    entry: Entry  # the last
    entries: int
    place: int | None
    players: int
    knockouts: float = 0

    @property
    def date(self) -> datetime:
        event = self.tournament
        return event.started_at or event.starts_at or event.created_at


@dataclass(frozen=True, kw_only=True)
class PlayedElsewhere(Money):
    """An imported night, which was settled where it was played."""

    night: Night
    place: int
    knockouts: float


@dataclass(frozen=True, kw_only=True)
class Total(Money):
    events: int
    cashes: int
    wins: int = 0
    knockouts: float = 0


@dataclass(frozen=True)
class History:
    played: list[Played]  # the latest first
    totals: list[Total]  # one for each currency, as amounts are never converted


@dataclass(slots=True)
class _Line:
    """An event as plain numbers: loading 500 events would cost more than adding them up."""

    date: datetime
    currency: str
    event: int | None = None
    night: int | None = None
    entry: int = 0
    entries: int = 0
    place: int | None = None
    players: int = 0
    knockouts: float = 0
    spent: int = 0
    owes: int = 0
    prize: int = 0
    bounties: int = 0
    paid: int = 0


class PagedHistory(Sequence[Played | PlayedElsewhere]):
    """A player's events for a paginator, latest first. Only the wanted page is loaded.

    A finished event that two merged records both played has a line for each.
    """

    def __init__(self, player: Player) -> None:
        records = list(records_of(player).values_list("pk", flat=True))
        self.lines = [*_events(records), *_imported(records)]
        self.lines.sort(key=lambda line: (line.date, line.entry), reverse=True)

    def __len__(self) -> int:
        return len(self.lines)

    def __getitem__(self, rows: int | slice) -> Any:
        return _load(self.lines[rows]) if isinstance(rows, slice) else _load([self.lines[rows]])[0]

    @property
    def totals(self) -> list[Total]:
        currencies = sorted({line.currency for line in self.lines})
        return [_total([line for line in self.lines if line.currency == c]) for c in currencies]


def history_of(player: Player) -> History:
    """The events that were run here. The totals count imported nights too."""
    history = PagedHistory(player)
    return History([one for one in history[:] if isinstance(one, Played)], history.totals)


def _events(records: list[int]) -> list[_Line]:
    runs: dict[tuple[int, int], _Line] = {}
    lines: dict[int, _Line] = {}  # by entry
    last_counted: dict[tuple[int, int], int] = {}
    for pk, event, player, status, currency, at in _entries_of(records):
        line = lines[pk] = runs.setdefault((event, player), _Line(at, currency, event))
        if status != Entry.Status.VOID or not line.entry:
            line.entry = pk
        if status in COUNTED:
            line.entries += 1
            last_counted[event, player] = pk

    for pk, method, price, rest in _purchases_of(records):
        lines[pk].spent += price - rest * (method == Method.COMP)
        lines[pk].owes += rest * (method == Method.OWED)
    for pk, back, amount in _payments_to(records):
        lines[pk].paid += -amount if back else amount

    for pk, place, players, knockouts, prize, bounties in _results_of(records):
        line = lines[pk]
        line.place, line.players, line.knockouts = place, players, knockouts
        line.entry, line.prize, line.bounties = pk, prize, bounties
    for run, line in runs.items():
        if not line.players:
            theirs = [pk for pk, other in lines.items() if other is line]
            _derive(line, last_counted.get(run), theirs)
    return list(runs.values())


@prepared
def _entries_of(records: list[int]) -> QuerySet[Entry, Any]:
    date = Coalesce("tournament__started_at", "tournament__starts_at", "tournament__created_at")
    entries = Entry.objects.filter(player__in=records).order_by("pk")
    return entries.values_list("pk", "tournament", "player", "status", "tournament__currency", date)


@prepared
def _purchases_of(records: list[int]) -> QuerySet[Purchase, Any]:
    purchases = with_method(Purchase.objects.not_voided().filter(entry__player__in=records))
    return purchases.order_by().values_list("entry", "paid_by", "price", rest_less_parts())


@prepared
def _payments_to(records: list[int]) -> QuerySet[Payment, Any]:
    payments = Payment.objects.in_force().winnings().filter(entry__player__in=records)
    return payments.order_by().values_list("entry", "incoming", "amount")


@prepared
def _results_of(records: list[int]) -> QuerySet[NightResult, Any]:
    stored = NightResult.objects.filter(entry__player__in=records).order_by()
    return stored.values_list("entry", "place", "night__players", "knockouts", "prize", "bounties")


def _derive(line: _Line, last_counted: int | None, entries: list[int]) -> None:
    """Works out a line that has no stored result: its event is not over, or its entry is void."""
    entry = Entry.objects.select_related("tournament").get(pk=last_counted or line.entry)
    event, figures = entry.tournament, Figures(entry.tournament)
    line.players = figures.field.players
    if last_counted:
        theirs = list(event.entries.counted().filter(pk__in=entries))
        furthest, line.place, prize = result_of_player(figures, theirs)
        line.entry = furthest.pk if event.has_flights else line.entry
        line.prize = 0 if event.registration_open else prize
        line.bounties = sum(figures.bounties.won[pk] for pk in entries)
        line.knockouts = knockouts_by_player(event).get(entry.player_id, 0)


@prepared
def _imported_results_of(records: list[int]) -> QuerySet[NightResult, Any]:
    rows = NightResult.objects.filter(player__in=records, entry=None).order_by("-night")
    spent = F("buyin_cost") + F("rebuy_cost") + F("addon_cost") + F("bounty_cost")
    return rows.values_list(
        *("night__source_key", "night__source_places", "player"),
        *("night", "night__played_at", "night__currency", "place", "knockouts"),
        *("prize", "cash_adjustment", "bounties", spent),
    )


def _imported(records: list[int]) -> Iterator[_Line]:
    """The imported nights' lines. A night that was imported into two seasons counts once."""
    for row in {row[:3]: row[3:] for row in _imported_results_of(records)}.values():
        night, at, currency, place, knockouts, prize, adjusted, bounties, cost = row
        line = _Line(at, currency, night=night, entries=1, place=place, knockouts=knockouts)
        line.spent, line.prize, line.bounties = cost, prize + adjusted, bounties
        line.paid = line.prize + bounties
        yield line


def _load(lines: list[_Line]) -> list[Played | PlayedElsewhere]:
    entries = Entry.objects.select_related("tournament").in_bulk(n.entry for n in lines if n.event)
    nights = Night.objects.in_bulk(line.night for line in lines if line.night)
    loaded: list[Played | PlayedElsewhere] = []
    for line in lines:
        shared = {
            name: getattr(line, name) for name in (*_AMOUNTS, "currency", "place", "knockouts")
        }
        if line.night:
            loaded.append(PlayedElsewhere(night=nights[line.night], **shared))
        else:
            entry = entries[line.entry]
            shared |= {"entries": line.entries, "players": line.players}
            loaded.append(Played(tournament=entry.tournament, entry=entry, **shared))
    return loaded


def _total(lines: list[_Line]) -> Total:
    amounts: dict[str, Any] = {name: sum(getattr(n, name) for n in lines) for name in _AMOUNTS}
    return Total(
        currency=lines[0].currency,
        events=len({(line.event, line.night) for line in lines if line.entries}),
        cashes=sum(line.prize > 0 for line in lines),
        wins=sum(line.place == 1 for line in lines),
        knockouts=round(sum(line.knockouts for line in lines), 3),
        **amounts,
    )
