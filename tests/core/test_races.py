"""Two desks at once. Each is held between its checks and its first write, where a race hurts."""

import threading
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import pytest
from django.db import IntegrityError, connection
from django.test import Client

from tests.factories import enter, in_play, knock_out, make_event, make_user
from tests.flights.festivals import (
    add_flights,
    join,
    satellite_for,
)
from tests.seasons.leagues import import_files, make_season, sample
from tournaments.models import Entry, Player, Tournament, Void
from tournaments.rules.errors import RuleError
from tournaments.services.accounts import staff_accounts
from tournaments.services.cash import payments
from tournaments.services.entries import (
    purchases,
    registration,
    voids,
)
from tournaments.services.events import lifecycle
from tournaments.services.floor import seating, venue_tables
from tournaments.services.payouts.season_fund import fund_of
from tournaments.services.play import (
    eliminations,
    envelopes,
)
from tournaments.services.seasons import dues, season_setup
from tournaments.services.tickets import transfers

pytestmark = pytest.mark.django_db(transaction=True)


def race(*actions, patience=0.3, at=("INSERT", "UPDATE")):
    """What each gave, or the code of its refusal.

    The first to reach a write waits for the other to get there too, then finishes before the other
    goes on. A working lock keeps the other away, and the first runs out of patience.
    """
    arrivals, both_there, one_done = [], threading.Event(), threading.Event()

    def hold(execute, sql, *arguments):
        desk = threading.get_ident()
        if sql.startswith(at) and desk not in arrivals:
            arrivals.append(desk)
            if arrivals[0] == desk:
                both_there.wait(patience)
            else:
                both_there.set()
                one_done.wait(patience)
        return execute(sql, *arguments)

    def work(action):
        try:
            with connection.execute_wrapper(hold):
                return action()
        except RuleError as refusal:
            return refusal.code
        finally:
            connection.close()
            one_done.set()

    with ThreadPoolExecutor(2) as pool:
        return list(pool.map(work, actions))


def own(row):
    """Each desk has loaded the row for itself."""
    return type(row).objects.get(pk=row.pk)


def the_last_addon_is_sold_once(race):
    _, (entry, _) = in_play(2, addon_price=50, addon_chips=5_000)
    race(*(partial(purchases.sell, None, own(entry), "addon") for _ in range(2)))
    assert entry.purchases.filter(kind="addon").count() == 1


def the_last_seat_goes_to_one_and_the_other_waits(race):
    event, _ = in_play(3, close=False, capacity=4)
    players = [Player.objects.create(name=name) for name in ("Ada Example", "Bo Sample")]
    race(*(partial(registration.register, None, own(event), player) for player in players))
    assert (event.entries.active().count(), event.entries.waiting().count()) == (4, 1)


def a_free_seat_is_given_once(race):
    event, entries = in_play(3)
    free = min(set(range(1, 10)) - {entry.seat for entry in entries})
    race(*(partial(seating.move, None, own(entry), 1, free) for entry in entries[:2]))
    assert event.entries.filter(table=1, seat=free).count() == 1


def the_last_two_players_cannot_both_go_out(race):
    event, entries = in_play(2)
    hands = [[eliminations.Out(entry.pk)] for entry in entries]
    race(*(partial(eliminations.eliminate, None, own(event), hand) for hand in hands))
    assert event.entries.active().count() == 1
    assert own(event).status == Tournament.Status.FINISHED


def an_entry_is_refunded_once(race):
    entry, _ = enter(make_event(), 2)
    race(*(partial(voids.void_entry, None, own(entry), "Wrong event") for _ in range(2)))
    assert Void.objects.count() == 1


def an_envelope_is_drawn_once(race):
    event, entries = in_play(3, bounty=10, mystery=True, mystery_from=3)
    knock_out(event, entries[2], by=entries[:1])
    race(*(partial(envelopes.draw_envelope, None, own(entries[0])) for _ in range(2)))
    assert event.history.filter(kind="draw_envelope").count() == 1


PROMISES = [
    an_envelope_is_drawn_once,
    the_last_addon_is_sold_once,
    the_last_seat_goes_to_one_and_the_other_waits,
    a_free_seat_is_given_once,
    the_last_two_players_cannot_both_go_out,
    an_entry_is_refunded_once,
]


