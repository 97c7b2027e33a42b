"""What the pages of an event and of a season show about a series."""

from dataclasses import dataclass

from django import template

from tournaments.models import Season, Series, Tournament
from tournaments.services.series.later_nights import Undecided, undecided_changes
from tournaments.services.series.making import make_due_nights, today
from tournaments.services.series.pattern import on_the_wall

register = template.Library()


@register.simple_tag
def change_to_decide(event: Tournament) -> Undecided | None:
    """Once play has begun, a change is about that night, and the director is not held up."""
    return undecided_changes(event) if event.status == Tournament.Status.OPEN else None


@register.simple_tag
def series_of(event: Tournament) -> Series | None:
    return Series.objects.filter(dates__tournament=event).first()


@dataclass(frozen=True)
class NightsToCome:
    shown: list[Tournament]  # those in play, or else the next one
    folded: list[Tournament]
    series: list[Series]  # that are still making nights for the season
    could_repeat: Tournament | None  # the latest night, from which a series could start


@register.simple_tag
def nights_to_come(season: Season) -> NightsToCome:
    make_due_nights()
    nights = list(season.events.filter(night=None, cancelled=False).order_by("starts_at", "pk"))
    dated = [one for one in nights if one.starts_at]
    ahead = [one for one in dated if one.starts_at and on_the_wall(one.starts_at).date() >= today()]
    undated = [one for one in nights if not one.starts_at]
    in_play = [one for one in nights if one.started_at]
    shown = in_play or [*ahead, *undated, *reversed(dated)][:1]
    folded = [one for one in [*dated, *undated] if one not in shown]
    series = list(Series.objects.filter(pattern__season=season.pk).exclude(due_on=None))
    latest = season.events.select_related("series_date").first()
    is_free = latest and not (latest.cancelled or latest.is_season_final or series)
    could_repeat = latest if is_free and not hasattr(latest, "series_date") else None
    return NightsToCome(shown, folded, series, could_repeat)
