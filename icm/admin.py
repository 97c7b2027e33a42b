from urllib.parse import urlencode

from django.contrib import admin, messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import URLPattern, path, reverse
from django.utils.html import format_html, format_html_join

from icm.forms import StacksForm
from icm.models import Deal
from icm.services.summary import DealSummary
from icm.views import parts
from tournaments.models import Tournament
from tournaments.rules.errors import RuleError, invalid
from tournaments.services.accounts.venue import current_venue
from tournaments.web.core.actions import flight_at
from tournaments.web.core.admin import BY_EVENT, ReadOnlyAdmin, event_of
from tournaments.web.core.forms import to_id
from tournaments.web.core.tags import money

_TERMS = ("method", "left_to_play_for", "rounding_unit", "play_on")
_ON_ONE_DEAL = {
    "accept": parts.accept,
    "decline": parts.decline,
    "undo": parts.undo,
    "reopen": parts.reopen,
}


@admin.register(Deal)
class DealAdmin(ReadOnlyAdmin):
    """Rows are for reading. Deals are made on the `make` page, through the services."""

    list_display = ["__str__", event_of, "state", "shared", "left", "created_at", "pages"]
    list_filter = ["method", BY_EVENT]
    date_hierarchy = "created_at"
    list_select_related = ["tournament", "agreement"]
    search_fields = ["tournament__name"]
    fields = [
        "tournament",
        "method",
        "state",
        "amounts",
        "left",
        "created_by",
        "created_at",
        "pages",
    ]

    @admin.display(description="Status")
    def state(self, deal: Deal) -> str:
        return str(deal.status.label)

    def shared(self, deal: Deal) -> str:
        return money(sum(deal.prizes) - deal.left_to_play_for, deal.tournament.currency)

    @admin.display(description="Left to play for")
    def left(self, deal: Deal) -> str:
        return money(deal.left_to_play_for, deal.tournament.currency)

    def amounts(self, deal: Deal) -> str:
        summary = DealSummary(deal, current_venue().locale)
        shown = summary.analysis
        rows = [
            (line.share.name, shown.count(line.share.stack), shown.money(line.amount))
            for line in summary.lines
        ]
        return format_html_join("", "<div>{} ({} chips): {}</div>", rows)

    def pages(self, deal: Deal) -> str:
        return format_html(
            '<a href="{}">Accept, decline or undo</a> · <a href="{}">Agreement</a>',
            reverse("admin:icm_deal_make", args=[deal.tournament_id]),
            reverse("deal-agreement", args=[deal.tournament_id, deal.pk]),
        )

    def get_urls(self) -> list[URLPattern]:
        make = self.admin_site.admin_view(self.make)
        return [path("make/<flight:event_id>/", make, name="icm_deal_make"), *super().get_urls()]

    def make(self, request: HttpRequest, event_id: int | str) -> HttpResponse:
        flight = flight_at(event_id)
        event = flight.tournament
        action = request.POST.get("do")
        if request.method == "POST":
            try:
                if sentence := _act(request, event, action):
                    messages.success(request, sentence)
                terms = {name: request.POST[name] for name in _TERMS if name in request.POST}
                return redirect(f"{request.path}?{urlencode(terms)}" if terms else request.path)
            except RuleError as error:
                messages.error(request, error.detail)
        position = parts.position_of(event)
        stacks = StacksForm(position, request.POST).again()
        context = {
            **self.admin_site.each_context(request),
            **parts.comparison_context(position, request.POST or request.GET),
            **parts.undone_deal(event),
            **parts.uncounted_context(position),
            "title": f"Make a deal: {event.name}",
            "event": event,
            "flight": flight,
            "stacks": stacks.rows() if len(position.entries) <= parts.MOST_ROWS else [],
            "tally": parts.tally_context(stacks),
            "open_deals": parts.open_deals(position, 3),
        }
        return render(request, "icm/admin_make.html", context)


def _act(request: HttpRequest, event: Tournament, action: str | None) -> str:
    if action == "stacks":
        return parts.record_stacks(request, event)
    if action == "update":
        typed = StacksForm(parts.position_of(event), request.POST).changes()
        return parts.record_stacks(request, event) if typed else ""
    if action == "propose":
        return parts.propose(request, event)
    act = _ON_ONE_DEAL.get(action or "")
    if act is None:
        raise invalid("do", "Use one of the buttons on the page.")
    return act(request, event, to_id(request.POST.get("deal"), "deal"))
