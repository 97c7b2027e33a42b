"""Who sits where, by name for the wall and by table for the dealers."""

from collections.abc import Mapping, Sequence
from itertools import groupby

from django.utils import timezone
from reportlab.platypus import KeepTogether

from tournaments.models import Entry, Flight, Venue
from tournaments.printing.blocks import TINT, Column, Row
from tournaments.printing.document import Document, Letterhead, Printed, for_players
from tournaments.rules.money import format_count
from tournaments.rules.names import fold
from tournaments.rules.words import tr, tr_count
from tournaments.services.seasons.finalists import final_stacks
from tournaments.web.core.times import date_and_time

TABLES_ACROSS = 3


@for_players
def seating_list(flight: Flight, venue: Venue, letterhead: Letterhead, by: str = "") -> Printed:
    """`by` is "name" or "table"; anything else gives both. The list uses public names."""
    entries = list(flight.participants.exclude(table=None).select_related("player"))
    tables = {entry.table for entry in entries}
    when = date_and_time(timezone.now(), venue)
    players = tr_count("{count} player", "{count} players", len(entries))
    subtitle = tr_count(
        "Seating: {players} at {count} table",
        "Seating: {players} at {count} tables",
        len(tables),
        players=players,
    )
    if not entries:
        subtitle = ""
    document = Document(
        letterhead, flight.title, subtitle, footer=tr("Seating on {when}", when=when), size=10
    )
    if flight.awaits_draw or flight.ended_at:
        document.paragraph(tr("Nobody is seated. The next day’s seats are drawn from the bags."))
    elif not flight.has_seats:
        document.paragraph(tr("Seats are drawn at the start. Only pinned seats are known so far."))
    starting = _stacks(final_stacks(flight.tournament), venue)
    if entries and by != "table" and flight.day > 1:
        counted = {entry.pk: entry.chips for entry in entries}
        _by_name(document, entries, tr("Chips"), _stacks(counted, venue))
    elif entries and by != "table":
        _by_name(document, entries, tr("Starting stack"), starting)
    if starting and not flight.has_seats:
        unseated = flight.participants.active().filter(table=None).select_related("player")
        rows = [[entry.player.public_name, starting[entry.pk]] for entry in unseated]
        document.table([Column(tr("Player"), 3), Column(tr("Starting stack"), 1, "right")], rows)
    if waiting := list(flight.participants.waiting().select_related("player")):
        document.heading(tr("Alternates, in order"))
        rows = [[str(turn), entry.player.public_name] for turn, entry in enumerate(waiting, 1)]
        document.table([Column(tr("Turn"), 1, "right"), Column(tr("Player"), 11)], rows)
    if entries and by != "name":
        if by != "table":
            document.page_break()
        _by_table(document, entries, starting)
    return document.render()


def _stacks(chips: Mapping[int, int | None], venue: Venue) -> dict[int, str]:
    return {pk: "" if n is None else format_count(n, venue.locale) for pk, n in chips.items()}


def _by_name(document: Document, entries: list[Entry], title: str, stacks: dict[int, str]) -> None:
    """The list by name. With `stacks`, by entry id, it has a column for them under `title`."""

    def chips(entry: Entry) -> list[str]:
        return [stacks.get(entry.pk, "")] if stacks else []

    document.heading(tr("By name"))
    ordered = sorted(entries, key=lambda entry: fold(entry.player.public_name))
    rows = [
        Row(
            [e.player.public_name, str(e.table), str(e.seat), *chips(e)],
            shade=TINT if at % 2 else None,
        )
        for at, e in enumerate(ordered)
    ]
    columns = [
        Column(tr("Player"), 3),
        Column(tr("Table"), 1, "center"),
        Column(tr("Seat"), 1, "center"),
    ]
    columns += [Column(title, 1.2, "right")] * bool(stacks)
    # One long table is split afresh for every page, which is slow for thousands of rows.
    for first in range(0, len(rows), 1_000):
        document.table(columns, rows[first : first + 1_000], pad=2)


def _by_table(document: Document, entries: list[Entry], stacks: dict[int, str]) -> None:
    document.heading(tr("By table"))
    ordered = sorted(entries, key=lambda entry: (entry.table or 0, entry.seat or 0))
    tables = [list(players) for _, players in groupby(ordered, lambda entry: entry.table)]
    for first in range(0, len(tables), TABLES_ACROSS):
        _side_by_side(document, tables[first : first + TABLES_ACROSS], stacks)


def _side_by_side(
    document: Document, tables: Sequence[list[Entry]], stacks: dict[int, str]
) -> None:
    def label(entry: Entry) -> str:
        name = entry.player.public_name
        return f"{name} ({stacks[entry.pk]})" if entry.pk in stacks else name

    titles = [tr("Table {number}", number=players[0].table) for players in tables]
    titles += [""] * (TABLES_ACROSS - len(tables))
    columns = [Column(tr("Seat"), 1, "center"), *(Column(title, 4) for title in titles)]
    names = [{e.seat or 0: label(e) for e in players} for players in tables]
    rows = [
        [str(seat), *(at.get(seat, "–") for at in names), *[""] * (TABLES_ACROSS - len(tables))]
        for seat in range(1, max(map(max, names)) + 1)
    ]
    document.table(columns, rows, pad=2)
    document.add(KeepTogether([document.flowables.pop()]))
    document.space(10)
