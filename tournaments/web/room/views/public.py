"""The players' pages. A player who shows only a nickname is never found by their name."""

from dataclasses import dataclass
from typing import Any

from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.template.loader import render_to_string
from django.utils.safestring import SafeString
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from tournaments.models import Entry, Player, Tournament
from tournaments.rules.limits import MAX_NAME
from tournaments.rules.names import fold
from tournaments.services.accounts.venue import current_venue
from tournaments.services.floor.levels import levels_of
from tournaments.services.payouts.bounties import won_and_left
from tournaments.services.payouts.figures import Figures
from tournaments.services.play.milestones import results_to_announce
from tournaments.services.seasons.finalists import final_stacks
from tournaments.web.core.language import for_phones
from tournaments.web.core.links import Showing, published
from tournaments.web.flights.presenters import chip_counts
from tournaments.web.floor.presenters import schedule_rows
from tournaments.web.payouts.presenters import event_details
from tournaments.web.payouts.presenters.house_rules import draws_begin
from tournaments.web.payouts.presenters.ticket_prizes import ticket_headline
from tournaments.web.room.poll_cache import PollCache, snapshots
from tournaments.web.room.presenters.lead import lead_of
from tournaments.web.room.presenters.screen_state import sheet_revision

PAGE = 50
REFRESHES_A_SECOND = 20  # if every player had a list open


@dataclass(frozen=True, slots=True)
class Listed:
    name: str
    folded: str
    rank: int | None = None  # the place, the position by chips, or the turn among alternates
    table: int | None = None
    seat: int | None = None
    chips: int | None = None
    starts_with: int | None = None  # in a season's final, where each has a stack of their own
    tied: bool = False
    prize: int = 0
    in_deal: bool = False
    bounties: int = 0
    extras: tuple[str, ...] = ()
    ticket: int = 0  # the part of the prize that is a ticket
    surrendered: bool = False


def _listed(player: Player, **details: Any) -> Listed:
    nickname = "" if player.nickname_only else player.nickname
    return Listed(player.public_name, fold(f"{player.public_name} {nickname}"), **details)


def _in_play(showing: Showing) -> list[Listed]:
    live = showing.flight.participants.filter(
        status__in=[Entry.Status.ACTIVE, Entry.Status.WAITING]
    )
    names = ("player__name", "player__nickname", "player__nickname_only", "player__namesake")
    entries = live.select_related("player").only(
        "tournament", "status", "table", "seat", "chips", *names
    )
    rows, turn, stacks = [], 0, final_stacks(showing.event)
    for entry in entries:
        waiting = entry.status == Entry.Status.WAITING
        turn += waiting
        rank = turn if waiting else None
        rows.append(
            _listed(
                entry.player,
                table=entry.table,
                seat=entry.seat,
                rank=rank,
                chips=entry.chips,
                starts_with=stacks.get(entry.pk),
            )
        )
    return sorted(rows, key=lambda row: row.folded)


def _counts(showing: Showing) -> list[Listed]:
    if showing.flight.bagging or showing.flight.awaits_draw:
        return [
            _listed(
                one.bag.entry.player, rank=one.rank, chips=one.bag.chips, surrendered=not one.rank
            )
            for one in chip_counts(showing.flight)
        ]
    counted = showing.flight.participants.active().exclude(chips=None).select_related("player")
    return [
        _listed(entry.player, rank=rank, chips=entry.chips, table=entry.table, seat=entry.seat)
        for rank, entry in enumerate(counted.order_by("-chips", "number"), 1)
    ]


def placed_rows(showing: Showing) -> list[Listed]:
    return [
        _listed(
            result.entry.player,
            rank=result.place,
            tied=result.tied,
            prize=result.prize,
            in_deal=result.in_deal,
            bounties=result.bounties,
            extras=result.extras,
            ticket=result.ticket,
            surrendered=result.entry.status == Entry.Status.SURRENDERED,
        )
        for result in results_to_announce(Figures(showing.event))
        if result.place or (result.prize and result.entry.status == Entry.Status.SURRENDERED)
    ]


