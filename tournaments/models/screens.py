from django.db import models

from tournaments.models.flights import Flight
from tournaments.models.tournament import Tournament
from tournaments.rules.limits import MAX_NAME


class Screen(models.Model):
    """A TV with an address of its own. With no event, it shows the lobby."""

    number = models.PositiveIntegerField(unique=True)
    name = models.CharField(max_length=MAX_NAME, blank=True)
    # A digest of the secret in the paired browser's cookie.
    device = models.CharField(max_length=64, blank=True)
    tournament = models.ForeignKey(Tournament, models.SET_NULL, null=True, related_name="+")
    flight = models.ForeignKey(Flight, models.SET_NULL, null=True, related_name="+")
    rotates = models.BooleanField(default=False)

    class Meta:
        ordering = ["number"]

    def __str__(self) -> str:
        return f"TV {self.number}"

    @property
    def path(self) -> str:
        return f"/tv/{self.number}/"

    @property
    def showing(self) -> str:
        """The `url_key` of the event or flight that the TV shows, or "" for the lobby."""
        flight = f"-{self.flight_id}" if self.flight_id else ""
        return f"{self.tournament_id}{flight}" if self.tournament_id else ""
