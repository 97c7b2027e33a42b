"""A season's page for players, and the files and pictures that they take away."""

from typing import Any

from django.db.models import Max, Q
from django.forms import model_to_dict
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.urls import reverse
from django.utils.http import content_disposition_header
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from tournaments.files.writing import CONTENT_TYPES, download, file_stem
from tournaments.models import Night, Season
from tournaments.services.accounts.venue import current_venue
from tournaments.services.seasons.outlook import nights_in_play, outlooks_of
from tournaments.services.seasons.standings import Standings, standings_of
from tournaments.web.core.language import for_phones
from tournaments.web.core.links import qr_link
from tournaments.web.core.middleware.kept_answers import Keeper, for_visitors
from tournaments.web.core.pdf import fallback_fonts, pdf_response, request_letterhead
from tournaments.web.seasons.presenters.share_card import (
    ShareCard,
    night_card,
    picture,
    standings_card,
)
from tournaments.web.seasons.presenters.standings_page import (
    StandingsPage,
    night_table,
    race_chart,
    standings_page,
)
from tournaments.web.seasons.presenters.standings_table import (
    season_rules,
    standings_export,
    standings_table,
)
from tournaments.web.seasons.sheets import standings_sheet

MOST_SCORES = 150_000
# A player's or a night's row takes about as much memory as this many scores.
_SCORES_A_ROW = 10


def standings_context(
    standings: Standings, shown: StandingsPage, *, public: bool
) -> dict[str, Any]:
    season, locale = standings.season, current_venue().locale
    # What staff print or share is for the whole room, whatever language their own browser has.
    language = "" if public else f"?lang={locale}"
    return {
        "season": season,
        "public": public,
        "standings": standings,
        "shown": shown,
        "table": standings_table(
            standings, locale, public=public, lines=shown.players, nights=list(shown.nights)
        ),
        "race": race_chart(standings, locale, public=public),
        "outlooks": outlooks_of(standings, public=public),
        "rules": season_rules(standings, locale),
        "card": standings_card(standings, locale),
        "picture": f"{season.public_path}standings.png{language}",
        "sheet": f"{season.public_path}standings.pdf{language}",
    }


def night_context(night: Night, picture_link: str, *, public: bool) -> dict[str, Any]:
    locale = current_venue().locale
    return {
        "season": night.season,
        "night": night,
        "public": public,
        "table": night_table(night, locale, public=public),
        "card": night_card(night, locale),
        "picture": picture_link,
    }


def standings_file(request: HttpRequest, season: Season, file_format: str) -> HttpResponse:
    if file_format not in ("pdf", "png", *CONTENT_TYPES):
        raise Http404("The standings come as pdf, xlsx, csv or png.")
    venue, name, revision = current_venue(), f"{season} standings", season_revision(season)
    head = request_letterhead(request) if file_format == "pdf" else None
    link = qr_link(request, season.public_path) if head else ""

    def build() -> HttpResponse:
        standings = kept_standings(season, revision)
        if head:
            return pdf_response(request, standings_sheet(standings, venue, head, link), name)
        if file_format == "png":
            return picture_response(standings_card(standings, venue.locale))
        return download(standings_export(standings), file_format, name, venue.locale)

    key = season.public_key, file_format, head and head.paper, link
    return for_visitors(request, key, (revision, head), build)


def picture_response(card: ShareCard) -> HttpResponse:
    stem = file_stem(card.title, "results")
    return HttpResponse(
        picture(card, current_venue().name, fallback_fonts()),
        "image/png",
        headers={"Content-Disposition": content_disposition_header(False, f"{stem}.png")},
    )


@never_cache
@require_safe
@for_phones
def home(request: HttpRequest, season_key: str, file_format: str = "") -> HttpResponse:
    season = get_object_or_404(Season, public_key=season_key)
    if file_format:
        return standings_file(request, season, file_format)
    revision = season_revision(season)
    standings = kept_standings(season, revision)
    shown = standings_page(standings, request.GET.dict(), public=True)

    def build() -> HttpResponse:
        context = standings_context(standings, shown, public=True)
        return render(request, "seasons/public.html", context)

    if shown.searched:
        return build()
    in_play = list(nights_in_play(season, public=True).values_list("pk", "revision"))
    key = season.public_key, shown.players.number, shown.nights.number
    return for_visitors(request, key, (revision, in_play), build)


@never_cache
@require_safe
@for_phones
def night(
    request: HttpRequest, season_key: str, night_id: int, as_picture: bool = False
) -> HttpResponse:
    """A night that does not count in the standings is public only if its event is published."""
    is_public = Q(multiplier__gt=0) | Q(tournament__published_at__isnull=False)
    season = get_object_or_404(Season, public_key=season_key)
    revision = season_revision(season)
    found = get_object_or_404(season.nights.filter(is_public), pk=night_id)

    def build() -> HttpResponse:
        if as_picture:
            return picture_response(night_card(found, current_venue().locale))
        link = reverse("public-night-picture", args=[season_key, found.pk])
        return render(request, "seasons/public.html", night_context(found, link, public=True))

    # A correction gives the results new ids, also where the season has no standings yet.
    latest_row = found.results.aggregate(Max("pk"))
    key = season_key, "night", found.pk, as_picture
    return for_visitors(request, key, (revision, latest_row), build)


def _size(standings: Standings) -> int:
    rows = 1 + len(standings.lines) + len(standings.nights)
    return sum(line.played for line in standings.lines) + rows * _SCORES_A_ROW


_standings = Keeper(MOST_SCORES, _size)


def season_revision(season: Season) -> object:
    """Whatever moves the standings calls `keep_standings`, which gives their rows new ids."""
    return model_to_dict(season), season.kept_standings.aggregate(Max("pk"))


def kept_standings(season: Season, revision: object) -> Standings:
    with_names = revision, current_venue().names_revision
    return _standings.get(season.public_key, with_names, lambda: standings_of(season))