def _draws(showing: Showing) -> list[Listed]:
    """Mystery envelopes that have been won, latest first."""
    won = won_and_left(showing.event)[0]
    entries = showing.event.entries.select_related("player").in_bulk(
        pk for _, by, _ in won for pk in by
    )
    rows = []
    for _, by, amount in reversed(won):
        names = " & ".join(entries[pk].player.public_name for pk in by)
        rows.append(Listed(names, fold(names), bounties=amount))
    return rows


def sheet_context(showing: Showing) -> dict[str, Any]:
    event = showing.event
    figures, venue = Figures(event), current_venue()
    expected = event_details.expected_prizes(figures)
    is_projected = event.registration_open and not event.started_at
    return {
        "event": event,
        "showing": showing,
        "lead": lead_of(showing.flight, venue),
        "levels": schedule_rows(levels_of(event), figures.locale, event.game),
        "expected": expected,
        "lines": expected.lines if expected else event_details.lines_of(figures, figures.table),
        "tickets": ticket_headline(event, figures.locale),
        "grid": event_details.payouts_by_field(figures, venue) if is_projected else None,
        "status": event_details.payout_status(figures, venue),
        "has_prize_money": event_details.has_prize_money(event),
        "split": event_details.buy_in_split(event, venue),
        "rules": event_details.rules_of(showing.flight, venue),
    }


def _sheet(showing: Showing) -> tuple[SafeString, SafeString]:
    """What goes above the clock, and what goes below it."""
    context = sheet_context(showing)
    lead = render_to_string("room/_lead.html", context)
    return lead, render_to_string("room/sheet.html", context)


def _grace(rows: list[Listed]) -> float:
    """A long list is not made afresh for each new entry: the desk needs the server more."""
    return len(rows) // 250


def _named_in_rules(event: Tournament) -> object:
    target = event.ticket_for
    return str(event.season), target and (str(target), target.published_at)


_sheets = PollCache(_sheet, worded=True, follows=_named_in_rules)
_LISTS = {
    "seats": PollCache(_in_play, _grace),
    "chips": PollCache(_counts, _grace),
    "results": PollCache(placed_rows, _grace),
    "bounties": PollCache(_draws),
}
_envelopes = PollCache(lambda showing: event_details.envelopes_left(Figures(showing.event)))


def _page(
    request: HttpRequest, showing: Showing, tab: str, part: str, revision: str, lead: str = ""
) -> HttpResponse:
    if "X-Part" in request.headers:
        return HttpResponse(lead + part, headers={"X-Revision": revision})
    first = snapshots.get(showing)
    context = {
        "event": showing.event,
        "showing": showing,
        "tab": tab,
        "lead": lead,
        "part": part,
        "revision": revision,
        "first": first.as_json(),
        "has_entries": bool(first.state["field"]),
        "shown": first.state["figures"],
        "refresh_ms": max(2_000, first.state["field"] * 1000 // REFRESHES_A_SECOND),
    }
    return render(request, "room/page.html", context)


@never_cache
@require_safe
@for_phones
def home(request: HttpRequest, public_key: str) -> HttpResponse:
    showing = published(public_key)
    lead, sheet = _sheets.get(showing)
    return _page(request, showing, "event", sheet, sheet_revision(showing.flight), lead)


@never_cache
@require_safe
@for_phones
def listing(request: HttpRequest, public_key: str, tab: str) -> HttpResponse:
    showing = published(public_key)
    kept = _LISTS[tab].kept(showing)
    rows, words = kept.value, fold(request.GET.get("q", "")[:MAX_NAME]).split()
    for word in words:
        rows = [row for row in rows if word in row.folded]
    page = Paginator(rows, PAGE).get_page(request.GET.get("page"))
    context = {"event": showing.event, "showing": showing, "page": page, "searched": bool(words)}
    if tab == "bounties":
        context |= {"left": _envelopes.get(showing), "begin": draws_begin(showing.event)}
    part = render_to_string(f"room/{tab}.html", context, request)
    return _page(request, showing, tab, part, str(kept.revision))
