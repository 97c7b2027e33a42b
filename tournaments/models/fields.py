from typing import Any

from django.db import models


class MoneyField(models.PositiveBigIntegerField):
    """Whole minor units of the event's currency. The database refuses a negative one."""


class ChipsField(models.PositiveBigIntegerField):
    """A number of tournament chips."""


class PercentField(models.DecimalField):
    """Four decimals, which survive the float that SQLite keeps them in."""

    def __init__(self, *args: Any, **options: Any) -> None:
        super().__init__(*args, **{"max_digits": 7, "decimal_places": 4, **options})


class MoneyRow(models.Model):
    """Written once. A mistake is put right by another row beside it."""

    class Meta:
        abstract = True

    def save(self, *args: Any, **options: Any) -> None:
        if not self._state.adding:
            raise TypeError(f"A {self._meta.verbose_name} is never edited.")
        super().save(*args, **options)

    def delete(self, *args: Any, **options: Any) -> Any:
        raise TypeError(f"A {self._meta.verbose_name} is never deleted.")
