from collections.abc import Iterable
from contextvars import ContextVar
from typing import Any, TypeVar

from django.conf import settings
from django.db import models
from django.utils import timezone


class MoneyField(models.PositiveBigIntegerField):
    """Whole minor units of the event's currency. The database refuses a negative one."""


class ChipsField(models.PositiveBigIntegerField):
    """A number of tournament chips."""


class PercentField(models.DecimalField):
    """Four decimals, which survive the float that SQLite keeps them in."""

    def __init__(self, *args: Any, **options: Any) -> None:
        super().__init__(*args, **{"max_digits": 7, "decimal_places": 4, **options})


# While a service runs, each money row that it writes is added to this list, so that the cashier
# can be told what to hand over with no further query.
rows_written: ContextVar[list["MoneyRow"] | None] = ContextVar("rows_written", default=None)
_Row = TypeVar("_Row", bound=models.Model)


def _note(rows: Iterable[Any]) -> None:
    if (written := rows_written.get()) is not None:
        written.extend(rows)


class MoneyQuerySet(models.QuerySet[_Row]):
    def bulk_create(self, *args: Any, **options: Any) -> list[Any]:
        rows = super().bulk_create(*args, **options)
        _note(rows)
        return rows


class MoneyRow(models.Model):
    """A row that is never edited or deleted. A mistake is put right by another row."""

    objects = MoneyQuerySet.as_manager()

    class Meta:
        abstract = True

    def save(self, *args: Any, **options: Any) -> None:
        if not self._state.adding:
            raise TypeError(f"A {self._meta.verbose_name} is never edited.")
        super().save(*args, **options)
        _note([self])

    def delete(self, *args: Any, **options: Any) -> Any:
        raise TypeError(f"A {self._meta.verbose_name} is never deleted.")


class DeskRow(MoneyRow):
    """A money row that records which cashier wrote it, and when."""

    cashier = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.PROTECT, null=True, related_name="+"
    )
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        abstract = True
