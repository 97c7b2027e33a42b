"""What each player has won, against what they have been paid."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from itertools import takewhile
from typing import Any, NamedTuple

from django.db.models import Sum

from tournaments.models import Entry, Payment, Ticket, Tournament
from tournaments.models.entries import COUNTED
from tournaments.models.purchases import TICKET
from tournaments.models.tickets import OUTSTANDING
from tournaments.rules.errors import RuleError
from tournaments.rules.words import tr
from tournaments.services.core.together import for_each
from tournaments.services.payouts.bounties import claims_of
from tournaments.services.payouts.figures import Figures
from tournaments.services.payouts.prize_table import refuse_if_unassigned
from tournaments.services.play.hand_order import day_one_placings
from tournaments.services.play.results import (
    prizes_by_player,
    result_of_player,
    ticket_of,
    winners_of,
)
from tournaments.services.play.ticket_prizes import refuse_if_short, ticket_at_stake, ticket_won
from tournaments.services.tickets.holding import seat_value_of, tickets_to_return

Kind = Payment.Kind


class Balance(NamedTuple):
    """Won less paid, for one player. Prize and bounties never cancel each other."""

    prize: int
    bounties: int

    @classmethod
    def of(cls, prize: int, bounties: int, paid: Counter[str], *, prizes_fixed: bool) -> "Balance":
        """A prize that may yet change is not due, but anything paid beyond it is overpaid."""
        unpaid = prize - paid[Kind.PRIZE]
        return cls(unpaid if prizes_fixed else min(unpaid, 0), bounties - paid[Kind.BOUNTY])

    @property
    def due(self) -> int:
        return max(self.prize, 0) + max(self.bounties, 0)

    @property
    def overpaid(self) -> int:
        return max(-self.prize, 0) + max(-self.bounties, 0)


@dataclass(frozen=True)
class Winnings:
    entry: Entry  # the player's last
    place: int | None
    prize: int
    bounties: int
    payments: tuple[Payment, ...]  # of winnings, over all the player's entries
    prizes_fixed: bool
    seat_value: int = 0  # in a satellite, or another event that gives tickets
    one_seat_each: bool = False  # outside a satellite, the rest of a prize is paid in money
    prize_on_closing: int = 0  # the further prize that they would win if registration closed now
    bag_prize: int = 0  # the part of `prize` that their surrendered bags won
    envelopes_to_draw: int = 0  # while there are any, `bounties` is not all that they have won
    by_ticket_places: bool = False  # the event says which places win a ticket
    ticket_prize: int = 0  # the part of `prize` that is a ticket for such a place
    ticket_at_stake: int = 0  # the part of an agreed prize that may yet become a ticket

    @property
    def place_prize(self) -> int:
        return self.prize - self.bag_prize

    def for_bags(self, amount: int) -> int:
        """The part of a further prize payment that is for bags. The place's prize is paid first."""
        unpaid_for_place = max(self.place_prize - self.paid_as(Kind.PRIZE), 0)
        return min(max(amount - unpaid_for_place, 0), self.bag_prize)

    def balance(self, kind: str) -> int:
        """Won less paid, for the prize or the bounties. It is positive when the house owes."""
        return self._balance.prize if kind == Kind.PRIZE else self._balance.bounties

    @cached_property
    def _balance(self) -> Balance:
        paid = Counter({kind: self.paid_as(kind) for kind in Kind.values})
        return Balance.of(self.prize_so_far, self.bounties, paid, prizes_fixed=self.prizes_fixed)

    @property
    def prize_so_far(self) -> int:
        return self.prize + self.prize_on_closing

    def paid_as(self, kind: str) -> int:
        return sum(payment.paid_out for payment in self.payments if payment.kind == kind)

    @property
    def paid(self) -> int:
        return sum(payment.paid_out for payment in self.payments)

    @property
    def due(self) -> int:
        return self._balance.due

    @property
    def cash_due(self) -> int:
        """What is due, without what is to be handed over as a ticket or may yet be."""
        kept = self.seat_to_give or (0 if self.seat_held else self.ticket_at_stake)
        return self.due - min(kept, max(self.balance(Kind.PRIZE), 0))

    @property
    def overpaid(self) -> int:
        return self._balance.overpaid

    @property
    def seat_word(self) -> str:
        """What the desk calls it: a satellite gives seats, and a prize includes a ticket."""
        return "ticket" if self.by_ticket_places else "seat"

    @property
    def gets_ticket_and_cash(self) -> bool:
        """Whether a whole ticket is due, which one slip can hand over with the rest."""
        return self.by_ticket_places and 0 < self.seat_to_give <= self.balance(Kind.PRIZE)

    @property
    def seat_held(self) -> int:
        """What was handed over as a seat or ticket, and not taken back."""
        return sum(payment.paid_out for payment in self.payments if payment.method == TICKET)

    @property
    def seat_to_give(self) -> int:
        """The value of the seats due. A seat is whole, even if money was paid for a lower place."""
        if not self.seat_value or self.balance(Kind.PRIZE) <= 0:
            return 0
        if self.by_ticket_places:
            return 0 if self.seat_held else self.ticket_prize
        seats = (self.prize - self.seat_held) // self.seat_value
        if self.one_seat_each:
            seats = 0 if self.seat_held else min(seats, 1)
        # One of two seats may have been taken in money.
        unpaid = -(-self.balance(Kind.PRIZE) // self.seat_value)
        return max(min(seats, unpaid), 0) * self.seat_value

    @property
    def _seat_not_won(self) -> int:
        """What was handed over as a seat, and is neither won nor paid for."""
        if self.by_ticket_places and not (self.ticket_prize or self._has_kept_ticket):
            # The ticket goes with the place, even if the prize that they now win is as large.
            return self.seat_held
        return max(min(-self.balance(Kind.PRIZE), self.seat_held - self.prize_so_far), 0)

    @property
    def _has_kept_ticket(self) -> bool:
        """Whether they settled in money after they lost the ticket that they were last given."""
        about_it = [one for one in self.payments if one.keeps_ticket or one.method == TICKET]
        return bool(about_it) and about_it[-1].keeps_ticket

    @cached_property
    def tickets_not_won(self) -> list[Ticket]:
        """The tickets to hand back. Of two tickets, one may still be won or have been paid for."""
        if not self._seat_not_won:
            return []
        return tickets_to_return(self.payments, self.entry.player_id, self._seat_not_won)

    @property
    def seat_to_return(self) -> int:
        """The value of the seats to take back. A seat is whole, even if a smaller prize is won."""
        worth = sum(ticket.value for ticket in self.tickets_not_won)
        if not self._seat_not_won or not (self.seat_value or worth):
            return 0
        is_used = not any(ticket.status in OUTSTANDING for ticket in self.tickets_not_won)
        if is_used and self.balance(Kind.PRIZE) >= 0:
            return 0  # It cannot come back, and it counts towards the prize that they now win.
        return worth if worth >= self._seat_not_won else self.seat_held

    @property
    def slips(self) -> list[int]:
        return sorted({payment.number for payment in self.payments})


def prize_refusal(figures: Figures) -> RuleError | None:
    """Why no prize can be paid now."""
    if figures.tournament.registration_open:
        return RuleError(
            "payouts_projected",
            tr("Prizes are a projection until registration closes, so none can be paid yet."),
        )
    if figures.tournament.places_pending:
        return RuleError(
            "field_apart", tr("No prize is due until Day 2 is drawn from the flights.")
        )
    try:
        refuse_if_unassigned(figures)
        refuse_if_short(figures)
    except RuleError as error:
        return error
    return None


@for_each
def _winnings_paid(events: list[Tournament]) -> Iterable[Any]:
    paid = Payment.objects.in_force().winnings().filter(tournament__in=events)
    return [(payment.tournament_id, payment) for payment in paid.select_related("entry")]


def all_winnings(figures: Figures, *, amounts_only: bool = False) -> list[Winnings]:
    """Everyone who has won or been paid anything, in the order of the results."""
    event, fixed = figures.tournament, prize_refusal(figures) is None
    paid: dict[int, list[Payment]] = defaultdict(list)
    for (payment,) in _winnings_paid(event):
        payment.tournament = event
        paid[payment.entry.player_id].append(payment)
    found, seat = [], seat_value_of(event)
    bags = {} if amounts_only else _bag_prizes(figures)
    envelopes = {} if amounts_only else _envelopes_to_draw(figures)
    for result in winners_of(figures, also=paid, amounts_only=amounts_only):
        player = result.entry.player_id
        payments = tuple(paid.pop(player, ()))
        found.append(
            Winnings(
                entry=result.entry,
                place=result.place,
                prize=result.prize,
                bounties=result.bounties,
                payments=payments,
                prizes_fixed=fixed,
                seat_value=seat,
                one_seat_each=not event.is_satellite,
                prize_on_closing=_prize_on_closing(figures, result.entry),
                bag_prize=bags.get(player, 0),
                envelopes_to_draw=envelopes.get(player, 0),
                **_ticket_terms(figures, result.entry, result.prize, result.ticket),
            )
        )
    # Whoever is left was paid, and has had their entry voided since.
    return found + [
        Winnings(rows[-1].entry, None, 0, 0, tuple(rows), fixed, seat) for rows in paid.values()
    ]


def balances_of(figures: Figures, *, with_bounties: bool) -> list[Balance]:
    """The balance of everyone who has won or been paid. It loads no entry or payment objects."""
    event, fixed = figures.tournament, prize_refusal(figures) is None
    prizes = prizes_by_player(figures) if fixed else {}
    # An undone payment and the row that undid it cancel out.
    rows = event.payments.winnings().order_by().values_list("entry__player", "kind", "incoming")
    paid: dict[int, Counter[str]] = defaultdict(Counter)
    for player_id, kind, incoming, amount in rows.annotate(Sum("amount")):
        if with_bounties or kind == Kind.PRIZE:
            paid[player_id][kind] += -amount if incoming else amount
    if not fixed and any(one[Kind.PRIZE] for one in paid.values()):
        prizes = {one.entry.player_id: one.prize_so_far for one in all_winnings(figures)}
    bounties: Counter[int] = Counter()
    if with_bounties and event.bounty:
        for entry_id, player_id in event.entries.counted().values_list("pk", "player"):
            bounties[player_id] += figures.bounties.won[entry_id]
    return [
        Balance.of(prizes.get(player, 0), bounties[player], paid[player], prizes_fixed=fixed)
        for player in {*prizes, *paid, *+bounties}
    ]


def may_yet_tie(entry: Entry) -> bool:
    """Whether the player went out in a hand-for-hand hand that other tables are still playing."""
    return entry.tournament.hands.half_recorded().filter(eliminations__entry=entry).exists()


def winnings_of(figures: Figures, entry: Entry) -> Winnings:
    """The winnings of this entry's player, found without placing the whole field."""
    event = figures.tournament
    entries = list(event.entries.filter(player=entry.player_id).select_related("player"))
    counted = [one for one in entries if one.status in COUNTED]
    last, place, prize = result_of_player(figures, counted) if counted else (entries[-1], None, 0)
    return Winnings(
        entry=last,
        place=place,
        prize=prize,
        bounties=sum(figures.bounties.won[one.pk] for one in counted),
        payments=tuple(Payment.objects.in_force().winnings().filter(entry__in=entries)),
        prizes_fixed=prize_refusal(figures) is None,
        seat_value=seat_value_of(event),
        one_seat_each=not event.is_satellite,
        prize_on_closing=_prize_on_closing(figures, last),
        bag_prize=_bag_prizes(figures).get(entry.player_id, 0) if counted[1:] else 0,
        envelopes_to_draw=_envelopes_to_draw(figures).get(entry.player_id, 0),
        **(_ticket_terms(figures, last, prize, ticket_of(figures, last)) if counted else {}),
    )


def _ticket_terms(figures: Figures, entry: Entry, prize: int, ticket: int) -> dict[str, Any]:
    """The fields of `Winnings` for an event whose top places win a ticket."""
    if not figures.tournament.prize_ticket_value:
        return {}
    if on_closing := _prize_on_closing(figures, entry):
        ticket = ticket_won(figures, entry.status, None, on_closing)
    return {
        "by_ticket_places": True,
        "ticket_prize": ticket,
        "ticket_at_stake": ticket_at_stake(figures, entry.status, prize, ticket),
    }


def _bag_prizes(figures: Figures) -> dict[int, int]:
    """What surrendered bags won, by player id. It is a fixed prize, or that of their place."""
    event = figures.tournament
    if event.current_day == 1:
        return {}
    surrendered = event.entries.filter(status=Entry.Status.SURRENDERED)
    owners = dict(surrendered.values_list("number", "player"))
    prizes: Counter[int] = Counter()
    if event.surrendered_bag_prize:
        for player in owners.values():
            prizes[player] += figures.table.for_bags // len(owners)
    for placing in takewhile(lambda one: one.number in owners, day_one_placings(figures)):
        prizes[owners[placing.number]] += placing.prize
    return prizes


def _envelopes_to_draw(figures: Figures) -> dict[int, int]:
    """How many mystery envelopes each player id has won or shared, and not yet drawn."""
    event = figures.tournament
    claims = claims_of(event).items()
    drawn = {entry for entry, _ in figures.bounties.taken} if claims else set()
    due = Counter(pk for head, by in claims if head not in drawn for pk in by)
    counts: Counter[int] = Counter()
    for entry_id, player_id in event.entries.filter(pk__in=due).values_list("pk", "player"):
        counts[player_id] += due[entry_id]
    return counts


def _prize_on_closing(figures: Figures, entry: Entry) -> int:
    """A survivor's prize if registration closed now, so that a reopening leaves nobody overpaid."""
    event = figures.tournament
    if entry.status != Entry.Status.ACTIVE or not event.registration_open or event.flights_unmerged:
        return 0
    survivors = max(figures.table.seats, 1)
    return figures.next_prize if figures.field.left <= survivors else 0
