"""Counting the box and the chips."""

from copy import copy
from dataclasses import dataclass
from enum import Enum
from typing import Any

from tournaments.models import CashCount, Tournament
from tournaments.rules.errors import invalid
from tournaments.rules.limits import MAX_AMOUNT, MAX_CHIPS
from tournaments.services.core.actions import Action
from tournaments.services.core.change import Actor, Change, Duty, changing
from tournaments.services.core.roles import account_of
from tournaments.services.payouts.figures import Figures

COUNT_CASH = Action("cash_count", Duty.DESK, undo_duty=Duty.DESK, if_cancelled=True, cash_only=True)


class _Unchanged(Enum):
    UNCHANGED = "unchanged"


UNCHANGED = _Unchanged.UNCHANGED


@dataclass(frozen=True)
class Counts:
    """The row that last set each figure. They may have come from different devices."""

    opening_float: CashCount | None = None
    cash: CashCount | None = None
    chips: CashCount | None = None

    @property
    def combined(self) -> CashCount | None:
        """An unsaved copy of the latest row that holds all three current figures. Never save it."""
        rows = [row for row in (self.opening_float, self.cash, self.chips) if row]
        if not rows:
            return None
        latest = copy(max(rows, key=lambda row: row.pk))
        latest.opening_float = self.opening_float.opening_float if self.opening_float else 0
        latest.cash = self.cash.cash if self.cash else None
        latest.chips = self.chips.chips if self.chips else None
        return latest


def counts_of(tournament: Tournament) -> Counts:
    latest_first = list(tournament.cash_counts.select_related("cashier").reverse())
    return Counts(
        opening_float=next((row for row in latest_first if row.sets_float), None),
        cash=next((row for row in latest_first if row.sets_cash), None),
        chips=next((row for row in latest_first if row.sets_chips), None),
    )


def record_count(
    actor: Actor,
    tournament: Tournament,
    *,
    opening_float: int | _Unchanged = UNCHANGED,
    cash: int | _Unchanged | None = UNCHANGED,
    chips: int | _Unchanged | None = UNCHANGED,
) -> CashCount:
    """Saves the figures that are given, and leaves the others and their times as they are.

    None withdraws the count of the cash or of the chips.
    """
    given: dict[str, int | None] = {}
    for field, value, most in (
        ("opening_float", opening_float, MAX_AMOUNT),
        ("cash", cash, MAX_AMOUNT),
        ("chips", chips, MAX_CHIPS),
    ):
        if value is UNCHANGED:
            continue
        if value is not None and not 0 <= value <= most:
            raise invalid(field, f"That count is {'negative' if value < 0 else 'too large'}.")
        given[field] = value
    with changing(actor, tournament, COUNT_CASH) as change:
        last = tournament.cash_counts.last()
        if last and not given:
            return last
        if not last and all(value is None for value in given.values()):
            raise invalid("cash", "Give the cash or the chips that you counted, or the float.")
        count = CashCount.objects.create(
            tournament=tournament,
            sets_float="opening_float" in given,
            sets_cash="cash" in given,
            sets_chips="chips" in given,
            chips_in_play=Figures(tournament).chips_in_play if "chips" in given else None,
            cashier=account_of(actor),
            **given,
        )
        change.log(COUNT_CASH, _summary(given), undo={"count": count.pk})
        return count


def _summary(given: dict[str, int | None]) -> str:
    """The history line for a count. It gives no figures, because every role reads the history."""
    things = [name for name in ("cash", "chips") if name in given]
    parts = ["set the float"] if "opening_float" in given else []
    if counted := [name for name in things if given[name] is not None]:
        parts.append(f"counted the {' and the '.join(counted)}")
    if withdrawn := [name for name in things if given[name] is None]:
        parts.append(f"left the {' and the '.join(withdrawn)} uncounted")
    return ", ".join(parts).capitalize()


@COUNT_CASH.undone_by
def _undo(change: Change, data: dict[str, Any]) -> None:
    change.tournament.cash_counts.filter(pk=data["count"]).delete()
