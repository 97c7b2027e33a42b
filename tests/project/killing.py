"""Kills the server at random moments while three desks write, and checks the books each time."""

import random
import secrets
import time
from collections import Counter
from collections.abc import Generator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from http.client import HTTPException
from typing import Any

from tests.installation import Installation, Server, Visitor, wait_until

DESKS = 3
BUY_IN, ADDON = 100, 40
MOST_ACTIONS_IN_A_ROUND = 1_000
Action = tuple[str, str, dict[str, Any]]

# How many actions of each kind the database holds, counted in every table that the action writes.
TRACES = {
    "player": ["tournaments_player"],
    "entry": [
        "tournaments_entry",
        "tournaments_purchase WHERE kind IN ('entry', 'reentry')",
        "tournaments_auditline WHERE kind = 'register'",
    ],
    "addon": [
        "tournaments_purchase WHERE kind = 'addon'",
        "tournaments_auditline WHERE kind = 'sell'",
    ],
    "out": [
        "tournaments_elimination",
        "tournaments_hand",
        "tournaments_entry WHERE status = 'out'",
        "tournaments_auditline WHERE kind = 'eliminate'",
    ],
}


class Broken(Exception):
    pass


def evening(event: int) -> Generator[Action, Any, None]:
    """One player after another enters, adds on, goes out and re-enters."""
    while True:
        player = yield "player", "players/", {"name": f"Sample {secrets.token_hex(4)}"}
        enter = "entry", f"tournaments/{event}/entries/", {"player": player["id"]}
        entry = yield enter
        yield "addon", f"entries/{entry['id']}/addon/", {}
        yield "out", f"tournaments/{event}/eliminations/", {"out": [{"entry": entry["id"]}]}
        yield enter


class Desk:
    """Sends an unanswered action again under the same key, as a phone on bad Wi-Fi does."""

    def __init__(self, token: str, event: int) -> None:
        self.token, self.actions = token, evening(event)
        self.confirmed: Counter[str] = Counter()
        self.action, self.key = next(self.actions), secrets.token_hex()

    def work(self, server: Server, actions: int) -> None:
        program = Visitor(server, self.token)
        for _ in range(actions):
            kind, path, body = self.action
            try:
                answer = program.do(path, body, self.key)
            except (OSError, HTTPException):
                return
            self.confirmed[kind] += 1
            self.action, self.key = self.actions.send(answer), secrets.token_hex()


@dataclass
class Outcome:
    confirmed: Counter[str] = field(default_factory=Counter)
    stored_unanswered: int = 0


def stored(installation: Installation) -> Counter[str]:
    def count(rows: str) -> int:
        return installation.sql(f"SELECT count(*) FROM {rows}")[0][0]

    if not installation.database_url and installation.sql("PRAGMA integrity_check") != [("ok",)]:
        raise Broken("The database file is damaged.")
    found: Counter[str] = Counter()
    for kind, traces in TRACES.items():
        counts = {rows: count(rows) for rows in traces}
        if len(set(counts.values())) > 1:
            raise Broken(f"An action is half done: {counts}")
        found[kind] = counts[traces[0]]
    if found.total() != count("tournaments_idempotencykey"):
        raise Broken("An action and its key were not stored together.")
    return found


def check(installation: Installation, server: Server, desks: list[Desk], event: int) -> Outcome:
    """After a restart: first what survived, then the totals once each desk has tried again."""
    confirmed, found = sum((d.confirmed for d in desks), Counter[str]()), stored(installation)
    if confirmed - found:
        raise Broken(f"Confirmed actions were lost: {confirmed - found}")
    unanswered = (found - confirmed).total()
    for desk in desks:
        desk.work(server, 1)
    confirmed = sum((d.confirmed for d in desks), Counter[str]())
    if (found := stored(installation)) != confirmed:
        raise Broken(f"After the retries, {confirmed} are confirmed but {found} are stored.")
    gross = Visitor(server, desks[0].token).read(f"tournaments/{event}/pool/")["gross"]
    if gross != f"{confirmed['entry'] * BUY_IN + confirmed['addon'] * ADDON}.00":
        raise Broken(f"The gross is {gross} after {confirmed}.")
    return Outcome(confirmed, unanswered)


def set_up(server: Server) -> tuple[list[Desk], int]:
    _, token = server.create_director()
    director = Visitor(server, token)
    prices = {"buy_in": BUY_IN, "addon_price": ADDON, "addon_chips": 5_000, "max_reentries": None}
    event = director.do("tournaments/", {"name": "Kill Test", "starting_stack": 10_000} | prices)
    desks = [Desk(token, event["id"]) for _ in range(DESKS)]
    for desk in desks:
        desk.work(server, 2)
    director.do(f"tournaments/{event['id']}/start/")
    # Each desk's first player re-enters and stays, so that the event never runs out of players.
    for desk in desks:
        desk.work(server, 3)
    return desks, event["id"]


def kill_while_writing(server: Server, desks: list[Desk], chance: random.Random) -> None:
    """Counted in actions first, so that a slow machine gets as far as a fast one."""

    def confirmed() -> int:
        return sum(desk.confirmed.total() for desk in desks)

    goal = confirmed() + chance.randint(1, 25)
    with ThreadPoolExecutor(DESKS) as pool:
        shifts = [pool.submit(desk.work, server, MOST_ACTIONS_IN_A_ROUND) for desk in desks]
        wait_until(lambda: confirmed() >= goal or any(shift.done() for shift in shifts))
        time.sleep(chance.uniform(0, 0.05))
        server.process.kill()
    for shift in shifts:
        shift.result()


def run(installation: Installation, kills: int, seed: int) -> Outcome:
    chance, unanswered = random.Random(seed), 0
    with installation.serving() as server:
        desks, event = set_up(server)
    for killed in range(kills + 1):
        with installation.serving() as server:
            outcome = check(installation, server, desks, event)
            unanswered += outcome.stored_unanswered
            if killed < kills:
                kill_while_writing(server, desks, chance)
    return Outcome(outcome.confirmed, unanswered)
