"""Which language a page for players is in."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.cache import patch_vary_headers
from django.utils.translation.trans_real import parse_accept_lang_header

from tournaments.rules.words import ENGLISH, best_language, language_of, speaking
from tournaments.services.accounts.venue import current_venue

View = Callable[..., HttpResponse]


def polled_language(request: HttpRequest) -> str:
    return best_language([request.GET.get("lang", "")]) or ENGLISH


def _speaking(choose: Callable[[HttpRequest], str | None]) -> Callable[[View], View]:
    def decorate(view: View) -> View:
        @wraps(view)
        def page(request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
            locale = current_venue().locale
            with speaking(choose(request) or language_of(locale), locale):
                try:
                    response = view(request, *args, **kwargs)
                except Http404:
                    response = render(request, "core/not_public.html", status=404)
            patch_vary_headers(response, ["Accept-Language"])
            return response

        return page

    return decorate


def _browser_language(request: HttpRequest) -> str | None:
    """A link can name the language. Staff pages do, so that they print in the venue's."""
    wanted = parse_accept_lang_header(request.headers.get("Accept-Language", ""))
    accepted = [name for name, weight in wanted if weight]
    return best_language([request.GET.get("lang", ""), *accepted])


for_phones = _speaking(_browser_language)
for_the_room = _speaking(lambda request: None)
# A poll names the language of its page.
for_polls = _speaking(polled_language)
