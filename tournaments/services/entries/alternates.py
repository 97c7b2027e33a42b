"""Putting entries in play, and the list of those who wait for a seat."""

from collections.abc import Iterable, Sequence
from datetime import timedelta
from itertools import takewhile
from typing import Any

from django.db.models import Count, Q, QuerySet
from django.utils import timezone

from tournaments.models import Entry, Flight, Tournament
from tournaments.models.prepared import prepared
from tournaments.rules.errors import RuleError, invalid
from tournaments.services.core.actions import Action
from tournaments.services.core.change import Actor, Change, Duty, changing
from tournaments.services.core.history import mention
from tournaments.services.entries.flight_rules import playing_elsewhere, refuse_if_playing_elsewhere
from tournaments.services.entries.waiting_list import keeps_places, line_for
from tournaments.services.floor.seating_room import seat_entries, seat_entry
from tournaments.services.payouts import prize_table
from tournaments.services.payouts.saves import refuse_if_field_shrank
from tournaments.services.players.exclusions import excluded_today, refuse_if_excluded

SEAT_ALTERNATES = Action("seat_alternates", Duty.DIRECT, undo_duty=Duty.DIRECT, of_flight=True)
CALL_ALTERNATE = Action("alternate_called", None, of_flight=True)

# How long the floor is told to call an alternate to their seat.
CALL_LASTS = timedelta(minutes=5)


def seat_alternates(actor: Actor, tournament: Tournament, entries: Iterable[Entry]) -> list[Entry]:
    """Seats the chosen alternates. The director decides this, so it may exceed the capacity."""
    with changing(actor, tournament, SEAT_ALTERNATES) as change:
        chosen = list(tournament.entries.waiting().filter(pk__in=[entry.pk for entry in entries]))
        if not chosen:
            raise RuleError("not_waiting", "Nobody chosen is on the list of alternates.")
        flight = change.follow(chosen[0])
        if any(entry.playing_in_id != flight.pk for entry in chosen):
            raise invalid("entries", "Seat the alternates of one flight at a time.")
        _call(change, chosen)
        change.log(
            SEAT_ALTERNATES, f"Seated {seated(chosen)}", undo={"entries": [e.pk for e in chosen]}
        )
        return chosen


def admit_many(change: Change, entries: Sequence[Entry]) -> None:
    """Put waiting entries in play, as far as there is room and nobody else is ahead of them."""
    tournament = change.tournament
    admitted = list(entries)
    flight = change.follow(entries[0]) if entries else change.flight
    if keeps_places(flight):
        line = line_for(flight, _queue(flight))
        to_seat = set(line.entries_to_seat)
        admitted = [entry for entry in entries if entry.pk in to_seat]
        if len(admitted) < len(entries) and line.holders:
            change.tell("The places that look free are reserved until the start.")
    elif tournament.capacity is not None:
        by_id = {entry.pk: entry for entry in entries}
        queue = _queue(flight).values_list("pk", flat=True)[: free_seats(flight)]
        admitted = [by_id[pk] for pk in takewhile(by_id.__contains__, queue)]
    _put_all_in_play(tournament, admitted)


def fill_seats(change: Change) -> list[Entry]:
    """Give free seats to alternates, in order, while registration is open."""
    tournament, flight = change.tournament, change.flight
    if not flight.registration_open or not _first_waiting(tournament):
        return []
    waiting = _queue(flight)
    if keeps_places(flight):
        waiting = waiting.filter(pk__in=line_for(flight, waiting).entries_to_seat)
    elif tournament.capacity is not None:
        waiting = waiting[: free_seats(flight)]
    called = list(waiting)
    if called:
        _call(change, called)
        change.log(CALL_ALTERNATE, f"Seated from the alternates: {seated(called)}")
    return called


@prepared
def _first_waiting(event_id: int) -> QuerySet[Entry, Any]:
    return Entry.objects.waiting().filter(tournament=event_id).order_by().values_list("pk")[:1]


def _queue(flight: Flight) -> QuerySet[Entry]:
    """The alternates in order, except those who are excluded or playing in another flight."""
    waiting = flight.participants.waiting().exclude(player__in=excluded_today().values("player"))
    return waiting.exclude(player__in=playing_elsewhere(flight).values("player"))


def free_seats(flight: Flight) -> int:
    """How many seats the flight has free. The event must have a capacity, which is per flight."""
    return max((flight.tournament.capacity or 0) - flight.participants.active().count(), 0)


def just_called(flight: Flight, most: int) -> list[Entry]:
    """Alternates who were given a seat in the last few minutes, latest first."""
    recent = flight.participants.filter(called_at__gte=timezone.now() - CALL_LASTS)
    return list(recent.select_related("player").order_by("-called_at", "number")[:most])


def put_in_play(
    tournament: Tournament, entry: Entry, prefer: tuple[int, int] | None = None
) -> None:
    entry.status = Entry.Status.ACTIVE
    entry.save(update_fields=["status"])
    if tournament.flight_by(entry.playing_in_id).has_seats:
        seat_entry(tournament, entry, prefer)


def take_out_of_play(entry: Entry, status: str) -> None:
    take_all_out_of_play([entry], status)


def take_all_out_of_play(entries: Sequence[Entry], status: str) -> None:
    _store(entries, status=status, table=None, seat=None, pinned=False, called_at=None)


def send_back_to_wait(change: Change, entry_ids: list[int]) -> int:
    """Makes these entries alternates again, unless they have since played, and counts them."""
    no_knockouts = change.tournament.entries.active().filter(
        pk__in=entry_ids, knockouts=None, bags=None
    )
    bought = Count("purchases", filter=Q(purchases__void=None))
    entries = list(no_knockouts.annotate(bought=bought).filter(bought=1))
    if entries:
        take_all_out_of_play(entries, Entry.Status.WAITING)
        refuse_if_field_shrank(change.tournament)
        prize_table.pool_changed(change, "Seating of alternates undone")
    return len(entries)


def seated(entries: list[Entry]) -> str:
    """Who got which seat, for the history."""
    if len(entries) > 5:
        return f"{len(entries):,} players"
    return "; ".join(
        mention(e.player_id) + (f", {e.seat_label}" if e.table else "") for e in entries
    )


def _call(change: Change, entries: list[Entry]) -> None:
    refuse_if_excluded([entry.player_id for entry in entries])
    refuse_if_playing_elsewhere(change.flight, entries)
    _put_all_in_play(change.tournament, entries, called_at=timezone.now())
    prize_table.pool_changed(change, "Alternates seated")


def _put_all_in_play(tournament: Tournament, entries: list[Entry], **also: Any) -> None:
    _store(entries, status=Entry.Status.ACTIVE, **also)
    if entries and tournament.flight_by(entries[0].playing_in_id).has_seats:
        seat_entries(tournament, entries)


def _store(entries: Sequence[Entry], **values: Any) -> None:
    Entry.objects.filter(pk__in=[entry.pk for entry in entries]).update(**values)
    for entry in entries:
        for name, value in values.items():
            setattr(entry, name, value)


def refuse_if_nobody_left(flight: Flight) -> None:
    entries = flight.participants
    if entries.counted().exists() and not entries.still_in().exists():
        raise RuleError("nobody_left", "That would leave no winner. Undo an elimination first.")


@SEAT_ALTERNATES.undone_by
def _undo_seating(change: Change, data: dict[str, Any]) -> None:
    if send_back_to_wait(change, data["entries"]) != len(data["entries"]):
        raise RuleError("changed_since", "Some of those players have played since being seated.")
    if not change.flight.participants.still_in().exists():
        raise RuleError("nobody_left", "That would leave nobody in the event.")
