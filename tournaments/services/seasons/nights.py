"""Keeping each finished event's results as rows."""

from collections import Counter, defaultdict
from itertools import groupby
from operator import itemgetter

from django.db import transaction
from django.db.models import Count, Sum

from tournaments.models import Knockout, Night, NightResult, Purchase, Tournament
from tournaments.rules.errors import RuleError
from tournaments.services.cash.winnings import all_winnings
from tournaments.services.core.change import lock
from tournaments.services.payouts.figures import Figures
from tournaments.services.payouts.season_fund import refuse_if_overdrawn
from tournaments.services.play.flight_places import places_of
from tournaments.services.play.results import PagedResults, by_player
from tournaments.services.seasons.standings import keep_standings

Kind = Purchase.Kind
STILL_IN = 0  # the place of a player who has none yet
# What each kind of purchase is counted as, and which cost it adds to.
_COLUMNS: dict[str, tuple[str, str]] = {
    Kind.ENTRY: ("", "buyin_cost"),
    Kind.REENTRY: ("reentries", "rebuy_cost"),
    Kind.REBUY: ("rebuys", "rebuy_cost"),
    Kind.ADDON: ("addons", "addon_cost"),
}


def follow_change(event: Tournament, was: Tournament) -> None:
    """Ends every change to an event: guards the fund, and rewrites the rows and standings."""
    seasons = sorted({event.season_id, was.season_id} - {None})  # type: ignore[type-var]
    for season_id in seasons:
        refuse_if_overdrawn(season_id)
    _refuse_to_refill_with_money_paid_out(event, was)
    if event.is_over or was.is_over:
        store_night(event)
        keep_standings(seasons)


def _refuse_to_refill_with_money_paid_out(event: Tournament, was: Tournament) -> None:
    """Or the fund would hold, and could pay again, what a winner has already taken home."""
    drawn = 0 if event.cancelled else event.from_fund
    if was.cancelled or drawn >= was.from_fund:
        return
    if any(one.overpaid for one in all_winnings(Figures(event))):
        raise RuleError(
            "fund_paid_out",
            "Money from the season’s fund has been paid to the winners, so it cannot go back. "
            "Undo those payments first.",
        )


def store_night(event: Tournament) -> None:
    NightResult.objects.filter(night__tournament=event).delete()
    kept = Night.objects.filter(tournament=event)
    if event.cancelled or not event.is_over:
        kept.delete()
        return
    night, results = derive_night(event)
    night.pk = kept.values_list("pk", flat=True).first()  # so that links to it keep working
    night.save()
    NightResult.objects.bulk_create(results, batch_size=500)


def store_missing_nights() -> None:
    """For events that finished under a release that kept no rows."""
    over = [Tournament.Status.FINISHED, Tournament.Status.CLOSED]
    for event in Tournament.objects.filter(status__in=over, cancelled=False, night=None):
        with transaction.atomic():
            lock(event)
            store_night(event)


def derive_night(event: Tournament) -> tuple[Night, list[NightResult]]:
    """The rows as the event stands, unsaved and best first."""
    figures = Figures(event)
    night = Night(
        tournament=event,
        season_id=event.season_id,
        name=event.name,
        played_at=event.starts_at or event.started_at or event.created_at,
        currency=event.currency,
        formula=event.points_formula,
        multiplier=event.points_multiplier,
        players=places_of(figures),
        pool=figures.pool.prize_pool,
        paid_places=sum(prize > 0 for prize in figures.table.prizes),
        final_table=event.final_table_size or event.seats_per_table,
    )
    bought, knockouts = _bought(event), knockouts_by_player(event)
    return night, [
        NightResult(
            night=night,
            player_id=line.player_id,
            entry_id=line.entry_id,
            place=line.placing.place if line.placing else STILL_IN,
            knockouts=knockouts[line.player_id],
            prize=line.prize,
            bounties=line.bounties,
            **bought[line.player_id],
        )
        for line in by_player(PagedResults(event).lines)
    ]


def knockouts_by_player(event: Tournament) -> dict[int, float]:
    """A knockout that k players share is 1/k each."""
    rows = Knockout.objects.filter(elimination__tournament=event).order_by("elimination")
    knockouts: dict[int, float] = defaultdict(float)
    for _, group in groupby(rows.values_list("elimination", "by__player"), itemgetter(0)):
        winners = [player for _, player in group]
        for player in winners:
            knockouts[player] += 1 / len(winners)
    return knockouts


def _bought(event: Tournament) -> dict[int, Counter[str]]:
    sold = event.purchases.not_voided().filter(kind__in=_COLUMNS).exclude(entry__status="waiting")
    sums = sold.order_by().values_list("entry__player", "kind")
    bought: dict[int, Counter[str]] = defaultdict(Counter)
    for player, kind, count, price, bounty in sums.annotate(
        Count("pk"), Sum("price"), Sum("bounty")
    ):
        counted_as, cost = _COLUMNS[kind]
        bought[player].update({cost: int(price - bounty), "bounty_cost": int(bounty)})
        bought[player].update({counted_as: count} if counted_as else {})
    return bought
