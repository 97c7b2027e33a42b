"""What anyone may open is built once for each revision, and is never out of date."""

import threading
from concurrent.futures import ThreadPoolExecutor
from decimal import Decimal
from unittest.mock import Mock

import pytest
from django.test import Client
from drf_spectacular.generators import SchemaGenerator
from reportlab.platypus import BaseDocTemplate

from tests.factories import knock_out, make_event, undo_last
from tests.flights.festivals import pdf_text
from tests.route_access import ACCESS, ANYONE
from tests.seasons.leagues import make_season, play_night, player, start_night
from tests.test_every_route import NOT_WALKED, address, routes, values  # noqa: F401
from tournaments.services.accounts.venue import change_venue
from tournaments.services.events import lifecycle
from tournaments.services.events.event_setup import update_event
from tournaments.services.players import profiles
from tournaments.services.records import erasure, merging
from tournaments.services.seasons import season_setup
from tournaments.services.undo import undo
from tournaments.web.core.middleware import kept_answers
from tournaments.web.core.middleware.kept_answers import Keeper
from tournaments.web.room import poll_cache

pytestmark = pytest.mark.django_db
SECRET = "Secreta Uno"
# A new public route is kept with `for_visitors`, or is added here with its reason.
NOT_KEPT = {
    "they carry the time, round figures that `poll_cache` keeps": (
        "public public-state public-tv public-tv-state public-seats public-chips public-results "
        "public-bounties paired-tv-state venue-page"
    ),
    "they differ for each visitor": "sign-in welcome new-tv paired-tv tv-in-capitals installation",
    "they work on what is typed, under a rate limit": (
        "planner planner-export calculator calculator-csv calculator-pdf "
        "api/v1/icm/ api/v1/planner/"
    ),
    "they are one person's, under a rate limit": "personal personal-calendar ask-for-place",
    "there is nothing to build": "venue-logo help help-page help-picture api-reference",
}


def words(answer):
    return pdf_text(answer) if answer["Content-Type"] == "application/pdf" else answer.text


@pytest.fixture
def pdfs_built(monkeypatch):
    built, build = [], BaseDocTemplate.build
    monkeypatch.setattr(BaseDocTemplate, "build", lambda *a, **k: built.append(build(*a, **k)))
    return built


def test_every_public_route_is_kept_or_has_a_reason(values, settings, monkeypatch):  # noqa: F811
    settings.ROOM_URL = "http://192.168.1.5:8000"
    change_venue(None, has_public_page=True)
    monkeypatch.setattr(SchemaGenerator, "get_schema", lambda *_, **__: {})
    excused = " ".join(NOT_KEPT.values()).split()
    for key, route in routes():
        if ACCESS.get(key) == ANYONE and key not in {*NOT_WALKED, *excused}:
            kept_answers.forget_all()
            assert Client().get(address(route, values)).status_code == 200, route
            assert kept_answers.answers.size, f"{route} is built afresh for each visitor."


def test_a_sheet_is_built_once_whatever_else_the_visitor_sends(client, pdfs_built):
    season = make_season()
    play_night(season, "AB")
    event, _ = start_night(None, "CD")
    lifecycle.publish(None, event)
    sheets = [f"{season.public_path}standings.pdf", f"{event.public_path}structure-sheet.pdf"]
    for path in sheets:
        first = client.get(path).content
        client.cookies["sessionid"] = "made-up"
        assert client.get(path, {"x": 1, "paper": "LETTER"}).content == first
        assert client.get(path, {"paper": "a4"}).content != first
    assert len(pdfs_built) == 4
    play_night(None, "EF")  # Another event is nothing to either of them.
    assert [client.get(path).status_code for path in sheets] == [200, 200]
    assert len(pdfs_built) == 4
    change_venue(None, name="Lantern Room")
    assert all("Lantern Room" in words(client.get(path)) for path in sheets)
    undo(None, event.history.get(kind="publish"))
    assert client.get(sheets[1]).status_code == 404


