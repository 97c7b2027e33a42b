"""Does the desk slow down at a festival?

Builds two SQLite databases, a club night and a festival, and times the console's own requests
against each in turn, through the whole middleware stack and with every commit synced to disk.
Both play a mixed game, with optional bounties, ticket prizes and players who sit out a penalty.

    python -m benchmarks.festival [--rounds 30]
"""

import argparse
import time
from collections import defaultdict
from dataclasses import asdict, dataclass
from itertools import product
from pathlib import Path
from random import Random
from statistics import median
from typing import Any

from benchmarks.scratch import scratch_installation

MOST_SLOWDOWN = 2
PENALTIES, TICKET_PLACES = 3, 3
HTMX = {"HX-Request": "true"}
SYLLABLES = [a + b for a, b in product("bdfgklmnprstvz", ["a", "e", "i", "o", "u", "an", "or"])]


@dataclass(frozen=True)
class Size:
    entries: int
    paid: int
    known_players: int


# The club night starts under 100 entries because the rounds add to it.
CLUB, FESTIVAL = Size(85, 15, 500), Size(10_000, 1_500, 50_000)


def out_of(entries: int) -> int:
    """A fifth, and one more. A stud table seats eight, and a fifth alone would fill every table.

    Each registration would then open a table, and that console alone would propose breaking it.
    """
    return entries // 5 + 1


class Desk:
    """One database, with an event in play of which a fifth is out."""

    is_plain = False  # True for no-limit hold'em, with no bounties, tickets or penalties

    def __init__(self, path: Path, size: Size) -> None:
        from django.contrib.auth.models import User
        from django.core.management import call_command
        from django.test import Client

        self.path, self.rng = path, Random(1)
        self.take_over()
        call_command("migrate", verbosity=0)
        self.event, self.spare, self.playing = self._fill(size)
        if not self.is_plain:
            self.give_penalties()
        self.client = Client(headers={"Host": "localhost"})
        self.client.force_login(User.objects.create_superuser("director"))
        self.url = self.event.get_absolute_url()

    def take_over(self) -> None:
        from django.db import connection

        connection.close()
        connection.settings_dict["NAME"] = self.path

    def _event(self, size: Size) -> tuple[Any, list[Any]]:
        """With no entries yet, and the players that the venue knows."""
        from tournaments.models import Player
        from tournaments.services.events import event_setup

        def word() -> str:
            return "".join(self.rng.choices(SYLLABLES, k=3)).title()

        players = [Player(name=f"{word()} {word()}") for _ in range(size.known_players)]
        for player in players:
            player.refold()
        Player.objects.bulk_create(players)
        event = event_setup.create_event(
            None,
            name="Sample Festival",
            buy_in=550_00,
            fixed_fee=50_00,
            starting_stack=30_000,
            paid_places=size.paid,
            **self.features(),
        )
        return event, players

    def features(self) -> dict[str, Any]:
        from tournaments.services.events import event_setup

        if self.is_plain:
            return {"preset": "standard", "seats_per_table": 9}
        final = event_setup.create_event(
            None, name="Sample Final", buy_in=1_100_00, starting_stack=30_000
        )
        return {
            "game": "H.O.R.S.E.",
            "hands_per_game": 8,
            "bounty": 100_00,
            "bounty_optional": True,
            "bounty_for_anyone": True,
            "progressive": True,
            "ticket_for": final,
            "ticket_places": TICKET_PLACES,
            "pay_every_bag": True,
            "surrendered_bag_prize": 1_000_00,
        }

    def sell(self, event: Any, entries: list[Any]) -> None:
        """Every other player leaves the bounty out."""
        from tournaments.models import Purchase

        sales = [asdict(event.entry_split_with(bounty)) for bounty in (0, event.bounty)]
        Purchase.objects.bulk_create(
            Purchase(
                tournament=event,
                flight_id=entry.flight_id,
                entry=entry,
                number=entry.number,
                kind="entry",
                chips=event.starting_stack,
                **sales[entry.number % 2],
            )
            for entry in entries
        )

    def give_penalties(self) -> None:
        """Players are put out from the end of the list, so these stay in."""
        from tournaments.services.play import penalties

        for entry in self.playing[:PENALTIES]:
            penalties.give_penalty(None, entry, "rounds")

    def _fill(self, size: Size) -> tuple[Any, list[Any], list[Any]]:
        from tournaments.models import Entry
        from tournaments.services.events import lifecycle

        event, players = self._event(size)
        (flight,) = event.flight_list
        where = {"tournament": event, "flight": flight}
        entries = Entry.objects.bulk_create(
            Entry(**where, playing_in=flight, player=player, number=number)
            for number, player in enumerate(players[: size.entries], 1)
        )
        self.sell(event, entries)
        gone = out_of(size.entries)
        out, playing = entries[:gone], entries[gone:]
        self.put_out(event, out, playing)
        lifecycle.start(None, event)
        self.rng.shuffle(playing)
        return event, players[size.entries :], playing

    def put_out(self, event: Any, out: list[Any], winners: list[Any]) -> None:
        from tournaments.models import Elimination, Entry, Hand, Knockout

        gone = event.entries.filter(pk__in=[entry.pk for entry in out])
        gone.update(status=Entry.Status.OUT, table=None, seat=None)
        first = max(event.hands.values_list("order", flat=True), default=0) + 1
        hands = Hand.objects.bulk_create(
            Hand(tournament=event, flight_id=entry.playing_in_id, order=order)
            for order, entry in enumerate(out, first)
        )
        eliminations = Elimination.objects.bulk_create(
            Elimination(tournament=event, hand=hand, entry=entry)
            for hand, entry in zip(hands, out, strict=True)
        )
        if event.bounty:
            Knockout.objects.bulk_create(
                Knockout(elimination=one, by=self.rng.choice(winners)) for one in eliminations
            )

    def post(self, route: str, **fields: Any) -> Any:
        key = {"idempotency_key": str(self.rng.random())}
        return self.client.post(f"{self.url}{route}/", fields | key, headers=HTMX)

    def register(self) -> Any:
        return self.post("register", player=self.spare.pop().pk)

    def eliminate(self) -> Any:
        out = self.playing.pop().pk
        by = {f"by-{out}": self.rng.choice(self.playing).pk} if self.event.bounty else {}
        return self.post("eliminate", out=out, **by)

    def search(self) -> Any:
        """A whole surname: the worst case, since no early stop cuts the pass short."""
        surname = self.rng.choice(self.playing).player.name.split()[1]
        return self.client.get(f"{self.url}find/", {"q": surname}, headers=HTMX)

    def console(self) -> Any:
        return self.client.get(self.url)


