"""The sheet that is pinned up before play: one page, if type of a readable size allows."""

from collections.abc import Callable
from datetime import UTC, timedelta
from functools import cached_property
from itertools import product

from tournaments.models import Flight, Tournament, Venue
from tournaments.printing.blocks import CREAM, TINT, Blocks, Column, Row
from tournaments.printing.document import Document, Letterhead, Printed, for_players
from tournaments.rules.blinds import BlindLevel, level_numbers
from tournaments.rules.blinds_generator import start_minutes
from tournaments.rules.money import format_count
from tournaments.rules.payouts.wording import Grid
from tournaments.rules.words import tr
from tournaments.services.floor.levels import levels_of
from tournaments.services.payouts.figures import Figures
from tournaments.services.payouts.likely_fields import PROJECTED_COLUMNS
from tournaments.web.core.stakes_words import game_rule, is_plain
from tournaments.web.core.times import date_and_time, time_of_day
from tournaments.web.payouts.presenters import event_details
from tournaments.web.payouts.sheets.payout_sheets import add_grid, add_prizes
from tournaments.web.payouts.sheets.stakes_columns import stakes_columns

# Type size and the space above and below a row, in points, from roomy to tight.
DENSITIES = [(9.5, 3.5), (9, 2.5), (8.5, 1.9), (8, 1.4), (7.5, 1.2), (7, 1)]
ROWS_A_COLUMN = 56  # at the tightest
_MOST_COLUMNS_BESIDE = 3  # of stakes, for the levels to fit in half of the page's width
_LONGEST_IN_TITLE = 40  # A longer list of games is only in the rules.


@for_players
def structure_sheet(flight: Flight, venue: Venue, letterhead: Letterhead, link: str) -> Printed:
    content = _Content(flight, venue)
    if not content.is_plain:
        return _sheet_of_games(content, letterhead, link).render()
    rows = len(content.level_rows)
    layouts = [content.levels_down] if rows <= ROWS_A_COLUMN and not content.wide_grid else []
    layouts += [content.levels_across] if rows <= 2 * ROWS_A_COLUMN else []
    for layout, (size, content.pad) in product(layouts, DENSITIES):
        document = content.start(letterhead, link, size)
        if layout(document) and document.height() <= document.page_height:
            return document.render()
    size, content.pad = DENSITIES[1]
    document = content.start(letterhead, link, size)
    for part in (content.split, content.rules, content.levels, content.payouts, content.notes):
        part(document)
    return document.render()


def _sheet_of_games(content: "_Content", letterhead: Letterhead, link: str) -> Document:
    """Limits need a wide table. If one page is too small, the levels get the first one."""
    layouts = [content.levels_on_top]
    if len(content.stakes[0]) <= _MOST_COLUMNS_BESIDE and not content.wide_grid:
        layouts.append(content.levels_down)
    if len(content.level_rows) <= ROWS_A_COLUMN:
        for (size, content.pad), layout in product(DENSITIES[:-2], layouts):
            document = content.start(letterhead, link, size)
            if layout(document) and document.height() <= document.page_height:
                return document
        for size, content.pad in DENSITIES:
            document = content.start(letterhead, link, size)
            content.levels_and_games(document)
            if document.height() <= document.page_height:
                document.page_break()
                break
    else:
        size, content.pad = DENSITIES[2]
        document = content.start(letterhead, link, size)
        content.levels_and_games(document)
    document.size, content.pad = DENSITIES[1]
    for part in (content.split, content.rules, content.payouts, content.notes):
        part(document)
    return document


