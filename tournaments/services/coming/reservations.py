"""The desk's reservations, and moving the waiting list up.

`entries/waiting_list.py` decides who is next. A reservation's status is derived: see the model.
"""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from django.db.models import QuerySet

from tournaments.models import Entry, Flight, Player, Reservation, Tournament
from tournaments.models.prepared import prepared
from tournaments.rules.errors import RuleError, invalid
from tournaments.rules.names import counted, fold
from tournaments.services.core import conversation
from tournaments.services.core.actions import Action
from tournaments.services.core.change import Actor, Change, Duty, changing, confirmed
from tournaments.services.core.history import mention
from tournaments.services.core.shown import stale
from tournaments.services.entries import alternates, registration
from tournaments.services.entries.flight_rules import flight_to_enter
from tournaments.services.entries.purchases import next_number
from tournaments.services.entries.registration_window import catch_up
from tournaments.services.entries.waiting_list import keeps_places, line_for
from tournaments.services.players import exclusions, profiles

_AT_THE_DESK: dict[str, Any] = {"undo_duty": Duty.DESK, "of_flight": True, "keeps_winnings": True}
RESERVE = Action("reserve", Duty.DESK, **_AT_THE_DESK)
CANCEL_RESERVATION = Action("cancel_reservation", Duty.DESK, **_AT_THE_DESK)

MOST_AT_ONCE = 2_000
_MOST_NAMED = 5
Status = Reservation.Status


def reserve(
    actor: Actor, tournament: Tournament, player: Player, *, flight: Flight | None = None
) -> Reservation:
    """Puts a player at the end of the list, also one who had cancelled."""
    with changing(actor, tournament, RESERVE, flight=flight) as change:
        undo = reserve_within(change, player)
        change.log(RESERVE, f"Reserved for {mention(player.pk)}", undo=undo)
        return reservation_of(change.flight, player)


def reserve_new(
    actor: Actor,
    tournament: Tournament,
    name: str,
    *,
    namesakes: int | None = None,
    flight: Flight | None = None,
) -> Reservation:
    """Creates the player and reserves for them, or does neither.

    `namesakes` is what `namesakes_of` gave when the screen was drawn.
    """
    with changing(actor, tournament, RESERVE):
        if namesakes not in {None, namesakes_of(name)}:
            raise stale(f"Someone has just added a player called {name}")
        return reserve(actor, tournament, profiles.create_player(actor, name=name), flight=flight)


def namesakes_of(name: str) -> int:
    alike = Player.objects.filter(folded__startswith=fold(name))
    return profiles.highest_namesakes(alike)[fold(name)]


def reserve_many(
    actor: Actor, tournament: Tournament, player_ids: Sequence[int], *, flight: Flight | None = None
) -> list[Reservation]:
    """Reserves in the order given.

    Whoever has answered or entered by now is passed over, so that a list which was drawn a while
    ago overrules nobody's "I can't".
    """
    if len(player_ids) > MOST_AT_ONCE:
        raise invalid("players", f"Reserve for at most {MOST_AT_ONCE:,} players at a time.")
    with changing(actor, tournament, RESERVE, flight=flight) as change:
        flight = _flight_to_reserve(change)
        known = Player.objects.known().in_bulk(player_ids)
        if not known or len(known) < len(set(player_ids)):
            raise invalid("players", "Choose at least one player, and only from the list.")
        entered = flight.participants.exclude(status=Entry.Status.VOID)
        listed = {*flight.reservations.values_list("player", flat=True)}
        listed |= {*entered.values_list("player", flat=True)}
        players = [known[pk] for pk in dict.fromkeys(player_ids) if pk not in listed]
        if not players:
            raise RuleError("already_reserved", "All of them have answered or entered already.")
        if passed_over := len(known) - len(players):
            change.tell(f"{counted(passed_over, 'other')} had answered or entered already.")
        undo = _add(change, players)
        who = counted(len(players), "player") if players[1:] else mention(players[0].pk)
        change.log(RESERVE, f"Reserved for {who}", undo=undo)
        return list(listed_in(flight).filter(player__in=players))


def cancel(actor: Actor, reservation: Reservation) -> Reservation:
    """Gives the place, or the turn on the waiting list, to the next in line."""
    with changing(actor, reservation.tournament, CANCEL_RESERVATION) as change:
        row = _reloaded(change, reservation)
        if row.status == Status.CHECKED_IN:
            raise RuleError("checked_in", f"{row.player} has bought an entry. Void that instead.")
        if row.withdrawn:
            raise RuleError("already_cancelled", f"{row.player} is already marked as not coming.")
        undo: dict[str, Any] = {"reservation": row.pk, "turn": row.turn, "had_place": row.has_place}
        line = change.log(CANCEL_RESERVATION, f"Cancelled for {mention(row.player_id)}")
        withdraw(change.flight.reservations.filter(pk=row.pk))
        undo["called"] = [entry.pk for entry in alternates.fill_seats(change)]
        line.undo = undo | {"moved_up": move_up(change.flight)}
        line.save(update_fields=["undo"])
        return reservation_of(change.flight, row.player)


