"""Entries and re-entries, and the regulars whom the desk can tick off a list."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import groupby
from typing import Any

from django.db.models import Count, QuerySet

from tournaments.models import Elimination, Entry, Flight, Method, Player, Ticket, Tournament
from tournaments.models.prepared import prepared
from tournaments.models.purchases import TICKET
from tournaments.rules.errors import RuleError, invalid
from tournaments.rules.limits import MAX_ENTRIES
from tournaments.rules.names import counted
from tournaments.services.core.actions import Action
from tournaments.services.core.change import Actor, Change, Duty, changing
from tournaments.services.core.history import mention
from tournaments.services.core.roles import require
from tournaments.services.core.row_locks import locked
from tournaments.services.core.shown import stale
from tournaments.services.entries import entry_terms
from tournaments.services.entries.alternates import admit_many
from tournaments.services.entries.entry_terms import entry_sales, refuse_other_price
from tournaments.services.entries.flight_rules import flight_refusal, flight_to_enter
from tournaments.services.entries.purchases import Sale, next_number, write_purchases
from tournaments.services.entries.registration_window import catch_up
from tournaments.services.floor.clock import has_passed
from tournaments.services.payouts import prize_table
from tournaments.services.payouts.figures import Figures
from tournaments.services.players import exclusions, profiles
from tournaments.services.players.exclusions import refuse_if_excluded
from tournaments.services.tickets.holding import (
    in_words,
    tickets_held,
    tickets_to_spend,
    tickets_within,
)

REGISTER = Action("register", Duty.DESK, undo_duty=Duty.DESK, of_flight=True, keeps_winnings=True)
RECENT_EVENTS = 8
MOST_REGULARS = 300


def register(
    actor: Actor,
    tournament: Tournament,
    player: Player,
    method: str = Method.CASH,
    *,
    chips: int | None = None,
    bounty: bool = True,
    ticket: int | None = None,
    tickets: Sequence[int] = (),
    rest: str = Method.CASH,
    price: int | None = None,
    entered: int | None = None,
    flight: Flight | None = None,
) -> Entry:
    """Registers a player, or re-enters one who is out. Only a director may set `chips`.

    The method "ticket" spends those numbered `ticket` and `tickets`, or else those of theirs that
    pay the most of the price, and `rest` pays the rest.
    `price` is what the screen said that it costs, and `entered` how many entries it showed them to
    have had. Nothing is sold if either has changed.
    """
    if chips is not None:
        require(actor, Duty.DIRECT)
    with changing(actor, tournament, REGISTER, flight=flight) as change:
        catch_up(change)
        refuse_other_price(tournament, price, bounty)
        if entered is not None:
            _refuse_if_entered_since(flight_to_enter(tournament, flight), player, entered)
        spent = []
        if method == TICKET:
            numbers = [ticket, *tickets] if ticket else tickets
            cost = tournament.buy_in if bounty else tournament.price_without_bounty
            spent = tickets_to_spend(tournament, player, numbers, cost)
        elif tickets:
            raise invalid("tickets", "To spend tickets, make the way of paying “ticket”.")
        if rest not in Method.values:
            raise invalid("rest", f"The rest is paid in one of: {', '.join(Method.values)}.")
        if spent:
            method = rest
        (entry,) = enter_many(change, [player], method, chips=chips, bounty=bounty, tickets=spent)
        summary = f"{'Re-entered' if entry.previous_id else 'Registered'} {mention(player.pk)}"
        if spent:
            summary += f" with {in_words([one.pk for one in spent])}"
        if tournament.bounty and not bounty:
            summary += " without the bounty"
        if chips is not None:
            summary += f" with {Figures(tournament).count(chips)} chips"
        if entry.status == Entry.Status.WAITING:
            summary += " as an alternate"
        elif entry.table:
            summary += f", {entry.seat_label}"
        change.log(REGISTER, summary, undo={"entries": [entry.pk]})
        return entry


def _refuse_if_entered_since(flight: Flight, player: Player, entered: int) -> None:
    theirs = entries_by_player(flight.tournament, [player.pk])[player.pk]
    if len(theirs) != entered:
        refusal = entry_refusal(flight, player, theirs)
        raise refusal or stale(f"The entries of {player} have just changed")


def register_new(
    actor: Actor,
    tournament: Tournament,
    method: str = Method.CASH,
    *,
    chips: int | None = None,
    bounty: bool = True,
    price: int | None = None,
    flight: Flight | None = None,
    **details: Any,
) -> Entry:
    """Create the player and register them, or do neither."""
    with changing(actor, tournament, REGISTER):
        player = profiles.create_player(actor, **details)
        terms: dict[str, Any] = {"chips": chips, "bounty": bounty, "price": price}
        return register(actor, tournament, player, method, flight=flight, **terms)


def register_many(
    actor: Actor,
    tournament: Tournament,
    player_ids: Sequence[int],
    method: str = Method.CASH,
    *,
    bounty: bool = True,
    price: int | None = None,
    flight: Flight | None = None,
) -> list[Entry]:
    """Registers all of the players, or none. `price` is what the screen showed for one entry."""
    with changing(actor, tournament, REGISTER, flight=flight) as change:
        catch_up(change)
        refuse_other_price(tournament, price, bounty)
        known = Player.objects.in_bulk(player_ids)
        if not known or len(known) < len(set(player_ids)):
            raise invalid("players", "Choose at least one player, and only from the list.")
        here = flight_to_enter(tournament, flight).participants.exclude(status=Entry.Status.VOID)
        for player_id in here.filter(player__in=known).order_by().values_list("player", flat=True):
            raise RuleError(
                "already_entered",
                f"{known[player_id]} has already entered, so nobody was registered. Untick them.",
            )
        entrants = [known[pk] for pk in dict.fromkeys(player_ids)]
        entries = enter_many(change, entrants, method, bounty=bounty, is_list=True)
        who = counted(len(entries), "player") if entries[1:] else mention(entrants[0].pk)
        change.log(REGISTER, f"Registered {who}", undo={"entries": [entry.pk for entry in entries]})
        return entries


def enter_many(
    change: Change,
    entrants: Sequence[Player],
    method: str,
    *,
    chips: int | None = None,
    bounty: bool = True,
    tickets: Sequence[Ticket] = (),
    is_list: bool = False,
) -> list[Entry]:
    """Writes entries and their purchases, in order, in a few queries and with no history line.

    A list has one way of paying for everybody, so whoever on it holds a ticket pays with that.
    """
    tournament, ids = change.tournament, [player.pk for player in entrants]
    if not entrants:
        return []
    # Locked, so that a merge or an erasure cannot slip in before the entries are written.
    known = {player.pk: player for player in _locked_players(ids)}
    flight = flight_to_enter(tournament, change.flight if change.flight_id else None)
    change.flight_id = flight.pk
    refuse_if_excluded(ids, flight)
    earlier, first = entries_by_player(tournament, ids), next_number(Entry, tournament)
    entries = []
    for number, player in enumerate(entrants, first):
        if player.pk not in known:
            raise invalid("player", "That player's record was merged or erased. Search again.")
        theirs = earlier[player.pk]
        if refusal := entry_refusal(flight, player, theirs):
            raise refusal
        if number > MAX_ENTRIES:
            raise RuleError("event_full", f"An event can have at most {MAX_ENTRIES:,} entries.")
        entry = Entry(
            tournament=tournament,
            player=player,
            flight=flight,
            playing_in=flight,
            number=number,
            previous=next((e for e in theirs[::-1] if e.playing_in_id == flight.pk), None),
            status=Entry.Status.WAITING,
        )
        theirs.append(entry)
        entries.append(entry)
    Entry.objects.bulk_create(entries)
    entry_terms.ask_about_notes(change, list(known.values()))
    if tickets:
        spent = {ids[0]: list(tickets)}
    else:
        held = {} if method == Method.COMP else tickets_held(tournament, ids)
        price = tournament.buy_in if bounty else tournament.price_without_bounty
        spent = {pk: tickets_within(price, theirs) for pk, theirs in held.items() if is_list}
        entry_terms.ask_about_tickets(change, known, held, spent)
    sales: list[Sale] = []
    for paid_by, alike in groupby(entries, lambda entry: spent.get(entry.player_id, [])):
        sales += entry_sales(tournament, list(alike), method, chips, bounty, paid_by)
    sold = write_purchases(change, sales, to_new_entries=True)
    admit_many(change, entries)
    entry_terms.say_how_they_stand(change, entries, sold)
    prize_table.pool_changed(change, "Late entry")
    return entries


def entries_by_player(tournament: Tournament, player_ids: list[int]) -> dict[int, list[Entry]]:
    """Each player's entries that are not void, first to last."""
    found = defaultdict(list)
    # Sorted here: asked to sort, SQLite would walk the whole event in order of number.
    for entry in sorted(_entries(tournament, list(player_ids)), key=lambda e: e.number):
        entry.tournament = tournament
        found[entry.player_id].append(entry)
    return found