class _Content:
    pad: float

    def __init__(self, flight: Flight, venue: Venue) -> None:
        event = flight.tournament
        self.event, self.flight, self.venue = event, flight, venue
        self.figures = Figures(event)
        self.structure = levels_of(event)
        self.is_plain = is_plain(self.structure, event.game)
        self.has_antes = any(level.ante for level in self.structure)
        self.rule_lines = event_details.rules_of(flight, venue)
        self.status = event_details.payout_status(self.figures, venue)
        self.flight_name = f"{flight} · " if event.has_flights else ""
        self.start_time = flight.start or flight.started_at

    def start(self, letterhead: Letterhead, link: str, size: float) -> Document:
        event, venue, money = self.event, self.venue, self.figures.money
        when = tr("Structure sheet")
        if self.start_time:
            when = date_and_time(self.start_time, venue, "full")
        when = self.flight_name + when
        when = f"{when} · {event.game}" if 0 < len(event.game) <= _LONGEST_IN_TITLE else when
        when = f"{tr('Cancelled')} · {when}" if event.cancelled else when
        document = Document(letterhead, event.name, when, footer=link, link=link, size=size)
        band = [(tr("Buy-in"), money(event.buy_in))]
        if not event.registration_open and self.figures.pool.prize_pool:
            band.append((tr("Prize pool"), money(self.figures.pool.prize_pool)))
        elif event.guarantee and not event.cancelled:
            band.append((tr("Guaranteed"), money(event.guarantee)))
        if event.bounty:
            band.append((tr("Bounty"), money(event.bounty)))
        if event.is_milestone:
            band.append((tr("Wins a seat"), self.count(event.milestone_chips or 0)))
        lengths = [level.minutes for level in self.structure if not level.is_break]
        minutes = "–".join(str(length) for length in sorted({min(lengths), max(lengths)}))
        band += [
            (tr("Starting stack"), self.count(event.starting_stack)),
            (tr("Levels"), tr("{minutes} min", minutes=minutes)),
        ]
        document.figures(band)
        return document

    def levels_down(self, document: Document) -> bool:
        right = _together(self.split, self.rules, self.payouts, self.notes)
        return document.side_by_side(self.levels, right, 0.49)

    def levels_across(self, document: Document) -> bool:
        half = (len(self.level_rows) + 1) // 2
        fits = document.side_by_side(
            lambda left: self.levels(left, slice(half)),
            lambda right: self.levels(right, slice(half, None), "\xa0"),
        ) and document.side_by_side(_together(self.split, self.notes), self.rules, 0.36)
        self.payouts(document)
        return fits

    def levels_on_top(self, document: Document) -> bool:
        self.levels(document)
        if self.wide_grid:
            fits = document.side_by_side(_together(self.split, self.notes), self.rules, 0.36)
            self.payouts(document)
            return fits
        return document.side_by_side(
            _together(self.rules, self.notes), _together(self.split, self.payouts)
        )

    def levels_and_games(self, blocks: Blocks) -> None:
        """The order of the games goes with the levels, as the rules are on the next page."""
        blocks.space()
        blocks.paragraph(game_rule(self.structure, self.event.game, self.event.hands_per_game))
        self.levels(blocks)

    def count(self, number: int) -> str:
        return format_count(number, self.venue.locale)

    def split(self, blocks: Blocks) -> None:
        blocks.heading(tr("Buy-in"))
        total = Row([tr("You pay"), self.figures.money(self.event.buy_in)], bold=True)
        parts = event_details.buy_in_split(self.event, self.venue)
        blocks.table([Column("", 2), Column("", 1, "right")], [*parts, total], pad=self.pad)

    def rules(self, blocks: Blocks) -> None:
        blocks.heading(tr("Rules"))
        label = blocks.size * 8.4
        columns = [Column("", label), Column("", blocks.width - label)]
        blocks.table(columns, self.rule_lines, pad=self.pad)

    def notes(self, blocks: Blocks) -> None:
        if self.event.notes:
            blocks.heading(tr("House notes"))
            blocks.paragraph(self.event.notes)

    @cached_property
    def grid(self) -> Grid | None:
        if not self.event.registration_open:
            return None
        return event_details.payouts_by_field(self.figures, self.venue)

    @property
    def wide_grid(self) -> bool:
        return bool(self.grid and len(self.grid.heads) > PROJECTED_COLUMNS)

    def payouts(self, blocks: Blocks) -> None:
        if not event_details.has_prize_money(self.event):
            return
        if self.grid is None or self.event.payout_mode == Tournament.PayoutMode.AMOUNTS:
            blocks.heading(tr("Payouts"))
            if self.grid is None:
                add_prizes(blocks, self.figures, pad=self.pad, brief=True)
            else:
                add_grid(blocks, self.grid, pad=self.pad)
            blocks.note(self.status)
            return
        by_players = self.event.paid_of_players and not self.grid.pools
        blocks.heading(
            tr("Payouts by number of players") if by_players else tr("Payouts by number of entries")
        )
        add_grid(blocks, self.grid, pad=self.pad)
        extras = self.grid.pools and (self.event.rebuy_price or self.event.addon_price)
        blocks.note(
            self.status + f" {tr('Future rebuys and add-ons are not counted.')}" * bool(extras)
        )

    def levels(self, blocks: Blocks, part: slice = slice(None), title: str = "") -> None:
        if not self.is_plain:
            self.levels_of_games(blocks)
            return
        blocks.heading(title or tr("Blinds"))
        playing = [level for level in self.structure if not level.is_break]
        antes = {level.ante == level.big_blind for level in playing if level.ante}
        digits = len(self.count(max(level.big_blind for level in playing)))
        columns = [
            Column(tr("Level"), 5),
            Column(tr("Blinds"), max(2 * digits + 2.5, 10), "right"),
        ]
        if self.has_antes:
            ante = tr("BB ante") if antes == {True} else tr("Ante")
            columns.append(Column(ante, max(digits + 1, 7), "right"))
        columns += [Column(tr("Min"), 4.2, "right"), Column(tr("Starts"), 7.8, "right")]
        blocks.table(columns, self.level_rows[part], pad=self.pad)

    @cached_property
    def stakes(self) -> tuple[list[str], dict[BlindLevel, list[str]]]:
        return stakes_columns(self.structure, self.event.game, self.venue.locale)

    def levels_of_games(self, blocks: Blocks) -> None:
        blocks.heading(tr("Levels"))
        titles = [tr("Level"), *self.stakes[0], tr("Min"), tr("Starts")]
        rows = [row for row in self.level_rows if len(row.cells) == len(titles)]
        columns = []
        for at, title in enumerate(titles):
            width = blocks.widest([Row(titles, bold=True), *rows], at)
            if at == 0 or title == tr("Game"):
                columns.append(Column(title, min(width, blocks.width / 4)))
            else:
                columns.append(Column(title, width, "right"))
        blocks.table(columns, self.level_rows, pad=self.pad)

    def _amounts(self, level: BlindLevel) -> list[str]:
        if not self.is_plain:
            return self.stakes[1][level]
        blinds = f"{self.count(level.small_blind)} / {self.count(level.big_blind)}"
        if not self.has_antes:
            return [blinds]
        return [blinds, self.count(level.ante) if level.ante else "–"]

    @cached_property
    def level_rows(self) -> list[Row]:
        structure, numbers = self.structure, level_numbers(self.structure)
        rows, closing = [], self._last_row_of_registration(numbers)
        timed = zip(structure, numbers, start_minutes(structure), strict=True)
        for at, (level, number, start) in enumerate(timed):
            if level.is_break:
                rows.append(Row([self._break(level, start)], shade=TINT, centred=True))
            else:
                times = [str(level.minutes), self._at(start)]
                rows.append(Row([str(number), *self._amounts(level), *times]))
                rows += [Row(["", level.note])] * bool(level.note)
            if at == closing:
                words = f"{tr('Registration closes')} · {self._at(start + level.minutes)}".rstrip(
                    " ·"
                )
                rows.append(Row([words], bold=True, shade=CREAM, centred=True))
        return rows

    def _last_row_of_registration(self, numbers: list[int]) -> int | None:
        level = self.flight.last_entry_level if self.flight.day == 1 else self.flight.entry_level
        rows = [at for at, number in enumerate(numbers) if number == level]
        if not rows:
            return None
        return rows[-1] if self.flight.enters_through_break else rows[0]

    def _break(self, level: BlindLevel, start: int) -> str:
        parts = [tr("Break, {minutes} min", minutes=level.minutes), self._at(start)]
        if level.colour_up:
            parts.append(tr("colour up {chip}s and below", chip=self.count(level.colour_up)))
        return " · ".join(filter(None, [*parts, level.note]))

    def _at(self, minutes: int) -> str:
        if self.flight.day > 1:
            return ""  # It starts wherever the day before stops.
        if not self.start_time:
            return f"+{minutes // 60}:{minutes % 60:02}"
        # Added in UTC, so that the night the clocks change comes out right.
        moment = self.start_time.astimezone(UTC) + timedelta(minutes=minutes)
        return time_of_day(moment, self.venue)


def _together(*parts: Callable[[Blocks], None]) -> Callable[[Blocks], None]:
    def add(blocks: Blocks) -> None:
        for part in parts:
            part(blocks)

    return add
