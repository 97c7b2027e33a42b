"""The way of paying that a desk offers first."""

from django.db.models import Count, Q

from tournaments.models import Method, Purchase, Tournament
from tournaments.services.entries.night_before import night_before


def usual_method(event: Tournament) -> str:
    """Owed for a group that had at least three in four of its entries owed the night before.

    Tonight's sales play no part, so the desk never changes its habit under a cashier's hands.
    """
    before = night_before(event)
    if before is None or before.started_at is None:
        return Method.CASH
    entries = before.purchases.not_voided().filter(kind=Purchase.Kind.ENTRY)
    sold = entries.aggregate(all=Count("pk"), owed=Count("pk", filter=Q(method=Method.OWED)))
    if sold["owed"] and 4 * sold["owed"] >= 3 * sold["all"]:
        return Method.OWED
    return Method.CASH
