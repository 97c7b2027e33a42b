from uuid import uuid4

from django.conf import settings
from django.db import models
from django.utils import timezone

from tournaments.models.tournament import Tournament


class Upload(models.Model):
    """A file between its preview and its import, where every server process can find it."""

    token = models.UUIDField(primary_key=True, default=uuid4)
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")
    tournament = models.ForeignKey(Tournament, models.CASCADE, null=True, related_name="+")
    kind = models.CharField(max_length=8)
    name = models.CharField(max_length=255, blank=True, help_text="Empty for pasted rows.")
    created_at = models.DateTimeField(default=timezone.now)
    content = models.BinaryField()

    def __str__(self) -> str:
        return self.name or "the pasted rows"


class PlayerImport(models.Model):
    """What was decided about a list's doubtful rows, so that it imports the same way again.

    A row that was left out of an event has the key "event id:row", and so counts there alone.
    """

    digest = models.CharField(max_length=64, unique=True)
    choices = models.JSONField(default=dict, help_text='{row: player id or "skip"}')

    def __str__(self) -> str:
        return self.digest


class RememberedAnswer(models.Model):
    """An answer about a file, kept for the next file that has the same header.

    The key is a digest of the header and the question, because either may hold a person's name.
    """

    key = models.CharField(max_length=32, primary_key=True)
    answer = models.CharField(max_length=40, blank=True)

    def __str__(self) -> str:
        return self.key
