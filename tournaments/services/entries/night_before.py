"""The night that came before an event, in its series or its season."""

from django.db.models import Q
from django.db.models.functions import Coalesce

from tournaments.models import SeriesDate, Tournament


def night_before(event: Tournament) -> Tournament | None:
    """The latest earlier night that was not called off: of its series, or else of its season."""
    moment = event.starts_at or event.started_at or event.created_at
    earlier = (
        Tournament.objects.filter(cancelled=False)
        .annotate(moment=Coalesce("starts_at", "started_at", "created_at"))
        .filter(Q(moment__lt=moment) | Q(moment=moment, pk__lt=event.pk))
        .order_by("-moment", "-pk")
    )
    its_series = SeriesDate.objects.filter(tournament=event).values("series")
    if night := earlier.filter(series_date__series__in=its_series).first():
        return night
    return earlier.filter(season=event.season_id).first() if event.season_id else None
