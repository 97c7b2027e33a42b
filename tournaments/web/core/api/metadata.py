from typing import Any

from rest_framework.metadata import SimpleMetadata


class Metadata(SimpleMetadata):
    """The answer to OPTIONS. It leaves out the fields, which the OpenAPI schema describes."""

    def determine_actions(self, request: Any, view: Any) -> dict[str, Any]:
        return {}
