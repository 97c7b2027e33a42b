"""The deal desk, and the pages of one deal."""

from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render

from icm.forms import StacksForm
from icm.models import Deal
from icm.printing.agreement import agreement
from icm.services.deals import PROPOSE_DEAL
from icm.services.summary import DealSummary, deals_of
from icm.views import parts
from tournaments.models import Tournament
from tournaments.services.accounts.venue import current_venue
from tournaments.services.core.roles import Duty
from tournaments.services.play.agreements import AGREE_PRIZES
from tournaments.services.play.stacks import COUNT_STACKS
from tournaments.web.core.actions import event_action, event_page
from tournaments.web.core.language import for_the_room
from tournaments.web.core.pdf import pdf_response, request_letterhead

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


@event_action(AGREE_PRIZES)
def accept(request: HttpRequest, event: Tournament, deal_id: int) -> str:
    return parts.accept(request, deal_of(event, deal_id))


@event_action(Duty.DIRECT)
def undo(request: HttpRequest, event: Tournament, deal_id: int) -> str:
    return parts.undo(request, deal_of(event, deal_id))


@event_action(Duty.DIRECT)
def reopen(request: HttpRequest, event: Tournament, deal_id: int) -> str:
    return parts.reopen(request, deal_of(event, deal_id))


@event_page(Duty.VIEW)
@for_the_room
def table_view(request: HttpRequest, event: Tournament, deal_id: int) -> HttpResponse:
    summary = DealSummary(deal_of(event, deal_id), current_venue().locale)
    context = {"event": event, "summary": summary, "deal": summary.deal}
    if summary.deal.status != Deal.Status.ACCEPTED:
        context["newer"] = deals_of(event).filter(pk__gt=deal_id).first()
    return render(request, "icm/table_view.html", context)


@event_page(Duty.VIEW)
def agreement_pdf(request: HttpRequest, event: Tournament, deal_id: int) -> HttpResponse:
    return agreement_response(request, deal_of(event, deal_id))


def agreement_response(request: HttpRequest, deal: Deal) -> HttpResponse:
    printed = agreement(DealSummary(deal, current_venue().locale), request_letterhead(request))
    return pdf_response(request, printed, f"{deal.tournament.name} deal {deal.number}")


def deal_of(event: Tournament, deal_id: int) -> Deal:
    return get_object_or_404(deals_of(event), pk=deal_id)