def check_in(actor: Actor, reservation: Reservation, **terms: Any) -> Entry:
    """Sells the entry, on the terms that `register` takes. Any other sale checks them in too."""
    with changing(actor, reservation.tournament, registration.REGISTER) as change:
        row = _reloaded(change, reservation)
        if row.status == Status.CHECKED_IN:
            raise RuleError("checked_in", f"{row.player} has already checked in.")
        if row.withdrawn:
            raise RuleError(
                "already_cancelled", f"{row.player} has cancelled. Reserve again, or register them."
            )
        event = change.tournament
        return registration.register(actor, event, row.player, flight=change.flight, **terms)


def listed_in(flight: Flight) -> QuerySet[Reservation]:
    """A flight's reservations in order, each with its player and its status."""
    rows = flight.tournament.reservations.filter(flight=flight)
    return rows.with_entry().select_related("player")


def reservation_of(flight: Flight, player: Player) -> Reservation:
    return listed_in(flight).get(player=player)


def reserve_within(change: Change, player: Player) -> dict[str, Any]:
    """Reserves with no history line, and returns the data for `take_back`."""
    flight = _flight_to_reserve(change)
    if not Player.objects.known().filter(pk=player.pk).exists():
        raise invalid("player", "That player's record was merged or erased. Search again.")
    if flight.reservations.filter(player=player, withdrawn=False).exists():
        raise RuleError("already_reserved", f"{player} is already on the list.")
    return _add(change, [player])


def refuse_unless_may_come(flight: Flight, players: Sequence[Player]) -> None:
    """A place is reserved only for somebody who could buy it now."""
    ids = [player.pk for player in players]
    exclusions.refuse_if_excluded(ids, flight)
    earlier = registration.entries_by_player(flight.tournament, ids)
    for player in players:
        if any(entry.playing_in_id == flight.pk for entry in earlier[player.pk]):
            raise RuleError("already_entered", f"{player} has already entered.")
        if refusal := registration.entry_refusal(flight, player, earlier[player.pk]):
            raise refusal


def join_line(flight: Flight, player_ids: Sequence[int], **values: Any) -> list[Reservation]:
    """Writes these players' rows at the end of the list, with no place yet."""
    event = flight.tournament
    first = note_change(event, len(player_ids))
    values = {"after_entry": next_number(Entry, event) - 1, **values}
    return Reservation.objects.bulk_create(
        [
            Reservation(tournament=event, flight=flight, player_id=pk, turn=turn, **values)
            for turn, pk in enumerate(player_ids, first)
        ],
        update_conflicts=True,
        unique_fields=["flight", "player"],
        update_fields=["turn", "after_entry", "has_place", "withdrawn", "answered_at"],
    )


def note_change(event: Tournament, turns: int = 1) -> int:
    """Has the desks look again. The same count numbers the turns, and the first is returned."""
    first = event.reservations_revision + 1
    Change(None, event).set(reservations_revision=event.reservations_revision + turns)
    return first


def withdraw(rows: QuerySet[Reservation]) -> None:
    rows.update(withdrawn=True, has_place=False)


def move_up(flight: Flight, *, quietly: bool = False) -> list[int]:
    """Gives the free places to the next in line, and returns the ids of their reservations."""
    if not flight.registration_open or not (ids := _without_place(flight.tournament, flight)):
        return []
    if flight.tournament.capacity is not None:
        ids = [one.reservation_id for one in line_for(flight).moving_up if one.reservation_id]
    if ids:
        rows = Reservation.objects.filter(pk__in=ids)
        rows.update(has_place=True)
        if not quietly:
            _tell_of(rows.expected(), "now has a place", "now have a place")
    return ids


def fill_places(event: Tournament) -> None:
    """Hands on the places that were freed outside `changing`. The event must be locked."""
    for flight in event.flight_list:
        if keeps_places(flight) and flight.participants.waiting().exists():
            # Nobody is at a screen to be asked.
            with confirmed(), changing(None, event, Duty.DIRECT, flight=flight) as change:
                alternates.fill_seats(change)
        move_up(event.flight_by(flight.pk))


def withdraw_excluded(flight: Flight) -> None:
    """Cancels for whoever may not play this flight. It stays cancelled if that is lifted."""
    if flight.tournament.is_over or not flight.registration_open:
        return
    barred = exclusions.in_force().values("player")
    rows = flight.reservations.filter(withdrawn=False, player__in=barred)
    found = exclusions.exclusions_of(rows.values_list("player", flat=True), flight)
    withdraw(rows.filter(player__in=found))
    for exclusion in found.values():
        conversation.warn(f"The reservation of {exclusion.player} for {flight.title} is cancelled.")


