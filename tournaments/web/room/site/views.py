"""The public site as a download, for the console, the admin and the API."""

from django.http import HttpRequest, HttpResponse
from django.utils.http import content_disposition_header
from django.views.decorators.http import require_safe
from drf_spectacular.types import OpenApiTypes
from rest_framework.request import Request

from tournaments.services.core.roles import Duty
from tournaments.web.core.actions import needs
from tournaments.web.core.api.base import View, describe
from tournaments.web.room.site.pages import site_files
from tournaments.web.room.site.writing import as_zip


def _zip_response() -> HttpResponse:
    disposition = content_disposition_header(True, "public-site.zip")
    return HttpResponse(
        as_zip(site_files()), "application/zip", headers={"Content-Disposition": disposition}
    )


@needs(Duty.DIRECT)
@require_safe
def download(request: HttpRequest) -> HttpResponse:
    return _zip_response()


class PublicSite(View):
    reads = Duty.DIRECT

    @describe("The public site, as a zip", gives=OpenApiTypes.BINARY)
    def get(self, request: Request) -> HttpResponse:
        return _zip_response()
