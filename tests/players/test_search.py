"""The search finds a regular however they are typed, and never adds them a second time."""

from datetime import timedelta

import pytest
from django.contrib.messages import get_messages
from django.urls import reverse

from tests.factories import enter, in_play, knock_out, make_event, refused
from tournaments.models import Elimination, Entry, Player
from tournaments.services.entries import registration
from tournaments.services.events import lifecycle
from tournaments.services.play import agreements
from tournaments.services.players import profiles, search
from tournaments.services.records import erasure
from tournaments.services.records.merging import merge_players

pytestmark = pytest.mark.django_db
HTMX = {"HX-Request": "true"}


@pytest.fixture
def event():
    """An empty event at a club with some regulars."""
    add = profiles.create_player
    add(None, name="Dave Hartley", phone="+44 7700 900123", email="dh@example.org")
    add(None, name="Carl Young")
    add(None, name="Rocco Sample", nickname="Big Rock")
    add(None, name="John Smith")
    add(None, name="John Smith")
    merge_players(None, add(None, name="Bea Quill"), add(None, name="Beatrix Marrow"))
    return make_event()


def find(web, event, text=""):
    return web.get(reverse("find", args=[event.pk]), {"q": text})


def press_enter(web, event, text):
    """Before the matches are shown."""
    return web.post(reverse("register", args=[event.pk]), {"name": text, "unseen": 1}, headers=HTMX)


@pytest.mark.parametrize(
    ("text", "meant"),
    [
        ("Dave H", "Dave Hartley"),
        ("Young Carl", "Carl Young"),
        ("Big Rock", "Rocco Sample"),
        ("John Smith (2)", "John Smith (2)"),
        ("beatrix marrow", "Bea Quill"),
        ("07700-900-123", "Dave Hartley"),
        ("(7700) 900123", "Dave Hartley"),
        ("DH@example.org", "Dave Hartley"),
    ],
)
def test_a_regular_is_found_at_every_desk_and_never_added_again(web, event, text, meant):
    page = find(web, event, text)
    assert str(page.context["found"].highlighted) == meant
    assert page.text.count("data-first") == 1
    admin_desk = web.get(reverse("admin:register", args=[event.pk]), {"q": text})
    assert [str(row.player) for row in admin_desk.context["rows"]] == [meant]
    assert "Add and register" not in page.text + admin_desk.text
    listed = web.get(reverse("admin:tournaments_player_changelist"), {"q": text})
    assert [str(player) for player in listed.context["cl"].result_list] == [meant]
    assert meant in web.get(reverse("players"), {"q": text}).text

    answer = press_enter(web, event, text)
    assert Player.objects.known().count() == 6
    if text in {"Dave H", "Young Carl"}:
        assert f"That could be {meant}" in answer.text
        assert not event.entries.exists()
    else:
        assert str(event.entries.get().player) == meant


@pytest.mark.parametrize("text", ["Carl Yuong", "Dave Hartly", "Carl J Young"])
def test_a_slip_is_neither_guessed_nor_added_without_asking(web, event, text):
    page = find(web, event, text)
    assert len(page.context["found"].matches) == 1
    assert "data-first" not in page.text
    assert "That could be" in press_enter(web, event, text).text
    web.post(reverse("register", args=[event.pk]), {"name": text}, headers=HTMX)
    assert event.entries.get().player.name == text


def test_a_queue_of_new_names_is_never_questioned(web, event):
    names = ["Jane Smith", "Arl Young", "Dave Young", "Guest 10", "Guest 1", "Guest 2", "Zed"]
    for name in names:
        press_enter(web, event, name)
    assert [entry.player.name for entry in event.entries.all()] == names


@pytest.mark.parametrize("text", ["555 0100 999", "nobody@example.org", "3-5"])
def test_a_number_or_an_address_does_not_become_a_player(web, event, text):
    assert "Nobody was found" in press_enter(web, event, text).text
    assert not event.entries.exists()


