"""An event's paid places, in the shape that a public results database asks for."""

from django.utils.timezone import localdate

from tournaments.files.writing import Table, Value
from tournaments.models import Entry, Player, Tournament
from tournaments.rules.money import percent_of, to_major
from tournaments.services.accounts.venue import current_venue
from tournaments.services.cash.winnings import prize_refusal
from tournaments.services.payouts.figures import Figures
from tournaments.services.play.milestones import results_to_announce

_EVENT = ["Event", "Venue", "Date", "Game", "Currency", "Buy-in", "Fee", "Entries", "Prize pool"]
_PLAYER = ["Name", "First name", "Last name", "Country", "Country code"]
_WON = ["Prize", "Of which ticket", "Bounties", "Deal"]


def database_table(event: Tournament) -> Table:
    """A row for each prize that is decided. Every row repeats the event's terms.

    A surrendered bag's fixed prize has a row with no place, so that the prizes make up the pool.
    """
    figures = Figures(event)
    is_final = not event.cancelled and prize_refusal(figures) is None
    paid = [
        one
        for one in results_to_announce(figures)
        if is_final and one.prize and (one.place or one.entry.status == Entry.Status.SURRENDERED)
    ]
    kept = Player.objects.in_bulk({one.entry.player.merged_into_id for one in paid} - {None})
    terms = _terms(figures)
    rows: list[list[Value]] = []
    for result in paid:
        player, ticket = result.entry.player, result.ticket
        if event.is_satellite and event.seat_value:
            ticket = result.prize - result.prize % event.seat_value
        won = [to_major(n, event.currency) for n in (result.prize, ticket, result.bounties)]
        who = _who(kept.get(player.merged_into_id, player))
        rows.append([*terms, result.place, *who, *won, result.in_deal])
    return Table("Results", [*_EVENT, "Place", *_PLAYER, *_WON], rows)


def _terms(figures: Figures) -> list[Value]:
    """The buy-in and the fee add up to the price of an entry. The fee includes a rake."""
    event, split = figures.tournament, figures.tournament.entry_split
    fee = split.fee + percent_of(split.price - split.set_aside, event.rake_percent)
    return [
        event.name,
        current_venue().name,
        localdate(event.starts_at or event.started_at or event.created_at),
        event.game,
        event.currency,
        to_major(split.price - fee, event.currency),
        to_major(fee, event.currency),
        figures.field.entries,
        to_major(figures.pool.prize_pool, event.currency),
    ]


def _who(player: Player) -> list[Value]:
    """A player who is shown only by nickname gives away nothing else, not even a country."""
    if player.nickname_only:
        return [player.public_name, "", "", "", ""]
    return [player.name, player.first_name, player.last_name, player.country_name, player.country]
