"""An event that repeats, and the dates that it has had so far."""

from django.db import models
from django.urls import reverse

from tournaments.models.tournament import Tournament
from tournaments.rules.recurrence import MAX_RULE, USUAL_WEEKS_AHEAD, in_words


class Series(models.Model):
    rule = models.CharField(max_length=MAX_RULE, help_text="An RFC 5545 RRULE")
    counted_from = models.DateField(help_text="The rule’s DTSTART")
    last_date = models.DateField(null=True, help_text="Where the rule’s COUNT or UNTIL ends it")
    weeks_ahead = models.PositiveSmallIntegerField(default=USUAL_WEEKS_AHEAD)
    publish = models.BooleanField("publish each night as it is made", default=False)
    # What each new night is made from: see `services/series/pattern.py`. It is kept apart from the
    # nights, so that a change to one of them reaches no other.
    pattern = models.JSONField()
    # The pattern's name is that of this date's night. A week number in it goes up from there.
    named_on = models.DateField()
    # The day on which to look for more nights to make. It is empty once all have been made.
    due_on = models.DateField(null=True, db_index=True)
    fault = models.TextField("why the next night could not be made", blank=True)
    # Rises with each change that a director makes: a form that saw an older one is stale.
    revision = models.PositiveBigIntegerField(default=0)

    class Meta:
        ordering = ["-id"]
        verbose_name_plural = "series"

    def __str__(self) -> str:
        return in_words(self.rule)

    def get_absolute_url(self) -> str:
        return reverse("series", args=[self.pk])


class SeriesDate(models.Model):
    """A date that the rule gave, and its night, which may have been moved to another day.

    A date whose night is deleted or cancelled is skipped. Its row stays, so it is not made again.
    """

    series = models.ForeignKey(Series, models.CASCADE, related_name="dates")
    date = models.DateField()
    tournament = models.OneToOneField(
        Tournament, models.SET_NULL, null=True, related_name="series_date"
    )
    # The night's setup, and its `setup_revision`, when it was made or last decided on. Whatever
    # has changed since then can be applied to the later nights.
    decided = models.JSONField(default=dict)
    decided_revision = models.PositiveBigIntegerField(default=0)

    class Meta:
        ordering = ["date"]
        constraints = [models.UniqueConstraint(name="one_night_a_date", fields=["series", "date"])]

    def __str__(self) -> str:
        return str(self.date)

    @property
    def is_skipped(self) -> bool:
        return self.tournament is None or self.tournament.cancelled

    @property
    def open_night(self) -> Tournament | None:
        """Its night, unless that was deleted or its books were closed."""
        night = self.tournament
        return night if night and night.status != Tournament.Status.CLOSED else None
