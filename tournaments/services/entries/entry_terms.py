"""What an entry costs, the chips that it gets, and what the desk is asked and told about it."""

from collections.abc import Iterator, Mapping, Sequence

from tournaments.models import Entry, Flight, Player, Purchase, Ticket, Tournament
from tournaments.models.purchases import TICKET
from tournaments.rules.errors import RuleError, invalid
from tournaments.rules.limits import MAX_CHIPS
from tournaments.rules.names import counted
from tournaments.services.core.change import Change
from tournaments.services.entries.purchases import Sale
from tournaments.services.floor.clock import has_passed
from tournaments.services.floor.venue_tables import seated_elsewhere
from tournaments.services.payouts.figures import Figures
from tournaments.services.players.exclusions import is_only_noted
from tournaments.services.tickets.holding import in_words

_MOST_NAMED = 5


def first_stack(flight: Flight) -> int:
    """The stack of a player who first enters now. A re-entry always gets the starting stack."""
    event = flight.tournament

    def is_past(level: int | None) -> bool:
        return has_passed(flight, level or 0, event.close_after_break)

    if event.early_bonus_chips and not is_past(event.early_bonus_level):
        return event.starting_stack + event.early_bonus_chips
    if event.late_stack and is_past(event.full_stack_level):
        return event.late_stack
    return event.starting_stack


def refuse_other_price(event: Tournament, shown: int | None, bounty: bool) -> None:
    """Refuses a sale if `shown`, the price on the seller's screen, is no longer the price."""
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
    tickets: Sequence[Ticket] = (),
) -> Iterator[Sale]:
    if chips is not None and not 1 <= chips <= MAX_CHIPS:
        raise invalid("chips", f"A stack is from 1 to {MAX_CHIPS:,} chips.")
    if not bounty and event.bounty and not event.bounty_optional:
        raise invalid("bounty", "In this event everyone pays the bounty.")
    split = event.entry_split_with(event.bounty if bounty else 0)
    worth = sum(ticket.value for ticket in tickets)
    if worth > split.price:
        raise _too_large(event, tickets, split.price)
    method = TICKET if tickets and worth == split.price else method
    first = chips or first_stack(event.flight_by(entries[0].playing_in_id))
    for entry in entries:
        if entry.previous_id:
            yield Sale(
                entry, Purchase.Kind.REENTRY, split, chips or event.starting_stack, method, tickets
            )
        else:
            yield Sale(entry, Purchase.Kind.ENTRY, split, first, method, tickets)


def _too_large(event: Tournament, tickets: Sequence[Ticket], price: int) -> RuleError:
    money, named = Figures(event).money, in_words([one.pk for one in tickets]).capitalize()
    worth = f"worth {money(sum(one.value for one in tickets))}, and this entry costs {money(price)}"
    if tickets[1:]:
        return RuleError("ticket_too_large", f"{named} are {worth}. Use fewer of them.")
    return RuleError("ticket_too_large", f"{named} is {worth}. A director can buy the ticket back.")


def ask_about_notes(change: Change, players: Sequence[Player]) -> None:
    """Asks about a player whose note speaks of a ban, since a note alone blocks nothing."""
    change.ask(
        *(
            f"The note on {player} speaks of an exclusion: “{player.note}”."
            for player in players
            if is_only_noted(player)
        )
    )


def ask_about_tickets(
    change: Change,
    players: Mapping[int, Player],
    held: Mapping[int, Sequence[Ticket]],
    spent: Mapping[int, Sequence[Ticket]],
) -> None:
    """Asks before a ticket's holder is charged in full or spends it. Mappings are by player id."""
    for player_id, tickets in held.items():
        numbers = [ticket.pk for ticket in spent.get(player_id) or tickets]
        holds = f"{players[player_id]} holds {in_words(numbers)} for this event"
        if spent.get(player_id):
            change.ask(f"{holds}, which will pay for their entry.")
        else:
            them = "them" if numbers[1:] else "it"
            change.ask(f"{holds}, but will be charged in full and keep {them}.")


def say_how_they_stand(change: Change, entries: Sequence[Entry], sold: Sequence[Purchase]) -> None:
    """Tells the desk about new entries: alternates, an unusual stack, and seats elsewhere."""
    flight, players = change.flight, {entry.player_id: entry.player for entry in entries}
    change.tell(*_alternates(flight, entries))
    if len(sold) == 1 and sold[0].chips != change.tournament.starting_stack:
        change.tell(f"Give {Figures(change.tournament).count(sold[0].chips)} chips.")
    seats = list(seated_elsewhere(flight, players).items())[:_MOST_NAMED]
    change.warn(*(f"{players[pk]} also has a seat in {where}." for pk, where in seats))


def _alternates(flight: Flight, entries: Sequence[Entry]) -> Iterator[str]:
    waiting = [entry for entry in entries if entry.status == Entry.Status.WAITING]
    if len(waiting) == 1:
        turn = flight.participants.waiting().count()
        yield f"{waiting[0].player} is alternate number {turn:,}."
    elif waiting:
        yield f"{counted(len(waiting), 'is an alternate', 'are alternates')}."
