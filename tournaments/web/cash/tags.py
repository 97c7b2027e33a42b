"""What the cash desk's pages, and its parts of the console, read for themselves."""

from typing import Any

from django import template
from django.db.models import QuerySet

from tournaments.models import Entry, Tournament
from tournaments.models.purchases import METHOD_NAMES
from tournaments.rules.money import decimals
from tournaments.services.accounts.venue import current_venue
from tournaments.services.cash import cash_closing, ledger, payments, winnings
from tournaments.services.entries.offers import offers_of
from tournaments.services.payouts.figures import Figures
from tournaments.web.cash.presenters import report_tables

register = template.Library()
register.filter("cashier_name", ledger.cashier_name)
register.filter("unsigned", lambda amount: abs(amount))
register.filter("currency_decimals", decimals)
register.simple_tag(cash_closing.alerts_of, name="desk_alerts")
register.simple_tag(offers_of, name="offers_of")


@register.filter
def method_name(method: str) -> str:
    return METHOD_NAMES[method]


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
