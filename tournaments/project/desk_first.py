"""The order in which the server takes requests: the desks before the room's phones and TVs."""

import re
import time
from dataclasses import dataclass
from typing import Any

from waitress.task import ThreadedTaskDispatcher

# Python runs one thread at a time, so more would only take turns away from the desks.
LANE_THREADS = 2

# Of every listener: the laptop's desk and the room's phones come in by different ones.
_desks: list[ThreadedTaskDispatcher] = []


def _a_desk_is_at_work() -> bool:
    return any(one.active_count or one.queue for one in _desks)


@dataclass(frozen=True)
class _GivingWay:
    channel: Any
    until: float

    def service(self) -> None:
        while _a_desk_is_at_work() and time.monotonic() < self.until:
            time.sleep(0.01)
        self.channel.service()

    def cancel(self) -> None:
        self.channel.cancel()


class Lane(ThreadedTaskDispatcher):
    """Its requests give way to a desk until `seconds` after they arrive, so none is starved."""

    def __init__(self, paths: str, seconds: float) -> None:
        super().__init__()
        self.paths, self.seconds = re.compile(paths), seconds
        self.set_thread_count(LANE_THREADS)


class DeskFirst:
    """Takes the place of waitress's one queue, in which a desk would stand behind the room."""

    def __init__(self, desks: ThreadedTaskDispatcher) -> None:
        self.desks = desks
        _desks.append(desks)
        self.phones = Lane(r"/t/[\w-]+/(?!tv/)(\w+/)?", 0.25)
        # A pause must still reach a TV within a second.
        self.tvs = Lane(r"/tv/\d+/state/", 0.15)

    def add_task(self, channel: Any) -> None:
        request = channel.requests[0]
        for lane in (self.phones, self.tvs):
            if not request.error and lane.paths.fullmatch(request.path):
                task: Any = _GivingWay(channel, time.monotonic() + lane.seconds)
                return lane.add_task(task)
        return self.desks.add_task(channel)

    def shutdown(self) -> None:
        _desks[:] = [one for one in _desks if one is not self.desks]
        for queue in (self.desks, self.phones, self.tvs):
            queue.shutdown()
