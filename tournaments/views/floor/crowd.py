"""Answers the polls of a full room from memory, ahead of sessions, routing and the database."""

import re
import time
from collections.abc import Callable
from dataclasses import dataclass

from django.http import HttpRequest, HttpResponse

from tournaments.views.floor.screens import PollAnswer, Snapshot
from tournaments.views.floor.shelf import MAX_EVENTS

FRESH_SECONDS = 0.3
# While one poll goes on to the database, the rest take the last answer instead of a thread each.
WAITING_SECONDS = 2

_POLL = re.compile(r"/t/[\w-]+/state/")


@dataclass
class _Recent:
    snapshot: Snapshot
    good_until: float
    being_checked: bool = False


def answer_polls(
    get_response: Callable[[HttpRequest], HttpResponse],
) -> Callable[[HttpRequest], HttpResponse]:
    recent: dict[str, _Recent] = {}

    def middleware(request: HttpRequest) -> HttpResponse:
        path = request.path_info
        if request.method != "GET" or not _POLL.fullmatch(path):
            return get_response(request)
        request.get_host()  # refuses a host that is not allowed, as the usual route does
        if last := recent.get(path):
            if time.monotonic() < last.good_until + last.being_checked * WAITING_SECONDS:
                # With no Content-Length, waitress hangs up after answering. That is wanted: it
                # looks at every open connection on each turn, and a phone's would sit idle.
                return PollAnswer(request, last.snapshot)
            last.being_checked = True
        response = get_response(request)
        recent.pop(path, None)
        if isinstance(response, PollAnswer):
            if len(recent) >= MAX_EVENTS:
                recent.clear()
            recent[path] = _Recent(response.snapshot, time.monotonic() + FRESH_SECONDS)
        return response

    return middleware
