from django.urls import path

from tournaments.web.core import manual
from tournaments.web.core.api.schema import Reference, Schema

console_routes = [
    path("help/", manual.page, name="help"),
    path("help/docs/<slug:name>.md", manual.page, name="help-page"),
    path("help/docs/images/<slug:name>.png", manual.picture, name="help-picture"),
]
api_routes = [
    path("schema/", Schema.as_view(), name="api-schema"),
    path("docs/", Reference.as_view(url_name="api-schema"), name="api-reference"),
]
