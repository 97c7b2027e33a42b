import pytest
from django.urls import reverse

from tests.factories import enter, make_event
from tournaments.services.entries import registration_window

pytestmark = pytest.mark.django_db


def in_console(web, event):
    return web.post(reverse("start", args=[event.pk]), follow=True)


def in_admin(web, event, **fields):
    chosen = {"action": "start", "_selected_action": [event.pk]}
    return web.post("/admin/tournaments/tournament/", chosen | fields, follow=True)


def started(event):
    event.refresh_from_db()
    return event.started_at is not None


@pytest.mark.parametrize("press", [in_console, in_admin])
def test_an_empty_event_cannot_start(web, press):
    event = make_event()
    assert "Register the players first." in press(web, event).text
    assert not started(event)


def test_starting_with_one_player_says_so(web):
    event, other, warning = make_event(), make_event(), "Only one player is registered."
    enter(event, ["Ada Quill"])
    enter(other, ["Bo Tarn"])
    assert warning in in_console(web, other).text
    assert warning in in_admin(web, event).text
    assert started(event)
    assert started(other)


def test_a_program_may_start_an_empty_event_only_if_it_can_still_fill_it(api):
    event, shut = make_event(), make_event()
    answer = api.post(f"/api/v1/tournaments/{event.pk}/start/").json()
    assert answer["warnings"] == ["Nobody is registered yet."]
    (gone,) = enter(shut, 1)
    registration_window.close_registration(None, shut)
    assert api.post(f"/api/v1/entries/{gone.pk}/void/", {"reason": "Left"}).status_code == 200
    assert api.post(f"/api/v1/tournaments/{shut.pk}/start/").status_code == 409
    assert not started(shut)
