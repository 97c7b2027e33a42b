"""Reads a file in a child process, which is stopped if it takes too much memory or time.

A few kilobytes of workbook, zip or picture can unpack to gigabytes, and calamine ends the whole
process when memory runs out. A process of its own is the only place where that does no harm.
"""

import inspect
import os
import pickle
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from contextvars import ContextVar
from functools import wraps
from typing import IO, Any, ParamSpec, TypeVar

from tournaments.rules.errors import RuleError

P = ParamSpec("P")
T = TypeVar("T")

# Both leave room, under the 250 MB and 10 s that the manual states, to hand the result over.
MAX_MEMORY = 230 * 1024 * 1024
MAX_SECONDS = 9.0  # of processor time, so that a busy computer refuses nothing more
SMALL_BYTES = 1024 * 1024  # this much text is safe to read in the server itself

_CHILDREN = threading.Semaphore(2)  # further readers wait, so that their memory cannot add up
_trying_small = ContextVar("trying_small", default=False)
_in_child = False


class OverCapError(RuleError):
    pass


class NotSmallError(Exception):
    """Its one argument is the number of files, each of which has its own allowance of time."""


def capped(reader: Callable[P, T]) -> Callable[P, T]:
    """Runs `reader` here, and starts it again in a child process if it calls `needs_the_cap`.

    A child takes longer to start than most files take to read. The reader must change nothing,
    and its arguments and result must be picklable, apart from a callback named `progress`.
    """

    @wraps(reader)
    def read(*args: P.args, **kwargs: P.kwargs) -> T:
        if _in_child or _trying_small.get():
            return reader(*args, **kwargs)
        start, token = time.monotonic(), _trying_small.set(True)
        try:
            return reader(*args, **kwargs)
        except NotSmallError as error:
            seconds = MAX_SECONDS * error.args[0] - (time.monotonic() - start)
        finally:
            _trying_small.reset(token)
        return _run(read, inspect.signature(reader).bind(*args, **kwargs).arguments, seconds)

    return read


def needs_the_cap(files: int = 1) -> None:
    """Tells a `capped` reader that its input is not small. Anywhere else it does nothing."""
    if _trying_small.get():
        raise NotSmallError(files)


def in_a_child(function: Callable[..., T], **arguments: Any) -> T:
    """Calls a module's function under the cap, however small its input looks."""
    if _in_child:
        return function(**arguments)
    return _run(function, arguments, MAX_SECONDS)


def _run(function: Callable[..., T], arguments: dict[str, Any], seconds: float) -> T:
    # Imported here because the child, which must start quickly, has no use for it.
    import subprocess

    progress = arguments.pop("progress", None)
    job = (function, arguments, bool(progress), _trying_small.get())
    command = [sys.executable, "-P", "-c", f"from {__name__} import _work; _work()"]
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)}
    if not _trying_small.get():
        # Python can then reuse the memory that calamine has freed: 50 MB in the longest list.
        environment["PYTHONMALLOC"] = "malloc"
    pipes: dict[str, Any] = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    answer = b""
    with (
        _CHILDREN,
        subprocess.Popen(command, env=environment, stderr=subprocess.DEVNULL, **pipes) as child,
    ):
        assert child.stdin
        assert child.stdout
        # The child names its own process: on Windows, `child` is only the launcher of a venv.
        watch = _Watch(pickle.load(child.stdout), seconds)
        watch.start()
        try:
            # The pipes break when the child is stopped, or runs out of memory.
            with suppress(OSError), child.stdin:
                pickle.dump(job, child.stdin)
            answer = _listen(child.stdout, progress)
        finally:
            watch.end()
    if not answer:
        raise _over_cap(watch.out_of_time)
    # Unpacked only now that the child's memory is free again.
    result, failure = pickle.loads(answer)
    if failure:
        kind, args, attributes = failure
        error = kind.__new__(kind, *args)
        vars(error).update(attributes)
        raise error
    return result


def _listen(pipe: IO[bytes], progress: Any) -> bytes:
    """Passes on reports of progress, which are tuples, until the answer comes."""
    while True:
        try:
            message = pickle.load(pipe)
        except (EOFError, pickle.UnpicklingError):
            return b""
        if isinstance(message, bytes):
            return message
        progress(*message)


def _over_cap(out_of_time: bool) -> OverCapError:
    if out_of_time:
        cause = "The file takes more than 10 seconds to read. Split it into parts."
    else:
        cause = (
            "The file takes more than 250 MB of memory to read. Delete any stray cell far from "
            "the table and any very long text, or split it into parts."
        )
    return OverCapError("invalid", cause, "file")


class _Watch(threading.Thread):
    """Stops the child at the cap. Unlike `setrlimit`, this works on Windows and macOS too."""

    def __init__(self, pid: int, seconds: float) -> None:
        import psutil

        super().__init__(daemon=True)
        self.child, self.seconds = psutil.Process(pid), seconds
        self.out_of_time = False
        self.ended = threading.Event()

    def run(self) -> None:
        import psutil

        with suppress(psutil.Error):  # the child has ended by itself
            while not self.ended.wait(0.005):
                used = self.child.cpu_times()
                self.out_of_time = used.user + used.system > self.seconds
                if self.out_of_time or self.child.memory_info().rss > MAX_MEMORY:
                    break
            self.child.kill()

    def end(self) -> None:
        self.ended.set()
        self.join()


def _work() -> None:
    """All that the child does."""
    global _in_child
    _in_child = True
    pipe, sys.stdout = sys.stdout.buffer, sys.stderr
    if sys.platform == "linux":
        import resource

        # Here the system can refuse memory outright, with no wait for the next look at it.
        with suppress(ValueError):  # a lower limit is set already
            resource.setrlimit(resource.RLIMIT_DATA, (MAX_MEMORY, MAX_MEMORY))
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))  # a dump would hold people's addresses
    _send(pipe, os.getpid())
    _send(pipe, pickle.dumps(_answer(pipe)))


def _answer(pipe: IO[bytes]) -> tuple[Any, Any]:
    try:
        function, arguments, reports, trying_small = pickle.load(sys.stdin.buffer)
        _trying_small.set(trying_small)
        if reports:
            arguments["progress"] = lambda *figures: _send(pipe, figures)
        return function(**arguments), None
    except MemoryError:
        raise  # the child ends without an answer, as it does when calamine runs out
    except Exception as error:
        if not isinstance(error, RuleError | NotSmallError):
            import traceback

            error.add_note(traceback.format_exc())
        # In parts, because pickle cannot rebuild an exception that has arguments of its own.
        return None, (type(error), error.args, vars(error))


def _send(pipe: IO[bytes], message: object) -> None:
    pipe.write(pickle.dumps(message))
    pipe.flush()
