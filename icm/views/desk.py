"""The deal desk, the pages of one deal, and the dialog that makes a save."""

from itertools import groupby, zip_longest

from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from icm.engine.analysis import signed
from icm.engine.answers import Grid
from icm.forms import SaveForm, StacksForm
from icm.models import Deal
from icm.printing import agreement
from icm.services import saves
from icm.services.deals import DECLINE_DEAL, PROPOSE_DEAL
from icm.services.summary import DealSummary, deals_of
from icm.views import parts
from icm.views.parts import deal_of, position_of
from tournaments.models import Tournament
from tournaments.rules.errors import RuleError
from tournaments.rules.names import ordinal
from tournaments.services.accounts.venue import current_venue
from tournaments.services.core.roles import Duty
from tournaments.services.payouts.figures import Figures
from tournaments.services.payouts.prize_table import SET_PAYOUTS
from tournaments.services.play.agreements import AGREE_PRIZES
from tournaments.services.play.stacks import COUNT_STACKS
from tournaments.web.core.actions import event_action, event_page
from tournaments.web.core.language import for_the_room
from tournaments.web.core.pdf import pdf_response, request_letterhead
from tournaments.web.payouts.presenters.ticket_prizes import ticket_rule

STACKS_A_PAGE = 90
DEALS_A_PAGE = 20


@event_page(Duty.VIEW)
def desk(request: HttpRequest, event: Tournament) -> HttpResponse:
    position = parts.position_of(event)
    context = parts.comparison_context(position, request.GET)
    if event.status == Tournament.Status.RUNNING:
        form = StacksForm(position)
        context["page"] = Paginator(form.rows(), STACKS_A_PAGE).get_page(request.GET.get("page"))
        context["tally"] = parts.tally_context(form)
        context |= parts.uncounted_context(position)
    context |= {
        "event": event,
        "open_deals": parts.open_deals(position, 1),
        **parts.undone_deal(event),
        "kept": Paginator(deals_of(event), DEALS_A_PAGE).get_page(request.GET.get("deals")),
    }
    return render(request, "icm/desk.html", context)


@event_page(Duty.VIEW)
def tally(request: HttpRequest, event: Tournament) -> HttpResponse:
    form = StacksForm(parts.position_of(event), request.GET)
    return render(request, "icm/_tally.html", {"tally": parts.tally_context(form)})


record_stacks = event_action(COUNT_STACKS)(parts.record_stacks)
propose = event_action(PROPOSE_DEAL)(parts.propose)
accept = event_action(AGREE_PRIZES)(parts.accept)
decline = event_action(DECLINE_DEAL)(parts.decline)
undo = event_action(Duty.DIRECT)(parts.undo)
reopen = event_action(Duty.DIRECT)(parts.reopen)


@event_page(Duty.VIEW)
@for_the_room
def table_view(request: HttpRequest, event: Tournament, deal_id: int) -> HttpResponse:
    summary = DealSummary(deal_of(event, deal_id), current_venue().locale)
    context = {"event": event, "summary": summary, "deal": summary.deal}
    context["ticket_rule"] = ticket_rule(event, summary.locale)
    if summary.deal.status != Deal.Status.ACCEPTED:
        context["newer"] = deals_of(event).filter(pk__gt=deal_id, declined_at=None).first()
    return render(request, "icm/table_view.html", context)


@event_page(Duty.VIEW)
def agreement_pdf(request: HttpRequest, event: Tournament, deal_id: int) -> HttpResponse:
    return agreement_response(request, deal_of(event, deal_id))


def agreement_response(request: HttpRequest, deal: Deal) -> HttpResponse:
    printed = agreement(DealSummary(deal, current_venue().locale), request_letterhead(request))
    return pdf_response(request, printed, f"{deal.tournament.name} deal {deal.number}")


@event_page(SET_PAYOUTS)
def dialog(request: HttpRequest, event: Tournament) -> HttpResponse:
    form = SaveForm(position_of(event), auto_id="save-%s")
    context = {"event": event, "form": form, "obstacle": ""}
    try:
        saves.refuse_unless_saveable(form.position.figures)
    except RuleError as error:
        context["obstacle"] = error.detail
    return render(request, "icm/save.html", context)


@event_page(SET_PAYOUTS)
def preview(request: HttpRequest, event: Tournament) -> HttpResponse:
    form = SaveForm(position_of(event), request.GET)
    figures = form.position.figures
    context: dict[str, object] = {"event": event}
    try:
        values = form.values()
        after = saves.saved_prizes(figures, values["place"], values["amount"], values["from_top"])
        context["grid"] = _changes(figures, after)
    except RuleError as error:
        context["fault"] = error.detail
    return render(request, "icm/_save_preview.html", context)


@event_action(SET_PAYOUTS)
def make(request: HttpRequest, event: Tournament) -> str:
    saves.make_save(request.user, event, **SaveForm(position_of(event), request.POST).values())
    return "The save is made, as a new version of the payouts."


def _changes(figures: Figures, after: list[int]) -> Grid:
    rows, place = [], 1
    for (old, new), alike in groupby(zip_longest(figures.table.prizes, after, fillvalue=0)):
        last = place + len(list(alike)) - 1
        if old != new:
            places = ordinal(place) + (f"–{ordinal(last)}" if last > place else "")
            change = signed(figures.money(abs(new - old)), new - old)
            rows.append([places, figures.money(old), figures.money(new), change])
        place = last + 1
    return Grid(["Place", "Now", "After", "Change"], rows)
