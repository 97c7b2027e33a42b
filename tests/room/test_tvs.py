"""Pairing a TV, what it is told, and the venue's own page."""

import re
from datetime import timedelta

import pytest
import time_machine
from django.test import Client
from django.utils import timezone

from tests.factories import enter, in_play, knock_out, make_event, refused, undo_last
from tests.flights.festivals import add_flights, pdf_text, play
from tournaments.models import Player, Screen
from tournaments.rules.chip_case import Chip
from tournaments.rules.colours import backdrop, luminance
from tournaments.services.accounts.venue import change_venue
from tournaments.services.events import event_setup, lifecycle
from tournaments.services.floor import clock_buttons, screens, seating
from tournaments.services.floor.chip_case import keep_chips
from tournaments.web.room import poll_cache

pytestmark = pytest.mark.django_db


def code_on(tv, path="/tv/"):
    return re.search(r'id="code" class="code">([0-9 ]+)', tv.get(path).text)[1]


def paired(web, path="/tv/"):
    tv = Client()
    web.post("/screens/", {"code": code_on(tv, path)})
    return tv


def state(web, event):
    return web.get(f"{event.get_absolute_url()}tv/state/").json()["state"]


def test_a_short_address_gives_nothing_away_until_the_desk_types_its_code(web):
    change_venue(None, name="Secret Room")
    in_play(3, name="Private Game")
    tv, stranger = Client(), Client()
    code = code_on(tv)
    assert code_on(tv) == code
    assert web.post("/screens/", {"code": "1234567"}).status_code == 400
    assert "TV 1 is paired" in web.post("/screens/", {"code": code}, follow=True).text
    assert web.post("/screens/", {"code": code}).status_code == 400
    assert "Private Game" in tv.get("/tv", follow=True).text
    for path in ("/tv/", "/tv/1/", "/tv/2/", "/tv/1/state/"):
        assert not re.search("Private|Secret", stranger.get(path).text)


def test_a_tv_that_lost_its_cookie_gets_its_address_back_and_the_old_browser_loses_it(web):
    old, (event, _) = paired(web), in_play(3)
    screens.point(None, Screen.objects.get(), event)
    new = paired(web, "/tv/1/")
    assert new.get("/tv/1/state/").json()["state"]["figures"]["name"] == event.name
    assert (old.get("/tv/1/state/").status_code, Screen.objects.count()) == (205, 1)


def test_a_code_runs_out(web):
    code = code_on(Client())
    later = time_machine.travel(timezone.now() + timedelta(minutes=16))
    with later, refused("No TV is showing that code"):
        screens.pair(None, code)


def test_a_flood_of_codes_is_turned_away():
    assert [Client().get("/tv/").status_code for _ in range(31)][-2:] == [200, 429]


@pytest.mark.parametrize("side", ["", "/admin"])
def test_the_desk_points_a_tv_at_a_flight_the_lobby_or_nothing(web, side):
    tv, event = paired(web), make_event()
    one, two = add_flights(event)
    play(one, 3), play(two, 4)
    change = f"{side}/screens/{Screen.objects.get().pk}/"
    web.post(change, {"showing": two.url_key, "rotates": "on"})
    answer = tv.get("/tv/1/state/").json()
    assert (answer["state"]["figures"]["players_left"], answer["rotates"]) == ("4", True)
    web.post(change, {"showing": ""})
    lobby = tv.get("/tv/1/state/").json()["state"]["lobby"]
    assert sorted(row["figures"]["players_left"] for row in lobby) == ["3", "4"]
    web.post(change, {"remove": "yes"})
    assert tv.get("/tv/1/state/").status_code == 205


def test_a_tv_whose_event_is_deleted_shows_the_lobby(web):
    tv, event = paired(web), make_event()
    screens.point(None, Screen.objects.get(), event)
    event_setup.delete_event(None, event)
    assert tv.get("/tv/1/state/").json()["state"]["lobby"] == []


def test_the_draw_is_shown_until_the_start_under_public_names(web):
    event = make_event()
    shy = enter(event, 3)[0]
    Player.objects.filter(pk=shy.player_id).update(nickname="Ace", nickname_only=True)
    assert state(web, event)["seat_draw"] == []
    lifecycle.draw_seats(None, event)
    shy.refresh_from_db()
    assert state(web, event)["seat_draw"][0] == ["Ace", "1", str(shy.seat)]
    lifecycle.start(None, event)
    now = state(web, event)
    assert (now["seat_draw"], now["lists"][0]["rows"][0][0]) == ([], "Ace")


def test_a_broken_table_is_called_for_a_while_and_so_is_its_undo(web):
    event, _ = in_play(6, seats_per_table=4)
    knock_out(event, *(event.entries.filter(table=table).first() for table in (1, 2)))
    seating.break_table(None, event, 2)
    assert [call["row"][1] for call in state(web, event)["calls"]] == ["1", "1"]
    with time_machine.travel(timezone.now() + timedelta(minutes=2)):
        change_venue(None, name="Anything")
        assert state(web, event)["calls"] == []
        undo_last(event)
        assert [call["row"][1] for call in state(web, event)["calls"]] == ["2", "2"]


def test_an_alternate_is_called(web):
    event, entries = in_play(4, close=False, capacity=3)
    knock_out(event, entries[0])
    (call,) = state(web, event)["calls"]
    assert (call["alternate"], call["row"][0]) == (True, entries[3].player.name)


