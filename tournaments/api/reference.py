from typing import Any

from django.http import HttpResponse
from drf_spectacular.views import SpectacularSwaggerSplitView


class Reference(SpectacularSwaggerSplitView):
    """The API's reference page."""

    def options(self, request: Any, *args: Any, **kwargs: Any) -> Any:
        return HttpResponse()  # Its only renderer needs a template.
