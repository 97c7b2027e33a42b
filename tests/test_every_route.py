"""Every route, as each role, as an account with no role and as a stranger."""

import re
from uuid import uuid4

import pytest
from django.apps import apps
from django.contrib.auth.models import User
from django.db import connection, transaction
from django.test import Client
from django.test.utils import CaptureQueriesContext
from django.urls import get_resolver

from icm.services.deals import propose_deal
from tests.making import in_play, knock_out, make_user
from tournaments.models import ExtraPrize, HouseStructure
from tournaments.rules.payouts import PayoutPlan
from tournaments.services import levels, lifecycle, payments, purchases, stacks, voids
from tournaments.services.payout_plan import plan_to_json

DIRECTOR = {"Director"}
DESK = DIRECTOR | {"Cashier"}
FLOOR = DIRECTOR | {"Floor"}
STAFF = DESK | FLOOR
SIGNED_IN = STAFF | {"no role"}
ANYONE = SIGNED_IN | {"stranger"}

EVENT = r"(events|api/v1/tournaments|admin/tournaments/tournament)/<event_id>/"
ENTRY = r"(events/<event_id>|api/v1)/entries/<entry_id>/"
# (routes, who may read, who may write); the first match counts. A route that matches none fails.
POLICY = [
    (r"sign-(in|out)/|welcome/.*|admin/log(in|out)/", ANYONE, ANYONE),
    (r"t/.*|icm/.*|planner/(<what>.*)?|venue/logo.png", ANYONE, ANYONE),
    (r"api/v1/(icm|planner|schema|docs)/", ANYONE, ANYONE),
    (r"password/|admin/password_change/", SIGNED_IN, SIGNED_IN),
    (r"(staff|backups|venue|events/new|planner/apply|admin/auth)/.*", DIRECTOR, DIRECTOR),
    (r"house-structures/.*", DIRECTOR, DIRECTOR),
    (r"(api/v1/)?players/<player_id>/(merge|erase)/", DIRECTOR, DIRECTOR),
    (r"(api/v1/)?(players|purchases|imports|exports)/.*|admin/import/.*", DESK, DESK),
    (EVENT + r"(cash|files|exports|slips)/.*", DESK, DESK),
    (EVENT + r"(purchases|winnings|payments|ledger|counts|report|signing-sheet).*", DESK, DESK),
    (EVENT + r"(register|sell|close-registration|alternates/refund)/", DESK, DESK),
    (EVENT + r"entries/", STAFF, DESK),
    (ENTRY + r"(sell|addon|rebuy|dealer-addon|void|pay|take-back)/", DESK, DESK),
    (ENTRY + r"(remove|forfeit|disqualify|restore|reorder|seat|pin)/", FLOOR, FLOOR),
    (EVENT + r"(start|hand|eliminate|redraw|stacks|deals/stacks(/tally)?)/", FLOOR, FLOOR),
    (EVENT + r"tables/balance/", FLOOR, FLOOR),
    (EVENT + r"(clock|tables|eliminations)/.*", STAFF, FLOOR),
    (
        EVENT + r"(settings|reopen|levels/(edit|generate)|payouts/(change|preview))/",
        DIRECTOR,
        DIRECTOR,
    ),
    (EVENT + r"deals/(custom|save)/.*|admin/icm/deal/make/.*", DIRECTOR, DIRECTOR),
    # The line that is walked is a registration, and undoing it is the desk's work.
    (r".*history/<line_id>/undo/", STAFF, DESK),
    (r"(events/<event_id>/.*)?|api/v1/.*", STAFF, DIRECTOR),
    (r"admin/tournaments/(player|payment|purchase|void)/.*", DESK, DESK),
    (r"admin/tournaments/tournament/(add|<object_id>/delete)/", DIRECTOR, DIRECTOR),
    (r"admin/tournaments/tournament/<object_id>/change/", STAFF, DIRECTOR),
    (r"admin/.*", STAFF, STAFF),
]
# The admin's own, and its rows that nobody adds, edits or deletes.
NOBODY = re.compile(
    r"admin/autocomplete/|admin/(icm/deal|tournaments/(entry|purchase|void|auditline|payment))/"
    r"(add|<object_id>/delete)/|admin/.*/<object_id>/delete/"
)


def routes(patterns=None, prefix=""):
    for pattern in get_resolver().url_patterns if patterns is None else patterns:
        route = prefix + re.sub(r"<\w+:", "<", str(pattern.pattern))
        if hasattr(pattern, "url_patterns"):
            yield from routes(pattern.url_patterns, route)
        elif "(?P" not in route and not route.startswith("admin/r/"):
            yield route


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
    ids = {
        "event_id": event.pk,
        "entry_id": entries[0].pk,
        "player_id": entries[0].player_id,
        "purchase_id": event.purchases.first().pk,
        "line_id": event.history.filter(kind="register").last().pk,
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
    """The status, with 401 for being sent to sign in, and whether an event's tables were written."""
    with transaction.atomic(), CaptureQueriesContext(connection) as queries:
        response = client.generic(method, url)
        transaction.set_rollback(True)
    writes = re.compile(r'(INSERT INTO|UPDATE|DELETE FROM) "(tournaments|icm|auth)_(?!cache)')
    wrote = any(writes.match(query["sql"]) for query in queries)
    to_sign_in = re.match(r"/(sign-in|admin/login)/\?next", response.get("Location", ""))
    return 401 if to_sign_in else response.status_code, wrote


@pytest.mark.parametrize("who", sorted(ANYONE))
def test_each_route_lets_in_exactly_those_that_it_should(values, who):
    client = Client()
    if who != "stranger":
        client.force_login(make_user(who) if who in STAFF else User.objects.create_user("nobody"))
    faults, let_in = [], 0
    for route in routes():
        if route.endswith(("sign-out/", "logout/", "login/")):
            continue
        readers, writers = next(rule[1:] for rule in POLICY if re.fullmatch(rule[0], route))
        methods = ["GET", "POST", *(["PUT", "PATCH", "DELETE"] if route.startswith("api/") else [])]
        for method in methods:
            allowed = who in (readers if method == "GET" else writers)
            status, wrote = visit(client, method, address(route, values))
            refused = status in (401, 403)
            let_in += status == 200
            if status >= 500 or (wrote and not allowed):
                faults.append(f"{method} {route}: {status}, wrote: {wrote}")
            elif status != 405 and refused == allowed:
                faults.append(f"{method} {route}: {status}")
    assert not faults, "\n".join(faults)
    assert let_in
