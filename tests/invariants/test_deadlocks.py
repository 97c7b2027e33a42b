"""On PostgreSQL, two changes that need the same locks take turns, and neither is aborted.

One is stopped just after each of its locks in turn, while the other goes as far as it can.
"""

import threading
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import suppress
from decimal import Decimal
from itertools import count

import pytest
from django.db import OperationalError, connection, transaction
from django.db.models import QuerySet
from django.utils import timezone

from tests.factories import knock_out, make_event
from tests.flights.festivals import join, play, satellite_for
from tests.seasons.leagues import make_season
from tournaments.files.read_players import PlayerRow
from tournaments.models import Player, Season, Series, Tournament
from tournaments.rules.errors import RuleError
from tournaments.services.accounts import venue
from tournaments.services.cash import payments
from tournaments.services.core.change import confirmed
from tournaments.services.entries import registration
from tournaments.services.events import event_setup, lifecycle
from tournaments.services.floor import venue_tables
from tournaments.services.imports import import_players
from tournaments.services.play import corrections
from tournaments.services.players import exclusions
from tournaments.services.records import erasure, merging
from tournaments.services.seasons import season_setup
from tournaments.services.series import making, series_setup

pytestmark = [
    pytest.mark.django_db(transaction=True),
    pytest.mark.skipif(
        connection.vendor != "postgresql", reason="SQLite has one writer at a time."
    ),
]
_numbers = count(1)


def new_player():
    return Player.objects.create(name=f"Guest {next(_numbers)}")


def paying_a_ticket_and_registering_in_its_target():
    season = make_season()
    target = make_event(buy_in=220, season=season)
    _, (winner, _) = satellite_for(target, 2, season=season)
    guest, target = new_player(), Tournament.objects.get(pk=target.pk)
    return lambda: payments.pay(None, winner, "ticket"), lambda: join(target, guest)


def spending_a_ticket_and_correcting_its_satellite():
    """Each needs a table and the ticket, in opposite orders."""
    venue_tables.number_tables(None, range(1, 100))
    target = make_event(buy_in=220)
    lifecycle.start(None, target)
    _, (winner, second) = satellite_for(target, 2)
    payments.pay(None, winner, "ticket")
    target = Tournament.objects.get(pk=target.pk)
    return lambda: join(target, winner.player, "ticket"), lambda: corrections.restore(None, second)


def merging_and_registering_in_a_season():
    season = make_season()
    played, later = make_event(season=season), make_event(season=season)
    winner, second = play(played, 2)
    knock_out(played, second)
    kept, also_kept = (Player.objects.get(pk=pk) for pk in [new_player().pk] * 2)
    return lambda: merging.merge_players(None, kept, winner.player), lambda: join(later, also_kept)


def excluding_and_registering():
    event, guest = make_event(season=make_season()), new_player()
    same = Player.objects.get(pk=guest.pk)
    return lambda: exclusions.exclude(None, guest, "house"), lambda: join(event, same)


def changing_a_formula_and_registering():
    season = make_season()
    event, guest, season = make_event(season=season), new_player(), Season.objects.get(pk=season.pk)
    return (
        lambda: season_setup.update_season(None, season, {"formula": "n - r + numberOfHits"}),
        lambda: join(event, guest),
    )


def moving_two_nights_into_each_others_season():
    one, other = make_season(), make_season()
    first, second = make_event(season=one), make_event(season=other)
    return (
        lambda: event_setup.update_event(None, first, {"season": other}),
        lambda: event_setup.update_event(None, second, {"season": one}),
    )


def adjusting_points_and_excluding():
    season, guest = make_season(), new_player()
    same = Player.objects.get(pk=guest.pk)
    return (
        lambda: season_setup.adjust_points(None, season, guest, Decimal(1), "Host"),
        lambda: exclusions.exclude(None, same, "house"),
    )


