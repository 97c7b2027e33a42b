from django.urls import path

from tournaments.web.coming import api
from tournaments.web.coming.views import desk, links, public

event_routes = [
    path("coming/reserve/", desk.reserve, name="reserve"),
    path("coming/reserve-many/", desk.reserve_many, name="reserve-many"),
    path("coming/<int:reservation_id>/cancel/", desk.cancel, name="cancel-reservation"),
    path("coming/requests/<int:request_id>/accept/", desk.accept, name="accept-request"),
    path("coming/requests/<int:request_id>/decline/", desk.decline, name="decline-request"),
]
staff_event_routes = [path("coming/", desk.page, name="coming")]
staff_routes = [
    path("links/", links.link_list, name="links"),
    path("links/make/", links.make_missing, name="make-links"),
    path("players/<int:player_id>/link/", links.make, name="make-link"),
    path("players/<int:player_id>/link/end/", links.end, name="end-link"),
]
console_routes = [
    path("me/<slug:link_key>/", public.personal_page, name="personal"),
    path("me/<slug:link_key>/<int:flight_id>.ics", public.calendar, name="personal-calendar"),
]
public_routes = [path("ask/", public.ask, name="ask-for-place")]
api_event_routes = [
    path("reservations/", api.Reservations.as_view()),
    path("reservations/many/", api.ManyReservations.as_view()),
    path("reservations/text/", api.ChatText.as_view()),
    path("requests/", api.Requests.as_view()),
]
api_routes = [
    path("reservations/<int:reservation_id>/cancel/", api.Cancel.as_view()),
    path("reservations/<int:reservation_id>/check-in/", api.CheckIn.as_view()),
    path("requests/<int:request_id>/accept/", api.Accept.as_view()),
    path("requests/<int:request_id>/decline/", api.Decline.as_view()),
    path("players/<int:player_id>/link/", api.Link.as_view()),
]
