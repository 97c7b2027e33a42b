"""The invitation and the list as text for a chat, and the addresses that players are given."""

from django.conf import settings
from django.http import HttpRequest
from django.urls import reverse

from tournaments.models import Flight, PersonalLink
from tournaments.rules.money import format_money
from tournaments.rules.words import labelled, language_of, speaking, tr, tr_count
from tournaments.services.accounts.venue import current_venue
from tournaments.services.coming.newcomers import takes_requests
from tournaments.services.coming.roll import Listed, Roll
from tournaments.web.core.times import short_date, time_of_day


def full_address(request: HttpRequest, path: str) -> str:
    """An address to send to players: under the public one, however the desk reached the server."""
    if settings.ROOM_URL:
        return settings.ROOM_URL + path
    return request.build_absolute_uri(path)


def chat_text(request: HttpRequest, flight: Flight, roll: Roll) -> str:
    """In the venue's language, with public names. It never says who is not coming, or why."""
    event, venue = flight.tournament, current_venue()
    with speaking(language_of(venue.locale), venue.locale):
        head = [flight.title]
        if flight.start:
            head.append(
                f"{short_date(flight.start, 'weekday')}, {time_of_day(flight.start, venue)}"
            )
        head.append(
            labelled(tr("Buy-in"), format_money(event.buy_in, event.currency, venue.locale))
        )
        if event.cancelled:
            return "\n".join([*head[:-1], tr("This night is called off.")])
        if event.published_at:
            head.append(full_address(request, flight.screen_path))
        parts = [
            head,
            _numbered(tr("Who is coming"), roll.coming),
            _numbered(tr("Waiting list"), roll.waiting),
            _invitation(request, flight, roll),
        ]
        return "\n\n".join("\n".join(lines) for lines in parts if lines)


def _numbered(title: str, people: list[Listed]) -> list[str]:
    names = [f"{number}. {one.player.public_name}" for number, one in enumerate(people, 1)]
    return [title, *names] if names else []


def _invitation(request: HttpRequest, flight: Flight, roll: Roll) -> list[str]:
    if not flight.takes_entries:
        return []
    lines = []
    if roll.places_left:
        lines.append(
            tr_count("{count} place is left.", "{count} places are left.", roll.places_left)
        )
    elif roll.places_left == 0:
        lines.append(tr("It is full, but you can join the waiting list."))
    if flight.tournament.published_at and PersonalLink.objects.exclude(player=None).exists():
        lines.append(tr("Are you in? Answer on your own link, or reply here."))
    else:
        lines.append(tr("Are you in? Reply here."))
    if takes_requests(flight):
        address = full_address(request, reverse("ask-for-place", args=[flight.screen_key]))
        lines.append(labelled(tr("New here? Ask for a place"), address))
    return lines


def link_message(name: str, address: str) -> str:
    """What the host sends to one player, in the venue's language."""
    locale = current_venue().locale
    with speaking(language_of(locale), locale):
        sentence = tr(
            "{name}, this is your own link for saying whether you are in. Keep it to yourself.",
            name=name,
        )
    return f"{sentence}\n{address}"