def importing_a_list_and_registering_its_players():
    """The list fills in the later player's details first."""
    early, late = new_player(), new_player()
    rows = [PlayerRow(1, late.name, phone=f"555010{late.pk}"), PlayerRow(2, early.name)]
    one, other = make_event(), make_event()
    return (
        lambda: import_players.import_players(None, rows, one),
        lambda: registration.register_many(None, other, [early.pk, late.pk]),
    )


def changing_the_venue_and_erasing():
    """Erasing takes the name out of the venue's notes, and the venue refreshes every event."""
    guest = new_player()
    make_event()
    venue.change_venue(None, house_notes=f"Ask {guest.name}")
    return (
        lambda: venue.change_venue(None, name="The Lantern"),
        lambda: erasure.erase_player(None, guest),
    )


def in_one_request(action, wrapper):
    """A request with a key is one transaction, so its locks last until its end."""
    try:
        with (
            suppress(RuleError),
            connection.execute_wrapper(wrapper),
            transaction.atomic(),
            confirmed(),
        ):
            action()
    finally:
        connection.close()


def someone_waits():
    with connection.cursor() as cursor:
        cursor.execute(
            "SELECT count(*) FROM pg_stat_activity "
            "WHERE datname = current_database() AND wait_event_type = 'Lock'"
        )
        return cursor.fetchone()[0] > 0


def interleave(first, second, stop_at):
    """Whether `first` had that many different locks to be stopped after."""
    stopped, go_on, locks = threading.Event(), threading.Event(), set()

    def stop(execute, sql, *arguments):
        result = execute(sql, *arguments)
        if " UPDATE" in sql or "advisory" in sql:
            locks.add(sql.split(" FROM ")[-1].split()[0])
            if len(locks) == stop_at and not stopped.is_set():
                stopped.set()
                go_on.wait(20)
        return result

    with ThreadPoolExecutor(2) as pool:
        one = pool.submit(in_one_request, first, stop)
        while not (one.done() or stopped.wait(0.01)):
            pass
        other = pool.submit(in_one_request, second, lambda execute, *query: execute(*query))
        while not (other.done() or someone_waits()):
            wait([other], 0.01)
        go_on.set()
        one.result()
        other.result()
    return stopped.is_set()


def race_at_every_lock(pair):
    for order in (1, -1):
        for stop_at in count(1):
            with confirmed():
                actions = pair()[::order]
            if not interleave(*actions, stop_at):
                assert stop_at > 1
                break


@pytest.mark.parametrize(
    "pair",
    [
        paying_a_ticket_and_registering_in_its_target,
        spending_a_ticket_and_correcting_its_satellite,
        merging_and_registering_in_a_season,
        excluding_and_registering,
        changing_a_formula_and_registering,
        moving_two_nights_into_each_others_season,
        adjusting_points_and_excluding,
        importing_a_list_and_registering_its_players,
        changing_the_venue_and_erasing,
    ],
)
def test_neither_is_aborted(pair):
    race_at_every_lock(pair)


def test_a_night_that_a_series_makes_during_an_erasure_does_not_keep_the_name():
    def making_a_night_and_erasing():
        guest = new_player()
        first = make_event(starts_at=timezone.now(), notes=f"Ask {guest.name}")
        series = series_setup.start_series(None, first, "FREQ=WEEKLY", 1)
        Series.objects.filter(pk=series.pk).update(weeks_ahead=2, due_on=making.today())
        return making.make_due_nights, lambda: erasure.erase_player(None, guest)

    race_at_every_lock(making_a_night_and_erasing)
    assert not Tournament.objects.filter(notes__contains="Guest").exists()


def test_a_plain_row_lock_would_deadlock(monkeypatch):
    plain = QuerySet.select_for_update
    monkeypatch.setattr(QuerySet, "select_for_update", lambda rows, **_: plain(rows))
    with pytest.raises(OperationalError, match="deadlock"):
        race_at_every_lock(paying_a_ticket_and_registering_in_its_target)
