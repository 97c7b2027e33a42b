from datetime import date
from typing import Any

from django.db import models
from django.utils import timezone

from tournaments.rules.countries import country_names
from tournaments.rules.limits import MAX_NAME, MAX_REASON
from tournaments.rules.names import fold, shown_name


class NameChange(models.Model):
    """A row for each edit of a player. Pages that are kept in memory are rebuilt when it is added.

    Rows are counted, rather than one counter raised, so that no edit waits for another's lock.
    """

    def __str__(self) -> str:
        return f"Name change {self.pk}"


class PlayerQuerySet(models.QuerySet["Player"]):
    def known(self) -> "PlayerQuerySet":
        """The players who have not been erased, or merged into another record."""
        return self.filter(erased_at=None, merged_into=None)

    def update(self, **values: Any) -> int:
        if updated := super().update(**values):
            NameChange.objects.using(self.db).create()
        return updated


class Player(models.Model):
    name = models.CharField(max_length=MAX_NAME)
    nickname = models.CharField(max_length=MAX_NAME, blank=True)
    nickname_only = models.BooleanField("show only the nickname in public", default=False)
    email = models.EmailField(blank=True)
    phone = models.CharField(max_length=40, blank=True)
    note = models.CharField(max_length=MAX_REASON, blank=True)
    # Results databases want these three. Everything else shows `name`.
    first_name = models.CharField(max_length=MAX_NAME, blank=True, default="")
    last_name = models.CharField(max_length=MAX_NAME, blank=True, default="")
    country = models.CharField(max_length=2, blank=True, default="")  # an ISO 3166-1 code
    # Where to send them money. It is only ever shown as text, and on no public page.
    payment_handle = models.CharField(max_length=MAX_NAME, blank=True, default="")
    # The names and nicknames of records that were merged into this one, one a line.
    other_names = models.TextField(default="", editable=False)
    # The details as they were before each edit. Only an erasure reads them, and it removes them.
    former_details = models.JSONField(null=True, editable=False)
    # SQLite folds the case of ASCII alone, so searches compare this instead.
    folded = models.TextField(editable=False)
    # 2 for the second person of this name, who is shown as "John Smith (2)".
    namesake = models.PositiveIntegerField(default=1, editable=False)
    created_at = models.DateTimeField(default=timezone.now, editable=False)
    erased_at = models.DateTimeField(null=True, editable=False)
    merged_into = models.ForeignKey(
        "self", models.PROTECT, null=True, editable=False, related_name="merged", db_index=False
    )

    objects = PlayerQuerySet.as_manager()

    class Meta:
        ordering = ["folded", "id"]
        indexes = [models.Index(name="player_search", fields=["folded", "id"])]

    def __str__(self) -> str:
        return shown_name(self.name, self.namesake)

    def save(self, *args: Any, **options: Any) -> None:
        self.refold()
        is_new = self._state.adding
        super().save(*args, **options)
        if not is_new:
            NameChange.objects.using(self._state.db).create()

    def refold(self) -> None:
        gone = self.erased_at or self.merged_into_id
        self.folded = "" if gone else fold(" ".join(self.names))

    @property
    def names(self) -> list[str]:
        """Everything that a search knows them by."""
        names = [self.name, self.nickname, *self.other_names.splitlines()]
        if self.first_name and self.last_name and self.full_name not in names:
            names.append(self.full_name)
        return [name for name in names if name]

    @property
    def full_name(self) -> str:
        return f"{self.first_name} {self.last_name}".strip()

    @property
    def country_name(self) -> str:
        return country_names().get(self.country, self.country)

    @property
    def public_name(self) -> str:
        return (self.nickname or f"Player {self.pk}") if self.nickname_only else str(self)


class ExclusionQuerySet(models.QuerySet["Exclusion"]):
    def between(self, first: date, last: date) -> "ExclusionQuerySet":
        """The exclusions that are in force on any of these days."""
        lasting = models.Q(until=None) | models.Q(until__gte=first)
        return self.filter(lasting, lifted_at=None, starts__lte=last)


class Exclusion(models.Model):
    """A player may not enter from `starts` to `until`, both included, by the venue's calendar."""

    class Kind(models.TextChoices):
        SELF = "self", "Self-exclusion"
        HOUSE = "house", "House ban"

    player = models.ForeignKey(Player, models.PROTECT, related_name="exclusions")
    kind = models.CharField(max_length=5, choices=Kind)
    starts = models.DateField()
    until = models.DateField(null=True)
    reason = models.CharField(max_length=MAX_REASON, blank=True)
    created_at = models.DateTimeField(default=timezone.now)
    lifted_at = models.DateTimeField(null=True)
    lifted_because = models.CharField(max_length=MAX_REASON, blank=True)
    # For an erased player: salted digests of their names, email addresses and phone numbers, one
    # a line. They recognise those details if they are typed again, and cannot be read back.
    salt = models.CharField(max_length=32, blank=True, default="")
    digests = models.TextField(blank=True, default="")

    objects = ExclusionQuerySet.as_manager()

    class Meta:
        ordering = ["-id"]

    def __str__(self) -> str:
        return self.get_kind_display()
