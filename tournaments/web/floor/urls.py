from django.urls import include, path

from tournaments.services.floor import clock_buttons
from tournaments.web.floor.api import chip_case as chip_api
from tournaments.web.floor.api import clock, seating
from tournaments.web.floor.api.clock import button
from tournaments.web.floor.views import chip_case, clock_controls, levels, tables

_api_clock = [
    path("", clock.ClockView.as_view()),
    path("pause/", button("Pause the clock", clock_buttons.pause)),
    path("resume/", button("Resume the clock", clock_buttons.resume)),
    path("next/", button("Go to the next level or break", clock_buttons.next_level)),
    path("previous/", button("Go to the previous level or break", clock_buttons.previous_level)),
    path(
        "add-time/",
        button("Add or remove time", clock_buttons.add_time, clock.SecondsSerializer),
    ),
    path(
        "hand-for-hand/",
        button(
            "Start or end hand-for-hand",
            clock_buttons.set_hand_for_hand,
            clock.HandForHandSerializer,
        ),
    ),
    path("next-game/", button("Step to the next game of a mix", clock_buttons.next_game)),
    path("next-hand/", button("Finish a hand of hand-for-hand", clock_buttons.next_hand)),
    path(
        "message/",
        button(
            "Put a message on the screens",
            clock_buttons.set_message,
            clock.ScreenMessageSerializer,
        ),
    ),
]
event_routes = [
    path("clock/", clock_controls.controls, name="clock-controls"),
    path("clock/press/", clock_controls.press, name="clock-press"),
    path("clock/message/", clock_controls.message, name="clock-message"),
    path("levels/", levels.level_list, name="levels"),
    path("levels/edit/", levels.edit, name="level-editor"),
    path("levels/generate/", levels.generator, name="level-generator"),
    path("levels/shorten/", levels.shorten, name="shorten-levels"),
    path("levels/saved/", levels.save_structure, name="save-structure"),
    path(
        "levels/saved/<int:structure_id>/delete/", levels.delete_structure, name="delete-structure"
    ),
    path("tables/", tables.tables, name="tables"),
    path("tables/<int:table>/", tables.table_dialog, name="table"),
    path("tables/balance/", tables.balance_dialog, name="balance-choices"),
    path("tables/balance/accept/", tables.balance, name="balance"),
    path("tables/move/", tables.move, name="move-seat"),
    path("entries/<int:entry_id>/draw-seat/", tables.draw_seat, name="draw-seat"),
    path("tables/pin/", tables.pin, name="pin-seat"),
    path("tables/close-seat/", tables.close_seat, name="close-seat"),
    path("tables/hold/", tables.hold, name="hold-table"),
    path("tables/break/", tables.break_table, name="break-table"),
    path("tables/redraw/", tables.redraw, name="redraw"),
    path("seating-list.pdf", tables.printed_list, name="seating-list"),
]
public_routes = [path("seats.pdf", tables.public_draw, name="public-draw")]
staff_routes = [
    path("blind-structures/", levels.listing, name="saved-structures"),
    path("chip-case/", chip_case.page, name="chip-case"),
]
api_routes = [
    path("blind-structures/generate/", clock.GeneratorView.as_view()),
    path("chip-case/", chip_api.CaseView.as_view()),
    path("chip-plan/", chip_api.PlanView.as_view()),
]
api_event_routes = [
    path("finish-time/", clock.FinishTime.as_view()),
    path("levels/", clock.LevelsView.as_view()),
    path("seats/", seating.SeatsView.as_view()),
    path("tables/", seating.TablesView.as_view()),
    path("tables/<int:table>/break/", seating.break_table),
    path("tables/<int:table>/close-seat/", seating.close_seat),
    path("tables/<int:table>/hold/", seating.hold),
    path("redraw/", seating.redraw),
    path("clock/", include(_api_clock)),
]
api_entry_routes = [
    path("seat/", seating.move),
    path("draw-seat/", seating.draw_seat),
    path("pin/", seating.pin),
]
