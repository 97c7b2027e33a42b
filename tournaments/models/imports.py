from django.db import models


class PlayerImport(models.Model):
    """What was decided about a list's doubtful rows, so that it imports the same way again."""

    digest = models.CharField(max_length=64, unique=True)
    choices = models.JSONField(default=dict, help_text='{row: player id or "skip"}')

    def __str__(self) -> str:
        return self.digest
