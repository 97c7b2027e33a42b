"""Which flight an entry goes into, and who may enter another.

If a player is in a flight that they could not enter now, the floor is told and decides what to do.
"""

from collections.abc import Callable, Iterable

from django.db.models import QuerySet

from tournaments.models import Elimination, Entry, Flight, Player, Tournament
from tournaments.rules.errors import RuleError
from tournaments.rules.names import counted
from tournaments.services.core.change import only_flight

_MOST = 5


def flight_to_enter(event: Tournament, named: Flight | None) -> Flight:
    """The named flight, or else the only one that takes entries. Refuses to guess among several."""
    if named:
        return event.flight_by(named.pk)
    open_now = [flight for flight in event.flight_list if flight.takes_entries]
    return only_flight(open_now or [event.current_flight])


def flight_refusal(flight: Flight, player: Player, theirs: list[Entry]) -> RuleError | None:
    """Why their entries in the event's other flights keep a player out of this one."""
    event = flight.tournament
    if flight.awaits_draw:
        return RuleError("not_drawn", f"{flight} takes entries once its seats are drawn.")
    others = [entry for entry in theirs if entry.playing_in_id != flight.pk]
    for entry in others:
        there = event.flight_by(entry.playing_in_id)
        if entry.status == Entry.Status.OUT:
            if entry.elimination.kind == Elimination.Kind.DISQUALIFIED:
                return RuleError("disqualified", f"{player} was disqualified in {there}.")
        elif entry.status == Entry.Status.BAGGED and event.bag_bars_entry:
            return RuleError("has_bag", f"{player} has a bag from {there}, so cannot enter again.")
        elif entry.status == Entry.Status.ACTIVE and there.started_at and flight.started_at:
            return RuleError("already_entered", f"{player} is still playing in {there}.")
    entered = {entry.flight_id for entry in theirs} | {flight.pk}
    if event.max_flights and len(entered) > event.max_flights and len(others) == len(theirs):
        allowed = counted(event.max_flights, "flight")
        return RuleError(
            "flight_limit", f"{player} has entered the {allowed} that this event allows."
        )
    return None


def playing_elsewhere(flight: Flight) -> QuerySet[Entry]:
    """The entries in play in other started flights. Empty until this flight has started too."""
    event = flight.tournament
    if not (event.has_flights and flight.started_at):
        return Entry.objects.none()
    return event.entries.active().exclude(playing_in=flight).exclude(playing_in__started_at=None)


def refuse_if_playing_elsewhere(flight: Flight, entries: Iterable[Entry]) -> None:
    if other := playing_elsewhere(flight).filter(player__in=[e.player_id for e in entries]).first():
        raise RuleError(
            "has_reentered",
            f"{other.player} is playing in {other.playing_in}. Void that entry first.",
        )


def refuse_if_carried_on(flight: Flight) -> None:
    if flight.is_carried_on:
        raise RuleError(
            "day_drawn", f"{flight.next_day} has been drawn from {flight}. Undo that draw first."
        )


def barred_players(flight: Flight, name: Callable[[Player], str] = str) -> list[str]:
    """Warns of players barred by another flight. For exclusions, see `excluded_entrants`."""
    event = flight.tournament
    here = flight.participants.active().values_list("player", flat=True)
    if not event.has_flights:
        return []
    elsewhere = event.entries.filter(player__in=here).exclude(playing_in=flight)
    put_out = elsewhere.filter(elimination__kind=Elimination.Kind.DISQUALIFIED)
    barred = [
        f"{name(player)} was disqualified in another flight. "
        "Disqualify them here too, if that holds."
        for player in Player.objects.filter(entries__in=put_out)
    ]
    if event.bag_bars_entry and flight.day == 1:
        barred += [
            f"{name(player)} has a bag, which bars them from playing again. Void their entry."
            for player in Player.objects.filter(
                entries__in=elsewhere.filter(status=Entry.Status.BAGGED)
            )
        ]
    return barred[:_MOST]


def in_two_flights(flight: Flight, name: Callable[[Player], str]) -> list[str]:
    """Warns of players who are in play in two flights. Only the later flight gives the warning."""
    here = flight.participants.active().values("player")
    twice = playing_elsewhere(flight).filter(player__in=here, playing_in__lt=flight.pk)
    return [
        f"{name(one.player)} is playing in both {one.playing_in} and {flight}. Void one entry."
        for one in twice[:_MOST]
    ]
