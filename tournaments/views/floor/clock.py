from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from tournaments.models import Tournament
from tournaments.rules.errors import invalid
from tournaments.rules.parsing import parse_minutes
from tournaments.services import clock
from tournaments.services.roles import Duty
from tournaments.views.actions import event_action, event_page
from tournaments.views.links import public_url
from tournaments.views.middleware import current_venue


@event_page(Duty.VIEW)
def controls(request: HttpRequest, event: Tournament) -> HttpResponse:
    context = {
        "event": event,
        "clock": clock.read_clock(event),
        "link": public_url(request, event),
    }
    return render(request, "floor/clock_dialog.html", context)


@event_action(Duty.FLOOR)
def press(request: HttpRequest, event: Tournament) -> str:
    match button := request.POST.get("do"):
        case "pause":
            clock.pause(request.user, event)
            return "The clock is paused."
        case "resume":
            clock.resume(request.user, event)
            return "The clock is running."
        case "next":
            clock.next_level(request.user, event)
        case "previous":
            clock.previous_level(request.user, event)
        case "add" | "remove":
            minutes = parse_minutes(request.POST.get("minutes", ""), current_venue().locale)
            clock.add_time(request.user, event, minutes * (60 if button == "add" else -60))
        case "start-hands":
            clock.set_hand_for_hand(request.user, event, True)
            return "Hand-for-hand is on. Each hand takes two minutes off the clock."
        case "end-hands":
            clock.set_hand_for_hand(request.user, event, False)
            return "Hand-for-hand is over."
        case "hand":
            clock.next_hand(request.user, event)
        case _:
            raise invalid("do", "Choose what the clock should do.")
    reading = clock.read_clock(event)
    name = "Break" if reading.current.is_break else f"Level {reading.level}"
    return f"{name}: {reading.face} left."


@event_action(Duty.FLOOR)
def message(request: HttpRequest, event: Tournament) -> str:
    text = "" if "clear" in request.POST else request.POST.get("message", "")
    clock.set_message(request.user, event, text)
    return "The message is on the screens." if text.strip() else "The message is cleared."
