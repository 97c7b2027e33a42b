"""Every route, as each role, as an account with no role and as a stranger."""

import re
from uuid import uuid4

import pytest
from django.apps import apps
from django.contrib.auth.models import User
from django.db import connection, transaction
from django.test import Client
from django.urls import get_resolver, resolve
from django.utils import timezone

from icm.services.deals import propose_deal
from tests.factories import in_play, knock_out, make_event, make_user
from tests.route_access import ACCESS, ANYONE, DIRECTOR, SIGNED_IN, STAFF
from tests.seasons.leagues import import_sheet, make_season
from tournaments.models import ExtraPrize, HouseStructure, Screen
from tournaments.rules.payouts import PayoutPlan
from tournaments.services.cash import payments
from tournaments.services.coming import links
from tournaments.services.entries import purchases, voids
from tournaments.services.events import lifecycle
from tournaments.services.floor import levels
from tournaments.services.payouts.payout_plan import plan_to_json
from tournaments.services.play import stacks
from tournaments.services.play.penalties import give_penalty
from tournaments.services.players import exclusions
from tournaments.services.series.series_setup import start_series

# These would end the walk's session, or have no address that can be made from their pattern.
NOT_WALKED = {
    "sign-out",
    "admin:login",
    "admin:logout",
    "admin:view_on_site",
    "admin:app_list",
    "admin/(?P<url>.*)$",
}


def routes(patterns=None, prefix="", namespace=""):
    """Each route's key in the table, and its path."""
    for pattern in get_resolver().url_patterns if patterns is None else patterns:
        route = prefix + re.sub(r"<\w+:", "<", str(pattern.pattern))
        if hasattr(pattern, "url_patterns"):
            inner = f"{namespace}{pattern.namespace}:" if pattern.namespace else namespace
            yield from routes(pattern.url_patterns, route, inner)
        else:
            yield namespace + pattern.name if pattern.name else route, route


def test_every_route_is_listed():
    missing = [f'    "{key}": WHO,' for key, _ in routes() if key not in ACCESS]
    assert not missing, (
        "Add these to ACCESS in tests/route_access.py, under their subject. WHO is DIRECTOR, DESK, "
        "FLOOR, STAFF, SIGNED_IN or ANYONE, or a pair (readers, writers). A new <part> of a path "
        "also needs a value in the `values` fixture here.\n" + "\n".join(missing)
    )


def test_nothing_is_listed_that_has_gone():
    gone = (ACCESS.keys() | NOT_WALKED) - dict(routes()).keys()
    assert not gone, f"Take these out of tests/route_access.py: {sorted(gone)}"


@pytest.fixture
def values(db):
    """Something real for each part of a route."""
    event, entries = in_play(4, close=True, bounty=10, addon_price=20, paid_places=4)
    lifecycle.publish(None, event)
    voids.void_purchase(None, purchases.sell(None, entries[0], "addon"), "Mistake")
    knock_out(event, entries[3], by=entries[:1])
    payments.pay(None, entries[3])
    stacks.record_stacks(None, event, [(entry.pk, 10_000) for entry in entries[:3]])
    saved = levels.save_structure(None, "Saved", levels.levels_of(event))
    HouseStructure.objects.create(pk=saved.pk, name="House", plan=plan_to_json(PayoutPlan()))
    season = make_season()
    night = import_sheet(season, "Date,Player,Place\n2026-01-13,Ann,1\n2026-01-13,Bo,2\n").batch
    satellite, (winner, other) = in_play(2, seat_value=200, ticket_for=event)
    knock_out(satellite, other)
    weekly = make_event(starts_at=timezone.now())
    reserved = event.reservations.create(flight=event.current_flight, player=winner.player, turn=1)
    ids = {
        "reservation_id": reserved.pk,
        "request_id": event.place_requests.create(flight=event.current_flight, name="Una").pk,
        "link_key": links.make_link(None, winner.player).split("/")[2],
        "series_id": start_series(None, weekly, "FREQ=WEEKLY", 1).pk,
        "screen_id": Screen.objects.create(number=1).pk,
        "flight_id": event.current_flight.pk,
        "ticket_id": payments.pay(None, winner, "ticket")[0].tickets.get().pk,
        "exclusion_id": exclusions.exclude(None, other.player, "house").pk,
        "season_id": season.pk,
        "season_key": season.public_key,
        "night_id": night.nights.get().pk,
        "row_id": night.pk,
        "event_id": event.pk,
        "entry_id": entries[0].pk,
        "player_id": entries[0].player_id,
        "purchase_id": event.purchases.first().pk,
        "line_id": event.history.filter(kind="register").last().pk,
        "penalty_id": give_penalty(None, entries[1], "hands", 2).pk,
        "deal_id": propose_deal(None, event).pk,
        "prize_id": ExtraPrize.objects.create(tournament=event, place=1, description="Cup").pk,
        "structure_id": saved.pk,
        "account_id": make_user("Floor", "someone").pk,
    }
    words = {"public_key": event.public_key, "token": uuid4(), "kind": "players", "name": "entries"}
    return ids | words | {"table": 1, "number": 1, "what": "plan", "file_format": "csv"}


def address(route, values):
    if "<object_id>" in route or "<id>" in route:
        _, app, model, *_ = route.split("/")
        pk = apps.get_model(app, model).objects.earliest("pk").pk
        values = values | {"object_id": pk, "id": pk}
    return "/" + re.sub(r"<(\w+)>", lambda part: str(values[part[1]]), route)


def visit(client, method, url):
    """The status, with 401 for being sent to sign in, and whether anything was written."""
    queries = []

    def note(execute, sql, *rest):
        queries.append(sql)
        return execute(sql, *rest)

    with transaction.atomic(), connection.execute_wrapper(note):
        response = client.generic(method, url)
        transaction.set_rollback(True)
    writes = re.compile(r'(INSERT INTO|UPDATE|DELETE FROM) "(tournaments|icm|auth)_(?!cache)')
    wrote = any(map(writes.match, queries))
    to_sign_in = re.match(r"/(sign-in|admin/login)/\?next", response.get("Location", ""))
    return 401 if to_sign_in else response.status_code, wrote


def test_each_route_lets_in_exactly_those_that_it_should(values):
    clients = {who: Client() for who in ["Director", *sorted(ANYONE - DIRECTOR)]}
    for who in SIGNED_IN:
        user = make_user(who) if who in STAFF else User.objects.create_user("nobody")
        clients[who].force_login(user)
    faults, walked, writes_seen = [], 0, 0
    for key, route in routes():
        if key in NOT_WALKED or key not in ACCESS:  # the second has a test of its own
            continue
        url = address(route, values)
        readers, writers = ACCESS[key] if isinstance(ACCESS[key], tuple) else [ACCESS[key]] * 2
        view = getattr(resolve(url).func, "cls", None)
        for method in (
            set(view().allowed_methods) - {"OPTIONS", "HEAD"} if view else ["GET", "POST"]
        ):
            for who, client in clients.items():
                status, wrote = visit(client, method, url)
                if status == 405 and who == "Director":
                    break
                walked += 1
                writes_seen += wrote
                allowed = who in (readers if method == "GET" else writers)
                if status >= 500 or (status in (401, 403)) == allowed or (wrote and not allowed):
                    faults.append(f"{method} {route} as {who}: {status}, wrote: {wrote}")
    assert not faults, "\n".join(faults)
    assert walked > 1_000
    assert writes_seen > 20
