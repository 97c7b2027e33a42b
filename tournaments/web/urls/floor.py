from django.urls import include, path

from tournaments.web.core.actions import View
from tournaments.web.floor.views import clock, levels, saved_structures, tables
from tournaments.web.room.views import paired_tvs, public, screens, venue_page

event_routes = [
    path("tv/", screens.tv, name="tv"),
    path("tv/state/", screens.tv_state, name="tv-state"),
    path("clock/", clock.controls, name="clock-controls"),
    path("clock/state/", screens.strip_state, name="clock-state"),
    path("clock/card/", screens.card_state, name="card-state"),
    path("clock/press/", clock.press, name="clock-press"),
    path("clock/message/", clock.message, name="clock-message"),
    path("levels/", levels.levels, name="levels"),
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

public_routes = [
    path("", public.home, name="public"),
    path("state/", screens.public_state, name="public-state"),
    path("tv/", screens.public_tv, name="public-tv"),
    path("tv/state/", screens.public_tv_state, name="public-tv-state"),
    path("qr.svg", screens.event_qr, name="public-qr"),
    *(
        path(f"{tab}/", public.listing, {"tab": tab}, name=f"public-{tab}")
        for tab in ("seats", "chips", "results", "bounties")
    ),
]

# The admin routes these too, under the same names.
staff_routes: list[tuple[str, View, str]] = [
    ("blind-structures/", saved_structures.listing, "saved-structures"),
    ("screens/", paired_tvs.screen_list, "screens"),
    ("screens/<int:screen_id>/", paired_tvs.change, "change-screen"),
]

urlpatterns = [
    *(path(route, view, name=name) for route, view, name in staff_routes),
    path("tv/", paired_tvs.tv, name="new-tv"),
    path("tv/<int:number>/", paired_tvs.tv, name="paired-tv"),
    path("tv/<int:number>/state/", paired_tvs.state, name="paired-tv-state"),
    *(
        path(route, paired_tvs.any_case, name="tv-in-capitals")
        for route in ("TV/", "Tv/", "TV/<int:number>/", "Tv/<int:number>/")
    ),
    path("live/", venue_page.page, name="venue-page"),
    path("live/qr.svg", venue_page.qr, name="venue-qr"),
    path("t/<slug:public_key>/", include(public_routes)),
    path("events/<flight:event_id>/", include(event_routes)),
]
