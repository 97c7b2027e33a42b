from django.urls import include, path

from tournaments.models import Purchase
from tournaments.web.entries import api, views

_event = [
    path("history/<int:line_id>/undo/", views.undo_line, name="undo"),
    path("publish/", views.publish, name="publish"),
    path("draw-seats/", views.draw_seats, name="draw-seats"),
    path("regulars/", views.regulars, name="regulars"),
    path("regulars/register/", views.register_regulars, name="register-regulars"),
    path("register/own-stack/", views.own_stack_dialog, name="own-stack"),
    path("start/", views.start, name="start"),
    path("close-registration/", views.close_registration, name="close-registration"),
    path("reopen-registration/", views.reopen_registration, name="reopen-registration"),
    path("reopen-books/", views.reopen_books, name="reopen-books"),
    path("register/", views.register, name="register"),
    path("alternates/seat/", views.seat_alternates, name="seat-alternates"),
    path("alternates/refund/", views.refund_alternates, name="refund-alternates"),
    path("entries/<int:entry_id>/sell/", views.sell, name="sell"),
    path("entries/<int:entry_id>/void/", views.void, name="void-entry"),
]
console_routes = [
    path("events/<flight:event_id>/", include(_event)),
]

_api_event = [
    path("regulars/", api.Regulars.as_view()),
    path("entries/", api.Entries.as_view()),
]
_api_entry = [
    path("", api.OneEntry.as_view()),
    path("addon/", api.sale_of(Purchase.Kind.ADDON)),
    path("rebuy/", api.sale_of(Purchase.Kind.REBUY)),
    path("dealer-addon/", api.sale_of(Purchase.Kind.DEALER_ADDON)),
    path("void/", api.VoidEntry.as_view()),
    path("seat-alternate/", api.SeatAlternate.as_view()),
]
api_routes = [
    path("players/", api.Players.as_view()),
    path("players/<int:player_id>/", api.OnePlayer.as_view()),
    path("tournaments/<int:event_id>/", include(_api_event)),
    path("entries/<int:entry_id>/", include(_api_entry)),
]
