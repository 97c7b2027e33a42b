"""Results as rows: of events that finished here, and of nights imported from elsewhere."""

from django.db import models
from django.utils import timezone

from tournaments.models.entries import Entry
from tournaments.models.fields import MoneyField, PercentField
from tournaments.models.players import Player
from tournaments.models.seasons import Season
from tournaments.models.tournament import Tournament
from tournaments.rules.limits import MAX_NAME


class HistoryImport(models.Model):
    """The nights that came in together, and can be taken out together."""

    name = models.CharField(max_length=255)
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["-id"]

    def __str__(self) -> str:
        return self.name


class Night(models.Model):
    """A night's results: rewritten from its event at each correction, or imported with no event."""

    tournament = models.OneToOneField(Tournament, models.CASCADE, null=True, related_name="night")
    season = models.ForeignKey(Season, models.PROTECT, null=True, related_name="nights")
    imported_by = models.ForeignKey(HistoryImport, models.CASCADE, null=True, related_name="nights")
    source_key = models.CharField(max_length=64, blank=True, db_index=True)
    source_places = models.CharField(max_length=64, blank=True)  # a digest of who finished where
    name = models.CharField(max_length=MAX_NAME)
    played_at = models.DateTimeField()
    currency = models.CharField(max_length=3)
    formula = models.TextField(blank=True, help_text="Empty for the season's")
    multiplier = PercentField(default=1, help_text="0 leaves it out of the standings")
    players = models.PositiveIntegerField()
    pool = MoneyField(default=0)
    paid_places = models.PositiveIntegerField(default=0)
    final_table = models.PositiveIntegerField(default=9)

    class Meta:
        ordering = ["played_at", "id"]

    def __str__(self) -> str:
        return self.name


class NightResult(models.Model):
    """One player's night. The costs have fees in them, and no bounties."""

    night = models.ForeignKey(Night, models.CASCADE, related_name="results")
    player = models.ForeignKey(Player, models.PROTECT, related_name="night_results")
    entry = models.OneToOneField(Entry, models.CASCADE, null=True, related_name="+")  # their last
    place = models.PositiveIntegerField()
    knockouts = models.FloatField(default=0)
    reentries = models.PositiveIntegerField(default=0)
    rebuys = models.PositiveIntegerField(default=0)
    addons = models.PositiveIntegerField(default=0)
    buyin_cost = MoneyField(default=0)
    rebuy_cost = MoneyField(default=0)
    addon_cost = MoneyField(default=0)
    bounty_cost = MoneyField(default=0)
    prize = MoneyField(default=0)
    bounties = MoneyField(default=0)
    # The part of `bounties` that was the player's own, handed back. Older imports lack it.
    own_bounty = MoneyField(null=True)
    cash_adjustment = models.BigIntegerField(default=0)
    extra_points = models.BigIntegerField(default=0, help_text="Thousandths")

    class Meta:
        ordering = ["place", "id"]

    def __str__(self) -> str:
        return f"Place {self.place} in night {self.night_id}"


class ImportedIdentity(models.Model):
    """Who a person in imported files is, so that they are matched once."""

    key = models.CharField(max_length=64, unique=True)  # a digest, so it gives no name away
    has_id = models.BooleanField(help_text="The file had an id for them, and not just a name")
    player = models.ForeignKey(Player, models.CASCADE, related_name="imported_as")
    # Set if this import added the player, who then goes with it unless they have played since.
    added_by = models.ForeignKey(HistoryImport, models.SET_NULL, null=True, related_name="people")

    class Meta:
        verbose_name_plural = "imported identities"

    def __str__(self) -> str:
        return self.key
