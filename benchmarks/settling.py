"""Settling up a night of 100 players and one of 1,000: the page, recording it all, and the undo.

python -m benchmarks.settling
"""

import random
import sys
import time
from typing import Any

from benchmarks.scratch import scratch_installation

MOST_GROWTH = 12
RUNS = 5


def finished_night(players: int) -> Any:
    """Everyone owes their entry, and half owe an add-on. Progressive bounties make odd balances."""
    from tests.factories import enter, make_event
    from tournaments.services.entries import purchases, registration_window
    from tournaments.services.events import lifecycle
    from tournaments.services.play.eliminations import Out, eliminate

    event = make_event(buy_in=55, fixed_fee=5, bounty=10, progressive=True, addon_price=20)
    ids = [entry.pk for entry in enter(event, players, "owed")]
    lifecycle.start(None, event)
    purchases.sell_to_many(None, event, ids[::2], "addon", "owed")
    registration_window.close_registration(None, event)
    rng = random.Random(1)
    rng.shuffle(ids)
    while len(ids) > 1:
        eliminate(None, event, [Out(ids.pop(), by=[rng.choice(ids)])])
    return event


def one_run(client: Any, event: Any) -> dict[str, float]:
    """The CPU seconds of each step. The run is rolled back, so each starts with nothing planned."""
    from django.db import transaction
    from django.urls import reverse

    from tournaments.rules import transfers
    from tournaments.services.cash.report import report_of
    from tournaments.services.cash.settling import plan_of

    def seconds(send: Any, route: str, *args: int, **posted: str) -> float:
        transfers._zero_sum_groups.cache_clear()
        began = time.process_time()
        answer = send(reverse(route, args=[event.pk, *args]), posted)
        assert answer.status_code < 300, answer.content
        return time.process_time() - began

    with transaction.atomic():
        shown = plan_of(event).fingerprint
        times = {"Page": seconds(client.get, "settle-up")}
        times["Record all"] = seconds(client.post, "record-transfers", shown=shown, transfer="all")
        report = report_of(event)
        assert (report.difference, report.unsettled, report.debts) == (0, [], [])
        times["Undo"] = seconds(client.post, "undo", event.history.first().pk)
        transaction.set_rollback(True)
    return times


def main() -> bool:
    from django.test import Client

    from tests.factories import make_user
    from tournaments.services.cash.settling import plan_of

    client = Client(headers={"Host": "localhost", "HX-Request": "true"})
    client.force_login(make_user("Director"))
    small, large = finished_night(100), finished_night(1_000)
    for event in (small, large):
        plan = plan_of(event)
        parties = {party for one in plan.transfers for party in one[:2]}
        print(f"{len(plan.transfers):,} transfers among {len(parties):,} parties")
    runs = [(one_run(client, small), one_run(client, large)) for _ in range(RUNS)]
    growth = []
    for step in runs[0][0]:
        less, more = (min(run[size][step] for run in runs) for size in (0, 1))
        growth.append(more / less)
        print(f"{step}: {less * 1000:.0f} ms and {more * 1000:.0f} ms, {more / less:.1f} times")
    return max(growth) <= MOST_GROWTH


if __name__ == "__main__":
    with scratch_installation():
        sys.exit(not main())
