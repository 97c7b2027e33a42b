"""A season's fund: what its nights set aside, less what finals and prizes have drawn."""

from dataclasses import dataclass
from typing import Any

from django.db.models import OuterRef, Q, QuerySet, Subquery, Sum
from django.db.models.functions import Coalesce, Least

from tournaments.models import (
    Entry,
    FundPayment,
    Method,
    Payment,
    Purchase,
    Season,
    Tournament,
    Venue,
)
from tournaments.models.purchases import REST
from tournaments.rules.errors import RuleError
from tournaments.rules.money import format_money
from tournaments.services.core import conversation
from tournaments.services.core.row_locks import lock_seasons


@dataclass(frozen=True)
class Fund:
    collected: int
    to_events: int
    to_players: int

    @property
    def balance(self) -> int:
        return self.collected - self.to_events - self.to_players


def fund_of(season: Season) -> Fund:
    return Fund(_total(_paying_in(season.pk), "fund"), *_drawn(season.pk))


def still_owed(season: Season) -> int:
    """The part of what the fund has collected that players have not paid yet."""
    ever_owed = Payment.objects.filter(tournament__season=season, method=Method.OWED)
    sold = _paying_in(season.pk).filter(
        Q(method=Method.OWED) | Q(pk__in=ever_owed.values("purchase"))
    )
    settled = Payment.objects.in_force().filter(purchase=OuterRef("pk")).order_by("-id")
    now = sold.annotate(paid_by=Coalesce(Subquery(settled.values("method")[:1]), "method"))
    return _total(now.filter(paid_by=Method.OWED), Least("fund", REST))


def refuse_if_overdrawn(season_id: int | None) -> None:
    """Call it inside the transaction, after writing."""
    if season_id is None:
        return
    lock_seasons()
    drawn = sum(_drawn(season_id))
    if drawn and (short := drawn - _total(_paying_in(season_id), "fund")) > 0:
        season = Season.objects.get(pk=season_id)
        raise RuleError(
            "fund_short",
            f"The fund of {season} would be {_money(season, short)} short, so nothing was changed. "
            "Draw less from it for the final or for prizes.",
        )


def ask_if_still_owed(season: Season | None) -> None:
    """Call it after drawing on the fund. Money that is still owed is not in the box to pay out."""
    if season is None or not (owed := still_owed(season)):
        return
    left = fund_of(season).balance
    if 0 <= left < owed:
        conversation.ask(
            f"Players still owe {_money(season, owed)} of the fund of {season}. This leaves "
            f"{_money(season, owed - left)} drawn from it that has not been collected."
        )


def _paying_in(season_id: int) -> QuerySet[Purchase]:
    sold = Purchase.objects.not_voided().filter(tournament__season=season_id, fund__gt=0)
    return sold.exclude(entry__status=Entry.Status.WAITING)


def _drawn(season_id: int) -> tuple[int, int]:
    events = Tournament.objects.filter(season=season_id, cancelled=False)
    prizes = FundPayment.objects.filter(season=season_id, reverses=None, reversal=None)
    return _total(events, "from_fund"), _total(prizes, "amount")


def _total(rows: QuerySet[Any], amount: Any) -> int:
    return int(rows.aggregate(total=Sum(amount, default=0))["total"])


def _money(season: Season, amount: int) -> str:
    return format_money(amount, season.currency, Venue.objects.current().locale)