@pytest.mark.parametrize("promise", PROMISES)
def test_two_desks_take_turns(promise):
    promise(race)


@pytest.mark.skipif(connection.vendor != "postgresql", reason="SQLite has one writer at a time.")
@pytest.mark.parametrize("promise", PROMISES)
def test_without_the_lock_each_promise_is_broken(promise, monkeypatch):
    monkeypatch.setattr("tournaments.services.core.change.lock", Tournament.refresh_from_db)
    # A constraint stops some of them, but with a crash in place of a sentence.
    with pytest.raises((AssertionError, IntegrityError)):
        promise(partial(race, patience=10))


def test_one_player_at_two_desks_is_charged_once():
    event, player = make_event(), Player.objects.create(name="Ada Example")
    outcomes = race(*(partial(registration.register, None, own(event), player) for _ in range(2)))
    assert "already_entered" in outcomes
    assert event.purchases.count() == 1


def test_a_double_click_buys_one_of_unlimited_rebuys(director):
    event, (entry, _) = in_play(2, close=False, rebuy_price=50, rebuy_chips=5_000)
    path = f"/events/{event.pk}/entries/{entry.pk}/sell/"
    form = {"kind": "rebuy", "method": "cash", "idempotency_key": "one click"}
    tabs = [Client(headers={"HX-Request": "true"}) for _ in range(2)]
    for tab in tabs:
        tab.force_login(director)
    one, other = race(*(partial(tab.post, path, form) for tab in tabs), patience=0.05)
    assert (one.status_code, one["HX-Trigger"]) == (204, other["HX-Trigger"])
    assert Entry.objects.get(pk=entry.pk).purchases.filter(kind="rebuy").count() == 1


def test_two_directors_cannot_each_remove_the_other():
    one, other = make_user("Director", "one"), make_user("Director", "other")
    outcomes = race(
        partial(staff_accounts.set_active, one, other, False),
        partial(staff_accounts.set_active, other, one, False),
    )
    assert "last_director" in outcomes
    assert staff_accounts.directors().count() == 1


def test_two_desks_cannot_both_take_a_players_dues():
    season = make_season(dues=20_00)
    (entry,) = enter(make_event(season=season), 1)
    take = partial(dues.take_dues, None, season, entry.player, 20_00, seen=0)
    assert (list(race(take, take)).count("stale"), fund_of(season).balance) == (1, 20_00)


def test_a_refund_and_a_prize_cannot_both_have_the_last_of_a_seasons_fund():
    season = make_season()
    (entry,) = enter(make_event(season=season, season_fund=4), 1)
    outcomes = race(
        lambda: voids.void_entry(None, entry, "Left"),
        lambda: season_setup.pay_from_fund(None, season, entry.player, 4_00),
    )
    assert (list(outcomes).count("fund_short"), fund_of(season).balance) == (1, 0)


@pytest.mark.parametrize("rival", ["another flight", "a buy-back"])
def test_one_ticket_at_two_desks_is_used_once(rival):
    event = make_event(buy_in=220)
    one, two = add_flights(event)
    _, (winner, _) = satellite_for(event, 2)
    ticket = payments.pay(None, winner, "ticket")[0].tickets.get()
    first, second = (
        partial(join, f, winner.player, "ticket", ticket=ticket.pk) for f in (one, two)
    )
    if rival == "a buy-back":  # which holds the satellite's lock, and not this event's
        second = partial(transfers.buy_back, None, own(ticket), "Second seat")
    # Spending writes an entry before it takes the ticket, so each is held at the ticket itself.
    outcomes = race(first, second, at='UPDATE "tournaments_ticket"')
    assert outcomes.count("ticket_gone") == 1
    assert event.purchases.count() + ticket.buy_backs.count() == 1


def test_two_events_cannot_both_take_the_last_table():
    venue_tables.number_tables(None, [1])
    events = [make_event(), make_event()]
    for event in events:
        enter(event, 2)
    outcomes = race(
        *(partial(lifecycle.start, None, event) for event in events), at="UPDATE tournaments_entry"
    )
    assert outcomes.count("no_free_table") == 1


def test_one_file_imported_from_two_devices_counts_once():
    season = make_season()
    race(*[lambda: import_files(season, sample("made_up_3_7.tdt"))] * 2)
    assert (season.nights.count(), Player.objects.count()) == (1, 6)
