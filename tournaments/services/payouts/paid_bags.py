"""How the bags of Day 1 shape the payout table: `pay_every_bag` and `surrendered_bag_prize`."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from django.db.models import Count

from tournaments.models import Bag, Entry, Flight, Tournament
from tournaments.rules.flights import bags_due
from tournaments.rules.names import counted
from tournaments.rules.payouts import PayoutPlan, PayoutTable, payout_table
from tournaments.rules.payouts.bags import MODES_THAT_FIT, plan_for_bags
from tournaments.rules.payouts.plan import places_for_share
from tournaments.services.core.together import for_each, total

if TYPE_CHECKING:
    from tournaments.services.payouts.figures import Figures


def promises_bags(event: Tournament) -> bool:
    """Whether every bag is to be paid. The setting does nothing until there are flights."""
    return event.pay_every_bag and event.flight_list[0].qualifies


def table_after_bags(figures: Figures, plan: PayoutPlan) -> PayoutTable:
    """The plan's table for what surrendered bags leave of the pool, with a place for each bag."""
    event, players = figures.tournament, figures.field.players
    for_bags, warnings = _for_surrendered_bags(figures)
    if promises_bags(event) and (bags := _bags_with_a_place(figures)):
        if plan.mode in MODES_THAT_FIT:
            field_size = players if plan.paid_of_players else figures.field.entries
            plan = plan_for_bags(plan, bags, field_size)
        if event.surrendered_bags_are_placed:
            # A player with two bags has two places, so there can be more places than players.
            players = max(players, bags)
    table = payout_table(
        plan,
        pool=figures.pool.prize_pool - for_bags,
        entries=figures.field.entries,
        players=players,
        buy_in=event.buy_in,
        currency=event.currency,
        locale=figures.locale,
    )
    return replace(table, for_bags=for_bags, warnings=(*warnings, *table.warnings))


def warning_of_unpaid_bags(figures: Figures, table: PayoutTable) -> PayoutTable:
    """Adds a warning if typed amounts leave a bag out. It follows the bags, so it is not stored."""
    event, places = figures.tournament, len(table.prizes)
    if event.payout_mode != Tournament.PayoutMode.AMOUNTS or not promises_bags(event):
        return table
    if not 0 < places < (bags := _bags_with_a_place(figures)):
        return table
    warning = (
        f"Every bag is to be paid, but {counted(bags, 'bag')} have only "
        f"{counted(places, 'typed prize')}. Type a prize for each."
    )
    return replace(table, warnings=(warning, *table.warnings))


def surrendered_bags(figures: Figures) -> int:
    """How many bags are surrendered. Before the draw, the flights that have ended already tell.

    While registration is open none is counted, which saves each look at the projection a query.
    """
    event = figures.tournament
    if not event.places_pending:
        return figures.entries_with(Entry.Status.SURRENDERED)
    ended = sum(bool(flight.ended_at) for flight in event.flight_list)
    if event.registration_open or event.cancelled or ended < 2:
        return 0
    return total(_second_bags(event))


def _for_surrendered_bags(figures: Figures) -> tuple[int, list[str]]:
    """What all the surrendered bags win together, and a warning if the pool cannot pay that."""
    promised, pool = figures.tournament.surrendered_bag_prize, figures.pool.prize_pool
    count = surrendered_bags(figures) if promised else 0
    if not count or promised * count < pool:
        return promised * count, []
    each = pool // max(_all_bags(figures), count + 1)
    return each * count, [
        f"At {figures.money(promised)} each, {counted(count, 'surrendered bag')} would take the "
        f"whole pool, so each wins an equal share of it: {figures.money(each)}. Lower that prize."
    ]


def _bags_with_a_place(figures: Figures) -> int:
    if figures.tournament.surrendered_bags_are_placed:
        return _all_bags(figures)
    return _all_bags(figures) - surrendered_bags(figures)


def _all_bags(figures: Figures) -> int:
    return sum(_bags_of(figures, one) for one in figures.tournament.flight_list if one.day == 1)


def _bags_of(figures: Figures, flight: Flight) -> int:
    """A flight's bags. Until it has ended, the number that its entries are expected to leave."""
    field = figures.field_of(flight)
    if flight.ended_at or not field.entries:
        return field.left
    if flight.advance_percent is not None:
        return bags_due(field.entries, flight.advance_percent)
    return places_for_share(figures.tournament.paid_percent, field.entries)


@for_each
def _second_bags(events: list[Tournament]) -> Iterable[Any]:
    bags = Bag.objects.filter(
        flight__tournament__in=events, flight__day=1, flight__ended_at__isnull=False
    )
    extra = Count("pk") - Count("entry__player", distinct=True)
    return bags.order_by().values_list("flight__tournament").annotate(extra=extra)
