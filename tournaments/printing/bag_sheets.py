"""Bag tags, and the chip counts at the end of a day."""

from typing import Any

from django.utils import timezone
from reportlab.platypus import Spacer, Table

from tournaments.models import Tournament, Venue
from tournaments.presenters.flights import chip_counts, counted_day
from tournaments.presenters.times import date_and_time
from tournaments.printing.blocks import MUTED, TINT, Column, Row, padding
from tournaments.printing.document import Document, Letterhead, Printed
from tournaments.rules.money import format_count
from tournaments.rules.names import counted

TAG_HEIGHT = 122
_BLANK = "_" * 22


def chip_count_sheet(event: Tournament, venue: Venue, head: Letterhead, link: str) -> Printed:
    """It is posted, so names are public."""
    counts, flights = chip_counts(event), counted_day(event)
    forward = [count.bag.chips for count in counts if count.rank]
    day = flights[0] if len(flights) == 1 else "Day 1"
    when = date_and_time(timezone.now(), venue)
    sheet = Document(head, event.name, f"Chip counts after {day}", footer=when, link=link, size=10)
    if not counts:
        sheet.paragraph("Nobody has bagged yet.")
        return sheet.render()

    def number(value: int) -> str:
        return format_count(value, venue.locale)

    figures = [
        ("Players", len(forward)),
        ("Chips", sum(forward)),
        ("Average", sum(forward) // len(forward)),
    ]
    sheet.figures([(label, number(value)) for label, value in figures])
    sheet.space(9)
    if playing := [str(flight) for flight in flights if not flight.ended_at]:
        sheet.paragraph(f"Still to come: bags from {', '.join(playing)}.")
    columns = [
        Column("Rank", 0.8, "right"),
        Column("Player", 5),
        Column("Flight", 2),
        Column("Chips", 2, "right"),
    ]
    rows = [
        Row(
            [
                number(count.rank) if count.rank else "",
                count.bag.entry.player.public_name + ("" if count.rank else " (surrendered)"),
                str(count.bag.flight),
                number(count.bag.chips),
            ],
            shade=TINT if at % 2 else None,
        )
        for at, count in enumerate(counts)
    ]
    sheet.table(columns, rows, pad=2)
    if len(forward) < len(counts):
        sheet.note("Only a player’s best bag goes forward.")
    return sheet.render()


def bag_tags(
    event: Tournament, venue: Venue, head: Letterhead, table: int | None = None
) -> Printed:
    """One for each player left in the flight. Until a stack is counted, its tag has a blank."""
    flight = event.flight
    sitting = flight.participants.exclude(table=None).select_related("player")
    tags = [(entry.table or 0, entry.seat or 0, entry, _BLANK) for entry in sitting]
    for bag in flight.bags.select_related("entry__player"):
        tags.append((bag.table, bag.seat, bag.entry, format_count(bag.chips, venue.locale)))
    tags = sorted((tag for tag in tags if table in {None, tag[0]}), key=lambda tag: tag[:2])
    sheet = Document(
        head, event.name, f"{flight}: {counted(len(tags), 'bag tag')}", footer=str(flight)
    )
    cells = [
        [
            sheet.text(f"{event.name[:45]} · {flight}", size=8, colour=MUTED),
            sheet.text(str(entry.player), size=13 if len(str(entry.player)) < 30 else 8, bold=True),
            sheet.text(f"Table {at}, seat {seat} · entry {entry.number}"),
            Spacer(0, 12),
            sheet.text(f"Chips {chips}", size=13, bold=chips != _BLANK),
            Spacer(0, 14),
            sheet.text(f"Player {_BLANK} Dealer {_BLANK}", size=8, colour=MUTED),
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
        sheet.paragraph("Nobody is seated.")
    return sheet.render()
