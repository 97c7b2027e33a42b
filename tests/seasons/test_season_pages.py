"""A season through the console, the admin, the public pages and the API."""

import csv
import io
from decimal import Decimal

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client
from django.urls import reverse
from PIL import Image
from playwright.sync_api import expect
from pypdf import PdfReader

from tests.factories import knock_out
from tests.seasons.leagues import (
    import_files,
    make_season,
    play_night,
    player,
    sample,
    start_night,
    table,
)
from tournaments.models import HistoryImport, Night, Season, Tournament
from tournaments.services.events import lifecycle
from tournaments.services.players import profiles

pytestmark = pytest.mark.django_db


def upload(name):
    return SimpleUploadedFile(*sample(name))


@pytest.fixture
def league():
    season = make_season(formula="max(0, 8.5 - 0.5 * r)", best=8)
    import_files(season, sample("season_by_column.csv"))
    return season


@pytest.mark.parametrize("side", ["", "admin:"])
def test_a_season_is_run_from_either_side(web, side):
    def post(route, *args, **data):
        return web.post(reverse(side + route, args=args), data, follow=True)

    rules = {"name": "Spring", "currency": "USD", "scoring": "formula", "formula": "n - rnk"}
    assert "“rnk” is not a name" in post("new-season", **rules).text
    post("new-season", **rules | {"scoring": "table", "points": "25, 18, 13"})
    season = Season.objects.get()
    first = post("add-night", season.pk)
    assert f'<option value="{season.pk}" selected>Spring' in first.text
    last, _ = play_night(season, "ABC", season_fund=4, name="Week 1")
    assert "Added “Week 2”" in post("add-night", season.pk, seen=last.pk).text

    adjustment = {"player": player("C").pk, "points": "lots", "reason": "Dealt all night"}
    assert 'value="Dealt all night"' in post("adjust-points", season.pk, **adjustment).text
    post("adjust-points", season.pk, **adjustment | {"points": "6"})
    assert [row[1] for row in table(season)] == ["A", "C", "B"]
    assert (
        "Paid $2 to A" in post("pay-from-fund", season.pk, player=player("A").pk, amount="2").text
    )

    terms = {"top": 2, "base_stack": "5k", "chips_a_point": "100", "from_fund": "10"}
    seen = post("season-final", season.pk, **terms).context["seen"]
    assert (
        "is set up, with 2 players"
        in post("season-final", season.pk, **terms, seen=seen, create="").text
    )
    final = Tournament.objects.get(is_season_final=True)
    assert (final.from_fund, [p.chips for p in final.purchases.all()]) == (10_00, [7_500, 6_900])
    assert ("/admin/" in post("seasons").request["PATH_INFO"]) == bool(side)


@pytest.mark.parametrize("side", ["", "admin:"])
def test_an_import_does_what_its_preview_showed_and_only_once(web, side):
    season, known = make_season(), player("Ottoline")
    files = [upload("made_up_3_4.tdt"), upload("made_up_3_7.tdt")]
    link = web.post(reverse(f"{side}import-history"), {"file": files, "season": season.pk}).url
    shown = web.get(link)
    assert "2 nights and 12 new players" in shown.text
    assert not Night.objects.exists()
    otto = next(one for one, _ in shown.context["people"] if one.person.name == "Otto")
    press = {
        "import": "",
        f"who-{otto.key}": known.pk,
        "seen": shown.context["outcome"].fingerprint,
    }
    changed = web.post(link, press)
    assert "Nothing was imported yet" in changed.text
    press["seen"] = changed.context["outcome"].fingerprint
    assert "Imported 2 nights and 11 new players" in web.post(link, press, follow=True).text
    assert "have been imported" in web.post(link, press, follow=True).text
    assert (Night.objects.count(), known.night_results.count()) == (2, 1)
    page = web.get(reverse("player", args=[known.pk])).text
    assert all(part in page for part in ("Lantern League", "6th of 6", "1 knockout"))
    web.post(reverse(f"{side}take-out-history", args=[HistoryImport.objects.get().pk]))
    assert not Night.objects.exists()


def test_everything_public_keeps_to_nicknames_and_text_stays_text(league):
    profiles.update_player(None, player("Orla Venn"), nickname="=<b>Owl", nickname_only=True)
    lifecycle.publish(None, start_night(league, ["Orla Venn", "Teo Brask"])[0])
    get, path = Client().get, league.public_path
    page, night = get(path).text, get(f"{path}nights/{league.nights.first().pk}/").text
    pdf = " ".join(
        p.extract_text() for p in PdfReader(io.BytesIO(get(f"{path}standings.pdf").content)).pages
    )
    sheet = get(f"{path}standings.csv").content.decode("utf-8-sig")
    for text in (page, night, pdf, sheet):
        assert "Owl" in text
        assert "Orla" not in text
    assert "<b>" not in page + night
    assert all(
        part in page
        for part in ("<s>1.5</s>", "If out next", "<polyline", "1. =&lt;b&gt;Owl – 56.5")
    )
    assert list(csv.reader(sheet.splitlines()))[1][:4] == ["1", "'=<b>Owl", "56.5", "63"]
    assert Image.open(io.BytesIO(get(f"{path}standings.png").content)).width == 1080
    assert get(f"{path}standings.xlsx").content.startswith(b"PK")
    assert get(f"/s/other/nights/{league.nights.first().pk}/").status_code == 404


