from django.db import models


class Currency(models.Model):
    """The decimal digits that every stored amount in a currency is counted in. Never edited."""

    code = models.CharField(max_length=3, primary_key=True)
    digits = models.PositiveSmallIntegerField()

    class Meta:
        verbose_name_plural = "currencies"

    def __str__(self) -> str:
        return self.code
