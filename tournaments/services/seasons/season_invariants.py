"""What must stay true of a season when one of its events changes: see `invariants` in `change`."""

from collections.abc import Iterator
from contextlib import contextmanager
from copy import copy

from tournaments.models import Payment, Tournament
from tournaments.rules.errors import RuleError
from tournaments.services.cash.winnings import all_winnings
from tournaments.services.core.change import Change
from tournaments.services.events.event_setup import CHANGE_SETTINGS
from tournaments.services.payouts.figures import Figures
from tournaments.services.payouts.season_fund import ask_if_still_owed


@contextmanager
def a_season_has_one_final(change: Change) -> Iterator[None]:
    """Refuses a second final. Two that an earlier release allowed can still be played."""
    event = change.tournament
    before = _final_of_season(event)
    yield
    season_id = _final_of_season(event)
    if season_id in {None, before}:
        return
    finals = Tournament.objects.filter(season=season_id, is_season_final=True, cancelled=False)
    if other := finals.exclude(pk=event.pk).first():
        raise RuleError(
            "has_final", f"{event.season} already has a final: {other}. Cancel that one first."
        )


def _final_of_season(event: Tournament) -> int | None:
    return event.season_id if event.is_season_final and not event.cancelled else None


@contextmanager
def the_fund_pays_once(change: Change) -> Iterator[None]:
    """Refuses to return to the season's fund money that winners have already taken home."""
    event = change.tournament
    was = copy(event)
    yield
    if _drawn(event) > _drawn(was) or (_drawn(event) and event.season_id != was.season_id):
        ask_if_still_owed(event.season)
    if _takes_fund_money_out(was, event) and _has_paid_too_much(event):
        raise RuleError(
            "fund_paid_out",
            "Money from the season’s fund has been paid to the winners, so it cannot go back. "
            "Undo those payments first.",
        )
    if change.cash_only and _is_paid_again(event, was.revision) and _has_paid_too_much(event):
        raise RuleError(
            "fund_paid_out",
            "That money has since gone back into the season’s fund. Draw it for this event first.",
        )


def _drawn(event: Tournament) -> int:
    return 0 if event.cancelled else event.from_fund


def _takes_fund_money_out(was: Tournament, event: Tournament) -> bool:
    """Whether the change lowered the draw on the fund, or money that had replaced the draw."""
    if _drawn(event) < _drawn(was):
        return True
    if (was.setup_revision, was.cancelled) == (event.setup_revision, event.cancelled):
        return False
    return _once_drew_more(event) and Figures(event).pool.prize_pool < Figures(was).pool.prize_pool


def _has_paid_too_much(event: Tournament) -> bool:
    """Whether a prize is overpaid. Typed prizes ignore the pool, so the total is checked too."""
    figures = Figures(event)
    winnings = all_winnings(figures)
    paid = sum(one.paid_as(Payment.Kind.PRIZE) for one in winnings)
    is_overpaid = any(one.balance(Payment.Kind.PRIZE) < 0 for one in winnings)
    return is_overpaid or paid > figures.pool.prize_pool


def _is_paid_again(event: Tournament, revision: int) -> bool:
    """Whether this change undid the taking back of a prize, after which the draw was lowered."""
    undoing = event.payments.filter(
        revision__gte=revision, kind=Payment.Kind.PRIZE, reverses__incoming=True
    )
    return undoing.exists() and _once_drew_more(event)


def _once_drew_more(event: Tournament) -> bool:
    lines = event.history.filter(kind=CHANGE_SETTINGS.kind, undo__isnull=False)
    draws = [
        settings.get("from_fund", 0)
        for undo in lines.values_list("undo", flat=True)
        for settings in (undo or {}).values()
    ]
    return max([event.from_fund, *draws]) > _drawn(event)
