"""A league's season, and what is kept with it."""

from django.db import models
from django.urls import reverse
from django.utils import timezone

from tournaments.models.fields import DeskRow, MoneyField
from tournaments.models.players import Player
from tournaments.models.purchases import METHOD_CHOICES
from tournaments.models.tournament import Tournament, new_public_key
from tournaments.rules.limits import MAX_NAME, MAX_REASON
from tournaments.rules.seasons.standings import Counting


class Season(models.Model):
    name = models.CharField(max_length=MAX_NAME)
    currency = models.CharField(max_length=3, default="USD")
    formula = models.TextField(blank=True)
    points = models.JSONField(default=list, blank=True, help_text="Thousandths, by place")
    best = models.PositiveIntegerField("nights that count", null=True, blank=True)
    average = models.BooleanField("score the average, not the sum", default=False)
    min_played = models.PositiveIntegerField("least number of nights", default=0)
    dues = MoneyField("dues from each player", default=0)
    public_key = models.CharField(
        max_length=24, unique=True, default=new_public_key, editable=False
    )
    created_at = models.DateTimeField(default=timezone.now, editable=False)

    class Meta:
        ordering = ["-id"]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("season", args=[self.pk])

    @property
    def public_path(self) -> str:
        return f"/s/{self.public_key}/"

    @property
    def counting(self) -> Counting:
        return Counting(self.best, self.average, self.min_played)


class PointsAdjustment(models.Model):
    """Points given or taken off by hand, for the whole season or as part of one night."""

    season = models.ForeignKey(Season, models.CASCADE, related_name="adjustments")
    player = models.ForeignKey(Player, models.PROTECT, related_name="+")
    points = models.BigIntegerField(help_text="Thousandths")
    reason = models.CharField(max_length=MAX_REASON)
    # A night that is played here is known by its event, because its `Night` row is deleted while
    # it is in play or cancelled. Only an imported night is known by that row.
    tournament = models.ForeignKey(Tournament, models.CASCADE, null=True, related_name="+")
    imported_night = models.ForeignKey(
        "tournaments.Night", models.CASCADE, null=True, related_name="+"
    )
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return f"Adjustment {self.pk}"


class FundPayment(DeskRow):
    """A prize for the standings, from the season's fund. An undo is a second row."""

    season = models.ForeignKey(Season, models.PROTECT, related_name="fund_payments")
    player = models.ForeignKey(Player, models.PROTECT, related_name="+")
    amount = MoneyField()
    reverses = models.OneToOneField("self", models.PROTECT, null=True, related_name="reversal")

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return f"Fund payment {self.pk}"


class DuesPayment(DeskRow):
    """A player's dues, which go into the season's fund. A refund is a second row."""

    season = models.ForeignKey(Season, models.PROTECT, related_name="dues_payments")
    player = models.ForeignKey(Player, models.PROTECT, related_name="+")
    amount = MoneyField()
    method = models.CharField(max_length=8, choices=METHOD_CHOICES)
    reverses = models.OneToOneField("self", models.PROTECT, null=True, related_name="reversal")

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return f"Dues payment {self.pk}"


class Standing(models.Model):
    """A copy of a player's line in the standings, so that their page need not rank a season."""

    season = models.ForeignKey(Season, models.CASCADE, related_name="kept_standings")
    player = models.ForeignKey(Player, models.CASCADE, related_name="standings")
    rank = models.PositiveIntegerField(null=True)
    score = models.BigIntegerField(help_text="Thousandths")
    played = models.PositiveIntegerField()
    wins = models.PositiveIntegerField()
    knockouts = models.FloatField()

    class Meta:
        ordering = ["-season_id"]

    def __str__(self) -> str:
        return f"{self.player} in {self.season}"
