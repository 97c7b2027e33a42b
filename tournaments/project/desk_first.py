"""The order in which the server takes requests: the desks and TVs before the players' phones."""

import re
import time
from dataclasses import dataclass
from typing import Any

from waitress.task import ThreadedTaskDispatcher

# Python runs one thread at a time, so more would only take turns away from the desks.
PHONE_THREADS = 2
# Counted from a request's arrival, so desks that never rest delay the phones but starve none.
GIVE_WAY_SECONDS = 0.25

_PLAYERS_PAGE = re.compile(r"/t/[\w-]+/(?!tv/)(\w+/)?")


@dataclass(frozen=True)
class _GivingWay:
    channel: Any
    desks: ThreadedTaskDispatcher
    until: float

    def service(self) -> None:
        while (self.desks.active_count or self.desks.queue) and time.monotonic() < self.until:
            time.sleep(0.01)
        self.channel.service()

    def cancel(self) -> None:
        self.channel.cancel()


class DeskFirst:
    """Takes the place of waitress's one queue, in which a desk would stand behind the room."""

    def __init__(self, desks: ThreadedTaskDispatcher) -> None:
        self.desks, self.phones = desks, ThreadedTaskDispatcher()
        self.phones.set_thread_count(PHONE_THREADS)

    def add_task(self, channel: Any) -> None:
        request = channel.requests[0]
        if not request.error and _PLAYERS_PAGE.fullmatch(request.path):
            task: Any = _GivingWay(channel, self.desks, time.monotonic() + GIVE_WAY_SECONDS)
            self.phones.add_task(task)
        else:
            self.desks.add_task(channel)

    def shutdown(self) -> None:
        self.desks.shutdown()
        self.phones.shutdown()
