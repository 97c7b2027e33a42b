"""Reads rows for many events in one query, through code that is written for one event.

A query is written once, for a list of events, and declared with `@for_each`. It is called with one
event and gives that event's rows. Inside `reading_together(events)` its first call reads the rows
of them all, and later calls ask the database nothing. Seasons can be read in the same way.
"""

import gc
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from functools import wraps
from typing import Any, TypeVar

from django.db.models import Model

T = TypeVar("T")


@dataclass
class _Batch:
    owners: list[Any]
    members: set[Model]
    answers: dict[object, Any] = field(default_factory=dict)


_batch: ContextVar[_Batch | None] = ContextVar("batch", default=None)


@contextmanager
def reading_together(owners: Iterable[Model]) -> Iterator[None]:
    """Write nothing inside this block: what it has read is not read again."""
    listed = list(owners)
    token = _batch.set(_Batch(listed, set(listed)))
    # Python would otherwise search the growing heap of rows for garbage again and again, which
    # took a third of the time of a year's takings. Rows are still freed when the block ends.
    was_collecting = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        _batch.reset(token)
        if was_collecting:
            gc.enable()


def for_each(
    query: Callable[[list[Any]], Iterable[Sequence[Any]]],
) -> Callable[[Model], list[Any]]:
    """Each row of `query` starts with its owner's id, which is left out of the answer."""

    @wraps(query)
    def rows_of(owner: Model) -> list[Any]:
        batch = _batch.get()
        if batch is None or owner not in batch.members:
            return [row[1:] for row in query([owner])]
        if query not in batch.answers:
            by_owner = defaultdict(list)
            for row in query(batch.owners):
                by_owner[row[0]].append(row[1:])
            batch.answers[query] = by_owner
        return batch.answers[query][owner.pk]

    return rows_of


def total(rows: Iterable[Sequence[Any]]) -> int:
    """The sum of rows that hold one number each. PostgreSQL gives its sums as decimals."""
    return sum(int(number) for (number,) in rows)


def once(read: Callable[[], T]) -> T:
    """Calls `read` once for a whole `reading_together` block, and reuses its answer."""
    batch = _batch.get()
    if batch is None:
        return read()
    if read not in batch.answers:
        batch.answers[read] = read()
    return batch.answers[read]
