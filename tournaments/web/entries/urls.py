from django.urls import path

from tournaments.models import Purchase
from tournaments.web.entries import api, views

event_routes = [
    path("regulars/", views.regulars, name="regulars"),
    path("regulars/register/", views.register_regulars, name="register-regulars"),
    path("register/own-stack/", views.own_stack_dialog, name="own-stack"),
    path("register/", views.register, name="register"),
    path("alternates/seat/", views.seat_alternates, name="seat-alternates"),
    path("alternates/refund/", views.refund_alternates, name="refund-alternates"),
    path("entries/<int:entry_id>/sell/", views.sell, name="sell"),
    path("entries/<int:entry_id>/void/", views.void, name="void-entry"),
]
api_event_routes = [
    path("regulars/", api.Regulars.as_view()),
    path("entries/", api.Entries.as_view()),
]
api_entry_routes = [
    path("", api.OneEntry.as_view()),
    path("addon/", api.sale_of(Purchase.Kind.ADDON)),
    path("rebuy/", api.sale_of(Purchase.Kind.REBUY)),
    path("dealer-addon/", api.sale_of(Purchase.Kind.DEALER_ADDON)),
    path("bounty/", api.sale_of(Purchase.Kind.LATE_BOUNTY)),
    path("void/", api.void),
    path("seat-alternate/", api.SeatAlternate.as_view()),
]