def test_the_floor_cannot_search_by_phone_number(client, floor, event):
    client.force_login(floor)
    assert find(client, event, "07700 900123").context["found"].matches == []


@pytest.mark.parametrize("route", ["new-player", "admin:tournaments_player_add"])
def test_adding_a_lookalike_away_from_the_desk_takes_a_second_step(web, event, route):
    asked = web.post(reverse(route), {"name": "Young Carl"})
    assert "could be" in asked.text
    assert "Carl Young" in asked.text
    assert Player.objects.known().count() == 6
    web.post(reverse(route), {"name": "Young Carl", "another": "Young Carl"})
    assert Player.objects.known().count() == 7


def test_erasing_a_player_erases_their_other_names(event):
    bea = Player.objects.get(name="Bea Quill")
    assert bea.names == ["Bea Quill", "Beatrix Marrow"]
    erasure.erase_player(None, bea)
    assert "Marrow" not in str(list(Player.objects.values()))
    assert search.find_players(event, "marrow") == []


def test_my_seat_knows_a_nickname(client, event):
    registration.register(None, event, Player.objects.get(nickname="Big Rock"))
    enter(event, ["Ann Other"])
    lifecycle.publish(None, event)
    lifecycle.start(None, event)
    page = client.get(f"/t/{event.public_key}/seats/", {"q": "big rock"}).text
    assert "Rocco Sample" in page
    assert "Ann Other" not in page


def test_a_merge_goes_by_the_order_of_events_not_by_the_computers_clock():
    event, (first, together, _) = in_play(3, close=False)
    knock_out(event, first)
    (later,) = enter(event, ["Sample Again"])
    hour = timedelta(hours=1)
    Entry.objects.filter(pk=later.pk).update(created_at=first.created_at - 2 * hour)
    Elimination.objects.update(created_at=first.created_at - hour)
    with refused("at the same time"):
        merge_players(None, first.player, together.player)
    assert merge_players(None, first.player, later.player).joined == [event]


def test_a_debt_from_an_earlier_event_is_shown_at_the_desk_alone(web, client, floor):
    (owing,) = enter(make_event(name="Last Friday"), ["Ann Sample"], "owed")
    event = make_event()
    assert "Owes $100 from Last Friday" in find(web, event, "ann").text
    client.force_login(floor)
    assert "Owes" not in find(client, event, "ann").text
    assert "owes $100 from Last Friday" in press_enter(web, event, "Ann Sample")["HX-Trigger"]
    entry = event.entries.get(player=owing.player)
    assert "Owes $100" in web.get(reverse("entry", args=[event.pk, entry.pk])).text


def test_after_a_deal_the_roster_shows_what_each_player_agreed(web):
    event, (ann, bo, cy) = in_play(3, paid_places=2)
    knock_out(event, cy)
    assert "agreed" not in find(web, event).text
    agreements.record_agreement(None, event, {ann.pk: 160_50, bo.pk: 119_50}, 20_00)
    page = find(web, event).text
    assert "$160.50 agreed" in page
    assert "$119.50 agreed" in page


def test_the_undo_message_is_the_line_that_was_stored(web):
    event = make_event()
    enter(event, ["Ann Sample"])
    line = event.history.get(kind="register")
    answer = web.post(reverse("undo", args=[event.pk, line.pk]))
    (message,) = map(str, get_messages(answer.wsgi_request))
    stored = event.history.get(kind="undo").summary.removesuffix(".")
    assert message == stored.replace(f"{{player:{Player.objects.get().pk}}}", "Ann Sample") + "."
    assert message.startswith("Undid: Registered Ann Sample")


def test_a_short_name_is_not_taken_for_the_middle_of_another(web, event):
    profiles.create_player(None, name="Ned Owen")
    found = find(web, event, "Ed").context["found"]
    assert (found.highlighted, found.is_new, len(found.matches)) == (None, True, 1)
