"""What the floor does with seats: moves, pins, closed seats, balancing, breaks and redraws."""

from collections import Counter
from typing import Any

from tournaments.models import Clock, Entry, Flight, Table, Tournament
from tournaments.rules.errors import RuleError, invalid
from tournaments.rules.seating import MAX_TABLE, Room, Seat, Step, draw, spare_seats
from tournaments.services.core.actions import Action
from tournaments.services.core.change import Actor, Change, Duty, changing
from tournaments.services.core.history import mention
from tournaments.services.floor import seating_room
from tournaments.services.floor.seating_room import (
    clear_seats,
    draw_all,
    draw_seats,
    final_table_size,
    highest_seat,
    pins_of,
    plays_to_a_winner,
    proposal_for,
    read_floor,
    room_for,
    seat_entry,
    seated,
    seats_of,
    to_be_seated,
    write_seats,
)
from tournaments.services.floor.venue_tables import refuse_unless_free

MOVE_SEATS = Action("seats", Duty.FLOOR, undo_duty=Duty.FLOOR, of_flight=True)
CLOSE_SEAT = Action("seat_closed", Duty.FLOOR, undo_duty=Duty.FLOOR, of_flight=True)
HOLD_TABLE = Action("table_held", Duty.FLOOR, undo_duty=Duty.FLOOR, of_flight=True)


__all__ = ["clear_seats", "draw_seats", "proposal_for", "seat_entry"]

Places = dict[int, list[Any] | None]  # entry id -> [table, seat, pinned]


def move(actor: Actor, entry: Entry, table: int, seat: int, *, swap: bool = False) -> None:
    """Moves a player. Before the draw, this pins the seat so that the draw leaves it alone."""
    with changing(actor, entry.tournament, MOVE_SEATS) as change:
        _move(change, entry, Seat(table, seat), swap)


def draw_seat(actor: Actor, entry: Entry) -> None:
    """Seats a player who was left out of the draw, and whose exclusion has since ended."""
    with changing(actor, entry.tournament, MOVE_SEATS) as change:
        flight = _reload_playing(change, entry)
        _require_play(flight)
        if entry.table:
            raise RuleError("already_seated", f"{entry.player} is already at {entry.seat_label}.")
        seat_entry(change.tournament, entry)
        change.log(MOVE_SEATS, f"Seated {mention(entry.player_id)} at {entry.seat_label}")


def balance(actor: Actor, entry: Entry, table: int, seat: int) -> None:
    """Moves a player to balance tables, unless someone else has balanced them meanwhile."""
    with changing(actor, entry.tournament, MOVE_SEATS) as change:
        flight = _reload_playing(change, entry)
        _refuse_in_mid_hand(flight)
        players_at = read_floor(flight).players_at
        if table not in players_at or players_at.get(entry.table or 0, 0) - players_at[table] < 2:
            raise RuleError(
                "balanced", "Those tables no longer need balancing. Look at the seating again."
            )
        if entry.pinned:
            raise RuleError("pinned", f"{entry.player} has a pinned seat. Move the next player.")
        _move(change, entry, Seat(table, seat), swap=False)


def _move(change: Change, entry: Entry, target: Seat, swap: bool) -> None:
    flight = _reload_playing(change, entry)
    floor = read_floor(flight)
    _check_seat(target, highest_seat(flight, floor))
    if target in floor.closed:
        raise RuleError("seat_closed", f"{_label(target).capitalize()} is closed. Open it first.")
    other = seated(flight).filter(table=target.table, seat=target.seat).first()
    if other == entry:
        return
    if entry.table != target.table:
        _refuse_in_mid_hand(flight)
        refuse_unless_free(flight, [target.table])
    if other and not (swap and entry.table):
        raise RuleError("seat_taken", f"{other.player} is in {_label(target)}.")
    after: Places = {entry.pk: [*target, entry.pinned or not flight.has_seats]}
    summary = f"Moved {mention(entry.player_id)} from {entry.seat_label} to {_label(target)}"
    if other:
        after[other.pk] = [entry.table, entry.seat, other.pinned]
        summary += f", swapping with {mention(other.player_id)}"
    elif not entry.table:
        did = "Seated {} at {}" if flight.has_seats else "Pinned {} to {}"
        summary = did.format(mention(entry.player_id), _label(target))
    _reseat(change, after, summary)
    entry.refresh_from_db(fields=["table", "seat", "pinned"])


def set_pinned(actor: Actor, entry: Entry, pinned: bool) -> None:
    with changing(actor, entry.tournament, MOVE_SEATS) as change:
        _reload_playing(change, entry)
        if entry.pinned == pinned:
            return
        if not entry.table:
            raise RuleError("no_seat", f"Choose a seat for {entry.player} first.")
        place = [entry.table, entry.seat, pinned] if change.flight.has_seats else None
        verb = "Pinned {} to" if pinned else "Unpinned {} from"
        summary = f"{verb.format(mention(entry.player_id))} {entry.seat_label}"
        _reseat(change, {entry.pk: place}, summary)
        entry.refresh_from_db(fields=["table", "seat", "pinned"])


