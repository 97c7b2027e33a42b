"""The takings of a period, on screen and as files."""

from datetime import timedelta

from django.http import Http404, HttpRequest, HttpResponse
from django.utils import timezone

from tournaments.files.download import attachment
from tournaments.files.writing import write_xlsx
from tournaments.printing.document import Letterhead
from tournaments.services.accounts.venue import current_venue
from tournaments.services.cash.takings import Period, gaming_day, takings_of
from tournaments.services.core.roles import Duty
from tournaments.web.cash.forms import PeriodForm
from tournaments.web.cash.presenters.takings_tables import sections_of, verdict, workbook_tables
from tournaments.web.cash.sheets.takings_sheet import takings_sheet
from tournaments.web.core.access import needs
from tournaments.web.core.forms import showing_refusal
from tournaments.web.core.frame import framed
from tournaments.web.core.pdf import pdf_response, request_letterhead


@needs(Duty.DESK)
def takings(request: HttpRequest, file_format: str = "") -> HttpResponse:
    """The last seven gaming days, unless others are asked for."""
    venue = current_venue()
    today = gaming_day(timezone.now(), venue)
    usual = {"first": str(today - timedelta(days=6)), "last": str(today)}
    form, period = PeriodForm(usual | request.GET.dict()), None
    if form.is_valid():
        with showing_refusal(form):
            period = takings_of(request.user, **form.cleaned_data)
    if period and file_format:
        return takings_file(request, period, file_format, request_letterhead(request))
    parts = [
        (one, verdict(one, venue.locale), sections_of(one))
        for one in (period.books if period else [])
    ]
    status = 200 if period else 400
    return framed(
        request, "cash/takings.html", "Takings", status, form=form, period=period, parts=parts
    )


def takings_file(
    request: HttpRequest, period: Period, file_format: str, head: Letterhead
) -> HttpResponse:
    name = f"takings {period.first} {period.last}"
    if file_format == "pdf":
        return pdf_response(request, takings_sheet(period, head, current_venue()), name)
    if file_format == "xlsx":
        return attachment(write_xlsx(*workbook_tables(period)), file_format, name)
    raise Http404("Takings come as pdf or xlsx.")
