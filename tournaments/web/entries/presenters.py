"""Players as the desk sees them: where each stands, and what they can do next."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from django.db.models import OuterRef, Subquery

from tournaments.models import Entry, Player, Reservation, Ticket, Tournament
from tournaments.models.entries import STILL_IN
from tournaments.rules.errors import RuleError
from tournaments.rules.names import fold
from tournaments.rules.places import Placing
from tournaments.services.cash.payments import Debt, debts_elsewhere
from tournaments.services.coming.reservations import listed_in
from tournaments.services.entries.offers import Offer
from tournaments.services.entries.registration import entry_refusal
from tournaments.services.floor.venue_tables import seated_elsewhere
from tournaments.services.payouts.figures import Figures
from tournaments.services.play.agreements import deal_prizes
from tournaments.services.play.hand_order import last_eliminations
from tournaments.services.play.rebuys import rebuys_for
from tournaments.services.play.results import place_and_prize, places_in_flight, placings_of
from tournaments.services.players import exclusions
from tournaments.services.tickets.holding import tickets_held, tickets_within
from tournaments.web.flights.presenters import chip_counts

_ALPHABETICAL_UP_TO = 60


@dataclass(frozen=True)
class RosterRow:
    player: Player
    entry: Entry | None  # their latest that is not void: in this flight, if they have one there
    entries: int
    placing: Placing | None
    refusal: RuleError | None  # why they cannot enter now
    last_event: str
    has_namesake: bool
    debts: Sequence[Debt] = ()  # from other events
    agreed: int | None = None  # what the deals in force give them
    rebuy: Offer | None = None  # that would bring them back in, if they have just gone out
    is_here: bool = True  # their entry is in the flight that is on the screen
    flight_place: int | None = None  # until the flights are together
    other_bags: Sequence[Entry] = ()
    tickets: Sequence[Ticket] = ()  # that would pay for an entry, together
    seated_in: str = ""  # another event or flight
    reservation: Reservation | None = None

    @property
    def ticket_numbers(self) -> str:
        return ",".join(str(ticket.pk) for ticket in self.tickets)

    @property
    def tickets_worth(self) -> int:
        return sum(ticket.value for ticket in self.tickets)

    @property
    def is_only_noted(self) -> bool:
        return not self.refusal and exclusions.is_only_noted(self.player)


def rows_for(
    figures: Figures,
    players: Sequence[Player],
    *,
    with_debts: bool = False,
    every_rebuy: bool = False,
) -> list[RosterRow]:
    event = figures.tournament
    debts = debts_elsewhere(event, [player.pk for player in players]) if with_debts else {}
    agreed = {} if event.registration_open else deal_prizes(event)
    entries = defaultdict(list)
    theirs = Entry.objects.filter(player__in=players, tournament=event).order_by()
    for entry in theirs.exclude(status=Entry.Status.VOID).select_related("elimination"):
        entries[entry.player_id].append(entry)
    for chain in entries.values():
        chain.sort(key=lambda entry: entry.number)
    flight = figures.flight
    shown = {
        player: max(chain[::-1], key=lambda e: (e.playing_in_id == flight.pk, e.status in STILL_IN))
        for player, chain in entries.items()
    }
    in_flight = places_in_flight(figures, flight, shown.values()) if event.places_pending else {}
    placings = {} if event.places_pending else placings_of(figures, shown.values())
    elsewhere = Entry.objects.counted().filter(player=OuterRef("pk")).exclude(tournament=event)
    latest = Subquery(elsewhere.order_by("-id").values("tournament__name")[:1])
    known = Player.objects.filter(pk__in=[player.pk for player in players]).order_by()
    last_events = dict(known.values_list("pk", latest))
    namesakes = Counter(fold(player.name) for player in players)

    if agreed and event.is_over:  # The winner also has what was left to play for.
        for entry in event.entries.active().filter(pk__in=agreed, player__in=players):
            agreed[entry.pk] = place_and_prize(figures, entry)[1]
    here = [entry for entry in shown.values() if entry.playing_in_id == flight.pk]
    rebuys = _rebuys(event, here, every_rebuy)

    ids = [player.pk for player in players]
    excluded = exclusions.exclusions_of(ids, flight) if with_debts else {}
    tickets = tickets_held(event, ids) if with_debts else {}
    seats = seated_elsewhere(flight, ids) if with_debts else {}
    reserved = {}
    if event.has_reservations:
        reserved = {row.player_id: row for row in listed_in(flight).filter(player__in=ids)}

    def roster_row(player: Player) -> RosterRow:
        chain, entry, exclusion = entries[player.pk], shown.get(player.pk), excluded.get(player.pk)
        if exclusion:
            refusal: RuleError | None = exclusions.refusal_for(exclusion)
        else:
            refusal = entry_refusal(flight, player, chain)
        held = tickets.get(player.pk, [])
        return RosterRow(
            player=player,
            entry=entry,
            entries=len(chain),
            placing=placings.get(entry.pk) if entry else None,
            refusal=refusal,
            last_event=last_events[player.pk] or "",
            has_namesake=player.namesake > 1 or namesakes[fold(player.name)] > 1,
            debts=debts.get(player.pk, ()),
            rebuy=None if exclusion else rebuys.get(player.pk),
            agreed=agreed.get(entry.pk) if entry else None,
            is_here=bool(entry and entry.playing_in_id == flight.pk),
            flight_place=in_flight.get(entry.pk) if entry else None,
            other_bags=[e for e in chain if e.status == Entry.Status.BAGGED and e != entry],
            tickets=tickets_within(event.buy_in, held) or held[:1],
            seated_in=seats.get(player.pk, ""),
            reservation=reserved.get(player.pk),
        )

    return [roster_row(player) for player in players]


def _rebuys(event: Tournament, entries: list[Entry], for_all: bool) -> dict[int, Offer]:
    """By player id, the rebuy for all of these who are out, or only for the last to go."""
    out = [entry for entry in entries if entry.status == Entry.Status.OUT and event.rebuy_chips]
    out.sort(key=lambda entry: entry.elimination.pk)
    chosen = out if for_all else out[-1:]
    return {entry.player_id: offer for entry in chosen for offer in rebuys_for(event, entry)[:1]}


def players_with(figures: Figures, status: str, rows: slice) -> list[Player]:
    """A page of those who are playing, out or waiting, in the order that the desk wants."""
    flight = figures.flight
    if status == Entry.Status.OUT:
        out = last_eliminations(flight).select_related("entry__player")
        return [elimination.entry.player for elimination in out[rows]]
    if status == Entry.Status.BAGGED:
        return [count.bag.entry.player for count in chip_counts(flight) if count.rank][rows]
    entries = flight.participants.filter(status=status).select_related("player")
    if status == Entry.Status.ACTIVE:
        by_name = flight.started_at and figures.flight_field.left <= _ALPHABETICAL_UP_TO
        entries = entries.order_by("player__folded" if by_name else "-number")
    return [entry.player for entry in entries[rows]]
