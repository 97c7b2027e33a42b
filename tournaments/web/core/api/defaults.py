"""The classes that the REST_FRAMEWORK setting names: access, metadata, paging and parsing."""

import re
from typing import Any

from rest_framework import parsers
from rest_framework.metadata import SimpleMetadata
from rest_framework.pagination import PageNumberPagination
from rest_framework.permissions import SAFE_METHODS, BasePermission
from rest_framework.request import Request

from tournaments.rules.errors import invalid
from tournaments.services.core.actions import duty_of
from tournaments.services.core.roles import Duty, require

_UNUSABLE = re.compile("[\0\ud800-\udfff]")


class HasDuty(BasePermission):
    """A view's `reads` is a duty. Its `writes` is an action, or an action for each method."""

    def has_permission(self, request: Request, view: object) -> bool:
        if not request.user.is_authenticated:
            return False
        if request.method in SAFE_METHODS:
            needed = getattr(view, "reads", Duty.VIEW)
        else:
            needed = getattr(view, "writes", Duty.DIRECT)
        if isinstance(needed, dict):
            needed = needed.get(request.method, Duty.DIRECT)
        require(request.user, duty_of(needed))
        return True


class Metadata(SimpleMetadata):
    """The answer to OPTIONS. It leaves out the fields, which the OpenAPI schema describes."""

    def determine_actions(self, request: Any, view: Any) -> dict[str, Any]:
        return {}


class Pages(PageNumberPagination):
    page_size = 200
    page_size_query_param = "page_size"
    max_page_size = 1_000


class JSONParser(parsers.JSONParser):
    def parse(self, *args: Any, **options: Any) -> Any:
        body = super().parse(*args, **options)
        _check(body, "")
        return body


def _check(value: Any, field: str) -> None:
    if isinstance(value, str):
        if found := _UNUSABLE.search(value):
            what = "a NUL character" if found[0] == "\0" else "half of a surrogate pair"
            raise invalid(field or "body", f"Text cannot hold {what} (U+{ord(found[0]):04X}).")
    elif isinstance(value, list):
        for index, inner in enumerate(value):
            _check(inner, f"{field[:200]}[{index}]")
    elif isinstance(value, dict):
        for key, inner in value.items():
            _check(key, field)
            _check(inner, f"{field[:200]}.{key}" if field else key)
