"""What the dearest request that a stranger can send the planner costs, against an ordinary plan."""

import time
import tracemalloc
from collections.abc import Callable
from functools import partial
from typing import Any

from benchmarks.scratch import scratch_installation

ALLOWED_RATIO = 10
ROUNDS = 5
ORDINARY = {"entrants": "120", "buy_in": "100", "paid": "15%", "field_sizes": "50 200"}
WEIGHTED = {"entrants": "100000", "buy_in": "100", "curve": "weights"}
LARGEST = {"entrants": "100000", "buy_in": "100", "paid": "20000"}
CASES = {
    "ordinary": ORDINARY,
    "20,000 places": LARGEST,
    "20,000 places, pinned": LARGEST | {"first_prize": "900000", "last_prize": "150"},
    "100 weights": WEIGHTED | {"weights": " ".join(map(str, range(100, 0, -1)))},
    "12 tables": ORDINARY | {"field_sizes": " ".join(map(str, range(2_600, 2_612)))},
    "12 huge tables": ORDINARY | {"field_sizes": " ".join(map(str, range(99_000, 99_012)))},
    "a range of weights": WEIGHTED | {"weights": "1-20000: 1"},
    "a list of 300,000": WEIGHTED | {"weights": "1 " * 300_000},
}


def cost(send: Callable[[], Any]) -> tuple[float, int, int]:
    """The best CPU time, the peak memory and the status."""
    from django.core.cache import cache

    from tournaments.rules.payouts.curves import named_curve

    times = []
    for traced in [False] * ROUNDS + [True]:
        cache.clear()  # The rate limits.
        named_curve.cache_clear()
        if traced:
            tracemalloc.start()
        start = time.process_time()
        status = send().status_code
        times.append(time.process_time() - start)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return min(times), peak, status


def main() -> None:
    worst = 0.0
    with scratch_installation():
        from django.test import Client

        client = Client(headers={"Host": "localhost"})

        def ask_api(plan: dict[str, str]) -> Any:
            lists = {
                name: plan[name].split() for name in ("weights", "field_sizes") if name in plan
            }
            given = {name: value for name, value in plan.items() if name != "curve"}
            return client.post("/api/v1/planner/", given | lists, "application/json")

        ways = {
            "page": partial(client.get, "/planner/"),
            "PDF": partial(client.get, "/planner/plan.pdf"),
            "grid PDF": partial(client.get, "/planner/comparison.pdf"),
            "API": ask_api,
        }
        print(f"{'':<34}{'status':>7}{'CPU ms':>8}{'x':>6}{'peak MB':>9}")
        for way, send in ways.items():
            costs = {name: cost(partial(send, plan)) for name, plan in CASES.items()}
            for name, (seconds, peak, status) in costs.items():
                ratio = seconds / costs["ordinary"][0]
                worst = max(worst, ratio)
                label = f"{way}, {name}"
                print(f"{label:<34}{status:>7}{seconds * 1e3:>8.1f}{ratio:>6.1f}{peak / 1e6:>9.1f}")
    print(f"Worst ratio {worst:.1f}; at most {ALLOWED_RATIO} is allowed.")
    raise SystemExit(worst > ALLOWED_RATIO)


if __name__ == "__main__":
    main()
