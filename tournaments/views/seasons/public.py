"""A season's page for players, and the files and pictures that they take away."""

from typing import Any

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.utils.http import content_disposition_header
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from tournaments.files.download import download, file_stem
from tournaments.files.writing import CONTENT_TYPES
from tournaments.models import Night, Season
from tournaments.presenters.seasons.night_table import night_table
from tournaments.presenters.seasons.race_chart import race_chart
from tournaments.presenters.seasons.share_card import ShareCard, night_card, standings_card
from tournaments.presenters.seasons.standings_table import (
    season_rules,
    standings_export,
    standings_table,
)
from tournaments.printing.picture import picture
from tournaments.printing.standings_sheet import standings_sheet
from tournaments.printing.venue import fallback_fonts
from tournaments.services.accounts.venue import current_venue
from tournaments.services.seasons.outlook import outlooks_of
from tournaments.services.seasons.standings import standings_of
from tournaments.views.core.language import for_phones
from tournaments.views.core.links import qr_link
from tournaments.views.core.pdf import pdf_response, request_letterhead


def standings_context(season: Season, *, public: bool) -> dict[str, Any]:
    standings, locale = standings_of(season), current_venue().locale
    return {
        "season": season,
        "public": public,
        "standings": standings,
        "table": standings_table(standings, locale, public=public),
        "race": race_chart(standings, locale, public=public),
        "outlooks": outlooks_of(standings),
        "rules": season_rules(standings, locale),
        "card": standings_card(standings, locale),
        "picture": f"{season.public_path}standings.png",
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
    standings, venue, name = standings_of(season), current_venue(), f"{season} standings"
    if file_format == "png":
        return picture_response(standings_card(standings, venue.locale))
    if file_format == "pdf":
        link = qr_link(request, season.public_path)
        sheet = standings_sheet(standings, venue, request_letterhead(request), link)
        return pdf_response(request, sheet, name)
    return download(standings_export(standings), file_format, name, venue.locale)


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
    return render(request, "seasons/public.html", standings_context(season, public=True))


@never_cache
@require_safe
@for_phones
def night(
    request: HttpRequest, season_key: str, night_id: int, as_picture: bool = False
) -> HttpResponse:
    found = get_object_or_404(Night, pk=night_id, season__public_key=season_key)
    if as_picture:
        return picture_response(night_card(found, current_venue().locale))
    context = night_context(found, f"{request.path}results.png", public=True)
    return render(request, "seasons/public.html", context)
