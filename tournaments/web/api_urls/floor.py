from django.urls import URLPattern, URLResolver, include, path

from tournaments.services.floor import clock_buttons
from tournaments.web.floor.api import clock, finish_time, seating
from tournaments.web.floor.api.clock import button

clock_routes = [
    path("", clock.ClockView.as_view()),
    path("pause/", button("Pause the clock", clock_buttons.pause)),
    path("resume/", button("Resume the clock", clock_buttons.resume)),
    path("next/", button("Go to the next level or break", clock_buttons.next_level)),
    path("previous/", button("Go to the previous level or break", clock_buttons.previous_level)),
    path(
        "add-time/", button("Add or remove time", clock_buttons.add_time, clock.SecondsSerializer)
    ),
    path(
        "hand-for-hand/",
        button(
            "Start or end hand-for-hand",
            clock_buttons.set_hand_for_hand,
            clock.HandForHandSerializer,
        ),
    ),
    path("next-hand/", button("Finish a hand of hand-for-hand", clock_buttons.next_hand)),
    path(
        "message/",
        button(
            "Put a message on the screens", clock_buttons.set_message, clock.ScreenMessageSerializer
        ),
    ),
]

event_routes: list[URLPattern | URLResolver] = [
    path("clock/", include(clock_routes)),
    path("finish-time/", finish_time.FinishTime.as_view()),
    path("levels/", clock.LevelsView.as_view()),
    path("seats/", seating.SeatsView.as_view()),
    path("tables/", seating.TablesView.as_view()),
    path("tables/<int:table>/break/", seating.BreakView.as_view()),
    path("tables/<int:table>/close-seat/", seating.CloseSeatView.as_view()),
    path("tables/<int:table>/hold/", seating.HoldView.as_view()),
    path("redraw/", seating.RedrawView.as_view()),
]

urlpatterns = [
    path("tournaments/<int:event_id>/", include(event_routes)),
    path("entries/<int:entry_id>/seat/", seating.MoveView.as_view()),
    path("entries/<int:entry_id>/draw-seat/", seating.DrawSeatView.as_view()),
    path("entries/<int:entry_id>/pin/", seating.PinView.as_view()),
    path("blind-structures/generate/", clock.GeneratorView.as_view()),
]
