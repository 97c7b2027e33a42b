"""The record that makes a repeated request count once. Call these inside one transaction."""

from datetime import timedelta

from django.db.models import Max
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


def last_line() -> int:
    return AuditLine.objects.aggregate(last=Max("pk"))["last"] or 0


def acted_since(line: int, user_id: int) -> bool:
    """Every action leaves a history line, and one that is refused takes its line back."""
    return AuditLine.objects.filter(pk__gt=line, actor=user_id).exists()
