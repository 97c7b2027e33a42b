"""The console's import and export pages, in the admin's frame."""

from uuid import UUID

from django.http import HttpRequest, HttpResponse

from tournaments.services.imports.import_players import IMPORT_PLAYERS
from tournaments.web.core.actions import needs
from tournaments.web.imports.forms.imports import AskedForm
from tournaments.web.imports.views.import_pages import Frame, preview_page, upload_page


@needs(IMPORT_PLAYERS)
def import_file(request: HttpRequest) -> HttpResponse:
    event = AskedForm(request.GET).asked("tournament")
    return upload_page(Frame(request, event))


@needs(IMPORT_PLAYERS)
def import_preview(request: HttpRequest, token: UUID) -> HttpResponse:
    return preview_page(Frame(request), token)