def test_a_plain_event_shows_nothing_of_seasons_and_can_still_be_shared(web):
    event, _ = play_night(None, "AB")
    assert "season’s" not in web.get(reverse("event-settings", args=[event.pk])).text
    assert "1st A – $40\n2nd B" in web.get(reverse("results", args=[event.pk])).text
    assert web.get(reverse("night-picture", args=[event.night.pk]))["Content-Type"] == "image/png"


def test_the_out_dialog_asks_who_only_where_knockouts_are_recorded(web):
    for recorded in (True, False):
        event, (a, _) = start_night(None, "AB", record_knockouts=recorded)
        dialog = web.get(reverse("hand", args=[event.pk]), {"out": a.pk}).text
        assert ("Knocked out by" in dialog) == recorded


def test_a_season_by_the_api(api):
    def call(method, path, body=None, status=200):
        answer = getattr(api, method)(f"/api/v1/{path}", body, format="json")
        assert answer.status_code == status, answer.content
        return answer.json() if answer.content else None

    assert call("post", "seasons/", {"name": "A", "formula": "n +"}, 400)["field"] == "formula"
    assert call("post", "seasons/", {"name": "A", "points": ["NaN"]}, 400)["field"] == "points[0]"
    made = call("post", "seasons/", {"name": "A", "points": [25, "18.5"], "currency": "JPY"}, 201)
    at = f"seasons/{made['id']}/"
    assert (made["points"], made["fund"], made["best"]) == (["25", "18.5"], "0", None)
    settings = {"season": made["id"], "season_fund": "400", "points_multiplier": "2"}
    event = call(
        "post",
        "tournaments/",
        {"name": "Week 1", "buy_in": "2000", "starting_stack": 100} | settings,
        201,
    )
    assert {name: event[name] for name in settings} == settings
    assert call("patch", f"tournaments/{event['id']}/", {"season": 999}, 400)["field"] == "season"

    night, (a, b) = start_night(
        Season.objects.get(), "AB", currency="JPY", buy_in=2_000, season_fund=400
    )
    assert call("get", f"{at}outlook/")["results"][0]["score_if_won"] == "25"
    knock_out(night, b, by=[a])
    row = call(
        "post", f"{at}adjustments/", {"player": a.player_id, "points": "-1", "reason": "Late"}, 201
    )
    line = call("get", f"{at}standings/")["results"][0]
    expected = {"rank": 1, "name": "A", "score": "24", "total": "24", "played": 1, "knockouts": "1"}
    assert {name: line[name] for name in expected} == expected
    call("delete", f"{at}adjustments/{row['id']}/", status=204)
    assert call("patch", at, {"formula": "n - r"})["points"] == []
    assert call("get", f"{at}text/")["text"].endswith("1. A – 1\n2. B – 0")
    call("post", f"{at}fund-payments/", {"player": a.player_id, "amount": "801"}, 409)
    call("post", f"{at}fund-payments/", {"player": a.player_id, "amount": "300"}, 201)
    assert call("post", f"{at}final/", {"top": 2, "base_stack": 100}, 201)["from_fund"] == "500"
    assert call("get", at)["fund"] == "0"


def test_history_by_the_api(api):
    season = make_season()

    def send(route, **more):
        body = {"file": upload("made_up_3_7.tdt"), **more}
        return api.post(f"/api/v1/imports/{route}/", body, format="multipart").json()

    shown = send("history/preview", season=season.pk)
    assert (shown["standings"][0]["score"], Night.objects.count()) == ("11", 0)
    assert send("history", season=season.pk, fingerprint="old")["code"] == "stale"
    assert send("history", choices="[1]")["field"] == "choices"
    done = send("history", season=season.pk, fingerprint=shown["fingerprint"])
    assert table(season)[0] == (1, "Zoë", 11, 11)
    assert api.delete(f"/api/v1/imports/history/{done['id']}/").status_code == 204
    assert Decimal(send("event")["buy_in"]) == Decimal("32.5")


def test_points_are_previewed_as_typed_and_standings_copied(open_page, director, league):
    page = open_page(reverse("season-settings", args=[league.pk]), director, phone=True)
    page.get_by_label("Formula", exact=True).fill("100 * n + r")
    expect(page.locator("#points-preview")).to_contain_text("2,003")
    page.goto(league.public_path)
    page.get_by_role("button", name="Copy for chat").click()
    expect(page.get_by_label("Text for a chat")).to_be_visible()
    assert "1. Orla Venn – 56.5" in page.get_by_label("Text for a chat").input_value()
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
