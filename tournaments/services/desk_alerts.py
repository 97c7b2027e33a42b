"""What needs the cash desk, from a few sums that cost the same in a field of any size."""

from collections import Counter
from dataclasses import dataclass
from datetime import datetime

from django.db.models import Count, Max, Sum

from tournaments.models import Payment, Tournament
from tournaments.services.agreements import remaining_prizes
from tournaments.services.figures import Figures
from tournaments.services.payments import debts
from tournaments.services.winnings import prize_refusal

_LINES_READ = 50
_CORRECTIONS = {"move_elimination", "restore", "payouts"}


@dataclass(frozen=True)
class Alerts:
    to_pay: int
    overpaid: int
    debts: int
    owed: int
    corrected: bool

    def __bool__(self) -> bool:
        return bool(self.to_pay or self.overpaid or self.debts or self.corrected)


def alerts_of(figures: Figures) -> Alerts:
    """Bounties count once the event is over: until then only a replay of it would tell."""
    event = figures.tournament
    # An undone payment and the row that undid it cancel out.
    rows = event.payments.winnings().order_by().values_list("kind", "incoming")
    paid: Counter[str] = Counter()
    times = []
    for kind, incoming, amount, at in rows.annotate(Sum("amount"), Max("created_at")):
        paid[kind] += -amount if incoming else amount
        times.append(at)
    balance = 0
    if prize_refusal(figures) is None:
        balance += sum(figures.table.prizes[: figures.field.players]) - paid[Payment.Kind.PRIZE]
        balance -= 0 if event.is_over else sum(remaining_prizes(figures))
    if event.is_over:
        balance += figures.pool.bounties - paid[Payment.Kind.BOUNTY]
    owed = debts(event).aggregate(count=Count("*"), total=Sum("price", default=0))
    return Alerts(
        to_pay=max(balance, 0),
        overpaid=max(-balance, 0),
        debts=owed["count"],
        owed=owed["total"],
        corrected=_corrected_since(event, max(times, default=None)),
    )


def _corrected_since(event: Tournament, last_paid: datetime | None) -> bool:
    """Two players who swap places leave the total as it was, yet one is owed and one overpaid."""
    lines = list(event.history.values_list("kind", "at", "undone_at")[:_LINES_READ])
    if last_paid is None or event.status == Tournament.Status.CLOSED:
        return False
    return any(
        (kind in _CORRECTIONS and at > last_paid and not undone_at)
        or (kind in {*_CORRECTIONS, "eliminate"} and undone_at and at < last_paid < undone_at)
        for kind, at, undone_at in lines
    )
