"""Every API route answers OPTIONS, and text that cannot be stored, without a fault."""

import json

import pytest
from django.urls import resolve
from drf_spectacular.generators import SchemaGenerator
from rest_framework.serializers import Serializer

from tests.test_every_route import address, routes, values  # noqa: F401

JSON = "application/json"


@pytest.fixture
def urls(values):  # noqa: F811
    return [address(route, values) for _, route in routes() if route.startswith("api/")]


def test_options_lists_what_each_route_allows(api, urls):
    assert len(urls) > 56
    for url in urls:
        answer = api.options(url)
        assert (answer.status_code, "OPTIONS" in answer["Allow"]) == (200, True), url


def test_no_body_or_query_causes_a_fault(api, urls):
    schemas = SchemaGenerator().get_schema(public=True)["components"]["schemas"]
    names = {name for schema in schemas.values() for name in schema.get("properties", ())}
    for text, escaped in (("\ud800", "%ED%A0%80"), ("\0", "%00")):
        query = "&".join(f"{name}=a{escaped}" for name in sorted(names | {"q", "search"}))
        for url in urls:
            assert api.get(f"{url}?{query}").status_code < 500, url
            for method in ("POST", "PUT", "PATCH"):
                for body, kind in odd_bodies(url, method, text, escaped):
                    answer = api.generic(method, url, body, kind)
                    assert answer.status_code < 500, (method, url, kind)


def odd_bodies(url, method, text, escaped):
    """With the route's own fields, since any other would be refused before the text is used."""
    yield json.dumps({text: 1}), JSON
    if handler := getattr(resolve(url).func.cls, method.lower(), None):
        names = list(fields_of(handler.takes)) or ["q"]
        yield json.dumps(dict.fromkeys(names, f"a{text}")), JSON
        form = "&".join(f"{name}=a{escaped}" for name in names)
        yield form, "application/x-www-form-urlencoded"


def fields_of(shape):
    if isinstance(shape, type) and issubclass(shape, Serializer):
        shape = shape()
    return getattr(shape, "fields", {})


@pytest.mark.parametrize(
    ("body", "field", "cause"),
    [
        ({"currency": "\ud800"}, "currency", "surrogate pair (U+D800)"),
        ({"\udfff": 1}, "body", "surrogate pair (U+DFFF)"),
        ({"redraw_at": [1, {"a": "\0"}]}, "redraw_at[1].a", "NUL"),
    ],
)
def test_the_refusal_names_the_field_and_the_cause(api, body, field, cause):
    key = {"Idempotency-Key": "k"}
    answer = api.generic("POST", "/api/v1/tournaments/", json.dumps(body), JSON, headers=key)
    assert (answer.status_code, answer.json().get("field")) == (400, field)
    assert cause in answer.json()["detail"]


def test_a_whole_surrogate_pair_is_a_character_like_any_other(api):
    answer = api.generic("POST", "/api/v1/players/", json.dumps({"name": "Ada 🂡"}), JSON)
    assert answer.json()["name"] == "Ada 🂡"


@pytest.mark.parametrize("name", ["Authorization", "Idempotency-Key", "Accept", "Cookie"])
def test_a_header_with_odd_bytes(api, client, name):
    assert client.post("/api/v1/players/", headers={name: "Token a\0"}).status_code == 400
    assert api.post("/api/v1/players/", headers={name: "Token \xed\xa0\x80"}).status_code < 500


@pytest.mark.parametrize("charset", ["utf-7", "unicode_escape", "utf-16"])
def test_an_odd_character_set(api, charset):
    body, kind = '{"currency": "+2AA-"}', f"{JSON}; charset={charset}"
    assert api.generic("POST", "/api/v1/tournaments/?q=%41", body, kind).status_code == 400
