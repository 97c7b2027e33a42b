"""Events as an iCalendar file, which a phone's calendar can open or subscribe to."""

from collections.abc import Callable, Iterable
from datetime import UTC, datetime, timedelta
from uuid import NAMESPACE_URL, uuid5

from django.http import HttpResponse
from django.utils import timezone
from icalendar import Calendar, Event

from tournaments.models import Flight, Tournament, Venue

# Nobody knows when a tournament will end, but a calendar needs a length to draw.
USUAL_LENGTH = timedelta(hours=4)

LinkTo = Callable[[Tournament], str]


def calendar_of(
    events: Iterable[Tournament], venue: Venue, *, name: str = "", link_to: LinkTo | None = None
) -> bytes:
    """One appointment for each flight that has a date. `link_to` gives an event's full URL."""
    calendar = Calendar()
    calendar.add("version", "2.0")
    calendar.add("prodid", "-//Final Table//EN")
    if name:
        calendar.add("name", name)
        calendar.add("x-wr-calname", name)
    for event in events:
        link = link_to(event) if link_to else ""
        for flight in event.flight_list:
            if flight.start:
                calendar.add_component(_appointment(flight, flight.start, venue, link))
    return calendar.to_ical()


def calendar_response(content: bytes) -> HttpResponse:
    return HttpResponse(
        content,
        content_type="text/calendar; charset=utf-8",
        headers={"Content-Disposition": 'attachment; filename="calendar.ics"'},
    )


def _appointment(flight: Flight, start: datetime, venue: Venue, link: str) -> Event:
    event = flight.tournament
    appointment = Event()
    # The id outlives a new name or date, so a calendar moves its appointment instead of adding
    # one. It is a digest, because the key itself opens the event's public page.
    appointment.add("uid", str(uuid5(NAMESPACE_URL, f"finaltable:{flight.public_key}")))
    # A calendar may ignore a change, such as a cancelling, unless this number has risen.
    appointment.add("sequence", event.revision)
    appointment.add("dtstamp", timezone.now())
    # Times are in UTC, which every calendar reads without being told a zone's rules.
    appointment.add("dtstart", start.astimezone(UTC))
    appointment.add("dtend", start.astimezone(UTC) + USUAL_LENGTH)
    appointment.add("summary", flight.title)
    appointment.add("status", "CANCELLED" if event.cancelled else "CONFIRMED")
    if venue.name:
        appointment.add("location", venue.name)
    if link:
        appointment.add("url", link)
    return appointment
