import logging

import pytest
from django.core.cache import cache
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection
from django.test import Client

from tournaments.models import CacheEntry, Player
from tournaments.rules.limits import MAX_FILE_BYTES, MAX_REQUEST_BYTES

pytestmark = pytest.mark.usefixtures("door", "db")
HTMX = {"HX-Request": "true"}


@pytest.mark.parametrize("path", ["/sign-in/", "/nowhere/", "/static/finaltable/icon.svg"])
def test_every_answer_forbids_inline_and_foreign_code(client, path):
    policy = client.get(path)["Content-Security-Policy"]
    assert {"script-src 'self'", "style-src 'self'"} <= set(policy.split("; "))
    assert "unsafe" not in policy


def test_a_missing_page_is_told_in_the_form_that_the_caller_reads(client):
    page, part = client.get("/nowhere/"), client.get("/nowhere/", headers=HTMX)
    data = client.get("/api/v1/nowhere/")
    assert {page.status_code, part.status_code, data.status_code} == {404}
    assert part["Content-Type"].startswith("text/plain")
    assert data.json() == {"code": "not_found", "detail": part.text}
    assert f">{part.text}</p>" in page.text


def test_a_role_that_may_not_is_told_who_may(client, floor):
    client.force_login(floor)
    answer = client.get("/staff/")
    assert answer.status_code == 403
    assert "Only a director can do this." in answer.text


def test_a_form_from_before_the_last_sign_in_says_to_reload():
    answer = Client(enforce_csrf_checks=True).post("/sign-in/", headers=HTMX)
    assert answer.status_code == 403
    assert "Reload the page" in answer.text


def test_an_unknown_host_is_told_where_to_go(client):
    answer = client.get("/", headers={"Host": "other.example"})
    assert answer.status_code == 400
    assert "does not answer at this address" in answer.text


def test_a_rule_that_escapes_a_view_is_a_refusal(web, door):
    assert web.post("/form/uncaught/", {"name": ""}).status_code == 400
    door["open"] = False
    answer = web.post("/form/uncaught/", {"name": "Ada"}, headers=HTMX)
    assert (answer.status_code, answer.text) == (409, "The door is shut.")


def test_a_fault_is_logged_but_not_shown(web, caplog):
    web.raise_request_exception = False
    answer = web.post("/form/page/", {"name": "Fault"})
    assert answer.status_code == 500
    assert "Something went wrong" in answer.text
    assert "private detail" not in answer.text
    assert "private detail" in caplog.text
    assert caplog.records[-1].levelno == logging.ERROR


def test_an_oversized_request_is_refused_unread(api, django_assert_num_queries):
    with django_assert_num_queries(0):
        answer = api.post("/api/add/", {"name": "x" * MAX_REQUEST_BYTES})
    assert (answer.status_code, answer.json()["code"]) == (413, "too_large")


@pytest.mark.parametrize(
    ("size", "status"), [(MAX_FILE_BYTES, 200), (MAX_FILE_BYTES + MAX_REQUEST_BYTES, 413)]
)
def test_a_file_may_be_larger_than_other_requests(web, size, status):
    upload = SimpleUploadedFile("big.csv", bytes(size))
    assert web.post("/form/page/", {"name": "Ada", "other": upload}).status_code == status


def test_text_sent_beside_a_file_keeps_the_smaller_limit(web):
    assert web.post("/form/page/", {"name": "x" * (MAX_REQUEST_BYTES + 1)}).status_code == 413


def test_too_many_fields_are_refused(web):
    answer = web.post("/form/page/", {"name": ["x"] * 5_001})
    assert answer.status_code == 400
    assert "at most 5,000 fields" in answer.text


def test_a_nul_character_is_no_fault(web):
    expected = 400 if connection.vendor == "postgresql" else 200
    assert web.get("/find/?name=a%00").status_code == expected
    assert not Player.objects.exists()


def test_the_cache_lives_in_the_database():
    cache.set("count", 3)
    assert (cache.get("count"), CacheEntry.objects.count()) == (3, 1)
