"""A player's own page."""

from datetime import timedelta

import pytest
from django.test import Client
from django.utils import timezone

from tests.coming.coming_helpers import Phone, night, people, statuses
from tests.factories import enter, everything_stored, knock_out, make_event
from tournaments.models import IdempotencyKey, PersonalLink, Player
from tournaments.services.coming import links
from tournaments.services.entries.registration import register
from tournaments.services.entries.registration_window import close_registration
from tournaments.services.events import cancelling, lifecycle
from tournaments.services.players import exclusions
from tournaments.services.records.erasure import erase_player
from tournaments.services.records.merging import merge_players
from tournaments.web.coming.views import public

pytestmark = pytest.mark.django_db
IN, OUT = "I'm in", "I can't"


def tomorrow():
    return timezone.now() + timedelta(days=1)


def test_players_answer_and_move_up_without_seeing_each_other():
    event, (ada, _) = night("Adaline Bodhi", capacity=2)
    first, third = Phone(ada), Phone(*people("Cyprian"))
    assert "number 1 on the waiting list" in third.press(IN)
    page = first.press(OUT)
    assert "not coming" in page
    assert "Cyprian" not in page + str(first.client.cookies)
    assert "You are in." in third.press(IN)
    assert statuses(event) == "Bodhi:reserved Cyprian:reserved Adaline:cancelled"
    assert not {"Adaline", "Bodhi"} & set(third.look().text.replace("<", " ").split())


@pytest.mark.parametrize("end", [links.end_link, links.make_link, erase_player])
def test_a_link_is_given_again_to_a_repeat_but_is_in_no_stored_answer(api, end):
    (ada,) = people("Adaline")

    def make():
        return api.post(f"/api/v1/players/{ada.pk}/link/", headers={"Idempotency-Key": "one"})

    url = make().json()["url"]
    secret = url.split("/")[-2].encode()
    assert secret not in bytes(IdempotencyKey.objects.get().body)
    assert make().json() == {"url": url}
    end(None, ada)
    late = make()
    assert (late.status_code, late.json()["code"]) == (409, "link_ended")


def test_an_answer_reloads_the_desks_list_and_nothing_else(web):
    event, _ = night()
    before = event.revision, event.history.count(), web.get(f"/events/{event.pk}/pulse/").text
    Phone(*people("Ada")).press(IN)
    event.refresh_from_db()
    assert (event.revision, event.history.count()) == before[:2]
    assert web.get(f"/events/{event.pk}/pulse/").text != before[2]


def test_a_place_that_a_player_gives_up_goes_to_the_alternate():
    event, (ada, _) = night("Ada Bo", capacity=2)
    enter(event, ["Wyn"])
    Phone(ada).press(OUT)
    assert event.entries.active().get().player.name == "Wyn"


def test_looking_changes_nothing_and_leaves_no_trace():
    event, _ = night(starts_at=tomorrow())
    phone, flight = Phone(*people("Ada")), event.current_flight.pk
    before = everything_stored()
    page = phone.client.get(f"{phone.path}?flight={flight}&answer=in")
    calendar = phone.client.get(f"{phone.path}{flight}.ics")
    assert everything_stored() == before
    assert "SUMMARY:Friday Freezeout" in calendar.text
    assert phone.path.split("/")[2] not in calendar.text.replace("\r\n ", "") + str(before)
    for response in (page, calendar, phone.client.get("/me/made-up/")):
        assert response["Referrer-Policy"] == "no-referrer"
        assert "no-store" in response["Cache-Control"]
        assert not response.cookies


def test_a_new_link_ends_the_old_one_and_a_link_can_be_ended(api, settings):
    settings.ROOM_URL = "https://poker.example.com"
    event, (ada,) = night("Ada")
    phone = Phone(ada)
    button = phone.button(OUT)
    url = api.post(f"/api/v1/players/{ada.pk}/link/").json()["url"]
    assert url.startswith("https://poker.example.com/me/")
    assert (phone.look().status_code, phone.send(button).status_code) == (404, 404)
    assert statuses(event) == "Ada:reserved"
    path = url.removeprefix(settings.ROOM_URL)
    assert Client().get(path).status_code == 200
    assert api.delete(f"/api/v1/players/{ada.pk}/link/").status_code == 204
    assert Client().get(path).status_code == 404


def test_a_link_outlives_the_secret_key_but_is_then_not_shown(web, settings):
    (ada,) = people("Ada")
    phone = Phone(ada)
    assert phone.path in web.get("/links/").text
    settings.SECRET_KEY = "that-of-another-installation"
    assert phone.look().status_code == 200
    assert links.path_of(PersonalLink.objects.get()) == ""


