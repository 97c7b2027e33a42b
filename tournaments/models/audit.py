from django.conf import settings
from django.db import models
from django.utils import timezone

from tournaments.models.flights import Flight
from tournaments.models.tournament import Tournament
from tournaments.rules.limits import MAX_REASON


class AuditLine(models.Model):
    """Who did what and when, with what it takes to undo it."""

    tournament = models.ForeignKey(
        Tournament, models.PROTECT, null=True, related_name="history", db_index=False
    )
    flight = models.ForeignKey(Flight, models.SET_NULL, null=True, related_name="+", db_index=False)
    actor = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.PROTECT, null=True, related_name="+", db_index=False
    )
    at = models.DateTimeField(default=timezone.now)
    kind = models.CharField(max_length=40)
    # Players appear as {player:ID}, so that erasing a person leaves no name behind.
    summary = models.TextField()
    reason = models.CharField(max_length=MAX_REASON, blank=True)
    undo = models.JSONField(null=True)
    undone_at = models.DateTimeField(null=True)

    class Meta:
        ordering = ["-id"]
        indexes = [models.Index(name="history_of_event", fields=["tournament", "id"])]

    def __str__(self) -> str:
        return f"Line {self.pk}"

    @property
    def undoable(self) -> bool:
        return self.undo is not None and not self.undone_at and "rebought" not in self.undo

    def save_eliminations(self) -> None:
        """Stores a hand's undo data. The line reads as undone once none of its knockouts stands."""
        assert self.undo
        if not self.undo.get("rebought"):
            self.undo.pop("rebought", None)
        stands = self.undo["eliminations"] or "rebought" in self.undo
        self.undone_at = None if stands else timezone.now()
        self.save(update_fields=["undo", "undone_at"])
