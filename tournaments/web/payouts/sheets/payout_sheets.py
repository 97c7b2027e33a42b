"""The payout sheet, the results sheet and the planner's sheet."""

from collections.abc import Sequence
from math import ceil

from tournaments.models import Entry, Flight, Tournament, Venue
from tournaments.models.entries import STILL_IN
from tournaments.printing.blocks import TINT, Blocks, Column, Row
from tournaments.printing.document import Document, Letterhead, Printed, for_players
from tournaments.rules.money import format_count, format_money
from tournaments.rules.names import ordinal
from tournaments.rules.payouts import tiers
from tournaments.rules.payouts.wording import Grid, has_cents
from tournaments.rules.planner import Forecast
from tournaments.rules.words import labelled, tr, tr_count
from tournaments.services.payouts.figures import Figures
from tournaments.services.payouts.likely_fields import PROJECTED_COLUMNS
from tournaments.services.payouts.payout_projection import milestone_rule
from tournaments.services.play.milestones import count_wanted, results_to_announce
from tournaments.services.play.results import Result
from tournaments.services.play.ticket_prizes import shortfall_of
from tournaments.web.core.times import date_and_time
from tournaments.web.payouts.presenters import planner_report
from tournaments.web.payouts.presenters.event_details import (
    AgreedPayouts,
    PrizeLine,
    agreed_payouts,
    has_prize_money,
    lines_of,
    payout_status,
    payouts_by_field,
    pool_and_prize_rules,
)
from tournaments.web.payouts.presenters.ticket_prizes import ticket_and_cash, ticket_rule

GRID_COLUMNS = 14
PORTRAIT_COLUMNS = 6


def add_prizes(blocks: Blocks, figures: Figures, *, pad: float = 2.5, brief: bool = False) -> None:
    table = figures.table
    total = figures.money(sum(table.prizes) + table.for_bags)
    add_lines(blocks, lines_of(figures, table), total, pad=pad, brief=brief)


def add_lines(
    blocks: Blocks, lines: Sequence[PrizeLine], total: str, *, pad: float = 2.5, brief: bool = False
) -> None:
    if not lines:
        blocks.paragraph(tr("There is no prize pool yet."))
        return
    titles = [tr("Prize"), tr("Of the pool")] + ([] if brief else [tr("Pay jump"), tr("In all")])
    columns = [Column(tr("Place"), 0.8), *(Column(title, 1, "right") for title in titles)]
    rows = [
        Row([one.places, one.prize, one.percent, one.jump, one.total][: len(columns)], bold=not at)
        for at, one in enumerate(lines)
    ]
    sums = [tr("Total"), total, ""] if brief else [tr("Total"), "", "", "", total]
    if any(one.as_ticket for one in lines):
        columns.insert(2, Column(tr("Paid as"), 1.6, "right"))
        sums.insert(2, "")
        rows = [
            Row([*row.cells[:2], one.as_ticket or tr("Cash"), *row.cells[2:]], bold=row.bold)
            for row, one in zip(rows, lines, strict=True)
        ]
    blocks.table(columns, [*rows, Row(sums, bold=True, shade=TINT)], pad=pad)


def add_grid(blocks: Blocks, grid: Grid, *, pad: float = 2.5) -> None:
    across = ceil(len(grid.heads) / ceil(len(grid.heads) / GRID_COLUMNS))
    for start in range(0, len(grid.heads), across):
        part = slice(start, start + across)
        rows = [Row([row[0], *row[1:][part]]) for row in grid.rows if any(row[1:][part])]
        if grid.pools:
            rows.append(Row([tr("Pool"), *grid.pools[part]], bold=True, shade=TINT))
        heads = Row([tr("Place"), *grid.heads[part]], bold=True)
        if start:
            blocks.space()
        columns = [
            Column(title, blocks.widest([heads, *rows], at), "right" if at else "left")
            for at, title in enumerate(heads.cells)
        ]
        blocks.table(columns, rows, pad=pad)


@for_players
def payout_sheet(flight: Flight, venue: Venue, letterhead: Letterhead, link: str) -> Printed:
    """While registration is open, the rule and the table by field size; then the fixed table."""
    event = flight.tournament
    figures = Figures(event)
    cash = has_prize_money(event)
    if not cash:
        document = _start(tr("Prizes"), figures, venue, letterhead, link, 13)
    elif event.registration_open:
        document = _projected_payouts(figures, venue, letterhead, link)
    else:
        document = _fixed_payouts(figures, venue, letterhead, link)
    if extras := list(event.extra_prizes.all()):
        document.heading(tr("Also won") if cash else tr("Prizes"))
        document.facts((ordinal(extra.place), extra.description) for extra in extras)
    if event.bounty:
        document.note(tr("Bounties are paid on top of these prizes."))
    return document.render()