@contextmanager
def the_waiting_list_moves_up(change: Change) -> Iterator[None]:
    """Follows whatever frees a place or takes one away. With no reservations it runs no query."""
    event = change.tournament
    if not event.has_reservations or change.cash_only:
        yield
        return
    capacity, setup = event.capacity, event.setup_revision
    were_open = {flight.pk for flight in event.flight_list if flight.registration_open}
    yield
    for flight in event.flight_list:
        has_opened = flight.registration_open and flight.pk not in were_open
        if event.setup_revision != setup or has_opened:
            # A new date can fall within somebody's exclusion.
            withdraw_excluded(flight)
            if keeps_places(flight):
                _fit_capacity(change.of(flight), is_new=event.capacity != capacity or has_opened)
        move_up(flight)
        if flight.pk in were_open and not (flight.registration_open or event.cancelled):
            absent = flight.reservations.expected().filter(has_place=True)
            _tell_of(absent, "is a no-show", "are no-shows")
    if event.is_over and not event.cancelled:
        event.place_requests.all().delete()


def take_back(change: Change, data: dict[str, Any]) -> None:
    """Takes off the list those who were put on it, unless they have since answered or come."""
    ours = change.flight.reservations.expected().filter(answered_at=None)
    rows = ours.filter(turn__range=data["turns"])
    ids = list(rows.values_list("pk", flat=True))
    if not ids:
        raise RuleError("changed_since", "They have answered, cancelled or checked in since.")
    withdraw(Reservation.objects.filter(pk__in=ids))
    Reservation.objects.filter(pk__in=set(ids) - set(data["had_cancelled"])).delete()
    alternates.fill_seats(change)


RESERVE.undone_by(take_back)


@CANCEL_RESERVATION.undone_by
def _undo_cancelling(change: Change, data: dict[str, Any]) -> None:
    flight = change.flight
    row = (
        listed_in(flight).filter(pk=data["reservation"], turn=data["turn"], withdrawn=True).first()
    )
    if row is None:
        raise RuleError("changed_since", "That reservation has changed since.")
    exclusions.refuse_if_excluded([row.player_id], flight)
    flight.reservations.filter(pk__in=data["moved_up"]).update(has_place=False)
    if not flight.started_at:
        alternates.send_back_to_wait(change, data["called"])
    # While places are kept, `move_up` decides, since a walk-in may have bought this one.
    has_place = data["had_place"] and not keeps_places(flight)
    flight.reservations.filter(pk=row.pk).update(withdrawn=False, has_place=has_place)
    move_up(flight, quietly=True)
    if keeps_places(flight):
        alternates.fill_seats(change)
    _say_who_waits(flight, listed_in(flight).filter(pk=row.pk))


def _flight_to_reserve(change: Change) -> Flight:
    catch_up(change)
    flight = flight_to_enter(change.tournament, change.flight if change.flight_id else None)
    change.flight_id = flight.pk
    return flight


def _reloaded(change: Change, reservation: Reservation) -> Reservation:
    catch_up(change)
    change.flight_id = reservation.flight_id
    if row := listed_in(change.flight).filter(pk=reservation.pk).first():
        return row
    raise RuleError("changed_since", "That reservation has just been taken off the list.")


def _add(change: Change, players: Sequence[Player]) -> dict[str, Any]:
    flight, ids = change.flight, [player.pk for player in players]
    refuse_unless_may_come(flight, players)
    theirs = flight.reservations.filter(player__in=ids)
    had_cancelled = list(theirs.values_list("pk", flat=True))
    rows = join_line(flight, ids)
    move_up(flight, quietly=True)
    _say_who_waits(flight, theirs)
    return {"turns": [rows[0].turn, rows[-1].turn], "had_cancelled": had_cancelled}


def _say_who_waits(flight: Flight, rows: QuerySet[Reservation]) -> None:
    if flight.tournament.capacity is not None:
        waiting = rows.filter(has_place=False)
        _tell_of(waiting, "is on the waiting list", "are on the waiting list")


def _fit_capacity(change: Change, *, is_new: bool) -> None:
    """Under a lower capacity, the last to reserve go back to the head of the waiting list."""
    line = line_for(change.flight)
    if is_new and line.free < 0:
        rows = Reservation.objects.filter(pk__in=list(line.holders.values())[line.free :])
        rows.update(has_place=False)
        _say_who_waits(change.flight, rows)
    elif line.entries_to_seat:
        alternates.fill_seats(change)


def _tell_of(rows: QuerySet[Reservation], one: str, many: str) -> None:
    players = [row.player for row in rows.select_related("player")[: _MOST_NAMED + 1]]
    if len(players) > _MOST_NAMED:
        conversation.tell(f"{rows.count():,} players {many}.")
    elif players:
        conversation.tell(f"{', '.join(map(str, players))} {many if players[1:] else one}.")


@prepared
def _without_place(event_id: int, flight_id: int) -> QuerySet[Reservation, Any]:
    rows = Reservation.objects.filter(tournament=event_id, flight=flight_id)
    return rows.filter(withdrawn=False, has_place=False).values_list("pk", flat=True)