def entry_refusal(flight: Flight, player: Player, earlier: list[Entry]) -> RuleError | None:
    """Why the player cannot enter now. The console shows it in place of the button."""
    here = [entry for entry in earlier if entry.playing_in_id == flight.pk]
    return _refusal_within(flight, player, here) or flight_refusal(flight, player, earlier)


def _refusal_within(flight: Flight, player: Player, earlier: list[Entry]) -> RuleError | None:
    tournament = flight.tournament
    if earlier and earlier[-1].status != Entry.Status.OUT:
        if earlier[-1].status == Entry.Status.WAITING:
            where = "on the list of alternates"
        else:
            where = f"in {flight}" if tournament.has_flights else "in this event"
        return RuleError("already_entered", f"{player} is already {where}.")
    if not flight.registration_open:
        return RuleError(
            "registration_closed", "Registration is closed. A director can reopen it with a reason."
        )
    if not earlier:
        return None
    limit, level = tournament.max_reentries, tournament.reentry_level
    if earlier[-1].elimination.kind == Elimination.Kind.DISQUALIFIED:
        return RuleError("disqualified", f"{player} was disqualified and cannot re-enter.")
    if limit == 0:
        return RuleError("reentry_limit", f"{player} is out, and this event has no re-entries.")
    if limit is not None and len(earlier) > limit:
        allowed = counted(limit, "re-entry", "re-entries")
        return RuleError(
            "reentry_limit", f"{player} has used the {allowed} that this event allows."
        )
    if has_passed(flight, level, tournament.close_after_break):
        return RuleError("reentry_closed", f"Re-entries ended with level {level}.")
    return None


@prepared
def _entries(event_id: int, player_ids: list[int]) -> QuerySet[Entry]:
    entries = Entry.objects.filter(tournament=event_id, player__in=player_ids)
    return entries.exclude(status=Entry.Status.VOID).select_related("elimination").order_by()


@prepared
def _locked_players(player_ids: list[int]) -> QuerySet[Player]:
    return locked(Player.objects.known().filter(pk__in=player_ids))


def regulars_for(flight: Flight) -> list[Any]:
    """Players of the last few events who may still enter this one, by name. Each has `played`."""
    recent = Tournament.objects.exclude(pk=flight.tournament_id).exclude(started_at=None)
    entries = Entry.objects.counted().filter(tournament__in=list(recent[:RECENT_EVENTS]))
    here = flight.participants.exclude(status=Entry.Status.VOID).values("player")
    theirs = Player.objects.known().filter(entries__in=entries).exclude(pk__in=here)
    theirs = theirs.exclude(pk__in=exclusions.in_force().values("player"))
    players: QuerySet[Any] = theirs.annotate(played=Count("entries__tournament", distinct=True))
    most_often = players.order_by("-played", "folded")[:MOST_REGULARS]
    return sorted(most_often, key=lambda player: (player.folded, player.pk))
