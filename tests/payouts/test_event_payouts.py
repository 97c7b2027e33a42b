from decimal import Decimal
from pathlib import Path

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse

from tests.factories import enter, in_play, make_event
from tournaments.models import HouseStructure
from tournaments.rules.errors import RuleError
from tournaments.rules.payouts.typed import read_ladder
from tournaments.services.entries import purchases
from tournaments.services.events import lifecycle
from tournaments.services.payouts.figures import Figures

CLUB = (Path(__file__).parent / "payout_grid_club.csv").read_bytes()
BOXES = {"mode": "curve", "curve": "balanced", "paid": "15%", "rounding_unit": "1"}


@pytest.fixture
def event(db):
    event = make_event()
    enter(event, 10)
    return event


def prizes(event):
    event.refresh_from_db()
    return [prize // 100 for prize in Figures(event).table.prizes]


def save(web, event, **boxes):
    return web.post(reverse("payouts-change", args=[event.pk]), BOXES | boxes)


@pytest.mark.parametrize(
    "typed",
    ["50 25 25", "50, 25, 25", "50/25/25", "50\n25\n25", "1: 50\n2-3: 25", "1st 50\n2-3\t25"],
)
def test_a_list_of_prizes_is_read_as_people_type_it(typed):
    assert read_ladder(typed, Decimal, "percentages", "en_US") == (50, 25, 25)


def test_a_skipped_place_is_named():
    with pytest.raises(RuleError, match="should be for place 2"):
        read_ladder("1: 50\n3: 50", Decimal, "percentages", "en_US")


@pytest.mark.parametrize(
    ("boxes", "paid"),
    [
        ({"paid": "3", "curve": "flat", "seat_value": "junk"}, [440, 320, 240]),
        ({"mode": "weights", "weights": "5 3 2", "min_cash_multiple": "2"}, [400, 320, 280]),
        ({"mode": "percentages", "percentages": "1: 50%\n2-3: 25%"}, [500, 250, 250]),
        ({"mode": "amounts", "amounts": "$700\n300"}, [700, 300]),
        ({"mode": "satellite", "seat_value": "450"}, [450, 450, 100]),
        ({"mode": "grid", "grid": CLUB.decode()}, [500, 300, 200]),
    ],
    ids=["curve", "weights", "percentages", "amounts", "satellite", "grid"],
)
def test_each_way_of_paying_is_saved_and_saves_again_as_shown(web, event, boxes, paid):
    assert save(web, event, **boxes).status_code == 302
    assert prizes(event) == paid
    form = web.get(reverse("payouts", args=[event.pk])).context["form"]
    shown = {box.name: box.value() or "" for box in form}
    assert save(web, event, **shown).status_code == 302
    assert prizes(event) == paid


@pytest.mark.parametrize(
    ("typed", "paid"), [({"amounts": "500 388 112"}, [500, 388, 112]), ({}, [650, 350])]
)
def test_amounts_start_from_the_table_and_are_saved_at_the_first_press(web, event, typed, paid):
    form = web.get(reverse("payouts", args=[event.pk])).context["form"]
    shown = {box.name: box.value() or "" for box in form}
    assert save(web, event, **shown | typed | {"mode": "amounts"}).status_code == 302
    assert prizes(event) == paid
    assert event.payout_mode == "amounts"


@pytest.mark.parametrize(
    ("mode", "typed", "reason"),
    [
        ("percentages", "60 31", "add up to 91, not 100"),
        ("amounts", "600 310", "add up to $910, but the prize pool is $1,000"),
        ("grid", "1,100%", "range of entries"),
    ],
)
def test_a_refusal_keeps_what_was_typed_and_writes_nothing(web, event, mode, typed, reason):
    page = save(web, event, mode=mode, **{mode: typed})
    assert reason in page.text
    assert typed in page.text
    assert prizes(event) == [650, 350]


def test_a_save_over_someone_elses_change_asks_first(web, event):
    seen = event.setup_revision
    save(web, event, paid="1", seen=seen)
    page = save(web, event, paid="3", seen=seen)
    assert "Someone changed this event" in page.text
    assert prizes(event) == [1_000]
    save(web, event, paid="3", seen=page.context["form"]["seen"].value())
    assert prizes(event) == [500, 300, 200]


def test_a_preview_writes_nothing(web, event):
    page = web.post(reverse("payouts-preview", args=[event.pk]), BOXES | {"paid": "4"})
    assert "$420" in page.text
    assert prizes(event) == [650, 350]


def test_only_a_director_changes_payouts(client, cashier, event):
    client.force_login(cashier)
    assert "Save the payouts" not in client.get(reverse("payouts", args=[event.pk])).text
    assert save(client, event, paid="1").status_code == 403
    assert client.post("/planner/apply/", {"event": event.pk}).status_code == 403
    assert client.get("/house-structures/").status_code == 403


def test_versions_are_kept_as_they_were(web, api):
    event, entries = in_play(10, addon_price=100)
    purchases.sell(None, entries[0], "addon")
    versions = api.get(f"/api/v1/tournaments/{event.pk}/payouts/versions/").json()["results"]
    assert [(one["number"], one["prize_pool"], one["reason"]) for one in versions] == [
        (1, "1000.00", "Registration closed"),
        (2, "1100.00", "Late add-on"),
    ]
    assert "$650" in web.get(reverse("payouts-version", args=[event.pk, 1])).text
    assert "Final. Version 2" in web.get(reverse("payouts", args=[event.pk])).text


def test_a_published_projection_says_when_entries_have_moved_it(web, event):
    lifecycle.publish(None, event)
    assert "Projection. Version 1, " in web.get(reverse("payouts", args=[event.pk])).text
    enter(event, 1)
    status = web.get(reverse("payouts", args=[event.pk])).context["status"]
    assert status.startswith("Projection as of ")
    assert status.endswith("with 11 entries and a pool of $1,100. It replaces version 1.")


def test_a_house_grid_is_uploaded_once_and_used_in_any_event(web, api, event):
    upload = SimpleUploadedFile("club.csv", CLUB)
    web.post(
        "/house-structures/new/", BOXES | {"name": "Club", "mode": "grid", "grid_file": upload}
    )
    structure = HouseStructure.objects.get()
    assert "for 2 to 200 entries" in web.get("/house-structures/").text
    web.post(reverse("use-house-structure", args=[event.pk]), {"house_structure": structure.pk})
    yen = make_event(currency="JPY", buy_in=1_001)
    enter(yen, 5)
    pool = api.put(f"/api/v1/tournaments/{yen.pk}/payouts/", {"house_structure": structure.pk})
    assert pool.json()["prizes"] == ["3504", "1501"]
    web.post(reverse("delete-house-structure", args=[structure.pk]))
    assert not HouseStructure.objects.exists()
    assert prizes(event) == [500, 300, 200]


def test_two_house_structures_cannot_share_a_name(web):
    for _ in range(2):
        page = web.post("/house-structures/new/", BOXES | {"name": "Club"})
    assert "already called" in page.text
    assert HouseStructure.objects.count() == 1


def test_the_api_sets_percentages_and_amounts(api, event):
    route = f"/api/v1/tournaments/{event.pk}/payouts/"
    assert api.put(route, {"percentages": ["62.5", 37.5]}).json()["prizes"] == ["625.00", "375.00"]
    api.put(route, {"amounts": ["999.50", "0.50"]})
    enter(event, 1)
    pool = api.get(f"/api/v1/tournaments/{event.pk}/pool/").json()
    assert (pool["prizes"], pool["unassigned"]) == (["999.50", "0.50"], "100.00")
    assert api.get(route).json()["tiers"][0] == {"place_from": 1, "place_to": 1, "amount": "999.50"}


@pytest.mark.parametrize(
    ("body", "status"),
    [
        ({}, 400),
        ({"percentages": [100], "amounts": [1_000]}, 400),
        ({"percentages": []}, 400),
        ({"percentages": [60, 30]}, 400),
        ({"percentages": [110, -10]}, 400),
        ({"percentages": ["NaN"]}, 400),
        ({"amounts": [400, 600]}, 400),
        ({"amounts": [600, 300]}, 409),
        ({"house_structure": 99}, 400),
    ],
)
def test_the_api_refuses_bad_payouts(api, event, body, status):
    refusal = api.put(f"/api/v1/tournaments/{event.pk}/payouts/", body)
    assert refusal.status_code == status
    assert refusal.json()["detail"].endswith(".")
    assert prizes(event) == [650, 350]
