import pytest

from tests.factories import in_play, knock_out, make_event

pytestmark = pytest.mark.django_db


def base(event):
    return f"/api/v1/tournaments/{event.pk}/"


def test_clock_is_read_paused_and_resumed(api):
    event, _ = in_play(4)
    clock = f"{base(event)}clock/"
    read = api.get(clock).json()
    assert (read["running"], read["level"], read["players_left"]) == (True, 1, 4)
    assert api.post(f"{clock}pause/").json()["running"] is False
    assert api.post(f"{clock}next/").json()["level"] == 2
    assert api.post(f"{clock}add-time/", {"seconds": -90}).json()["seconds_left"] == 1_110
    assert api.post(f"{clock}hand-for-hand/", {"on": True}).json()["hand_for_hand"]
    assert api.post(f"{clock}next-hand/").json()["seconds_left"] == 990
    api.post(f"{clock}hand-for-hand/", {"on": False})
    assert api.post(f"{clock}message/", {"message": "Tea"}).json()["message"] == "Tea"
    assert api.post(f"{clock}resume/").json()["running"] is True


def test_a_broken_rule_is_409_and_malformed_input_400(api, client):
    event = make_event()
    refused = api.post(f"{base(event)}clock/pause/")
    assert (refused.status_code, refused.json()["code"]) == (409, "not_started")
    for seconds in ("soon", 0, 10**30):
        assert api.post(f"{base(event)}clock/add-time/", {"seconds": seconds}).status_code == 400
    assert api.post(f"{base(event)}tables/{10**30}/hold/").status_code == 400
    assert api.post(f"{base(event)}tables/{10**30}/break/").status_code in {400, 409}
    assert client.get(f"{base(event)}clock/").status_code in {401, 403}


def test_a_generated_structure_can_be_stored_as_it_comes(api):
    link = f"{base(make_event())}levels/"
    plan = {"players": 20, "stack": 10_000, "minutes": 240, "chips": [25, 100, 500, 1_000]}
    made = api.post("/api/v1/blind-structures/generate/", plan).json()
    assert made["finish"]["likely"]["minutes"] == pytest.approx(240, rel=0.05)
    api.put(link, {"levels": made["levels"]})
    assert api.get(link).json()["levels"] == made["levels"]
    assert api.put(link, {"preset": "turbo"}).json()["levels"][0]["minutes"] == 10
    assert api.put(link, {}).status_code == 400
    assert "Row 1" in api.put(link, {"levels": [{"minutes": 5}]}).json()["detail"]


def test_tables_are_broken_and_redrawn_as_proposed(api):
    event, entries = in_play(19)
    knock_out(event, entries[0])
    proposal = api.get(f"{base(event)}tables/").json()["proposal"]
    assert (proposal["step"], proposal["from_table"]) == ("break", 3)
    floor = api.post(f"{base(event)}tables/3/break/").json()
    assert ([table["players"] for table in floor["tables"]], floor["proposal"]) == ([9, 9], None)
    knock_out(event, *entries[1:10])
    assert len(api.post(f"{base(event)}redraw/").json()["tables"]) == 1
    assert [row["seat"] for row in api.get(f"{base(event)}seats/").json()["results"]] == [
        *range(1, 10)
    ]


def test_a_player_is_moved_and_pinned_but_not_into_a_closed_seat(api):
    event, (entry, *_) = in_play(3)
    link = f"/api/v1/entries/{entry.pk}/"
    api.post(f"{base(event)}tables/2/close-seat/", {"seat": 1})
    assert api.post(f"{link}seat/", {"table": 2, "seat": 1}).json()["code"] == "seat_closed"
    api.post(f"{link}seat/", {"table": 2, "seat": 4})
    pinned = api.post(f"{link}pin/", {"pinned": True}).json()
    assert (pinned["table"], pinned["seat"], pinned["pinned"]) == (2, 4, True)
