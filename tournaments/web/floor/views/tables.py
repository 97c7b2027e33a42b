"""The table map and what the floor does from it."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

from django.core.paginator import Paginator
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from django_htmx.http import trigger_client_event

from tournaments.models import Entry, Flight, Tournament
from tournaments.rules.errors import RuleError
from tournaments.rules.seating import MAX_TABLE, Seat, Step, write_tables
from tournaments.services.accounts.venue import current_venue
from tournaments.services.core.roles import Duty
from tournaments.services.floor import seating
from tournaments.services.floor.seating_room import (
    Floor,
    read_floor,
    room_for,
    seated,
    seats_at_a_table,
)
from tournaments.services.payouts.figures import Figures
from tournaments.web.core.actions import entry_of, event_action, flight_action, flight_page
from tournaments.web.core.language import for_phones
from tournaments.web.core.links import published
from tournaments.web.core.middleware.kept_answers import for_visitors
from tournaments.web.core.pdf import pdf_response, request_letterhead
from tournaments.web.floor.forms import MoveForm, PinForm, RedrawForm, SeatForm, TableForm
from tournaments.web.floor.sheets import seating_list

TABLES_A_PAGE = 24


@dataclass(frozen=True)
class Chair:
    number: int
    entry: Entry | None
    closed: bool


@dataclass(frozen=True)
class TableMap:
    number: int
    chairs: list[Chair]
    held: bool

    @property
    def players(self) -> int:
        return sum(chair.entry is not None for chair in self.chairs)

    @property
    def sides(self) -> list[list[Chair]]:
        """Clockwise from the dealer at the top: down the right side, then up the left."""
        half = (len(self.chairs) + 1) // 2
        return [self.chairs[:half], self.chairs[half:]]


def table_maps(flight: Flight, floor: Floor, numbers: list[int]) -> list[TableMap]:
    entries = seated(flight).filter(table__in=numbers).select_related("player")
    sitting = {(entry.table, entry.seat): entry for entry in entries}
    usual = max(seats_at_a_table(flight, floor), floor.room.seats_per_table)
    maps = []
    for table in numbers:
        size = max([usual, *(seat or 0 for at, seat in sitting if at == table)])
        seats = [Seat(table, number) for number in range(1, size + 1)]
        chairs = [Chair(seat.seat, sitting.get(seat), seat in floor.closed) for seat in seats]
        maps.append(TableMap(table, chairs, table in floor.held))
    return maps


@flight_page(Duty.VIEW)
def tables(request: HttpRequest, event: Tournament, flight: Flight) -> HttpResponse:
    floor = read_floor(flight)
    numbers = sorted(floor.players_at)
    new_table = None
    with suppress(RuleError):  # The venue may have no table free.
        if not flight.has_seats:
            # The tables that the draw would use, so that seats can be closed beforehand.
            players = Figures(event).field_of(flight).left
            floor = replace(floor, room=room_for(flight, floor, players))
            planned = floor.room.tables_for(max(players, 1), keep=numbers)
            numbers = sorted({*planned, *(seat.table for seat in floor.closed)})
        new_table = floor.room.new_table(set(numbers))
    page = Paginator(numbers, TABLES_A_PAGE).get_page(request.GET.get("page"))
    context = {
        "event": event,
        "page": page,
        "tables": table_maps(flight, floor, list(page)),
        "seated": sum(floor.players_at.values()),
        "new_table": new_table,
        "free_tables": floor.room.tables
        and write_tables(sorted(set(floor.room.tables) - set(floor.players_at))),
        "shares_tables": floor.room.tables is not None,
        "page_starts": numbers[::TABLES_A_PAGE],
        "alternates": flight.participants.waiting().select_related("player")[:20],
    }
    return render(request, "floor/tables.html", context)


@flight_page(seating.MOVE_SEATS)
def table_dialog(
    request: HttpRequest, event: Tournament, flight: Flight, table: int
) -> HttpResponse:
    if not 1 <= table <= MAX_TABLE:
        raise Http404
    (found,) = table_maps(flight, read_floor(flight), [table])
    context = {"event": event, "table": found, "title": f"Table {table}"}
    return render(request, "floor/table_dialog.html", context)


@flight_page(seating.MOVE_SEATS)
def balance_dialog(request: HttpRequest, event: Tournament, flight: Flight) -> HttpResponse:
    floor = read_floor(flight)
    proposal = seating.proposal_for(flight, floor)
    pair = []
    if proposal and proposal.step == Step.BALANCE and proposal.from_table and proposal.to_table:
        pair = table_maps(flight, floor, [proposal.from_table, proposal.to_table])
    return render(request, "floor/balance_dialog.html", {"event": event, "pair": pair})


@event_action(seating.MOVE_SEATS)
def move(request: HttpRequest, event: Tournament) -> str:
    given = MoveForm(request.POST).read()
    entry = entry_of(event, given["entry"])
    seating.move(request.user, entry, given["table"], given["seat"], swap=given["swap"])
    return f"{entry.player} goes to {entry.seat_label}."


@event_action(seating.MOVE_SEATS)
def balance(request: HttpRequest, event: Tournament) -> str:
    given = MoveForm(request.POST).read()
    entry = entry_of(event, given["entry"])
    seating.balance(request.user, entry, given["table"], given["seat"])
    return f"{entry.player} goes to {entry.seat_label}."


@event_action(seating.MOVE_SEATS)
def draw_seat(request: HttpRequest, event: Tournament, entry_id: int) -> str:
    entry = entry_of(event, entry_id)
    seating.draw_seat(request.user, entry)
    return f"{entry.player} goes to {entry.seat_label}."


@event_action(seating.MOVE_SEATS)
def pin(request: HttpRequest, event: Tournament) -> str:
    given = PinForm(request.POST).read()
    entry = entry_of(event, given["entry"])
    seating.set_pinned(request.user, entry, given["pinned"])
    return f"{entry.player} is {'pinned to ' + entry.seat_label if entry.pinned else 'unpinned'}."


@flight_action(seating.CLOSE_SEAT)
def close_seat(request: HttpRequest, event: Tournament, flight: Flight) -> str:
    given = SeatForm(request.POST).read()
    table, seat, closed = given["table"], given["seat"], given["closed"]
    seating.set_seat_closed(request.user, event, table, seat, closed, flight=flight)
    return f"Table {table}, seat {seat} is {'closed' if closed else 'open'}."


@flight_action(seating.HOLD_TABLE)
def hold(request: HttpRequest, event: Tournament, flight: Flight) -> str:
    given = TableForm(request.POST).read()
    table, held = given["table"], given["held"]
    seating.set_table_held(request.user, event, table, held, flight=flight)
    return f"Table {table} is {'kept open for late entries' if held else 'released'}."


@flight_action(seating.MOVE_SEATS)
def break_table(request: HttpRequest, event: Tournament, flight: Flight) -> str | HttpResponse:
    table = TableForm(request.POST).read()["table"]
    moved = seating.break_table(request.user, event, table, flight=flight)
    return _read_out(request, event, f"Table {table} is broken", moved)


@flight_action(seating.MOVE_SEATS)
def redraw(request: HttpRequest, event: Tournament, flight: Flight) -> str | HttpResponse:
    proposed = RedrawForm(request.POST).read()["proposed"]
    seating.redraw(request.user, event, only_if_due=proposed, flight=flight)
    drawn = list(seated(flight).select_related("player").order_by("table", "seat")[:31])
    if len(drawn) > 30:
        return "Every seat is redrawn. Print the seating list, or players can look on their phones."
    return _read_out(request, event, "The new seats", [(None, entry) for entry in drawn])


def _read_out(
    request: HttpRequest, event: Tournament, title: str, drawn: Sequence[tuple[int | None, Entry]]
) -> str | HttpResponse:
    """New seats stay on the screen until the floor has called them out."""
    if "HX-Request" not in request.headers:
        return f"{title}: {'; '.join(f'{e.player} to {e.seat_label}' for _, e in drawn)}."
    context = {"event": event, "title": title, "drawn": drawn}
    return trigger_client_event(render(request, "floor/drawn_dialog.html", context), "changed")


@flight_page(Duty.VIEW)
def printed_list(request: HttpRequest, event: Tournament, flight: Flight) -> HttpResponse:
    order = request.GET.get("by", "")
    printed = seating_list(flight, current_venue(), request_letterhead(request), order)
    return pdf_response(request, printed, f"{flight.title} seating")


@for_phones
def public_draw(request: HttpRequest, public_key: str) -> HttpResponse:
    flight, head = published(public_key).flight, request_letterhead(request)

    def build() -> HttpResponse:
        printed = seating_list(flight, current_venue(), head, "name")
        return pdf_response(request, printed, f"{flight.title} seats")

    key = "seats", public_key, head.paper
    return for_visitors(request, key, (flight.tournament.revision, head), build)
