"""Pairing a TV, and choosing what it shows."""

from collections.abc import Iterable

from django import forms
from django.db.models import Q

from tournaments.models import Screen, Tournament
from tournaments.rules.limits import MAX_NAME
from tournaments.web.core.forms.buttons import ActionForm
from tournaments.web.core.times import dated_name

_MOST_EVENTS = 60


class PairingForm(forms.Form):
    code = forms.CharField(
        label="Code on the TV",
        max_length=12,
        widget=forms.TextInput({"inputmode": "numeric", "autocomplete": "off"}),
    )
    name = forms.CharField(label="Where it hangs", required=False, max_length=MAX_NAME)


class PointingForm(ActionForm):
    showing = forms.RegexField(r"^[0-9]{1,18}(-[0-9]{1,18})?\Z", required=False)
    was = forms.CharField(required=False)
    rotates = forms.BooleanField(required=False)
    remove = forms.BooleanField(required=False)


def showing_choices(screens: Iterable[Screen]) -> list[tuple[str, str]]:
    """Events whose books are open, and any that a TV still shows."""
    open_books = Tournament.objects.exclude(status=Tournament.Status.CLOSED)
    shown = Q(pk__in=[screen.tournament_id for screen in screens])
    latest = Q(pk__in=open_books.values("pk")[:_MOST_EVENTS])
    choices = [("", "The lobby: every event")]
    for event in Tournament.objects.filter(shown | latest).prefetch_related("flights"):
        choices.append((str(event.pk), dated_name(event)))
        choices += [
            (one.url_key, f"{event}, {one}") for one in event.flight_list if event.has_flights
        ]
    return choices