def _projected_payouts(
    figures: Figures, venue: Venue, letterhead: Letterhead, link: str
) -> Document:
    event, grid = figures.tournament, payouts_by_field(figures, venue)
    roomy = len(grid.rows) <= 16 and len(grid.heads) <= PROJECTED_COLUMNS
    size, pad = (12, 4.5) if roomy else (9, 2)
    document = _start(tr("Payouts"), figures, venue, letterhead, link, size)
    document.paragraph(payout_status(figures, venue), size=10, bold=True)
    document.table([Column(""), Column("", 5)], pool_and_prize_rules(event, venue), pad=pad)
    typed = event.payout_mode == Tournament.PayoutMode.AMOUNTS
    by_players = event.paid_of_players and not grid.pools
    counting = tr("By number of players") if by_players else tr("By number of entries")
    # A final, or a full event, has one field, and its table is given in full below.
    has_one_field = len(grid.pools) == 1 and figures.field.entries
    if not has_one_field:
        document.heading(tr("Prizes") if typed else counting)
        add_grid(document, grid, pad=pad)
    if has_one_field or (event.started_at and figures.field.entries and not typed):
        document.heading(
            tr_count(
                "With the {count} entry so far",
                "With the {count} entries so far",
                figures.field.entries,
            )
        )
        add_prizes(document, figures, pad=pad)
    elif event.started_at:
        _note_unassigned(document, figures)
    if grid.pools and (event.rebuy_price or event.addon_price):
        document.note(tr("Future rebuys and add-ons are not counted."))
    return document


def _fixed_payouts(figures: Figures, venue: Venue, letterhead: Letterhead, link: str) -> Document:
    table, deal = figures.table, agreed_payouts(figures)
    lines = len(tiers(table.prizes)) + (len(deal.results) + 5 if deal else 0)
    if lines <= 14:
        size, pad = 13, 5.5
    elif lines <= 22:
        size, pad = 11, 3.5
    else:
        size, pad = 9, 1.6
    document = _start(tr("Payouts"), figures, venue, letterhead, link, size)
    if deal:
        _add_deal(document, figures, deal, pad)
        document.heading(tr("The table before the deal"))
    document.paragraph(payout_status(figures, venue), size=10, bold=True)
    if table.seats:
        document.paragraph(
            tr_count(
                "The pool buys {count} seat worth {value}.",
                "The pool buys {count} seats worth {value}.",
                table.seats,
                value=figures.money(figures.tournament.seat_value),
            )
        )
    if figures.tournament.is_milestone:
        document.paragraph(milestone_rule(figures.tournament, figures.locale))
    if rule := ticket_rule(figures.tournament, figures.locale):
        document.paragraph(rule)
    if shortfall_of(figures):
        document.paragraph(tr("A prize is smaller than its ticket. The director will settle that."))
    _note_unassigned(document, figures)
    document.space(3)
    add_prizes(document, figures, pad=pad)
    return document


def _add_deal(document: Document, figures: Figures, deal: AgreedPayouts, pad: float) -> None:
    def money(amount: int) -> str:
        return format_money(amount, figures.tournament.currency, figures.locale, exact=True)

    rows = [Row([_place(n), n.entry.player.public_name, money(n.prize)]) for n in deal.results]
    if deal.left_to_play_for:
        rows.append(Row(["", tr("Left to play for"), money(deal.left_to_play_for)]))
    rows.append(Row([tr("Total"), "", money(deal.total)], bold=True, shade=TINT))
    document.heading(tr("Agreed in the deal"))
    columns = [Column(tr("Place")), Column(tr("Player"), 3.3), Column(tr("Prize"), 1.5, "right")]
    document.table(columns, rows, pad=pad)


def _note_unassigned(document: Document, figures: Figures) -> None:
    if difference := abs(figures.table.unassigned):
        document.paragraph(
            tr(
                "These prizes differ from the prize pool by {amount} and will be corrected.",
                amount=figures.money(difference),
            )
        )


