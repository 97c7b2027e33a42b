"""How long one request for thousands of players holds the database, against a plain import."""

import argparse
import gc
import time
from collections import defaultdict
from collections.abc import Callable
from functools import partial

from benchmarks.scratch import scratch_installation
from tournaments.files.reading import read_file

ALLOWED_RATIO = 2
PLAIN = "import, before the start"
REGULARS = 18  # who are playing when a list comes late


def one_round(count: int, measure: Callable[[str, Callable[[], object]], None]) -> None:
    """Each case starts from an empty database, and is rolled back."""
    from django.db import transaction

    from tournaments.services import undo
    from tournaments.services.entries import purchases, registration
    from tournaments.services.events import event_setup, lifecycle
    from tournaments.services.imports import file_import

    names = "".join(f"Sample Player{n},p{n}@example.org\n" for n in range(count))
    reading = read_file("players", f"Name,Email\n{names}".encode()).checked()
    for case, started, capacity in (
        ("before the start", False, None),
        ("started", True, None),
        ("capped", False, count // 2),
        ("started and capped", True, count // 2),
    ):
        with transaction.atomic():
            event = event_setup.create_event(
                None,
                name="Sample",
                buy_in=10_000,
                starting_stack=10_000,
                addon_price=5_000,
                addon_chips=10_000,
                capacity=capacity,
            )
            for number in range(REGULARS):
                registration.register_new(None, event, name=f"Sample Regular{number}")
            if started:
                lifecycle.start(None, event)
            measure(f"import, {case}", partial(file_import.run_import, None, reading, event))
            listed = event.history.filter(kind="register").latest("pk")
            entries = list(event.entries.values_list("pk", flat=True))[REGULARS:]
            assert len(entries) == count
            if case == "started":
                sell = partial(purchases.sell_to_many, None, event, entries, "addon")
                measure("sell to all", sell)
                measure("undo that sale", partial(undo.undo, None, event.history.get(kind="sell")))
            measure(f"undo import, {case}", partial(undo.undo, None, listed))
            assert event.purchases.filter(void=None).count() == REGULARS
            transaction.set_rollback(True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--players", type=int, default=2_000)
    parser.add_argument("--rounds", type=int, default=3)
    given = parser.parse_args()
    seconds: dict[str, list[float]] = defaultdict(list)

    def measure(name: str, job: Callable[[], object]) -> None:
        gc.collect()
        start = time.process_time()
        job()
        seconds[name].append(time.process_time() - start)

    with scratch_installation():
        for _ in range(given.rounds):
            one_round(given.players, measure)
    ratios = {name: min(times) / min(seconds[PLAIN]) for name, times in seconds.items()}
    print(f"{f'{given.players:,} players':<34}{'CPU s':>8}{'x':>7}")
    for name, ratio in ratios.items():
        print(f"{name:<34}{min(seconds[name]):>8.2f}{ratio:>7.1f}")
    print(f"Worst ratio {max(ratios.values()):.1f}; at most {ALLOWED_RATIO} is allowed.")
    raise SystemExit(max(ratios.values()) > ALLOWED_RATIO)


if __name__ == "__main__":
    main()
