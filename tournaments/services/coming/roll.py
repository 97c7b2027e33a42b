"""The list of who is coming to a flight, and whom the desk might add to it."""

from dataclasses import dataclass

from django.db.models import QuerySet

from tournaments.models import Entry, Flight, Player, Reservation, Tournament
from tournaments.services.coming.reservations import MOST_AT_ONCE, listed_in
from tournaments.services.entries.night_before import night_before
from tournaments.services.entries.registration import regulars_for
from tournaments.services.entries.waiting_list import line_for
from tournaments.services.players import exclusions

Status = Reservation.Status


@dataclass(frozen=True)
class Listed:
    player: Player
    status: Reservation.Status
    reservation: Reservation | None  # None for somebody who bought an entry without one


@dataclass(frozen=True)
class Roll:
    coming: list[Listed]
    waiting: list[Listed]  # in the order in which they move up, alternates included
    absent: list[Listed]  # no-shows, and those who cannot come
    places_left: int | None  # None if there is no limit


def roll_of(flight: Flight) -> Roll:
    entries = flight.participants.exclude(status=Entry.Status.VOID).select_related("player")
    latest = {entry.player_id: entry for entry in entries}
    people = {row.player_id: Listed(row.player, row.status, row) for row in listed_in(flight)}
    for player_id, entry in latest.items():
        people.setdefault(player_id, Listed(entry.player, Status.CHECKED_IN, None))
    coming, waiting, absent = [], [], []
    for player_id, one in people.items():
        is_alternate = player_id in latest and latest[player_id].status == Entry.Status.WAITING
        if one.status in {Status.CANCELLED, Status.NO_SHOW}:
            absent.append(one)
        elif is_alternate or one.status == Status.WAITING:
            waiting.append(one)
        else:
            coming.append(one)
    if flight.tournament.capacity is None:
        return Roll(coming, waiting, absent, None)
    line = line_for(flight)
    by_reservation = {one.reservation_id: one.order for one in line.waiting}
    by_entry = {one.entry_id: one.order for one in line.waiting}

    def order(one: Listed) -> tuple[int, int]:
        if entry := latest.get(one.player.pk):
            return by_entry.get(entry.pk, (0, 0))
        return by_reservation.get(one.reservation.pk, (0, 0)) if one.reservation else (0, 0)

    return Roll(coming, sorted(waiting, key=order), absent, max(line.free - len(waiting), 0))


def still_expected(flight: Flight) -> QuerySet[Player]:
    """The players on the list who have not bought their entry yet, by name."""
    if not (flight.tournament.has_reservations and flight.takes_entries):
        return Player.objects.none()
    return Player.objects.filter(pk__in=flight.reservations.expected().values("player"))


def regulars_to_add(flight: Flight) -> list[Player]:
    """The players of the last few events who have neither answered nor entered."""
    answered = set(flight.reservations.values_list("player", flat=True))
    return [player for player in regulars_for(flight) if player.pk not in answered]


def as_last_time(flight: Flight) -> tuple[Tournament | None, list[int]]:
    """The night before, and the ids of its players who have neither answered nor entered here.

    If that night has not been played yet, those who are coming to it count as its players.
    """
    event = flight.tournament
    played = Tournament.objects.exclude(pk=event.pk).exclude(started_at=None)
    before = night_before(event) or played.filter(cancelled=False).order_by("started_at").last()
    if before is None:
        return None, []
    ids = list(before.entries.counted().values_list("player", flat=True))
    if before.registration_open:
        ids += before.reservations.filter(has_place=True).values_list("player", flat=True)
    may_add = (
        Player.objects.known()
        .filter(pk__in=set(ids))
        .exclude(pk__in=flight.reservations.values("player"))
        .exclude(pk__in=flight.participants.exclude(status=Entry.Status.VOID).values("player"))
        .exclude(pk__in=exclusions.in_force().values("player"))
    )
    allowed = set(may_add.values_list("pk", flat=True))
    return before, [pk for pk in dict.fromkeys(ids) if pk in allowed][:MOST_AT_ONCE]
