"""Tags and filters for the pages of a season."""

from django import template

from tournaments.models import Tournament
from tournaments.services.accounts.venue import current_venue
from tournaments.services.seasons.finalists import Starter, lineup_of
from tournaments.web.seasons.presenters.standings_table import shown_knockouts, shown_points

register = template.Library()


@register.filter
def points(thousandths: int) -> str:
    return shown_points(thousandths, current_venue().locale)


@register.filter
def knockouts(count: float) -> str:
    return shown_knockouts(count, current_venue().locale)


@register.simple_tag
def final_lineup(final: Tournament) -> list[Starter]:
    return lineup_of(final)
