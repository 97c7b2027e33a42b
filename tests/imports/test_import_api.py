import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from tests.factories import in_play, make_event
from tests.files.reading_helpers import EXAMPLES
from tournaments.models import Player
from tournaments.services.players.profiles import create_player


def post(api, route, **body):
    return api.post(f"/api/v1/imports/{route}/", body)


def test_a_preview_gives_rows_and_matches_and_the_import_takes_choices(api):
    john = create_player(None, name="John Smith")
    preview = post(api, "players/preview", text="Jon Smyth\nHank").json()
    assert preview["rows"] == [{"name": "Jon Smyth", "email": ""}, {"name": "Hank", "email": ""}]
    assert preview["matches"][0] == {
        "row": 1,
        "verdict": "likely_duplicate",
        "choice": "new",
        "why": "Similar name",
        "candidates": [john.pk],
    }
    assert Player.objects.count() == 1
    assert post(api, "players", text="Jon Smyth\nHank", choices={1: john.pk}).json()["created"] == 1


def test_a_preview_is_read_afresh_whatever_its_idempotency_key(api):
    def verdict():
        route, key = "/api/v1/imports/players/preview/", {"Idempotency-Key": "k"}
        answer = api.post(route, {"text": "Ada Abacus"}, headers=key)
        return answer.json()["matches"][0]["verdict"]

    assert verdict() == "new"
    create_player(None, name="Ada Abacus")
    assert verdict() == "match"


def test_an_uploaded_ticket_list_is_registered(api):
    event = make_event()
    file = SimpleUploadedFile("tickets.csv", (EXAMPLES / "players_ticket_export.csv").read_bytes())
    body = {"file": file, "tournament": event.pk}
    answer = api.post("/api/v1/imports/players/", body, format="multipart").json()
    assert (answer["registered"], event.entries.count()) == (2, 2)
    assert "Ines Barro" in answer["warnings"][0]


def test_a_preview_lists_problems_beside_the_columns_that_would_mend_them(api):
    text = "Wo,Wieviel\n1,50\n2,50"
    preview = post(api, "payouts/preview", text=text, header_row=1, separator="comma").json()
    assert (preview["rows"], len(preview["problems"]), len(preview["columns"])) == ([], 2, 2)
    mended = post(api, "payouts/preview", text=text, header_row=1, columns="place,percent").json()
    assert mended["rows"][0] == {"place_from": 1, "place_to": 1, "percent": "50"}


@pytest.mark.parametrize(
    ("route", "body", "cause"),
    [
        ("players", {}, "Choose a file"),
        ("players", {"text": "Name\n#REF!"}, "Row 2, column A"),
        ("players", {"text": "Al", "choices": [1]}, "Give them like"),
        ("players", {"text": "Al", "choices": {"9": "skip"}}, "Row 9"),
        ("players", {"text": "Al", "tournament": 999}, "no event with the id 999"),
        ("blinds", {"text": "25/50"}, "Choose the event"),
        ("shoes", {"text": "Al"}, "cannot be imported"),
    ],
)
def test_bad_input_gets_400_and_the_cause(api, route, body, cause):
    answer = post(api, route, **body)
    assert (answer.status_code, Player.objects.count()) == (400, 0)
    assert cause in answer.json()["detail"]


def test_a_broken_rule_gets_409(api):
    answer = post(api, "players", text="Hank", tournament=in_play(2)[0].pk)
    assert (answer.status_code, answer.json()["code"]) == (409, "registration_closed")


def test_exports_are_served_whatever_the_client_accepts(api):
    create_player(None, name="Hank")
    assert b"Hank" in api.get("/api/v1/exports/players.csv", HTTP_ACCEPT="text/csv").content
    levels = api.get(f"/api/v1/tournaments/{make_event().pk}/exports/levels.xlsx")
    assert levels.content.startswith(b"PK")
