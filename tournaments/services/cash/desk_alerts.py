"""What needs the cash desk, in the same few queries for a field of any size."""

from dataclasses import dataclass

from django.db.models import Count, Sum

from tournaments.models.purchases import REST
from tournaments.services.cash.payments import debts
from tournaments.services.cash.winnings import balances_of
from tournaments.services.payouts.figures import Figures


@dataclass(frozen=True)
class Alerts:
    to_pay: int
    overpaid: int
    debts: int
    owed: int

    def __bool__(self) -> bool:
        return bool(self.to_pay or self.overpaid or self.debts)

    @property
    def corrected(self) -> bool:
        """A change of the results has left someone overpaid."""
        return bool(self.overpaid)


def alerts_of(figures: Figures) -> Alerts:
    """Bounties count once the event is over: until then only a replay of it would tell."""
    event = figures.tournament
    balances = balances_of(figures, with_bounties=event.is_over)
    owed = debts(event).aggregate(count=Count("*"), total=Sum(REST, default=0))
    return Alerts(
        to_pay=sum(one.due for one in balances),
        overpaid=sum(one.overpaid for one in balances),
        debts=owed["count"],
        owed=owed["total"],
    )
