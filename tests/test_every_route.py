"""Every route, as each role, as an account with no role and as a stranger."""

import re
from uuid import uuid4

import pytest
from django.apps import apps
from django.contrib.auth.models import User
from django.db import connection, transaction
from django.test import Client
from django.urls import get_resolver, resolve

from icm.services.deals import propose_deal
from tests.making import in_play, knock_out, make_user
from tournaments.models import ExtraPrize, HouseStructure
from tournaments.rules.payouts import PayoutPlan
from tournaments.services import levels, lifecycle, payments, purchases, stacks, voids
from tournaments.services.payout_plan import plan_to_json

NOBODY = set()
DIRECTOR = {"Director"}
DESK = DIRECTOR | {"Cashier"}
FLOOR = DIRECTOR | {"Floor"}
STAFF = DESK | FLOOR
SIGNED_IN = STAFF | {"no role"}
ANYONE = SIGNED_IN | {"stranger"}

EVENT = r"(events|api/v1/tournaments|admin/tournaments/tournament)/<event_id>/"
ENTRY = r"(events/<event_id>|api/v1)/entries/<entry_id>/"
# (routes, who may read, who may write); the first match counts.
RECORDS = r"admin/(icm/deal|tournaments/(entry|purchase|void|auditline|payment))/"
POLICY = [
    (RECORDS + r"add/|admin/.*/delete/|admin/autocomplete/", NOBODY, NOBODY),
    (r"admin/tournaments/(purchase|void|payment)/<object_id>/change/", DESK, NOBODY),
    (RECORDS + r"<object_id>/change/", STAFF, NOBODY),
    # These only redirect: to the Staff page, or to a row's own page.
    (r"admin/auth/user/(add/|<object_id>/change/)?|admin/.*/<object_id>/", STAFF, STAFF),
    (r"sign-(in|out)/|welcome/.*|admin/log(in|out)/", ANYONE, ANYONE),
    (r"t/.*|icm/.*|planner/(<what>.*)?|venue/logo.png", ANYONE, ANYONE),
    (r"api/v1/(icm|planner|schema|docs)/", ANYONE, ANYONE),
    (r"password/", SIGNED_IN, SIGNED_IN),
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
    (EVENT + r"(start|hand|eliminate|redraw|stacks|deals/stacks)/", FLOOR, FLOOR),
    (r"events/<event_id>/(clock/(state/)?|tables/)", STAFF, STAFF),
    (r"events/<event_id>/(clock|tables)/.*", FLOOR, FLOOR),
    (EVENT + r"(clock|tables|eliminations)/.*", STAFF, FLOOR),
    (
        EVENT + r"(settings|reopen|levels/(edit|generate)|payouts/(change|preview))/",
        DIRECTOR,
        DIRECTOR,
    ),
    (EVENT + r"deals/(custom|save)/.*", DIRECTOR, DIRECTOR),
    # The line that is walked is a registration, and undoing it is the desk's work.
    (r".*history/<line_id>/undo/", DESK, DESK),
    # Pages that only show things, however they are asked for.
    (
        r"(events/<event_id>/(pulse|find|results|history|tv|tv/state|levels|bounties)/)?",
        STAFF,
        STAFF,
    ),
    (r"events/<event_id>/(entries/<entry_id>/|payouts/(versions/<number>/)?)?", STAFF, STAFF),
    (
        r"events/<event_id>/(deals/(<deal_id>/|stacks/tally/)?|.*\.pdf)|admin/icm/deal/make/.*",
        STAFF,
        STAFF,
    ),
    (r"api/v1/blind-structures/generate/", STAFF, STAFF),
    (r"api/v1/tournaments/<event_id>/pool/", DESK, DESK),
    (r"api/v1/.*", STAFF, DIRECTOR),
    (r"admin/tournaments/(player|payment|purchase|void)/.*", DESK, DESK),
    (r"admin/tournaments/tournament/add/", DIRECTOR, DIRECTOR),
    (r"admin/tournaments/tournament/<object_id>/change/", STAFF, DIRECTOR),
    (r"admin/.*", STAFF, STAFF),
    (r".*", DIRECTOR, DIRECTOR),
]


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
    for route in routes():
        if route.endswith(("sign-out/", "logout/", "login/")):
            continue
        url = address(route, values)
        readers, writers = next(rule[1:] for rule in POLICY if re.fullmatch(rule[0], route))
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
