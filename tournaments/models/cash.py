from django.conf import settings
from django.db import models
from django.utils import timezone

from tournaments.models.entries import Entry
from tournaments.models.fields import MoneyField, MoneyRow
from tournaments.models.purchases import Method, Purchase
from tournaments.models.tournament import Tournament


class PaymentQuerySet(models.QuerySet["Payment"]):
    def standing(self) -> "PaymentQuerySet":
        """Without payments that were undone, and without the rows that undid them."""
        return self.filter(reverses=None, reversal=None)


class Payment(MoneyRow):
    """Money over the desk other than a sale or its refund."""

    class Kind(models.TextChoices):
        PRIZE = "prize", "Prize"
        BOUNTY = "bounty", "Bounties"
        DEBT = "debt", "Purchase that was owed"

    tournament = models.ForeignKey(Tournament, models.PROTECT, related_name="payments")
    entry = models.ForeignKey(Entry, models.PROTECT, related_name="payments")
    number = models.PositiveIntegerField("slip")
    kind = models.CharField(max_length=8, choices=Kind)
    amount = MoneyField()
    incoming = models.BooleanField("from the player", default=False)
    method = models.CharField(max_length=8, choices=Method, default=Method.CASH)
    purchase = models.ForeignKey(Purchase, models.PROTECT, null=True, related_name="payments")
    reverses = models.OneToOneField("self", models.PROTECT, null=True, related_name="reversal")
    cashier = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.PROTECT, null=True, related_name="+"
    )
    created_at = models.DateTimeField(default=timezone.now)

    objects = PaymentQuerySet.as_manager()

    class Meta:
        ordering = ["number"]
        constraints = [models.UniqueConstraint(name="slip_number", fields=["tournament", "number"])]

    def __str__(self) -> str:
        return f"Slip {self.number}"