@for_players
def results_sheet(flight: Flight, venue: Venue, letterhead: Letterhead, link: str) -> Printed:
    event = flight.tournament
    figures = Figures(event)
    results, uncounted = results_to_announce(figures), count_wanted(figures)
    title = tr("Final results") if event.is_over and not uncounted else tr("Results so far")
    document = _start(title, figures, venue, letterhead, link, 10 if len(results) <= 30 else 9)
    if not results:
        document.paragraph(
            tr("The event was cancelled.") if event.cancelled else tr("Nobody has entered yet.")
        )
        return document.render()
    if event.registration_open:
        document.paragraph(tr("Places and prizes are provisional until registration closes."))
    if event.places_pending:
        document.paragraph(tr("Places are given once Day 2 is drawn from the flights."))
    if uncounted:
        document.paragraph(tr("The remaining places are given once the stacks are counted."))
    dealt = any(result.in_deal for result in results)
    amounts = {tr("Scheduled"): [one.scheduled for one in results]} if dealt else {}
    if cash := has_prize_money(event):
        amounts[tr("Prize")] = [one.prize for one in results]
    if event.bounty:
        amounts[tr("Bounties")] = [one.bounties for one in results]
        amounts[tr("Total")] = [one.total for one in results]
    exact = any(has_cents(column, event.currency) for column in amounts.values())

    def money(amount: int) -> str:
        return format_money(amount, event.currency, venue.locale, exact=exact) if amount else ""

    rows = [
        Row([_place(one), _name(one, figures), *map(money, won)], bold=one.place == 1)
        for one, *won in zip(results, *amounts.values(), strict=True)
    ]
    sums = Row([tr("Total"), "", *(money(sum(won)) for won in amounts.values())], True, TINT)
    columns = [Column(tr("Place"), 0.7), Column(tr("Player"), 3.6)]
    document.table(
        columns + [Column(name, 1.2, "right") for name in amounts],
        [*rows, sums] if amounts else rows,
    )
    if dealt:
        document.note(tr("* Prize agreed in a deal."))
    if event.agreements.in_force().filter(by_count=True).exists():
        document.note(tr("Play was stopped, and those still in were placed by chip count."))
    if cash:
        document.note(labelled(tr("Payouts"), payout_status(figures, venue)))
    return document.render()


def _start(
    title: str, figures: Figures, venue: Venue, letterhead: Letterhead, link: str, size: float
) -> Document:
    event, subtitle = figures.tournament, title
    if start := event.starts_at or event.started_at:
        subtitle += f" · {date_and_time(start, venue, 'long')}"
    document = Document(letterhead, event.name, subtitle, footer=title, link=link, size=size)
    document.figures(_band(figures))
    document.space(9)
    return document


def _band(figures: Figures) -> list[tuple[str, str]]:
    event, entries = figures.tournament, format_count(figures.field.entries, figures.locale)
    band, pool = (
        [(tr("Buy-in"), figures.money(event.buy_in))],
        figures.money(figures.pool.prize_pool),
    )
    if not has_prize_money(event):
        raised = [(tr("Raised"), figures.money(figures.raised))] * bool(figures.raised)
        return (
            band
            + raised
            + [(tr("Goal"), figures.money(event.charity_goal))] * bool(event.charity_goal)
        )
    if not event.registration_open:
        paid = format_count(len(figures.table.prizes), figures.locale)
        return [
            *band,
            (tr("Entries"), entries),
            (tr("Prize pool"), pool),
            (tr("Places paid"), paid),
        ]
    if event.guarantee:
        band.append((tr("Guaranteed"), figures.money(event.guarantee)))
    if figures.field.entries:
        band += [(tr("Entries so far"), entries), (tr("Pool so far"), pool)]
    return band


def _place(result: Result) -> str:
    if result.place is None and result.entry.status == Entry.Status.SURRENDERED:
        return "–"
    if result.place is None:
        return tr("In play") if result.entry.status in STILL_IN else tr("Out")
    return tr("{place} (tie)", place=result.place) if result.tied else str(result.place)


def _name(result: Result, figures: Figures) -> str:
    name = result.entry.player.public_name + " *" * result.in_deal
    name += f" ({tr('surrendered bag')})" * (result.entry.status == Entry.Status.SURRENDERED)
    if result.ticket:
        cash = result.prize - result.ticket
        name += f"\n{ticket_and_cash(cash, figures.tournament.currency, figures.locale)}"
    wins = tr("Also wins") if result.prize else tr("Wins")
    return "\n".join([name, *(labelled(wins, extra) for extra in result.extras)])


def plan_sheet(forecast: Forecast, letterhead: Letterhead) -> Printed:
    subtitle = f"Projection · {planner_report.description(forecast)}"
    document = Document(letterhead, "Payout plan", subtitle)
    document.figures(planner_report.headline(forecast))
    document.space()
    document.facts(planner_report.workings(forecast), align="right")
    for warning in forecast.table.warnings:
        document.note(warning)
    document.heading("Payouts")
    total = planner_report.money(forecast, forecast.pool.prize_pool)
    add_lines(document, planner_report.lines(forecast), total)
    return document.render()


@for_players
def comparison_sheet(forecasts: Sequence[Forecast], letterhead: Letterhead) -> Printed:
    """It is pinned up for players, so it has no house figures and no advice for the director."""
    wide = len(forecasts) > PORTRAIT_COLUMNS
    subtitle = f"{tr('Projection.')} {planner_report.description(forecasts[0])}"
    document = Document(
        letterhead, tr("Payouts by field size"), subtitle, landscape=wide, size=7.5 if wide else 9.5
    )
    add_grid(document, planner_report.comparison(forecasts), pad=1.5 if wide else 2.5)
    return document.render()
