"""A request that only reads never waits for a lock, even when it has something to store."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from django.db import connection

# Set by the middleware for the length of a GET.
only_reading: ContextVar[bool] = ContextVar("only_reading", default=False)


@contextmanager
def without_waiting() -> Iterator[None]:
    """A write inside this raises OperationalError at once if another holds its lock."""
    if connection.vendor == "sqlite":
        usual_ms = connection.settings_dict["OPTIONS"]["timeout"] * 1000
        begin, end = "PRAGMA busy_timeout=0", f"PRAGMA busy_timeout={usual_ms}"
    else:
        begin, end = "SET lock_timeout=1", "RESET lock_timeout"
    with connection.cursor() as cursor:
        cursor.execute(begin)
    try:
        yield
    finally:
        with connection.cursor() as cursor:
            cursor.execute(end)
