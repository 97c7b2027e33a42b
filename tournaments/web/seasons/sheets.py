"""The standings for the wall."""

from collections.abc import Sequence

from django.utils import timezone
from reportlab.lib.colors import Color

from tournaments.models import Venue
from tournaments.printing.blocks import CREAM, TINT, Column, Row, Struck
from tournaments.printing.document import Document, Letterhead, Printed, for_players
from tournaments.rules.words import tr, tr_count
from tournaments.services.seasons.standings import Standings
from tournaments.web.core.times import date_and_time, short_date
from tournaments.web.seasons.presenters.standings_table import (
    StandingsRow,
    season_rules,
    standings_table,
    standings_title,
)

NIGHTS_ACROSS = 13
# Each table lists every player again. Further ones are printed only within this many rows in all.
MOST_ROWS = 1_000


@for_players
def standings_sheet(
    standings: Standings, venue: Venue, letterhead: Letterhead, link: str = ""
) -> Printed:
    """The latest nights come first, and a long season goes on in further tables."""
    season, held = standings.season, len(standings.nights)
    document = Document(
        letterhead,
        season.name,
        standings_title(standings),
        footer=tr("Standings on {when}", when=date_and_time(timezone.now(), venue)),
        link=link,
        landscape=held > 6,
        size=8.5,
    )
    for fault in standings.faults:
        document.paragraph(fault, bold=True)
    if not standings.lines:
        document.paragraph(tr("The standings appear when the first night has finished."))
    latest_first = range(held - 1, -1, -1)
    tables = [latest_first[at : at + NIGHTS_ACROSS] for at in range(0, held or 1, NIGHTS_ACROSS)]
    fitting = max(MOST_ROWS // len(standings.lines), 1) if standings.lines else 0
    if left_out := sum(map(len, tables[fitting:])):
        elsewhere = tr(
            "Nights 1 to {last} count too. They are on the players’ page, and in its Excel file.",
            last=left_out,
        )
        document.paragraph(elsewhere)
    for nights in tables[:fitting]:
        if held > NIGHTS_ACROSS:
            title = tr("Nights {first} to {last}", first=nights[-1] + 1, last=nights[0] + 1)
            document.heading(title)
        _table(document, standings, nights, venue.locale)
    if any(line.dropped for line in standings.lines):
        document.note(tr("Scores that are struck through are dropped."))
    document.heading(tr("How it is scored"))
    document.facts(season_rules(standings, venue.locale))
    return document.render()


def _table(document: Document, standings: Standings, nights: range, locale: str) -> None:
    table = standings_table(standings, locale, nights=nights)
    shown = {tr("Score"): "score", tr("Total"): "total" * table.has_total, tr("Nights"): "played"}
    shown |= {
        tr("KOs"): "knockouts" * table.has_knockouts,
        tr("Adj."): "adjustment" * table.has_adjustments,
    }
    shown = {title: name for title, name in shown.items() if name}
    days = [timezone.localtime(night.played_at) for night in table.nights]
    columns = [Column(tr("Rank"), 0.95, "right"), Column(tr("Player"), 3.2)]
    columns += [Column(title, 1.15, "right") for title in shown]
    columns += [Column(f"{day.day}\n{short_date(day, 'month')}", 1, "right") for day in days]

    def shade(row: StandingsRow, index: int) -> Color | None:
        if row.rank in ("1", "=1"):
            return CREAM
        return TINT if index % 2 else None

    def rows(players: Sequence[StandingsRow]) -> list[Row]:
        return [
            Row(
                [
                    row.rank,
                    row.name,
                    *(str(getattr(row, name)) for name in shown.values()),
                    *(
                        Struck(cell.points) if cell.dropped else cell.points or "–"
                        for cell in row.cells
                    ),
                ],
                shade=shade(row, index),
            )
            for index, row in enumerate(players)
        ]

    least = tr_count(
        "Not yet ranked: under {count} night",
        "Not yet ranked: under {count} nights",
        standings.season.min_played,
    )
    apart = [Row(["", least], bold=True), *rows(table.apart)] if table.apart else []
    document.table(columns, rows(table.ranked) + apart, pad=2)
