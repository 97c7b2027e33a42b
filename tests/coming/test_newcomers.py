"""Strangers who ask for a place."""

import pytest
from django.test import Client

from tests.coming.coming_helpers import night, statuses
from tests.factories import enter, everything_stored, knock_out, refused, undo_last
from tournaments.models import Player
from tournaments.services.coming import newcomers
from tournaments.services.entries.registration_window import close_registration
from tournaments.services.events import lifecycle
from tournaments.services.events.event_setup import update_event
from tournaments.services.players import exclusions
from tournaments.services.players.profiles import create_player
from tournaments.services.records.erasure import erase_player

pytestmark = pytest.mark.django_db


def ask(event, name, contact=""):
    stranger = Client(enforce_csrf_checks=True)
    return stranger.post(f"{event.public_path}ask/", {"name": name, "contact": contact})


def test_nobody_can_ask_until_it_is_switched_on(client):
    event, _ = night()
    assert ask(event, "Nia Comfrey").status_code == 404
    assert "ask/" not in client.get(event.public_path).text
    update_event(None, event, {"takes_requests": True})
    assert "ask/" in client.get(event.public_path).text
    close_registration(None, event)
    assert ask(event, "Nia Comfrey").status_code == 409


def test_a_request_is_no_player_and_no_place_until_the_desk_accepts_it(web):
    event, _ = night(takes_requests=True)
    for _ in range(2):
        assert ask(event, "<i>Nia</i>", "nia@example.com").status_code == 303
    assert (Player.objects.count(), statuses(event)) == (0, "")
    assert "1 newcomer is asking" in web.get(event.get_absolute_url()).text
    assert "<i>" not in web.get(f"/events/{event.pk}/coming/").text
    request = event.place_requests.get()
    newcomers.accept(None, request)
    undo_last(event)
    assert statuses(event) == ""
    newcomers.decline(None, request)
    undo_last(event)
    newcomers.accept(None, request)
    assert statuses(event) == "<i>Nia</i>:reserved"
    assert Player.objects.get().email == "nia@example.com"


def test_bad_input_and_a_flood_are_refused(monkeypatch):
    monkeypatch.setattr(newcomers, "MOST_UNANSWERED", 1)
    event, _ = night(takes_requests=True)
    assert "Type your name." in ask(event, " ").text
    assert "not a phone number or an email" in ask(event, "Nia", "nia@").text
    answers = [ask(event, f"Stranger {number}").status_code for number in range(5)]
    assert answers == [303, 409, 409, 409, 429]


@pytest.mark.parametrize("typed", [("Bram Hemlock", ""), ("Someone Else", "07700 900123")])
def test_the_desk_is_asked_about_somebody_who_may_be_excluded(typed):
    event, _ = night(takes_requests=True)
    exclusions.exclude(None, create_player(None, name="Bram Hemlock", phone="07700900123"), "self")
    assert ask(event, *typed).status_code == 303
    with refused("Go on only if this is another person"):
        newcomers.accept(None, event.place_requests.get())


def test_what_was_typed_goes_with_an_erasure_or_the_end_of_the_event():
    event, _ = night(takes_requests=True)
    ask(event, "Nia C", "nia@example.com")
    ask(event, "Una Sorrel")
    erase_player(None, create_player(None, name="Nia Comfrey", email="nia@example.com"))
    assert "Nia" not in str(everything_stored())
    assert event.place_requests.get().name == "Una Sorrel"
    entries = enter(event, 2)
    lifecycle.start(None, event)
    close_registration(None, event)
    knock_out(event, entries[0])
    assert "Sorrel" not in str(everything_stored())
