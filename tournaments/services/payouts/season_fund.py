"""A season's fund: what its nights set aside, less what finals and prizes have drawn."""

from dataclasses import dataclass

from django.db.models import Sum

from tournaments.models import Entry, Purchase, Season, Venue
from tournaments.rules.errors import RuleError
from tournaments.rules.money import format_money


@dataclass(frozen=True)
class Fund:
    collected: int
    to_events: int
    to_players: int

    @property
    def balance(self) -> int:
        return self.collected - self.to_events - self.to_players


def fund_of(season: Season) -> Fund:
    sold = Purchase.objects.not_voided().filter(tournament__season=season, fund__gt=0)
    counted = sold.exclude(entry__status=Entry.Status.WAITING)
    return Fund(int(counted.aggregate(sum=Sum("fund", default=0))["sum"]), *_drawn(season))


def refuse_if_overdrawn(season_id: int | None) -> None:
    """Call it inside the transaction, after writing."""
    if season_id is None:
        return
    season = Season.objects.select_for_update().get(pk=season_id)
    if any(_drawn(season)) and (balance := fund_of(season).balance) < 0:
        short = format_money(-balance, season.currency, Venue.objects.current().locale)
        raise RuleError(
            "fund_short",
            f"The fund of {season} would be {short} short, so nothing was changed. "
            "Draw less from it for the final or for prizes.",
        )


def _drawn(season: Season) -> tuple[int, int]:
    events = season.events.filter(cancelled=False)
    prizes = season.fund_payments.filter(reverses=None, reversal=None)
    return (
        int(events.aggregate(sum=Sum("from_fund", default=0))["sum"]),
        int(prizes.aggregate(sum=Sum("amount", default=0))["sum"]),
    )
