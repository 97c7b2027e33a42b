from django.db import models
from django.utils import timezone

from tournaments.models.fields import ChipsField
from tournaments.models.flights import Flight
from tournaments.models.players import Player
from tournaments.models.tournament import Tournament


class EntryQuerySet(models.QuerySet["Entry"]):
    def active(self) -> "EntryQuerySet":
        return self.filter(status=Entry.Status.ACTIVE)

    def waiting(self) -> "EntryQuerySet":
        return self.filter(status=Entry.Status.WAITING)

    def counted(self) -> "EntryQuerySet":
        """The entries that make the prize pool."""
        return self.filter(status__in=COUNTED)

    def still_in(self) -> "EntryQuerySet":
        return self.filter(status__in=STILL_IN)


class Entry(models.Model):
    """One paid entry into an event. A re-entry points at the one before it in its flight."""

    class Status(models.TextChoices):
        ACTIVE = "active", "Playing"
        OUT = "out", "Out"
        WAITING = "waiting", "Alternate"
        VOID = "void", "Void"
        BAGGED = "bagged", "Bagged"
        SURRENDERED = "surrendered", "Bag surrendered"
        QUALIFIED = "qualified", "Reached the target"

    tournament = models.ForeignKey(
        Tournament, models.PROTECT, related_name="entries", db_index=False
    )
    player = models.ForeignKey(Player, models.PROTECT, related_name="entries", db_index=False)
    flight = models.ForeignKey(Flight, models.PROTECT, related_name="entries")
    # The flight that it was bought in, until its bag takes it to a later day.
    playing_in = models.ForeignKey(Flight, models.PROTECT, related_name="+", db_index=False)
    number = models.PositiveIntegerField()
    previous = models.ForeignKey("self", models.PROTECT, null=True, related_name="reentries")
    status = models.CharField(max_length=12, choices=Status, default=Status.ACTIVE)
    table = models.PositiveIntegerField(null=True)
    seat = models.PositiveSmallIntegerField(null=True)
    pinned = models.BooleanField(default=False)
    chips = ChipsField("last counted stack", null=True)
    created_at = models.DateTimeField(default=timezone.now)
    called_at = models.DateTimeField("given a seat as an alternate", null=True)

    has_envelope = models.BooleanField("in when the mystery draws began", default=False)

    objects = EntryQuerySet.as_manager()

    class Meta:
        ordering = ["number"]
        verbose_name_plural = "entries"
        indexes = [
            models.Index(name="entry_of_player", fields=["player", "tournament", "number"]),
            models.Index(
                name="entry_counts",
                fields=["tournament", "status", "playing_in", "flight", "previous"],
            ),
            models.Index(name="entry_players", fields=["tournament", "player", "status"]),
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
                fields=["tournament", "player", "playing_in"],
                condition=models.Q(status__in=["active", "waiting"]),
            ),
            models.UniqueConstraint(
                name="one_player_a_seat", fields=["tournament", "playing_in", "table", "seat"]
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


STILL_IN = [Entry.Status.ACTIVE, Entry.Status.BAGGED]
COUNTED = [*STILL_IN, Entry.Status.OUT, Entry.Status.SURRENDERED, Entry.Status.QUALIFIED]


class Bag(models.Model):
    """A stack at the end of a flight, and the seat in which it was counted."""

    flight = models.ForeignKey(Flight, models.PROTECT, related_name="bags")
    entry = models.ForeignKey(Entry, models.PROTECT, related_name="bags")
    chips = ChipsField()
    table = models.PositiveIntegerField()
    seat = models.PositiveSmallIntegerField()

    class Meta:
        ordering = ["-chips", "entry_id"]
        constraints = [models.UniqueConstraint(name="one_bag_each", fields=["flight", "entry"])]

    def __str__(self) -> str:
        return f"Bag of {self.entry}"
