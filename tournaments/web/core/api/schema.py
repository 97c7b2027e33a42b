"""Adds to the OpenAPI schema what every route that writes has in common."""

from typing import Any

_CONFIRM = {
    "type": "object",
    "properties": {
        "confirm": {
            "type": "boolean",
            "default": False,
            "description": "Goes ahead where the answer would be 409 `needs_confirmation`.",
        }
    },
}


def add_confirm(result: dict[str, Any], **_: Any) -> dict[str, Any]:
    for route in result["paths"].values():
        for method in route.keys() & {"post", "put", "patch", "delete"}:
            body = route[method].setdefault("requestBody", {"content": {"application/json": {}}})
            for content in body["content"].values():
                own = content.get("schema")
                content["schema"] = {"allOf": [own, _CONFIRM]} if own else _CONFIRM
    return result
