from html import escape
from typing import Any

from django import template
from django.utils.safestring import SafeString

from icm.engine.analysis import LABELS, Analysis
from icm.engine.answers import chances_grid
from icm.engine.checks import MAX_MATRIX_PLAYERS
from icm.forms import StacksForm
from icm.services.position import Position
from icm.views import parts
from tournaments.models import Tournament
from tournaments.services.payouts.figures import Figures

register = template.Library()
register.filter("method_label", lambda method: LABELS[method])

FINAL_TABLE = 10
MOST_BARS = 18
CHANCES_UNASKED = 18
SHADES = 8


@register.filter
def under(row: list[str], headers: list[str]) -> list[tuple[str, str]]:
    """A row's figures, each with its header."""
    return list(zip(headers, row, strict=True))[1:]


@register.simple_tag
def deal_panel(figures: Figures) -> dict[str, Any] | None:
    """What the console shows at the final table, and after a deal has ended the event."""
    event = figures.tournament
    position = Position(figures)
    if event.is_over:
        agreed = parts.open_deals(position, 0)
        undone = parts.undone_deal(event)
        return {"open_deals": agreed, **undone} if agreed or undone else None
    if event.flights_unmerged:
        return None
    table = max(event.final_table_size or 0, FINAL_TABLE)
    if event.status != Tournament.Status.RUNNING or not 2 <= figures.field.left <= table:
        return None
    deals = parts.open_deals(position, 1)
    if not deals and not _is_time_to_talk(position, table):
        return None
    stacks = StacksForm(position)
    panel = parts.equity_context(position)
    if "analysis" in panel:
        panel["terms"] = parts.terms_form(position)
    return panel | {
        "stacks": stacks.rows(),
        "tally": parts.tally_context(stacks),
        "open_deals": deals,
    }


def _is_time_to_talk(position: Position, table: int) -> bool:
    """A field that began at one table has its final table only at the bubble, or once counted."""
    figures = position.figures
    if figures.field.players > table or figures.field.left <= len(figures.table.prizes) + 1:
        return True
    return any(entry.chips is not None for entry in position.entries)


@register.inclusion_tag("icm/_chart.html")
def share_chart(analysis: Analysis) -> dict[str, Any]:
    leaders = sorted(analysis.shares, key=lambda share: -share.stack)[:MOST_BARS]
    widest = max(max(share.chip_percent, share.icm_percent) for share in leaders)
    bars = [
        (share, f"{share.chip_percent / widest:.2%}", f"{share.icm_percent / widest:.2%}")
        for share in leaders
    ]
    return {"analysis": analysis, "bars": bars}


@register.inclusion_tag("icm/_chances.html", takes_context=True)
def chances_table(context: template.RequestContext, analysis: Analysis) -> dict[str, Any]:
    players, request = len(analysis.stacks), context.request
    if players > MAX_MATRIX_PLAYERS:
        return {"most": MAX_MATRIX_PLAYERS}
    if players > CHANCES_UNASKED and "chances" not in request.GET:
        return {"request": request, "on_request": True}
    grid = chances_grid(analysis)
    likeliest = max(map(max, analysis.chances))

    def cell(chance: float, text: str) -> str:
        # The square root keeps small chances visible beside one that is near certain.
        shade = round(SHADES * (chance / likeliest) ** 0.5)
        return f'<td class="shade-{shade}">{escape(text)}</td>'

    # Joined here, because a template loop over 40,000 cells takes seconds.
    rows = [
        (name, SafeString("".join(map(cell, chances, texts))))
        for (name, *texts), chances in zip(grid.rows, analysis.chances, strict=True)
    ]
    return {"headers": grid.headers, "rows": rows}
