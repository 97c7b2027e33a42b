"""What each player has won, against what they have been paid."""

from collections import defaultdict
from dataclasses import dataclass

from tournaments.models import AgreedPrize, Entry, Payment, Tournament
from tournaments.models.cash import TICKET
from tournaments.rules.errors import RuleError
from tournaments.services.figures import Figures
from tournaments.services.payouts import refuse_if_unassigned
from tournaments.services.results import placings_of, results_of, winners_of

Kind = Payment.Kind


@dataclass(frozen=True)
class Winnings:
    entry: Entry  # the player's last
    place: int | None
    prize: int
    bounties: int
    payments: tuple[Payment, ...]  # of winnings, over all the player's entries
    prizes_fixed: bool
    seat_value: int = 0  # in a satellite

    def balance(self, kind: str) -> int:
        """Above zero the house owes. A prize that may yet change is neither due nor overpaid."""
        if kind == Kind.PRIZE and not self.prizes_fixed:
            return 0
        return (self.prize if kind == Kind.PRIZE else self.bounties) - self.paid_as(kind)

    def paid_as(self, kind: str) -> int:
        return sum(payment.paid_out for payment in self.payments if payment.kind == kind)

    @property
    def paid(self) -> int:
        return sum(payment.paid_out for payment in self.payments)

    @property
    def due(self) -> int:
        return max(self.balance(Kind.PRIZE), 0) + max(self.balance(Kind.BOUNTY), 0)

    @property
    def overpaid(self) -> int:
        return max(-self.balance(Kind.PRIZE), 0) + max(-self.balance(Kind.BOUNTY), 0)

    @property
    def seat_held(self) -> int:
        """What was handed over as a seat or ticket, and not taken back."""
        return sum(payment.paid_out for payment in self.payments if payment.method == TICKET)

    @property
    def seat_to_give(self) -> int:
        """A seat is given whole, even to someone who was paid money for a lower place."""
        if not self.seat_value or self.balance(Kind.PRIZE) <= 0:
            return 0
        return max(self.prize - self.prize % self.seat_value - self.seat_held, 0)

    @property
    def seat_to_return(self) -> int:
        """A seat comes back whole, even from someone who has still won a smaller prize."""
        overpaid = self.seat_value and self.balance(Kind.PRIZE) < 0
        return self.seat_held if overpaid and self.seat_held > self.prize else 0

    @property
    def slips(self) -> list[int]:
        return sorted({payment.number for payment in self.payments})


def prize_refusal(figures: Figures) -> RuleError | None:
    """Why no prize can be paid now."""
    if figures.tournament.registration_open:
        return RuleError(
            "payouts_projected",
            "Prizes are a projection until registration closes, so none can be paid yet.",
        )
    try:
        refuse_if_unassigned(figures)
    except RuleError as error:
        return error
    return None


def all_winnings(figures: Figures) -> list[Winnings]:
    """Everyone who has won or been paid anything, in the order of the results."""
    event, fixed = figures.tournament, prize_refusal(figures) is None
    paid: dict[int, list[Payment]] = defaultdict(list)
    for payment in event.payments.standing().winnings().select_related("entry"):
        paid[payment.entry.player_id].append(payment)
    found, seat = [], _seat_value(event)
    for result in winners_of(event, also=paid):
        payments = tuple(paid.pop(result.entry.player_id, ()))
        won = (result.place, result.prize, result.bounties)
        found.append(Winnings(result.entry, *won, payments, fixed, seat))
    # Whoever is left was paid, and has had their entry voided since.
    return found + [
        Winnings(rows[-1].entry, None, 0, 0, tuple(rows), fixed, seat) for rows in paid.values()
    ]


def winnings_of(figures: Figures, entry: Entry) -> Winnings:
    """Of this entry's player, without working through the whole field."""
    event = figures.tournament
    entries = list(event.entries.filter(player=entry.player_id).select_related("player"))
    counted = [one for one in entries if one.status in {Entry.Status.ACTIVE, Entry.Status.OUT}]
    last = (counted or entries)[-1]
    place, prize = place_and_prize(figures, last) if counted else (None, 0)
    return Winnings(
        entry=last,
        place=place,
        prize=prize,
        bounties=sum(figures.bounties.won[one.pk] for one in counted),
        payments=tuple(Payment.objects.standing().winnings().filter(entry__in=entries)),
        prizes_fixed=prize_refusal(figures) is None,
        seat_value=_seat_value(event),
    )


def _seat_value(event: Tournament) -> int:
    return (event.seat_value or 0) if event.is_satellite else 0


def place_and_prize(figures: Figures, entry: Entry) -> tuple[int | None, int]:
    """For a player's last entry."""
    event = figures.tournament
    if event.is_over and entry.status == Entry.Status.ACTIVE:
        result = next(
            result for result in results_of(event, figures.field.left) if result.entry == entry
        )
        return result.place, result.prize
    placing = placings_of(figures, [entry]).get(entry.pk)
    place, scheduled = (placing.place, placing.prize) if placing else (None, 0)
    agreed = AgreedPrize.objects.filter(entry=entry, agreement__undone_at=None)
    shares = list(agreed.values_list("amount", flat=True))
    return place, sum(shares) if shares else scheduled
