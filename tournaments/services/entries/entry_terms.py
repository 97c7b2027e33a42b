"""What an entry costs, and the chips that it gets."""

from collections.abc import Iterator, Sequence

from tournaments.models import Entry, Flight, Purchase, Ticket, Tournament
from tournaments.models.purchases import TICKET
from tournaments.rules.errors import RuleError, invalid
from tournaments.rules.limits import MAX_CHIPS
from tournaments.services.entries.purchases import Sale
from tournaments.services.floor.clock import has_passed
from tournaments.services.payouts.figures import Figures


def first_stack(flight: Flight) -> int:
    """For a player who arrives now. A re-entry always gets the starting stack."""
    event = flight.tournament

    def is_past(level: int | None) -> bool:
        return has_passed(flight, level or 0, event.close_after_break)

    if event.early_bonus_chips and not is_past(event.early_bonus_level):
        return event.starting_stack + event.early_bonus_chips
    if event.late_stack and is_past(event.full_stack_level):
        return event.late_stack
    return event.starting_stack


def refuse_other_price(event: Tournament, shown: int | None, bounty: bool) -> None:
    """`shown` is the price on the screen of whoever is registering, if it said."""
    price = event.buy_in if bounty else event.price_without_bounty
    if shown is not None and shown != price:
        money = Figures(event).money
        raise RuleError(
            "stale",
            f"An entry now costs {money(price)}, not {money(shown)}, so nothing was sold. "
            "Check it and press again.",
        )


def entry_sales(
    event: Tournament,
    entries: Sequence[Entry],
    method: str,
    chips: int | None,
    bounty: bool,
    ticket: Ticket | None = None,
) -> Iterator[Sale]:
    if chips is not None and not 1 <= chips <= MAX_CHIPS:
        raise invalid("chips", f"A stack is from 1 to {MAX_CHIPS:,} chips.")
    if not bounty and event.bounty and not event.bounty_optional:
        raise invalid("bounty", "In this event everyone pays the bounty.")
    split = event.entry_split_with(event.bounty if bounty else 0)
    if ticket and ticket.value > split.price:
        money = Figures(event).money
        raise RuleError(
            "ticket_too_large",
            f"{ticket} is worth {money(ticket.value)}, and this entry costs {money(split.price)}. "
            "A director can buy the ticket back.",
        )
    method = TICKET if ticket and ticket.value == split.price else method
    first = chips or first_stack(event.flight_by(entries[0].playing_in_id))
    for entry in entries:
        if entry.previous_id:
            yield Sale(
                entry, Purchase.Kind.REENTRY, split, chips or event.starting_stack, method, ticket
            )
        else:
            yield Sale(entry, Purchase.Kind.ENTRY, split, first, method, ticket)
