"""Reads a JSON body, and refuses text that cannot be stored or sent back."""

import re
from typing import Any

from rest_framework import parsers

from tournaments.rules.errors import invalid

_UNUSABLE = re.compile("[\0\ud800-\udfff]")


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
