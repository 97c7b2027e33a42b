from django.conf import settings
from django.db import models
from django.utils import timezone

from tournaments.models.entries import Entry
from tournaments.models.tournament import Tournament
from tournaments.rules.limits import MAX_REASON
from tournaments.rules.names import counted


class PenaltyQuerySet(models.QuerySet["Penalty"]):
    def unserved(self) -> "PenaltyQuerySet":
        return self.filter(hands_to_miss__gt=0, served_at=None)


class Penalty(models.Model):
    """A warning, or hands that a player must spend away from the table. Only staff see it."""

    class Kind(models.TextChoices):
        WARNING = "warning", "Warning"
        HANDS = "hands", "Hands"
        ROUNDS = "rounds", "Rounds"

    tournament = models.ForeignKey(Tournament, models.PROTECT, related_name="penalties")
    # The entry that the player had when it was given. They still owe the hands after a re-entry.
    entry = models.ForeignKey(Entry, models.PROTECT, related_name="penalties")
    kind = models.CharField(max_length=8, choices=Kind)
    count = models.PositiveSmallIntegerField()  # of hands or rounds, and 0 for a warning
    # Fixed when the penalty is given, whoever joins or leaves the table afterwards.
    hands_to_miss = models.PositiveIntegerField()
    reason = models.CharField(max_length=MAX_REASON, blank=True)
    given_by = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.PROTECT, null=True, related_name="+", db_index=False
    )
    created_at = models.DateTimeField("given at", default=timezone.now)
    served_at = models.DateTimeField(null=True)

    objects = PenaltyQuerySet.as_manager()

    class Meta:
        ordering = ["id"]
        verbose_name_plural = "penalties"

    def __str__(self) -> str:
        if self.kind == self.Kind.WARNING:
            return "a warning"
        hands = counted(self.hands_to_miss, "hand")
        if self.kind == self.Kind.ROUNDS:
            return f"{counted(self.count, 'round')} ({hands})"
        return hands

    @property
    def is_unserved(self) -> bool:
        return bool(self.hands_to_miss) and self.served_at is None
