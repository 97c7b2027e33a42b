from functools import cached_property

from django.db import models
from django.db.models import QuerySet

from tournaments.models.fields import PercentField
from tournaments.models.players import NameChange
from tournaments.models.prepared import prepared
from tournaments.rules.limits import MAX_NAME
from tournaments.rules.money import DEFAULT_LOCALE


class VenueManager(models.Manager["Venue"]):
    def current(self) -> "Venue":
        """The one venue, or its defaults if it was never saved. The logo loads when first used."""
        return next(iter(_saved_venue()), None) or Venue(pk=1)


class Venue(models.Model):
    class Paper(models.TextChoices):
        LETTER = "letter", "Letter"
        A4 = "a4", "A4"

    name = models.CharField(max_length=MAX_NAME, blank=True)
    locale = models.CharField(max_length=20, default=DEFAULT_LOCALE)
    time_zone = models.CharField(max_length=64, default="UTC")
    currency = models.CharField(max_length=3, default="USD")
    paper = models.CharField(max_length=6, choices=Paper, default=Paper.LETTER)
    # In the database, so that a backup and every server process have it.
    logo = models.BinaryField(blank=True, default=b"")
    house_notes = models.TextField(blank=True)
    min_left_percent = PercentField("least share that a deal leaves to play for", default=0)
    day_turns_at = models.PositiveSmallIntegerField("hour at which the gaming day turns", default=6)
    colour = models.CharField("colour of the screens", max_length=7, blank=True)
    # Each is [value, colour's name], and then how many there are if counted. Smallest first.
    chips = models.JSONField(default=list, blank=True)
    payment_handle = models.CharField(max_length=MAX_NAME, blank=True, default="")
    # The accountant's list has the wins above these amounts, which are kept by currency code.
    win_thresholds = models.JSONField(default=dict, blank=True)
    has_public_page = models.BooleanField(default=False)

    objects = VenueManager()

    class Meta:
        constraints = [models.CheckConstraint(name="one_venue", condition=models.Q(id=1))]

    def __str__(self) -> str:
        return self.name or "Venue"

    @cached_property
    def names_revision(self) -> int:
        """Rises when any player is edited, merged or erased. It is read once a request."""
        return NameChange.objects.count()


@prepared
def _saved_venue() -> QuerySet[Venue]:
    return Venue.objects.defer("logo").filter(pk=1)


class Currency(models.Model):
    """The decimal digits that every stored amount in a currency is counted in. Never edited."""

    code = models.CharField(max_length=3, primary_key=True)
    digits = models.PositiveSmallIntegerField()

    class Meta:
        verbose_name_plural = "currencies"

    def __str__(self) -> str:
        return self.code