def measure(
    desks: list[Desk], jobs: list[str], rounds: int, stage: str, *, spare_queries: int = 0
) -> bool:
    from django.db import connection

    seconds, queries = defaultdict(list), defaultdict(list)
    run: list[str] = []

    def count(execute: Any, sql: str, *rest: Any) -> Any:
        run.append(sql)
        return execute(sql, *rest)

    for _, desk in product(range(rounds), desks):
        desk.take_over()
        desk.console()  # The server keeps its connections, and so their page caches, warm.
        desk.search()
        for job in jobs:
            run.clear()
            with connection.execute_wrapper(count):
                began = time.perf_counter()
                response = getattr(desk, job)()
                seconds[job, desk].append(time.perf_counter() - began)
            if response.status_code >= 400 or "sign-in" in response.get("Location", ""):
                raise SystemExit(f"{job} failed with {response.status_code}: {response.text}")
            queries[job, desk].append(len(run))
    held = True
    for job in jobs:
        club, festival = (median(seconds[job, desk]) * 1000 for desk in desks)
        few, many = (median(queries[job, desk]) for desk in desks)
        holds = festival <= MOST_SLOWDOWN * club and many <= few + spare_queries
        held &= holds
        print(
            f"{job + ', ' + stage:<32}{club:7.1f} ms{festival:8.1f} ms{festival / club:6.2f}x"
            f"{few:6.0f}{many:4.0f}  {'holds' if holds else 'MISSED'}"
        )
    return held


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=30, choices=range(1, 31), metavar="1..30")
    rounds = parser.parse_args().rounds
    with scratch_installation() as home:
        desks = [Desk(Path(home, f"{size.entries}.sqlite3"), size) for size in (CLUB, FESTIVAL)]
        title = f"Median of {rounds}"
        print(f"{title:<32}{'club':>10}{'festival':>11}{'ratio':>7}{'queries':>10}")
        held = measure(desks, ["register", "eliminate", "search", "console"], rounds, "open")
        for desk in desks:
            desk.take_over()
            desk.post("close-registration")
        held &= measure(desks, ["eliminate", "search", "console"], rounds, "registration closed")
    raise SystemExit(not held)


if __name__ == "__main__":
    main()
