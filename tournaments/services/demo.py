"""Plays a demo event from its script, through the same services as a director."""

from datetime import timedelta
from random import Random
from typing import Any

from django.utils import timezone

from tournaments.models import Entry, Player, Purchase, Tournament
from tournaments.rules.parsing import parse_amount
from tournaments.services.entries import purchases, registration, registration_window
from tournaments.services.events import event_setup, lifecycle
from tournaments.services.events.event_rules import MONEY_SETTINGS
from tournaments.services.floor import clock, seating
from tournaments.services.floor.seating_room import proposal_for
from tournaments.services.payouts.figures import Figures
from tournaments.services.play import eliminations, stacks
from tournaments.services.players import profiles


def invent_players(names: dict[str, list[str]], wanted: int) -> list[Player]:
    first, last = names["first"], names["last"]
    return [
        profiles.create_player(None, name=f"{first[n % len(first)]} {last[n % len(last)]}")
        for n in range(wanted)
    ]


def play(script: dict[str, Any], known: list[Player], rng: Random) -> Tournament:
    settings: dict[str, Any] = {
        name: parse_amount(value, "USD") if name in MONEY_SETTINGS else value
        for name, value in script["settings"].items()
    }
    this_hour = timezone.now().replace(minute=0, second=0, microsecond=0)
    starts_at = this_hour + timedelta(hours=script["starts_in_hours"])
    event = event_setup.create_event(None, currency="USD", starts_at=starts_at, **settings)
    lifecycle.publish(None, event)
    for player in rng.sample(known, script["players"]):
        registration.register(None, event, player, rng.choice(["cash", "cash", "card"]))
    if not script.get("start"):
        return event
    lifecycle.start(None, event)
    for entry in rng.sample(list(event.entries.all()), script.get("reentries", 0)):
        _knock_out(event, entry, rng)
        registration.register(None, event, entry.player)
    if addons := script.get("addons"):
        buyers = rng.sample(list(event.entries.active().values_list("pk", flat=True)), addons)
        purchases.sell_to_many(None, event, buyers, Purchase.Kind.ADDON)
    if script.get("close_registration"):
        registration_window.close_registration(None, event)
    while clock.read_clock(event).level < script.get("level", 1):
        clock.next_level(None, event)
    while len(playing := list(event.entries.active())) > script["play_down_to"]:
        _knock_out(event, rng.choice(playing), rng)
    if proposal_for(event):
        seating.redraw(None, event)
    if shares := script.get("stacks"):
        chips = Figures(event).chips_in_play
        counts = [chips * share // sum(shares) // 1_000 * 1_000 for share in shares]
        counts[0] += chips - sum(counts)
        stacks.record_stacks(None, event, zip((e.pk for e in playing), counts, strict=True))
    return event


def _knock_out(event: Tournament, entry: Entry, rng: Random) -> None:
    rivals = list(event.entries.active().exclude(pk=entry.pk).values_list("pk", flat=True))
    by = [rng.choice(rivals)] if event.bounty else []
    eliminations.eliminate(None, event, [eliminations.Out(entry.pk, by=by)])
