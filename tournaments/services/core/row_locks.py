"""The locks that make two desks take turns on PostgreSQL. Each lasts until the transaction ends.

Two transactions deadlock if they take the same locks in different orders, so take them in this one:

1. events, by id
2. the seasons, then the series, then the venue’s own row
3. players, by id
4. the venue's tables and tickets

SQLite has one writer at a time, so there these functions run no query.

A request that only reads never waits for a lock, even when it has something to store. The
one exception is marked with `willing_to_wait`.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any, TypeVar

from django.db import connection
from django.db.models import QuerySet

from tournaments.models import Season, Series, Tournament

_Rows = TypeVar("_Rows", bound=QuerySet[Any])
_TABLES_AND_TICKETS = 0x5461626C6573
# Set by the middleware for the length of a GET.
only_reading: ContextVar[bool] = ContextVar("only_reading", default=False)
_impatient: ContextVar[bool] = ContextVar("impatient", default=False)


def locked(rows: _Rows) -> _Rows:
    """These rows, which are locked in order of id when they are read.

    A plain FOR UPDATE would also block another transaction that only stores a reference to one of
    the rows, such as a satellite that issues a ticket for a locked event.
    """
    return rows.select_for_update(no_key=True, of=["self"]).order_by("pk")


def lock_rows(rows: QuerySet[Any]) -> None:
    if connection.features.has_select_for_update:
        list(locked(rows).values_list("pk"))


def lock_seasons() -> None:
    """Locks every season, because a change can move a night from one season into any other."""
    lock_rows(Season.objects.all())


def lock_events_and_seasons() -> None:
    """Locks every event and season, for a change to a person or the venue that can reach any."""
    lock_rows(Tournament.objects.all())
    lock_seasons()
    # Otherwise a series could be making a night that this change does not see.
    lock_rows(Series.objects.all())


def lock_tables_and_tickets() -> None:
    """Tables and tickets pass between events. They share a lock, as either may be needed first."""
    if connection.vendor == "postgresql":
        with connection.cursor() as cursor:
            cursor.execute("SELECT pg_advisory_xact_lock(%s)", [_TABLES_AND_TICKETS])


@contextmanager
def without_waiting() -> Iterator[None]:
    """During a GET, a write in this block raises OperationalError instead of waiting for a lock."""
    if _impatient.get() or not only_reading.get():
        yield
        return
    if connection.vendor == "sqlite":
        usual_ms = connection.settings_dict["OPTIONS"]["timeout"] * 1000
        begin, end = "PRAGMA busy_timeout=0", f"PRAGMA busy_timeout={usual_ms}"
    else:
        begin, end = "SET lock_timeout=1", "RESET lock_timeout"
    with connection.cursor() as cursor:
        cursor.execute(begin)
    token = _impatient.set(True)
    try:
        yield
    finally:
        _impatient.reset(token)
        with connection.cursor() as cursor:
            cursor.execute(end)


@contextmanager
def willing_to_wait() -> Iterator[None]:
    """For a download that is kept, where no later request could make up for a write left out."""
    token = only_reading.set(False)
    try:
        yield
    finally:
        only_reading.reset(token)
