from django.urls import path

from tournaments.web.tickets import api, views

staff_routes = [
    path("tickets/", views.ticket_list, name="tickets"),
    path("tickets/<int:ticket_id>/", views.ticket_page, name="ticket"),
    path("tickets/<int:ticket_id>/change/", views.change, name="change-ticket"),
]
api_routes = [
    path("tickets/", api.Tickets.as_view()),
    path("tickets/<int:ticket_id>/pass/", api.PassTicket.as_view()),
    path("tickets/<int:ticket_id>/buy-back/", api.BuyBack.as_view()),
]
