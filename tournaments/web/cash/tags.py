"""What the cash desk's pages, and its parts of the console, read for themselves."""

from typing import Any

from django import template
from django.db.models import QuerySet

from tournaments.models import Entry, Tournament
from tournaments.models.purchases import METHOD_NAMES
from tournaments.rules.money import decimals, format_money
from tournaments.services.accounts.venue import current_venue
from tournaments.services.cash import ledger, netting, payments, winnings
from tournaments.services.entries.offers import offers_of
from tournaments.services.entries.usual_method import usual_method
from tournaments.services.payouts.figures import Figures
from tournaments.web.cash.presenters import report_tables

register = template.Library()
register.filter("cashier_name", ledger.cashier_name)
register.filter("unsigned", lambda amount: abs(amount))
register.filter("currency_decimals", decimals)
register.simple_tag(offers_of, name="offers_of")
register.simple_tag(usual_method, name="usual_method")


@register.filter
def method_name(method: str) -> str:
    return METHOD_NAMES[method]


@register.filter
def position_of(netted: dict[int, netting.Position], entry: Entry) -> netting.Position | None:
    return netted.get(entry.player_id)


@register.filter
def net_label(position: netting.Position, currency: str) -> str:
    """The button that sets a player's debt against their winnings."""
    amount = format_money(abs(position.net), currency, current_venue().locale)
    if position.net > 0:
        return f"Pay {amount}"
    return f"Collect {amount}" if position.net else "Call it even"


@register.filter
def written(value: int, currency: str) -> str:
    return report_tables.written(value, currency, current_venue().locale)


@register.filter
def cells(section: report_tables.Section, line: report_tables.ReportLine) -> list[tuple[str, int]]:
    return section.cells(line)


@register.simple_tag
def purchases_of(entry: Entry) -> QuerySet[Any]:
    return payments.with_method(entry.purchases.select_related("void"))


@register.simple_tag
def winnings_of(event: Tournament, entry: Entry) -> winnings.Winnings:
    return winnings.winnings_of(Figures(event), entry)
