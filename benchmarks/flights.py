"""Do flights slow the desk down?

Times the console's own requests as `benchmarks.festival` does, for a club night and for 10,000
entries over four flights, of which three have bagged. Then it draws Day 2, and plays on there.
Every bag is paid, and some players bag twice and win a prize for the bag that they surrender.

    python -m benchmarks.flights [--rounds 30]
"""

import argparse
import time
from decimal import Decimal
from itertools import pairwise
from pathlib import Path
from statistics import median
from typing import Any

from benchmarks.festival import CLUB, FESTIVAL, Desk, Size, measure, out_of
from benchmarks.scratch import scratch_installation

MOST_REGISTRATIONS = 20
# Day 2 also reads what Day 1 left, whatever its size.
DAY_TWO_QUERIES = 5
FLIGHTS, BAGS_EACH, SECOND_BAGS = 4, 375, 25


class BaggingDesk(Desk):
    tables: list[tuple[int, dict[str, Any]]]

    def bag_a_table(self) -> Any:
        table, counts = self.tables.pop()
        key = {"idempotency_key": str(self.rng.random())}
        return self.client.post(f"{self.url}flights/bags/?table={table}", counts | key)

    def list_tables(self) -> None:
        """Six stacks from each, so that both desks bag as many."""
        tables: dict[int, list[int]] = {}
        for pk, table in self.event.current_flight.participants.active().values_list("pk", "table"):
            tables.setdefault(table, []).append(pk)
        self.tables = [
            (table, {f"bag-{pk}": 30_000 for pk in ids[:6]})
            for table, ids in tables.items()
            if len(ids) >= 6
        ]


class FlightsDesk(BaggingDesk):
    def _fill(self, size: Size) -> tuple[Any, list[Any], list[Any]]:
        from tournaments.models import Entry
        from tournaments.services.events import lifecycle
        from tournaments.services.flights import flight_setup

        event, players = self._event(size)
        each = size.entries // FLIGHTS
        # The last entries of each flight bag, so these players bag in Day 1A and in Day 1B.
        players[2 * each - SECOND_BAGS : 2 * each] = players[each - SECOND_BAGS : each]
        for index, letter in enumerate("ABCD"):
            flight = flight_setup.add_flight(
                None, event, name=f"Day 1{letter}", advance_percent=Decimal(15)
            )
            where = {"tournament": event, "flight": flight}
            entries = Entry.objects.bulk_create(
                Entry(**where, playing_in=flight, player=players[number - 1], number=number)
                for number in range(index * each + 1, (index + 1) * each + 1)
            )
            self.sell(event, entries)
            gone = out_of(each) if letter == "D" else each - BAGS_EACH
            self.put_out(event, entries[:gone], entries[gone:])
            lifecycle.start(None, event, flight=flight)
            if letter != "D":
                self.bag_the_rest(flight)
        playing = entries[gone:]
        self.rng.shuffle(playing)
        return event, players[size.entries :], playing

    def bag_the_rest(self, flight: Any) -> None:
        from tournaments.services.flights import bagging, next_day
        from tournaments.services.payouts.figures import Figures

        left = list(flight.participants.active().values_list("pk", flat=True))
        # The bags must add up to the flight's chips, or the draw would stop to ask.
        chips = Figures(flight.tournament).chips_of(flight) - next_day.chips_bagged(flight)
        cuts = sorted(self.rng.sample(range(1, chips), len(left) - 1))
        stacks = zip(left, (to - start for start, to in pairwise([0, *cuts, chips])), strict=True)
        bagging.bag(None, flight.tournament, stacks, flight=flight)


def time_of(job: Any) -> float:
    began = time.perf_counter()
    if job().status_code >= 400:
        raise SystemExit(f"{job} was refused.")
    return time.perf_counter() - began


def draw_day_two(desk: FlightsDesk, registration: float) -> bool:
    """The whole request is timed, which is longer than it holds the event's lock."""
    from tournaments.services import undo
    from tournaments.services.core.change import confirmed

    flight = desk.event.current_flight
    still_in = list(flight.participants.active())
    to_bag = BAGS_EACH - flight.bags.count()
    desk.put_out(desk.event, still_in[to_bag:], still_in[:to_bag])
    desk.bag_the_rest(flight)
    times = []
    for again in (True, True, True, True, False):
        with confirmed():  # The made-up bags do not add up to the chips that were sold.
            times.append(time_of(lambda: desk.post("flights/next-day")))
        if again:
            undo.undo(None, desk.event.history.filter(kind="next_day", undone_at=None).first())
    desk.event.refresh_from_db()
    desk.url, desk.playing = desk.event.get_absolute_url(), list(desk.event.entries.active())
    desk.rng.shuffle(desk.playing)
    ratio = median(times) / registration
    print(
        f"Drawing Day 2 for {len(desk.playing):,}: {median(times) * 1000:.0f} ms, as long as "
        f"{ratio:.1f} registrations  {'holds' if ratio <= MOST_REGISTRATIONS else 'MISSED'}"
    )
    return ratio <= MOST_REGISTRATIONS


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=30, choices=range(1, 31), metavar="1..30")
    rounds = parser.parse_args().rounds
    with scratch_installation() as home:
        club = BaggingDesk(Path(home, "club.sqlite3"), CLUB)
        festival = FlightsDesk(Path(home, "flights.sqlite3"), FESTIVAL)
        desks: list[Any] = [club, festival]
        print(f"{'Median':<32}{'club':>10}{'flights':>11}{'ratio':>7}{'queries':>10}")
        held = measure(desks, ["register", "eliminate", "console"], rounds, "Day 1D")
        registration = median(time_of(festival.register) for _ in range(9))
        for desk in desks:
            desk.take_over()
            desk.list_tables()
            desk.bag_a_table()  # The first also stops the clock and closes registration.
        held &= measure(desks, ["bag_a_table"], min(rounds, len(club.tables)), "Day 1D")
        held &= draw_day_two(festival, registration)
        festival.post("start")
        festival.give_penalties()
        club = BaggingDesk(Path(home, "closed.sqlite3"), CLUB)
        club.post("close-registration")
        held &= measure(
            [club, festival],
            ["eliminate", "console"],
            rounds,
            "Day 2",
            spare_queries=DAY_TWO_QUERIES,
        )
    raise SystemExit(not held)


if __name__ == "__main__":
    main()
