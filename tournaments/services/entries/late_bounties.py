"""A bounty that was bought after the entry never changes a knockout that is on record.

Selling one cannot, since it counts only from its own revision. Voiding the sale, or undoing the
void, could: those are checked here.
"""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from tournaments.models import Purchase, Tournament
from tournaments.rules.errors import RuleError
from tournaments.services.payouts.bounties import replay_knockouts

UNDO_THE_KNOCKOUT = "That bounty has counted in a knockout. Undo the knockout first."
SELL_IT_AGAIN = (
    "A knockout since the void would pay differently with that bounty, so the void cannot be "
    "undone. Sell the bounty again instead."
)


@contextmanager
def knockouts_stay(event: Tournament, sold: Iterable[Purchase], refusal: str) -> Iterator[None]:
    """If a late bounty is among these purchases, the block must not change what knockouts paid."""
    if not any(purchase.kind == Purchase.Kind.LATE_BOUNTY for purchase in sold):
        yield
        return
    before = replay_knockouts(event)
    yield
    after = replay_knockouts(event)
    if (after.won, after.taken, after.paid_to) != (before.won, before.taken, before.paid_to):
        raise RuleError("has_knockouts", refusal)
