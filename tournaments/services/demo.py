"""Plays a demo event from its script, through the same services as a director."""

from datetime import timedelta
from decimal import Decimal
from random import Random
from typing import Any

from django.utils import timezone

from tournaments.models import Entry, Player, Purchase, Tournament
from tournaments.rules.parsing import parse_amount
from tournaments.services.cash import payments
from tournaments.services.cash.winnings import all_winnings
from tournaments.services.coming import reservations
from tournaments.services.entries import purchases, registration, registration_window
from tournaments.services.events import event_setup, lifecycle
from tournaments.services.events.event_rules import MONEY_SETTINGS
from tournaments.services.flights import bagging, flight_setup
from tournaments.services.floor import clock, clock_buttons, seating
from tournaments.services.floor.seating_room import proposal_for
from tournaments.services.payouts.figures import Figures
from tournaments.services.play import eliminations, stacks
from tournaments.services.players import profiles
from tournaments.services.seasons import season_setup
from tournaments.services.series import series_setup

_OUT_ONE_BY_ONE = 2


def invent_players(names: dict[str, list[str]], wanted: int) -> list[Player]:
    first, last = names["first"], names["last"]
    return [
        profiles.create_player(None, name=f"{first[n % len(first)]} {last[n % len(last)]}")
        for n in range(wanted)
    ]


def play_season(script: dict[str, Any], known: list[Player], rng: Random) -> None:
    """Plays a season: some weeks that are played, paid and closed, and the next week's event."""
    season, played = season_setup.create_season(None, **script["season"]), script["weeks_played"]
    members = rng.sample(known, script["members"])
    for week in range(1, played + 2):
        settings = script["settings"] | {"name": f"{season}, week {week}", "season": season}
        hours = script["starts_in_hours"] + (week - played - 1) * 7 * 24
        night = script | {"settings": settings, "starts_in_hours": hours, "start": week <= played}
        event = play(night | ({} if night["start"] else {"players": 0}), members, rng)
        if event.is_over:
            for one in all_winnings(Figures(event)):
                payments.pay(None, one.entry)
            lifecycle.close_books(None, event)


def play_series(script: dict[str, Any], known: list[Player], rng: Random) -> None:
    """Repeats an event, and takes reservations for its first night."""
    event = play(script, known, rng)
    series_setup.start_series(None, event, **script["series"])
    coming = rng.sample(known, script["reservations"])
    reservations.reserve_many(None, event, [player.pk for player in coming])


def play_flights(script: dict[str, Any], known: list[Player], rng: Random) -> None:
    """Each flight is bagged, and Day 2 is left for the director to draw."""
    event = _set_up(script)
    start, flights = event.starts_at or timezone.now(), []
    for plan in script["flights"]:
        terms = {"name": plan["name"], "advance_percent": Decimal(plan["advance_percent"])}
        when = start + timedelta(hours=plan["hours_later"])
        flights.append(flight_setup.add_flight(None, event, starts_at=when, **terms))
    day_two = start + timedelta(hours=script["day_two_hours_later"])
    flight_setup.update_flight(None, event.flight_list[-1], {"starts_at": day_two})
    leader: list[Player] = []
    for plan, flight in zip(script["flights"], flights, strict=True):
        others = rng.sample([one for one in known if one not in leader], plan["players"])
        ids = [one.pk for one in leader + others]
        registration.register_many(None, event, ids, "card", flight=flight)
        entries = sorted(flight.participants, key=lambda entry: entry.player not in leader)
        lifecycle.start(None, event, flight=flight)
        registration_window.close_registration(None, event, flight=flight)
        for _ in range(plan["level"] - 1):
            clock_buttons.next_level(None, event, flight=flight)
        left = entries[: len(plan["stacks"])]
        _knock_out(event, entries[len(left) :], rng)
        counts = _shared(Figures(event).chips_of(flight), plan["stacks"])
        bags = zip((entry.pk for entry in left), counts, strict=True)
        bagging.bag(None, event, bags, flight=flight)
        leader = [left[0].player]  # The chip leader enters the next flight too, for a better bag.


def _shared(chips: int, shares: list[int]) -> list[int]:
    counts = [chips * share // sum(shares) // 1_000 * 1_000 for share in shares]
    counts[0] += chips - sum(counts)
    return counts


def _set_up(script: dict[str, Any]) -> Tournament:
    settings: dict[str, Any] = {
        name: parse_amount(value, "USD") if name in MONEY_SETTINGS else value
        for name, value in script["settings"].items()
    }
    this_hour = timezone.now().replace(minute=0, second=0, microsecond=0)
    starts_at = this_hour + timedelta(hours=script["starts_in_hours"])
    event = event_setup.create_event(None, currency="USD", starts_at=starts_at, **settings)
    lifecycle.publish(None, event)
    return event


def play(script: dict[str, Any], known: list[Player], rng: Random) -> Tournament:
    event = _set_up(script)
    players = [player.pk for player in rng.sample(known, script["players"])]
    for method, paying in (("card", players[::3]), ("cash", players[1::3] + players[2::3])):
        if paying:
            registration.register_many(None, event, paying, method)
    if not script.get("start"):
        return event
    lifecycle.start(None, event)
    for entry in rng.sample(list(event.entries.all()), script.get("reentries", 0)):
        _knock_out(event, [entry], rng)
        registration.register(None, event, entry.player)
    if addons := script.get("addons"):
        buyers = rng.sample(list(event.entries.active().values_list("pk", flat=True)), addons)
        purchases.sell_to_many(None, event, buyers, Purchase.Kind.ADDON)
    if script.get("close_registration"):
        registration_window.close_registration(None, event)
    while clock.read_clock(event.current_flight).level < script.get("level", 1):
        clock_buttons.next_level(None, event)
    for _ in range(script.get("games_stepped", 0)):
        clock_buttons.next_game(None, event)
    while len(playing := list(event.entries.active())) > script["play_down_to"]:
        # Early on, many go out at once: it makes the demo quicker to open.
        early = len(playing) - script["play_down_to"] - _OUT_ONE_BY_ONE
        _knock_out(event, rng.sample(playing, max(early, 1)), rng)
    if proposal_for(event.current_flight):
        seating.redraw(None, event)
    if shares := script.get("stacks"):
        counts = _shared(Figures(event).chips_in_play, shares)
        stacks.record_stacks(None, event, zip((e.pk for e in playing), counts, strict=True))
    return event


def _knock_out(event: Tournament, entries: list[Entry], rng: Random) -> None:
    playing = entries[0].playing_in.participants.active().values_list("pk", flat=True)
    rivals = list(playing.exclude(pk__in=[entry.pk for entry in entries]))
    out = [
        eliminations.Out(entry.pk, 100 * rank, [rng.choice(rivals)] * event.asks_knockouts)
        for rank, entry in enumerate(entries, 1)
    ]
    eliminations.eliminate(None, event, out)
