from django.db import models
from django.utils import timezone

from tournaments.models.fields import MoneyField, MoneyRow, PercentField
from tournaments.models.tournament import Tournament
from tournaments.rules.limits import MAX_NAME, MAX_REASON
from tournaments.rules.payouts import Tier


class PayoutLine(models.Model):
    """A typed percentage or amount, for each place in a range."""

    tournament = models.ForeignKey(Tournament, models.CASCADE, related_name="payout_lines")
    place_from = models.PositiveIntegerField("from place")
    place_to = models.PositiveIntegerField("to place")
    percent = PercentField(max_digits=11, decimal_places=8, null=True, blank=True)
    amount = MoneyField(null=True, blank=True)

    class Meta:
        ordering = ["place_from"]

    def __str__(self) -> str:
        return f"From place {self.place_from}"


class ExtraPrize(models.Model):
    """A trophy or a ticket that goes with a place, outside the prize pool."""

    tournament = models.ForeignKey(Tournament, models.CASCADE, related_name="extra_prizes")
    place = models.PositiveIntegerField()
    description = models.CharField(max_length=MAX_NAME)

    class Meta:
        ordering = ["place", "id"]
        verbose_name = "non-cash prize"

    def __str__(self) -> str:
        return self.description


class PayoutVersion(MoneyRow):
    """A payout table as it was published or fixed."""

    tournament = models.ForeignKey(Tournament, models.PROTECT, related_name="payout_versions")
    number = models.PositiveIntegerField()
    is_projection = models.BooleanField()
    entries = models.PositiveIntegerField()
    pool = MoneyField()
    tiers = models.JSONField(help_text="[first place, last place, prize in minor units] a line")
    seats = models.PositiveIntegerField(default=0)
    for_bags = MoneyField("of the pool, what surrendered bags win", default=0)
    warnings = models.JSONField(default=list)
    projection = models.JSONField(
        null=True, blank=True, help_text="The rule and the table by field size, as they were shown"
    )
    # See services/payouts/prize_table.py. It is null until an older version has been looked at.
    stands_for = models.JSONField(
        null=True, default=list, editable=False, help_text="The tiers that today’s rounding gives"
    )
    reason = models.CharField(max_length=MAX_REASON)
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["number"]
        constraints = [
            models.UniqueConstraint(name="version_number", fields=["tournament", "number"])
        ]

    def __str__(self) -> str:
        return f"Version {self.number}"

    @property
    def prize_tiers(self) -> list[Tier]:
        return [Tier(*line) for line in self.tiers]

    @property
    def prizes(self) -> tuple[int, ...]:
        return tuple(prize for first, last, prize in self.tiers for _ in range(first, last + 1))


class HouseStructure(models.Model):
    """A payout plan kept for use in any event."""

    name = models.CharField(max_length=MAX_NAME, unique=True)
    plan = models.JSONField()

    class Meta:
        ordering = ["name"]

    def __str__(self) -> str:
        return self.name
