"""A request that only reads never waits for a lock, even when it has something to store."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from django.db import connection

# Set by the middleware for the length of a GET.
only_reading: ContextVar[bool] = ContextVar("only_reading", default=False)
_impatient: ContextVar[bool] = ContextVar("impatient", default=False)


@contextmanager
def without_waiting() -> Iterator[None]:
    """In a read, a write inside this raises OperationalError at once if its lock is taken."""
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
