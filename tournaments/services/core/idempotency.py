"""The record that makes a repeated request count once. Call these inside one transaction."""

from datetime import timedelta
from typing import Any

from django.db import IntegrityError, transaction
from django.db.models import QuerySet
from django.utils import timezone

from tournaments.models import AuditLine, IdempotencyKey
from tournaments.models.prepared import prepared

KEPT_FOR = timedelta(days=2)


def claim(key: str, fingerprint: str) -> tuple[IdempotencyKey, bool]:
    """Stores the key. Returns its row, and whether this is the first request to use it.

    A racing repeat waits here for the first request's transaction: on the unique index in
    PostgreSQL, and on the write lock in SQLite.
    """
    try:
        with transaction.atomic():
            return IdempotencyKey.objects.create(key=key, fingerprint=fingerprint), True
    except IntegrityError:
        return IdempotencyKey.objects.get(key=key), False


def keep(answer: IdempotencyKey) -> None:
    answer.save(update_fields=["status", "headers", "body", "notices"])
    too_old = timezone.now() - KEPT_FOR
    if _oldest_key()[0] < too_old:
        IdempotencyKey.objects.filter(created_at__lt=too_old).delete()


@prepared
def _oldest_key() -> QuerySet[IdempotencyKey, Any]:
    return IdempotencyKey.objects.order_by("created_at").values_list("created_at", flat=True)[:1]


def release(answer: IdempotencyKey) -> None:
    answer.delete()


def was_undone(answer: IdempotencyKey, user_id: int) -> bool:
    """Whether the action that got this answer has been undone since."""
    since = AuditLine.objects.filter(actor=user_id, at__gte=answer.created_at, undo__isnull=False)
    line = since.order_by("pk").first()
    return line is not None and line.undone_at is not None


def last_line() -> int:
    return next(iter(_last_line()), 0)


@prepared
def _last_line() -> QuerySet[AuditLine, Any]:
    return AuditLine.objects.order_by("-pk").values_list("pk", flat=True)[:1]


def acted_since(line: int, user_id: int) -> bool:
    """Whether the user has done anything since that history line. A refusal leaves no line."""
    return bool(_line_since(line, user_id))


@prepared
def _line_since(line: int, user_id: int) -> QuerySet[AuditLine, Any]:
    return AuditLine.objects.filter(pk__gt=line, actor=user_id).order_by().values_list("pk")[:1]
