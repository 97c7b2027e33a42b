from django.contrib import messages
from django.db import transaction
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect

from tournaments.rules.errors import RuleError
from tournaments.services.accounts.venue import UPDATE_VENUE, change_venue, current_venue
from tournaments.services.floor.venue_tables import number_tables
from tournaments.web.accounts.forms.venue import VenueForm
from tournaments.web.core.access import needs
from tournaments.web.core.forms.fields import show_refusal
from tournaments.web.core.frame import link, render_here
from tournaments.web.core.letterhead import fallback_fonts, fonts_folder


@needs(UPDATE_VENUE)
def settings(request: HttpRequest) -> HttpResponse:
    venue = current_venue()
    sent = (request.POST, request.FILES) if request.method == "POST" else ()
    form = VenueForm(*sent, venue=venue)
    if form.is_valid():
        try:
            with transaction.atomic():
                change_venue(request.user, **form.settings())
                if "tables" in form.changes:
                    number_tables(request.user, form.cleaned_data["tables"])
        except RuleError as error:
            show_refusal(form, error)
        else:
            messages.success(request, "The venue is saved.")
            return redirect(link(request, "venue"))
    context = {
        "form": form,
        "has_logo": bool(venue.logo),
        "fonts_folder": fonts_folder(),
        "fonts": [font.name for font in fallback_fonts()],
    }
    return render_here(request, "accounts/venue.html", context, status=400 if form.errors else 200)


def logo(request: HttpRequest) -> HttpResponse:
    picture = bytes(current_venue().logo)
    if not picture:
        raise Http404
    return HttpResponse(picture, "image/png", headers={"Cache-Control": "no-cache"})
