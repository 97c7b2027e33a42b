"""The desk's page for making, copying and ending personal links."""

from django import forms
from django.core.paginator import Paginator
from django.db.models import Q, QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from tournaments.models import Entry, PersonalLink, Player, Reservation, Tournament
from tournaments.rules.names import counted
from tournaments.services.coming import links
from tournaments.services.core.shown import FACTS
from tournaments.services.entries.registration import RECENT_EVENTS
from tournaments.services.players import exclusions
from tournaments.services.players.player_records import people_matching
from tournaments.web.coming.presenters import full_address, link_message
from tournaments.web.coming.views.desk import TickedForm
from tournaments.web.core.actions import carried_out, needs
from tournaments.web.core.forms import ListForm
from tournaments.web.core.frame import framed, link
from tournaments.web.core.links import room_can_reach
from tournaments.web.core.middleware.questions import came_from

PAGE = 50


class LinkListForm(ListForm):
    player = forms.IntegerField(required=False, min_value=1, max_value=2**63 - 1)


@never_cache
@needs(links.MAKE_LINK)
def link_list(request: HttpRequest) -> HttpResponse:
    asked = LinkListForm(request.GET).read()
    players: QuerySet[Player]
    if asked["player"]:
        players = Player.objects.known().filter(pk=asked["player"])
    else:
        players = people_matching(asked["q"]) if asked["q"] else _likely_players()
    page = Paginator(players, PAGE).get_page(asked["page"])
    ids = [player.pk for player in page]
    theirs = {one.player_id: one for one in PersonalLink.objects.filter(player__in=ids)}
    shown = FACTS["link"].tokens(ids)
    rows = []
    for player in page:
        path = links.path_of(theirs[player.pk]) if player.pk in theirs else ""
        text = path and link_message(player.name, full_address(request, path))
        rows.append((player, theirs.get(player.pk), text, shown[player.pk]))
    return framed(
        request,
        "coming/links.html",
        "Personal links",
        page=page,
        rows=rows,
        typed=asked["q"],
        without=[pk for pk in ids if pk not in theirs],
        can_reach=room_can_reach(request),
    )


def _likely_players() -> QuerySet[Player]:
    """Whoever has a link, played lately or is listed for a night to come."""
    recent = list(Tournament.objects.exclude(started_at=None)[:RECENT_EVENTS])
    ahead = Tournament.objects.filter(status=Tournament.Status.OPEN)
    entries = Entry.objects.filter(Q(tournament__in=recent) | Q(tournament__in=ahead))
    active = Q(pk__in=entries.values("player"))
    active |= Q(pk__in=Reservation.objects.filter(tournament__in=ahead).values("player"))
    active &= ~Q(pk__in=exclusions.in_force().values("player"))
    return Player.objects.known().filter(active | Q(link__isnull=False))


@needs(links.MAKE_LINK)
@require_POST
def make(request: HttpRequest, player_id: int) -> HttpResponse:
    player = get_object_or_404(Player, pk=player_id)

    def act() -> str:
        links.make_link(request.user, player)
        return f"{player} has a new link. Copy it, and send it to them alone."

    carried_out(request, act)
    return _back(request)


@needs(links.MAKE_LINK)
@require_POST
def make_missing(request: HttpRequest) -> HttpResponse:
    def act() -> str:
        made = links.make_missing_links(request.user, TickedForm(request.POST).read()["player"])
        return f"Made {counted(made, 'link')}. Copy each one, and send it to that player alone."

    carried_out(request, act)
    return _back(request)


@needs(links.END_LINK)
@require_POST
def end(request: HttpRequest, player_id: int) -> HttpResponse:
    player = get_object_or_404(Player, pk=player_id)

    def act() -> str:
        links.end_link(request.user, player)
        return f"The link of {player} no longer works."

    carried_out(request, act)
    return _back(request)


def _back(request: HttpRequest) -> HttpResponse:
    return redirect(came_from(request, link(request, "links")))
