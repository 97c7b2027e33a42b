import re
from datetime import timedelta

import pytest
import time_machine
from django.contrib.auth.models import Group
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client
from django.utils import timezone
from rest_framework.test import APIClient

from tests.factories import make_user
from tournaments.models import IdempotencyKey, Player

pytestmark = pytest.mark.usefixtures("door")


def add(api, name="Ada Example", key="k1", **more):
    return api.post("/api/add/", {"name": name} | more, headers={"Idempotency-Key": key})


def send(web, style, name="Ada Example", key="k1"):
    return web.post(f"/form/{style}/", {"name": name, "idempotency_key": key}, follow=True)


def test_a_repeated_request_gets_the_first_answer_and_does_nothing(api):
    first, again = add(api), add(api)
    assert (again.status_code, again.json()) == (201, first.json())
    assert again["Content-Type"] == "application/json"
    assert again["Idempotent-Replayed"] == "true"
    assert Player.objects.count() == 1


def test_a_new_key_or_none_acts_again(api):
    add(api), add(api, key="k2"), add(api, key=""), add(api, key="")
    assert Player.objects.count() == 4


def test_a_key_sent_with_another_body_is_refused(api):
    add(api)
    answer = add(api, "Bo Sample")
    assert (answer.status_code, answer.json()["code"]) == (409, "idempotency_key_reused")
    assert Player.objects.count() == 1


def test_the_order_and_spacing_of_json_do_not_make_it_another_body(api):
    for body in ('{"name": "Ada", "x": 1}', '{"x":1,"name":"Ada"}'):
        answer = api.post(
            "/api/add/", body, content_type="application/json", headers={"Idempotency-Key": "k"}
        )
        assert answer.status_code == 201
    assert Player.objects.count() == 1


def test_one_account_never_gets_the_answer_of_another(api):
    other = APIClient()
    other.force_login(make_user("Director", "second"))
    assert add(api).json() != add(other).json()


def test_a_broken_rule_is_the_answer_for_good(api, door):
    door["open"] = False
    assert add(api).status_code == 409
    door["open"] = True
    assert add(api).json()["code"] == "door_shut"
    assert not Player.objects.exists()


def test_malformed_input_can_be_mended_under_the_same_key(api):
    assert add(api, "").status_code == 400
    assert add(api).status_code == 201


def test_a_refusal_by_role_is_not_kept(floor):
    client = APIClient()
    client.force_login(floor)
    assert add(client).status_code == 403
    floor.groups.set([Group.objects.get_or_create(name="Director")[0]])
    assert add(client).status_code == 201


@pytest.mark.parametrize("headers", [{}, {"Authorization": "Token wrong"}])
def test_a_stranger_leaves_no_key(db, headers):
    assert add(APIClient(headers=headers)).status_code == 401
    assert not IdempotencyKey.objects.exists()


def test_a_fault_takes_back_the_action_with_the_key(api):
    api.raise_request_exception = False
    assert add(api, "Fault").status_code == 500
    assert not Player.objects.exists()
    assert not IdempotencyKey.objects.exists()


def test_an_action_whose_key_cannot_be_stored_is_neither_done_nor_confirmed(web, monkeypatch):
    monkeypatch.setattr("tournaments.services.core.idempotency.keep", lambda answer: 1 / 0)
    web.raise_request_exception = False
    assert send(web, "redirect").status_code == 500
    assert not Player.objects.exists()
    assert web.get("/notices/").text == ""


def test_an_overlong_key_is_refused(api):
    assert add(api, key="k" * 256).status_code == 400


@pytest.mark.parametrize("style", ["redirect", "page"])
def test_a_double_click_counts_once_and_is_confirmed_once(web, style):
    first, again = send(web, style), send(web, style)
    assert first.text == again.text == f"Added player {Player.objects.get().pk}"


def test_a_confirmation_that_is_still_waiting_is_not_doubled(web):
    web.post("/form/redirect/", {"name": "Ada Example", "idempotency_key": "k1"})
    assert send(web, "redirect").text.count("Added") == 1


def test_the_same_form_with_other_input_is_another_action(web):
    send(web, "redirect"), send(web, "redirect", "Bo Sample")
    assert Player.objects.count() == 2


@pytest.mark.parametrize("style", ["redirect", "page", "uncaught"])
def test_a_refused_form_can_be_sent_again(web, door, style):
    door["open"] = False
    assert "The door is shut." in send(web, style).text
    door["open"] = True
    assert "Added" in send(web, style).text


def test_an_upload_is_told_apart_by_its_content_and_still_reaches_the_view(web):
    for name in (b"Ada Example", b"Ada Example", b"Bo Sample"):
        web.post("/form/page/", {"file": SimpleUploadedFile("a.csv", name), "idempotency_key": "k"})
    assert sorted(Player.objects.values_list("name", flat=True)) == ["Ada Example", "Bo Sample"]


def test_a_stock_admin_form_counts_once(web):
    path = "/admin/tournaments/player/add/"
    key = re.search(r'name="idempotency_key" value="([^"]+)"', web.get(path).text)[1]
    form = {"name": "Al <Ace> Example", "idempotency_key": key}
    first, again = web.post(path, form, follow=True), web.post(path, form, follow=True)
    assert Player.objects.count() == 1
    assert "Al &lt;Ace&gt; Example</a>” was added" in first.text
    assert "“Al &lt;Ace&gt; Example” was added" in again.text


def test_a_form_without_its_csrf_token_is_still_refused(director):
    strict = Client(enforce_csrf_checks=True)
    strict.force_login(director)
    assert send(strict, "redirect").status_code == 403
    assert not IdempotencyKey.objects.exists()


def test_a_streamed_answer_passes_through(web):
    assert b"".join(send(web, "stream").streaming_content) == b"streamed"
    assert not IdempotencyKey.objects.exists()


@pytest.mark.django_db(transaction=True)
@pytest.mark.parametrize("path", ["/api/calculator/", "/api/preview/"])
def test_a_calculator_holds_no_lock(api, path):
    answer = api.post(path, {}, headers={"Idempotency-Key": "k"})
    assert answer.json() == {"locked": False}


def test_old_keys_are_pruned(api):
    add(api, key="old")
    with time_machine.travel(timezone.now() + timedelta(hours=47)):
        add(api, key="newer")
        assert IdempotencyKey.objects.count() == 2
    with time_machine.travel(timezone.now() + timedelta(hours=49)):
        add(api, key="newest")
        assert IdempotencyKey.objects.count() == 2
