"""How far each running import has come."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from uuid import UUID

from django.http import HttpRequest, HttpResponse, JsonResponse

from tournaments.services.core.roles import Duty
from tournaments.web.core.access import needs

# In memory, as an import's own transaction hides whatever it writes. A poll that reaches another
# server process gets nothing, and the bar stays where it was.
_running: dict[UUID, dict[str, str | int]] = {}


@contextmanager
def reporting(token: UUID) -> Iterator[Callable[[str, int, int], None]]:
    def report(step: str, done: int, total: int) -> None:
        _running[token] = {"step": step, "done": done, "total": total}

    try:
        yield report
    finally:
        _running.pop(token, None)


@needs(Duty.DESK)
def progress(request: HttpRequest, token: UUID) -> HttpResponse:
    return JsonResponse(_running.get(token, {}), headers={"Cache-Control": "no-store"})
