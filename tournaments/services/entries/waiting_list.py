"""Who gets a flight's next free place, among reservations and alternates.

Until the start they form one line, in the order in which they joined it, and a reserved place is
kept from everybody else. From the start, seats go to those who have paid.
"""

from collections.abc import Collection
from dataclasses import dataclass
from typing import NamedTuple

from django.db.models import QuerySet

from tournaments.models import Entry, Flight, Tournament


class InLine(NamedTuple):
    """A reservation with no place, an alternate, or somebody who is both."""

    order: tuple[int, int]
    reservation_id: int | None
    entry_id: int | None


@dataclass(frozen=True)
class Line:
    holders: dict[int, int]  # by player id and in order, the reservations that are keeping a place
    arrived: list[int]  # the ids of the alternates whose own place is being kept
    waiting: list[InLine]
    free: int  # below 0 if more places are taken and kept than there are

    @property
    def moving_up(self) -> list[InLine]:
        return self.waiting[: max(self.free, 0)]

    @property
    def entries_to_seat(self) -> list[int]:
        return self.arrived + [one.entry_id for one in self.moving_up if one.entry_id]


def keeps_places(flight: Flight) -> bool:
    """Whether reservations decide who is seated. This runs no query."""
    event = flight.tournament
    is_limited = event.has_reservations and event.capacity is not None
    return is_limited and flight.registration_open and not flight.started_at


def line_for(flight: Flight, alternates: QuerySet[Entry] | None = None) -> Line:
    """The event must have a capacity. `alternates` are those who may be seated, by default all."""
    if alternates is None:
        alternates = flight.participants.waiting()
    paid = {row[0]: row[1:] for row in alternates.values_list("player", "pk", "number")}
    # A player who has gone out still counts. Nobody at home should be given a place in mid-play,
    # only to become a no-show.
    playing = set(flight.participants.counted().order_by().values_list("player", flat=True))
    holders, arrived, waiting = {}, [], []
    rows = flight.reservations.filter(withdrawn=False)
    for pk, player, has_place, after_entry, turn in rows.values_list(
        "pk", "player", "has_place", "after_entry", "turn"
    ):
        if player in playing:
            continue
        entry_id, number = paid.pop(player, (None, None))
        if has_place:
            holders[player] = pk
            arrived += [entry_id] if entry_id else []
        else:
            waiting.append(InLine((min(after_entry, number or after_entry), turn), pk, entry_id))
    waiting += [InLine((number, 0), None, entry_id) for entry_id, number in paid.values()]
    waiting.sort(key=lambda one: one.order)
    free = (flight.tournament.capacity or 0) - len(playing) - len(holders)
    return Line(holders, arrived, waiting, free)


def would_wait(flight: Flight, joining: int, known_ids: Collection[int]) -> int:
    """How many of `joining` new entries would be alternates, while the flight `keeps_places`."""
    line = line_for(flight)
    walk_ins = joining - len(line.holders.keys() & set(known_ids))
    return max(walk_ins - max(line.free - len(line.waiting), 0), 0)


def give_up_places(event: Tournament, voided: Collection[Entry]) -> None:
    """Somebody who takes a refund is no longer coming. Undoing a sale leaves them reserved."""
    if not event.has_reservations:
        return
    for flight in event.flight_list:
        players = [entry.player_id for entry in voided if entry.flight_id == flight.pk]
        flight.reservations.filter(player__in=players).update(withdrawn=True, has_place=False)
