"""Short ways to reserve, and to answer as a player would."""

from django.test import Client

from tests.factories import event_and_flight, make_event
from tests.ways.forms_on_page import Page
from tournaments.services.coming import links, reservations
from tournaments.services.events.lifecycle import publish
from tournaments.services.players.profiles import create_player


def people(names):
    return [create_player(None, name=name) for name in names.split()]


def night(names="", **settings):
    """A published event, and the players who have reserved for it in this order."""
    event, players = make_event(**settings), people(names)
    publish(None, event)
    for player in players:
        reservations.reserve(None, event, player)
    return event, players


def statuses(where):
    """Such as "Ada:reserved Bo:waiting", in the order of the list."""
    event, flight = event_and_flight(where)
    event.refresh_from_db()
    rows = reservations.listed_in(event.flight_by(flight.pk) if flight else event.current_flight)
    return " ".join(f"{row.player}:{row.status}" for row in rows)


def cancel(event, player):
    return reservations.cancel(None, event.reservations.get(player=player))


class Phone:
    """A player who opens their link, with no account and no cookies."""

    def __init__(self, player, **headers):
        self.path = links.make_link(None, player)
        self.client = Client(enforce_csrf_checks=True, headers=headers)

    def look(self):
        return self.client.get(self.path)

    def button(self, label):
        return next(
            one for one in Page(self.path, self.look().text).buttons() if one.label == label
        )

    def send(self, button):
        # Under "no-referrer" a browser sends this as the origin of a form.
        return self.client.post(button.url, button.values, headers={"Origin": "null"})

    def press(self, label):
        response = self.send(self.button(label))
        assert response.status_code == 303
        return self.client.get(response.url).text
