from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from tournaments.models import Flight, Tournament
from tournaments.rules.parsing import parse_minutes
from tournaments.services.accounts.venue import current_venue
from tournaments.services.core.roles import Duty
from tournaments.services.floor import clock, clock_buttons
from tournaments.web.core.actions import flight_action, flight_page
from tournaments.web.core.links import qr_link
from tournaments.web.floor.forms import ClockPressForm, MessageForm


@flight_page(Duty.VIEW)
def controls(request: HttpRequest, event: Tournament, flight: Flight) -> HttpResponse:
    context = {
        "event": event,
        "clock": clock.read_clock(flight),
        "link": qr_link(request, flight.screen_path),
    }
    return render(request, "floor/clock_dialog.html", context)


@flight_action(clock_buttons.MOVE_CLOCK)
def press(request: HttpRequest, event: Tournament, flight: Flight) -> str:
    given = ClockPressForm(request.POST).read()
    user, button, row = request.user, given["do"], given["row"]
    match button:
        case "pause":
            clock_buttons.pause(user, event, flight=flight)
        case "resume":
            clock_buttons.resume(user, event, flight=flight)
        case "next":
            clock_buttons.next_level(user, event, seen_row=row, flight=flight)
        case "previous":
            clock_buttons.previous_level(user, event, seen_row=row, flight=flight)
        case "add" | "remove":
            minutes = parse_minutes(given["minutes"], current_venue().locale)
            clock_buttons.add_time(
                user, event, minutes * (60 if button == "add" else -60), seen_row=row, flight=flight
            )
        case "start-hands" | "end-hands":
            clock_buttons.set_hand_for_hand(user, event, button == "start-hands", flight=flight)
        case "hand":
            clock_buttons.next_hand(user, event, seen_hand=given["hand"], flight=flight)
        case "game":
            clock_buttons.next_game(user, event, seen_turn=given["turn"], flight=flight)
    return _outcome(button, flight)


def _outcome(button: str, flight: Flight) -> str:
    """Worked out from the clock as it is now stored."""
    reading = clock.read_clock(flight)
    if flight.tournament.is_over:
        return "That was the last hand: the event has finished."
    if button == "game":
        return f"The game is now {reading.playing.game.name}."
    if button == "start-hands":
        return "Hand-for-hand is on. Each hand takes two minutes off the clock."
    if button == "end-hands":
        still_paused = "" if reading.running else " The clock is still paused."
        return f"Hand-for-hand is over.{still_paused}"
    if button in {"pause", "resume"}:
        return "The clock is running." if reading.running else "The clock is paused."
    name = "Break" if reading.current.is_break else f"Level {reading.level}"
    return f"{name}: {reading.face} left."


@flight_action(clock_buttons.SET_MESSAGE)
def message(request: HttpRequest, event: Tournament, flight: Flight) -> str:
    given = MessageForm(request.POST).read()
    text = "" if given["clear"] else given["message"]
    clock_buttons.set_message(request.user, event, text, flight=flight)
    return "The message is on the screens." if text.strip() else "The message is cleared."