def test_limits_on_rate_stop_one_link_or_a_guesser_and_nobody_else(monkeypatch):
    monkeypatch.setattr(public, "VISITS_A_MINUTE", 5)
    monkeypatch.setattr(public, "ANSWERS_A_MINUTE", 1)
    night()
    busy, other = map(Phone, people("Ada Bo"))
    button = busy.button(IN)
    assert [busy.send(button).status_code for _ in range(2)] == [303, 429]
    assert [busy.look().status_code for _ in range(3)] == [200, 200, 429]
    guesses = [Client().get(f"/me/guess{number}/").status_code for number in range(21)]
    assert guesses == [404] * 20 + [429]
    assert other.look().status_code == 200


def test_only_published_nights_that_take_entries_can_be_answered():
    draft, phone = make_event(name="Secret Draft"), Phone(*people("Ada"))
    night(name="Long Gone", starts_at=timezone.now() - timedelta(days=3))
    event, _ = night(starts_at=tomorrow())
    page, button = phone.look().text, phone.button(IN)
    assert "Secret Draft" not in page
    assert "Long Gone" not in page
    for flight in (draft.current_flight.pk, 10**15):
        response = phone.client.post(phone.path, {"flight": flight, "answer": "in"})
        assert response.status_code == 409
    assert phone.client.post(phone.path, {"flight": "x"}).status_code == 400
    phone.send(button)
    cancelling.cancel_event(None, event, "Snow")
    assert "called off" in phone.look().text
    assert phone.send(button).status_code == 409
    assert not draft.reservations.exists()


def test_a_player_sees_their_own_seat_result_and_money_in_their_language():
    event, (ada, bo, cy) = night("Adaline Bodhi Cyprian", paid_places=1)
    Player.objects.filter(pk=bo.pk).update(email="bo@example.com", payment_handle="<b>@bodhi")
    phone = Phone(ada)
    button = phone.button(OUT)
    entries = [register(None, event, one, "owed") for one in (ada, bo, cy)]
    assert "You have bought your entry" in phone.send(button).text
    lifecycle.start(None, event)
    entries[0].refresh_from_db()
    assert f"Table 1, seat {entries[0].seat}" in phone.look().text
    close_registration(None, event)
    knock_out(event, entries[0], entries[2])
    page = phone.look().text
    for words in ("3 / 3", "You owe $100.", "Send $100 to Bodhi. &lt;b&gt;@bodhi"):
        assert words in page
    assert "Cyprian" not in page
    assert "bo@example.com" not in page
    assert "You are owed $200." in Phone(bo).look().text
    assert "Du schuldest" in Phone(cy, accept_language="de").look().text


def test_an_excluded_player_is_invited_to_nothing_and_not_told_why():
    event, (ada,) = night("Ada")
    phone = Phone(ada)
    button = phone.button(IN)
    exclusions.exclude(None, ada, "house", reason="Threw the cards")
    response = phone.send(button)
    assert response.status_code == 409
    for words in ("Friday", "banned", "Threw"):
        assert words not in response.text
    assert statuses(event) == "Ada:cancelled"


def test_a_merge_leaves_one_link_and_an_erasure_none():
    ada, twin, third = people("Ada A. Ad")
    first, second = Phone(twin), Phone(third)
    merge_players(None, ada, twin)
    merge_players(None, ada, third)
    assert "<h1>Ada</h1>" in first.look().text
    assert second.look().status_code == 404
    erase_player(None, ada)
    assert first.look().status_code == 404


def test_later_nights_are_folded_unless_one_was_just_answered_or_paid_for():
    weeks = [
        night(name=f"Week {week}", starts_at=tomorrow() + timedelta(weeks=week))[0]
        for week in range(1, 7)
    ]
    (ada,) = people("Ada")
    register(None, weeks[5], ada)
    phone = Phone(ada)
    shown, _, folded = phone.look().text.partition('<details class="fold">')
    assert [week for week in range(1, 7) if f"Week {week}" in shown] == [1, 2, 3, 6]
    assert [week for week in range(1, 7) if f"Week {week}" in folded] == [4, 5]
    for event, stays_open in ((weeks[4], True), (weeks[0], False)):
        answer = {"flight": event.current_flight.pk, "answer": "in"}
        page = phone.client.post(phone.path, answer, follow=True).text
        assert ('<details class="fold" open>' in page) == stays_open
