"""Every field of a request is used or refused."""

import pytest
from django.urls import get_resolver

from tests.factories import everything_stored, in_play, knock_out, make_event
from tournaments.models import Player

API = "/api/v1/"


def refusal_of(api, method, route, body, **options):
    before = everything_stored()
    answer = getattr(api, method)(API + route, body, **options)
    assert answer.status_code == 400, answer.content
    assert everything_stored() == before
    return answer.json()


def test_a_mistyped_amount_pays_nothing(api):
    event, (winner, loser) = in_play(2)
    knock_out(event, loser)
    refusal = refusal_of(api, "post", f"entries/{winner.pk}/pay/", {"ammount": "50"})
    assert refusal["field"] == "ammount"
    assert "“ammount”" in refusal["detail"]
    assert "amount" in refusal["detail"].partition("It takes")[2]


@pytest.mark.parametrize("encoding", ["json", "multipart"])
def test_a_mistyped_method_sells_nothing(api, encoding):
    event, player = make_event(), Player.objects.create(name="Sample Player")
    route, body = f"tournaments/{event.pk}/entries/", {"player": player.pk, "metod": "card"}
    assert refusal_of(api, "post", route, body, format=encoding)["field"] == "metod"


def test_a_mistyped_privacy_setting_is_refused(api):
    body = {"name": "Sample Player", "nickname": "Sam", "nicknameonly": True}
    assert refusal_of(api, "post", "players/", body)["field"] == "nicknameonly"


def test_a_mistyped_field_of_a_row_is_refused(api):
    event, (first, second, _) = in_play(3, bounty=10)
    body = {"out": [{"entry": first.pk, "bye": [second.pk]}]}
    refusal = refusal_of(api, "post", f"tournaments/{event.pk}/eliminations/", body)
    assert refusal["field"] == "out[0].bye"


def test_a_route_that_takes_nothing_refuses_a_field(api):
    event, _ = in_play(2, close=False)
    route = f"tournaments/{event.pk}/close-registration/"
    assert refusal_of(api, "post", route, {"flihgt": 1})["field"] == "flihgt"
    assert refusal_of(api, "post", route, {"confirm": "perhaps"})["field"] == "confirm"


@pytest.mark.parametrize(("method", "route"), [("patch", ""), ("put", "levels/")])
def test_what_a_route_gives_can_be_sent_back(api, method, route):
    address = f"{API}tournaments/{make_event().pk}/{route}"
    given = api.get(address).json()
    answer = getattr(api, method)(address, given | {"confirm": True})
    assert (answer.status_code, answer.json()) == (200, given)


def test_a_form_that_leaves_a_boolean_out_keeps_its_default(api):
    body = {"name": "Sample Cup", "buy_in": "10", "starting_stack": 1000}
    by_json = api.post(f"{API}tournaments/", body).json()
    by_form = api.post(f"{API}tournaments/", body, format="multipart").json()
    assert by_form["close_after_break"] is True
    assert {name for name in by_json if by_json[name] != by_form[name]} == {"id", "public_url"}


def views_under(patterns):
    for pattern in patterns:
        if hasattr(pattern, "url_patterns"):
            yield from views_under(pattern.url_patterns)
        elif hasattr(pattern.callback, "cls"):
            yield pattern.callback.cls


def test_every_route_that_writes_declares_what_it_takes():
    handlers = [
        getattr(view, method)
        for view in views_under(get_resolver().url_patterns)
        for method in ("post", "put", "patch", "delete")
        if hasattr(view, method)
    ]
    assert len(handlers) > 80
    assert [handler for handler in handlers if not hasattr(handler, "takes")] == []
