"""Tags and filters that every template has."""

import re
import secrets
from datetime import datetime
from decimal import Decimal
from typing import Any

from babel.numbers import format_decimal
from django import template
from django.forms import BoundField
from django.middleware.csrf import get_token
from django.urls import reverse
from django.utils.html import format_html
from django.utils.safestring import SafeString

from tournaments.models import Flight
from tournaments.rules import words
from tournaments.rules.money import format_count, format_money
from tournaments.rules.parsing import typed_amount
from tournaments.rules.seating import write_tables
from tournaments.services.accounts.venue import current_venue
from tournaments.web.core import frame, times
from tournaments.web.core.event_tabs import tabs_and_others
from tournaments.web.core.manual import help_link

register = template.Library()
register.filter("ordinal", words.ordinal)
register.filter("dated_name", times.dated_name)
register.filter("short_date", times.short_date)
register.simple_tag(lambda message, **values: words.tr(message, **values), name="tr")
register.simple_tag(lambda *given, **values: words.tr_count(*given, **values), name="tr_count")
register.simple_tag(lambda: words.language().replace("_", "-"), name="language")


@register.filter
def money(minor: int | None, currency: str) -> str:
    return "–" if minor is None else format_money(minor, currency, current_venue().locale)


@register.filter
def exact_money(minor: int | None, currency: str) -> str:
    """The amount with all its decimals, so that a column of amounts lines up."""
    if minor is None:
        return "–"
    return format_money(minor, currency, current_venue().locale, exact=True)


@register.filter
def typed_money(minor: int, currency: str) -> str:
    """The amount as it is typed in a box, so that the form can read it back."""
    return typed_amount(minor, currency, current_venue().locale)


@register.filter
def time_of_day(moment: datetime) -> str:
    return times.time_of_day(moment, current_venue())


@register.filter
def number(count: int | None) -> str:
    return "–" if count is None else format_count(count, current_venue().locale)


@register.filter
def percent(value: Decimal | float, places: int | None = None) -> str:
    pattern = "0.####" if places is None else "0." + "0" * places
    return format_decimal(value, pattern.rstrip("."), locale=current_venue().locale) + "%"


@register.simple_tag
def idempotency_key() -> SafeString:
    """Makes a double click or a retry of this form count once."""
    key = secrets.token_urlsafe(16)
    return format_html('<input type="hidden" name="idempotency_key" value="{}">', key)


@register.simple_tag(takes_context=True)
def form_keys(context: template.RequestContext) -> SafeString:
    """What every form that writes needs."""
    return format_html(
        '<input type="hidden" name="csrfmiddlewaretoken" value="{}">{}',
        get_token(context.request),
        idempotency_key(),
    )


@register.inclusion_tag("core/field.html")
def field(field: BoundField, wide: bool = False) -> dict[str, object]:
    return {"field": field, "wide": wide}


@register.inclusion_tag("events/_tabs.html", takes_context=True)
def event_tabs(context: template.RequestContext) -> dict[str, object]:
    tabs, others = tabs_and_others(context["flight"], context["may"], context.request.path)
    return {"tabs": tabs, "others": others}


@register.inclusion_tag("core/action.html", takes_context=True)
def action(
    context: template.RequestContext,
    route: str,
    label: str,
    primary: bool = False,
    confirm: str = "",
    saw: str = "",
) -> dict[str, object]:
    """A button that posts to one of the event's routes. `saw` names a fact about its flight."""
    link = reverse(route, args=[context["flight"].url_key])
    return {
        "link": link,
        "label": label,
        "primary": primary,
        "confirm": confirm,
        "fact": saw,
        "flight": context["flight"],
        "keys": form_keys(context),
    }


@register.simple_tag(takes_context=True)
def here(context: template.RequestContext, route: str, *args: Any) -> str:
    """As `url`, but it stays in the admin if the page is there."""
    return frame.link(context.request, route, *args)


@register.simple_tag(takes_context=True)
def in_flight(context: template.RequestContext, flight: Flight) -> str:
    """The page that is open, for another of the event's flights."""
    return re.sub(r"/[0-9]+(-[0-9]+)?/", f"/{flight.url_key}/", context.request.path, count=1)


register.filter("tables", write_tables)


@register.simple_tag(takes_context=True)
def help_page(context: template.Context) -> str:
    request = context.get("request")
    return help_link(request) if request else reverse("help")
