from django.db import models
from django.utils import timezone

from tournaments.models.fields import ChipsField
from tournaments.models.players import Player
from tournaments.models.tournament import Tournament


class EntryQuerySet(models.QuerySet["Entry"]):
    def active(self) -> "EntryQuerySet":
        return self.filter(status=Entry.Status.ACTIVE)

    def waiting(self) -> "EntryQuerySet":
        return self.filter(status=Entry.Status.WAITING)

    def counted(self) -> "EntryQuerySet":
        """The entries that make the prize pool."""
        return self.filter(status__in=[Entry.Status.ACTIVE, Entry.Status.OUT])


class Entry(models.Model):
    """One paid entry into an event. A re-entry is a new one that points at the one before."""

    class Status(models.TextChoices):
        ACTIVE = "active", "Playing"
        OUT = "out", "Out"
        WAITING = "waiting", "Alternate"
        VOID = "void", "Void"

    tournament = models.ForeignKey(
        Tournament, models.PROTECT, related_name="entries", db_index=False
    )
    player = models.ForeignKey(Player, models.PROTECT, related_name="entries", db_index=False)
    number = models.PositiveIntegerField()
    previous = models.ForeignKey("self", models.PROTECT, null=True, related_name="reentries")
    status = models.CharField(max_length=8, choices=Status, default=Status.ACTIVE)
    table = models.PositiveIntegerField(null=True)
    seat = models.PositiveSmallIntegerField(null=True)
    pinned = models.BooleanField(default=False)
    chips = ChipsField("last counted stack", null=True)
    created_at = models.DateTimeField(default=timezone.now)
    called_at = models.DateTimeField("given a seat as an alternate", null=True)

    objects = EntryQuerySet.as_manager()

    class Meta:
        ordering = ["number"]
        verbose_name_plural = "entries"
        indexes = [
            models.Index(name="entry_of_player", fields=["player", "tournament", "number"]),
            models.Index(name="entry_counts", fields=["tournament", "status", "previous"]),
            models.Index(
                name="entry_called",
                fields=["tournament", "called_at"],
                condition=models.Q(called_at__isnull=False),
            ),
        ]
        constraints = [
            models.UniqueConstraint(name="entry_number", fields=["tournament", "number"]),
            models.UniqueConstraint(
                name="one_live_entry_a_player",
                fields=["tournament", "player"],
                condition=models.Q(status__in=["active", "waiting"]),
            ),
            models.UniqueConstraint(
                name="one_player_a_seat", fields=["tournament", "table", "seat"]
            ),
            models.CheckConstraint(
                name="only_players_in_play_sit",
                condition=models.Q(table=None, seat=None)
                | models.Q(status="active", table__isnull=False, seat__isnull=False),
            ),
        ]

    def __str__(self) -> str:
        return f"{self.player} (entry {self.number})"

    @property
    def seat_label(self) -> str:
        return f"table {self.table}, seat {self.seat}" if self.table else ""