def test_the_schema_is_built_once_for_each_format(client, api, monkeypatch):
    built = Mock(return_value={"openapi": "3"})
    monkeypatch.setattr(SchemaGenerator, "get_schema", built)
    for who, query in ((client, ""), (client, "?x=1"), (api, "")):
        assert who.get(f"/api/v1/schema/{query}").text == "openapi: '3'\n"
    assert client.get("/api/v1/schema/?format=json").json() == {"openapi": "3"}
    assert built.call_count == 2


def test_each_language_has_its_own_copy(client):
    season = make_season()
    play_night(season, "AB")
    for language, heading in [("de", "Rangliste nach"), ("en", "Standings after")] * 2:
        assert heading in client.get(season.public_path, headers={"Accept-Language": language}).text


def test_a_kept_page_holds_nothing_of_whoever_asked_first(client):
    season = make_season()
    play_night(season, "AB")
    client.cookies["sessionid"] = "made-up"
    client.get(season.public_path, {"planted": "here"})
    second = Client().get(season.public_path)
    assert ("planted" in second.text, len(second.cookies)) == (False, 0)


def test_the_standings_follow_every_change(client):
    season = make_season()
    event, _ = play_night(season, "ABC")

    def top():
        return client.get(f"{season.public_path}standings.csv").text.splitlines()[1].split(",")[1:3]

    assert top() == ["A", "3"]
    row = season_setup.adjust_points(None, season, player("C"), Decimal(5), "Dealt all night")
    assert top() == ["C", "6"]
    season_setup.remove_adjustment(None, season, row.pk)
    season_setup.update_season(None, season, {"formula": "10 * r"})
    assert top() == ["C", "30"]
    undo_last(event)
    assert "appear when the first night" in client.get(season.public_path).text


def go_by_nickname(one):
    profiles.update_player(None, one, nickname="Ghost", nickname_only=True)


def merge_into_a_nickname(one):
    go_by_nickname(player("Other Record"))
    merging.merge_players(None, player("Other Record"), one)


def erase(one):
    erasure.erase_player(None, one)


@pytest.mark.parametrize("hide", [go_by_nickname, merge_into_a_nickname, erase])
def test_a_name_that_is_taken_back_is_gone_at_the_next_request(client, monkeypatch, hide):
    monkeypatch.setattr(poll_cache, "FRESH_SECONDS", 0)
    monkeypatch.setattr(poll_cache, "MAX_AGE", 600)
    monkeypatch.setattr(poll_cache.snapshots, "grace", lambda snapshot: 600)
    change_venue(None, has_public_page=True)
    season = make_season()
    over, _ = play_night(season, [SECRET, "B"], buy_in=0)
    running, _ = start_night(season, "CD")
    for event in (over, running):
        lifecycle.publish(None, event)
    parts = ["", "standings.pdf", "standings.csv", f"nights/{over.night.pk}/"]
    paths = [season.public_path + part for part in parts]
    paths += [f"{over.public_path}results/", f"{over.public_path}state/"]
    paths += [f"{running.public_path}tv/state/", "/live/"]
    picture = client.get(f"{season.public_path}standings.png").content
    assert [path for path in paths if SECRET not in words(client.get(path))] == []
    hide(player(SECRET))
    assert [path for path in paths if SECRET in words(client.get(path))] == []
    assert client.get(f"{season.public_path}standings.png").content != picture


def test_a_poll_from_memory_does_not_outlive_unpublishing(client, web, monkeypatch):
    monkeypatch.setattr(poll_cache, "FRESH_SECONDS", 600)
    event, _ = start_night(None, "AB")
    lifecycle.publish(None, event)
    assert client.get(f"{event.public_path}state/").status_code == 200
    web.post(f"/api/v1/history/{event.history.get(kind='publish').pk}/undo/")
    assert client.get(f"{event.public_path}state/").status_code == 404


def test_a_poll_from_memory_does_not_outlive_a_name(client, api, monkeypatch):
    monkeypatch.setattr(poll_cache, "FRESH_SECONDS", 600)
    event, _ = play_night(None, [SECRET, "B"])
    lifecycle.publish(None, event)
    assert SECRET in client.get(f"{event.public_path}state/").text
    api.patch(f"/api/v1/players/{player(SECRET).pk}/", {"nickname": "Ghost", "nickname_only": True})
    assert SECRET not in client.get(f"{event.public_path}state/").text


