"""Tags and filters for the pages of a season."""

from typing import Any

from django import template

from tournaments.presenters.seasons.standings_table import shown_knockouts, shown_points
from tournaments.services.accounts.venue import current_venue
from tournaments.views.seasons import frame

register = template.Library()


@register.simple_tag(takes_context=True)
def here(context: template.RequestContext, route: str, *args: Any) -> str:
    """As `url`, but it stays in the admin if the page is there."""
    return frame.link(context.request, route, *args)


@register.filter
def points(thousandths: int) -> str:
    return shown_points(thousandths, current_venue().locale)


@register.filter
def knockouts(count: float) -> str:
    return shown_knockouts(count, current_venue().locale)
