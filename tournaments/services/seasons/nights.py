"""Keeping each finished event's results as rows."""

from collections import Counter, defaultdict
from itertools import groupby
from operator import itemgetter

from django.db import transaction
from django.db.models import Count, Sum

from tournaments.models import Knockout, Night, NightResult, Purchase, Tournament
from tournaments.services.core import conversation
from tournaments.services.core.change import lock
from tournaments.services.floor.seating_room import final_table_size
from tournaments.services.payouts.bounties import own_bounties, rebought_knockouts
from tournaments.services.payouts.figures import Figures
from tournaments.services.payouts.season_fund import refuse_if_overdrawn
from tournaments.services.play.hand_order import places_of
from tournaments.services.play.results import PagedResults, by_player
from tournaments.services.seasons.bonuses import move_bonuses
from tournaments.services.seasons.finalists import final_notices
from tournaments.services.seasons.same_night import copy_among, counted_copy_of
from tournaments.services.seasons.standings import keep_standings

Kind = Purchase.Kind
STILL_IN = 0  # the place of a player who has none yet
# What each kind of purchase is counted as, and which cost it adds to.
_COLUMNS: dict[str, tuple[str, str]] = {
    Kind.ENTRY: ("", "buyin_cost"),
    Kind.REENTRY: ("reentries", "rebuy_cost"),
    Kind.REBUY: ("rebuys", "rebuy_cost"),
    Kind.ADDON: ("addons", "addon_cost"),
    Kind.LATE_BOUNTY: ("", "buyin_cost"),
}


def follow_change(event: Tournament, was: Tournament) -> None:
    """Ends every change to an event: guards the fund, and rewrites the rows and standings."""
    seasons = sorted({event.season_id, was.season_id} - {None})  # type: ignore[type-var]
    for season_id in seasons:
        refuse_if_overdrawn(season_id)
    if event.season_id != was.season_id:
        move_bonuses(event)
    if event.is_over or was.is_over:
        store_night(event)
        if not was.is_over or event.season_id != was.season_id or not was.points_multiplier:
            _retire_imported_copy(event)
        if was.season_id and was.points_multiplier and event.season_id != was.season_id:
            _restore_imported_copy(event, was)
        keep_standings(seasons)
        for season_id in seasons:
            conversation.warn(*final_notices(season_id))


def _retire_imported_copy(event: Tournament) -> None:
    """Stops an imported copy of this night from scoring, so that the night counts only once."""
    scoring = Night.objects.filter(tournament=event, season__isnull=False, multiplier__gt=0)
    if (night := scoring.first()) and (copy := counted_copy_of(night)):
        copy.multiplier = 0
        copy.save(update_fields=["multiplier"])
        conversation.warn(
            f"The imported night {copy} looks like this one, so it no longer scores in "
            f"{night.season}. If it is another night, give it a multiplier again."
        )


def _restore_imported_copy(event: Tournament, was: Tournament) -> None:
    """When a night leaves its season, makes its imported copy score there again."""
    night = Night.objects.filter(tournament=event).first()
    retired = Night.objects.filter(season=was.season_id, multiplier=0)
    if night and (copy := copy_among(retired, night)):
        copy.multiplier = was.points_multiplier
        copy.save(update_fields=["multiplier"])
        conversation.warn(f"The imported night {copy} scores in {copy.season} again.")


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
    """Stores nights for events that finished under a release which stored none."""
    over = [Tournament.Status.FINISHED, Tournament.Status.CLOSED]
    for event in Tournament.objects.filter(status__in=over, cancelled=False, night=None):
        with transaction.atomic():
            lock(event)
            store_night(event)
    # Only the column that older releases lacked is filled in, so their nights keep their points.
    unknown = NightResult.objects.filter(own_bounty=None, bounties__gt=0)
    for event in Tournament.objects.filter(night__results__in=unknown).distinct():
        with transaction.atomic():
            lock(event)
            own, results = _own_bounties(event), list(unknown.filter(night__tournament=event))
            for result in results:
                result.own_bounty = min(own[result.player_id], result.bounties)
            NightResult.objects.bulk_update(results, ["own_bounty"], batch_size=500)


def derive_night(event: Tournament) -> tuple[Night, list[NightResult]]:
    """The event's night and results as they stand, unsaved and best first."""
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
        final_table=_final_table_for_points(event),
    )
    bought, knockouts = _bought(event), knockouts_by_player(event)
    own = _own_bounties(event)
    return night, [
        NightResult(
            night=night,
            player_id=line.player_id,
            entry_id=line.entry_id,
            place=line.placing.place if line.placing else STILL_IN,
            knockouts=knockouts[line.player_id],
            prize=line.prize,
            bounties=line.bounties,
            own_bounty=min(own[line.player_id], line.bounties),
            **bought[line.player_id],
        )
        for line in by_player(PagedResults(event).lines)
    ]


def _final_table_for_points(event: Tournament) -> int:
    """The final table's size for scoring. A night scored by an older release keeps its size."""
    if event.final_table_as_scored == event.seats_per_table and not event.final_table_size:
        return event.seats_per_table
    return final_table_size(event)


def knockouts_by_player(event: Tournament) -> dict[int, float]:
    """Knockouts by player id. A knockout that k players share counts 1/k for each."""
    rows = Knockout.objects.filter(elimination__tournament=event).order_by("elimination")
    knockouts: dict[int, float] = defaultdict(float)
    groups = groupby(rows.values_list("elimination", "by__player"), itemgetter(0))
    pots = [[player for _, player in group] for _, group in groups]
    if rebought := rebought_knockouts(event):
        players = dict(event.entries.values_list("pk", "player"))
        pots += [[players[entry] for entry in pot.by or ()] for pot in rebought]
    for winners in pots:
        for player in winners:
            knockouts[player] += 1 / len(winners)
    return knockouts


def _own_bounties(event: Tournament) -> Counter[int]:
    """By player id, the part of their bounties that was on their own head to begin with."""
    own: Counter[int] = Counter()
    if by_entry := own_bounties(event):
        for entry, player in event.entries.values_list("pk", "player"):
            own[player] += by_entry[entry]
    return own


def _bought(event: Tournament) -> dict[int, Counter[str]]:
    sold = event.purchases.not_voided().filter(kind__in=_COLUMNS).exclude(entry__status="waiting")
    sums = sold.order_by().values_list("entry__player", "kind")
    bought: dict[int, Counter[str]] = defaultdict(Counter)
    for player, kind, count, price, bounty in sums.annotate(
        Count("pk"), Sum("price"), Sum("bounty")
    ):
        counted_as, cost = _COLUMNS[kind]
        bought[player].update({cost: int(price - bounty), "bounty_cost": int(bounty)})
        if counted_as:
            bought[player][counted_as] += count
    return bought
