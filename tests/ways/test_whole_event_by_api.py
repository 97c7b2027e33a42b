"""An event through the API alone, with the documented names."""

from decimal import Decimal
from io import BytesIO, StringIO

import pytest
from django.core.management import call_command
from pypdf import PdfReader

from tests.factories import enter, everything_stored, in_play, knock_out, make_event

BASICS = {"name": "Sample Cup", "buy_in": "110", "starting_stack": 25_000}


@pytest.fixture
def call(api):
    def call(method, route, body=None, expect=(200, 201)):
        response = getattr(api, method)(f"/api/v1/{route}", body)
        assert response.status_code in expect, response.content
        return response.json()

    return call


def test_from_registration_to_an_icm_deal(call, api, client):
    more = {"fixed_fee": "10", "max_reentries": 1, "addon_price": "50", "addon_chips": 5_000}
    event = call("post", "tournaments/", BASICS | more)
    url = f"tournaments/{event['id']}"
    assert event["status"] == "open"
    call("post", f"{url}/publish/")
    assert "Sample Cup" in client.get(event["public_url"]).text
    sheet = PdfReader(BytesIO(api.get(f"/api/v1/{url}/structure-sheet.pdf").content))
    assert "$110" in sheet.pages[0].extract_text()

    people = [call("post", "players/", {"name": f"Sample {n}"})["id"] for n in range(8)]
    entries = [call("post", f"{url}/entries/", {"player": p})["id"] for p in people]
    call("post", f"{url}/start/")
    call("post", f"{url}/eliminations/", {"out": [{"entry": entries[0]}]})
    again = call("post", f"{url}/entries/", {"player": people[0]})
    assert (again["status"], again["table"], again["previous"]) == ("active", 1, entries[0])
    entries[0] = again["id"]
    for entry in entries[:3]:
        call("post", f"entries/{entry}/addon/")
    mistake = call("post", "players/", {"name": "Sample 1"})["id"]
    mistake = call("post", f"{url}/entries/", {"player": mistake})["id"]
    assert call("post", f"entries/{mistake}/void/", {"reason": "Twice"})["status"] == "void"
    call("post", f"{url}/close-registration/")
    line = call("get", f"{url}/history/")["results"]
    addon = next(one for one in line if one["text"] == "Add-on for Sample 2")
    assert call("post", f"history/{addon['id']}/undo/")["undone_at"]
    call("put", f"{url}/payouts/", {"percentages": [50, 30, 20]})
    pool = call("get", f"{url}/pool/")
    assert (pool["entries"], pool["gross"], pool["fees"]) == (9, "1090.00", "90.00")
    assert pool["prizes"] == ["500.00", "300.00", "200.00"]

    out = [{"entry": entry, "stack": 100 * n} for n, entry in enumerate(entries[3:], 1)]
    call("post", f"{url}/eliminations/", {"out": out})
    counts = zip(entries, [141_000, 70_500, 23_500], strict=False)
    call("post", f"{url}/stacks/", {"stacks": [{"entry": e, "chips": c} for e, c in counts]})
    equity = call("get", f"{url}/equity/")["players"]
    assert [player["equity"] for player in equity] == ["412.38", "338.33", "249.29"]
    deal = call("post", f"{url}/deals/", {"method": "icm"})
    call("post", f"deals/{deal['id']}/accept/")

    assert call("get", f"{url}/")["status"] == "finished"
    results = call("get", f"{url}/results/")["results"]
    assert [row["player"] for row in results] == people[:3] + people[:2:-1]
    assert [row["prize"] for row in results[:4]] == ["412.38", "338.33", "249.29", "0.00"]
    assert sum(Decimal(row["prize"]) for row in results) == Decimal(pool["prize_pool"])
    asked = call("post", f"{url}/close-books/", expect=[409])
    assert asked["questions"] == ["$1,000 is still to be paid to 3 players."]
    call("post", f"{url}/close-books/", {"confirm": True})
    assert call("post", f"entries/{entries[3]}/restore/", expect=[409])["code"] == "books_closed"


@pytest.mark.parametrize(
    ("body", "field"),
    [
        ({"buy_in": "-5"}, "buy_in"),
        ({"buy_in": "NaN"}, "buy_in"),
        ({"buy_in": "1e999999"}, "buy_in"),
        ({"buy_in": [1]}, "buy_in"),
        ({"buy_in": "1.005"}, "buy_in"),
        ({"currency": "JPY", "buy_in": "1.50"}, "buy_in"),
        ({"currency": "pounds"}, "currency"),
        ({"fixed_fee": "111"}, "fixed_fee"),
        ({"starting_stack": 10**30}, "starting_stack"),
        ({"paid_places": 0}, "paid_places"),
        ({"name": "a\x00b"}, "name"),
        ({"guarentee": "5000"}, "guarentee"),
    ],
)
def test_malformed_settings_get_400_and_write_nothing(call, body, field):
    before = everything_stored()
    answer = call("post", "tournaments/", BASICS | body, expect=[400])
    assert (answer["code"], answer["field"]) == ("invalid", field)
    assert everything_stored() == before


@pytest.mark.parametrize("body", ["{", "[]", "null", '"text"', "[" * 5_000])
def test_a_body_that_is_no_object_gets_400(api, body):
    response = api.post("/api/v1/tournaments/", body, content_type="application/json")
    assert response.status_code == 400
    assert {"code", "detail"} <= response.json().keys()


def test_a_broken_rule_gets_409_and_a_missing_row_404(call):
    event = make_event()
    (entry,) = enter(event, ["Ada Sample"])
    answer = call("post", f"tournaments/{event.pk}/entries/", {"player": entry.player_id}, [409])
    assert answer == {"code": "already_entered", "detail": "Ada Sample is already in this event."}
    assert call("get", f"tournaments/{10**30}/", expect=[404])["code"] == "not_found"


def test_an_entry_of_another_event_is_refused(call):
    event, _ = in_play(3)
    _, (stranger, *_) = in_play(3)
    body = {"out": [{"entry": stranger.pk}]}
    answer = call("post", f"tournaments/{event.pk}/eliminations/", body, [400])
    assert "no entry with the id" in answer["detail"]


def test_each_event_in_a_list_shows_its_own_currency(call):
    make_event(currency="KWD", buy_in="1.5")
    make_event(currency="JPY", buy_in=500)
    assert [row["buy_in"] for row in call("get", "tournaments/")["results"]] == ["500", "1.500"]


def test_an_event_read_can_be_sent_back_with_a_change(call):
    url = f"tournaments/{make_event().pk}/"
    before = call("get", url)
    assert call("patch", url, before | {"guarantee": "900"}) == before | {"guarantee": "900.00"}


def test_the_schema_is_valid_and_the_reference_needs_no_internet(client, db):
    schema = StringIO()
    call_command("spectacular", "--validate", "--fail-on-warn", stdout=schema)
    assert "/api/v1/deals/{deal_id}/accept/" in schema.getvalue()
    page = client.get("/api/v1/docs/").text
    assert "swagger-ui-bundle.js" in page
    assert "https://" not in page


def test_results_come_a_page_at_a_time_without_those_still_playing(api):
    event, entries = in_play(6)
    knock_out(event, *entries[:3])
    pages = [
        api.get(f"/api/v1/tournaments/{event.pk}/results/?page_size=2&page={page}").json()
        for page in (1, 2)
    ]
    assert [page["count"] for page in pages] == [3, 3]
    assert [[(row["place"], row["entry"]) for row in page["results"]] for page in pages] == [
        [(4, entries[2].pk), (5, entries[1].pk)],
        [(6, entries[0].pk)],
    ]
