from collections.abc import Sequence

from django.conf import settings
from django.db import models
from django.db.models import F
from django.utils import timezone

from tournaments.models.entries import Entry
from tournaments.models.fields import ChipsField, DeskRow, MoneyField, MoneyQuerySet, MoneyRow
from tournaments.models.flights import Flight
from tournaments.models.row_order import RevisionField
from tournaments.models.tournament import Tournament
from tournaments.rules.errors import invalid
from tournaments.rules.limits import MAX_REASON
from tournaments.rules.pool import Split


class Method(models.TextChoices):
    CASH = "cash", "Cash"
    CARD = "card", "Card"
    TRANSFER = "transfer", "Transfer"
    COMP = "comp", "Comp"
    OWED = "owed", "Still owed"


# A satellite's seat is handed over, and spent, without any money moving.
TICKET = "ticket"
METHOD_NAMES: dict[str, str] = {**dict(Method.choices), TICKET: "Seat or ticket"}
METHOD_CHOICES = list(METHOD_NAMES.items())
# The part of a purchase's price that was paid by its `method`, and not by a ticket.
REST = F("price") - F("by_ticket")


class PurchaseQuerySet(MoneyQuerySet["Purchase"]):
    def not_voided(self) -> "PurchaseQuerySet":
        return self.filter(void=None)

    def after_knockouts(self) -> "PurchaseQuerySet":
        return self.filter(void=None, knockout__isnull=False)


class Purchase(MoneyRow):
    """One sale. It keeps the price, split and chips that it was sold at."""

    class Kind(models.TextChoices):
        ENTRY = "entry", "Entry"
        REENTRY = "reentry", "Re-entry"
        REBUY = "rebuy", "Rebuy"
        ADDON = "addon", "Add-on"
        DEALER_ADDON = "dealer_addon", "Dealer add-on"
        # An optional bounty, bought by a player who entered without it.
        LATE_BOUNTY = "late_bounty", "Bounty"

    tournament = models.ForeignKey(
        Tournament, models.PROTECT, related_name="purchases", db_index=False
    )
    entry = models.ForeignKey(Entry, models.PROTECT, related_name="purchases")
    flight = models.ForeignKey(Flight, models.PROTECT, related_name="+", db_index=False)
    number = models.PositiveIntegerField("receipt")
    kind = models.CharField(max_length=12, choices=Kind)
    price = MoneyField()
    fee = MoneyField(default=0)
    bounty = MoneyField(default=0)
    charity = MoneyField(default=0)
    staff = MoneyField(default=0)
    fund = MoneyField("to the season’s fund", default=0)
    chips = ChipsField()
    # For a bounty that is bought after the entry: the event's revision from which it counts.
    head_from = models.PositiveBigIntegerField(default=0, editable=False)
    # For a rebuy with a bounty that brought a player back: the columns of the deleted `Elimination`
    # ("row"), the ids of its winners ("by") and of its history line ("line"). That knockout stands
    # for as long as this purchase does. It is no part of the sale, so its winners can be corrected.
    knockout = models.JSONField(null=True, editable=False)
    # With a ticket, `method` is how the rest was paid, or "ticket" if there was none.
    method = models.CharField(max_length=8, choices=METHOD_NAMES, default=Method.CASH)
    ticket = models.ForeignKey(
        "tournaments.Ticket", models.PROTECT, null=True, related_name="purchases"
    )
    # The numbers of any tickets that were combined with that one. `by_ticket` counts them all.
    other_tickets = models.JSONField(default=list, editable=False)
    by_ticket = MoneyField("paid by ticket", default=0)
    cashier = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.PROTECT, null=True, related_name="+", db_index=False
    )
    created_at = models.DateTimeField(default=timezone.now)
    revision = RevisionField(null=True, editable=False)

    objects = PurchaseQuerySet.as_manager()  # type: ignore[misc]

    class Meta:
        ordering = ["number"]
        indexes = [
            models.Index(name="purchase_method", fields=["tournament", "method"]),
            # Holds every summed column, so that the pool is read without touching the table.
            models.Index(
                name="purchase_sums",
                fields=[
                    "tournament",
                    "flight",
                    "kind",
                    "price",
                    "fee",
                    "bounty",
                    "charity",
                    "staff",
                    "fund",
                    "chips",
                ],
            ),
        ]
        constraints = [
            models.UniqueConstraint(name="receipt_number", fields=["tournament", "number"]),
            models.CheckConstraint(
                name="parts_within_price",
                condition=models.Q(
                    price__gte=F("fee") + F("bounty") + F("charity") + F("staff") + F("fund")
                )
                # A late bounty's share for the fund comes out of its entry's part for the prizes.
                | models.Q(kind="late_bounty", price=F("bounty"), fee=0, charity=0, staff=0),
            ),
        ]

    def __str__(self) -> str:
        return f"Receipt {self.number}"

    @property
    def split(self) -> Split:
        return Split(self.price, self.fee, self.bounty, self.charity, self.staff, self.fund)

    @property
    def rest(self) -> int:
        """The price, less what a ticket covered."""
        return self.price - self.by_ticket

    @property
    def ticket_ids(self) -> list[int]:
        return [self.ticket_id, *self.other_tickets] if self.ticket_id else []

    @property
    def is_entry(self) -> bool:
        return self.kind in {self.Kind.ENTRY, self.Kind.REENTRY}


class Void(DeskRow):
    """The refund line of a purchase: the whole price goes back by `method`."""

    tournament = models.ForeignKey(Tournament, models.PROTECT, related_name="voids")
    purchase = models.OneToOneField(Purchase, models.PROTECT, related_name="void")
    reason = models.CharField(max_length=MAX_REASON)
    method = models.CharField(max_length=8, choices=METHOD_NAMES)
    revision = RevisionField(null=True, editable=False)

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return f"Refund of {self.purchase}"


def check_method(method: str, allowed: Sequence[str]) -> None:
    if method not in allowed:
        raise invalid("method", f"The way of paying must be one of: {', '.join(allowed)}.")
