"""Players who are in a flight, but could not enter it now. The floor decides what to do."""

from collections.abc import Callable

from tournaments.models import Elimination, Entry, Flight, Player
from tournaments.services.entries.flight_rules import playing_elsewhere

_MOST = 5


def barred_players(flight: Flight, name: Callable[[Player], str] = str) -> list[str]:
    """By what they did in another flight. For excluded players, see `excluded_entrants`."""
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
    """Said once, of the later flight."""
    here = flight.participants.active().values("player")
    twice = playing_elsewhere(flight).filter(player__in=here, playing_in__lt=flight.pk)
    return [
        f"{name(one.player)} is playing in both {one.playing_in} and {flight}. Void one entry."
        for one in twice[:_MOST]
    ]