def test_an_unpublished_night_in_play_is_not_on_the_seasons_page(client, web):
    season = make_season()
    play_night(season, "AB")
    event, (_, second) = start_night(season, [SECRET, "Secreta Duo"], name="Back Room")

    def shown():
        page = client.get(season.public_path).text
        return [part in page for part in ("Back Room", "Secreta", "data-refresh")]

    assert shown() == [False] * 3
    assert "In play: Back Room" in web.get(season.get_absolute_url()).text
    assert "Back Room" not in web.get(season.public_path).text
    lifecycle.publish(None, event)
    assert shown() == [True] * 3
    undo(None, event.history.get(kind="publish"))
    assert shown() == [False] * 3
    knock_out(event, second)
    assert shown() == [True, True, False]


@pytest.mark.parametrize("ending", ["", "results.png"])
def test_a_night_that_scores_nothing_is_public_only_while_it_is_published(client, ending):
    season = make_season()
    counted, _ = play_night(season, "AB")
    event, _ = play_night(season, [SECRET, "B"], points_multiplier=0, name="Back Room")

    def answer(night_id):
        return client.get(f"{season.public_path}nights/{night_id}/{ending}")

    assert answer(counted.night.pk).status_code == 200
    assert (answer(event.night.pk).status_code, answer(event.night.pk).text) == (
        404,
        answer(0).text,
    )
    for part in ("", "standings.pdf", "standings.csv"):
        page = words(client.get(season.public_path + part))
        assert ("Secreta" in page, "Back Room" in page) == (False, False)
    lifecycle.publish(None, event)
    assert answer(event.night.pk).status_code == 200
    undo(None, event.history.get(kind="publish"))
    assert answer(event.night.pk).status_code == 404


def test_the_season_settings_of_an_event_say_what_becomes_public(web):
    event, _ = start_night(make_season(), "AB")
    page = web.get(f"{event.get_absolute_url()}settings/").text
    assert "Nothing else of an unpublished event is public." in page


def test_a_crowd_waits_for_one_build():
    keeper, arrived, build = Keeper(10, len), threading.Barrier(12), Mock(return_value="page")

    def slowly():
        threading.Event().wait(0.05)
        return build()

    def ask(_):
        arrived.wait()
        return keeper.get("key", 1, slowly)

    with ThreadPoolExecutor(12) as crowd:
        assert list(crowd.map(ask, range(12))) == ["page"] * 12
    assert build.call_count == 1


def test_what_was_used_longest_ago_makes_room():
    keeper = Keeper(10, len)
    for key in "aba":
        keeper.get(key, 1, lambda: "old!")
    keeper.get("c", 1, lambda: "old!")
    assert keeper.size == 8
    assert [keeper.get(key, 1, lambda: "new!") for key in "ab"] == ["old!", "new!"]


def test_a_satellite_names_only_a_published_target_and_follows_other_rows(client):
    season, target = make_season(), make_event(name="SecretMain")
    satellite = make_event(seat_value=200, ticket_for=target, season=season)
    lifecycle.publish(None, satellite)

    def shown(text):
        paths = (satellite.public_path, f"{satellite.public_path}structure-sheet.pdf")
        return [text in words(client.get(path)) for path in paths]

    assert shown("SecretMain") == [False, False]
    lifecycle.publish(None, target)
    assert shown("SecretMain") == [True, True]
    update_event(None, target, {"name": "OtherMain"})
    assert shown("OtherMain") == [True, True]
    season_setup.update_season(None, season, {"name": "Winterleague"})
    assert shown("Winterleague") == [True, True]


def test_the_poll_of_a_browser_that_was_never_a_tv_costs_no_query(
    client, django_assert_num_queries
):
    with django_assert_num_queries(0):
        assert client.get("/tv/1/state/").status_code == 205