def break_table(
    actor: Actor, tournament: Tournament, table: int, *, flight: Flight | None = None
) -> list[tuple[int | None, Entry]]:
    """Redraws a table's players to the shortest tables. Returns (old seat, entry) for each."""
    with changing(actor, tournament, MOVE_SEATS, flight=flight) as change:
        flight = change.flight
        _require_play(flight)
        floor = read_floor(flight)
        leaving = list(seated(flight).filter(table=table).select_related("player").order_by("seat"))
        if not leaving:
            raise RuleError("no_table", f"Nobody is at table {table}. It may have been broken.")
        if table in floor.held:
            raise RuleError("held", f"Table {table} is kept for late entries. Release it first.")
        others = {number: n for number, n in floor.players_at.items() if number != table}
        if (spare := spare_seats(floor.room, others)) < len(leaving):
            raise RuleError(
                "no_room",
                f"The other tables have open seats for {max(spare, 0)} of the "
                f"{len(leaving)} at table {table}.",
            )
        taken = seats_of(seated(flight).values_list("table", "seat"))
        seats = draw(floor.room, others, taken, len(leaving), seating_room.rng)
        drawn = list(zip(leaving, seats, strict=True))
        moves = "; ".join(f"{mention(e.player_id)} to {_label(seat)}" for e, seat in drawn)
        _reseat(
            change, {e.pk: [*seat, False] for e, seat in drawn}, f"Broke table {table}: {moves}"
        )
        moved = [(entry.seat, entry) for entry in leaving]
        for entry, seat in drawn:
            entry.table, entry.seat, entry.pinned = *seat, False
        return moved


def redraw(
    actor: Actor, tournament: Tournament, *, only_if_due: bool = False, flight: Flight | None = None
) -> None:
    """Redraws everyone to as few tables as hold them. A pin stays if its table does."""
    with changing(actor, tournament, MOVE_SEATS, flight=flight) as change:
        flight = change.flight
        _require_play(flight)
        floor, pins = read_floor(flight, to_seat=True), pins_of(flight)
        due = proposal_for(flight, floor)
        if only_if_due and not (due and due.step in {Step.REDRAW, Step.FINAL_TABLE}):
            raise RuleError("not_due", "No redraw is due. It may have been made already.")
        drawing = set(to_be_seated(flight).values_list("pk", flat=True))
        before = {pk: place for pk, place in _places(flight).items() if pk in drawing}
        by_pins = [table for table, _ in Counter(s.table for s in pins.values()).most_common()]
        prefer = by_pins + sorted(floor.players_at, key=floor.room.turn)
        if len(before) <= final_table_size(tournament) and plays_to_a_winner(flight):
            room = Room(
                max(tournament.seats_per_table, len(before)), floor.closed, floor.room.tables
            )
            tables = [room.table_for(len(before), prefer)]
            summary = f"Drew seats for the final table, at table {tables[0]}"
        else:
            room = room_for(flight, floor, len(before))
            tables = room.tables_for(len(before), floor.held, prefer)
            summary = f"Redrew every seat with {len(before):,} left"
        draw_all(flight, room, tables, {pk: s for pk, s in pins.items() if s.table in tables})
        clock = Clock.objects.get(flight=flight)
        undo = _undo(before, _places(flight, before)) | {"redrawn_with": clock.redrawn_with}
        if not flight.registration_open:
            Clock.objects.filter(pk=clock.pk).update(redrawn_with=len(before))
        change.log(MOVE_SEATS, summary, undo=undo)


def set_seat_closed(
    actor: Actor,
    tournament: Tournament,
    table: int,
    seat: int,
    closed: bool,
    *,
    flight: Flight | None = None,
) -> None:
    with changing(actor, tournament, CLOSE_SEAT, flight=flight) as change:
        target = Seat(table, seat)
        if _store_closed(change.flight, target, closed):
            undo = {"table": table, "seat": seat, "closed": not closed}
            change.log(
                CLOSE_SEAT, f"{'Closed' if closed else 'Opened'} {_label(target)}", undo=undo
            )


def _store_closed(flight: Flight, target: Seat, closed: bool) -> bool:
    tournament = flight.tournament
    _check_seat(target, max(tournament.seats_per_table, final_table_size(tournament)))
    sitting = seated(flight).filter(table=target.table, seat=target.seat).first()
    if closed and sitting:
        raise RuleError("seat_taken", f"{sitting.player} is in that seat. Move them first.")
    row, _ = flight.tables.get_or_create(tournament=tournament, number=target.table)
    if (target.seat in row.closed_seats) == closed:
        return False
    row.closed_seats = sorted(set(row.closed_seats) ^ {target.seat})
    row.save()
    return True


