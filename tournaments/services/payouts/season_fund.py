"""A season's fund: its dues and what its nights set aside, less what finals and prizes drew."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from django.db.models import Q, QuerySet, Sum
from django.db.models.functions import Least

from tournaments.models import (
    DuesPayment,
    Entry,
    FundPayment,
    Method,
    Payment,
    Purchase,
    Season,
    Tournament,
    Venue,
)
from tournaments.models.cash import rest_less_parts, with_method
from tournaments.rules.errors import RuleError
from tournaments.rules.money import format_money
from tournaments.services.core import conversation
from tournaments.services.core.row_locks import lock_seasons
from tournaments.services.core.together import for_each, total


@dataclass(frozen=True)
class Fund:
    collected: int  # with the dues
    to_events: int
    to_players: int
    dues: int = 0

    @property
    def from_buy_ins(self) -> int:
        return self.collected - self.dues

    @property
    def balance(self) -> int:
        return self.collected - self.to_events - self.to_players


def fund_of(season: Season) -> Fund:
    dues = total(_dues(season))
    collected = total(_collected(season)) + dues
    return Fund(collected, total(_to_events(season)), total(_to_players(season)), dues)


def still_owed(season: Season) -> int:
    """The part of what the fund has collected that players have not paid yet."""
    return total(_owed(season))


@for_each
def _owed(seasons: list[Season]) -> Iterable[Any]:
    ever_owed = Payment.objects.filter(tournament__season__in=seasons, method=Method.OWED)
    sold = _paying_in(seasons).filter(
        Q(method=Method.OWED) | Q(pk__in=ever_owed.values("purchase"))
    )
    owed = with_method(sold).filter(paid_by=Method.OWED).order_by()
    # The fund's part of a receipt is the last to be paid.
    unpaid = Sum(Least("fund", rest_less_parts()))
    return owed.values_list("tournament__season").annotate(owed=unpaid)


def refuse_if_overdrawn(season_id: int | None) -> None:
    """Refuses if the fund has paid out more than it collected. Call it after writing."""
    if season_id is None:
        return
    lock_seasons()
    season = Season(pk=season_id)
    drawn = total(_to_events(season)) + total(_to_players(season))
    if drawn and (short := drawn - total(_collected(season)) - total(_dues(season))) > 0:
        season.refresh_from_db()
        raise RuleError(
            "fund_short",
            f"The fund of {season} would be {_money(season, short)} short, so nothing was changed. "
            "Draw less from it for the final or for prizes.",
        )


def ask_if_still_owed(season: Season | None) -> None:
    """Asks before a draw spends money that players still owe the fund. Call it after drawing."""
    if season is None or not (owed := still_owed(season)):
        return
    left = fund_of(season).balance
    if 0 <= left < owed:
        conversation.ask(
            f"Players still owe {_money(season, owed)} of the fund of {season}. This leaves "
            f"{_money(season, owed - left)} drawn from it that has not been collected."
        )


def _paying_in(seasons: list[Season]) -> QuerySet[Purchase]:
    sold = Purchase.objects.not_voided().filter(tournament__season__in=seasons, fund__gt=0)
    return sold.exclude(entry__status=Entry.Status.WAITING)


@for_each
def _collected(seasons: list[Season]) -> Iterable[Any]:
    return _paying_in(seasons).order_by().values_list("tournament__season").annotate(Sum("fund"))


@for_each
def _dues(seasons: list[Season]) -> Iterable[Any]:
    dues = DuesPayment.objects.filter(season__in=seasons, reverses=None, reversal=None)
    return dues.exclude(method=Method.COMP).order_by().values_list("season").annotate(Sum("amount"))


@for_each
def _to_events(seasons: list[Season]) -> Iterable[Any]:
    events = Tournament.objects.filter(season__in=seasons, cancelled=False)
    return events.order_by().values_list("season").annotate(Sum("from_fund"))


@for_each
def _to_players(seasons: list[Season]) -> Iterable[Any]:
    prizes = FundPayment.objects.filter(season__in=seasons, reverses=None, reversal=None)
    return prizes.order_by().values_list("season").annotate(Sum("amount"))


def _money(season: Season, amount: int) -> str:
    return format_money(amount, season.currency, Venue.objects.current().locale)
