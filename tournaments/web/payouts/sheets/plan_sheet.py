"""The planner's answer on paper."""

from collections.abc import Sequence

from tournaments.printing.document import Document, Letterhead, Printed
from tournaments.rules.planner import Forecast
from tournaments.web.payouts.presenters import planner_report as report
from tournaments.web.payouts.sheets.payout_tables import add_grid, add_lines

PORTRAIT_COLUMNS = 6


def plan_sheet(forecast: Forecast, letterhead: Letterhead) -> Printed:
    subtitle = f"Projection · {report.description(forecast)}"
    document = Document(letterhead, "Payout plan", subtitle)
    document.figures(report.headline(forecast))
    document.space()
    document.facts(report.workings(forecast), align="right")
    for warning in forecast.table.warnings:
        document.note(warning)
    document.heading("Payouts")
    total = report.money(forecast, forecast.pool.prize_pool)
    add_lines(document, report.lines(forecast), total)
    return document.render()


def comparison_sheet(forecasts: Sequence[Forecast], letterhead: Letterhead) -> Printed:
    """It shows no house figures, so it can be pinned up before entries are known."""
    wide = len(forecasts) > PORTRAIT_COLUMNS
    subtitle = f"Projection · {report.description(forecasts[0])}"
    document = Document(
        letterhead, "Payouts by field size", subtitle, landscape=wide, size=7.5 if wide else 9.5
    )
    add_grid(document, report.comparison(forecasts), pad=1.5 if wide else 2.5)
    for warning in report.comparison_warnings(forecasts):
        document.note(warning)
    return document.render()
