"""What one request or command cost."""

from dataclasses import dataclass
from typing import Any

_FULL_BATCH = 100  # values in one statement, or rows in one executemany


@dataclass
class Cost:
    seconds: float  # of processor time
    queries: int
    size: int  # bytes of the answer
    memory: int  # bytes at the peak
    scene: str = ""
    reached_from: str = ""  # the route whose page led to it
    path: str = ""
    public: bool = False


class QueryCounter:
    """For `execute_wrapper`. Django splits a long list of rows into batches, which count once."""

    def __init__(self) -> None:
        self.queries: list[str] = []
        self.was_full = False

    def __call__(self, execute: Any, sql: str, values: Any, many: bool, context: Any) -> Any:
        if not (self.was_full and sql[:40] == self.queries[-1][:40]):
            self.queries.append(sql)
        self.was_full = len(values or ()) >= _FULL_BATCH
        return execute(sql, values, many, context)