def test_the_look_is_set_under_venue(web):
    shown = web.get("/venue/").context["form"]
    form = {name: value for name, value in shown.initial.items() if value}
    web.post("/venue/", form | {"colour": "#ff0000"})
    keep_chips(None, [Chip(100, "black"), Chip(25, "green"), Chip(500)])
    now = state(web, in_play(2)[0])
    assert [chip["value"] for chip in now["chips"]] == ["25", "100"]
    assert now["look"]["colour"] == backdrop("#ff0000") != "#ff0000"
    assert now["spoken"][0].startswith("Level 1. The blinds are ")


@pytest.mark.parametrize("colour", ["#ffffff", "#ffff00", "#00ff00", "#0000ff", "#000000"])
def test_the_palest_text_can_be_read_on_any_colour(colour):
    text, behind = (luminance(list(bytes.fromhex(c[1:]))) for c in ("#c4d0ca", backdrop(colour)))
    assert (text + 0.05) / (behind + 0.05) >= 4.5


def test_no_qr_code_is_shown_while_the_room_cannot_reach_the_server(web, settings):
    settings.ALLOWED_HOSTS, here = ["localhost"], {"Host": "localhost"}
    event = make_event()
    lifecycle.publish(None, event)
    sheet, code = f"{event.get_absolute_url()}structure-sheet.pdf", f"{event.public_path}qr.svg"
    assert b"/URI" not in web.get(sheet, headers=here).content
    assert web.get(code, headers=here).status_code == 404
    assert "--lan" not in web.get(f"{event.public_path}tv/", headers=here).text
    settings.ROOM_URL = "http://192.168.1.5:8000"
    assert settings.ROOM_URL in pdf_text(web.get(sheet, headers=here))
    assert web.get(code, headers=here).status_code == 200


def test_the_venues_page_is_off_until_it_is_turned_on_and_lists_only_what_is_published(client):
    (running, _), (done, entries) = in_play(3, name="Now On"), in_play(2, name="All Over")
    knock_out(done, entries[1])
    for event in (running, done, make_event(name="Next Week")):
        lifecycle.publish(None, event)
    in_play(3, name="Private Game")
    forgotten = make_event(name="Never Played", starts_at=timezone.now() - timedelta(days=9))
    add_flights(festival := make_event(name="Festival", buy_in=777))
    for event in (forgotten, festival):
        lifecycle.publish(None, event)
    assert client.get("/live/").status_code == 404
    change_venue(None, has_public_page=True)
    page = client.get("/live/").text
    order = ["Now On", "Next Week", "All Over", f"Won by {entries[0].player}"]
    assert sorted(order, key=page.index) == order
    assert ("Private Game" in page, "Never Played" in page) == (False, False)
    assert (page.count("Festival, Day"), page.count("$777")) == (3, 2)
    assert "Festival, Tag 1A" in client.get("/live/", headers={"Accept-Language": "de"}).text


def test_the_home_page_has_what_is_running_then_what_is_coming_then_the_past(web):
    in_play(3, name="Now On")
    now = timezone.now()
    make_event(name="Sooner", starts_at=now + timedelta(days=1))
    make_event(name="Later", starts_at=now + timedelta(days=9))
    done, entries = in_play(2, name="All Over")
    knock_out(done, entries[1])
    order = ["Now On", "Sooner", "Later", "Past events", "All Over"]
    assert sorted(order, key=web.get("/").text.index) == order
    found = web.get("/?q=later").text
    assert ("Later" in found, "Sooner" in found) == (True, False)


def test_in_a_big_field_the_tv_sees_a_pause_at_once_though_phones_may_wait(client, monkeypatch):
    monkeypatch.setattr(poll_cache.snapshots, "grace", lambda snapshot: 60)
    monkeypatch.setattr(poll_cache, "FRESH_SECONDS", 0)
    event, _ = in_play(3, close=False)
    lifecycle.publish(None, event)

    def running():
        polls = (client.get(f"{event.public_path}{kind}state/") for kind in ("", "tv/"))
        return [bool(poll.json()["state"]["clock"]["running_since"]) for poll in polls]

    assert running() == [True, True]
    clock_buttons.pause(None, event)
    assert running() == [True, False]


def test_a_removed_tv_does_not_take_its_number_from_the_next(web):
    removed = paired(web)
    screens.remove(None, Screen.objects.get())
    waits_at = removed.get("/tv/1/").url
    other = paired(web)
    web.post("/screens/", {"code": code_on(removed, waits_at)})
    assert (other.get("/tv/").url, removed.get("/tv/").url) == ("/tv/1/", "/tv/2/")


def test_a_page_from_before_another_desks_change_does_not_undo_it(web):
    paired(web)
    screen, event = Screen.objects.get(), make_event()
    assert 'name="was" value=""' in web.get("/screens/").text
    screens.point(None, screen, event)
    change, stale = f"/screens/{screen.pk}/", {"was": "", "showing": "", "rotates": "on"}
    assert "changed after you opened" in web.post(change, stale, follow=True).text
    assert Screen.objects.get().tournament == event
    screens.remove(None, screen)
    assert "already been removed" in web.post(change, {"remove": "yes"}, follow=True).text


@pytest.mark.parametrize("typed", ["/TV", "/Tv/", "/TV/1"])
def test_the_address_can_be_typed_in_capitals(client, typed):
    assert 'id="code"' in client.get(typed, follow=True).text
