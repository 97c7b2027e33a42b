import pytest
from django.core.cache import cache
from rest_framework.test import APIClient

from icm.models import Deal
from tests.factories import in_play, knock_out
from tests.icm.tables import even_table, final_table

pytestmark = pytest.mark.django_db
QUESTION = {"stacks": [60_000, 30_000, 10_000], "prizes": ["500", "300", "200"]}


@pytest.fixture
def stranger():
    cache.clear()
    return APIClient()


def test_equity_lists_each_entry_with_its_figures(api):
    event, entries = even_table()
    answer = api.get(f"/api/v1/tournaments/{event.pk}/equity/").json()
    assert answer["warnings"] == []
    assert answer["players"][0] == {
        "entry": entries[0].pk,
        "name": "Avery Ace",
        "stack": 54_000,
        "chip_percent": 60,
        "equity": "412.38",
        "icm_percent": 41.2381,
        "gap": -18.7619,
        "deal": "412.38",
    }
    assert [round(player["gap"], 1) for player in answer["players"]] == [-18.8, 3.8, 14.9]


def test_equity_takes_terms_and_warns_of_a_miscount(api):
    event, _ = final_table()
    query = "method=even&left_to_play_for=100&compare=true&chances=true"
    answer = api.get(f"/api/v1/tournaments/{event.pk}/equity/?{query}").json()
    leader = answer["players"][0]
    assert (leader["deal"], leader["chops"]["chip"]) == ("300.00", "380.00")
    assert (leader["locked_up"], leader["chances"][0]) == ("200.00", 0.6)
    assert "1 more than the 99,999 chips" in answer["warnings"][0]


def test_equity_without_stacks_is_a_broken_rule(api):
    event, _ = in_play(3)
    answer = api.get(f"/api/v1/tournaments/{event.pk}/equity/")
    assert (answer.status_code, answer.json()["code"]) == (409, "stacks_missing")


def test_a_deal_is_proposed_accepted_printed_and_undone(api):
    event, entries = final_table()
    route = f"/api/v1/tournaments/{event.pk}/deals/"
    made = api.post(route, {"method": "icm", "left_to_play_for": "100", "rounding_unit": "5"})
    deal = made.json()
    assert (made.status_code, deal["chip_difference"], len(deal["warnings"])) == (201, 1, 1)
    assert [(share["entry"], share["amount"]) for share in deal["shares"]] == list(
        zip([entry.pk for entry in entries], ["350.00", "310.00", "240.00"], strict=True)
    )
    one = f"/api/v1/deals/{deal['id']}/"
    assert api.post(f"{one}undo/").json()["code"] == "not_accepted"
    assert api.post(f"{one}accept/").json()["code"] == "needs_confirmation"
    assert api.post(f"{one}accept/", {"confirm": True}).json()["status"] == "accepted"
    assert api.get(f"{one}agreement.pdf", HTTP_ACCEPT="application/pdf").content[:4] == b"%PDF"
    assert api.post(f"{one}undo/").json()["status"] == "undone"
    assert api.get(route).json()["results"] == [api.get(one).json()]


def test_a_stale_deal_gets_409(api):
    event, entries = even_table()
    deal = api.post(f"/api/v1/tournaments/{event.pk}/deals/", {}).json()
    knock_out(event, entries[2])
    answer = api.post(f"/api/v1/deals/{deal['id']}/accept/")
    assert (answer.status_code, answer.json()["code"]) == (409, "deal_stale")


def test_custom_amounts_must_add_up_and_name_each_player_once(api):
    event, entries = even_table()

    def propose(*pairs):
        shares = [{"entry": entries[who].pk, "amount": amount} for who, amount in pairs]
        route = f"/api/v1/tournaments/{event.pk}/deals/"
        return api.post(route, {"method": "custom", "shares": shares}).json()

    assert "$10 is still unassigned" in propose((0, 400), (1, 340), (2, 250))["detail"]
    assert "each player who is left" in propose((0, 500), (1, 500))["detail"]
    assert "twice" in propose((0, 1), (0, 400), (1, 350), (2, 250))["detail"]
    assert not Deal.objects.exists()
    assert propose((2, 250), (0, 400), (1, 350))["shares"][0]["amount"] == "400.00"


