"""The record that makes a repeated request count once. Call these inside one transaction."""

from collections.abc import Callable
from datetime import timedelta
from typing import Any

from django.utils import timezone

from tournaments.models import AuditLine, IdempotencyKey

KEPT_FOR = timedelta(days=2)


def claim(key: str, fingerprint: str) -> tuple[IdempotencyKey, bool]:
    """The row, and whether this request is the first.

    A racing repeat waits here for the first request's transaction: on the unique index in
    PostgreSQL, and on the write lock in SQLite.
    """
    return IdempotencyKey.objects.get_or_create(key=key, defaults={"fingerprint": fingerprint})


def keep(answer: IdempotencyKey) -> None:
    answer.save()
    IdempotencyKey.objects.filter(created_at__lt=timezone.now() - KEPT_FOR).delete()


def release(answer: IdempotencyKey) -> None:
    answer.delete()


def was_undone(answer: IdempotencyKey, user_id: int) -> bool:
    """Whether the action that got this answer has been undone since."""
    since = AuditLine.objects.filter(actor=user_id, at__gte=answer.created_at, undo__isnull=False)
    line = since.order_by("pk").first()
    return line is not None and line.undone_at is not None


class Writes:
    """A query wrapper that counts the writes which were not rolled back."""

    def __init__(self) -> None:
        self.count = 0
        self._at_savepoint: dict[str, int] = {}

    def __call__(self, execute: Callable[..., Any], sql: str, *arguments: Any) -> Any:
        result = execute(sql, *arguments)
        if sql.startswith(("INSERT", "UPDATE", "DELETE")):
            self.count += 1
        elif sql.startswith("SAVEPOINT"):
            self._at_savepoint[sql] = self.count
        elif sql.startswith("ROLLBACK TO "):
            self.count = self._at_savepoint[sql.removeprefix("ROLLBACK TO ")]
        return result
