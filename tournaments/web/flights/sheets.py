"""Bag tags, and the chip counts at the end of a day."""

from typing import Any

from django.utils import timezone
from reportlab.platypus import Spacer, Table

from tournaments.models import Flight, Venue
from tournaments.printing.blocks import MUTED, TINT, Column, Row, padding
from tournaments.printing.document import Document, Letterhead, Printed, for_players
from tournaments.rules.money import format_count
from tournaments.rules.words import labelled, tr, tr_count
from tournaments.web.core.times import date_and_time
from tournaments.web.flights.presenters import chip_counts, counted_day

TAG_HEIGHT = 122
_BLANK = "_" * 22
_SIGN = "_" * 18  # two fit on a line, with the longest words for who signs


@for_players
def chip_count_sheet(flight: Flight, venue: Venue, head: Letterhead, link: str) -> Printed:
    """The sheet is pinned up in the room, so it uses public names."""
    counts, flights = chip_counts(flight), counted_day(flight)
    forward = [count.bag.chips for count in counts if count.rank]
    day = flights[0] if len(flights) == 1 else tr("Day {day}", day=1)
    when = date_and_time(timezone.now(), venue)
    title = tr("Chip counts after {day}", day=day)
    sheet = Document(head, flight.tournament.name, title, footer=when, link=link, size=10)
    if not counts:
        sheet.paragraph(tr("Nobody has bagged yet."))
        return sheet.render()

    def number(value: int) -> str:
        return format_count(value, venue.locale)

    figures = [
        (tr("Players"), len(forward)),
        (tr("Chips"), sum(forward)),
        (tr("Average"), sum(forward) // len(forward)),
    ]
    sheet.figures([(label, number(value)) for label, value in figures])
    sheet.space(9)
    if playing := [str(flight) for flight in flights if not flight.ended_at]:
        sheet.paragraph(tr("Still to come: bags from {flights}.", flights=", ".join(playing)))
    columns = [
        Column(tr("Rank"), 0.8, "right"),
        Column(tr("Player"), 5),
        Column(tr("Flight"), 2),
        Column(tr("Chips"), 2, "right"),
    ]
    rows = [
        Row(
            [
                number(count.rank) if count.rank else "",
                count.bag.entry.player.public_name
                + ("" if count.rank else f" ({tr('surrendered')})"),
                str(count.bag.flight),
                number(count.bag.chips),
            ],
            shade=TINT if at % 2 else None,
        )
        for at, count in enumerate(counts)
    ]
    sheet.table(columns, rows, pad=2)
    if len(forward) < len(counts):
        sheet.note(tr("Only a player’s best bag goes forward."))
    return sheet.render()


@for_players
def bag_tags(flight: Flight, venue: Venue, head: Letterhead, table: int | None = None) -> Printed:
    """One for each player left in the flight. Until a stack is counted, its tag has a blank."""
    event = flight.tournament
    sitting = flight.participants.exclude(table=None).select_related("player")
    tags = [(entry.table or 0, entry.seat or 0, entry, _BLANK) for entry in sitting]
    for bag in flight.bags.select_related("entry__player"):
        tags.append((bag.table, bag.seat, bag.entry, format_count(bag.chips, venue.locale)))
    tags = sorted((tag for tag in tags if table in {None, tag[0]}), key=lambda tag: tag[:2])
    how_many = tr_count("{count} bag tag", "{count} bag tags", len(tags))
    sheet = Document(head, event.name, labelled(flight, how_many), footer=str(flight))
    cells = [
        [
            sheet.text(f"{event.name[:45]} · {flight}", size=8, colour=MUTED),
            sheet.text(str(entry.player), size=13 if len(str(entry.player)) < 30 else 8, bold=True),
            sheet.text(
                tr(
                    "Table {table}, seat {seat} · entry {entry}",
                    table=at,
                    seat=seat,
                    entry=entry.number,
                )
            ),
            Spacer(0, 12),
            sheet.text(f"{tr('Chips')} {chips}", size=13, bold=chips != _BLANK),
            Spacer(0, 14),
            sheet.text(f"{tr('Player')} {_SIGN} {tr('Dealer')} {_SIGN}", size=8, colour=MUTED),
        ]
        for at, seat, entry, chips in tags
    ]
    style: list[Any] = [
        *padding(10, 8),
        ("GRID", (0, 0), (-1, -1), 0.5, MUTED, None, (3, 3)),
        ("VALIGN", (0, 0), (-1, -1), "TOP"),
    ]
    for first in range(0, len(cells), 2):
        pair = cells[first : first + 2]
        sheet.add(
            Table(
                [pair],
                [sheet.width / 2] * len(pair),
                minRowHeights=[TAG_HEIGHT],
                style=style,
                hAlign="LEFT",
            )
        )
    if not tags:
        sheet.paragraph(tr("Nobody is seated."))
    return sheet.render()