def test_a_save_answers_with_the_new_prizes(api):
    event, _ = final_table((40, 30, 20, 10))
    answer = api.post(f"/api/v1/tournaments/{event.pk}/saves/", {"place": 4, "amount": "100"})
    assert answer.json() == {"prizes": ["400.00", "300.00", "200.00", "100.00"]}


def test_strangers_see_no_event_and_the_floor_makes_no_deal(stranger, floor):
    event, _ = even_table()
    assert stranger.get(f"/api/v1/tournaments/{event.pk}/equity/").status_code == 401
    stranger.force_authenticate(floor)
    assert stranger.get(f"/api/v1/tournaments/{event.pk}/equity/").status_code == 200
    assert stranger.post(f"/api/v1/tournaments/{event.pk}/deals/", {}).status_code == 403


def test_the_calculator_takes_a_pool_a_currency_and_a_call(stranger):
    question = {
        "stacks": [1, 1, 1, 1],
        "pool": 3000,
        "percentages": [50, 30, 20],
        "currency": "jpy",
    }
    answer = stranger.post("/api/v1/icm/", question | {"call": {"caller": 1, "shover": 2}}).json()
    assert answer["players"][0]["equity"] == "750"
    assert answer["call"]["caller"] == {"fold": "750", "win": "1150", "lose": "0"}
    assert answer["call"]["percent_needed"] == 65.2174


@pytest.mark.parametrize(
    ("change", "field"),
    [
        ({"stacks": []}, "stacks"),
        ({"stacks": [0, 0]}, "stacks"),
        ({"stacks": [5, -1]}, "stacks[1]"),
        ({"stacks": [5, "many"]}, "stacks[1]"),
        ({"stacks": [5, "nan"]}, "stacks"),
        ({"stacks": [5, True]}, "stacks[1]"),
        ({"stacks": [1] * 201}, "stacks"),
        ({"prizes": ["1.001"]}, "prizes[0]"),
        ({"prizes": [1] * 1001}, "prizes"),
        ({"pool": "100"}, "prizes"),
        ({"prizes": [], "pool": "100", "percentages": [60, 30]}, "percentages"),
        ({"left_to_play_for": "401"}, "left_to_play_for"),
        ({"rounding_unit": "0"}, "rounding_unit"),
        ({"currency": "XX"}, "currency"),
        ({"names": ["Avery"]}, "names"),
        ({"call": {"caller": 0, "shover": 1}}, "caller"),
    ],
)
def test_bad_input_gets_400_and_names_its_field(stranger, change, field):
    answer = stranger.post("/api/v1/icm/", QUESTION | change)
    assert answer.status_code == 400
    assert answer.json()["field"].startswith(field)


def test_staff_may_send_a_large_field(api):
    answer = api.post("/api/v1/icm/", QUESTION | {"stacks": [1] * 1000}).json()
    assert {player["deal"] for player in answer["players"]} == {"1.00"}


def test_a_stranger_is_rate_limited_whatever_address_they_claim(stranger, api, time_machine):
    time_machine.move_to(1_800_000_000, tick=False)
    codes = [
        stranger.post("/api/v1/icm/", QUESTION, HTTP_X_FORWARDED_FOR=f"192.0.2.{n}").status_code
        for n in range(61)
    ]
    assert codes == [200] * 60 + [429]
    page = stranger.get("/icm/", {"stacks": "3 2", "prizes": "9"})
    assert (page.status_code, page["Retry-After"]) == (429, "60")
    assert api.post("/api/v1/icm/", QUESTION).status_code == 200
    time_machine.shift(61)
    assert stranger.post("/api/v1/icm/", QUESTION).status_code == 200
