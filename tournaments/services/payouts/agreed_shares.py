"""What the deals in force record of each player in them."""

from collections.abc import Iterable
from typing import Any

from tournaments.models import AgreedPrize, Agreement, Tournament
from tournaments.services.core.together import for_each


@for_each
def agreed_shares(events: list[Tournament]) -> Iterable[Any]:
    """Earliest deal first: entry id, amount, chips, and whether it was a finish by chip count."""
    deals = Agreement.objects.in_force().filter(tournament__in=events)
    shares = AgreedPrize.objects.filter(agreement__in=deals).order_by("agreement", "pk")
    return shares.values_list(
        "agreement__tournament", "entry", "amount", "chips", "agreement__by_count"
    )


def chips_at_the_deal(event: Tournament) -> dict[int, int]:
    """By entry id, as the latest deal counted them."""
    return {entry: chips for entry, _, chips, _ in agreed_shares(event)}
