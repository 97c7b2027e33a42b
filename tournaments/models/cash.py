from typing import Any

from django.conf import settings
from django.db import models
from django.db.models import Expression, OuterRef, QuerySet, Subquery, Sum
from django.db.models.functions import Coalesce
from django.utils import timezone

from tournaments.models.entries import Entry
from tournaments.models.fields import ChipsField, DeskRow, MoneyField, MoneyQuerySet
from tournaments.models.purchases import METHOD_NAMES, REST, Method, Purchase
from tournaments.models.row_order import RevisionField
from tournaments.models.tournament import Tournament


class PaymentQuerySet(MoneyQuerySet["Payment"]):
    def in_force(self) -> "PaymentQuerySet":
        """The payments that stand: not those that were undone, nor the rows that undid them."""
        # `reverses=None` would be slow: SQLite would choose that unique index, and read every row.
        return self.exclude(reverses__isnull=False).filter(reversal=None)

    def parts(self) -> "PaymentQuerySet":
        """What has been paid towards purchases that were owed, short of the whole."""
        return self.in_force().filter(kind=Payment.Kind.PART)

    def deciding_the_method(self) -> "PaymentQuerySet":
        """A purchase that is paid only in part is still owed."""
        return self.in_force().exclude(kind=Payment.Kind.PART)

    def winnings(self) -> "PaymentQuerySet":
        return self.filter(kind__in=[Payment.Kind.PRIZE, Payment.Kind.BOUNTY])


class Payment(DeskRow):
    """Money over the desk other than a sale or its refund."""

    class Kind(models.TextChoices):
        PRIZE = "prize", "Prize"
        BOUNTY = "bounty", "Bounties"
        DEBT = "debt", "Purchase that was owed"
        PART = "part", "Part of a purchase that was owed"
        CORRECTION = "method", "Way of paying corrected"

    tournament = models.ForeignKey(Tournament, models.PROTECT, related_name="payments")
    entry = models.ForeignKey(Entry, models.PROTECT, related_name="payments")
    number = models.PositiveIntegerField("slip")
    kind = models.CharField(max_length=8, choices=Kind)
    amount = MoneyField()
    incoming = models.BooleanField("from the player", default=False)
    method = models.CharField(max_length=8, choices=METHOD_NAMES, default=Method.CASH)
    was = models.CharField("way of paying before", max_length=8, choices=Method, blank=True)
    # The player's place at the time of payment, so that a slip reprints as it was signed.
    place = models.PositiveIntegerField(null=True)
    for_bags = MoneyField("of which won by surrendered bags", default=0)
    # This money settled a prize whose ticket was no longer won, so the player keeps the ticket.
    keeps_ticket = models.BooleanField(default=False, editable=False)
    purchase = models.ForeignKey(Purchase, models.PROTECT, null=True, related_name="payments")
    reverses = models.OneToOneField("self", models.PROTECT, null=True, related_name="reversal")
    revision = RevisionField(null=True, editable=False)

    objects = PaymentQuerySet.as_manager()  # type: ignore[misc]

    class Meta:
        ordering = ["number", "id"]
        constraints = [
            # A prize, its ticket and bounties that are paid together share a slip.
            models.UniqueConstraint(
                name="slip_line", fields=["tournament", "number", "kind", "method"]
            )
        ]

    def __str__(self) -> str:
        return f"Slip {self.number}"

    @property
    def paid_out(self) -> int:
        return -self.amount if self.incoming else self.amount


class Settlement(models.Model):
    """How an event is settled up, and the transfers that its players have been told to make."""

    tournament = models.OneToOneField(Tournament, models.CASCADE, related_name="+")
    through_host = models.BooleanField(default=False)
    # The player who holds the house's money, and so makes and receives the house's transfers.
    host = models.ForeignKey("tournaments.Player", models.PROTECT, null=True, related_name="+")
    # Those not yet recorded, each as [payer, payee, amount]. A player is given by the id of one of
    # their entries, which follows them through a merge, and the house by null.
    transfers = models.JSONField(default=list)

    def __str__(self) -> str:
        return f"Settlement of {self.tournament}"


class Donation(DeskRow):
    """Money for the charity that buys no chips. A refund is a second row that reverses it."""

    class Kind(models.TextChoices):
        DONATION = "donation", "Donation"
        RAFFLE = "raffle", "Raffle sale"

    tournament = models.ForeignKey(Tournament, models.PROTECT, related_name="donations")
    kind = models.CharField(max_length=8, choices=Kind)
    amount = MoneyField()
    method = models.CharField(max_length=8, choices=Method, default=Method.CASH)
    reverses = models.OneToOneField("self", models.PROTECT, null=True, related_name="reversal")
    revision = RevisionField(null=True, editable=False)

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return f"{self.get_kind_display()} {self.pk}"


class CashCount(models.Model):
    """What was counted in the box and on the tables. Each figure is taken from its latest row."""

    tournament = models.ForeignKey(Tournament, models.CASCADE, related_name="cash_counts")
    opening_float = MoneyField("cash put in the box by the house", default=0)
    cash = MoneyField("cash counted", null=True)
    chips = ChipsField("chips counted", null=True)
    sets_float = models.BooleanField(default=True)
    sets_cash = models.BooleanField(default=True)
    sets_chips = models.BooleanField(default=True)
    chips_in_play = models.BigIntegerField("chips in play when they were counted", null=True)
    cashier = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.PROTECT, null=True, related_name="+"
    )
    created_at = models.DateTimeField(default=timezone.now)
    revision = RevisionField(null=True, editable=False)

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return f"Count in {self.tournament}"


def with_method(purchases: QuerySet[Purchase]) -> QuerySet[Any]:
    """Annotates purchases with `paid_by`, how it is paid after any collection or correction."""
    settled = Payment.objects.deciding_the_method().filter(purchase=OuterRef("pk")).order_by("-id")
    return purchases.annotate(paid_by=Coalesce(Subquery(settled.values("method")[:1]), "method"))


def rest_less_parts() -> Expression:
    """How much of a purchase its `paid_by` covers: not what a ticket or a part payment did."""
    parts = Payment.objects.parts().filter(purchase=OuterRef("pk")).order_by().values("purchase")
    paid = Subquery(parts.annotate(paid=Sum("amount")).values("paid"))
    return REST - Coalesce(paid, 0, output_field=MoneyField())
