"""What the deal desk, the console's panel and the admin page all show and do."""

from typing import Any

from django.db import transaction
from django.http import HttpRequest, QueryDict
from django.shortcuts import get_object_or_404

from icm.engine.analysis import Analysis, Terms, warnings_of
from icm.engine.answers import chops_grid, equity_grid
from icm.forms import StacksForm, TermsForm
from icm.models import Deal
from icm.services import deals
from icm.services.position import Position, count_sentence
from icm.services.summary import DealSummary, deals_of
from tournaments.models import Tournament
from tournaments.rules.errors import RuleError
from tournaments.rules.names import counted
from tournaments.rules.parsing import typed_amount
from tournaments.services.core.change import lock
from tournaments.services.payouts.figures import Figures
from tournaments.services.play import stacks

MOST_ROWS = 200
Context = dict[str, Any]


def position_of(event: Tournament, query: QueryDict | None = None) -> Position:
    """The event's position. `uncounted` in the query asks for a deal that ignores the stacks."""
    return Position(Figures(event), counted="uncounted" not in (query or ()))


def uncounted_context(position: Position) -> Context:
    """What an even deal with no count would share, if there can be a deal at all."""
    even = Position(position.figures, counted=False)
    try:
        form = terms_form(even)
        form.auto_id = "even-%s"
        return {"uncounted": even.analysis, "even_terms": form}
    except RuleError:
        return {}


def equity_context(position: Position) -> Context:
    """The template context for the equity table. `obstacle` says why there is no analysis."""
    try:
        analysis = position.analysis
    except RuleError as error:
        return {"position": position, "obstacle": error.detail}
    return {"position": position, "analysis": analysis, "equity": equity_grid(analysis, MOST_ROWS)}


def terms_form(position: Position, query: QueryDict | None = None) -> TermsForm:
    """The form of a deal's terms.

    By default it leaves the least that the venue allows, and rounds as the event's prizes do.
    """
    event, locale = position.event, position.figures.locale
    least = typed_amount(position.least_left, event.currency, locale)
    typed = {
        "left_to_play_for": least if position.least_left else "",
        "rounding_unit": typed_amount(event.rounding_unit, event.currency, locale),
    }
    return TermsForm(position, typed | (query.dict() if query else {}))


def terms_of(form: TermsForm) -> Terms:
    values = form.values()
    return Terms(values["method"] or "icm", values["left_to_play_for"], values["rounding_unit"])


def chops_context(analysis: Analysis, terms: Terms) -> Context:
    chops = analysis.compare(terms)
    return {
        "chops": chops,
        "chops_grid": chops_grid(analysis, chops, MOST_ROWS),
        "chop_warnings": warnings_of(chops)[:10],
    }


def comparison_context(position: Position, query: QueryDict) -> Context:
    context = equity_context(position)
    if "analysis" in context:
        context["terms"] = form = terms_form(position, query)
        try:
            terms = terms_of(form)
            deals.refuse_too_little_left(position, terms.left_to_play_for)
            context |= chops_context(position.analysis, terms)
        except RuleError as error:
            context["terms_refusal"] = error.detail
    return context


def tally_context(form: StacksForm) -> Context:
    counts, figures = list(form.counts().values()), form.position.figures
    total = sum(chips or 0 for chips in counts)
    sentence = count_sentence(total, figures.chips_in_play, figures.locale)
    if missing := counts.count(None):
        sentence += f" {counted(missing, 'stack')} still to count."
    faults = [f"{form[name].label}: {errors[0]}" for name, errors in form.errors.items()]
    return {
        "sentence": sentence,
        "adds_up": total == figures.chips_in_play and not missing,
        "faults": faults[:3],
        "unrecorded": counted(len(form.typed()), "typed stack") if form.typed() else "",
        "hint": form.hint,
    }


def open_deals(position: Position, most_proposals: int) -> list[DealSummary]:
    """The newest proposals that can still be accepted, then the deals in force."""
    event = position.event
    proposals = deals_of(event).filter(agreement=None, play_revision=event.play_revision)
    accepted = deals_of(event).filter(agreement__isnull=False, agreement__undone_at=None)
    # Declining the newest must not put an older proposal, and its Accept button, in its place.
    newest = [] if event.is_over else proposals[:most_proposals]
    shown = [*(deal for deal in newest if not deal.declined_at), *accepted]
    return [DealSummary(deal, position.figures.locale) for deal in shown]


def undone_deal(event: Tournament) -> Context:
    """The deal whose undoing left the event finished, and who must come back for another."""
    deal = deals.undone_after_play(event)
    if deal is None:
        return {}
    return {"undone": deal, "out_since": [str(entry.player) for entry in deals.out_since(deal)]}


def record_stacks(request: HttpRequest, event: Tournament) -> str:
    with transaction.atomic():
        lock(event)
        return _record_typed(request, event) or "No stack has changed."


def _record_typed(request: HttpRequest, event: Tournament) -> str:
    changes = StacksForm(position_of(event), request.POST).changes()
    if not changes:
        return ""
    stacks.record_stacks(request.user, event, changes)
    return f"Recorded {counted(len(changes), 'stack')}."


def propose(request: HttpRequest, event: Tournament) -> str:
    """Proposes a deal. A recount typed on the same page is stored with it, or neither is stored."""
    form = TermsForm(position_of(event, request.POST), request.POST)
    terms = terms_of(form)
    try:
        with transaction.atomic():
            lock(event)
            deals.refuse_if_changed(event, form.values()["seen"])
            recorded = _record_typed(request, event)
            deal = deals.propose_deal(
                request.user,
                event,
                terms.method,
                terms.left_to_play_for,
                terms.unit,
                play_on=form.values()["play_on"],
                counted=form.position.counted,
            )
    except RuleError:
        event.refresh_from_db()
        raise
    return f"{recorded} Deal {deal.number} is proposed. Accept it once every player agrees.".strip()


def deal_of(event: Tournament, deal_id: int) -> Deal:
    return get_object_or_404(deals_of(event), pk=deal_id)


def accept(request: HttpRequest, event: Tournament, deal_id: int) -> str:
    deal = deal_of(event, deal_id)
    deals.accept_deal(request.user, deal)
    after = "The event is finished." if deal.ends_play else "Play goes on."
    return f"Deal {deal.number} is accepted. {after}"


def decline(request: HttpRequest, event: Tournament, deal_id: int) -> str:
    deal = deal_of(event, deal_id)
    deals.decline_deal(request.user, deal)
    return f"Deal {deal.number} is declined."


def undo(request: HttpRequest, event: Tournament, deal_id: int) -> str:
    deal = deal_of(event, deal_id)
    deals.undo_deal(request.user, deal)
    if deal.tournament.is_over:
        return f"Deal {deal.number} is undone. The winner is known, so the event stays finished."
    return f"Deal {deal.number} is undone."


def reopen(request: HttpRequest, event: Tournament, deal_id: int) -> str:
    back = deals.put_back_in_play(request.user, deal_of(event, deal_id))
    return (
        f"Put {counted(len(back), 'player')} back in play. Check the stacks, then propose a deal."
    )
