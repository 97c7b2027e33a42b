"""The end-of-night report and count, closing the books, and the takings of a period."""

from datetime import timedelta

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone

from tournaments.files.writing import Table, Value, attachment, download, write_xlsx
from tournaments.models import Flight, Purchase, Tournament
from tournaments.printing import Letterhead
from tournaments.rules.errors import RuleError
from tournaments.rules.money import to_major
from tournaments.services.accounts.venue import current_venue
from tournaments.services.cash import cash_counts
from tournaments.services.cash.cash_closing import open_items
from tournaments.services.cash.cash_counts import COUNT_CASH
from tournaments.services.cash.report import report_of
from tournaments.services.cash.takings import Period, gaming_day, takings_of
from tournaments.services.core.roles import Duty
from tournaments.services.events import lifecycle
from tournaments.web.cash.forms import CountForm, PeriodForm
from tournaments.web.cash.presenters.report_tables import Amount, sections_of, verdict
from tournaments.web.cash.presenters.takings_tables import (
    takings_sections,
    takings_verdict,
    workbook_tables,
)
from tournaments.web.cash.sheets import cash_sheets, receipts
from tournaments.web.cash.views.desk import purchase_of
from tournaments.web.core.actions import event_action, event_page, flight_page, needs
from tournaments.web.core.forms import show_refusal, showing_refusal
from tournaments.web.core.frame import framed
from tournaments.web.core.links import qr_link
from tournaments.web.core.middleware.errors import status_of
from tournaments.web.core.pdf import pdf_response, request_letterhead


@flight_page(COUNT_CASH)
def report(request: HttpRequest, event: Tournament, flight: Flight) -> HttpResponse:
    posted = request.POST if request.method == "POST" else None
    form, status = CountForm(event.currency, posted), 400 if posted else 200
    if form.is_valid():
        try:
            cash_counts.record_count(request.user, event, **form.cleaned_data)
        except RuleError as error:
            show_refusal(form, error)
            status = status_of(error)
        else:
            saved = ", ".join(str(form[name].label).lower() for name in form.cleaned_data)
            messages.success(request, f"Saved: {saved}.")
            return redirect("cash-report", flight.url_key)
    figures = report_of(event)
    context = {
        "event": event,
        "form": form,
        "report": figures,
        "last_count": event.history.filter(kind=COUNT_CASH.kind, undone_at=None).first(),
        "sections": sections_of(figures),
        "verdict": verdict(figures, current_venue().locale),
    }
    return render(request, "cash/report.html", context, status=status)


@event_page(Duty.DESK)
def report_pdf(request: HttpRequest, event: Tournament) -> HttpResponse:
    return report_sheet(request, event, request_letterhead(request))


@event_page(Duty.DESK)
def report_csv(request: HttpRequest, event: Tournament) -> HttpResponse:
    return report_table(event)


@event_page(Duty.DESK)
def signing_sheet(request: HttpRequest, event: Tournament) -> HttpResponse:
    return winnings_sheet(request, event, request_letterhead(request))


@event_page(Duty.DESK)
def receipt(request: HttpRequest, event: Tournament, purchase_id: int) -> HttpResponse:
    return receipt_roll(request, purchase_of(event, purchase_id), request_letterhead(request))


@event_page(Duty.DESK)
def slip(request: HttpRequest, event: Tournament, number: int) -> HttpResponse:
    return slip_roll(request, event, number, request_letterhead(request))


def report_sheet(request: HttpRequest, event: Tournament, head: Letterhead) -> HttpResponse:
    printed = cash_sheets.report_sheet(report_of(event), head, current_venue())
    return pdf_response(request, printed, f"{event.name} report")


def winnings_sheet(request: HttpRequest, event: Tournament, head: Letterhead) -> HttpResponse:
    printed = cash_sheets.signing_sheet(event, head, current_venue())
    return pdf_response(request, printed, f"{event.name} winnings")


def report_table(event: Tournament) -> HttpResponse:
    """One figure a row, so that a spreadsheet can filter and add them."""
    figures = report_of(event)
    cells = [
        (section.title, line.label, column, value)
        for section in sections_of(figures).values()
        for line in section.lines
        for column, value in section.cells(line)
    ]
    cells.append(("Balance", "Total in less total out", "Amount", Amount(figures.difference)))
    rows: list[list[Value]] = [
        [*words, to_major(value, event.currency), event.currency]
        if isinstance(value, Amount)
        else [*words, value, ""]
        for *words, value in cells
    ]
    table = Table("Report", ["Section", "Line", "Figure", "Value", "Currency"], rows)
    return download(table, "csv", f"{event.name} report", current_venue().locale)


def receipt_roll(request: HttpRequest, purchase: Purchase, head: Letterhead) -> HttpResponse:
    event = purchase.tournament
    path = event.flight_by(purchase.flight_id).screen_path
    link = qr_link(request, path) if event.published_at else ""
    printed = receipts.receipt(purchase, head, current_venue(), link)
    return pdf_response(request, printed, f"receipt {purchase.number}")


def slip_roll(
    request: HttpRequest, event: Tournament, number: int, head: Letterhead
) -> HttpResponse:
    rows = list(event.payments.filter(number=number))
    if not rows:
        raise Http404(f"This event has no slip {number}.")
    return pdf_response(request, receipts.slip(rows, head, current_venue()), f"slip {number}")


@event_page(lifecycle.CLOSE_BOOKS)
def closing_up(request: HttpRequest, event: Tournament) -> HttpResponse:
    report = report_of(event)
    context = {
        "event": event,
        "warnings": [item.warning for item in open_items(report, current_venue().locale)],
        "unsettled": sections_of(report).get("unsettled"),
    }
    return render(request, "cash/closing.html", context)


@event_action(lifecycle.CLOSE_BOOKS)
def close_books(request: HttpRequest, event: Tournament) -> str:
    lifecycle.close_books(request.user, event)
    return "The books are closed."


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
        (one, takings_verdict(one, venue.locale), takings_sections(one))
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
        return pdf_response(request, cash_sheets.takings_sheet(period, head, current_venue()), name)
    if file_format == "xlsx":
        return attachment(write_xlsx(*workbook_tables(period)), file_format, name)
    raise Http404("Takings come as pdf or xlsx.")