def set_table_held(
    actor: Actor, tournament: Tournament, table: int, held: bool, *, flight: Flight | None = None
) -> None:
    """A held table is in the draw, and is not broken until registration closes."""
    with changing(actor, tournament, HOLD_TABLE, flight=flight) as change:
        _check_seat(Seat(table, 1), 1)
        if held and not change.flight.registration_open:
            raise RuleError("registration_closed", "Registration is closed, so nobody else is due.")
        refuse_unless_free(change.flight, [table] if held else [])
        row, _ = change.flight.tables.get_or_create(tournament=tournament, number=table)
        if row.held != held:
            Table.objects.filter(pk=row.pk).update(held=held)
            summary = (
                f"Kept table {table} open for late entries" if held else f"Released table {table}"
            )
            change.log(HOLD_TABLE, summary, undo={"table": table, "held": not held})


def _reload_playing(change: Change, entry: Entry) -> Flight:
    entry.refresh_from_db(fields=["status", "playing_in", "table", "seat", "pinned"])
    if entry.status != Entry.Status.ACTIVE:
        raise RuleError("not_playing", f"{entry.player} is not in play, so has no seat.")
    return change.follow(entry)


def _require_play(flight: Flight) -> None:
    if not flight.has_seats:
        raise RuleError("not_started", "Nobody has a seat yet. Draw the seats, or start the event.")
    if flight.tournament.is_over:
        raise RuleError("finished", "This event has finished.")
    if flight.ended_at:
        raise RuleError("flight_ended", f"{flight} has bagged, so nobody is seated.")
    _refuse_in_mid_hand(flight)


def _refuse_in_mid_hand(flight: Flight) -> None:
    """Refuses a move in mid-hand: ties in hand-for-hand depend on the table that each was at."""
    if flight.hands.half_recorded().exists():
        raise RuleError(
            "mid_hand",
            "Nobody changes tables during a hand. Record everyone who went out in it, then press "
            "Next hand.",
        )


def _check_seat(target: Seat, seats: int) -> None:
    if not 1 <= target.table <= MAX_TABLE:
        raise invalid("table", f"Tables are numbered from 1 to {MAX_TABLE:,}.")
    if not 1 <= target.seat <= seats:
        raise invalid("seat", f"Seats are numbered from 1 to {seats}.")


def _label(seat: Seat) -> str:
    return f"table {seat.table}, seat {seat.seat}"


def _places(flight: Flight, only: Places | None = None) -> Places:
    entries = flight.participants.active()
    if only is not None:
        entries = entries.filter(pk__in=only)
    rows = entries.values_list("pk", "table", "seat", "pinned")
    return {pk: [table, seat, pinned] if table else None for pk, table, seat, pinned in rows}


def _undo(before: Places, after: Places) -> dict[str, Any]:
    return {"moves": [[pk, before[pk], after[pk]] for pk in after]}


def _reseat(change: Change, after: Places, summary: str) -> None:
    before = _places(change.flight, after)
    write_seats(after)
    change.log(MOVE_SEATS, summary, undo=_undo(before, after))


@MOVE_SEATS.undone_by
def _undo_seats(change: Change, undo: dict[str, Any]) -> None:
    flight = change.flight
    now = _places(flight)
    # Whoever has gone out since has no seat to give back.
    moves = [(pk, before, after) for pk, before, after in undo["moves"] if pk in now]
    if not moves:
        raise RuleError("changed_since", "Those players are out, so have no seats to go back to.")
    if any(before and after and before[0] != after[0] for _, before, after in moves):
        _refuse_in_mid_hand(flight)
    if any(now[pk] != after for pk, _, after in moves):
        raise RuleError("changed_since", "Seats have changed since. Undo the later change first.")
    back: Places = {pk: before for pk, before, _ in moves}
    staying = {Seat(*place[:2]) for pk, place in now.items() if place and pk not in back}
    blocked = staying | read_floor(flight).closed
    for pk, place in back.items():
        if place and (seat := Seat(*place[:2])) in blocked:
            raise RuleError("seat_taken", f"{_label(seat).capitalize()} is no longer open.")
        if flight.has_seats and not place:  # pinned before the draw: only the pin goes
            back[pk] = [*(now[pk] or ())[:2], False]
        if place and not flight.has_seats and not place[2]:
            back[pk] = None
    refuse_unless_free(flight, {place[0] for place in back.values() if place})
    write_seats(back)
    if "redrawn_with" in undo:
        Clock.objects.filter(flight=flight).update(redrawn_with=undo["redrawn_with"])


@CLOSE_SEAT.undone_by
def _undo_closed(change: Change, undo: dict[str, Any]) -> None:
    if not _store_closed(change.flight, Seat(undo["table"], undo["seat"]), undo["closed"]):
        raise RuleError("changed_since", "That seat is already as it was before.")


@HOLD_TABLE.undone_by
def _undo_held(change: Change, undo: dict[str, Any]) -> None:
    if not change.flight.registration_open:
        raise RuleError("registration_closed", "Registration is closed, so no table is kept open.")
    refuse_unless_free(change.flight, [undo["table"]] if undo["held"] else [])
    table = change.flight.tables.filter(number=undo["table"]).exclude(held=undo["held"])
    if not table.update(held=undo["held"]):
        raise RuleError("changed_since", "That table is already as it was before.")
