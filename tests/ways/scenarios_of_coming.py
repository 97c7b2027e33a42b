"""Reservations, newcomers' requests and personal links."""

from tests.ways.scenario import Scenario, api, both, screen
from tests.ways.ways_in import Api
from tournaments.services.coming import links, newcomers, reservations
from tournaments.services.events.event_setup import update_event

COMING = "events/{soon}/coming/"


def from_the_list(to, label, query="", **more):
    """The console's page and the admin's post to the same route."""
    return [screen(side + COMING + query, COMING + to, label, **more) for side in ("", "admin/")]


def reserved(rows):
    rows["reservation"] = reservations.reserve(None, rows["soon"], rows["orla"])


def asked(rows):
    update_event(None, rows["soon"], {"takes_requests": True})
    newcomers.ask_for_place(rows["soon"].current_flight, "Una Sorrel")
    rows["request"] = rows["soon"].place_requests.get()


def linked(rows):
    links.make_link(None, rows["orla"])


# fmt: off
SCENARIOS = [
    Scenario("reserve", from_the_list("reserve/", "Reserve", "?q=Orla"),
             api("soon", "reservations/", player="{orla}")),
    Scenario("reserve create_player", from_the_list("reserve/", "Add and", "?q=Una Sorrel")),
    Scenario("reserve", from_the_list("reserve-many/", "Reserve for those", player=["{orla}"]),
             api("soon", "reservations/many/", players=["{orla}"])),
    Scenario("reserve", from_the_list("reserve-many/", "All the regulars"),
             api("soon", "reservations/many/", who="regulars")),
    Scenario("reserve", from_the_list("reserve-many/", "As last time"),
             api("soon", "reservations/many/", who="last_time")),
    Scenario("cancel_reservation", from_the_list("{reservation}/cancel/", "Cancel"),
             Api("reservations/{reservation}/cancel/"), given=reserved),
    Scenario("register", screen("events/{soon}/", "events/{soon}/register/", "Register"),
             Api("reservations/{reservation}/check-in/"), given=reserved),
    Scenario("accept_request", from_the_list("requests/{request}/accept/", "Accept"),
             Api("requests/{request}/accept/"), given=asked),
    Scenario("decline_request", from_the_list("requests/{request}/decline/", "Decline"),
             Api("requests/{request}/decline/"), given=asked),
    Scenario("make_link", both(screen("links/?player={orla}", "players/{orla}/link/")),
             Api("players/{orla}/link/")),
    Scenario("make_link", both(screen("links/?q=Quill", "links/make/"))),
    Scenario("end_link", both(screen("links/?player={orla}", "players/{orla}/link/end/")),
             Api("DELETE players/{orla}/link/"), given=linked, meanwhile=linked),
]
# fmt: on
