"""The API's schema, and the reference page that is drawn from it."""

from typing import Any

from django.http import HttpResponse
from drf_spectacular.utils import extend_schema
from drf_spectacular.views import SpectacularAPIView, SpectacularSwaggerSplitView

from tournaments.web.core.middleware.kept_answers import kept_answer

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


def group_files_with_their_lists(result: dict[str, Any], **_: Any) -> dict[str, Any]:
    """A route is grouped by the first part of its path, which for a file ends in its format."""
    for route in result["paths"].values():
        for operation in route.values():
            operation["tags"] = [tag.partition(".")[0] for tag in operation["tags"]]
    return result


class Schema(SpectacularAPIView):
    """The OpenAPI schema. It changes only with the code, so each format is built once."""

    @extend_schema(exclude=True)
    def get(self, request: Any, *args: Any, **kwargs: Any) -> Any:
        renderer, generate = request.accepted_renderer, super().get

        def build() -> HttpResponse:
            request.accepted_media_type = renderer.media_type  # without one caller's options
            return self.finalize_response(request, generate(request)).render()

        return kept_answer(("schema", renderer.media_type), None, build)


class Reference(SpectacularSwaggerSplitView):
    """The API's reference page."""

    def options(self, request: Any, *args: Any, **kwargs: Any) -> Any:
        return HttpResponse()  # Its only renderer needs a template.
