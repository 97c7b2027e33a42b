"""Ordering rows of different tables without trusting the computer's clock."""

from datetime import datetime
from typing import TYPE_CHECKING, Any

from django.db import models

if TYPE_CHECKING:
    _Integer = models.PositiveBigIntegerField[int | None, int | None]
else:
    _Integer = models.PositiveBigIntegerField

Moment = tuple[int, float]


class RevisionField(_Integer):
    """The event's revision when the row was written. Empty in rows from release 1.0.0."""

    def pre_save(self, model_instance: Any, add: bool) -> Any:
        if add and getattr(model_instance, self.attname) is None:
            setattr(model_instance, self.attname, model_instance.tournament.revision)
        return super().pre_save(model_instance, add)


def moment(revision: int | None, written_at: datetime) -> Moment:
    """A sort key. Rows without a revision come first, with only their time to go by."""
    return (-1, written_at.timestamp()) if revision is None else (revision, 0)
