"""What one way in asks first, every way in asks. Nothing is stored until it is confirmed."""

import html
import re
from contextlib import contextmanager
from decimal import Decimal

import pytest
from django.urls import reverse

from icm.services import deals, saves
from tests.factories import (
    PASSWORD,
    enter,
    everything_stored,
    in_play,
    knock_out,
    make_event,
    outcome,
    refused,
    undo_kind,
)
from tests.flights.festivals import add_flights, bag_all, down_to, play, satellite_for
from tournaments.files.read_players import PlayerRow
from tournaments.models import Player, Ticket, Tournament
from tournaments.rules.errors import RuleError
from tournaments.rules.payouts import PayoutPlan
from tournaments.services.cash import payments
from tournaments.services.core import conversation
from tournaments.services.core.change import confirmed
from tournaments.services.entries import registration, registration_window
from tournaments.services.events import event_setup, lifecycle
from tournaments.services.flights import next_day
from tournaments.services.imports.import_players import import_players
from tournaments.services.payouts import house_structures, prize_table
from tournaments.services.payouts.figures import Figures
from tournaments.services.play import stacks
from tournaments.services.players import profiles

pytestmark = pytest.mark.django_db
API = "/api/v1/"
EVENTS = "/admin/tournaments/tournament/"


@contextmanager
def asks(sentence):
    before = everything_stored()
    with pytest.raises(RuleError, match=sentence) as raised:
        yield
    assert raised.value.code == "needs_confirmation"
    assert everything_stored() == before


def asked_by(api, route, body=None, method="post"):
    """Sends it without `confirm`, and then with it. Returns the questions."""
    send, before = getattr(api, method), everything_stored()
    answer = send(API + route, body or {}, headers={"Idempotency-Key": route})
    assert (answer.status_code, answer.json().get("code")) == (409, "needs_confirmation")
    assert everything_stored() == before
    again = send(API + route, (body or {}) | {"confirm": True}, headers={"Idempotency-Key": route})
    assert again.status_code < 300, again.content
    return answer.json()["questions"]


def hidden_fields(page):
    found = re.findall(r'<input type="hidden" name="([^"]+)" value="([^"]*)"', page.text)
    fields = {}
    for name, value in found:
        fields.setdefault(name, []).append(html.unescape(value))
    return fields


def finished(players=3):
    event, entries = in_play(players, paid_places=1)
    knock_out(event, *entries[1:])
    return event, entries


def test_a_confirmation_covers_only_the_sentences_that_were_shown(web):
    event, entries = finished()
    address = reverse("close-books", args=[event.pk])
    question = web.post(address)
    assert question.status_code == 409
    assert hidden_fields(question)["confirmed"] == ["$300 is still to be paid to 1 player."]
    payments.pay(None, entries[0], amount=100_00)
    again = web.post(address, hidden_fields(question))
    assert "$200 is still to be paid to 1 player." in again.text
    assert Tournament.objects.get().status == "finished"
    assert web.post(address, hidden_fields(again)).status_code == 302
    assert Tournament.objects.get().status == "closed"


def test_the_admin_asks_about_every_chosen_event_on_one_page_and_closes_all_or_none(web):
    (unpaid, _), (paid, entries) = finished(), finished()
    payments.pay(None, entries[0])
    chosen = {"action": "close_books", "_selected_action": [unpaid.pk, paid.pk]}
    question = web.post(EVENTS, chosen)
    assert "Friday Freezeout: $300 is still to be paid to 1 player." in question.text
    assert not Tournament.objects.filter(status="closed").exists()
    web.post(EVENTS, hidden_fields(question))
    assert Tournament.objects.filter(status="closed").count() == 2


def test_nothing_is_said_of_a_step_that_rolled_back():
    event = make_event()

    def register_twice():
        with conversation.one_step():
            registration.register(None, event, enter(event, 1)[0].player)

    with conversation.listening() as said, conversation.one_step():
        conversation.tell("This is kept.")
        with refused("already in this event"):
            register_twice()
    assert said.messages == ["This is kept."]


def test_the_api_asks_before_closing_the_books_with_prizes_unpaid(api):
    event, _ = finished()
    questions = asked_by(api, f"tournaments/{event.pk}/close-books/")
    assert questions == ["$300 is still to be paid to 1 player."]


@pytest.mark.parametrize("by_deal", [True, False])
def test_the_api_asks_before_ending_play_on_a_miscount(api, by_deal):
    event, entries = in_play(3)
    stacks.record_stacks(None, event, [(entry.pk, 28_000) for entry in entries])
    route = f"tournaments/{event.pk}/finish-by-count/"
    if by_deal:
        route = f"deals/{deals.propose_deal(None, event).pk}/accept/"
    (question,) = asked_by(api, route)
    assert "84,000" in question
    assert "30,000" in question


def test_a_published_guarantee_is_lowered_only_with_a_reason(api):
    event = make_event(guarantee=10_000)
    lifecycle.publish(None, event)
    address = f"{API}tournaments/{event.pk}/"
    for body in ({}, {"confirm": True}):
        answer = api.patch(address, body | {"guarantee": "5000"})
        assert (answer.status_code, answer.json()["field"]) == (400, "reason")
    assert api.patch(address, {"guarantee": "5000", "reason": "Snow"}).status_code == 200


def test_undoing_a_raise_of_a_published_guarantee_asks():
    event = make_event(guarantee=5_000)
    event_setup.update_event(None, event, {"guarantee": 10_000_00})
    lifecycle.publish(None, event)
    with asks(r"Guarantee lowered from \$10,000 to \$5,000"):
        undo_kind(event, "settings")


def test_the_planner_supplies_no_reason_of_its_own(web):
    event = make_event(guarantee=10_000)
    enter(event, 3)
    lifecycle.publish(None, event)
    plan = {"event": event.pk, "prices": "on", "entrants": 3, "buy_in": 100, "rake_percent": 11}
    address = reverse("planner-apply")
    question = web.post(address, plan)
    assert "That needs a reason" in question.text
    assert "That needs a reason" in web.post(address, hidden_fields(question)).text
    assert Figures(Tournament.objects.get()).pool.prize_pool == 10_000_00
    web.post(address, hidden_fields(question) | {"reason": "Snow"})
    assert Figures(Tournament.objects.get()).pool.prize_pool == 267_00
    assert event.history.filter(kind="settings").first().reason == "Snow"


@pytest.fixture
def saved():
    event, entries = in_play(8)
    prize_table.set_percentages(None, event, [Decimal(50), Decimal(30), Decimal(20)])
    down_to(event, entries, 4)
    saves.make_save(None, event, 4, 80_00)
    knock_out(event, entries[3])
    return event, entries[3]


@pytest.mark.parametrize("way", ["house structure", "typed amounts", "satellite"])
def test_dropping_a_save_asks(saved, way):
    event, fourth = saved
    house = house_structures.save(
        None, "Top two", PayoutPlan(mode="percentages", percentages=(Decimal(70), Decimal(30)))
    )
    change = {
        "house structure": lambda: house_structures.apply(None, event, house.pk),
        "typed amounts": lambda: prize_table.set_amounts(None, event, [500_00, 300_00]),
        "satellite": lambda: event_setup.update_event(None, event, {"seat_value": 400_00}),
    }[way]
    with asks(r"drops the save that the players agreed: 4th place goes from \$80 to \$0"):
        change()
    with confirmed():
        change()
    assert outcome(event, fourth) == [(4, 0)]


def test_closing_a_whole_event_asks_about_a_flight_still_to_come_and_reopens_alike(api):
    event = make_event()
    today, _ = add_flights(event)
    enter(today, 3)
    lifecycle.start(None, event, flight=today)

    def open_flights():
        return [one.name for one in Tournament.objects.get().flight_list if one.takes_entries]

    (question,) = asked_by(api, f"tournaments/{event.pk}/close-registration/")
    assert "Day 1B has not started" in question
    assert open_flights() == []
    api.post(f"{API}tournaments/{event.pk}/reopen-registration/", {"reason": "Too soon"})
    assert open_flights() == ["Day 1A", "Day 1B"]
    registration_window.close_registration(None, event, flight=today)
    assert open_flights() == ["Day 1B"]


def test_drawing_day_two_asks_about_short_bags():
    event = make_event()
    (flight,) = add_flights(event, 1)
    entries = play(flight, 12)
    down_to(event, entries, 2)
    bag_all(flight, entries, 7_000, 5_000)
    with asks("108,000 fewer than the 120,000 in Day 1A"):
        next_day.draw_next_day(None, event)


def test_a_note_that_speaks_of_a_ban_is_asked_about_at_every_desk(api):
    event, player = make_event(), profiles.create_player(None, name="Sam Sample", note="Barred")
    with asks("The note on Sam Sample speaks of an exclusion: “Barred”"):
        registration.register_many(None, event, [player.pk])
    with asks("The note on Sam Sample"):
        import_players(None, [PlayerRow(row=1, name="Sam Sample")], event)
    assert asked_by(api, f"tournaments/{event.pk}/entries/", {"player": player.pk})


def test_a_question_promises_no_seat_that_is_still_to_be_drawn(web):
    event, _ = in_play(3, close=False)
    player = profiles.create_player(None, name="Sam Sample", note="Barred")
    question = web.post(reverse("register", args=[event.pk]), {"player": player.pk})
    assert "Friday Freezeout: Registered Sam Sample<" in question.text


@pytest.fixture
def ticket():
    target = make_event(name="Main Event", buy_in=220)
    _, entries = satellite_for(target, 3)
    payments.pay(None, entries[0], "ticket")
    return Ticket.objects.get()


def test_an_imported_list_spends_a_holders_ticket(ticket):
    rows = [PlayerRow(row=1, name=ticket.player.name), PlayerRow(row=2, name="Robin Example")]
    with asks(f"holds ticket {ticket.pk} for this event, which will pay for their entry"):
        import_players(None, rows, ticket.event)
    with confirmed():
        import_players(None, rows, ticket.event)
    paid = ticket.event.purchases.values_list("method", "ticket")
    assert list(paid) == [("ticket", ticket.pk), ("cash", None)]


def test_charging_a_ticket_holder_in_full_asks(ticket):
    with asks("but will be charged in full and keep it"):
        registration.register(None, ticket.event, ticket.player)


def test_lowering_a_buy_in_below_its_tickets_asks(api, ticket):
    (question,) = asked_by(api, f"tournaments/{ticket.event_id}/", {"buy_in": "110"}, "patch")
    assert "cannot take 1 unspent ticket" in question


def test_the_admins_change_of_password_locks_out_a_guesser(web, director):
    form = web.get(reverse("admin:password_change")).context["form"]
    present = next(iter(form.fields))
    typed = dict.fromkeys(form.fields, "another-long-password") | {"revoke": ""}
    for _ in range(5):
        web.post(reverse("admin:password_change"), typed)
    answer = web.post(reverse("admin:password_change"), typed | {present: PASSWORD})
    director.refresh_from_db()
    assert answer.status_code == 429
    assert director.check_password(PASSWORD)


def test_the_admins_player_form_saves_only_what_was_typed_over(web):
    player = profiles.create_player(None, name="Sam Sample", nickname="Sam")
    address = reverse("admin:tournaments_player_change", args=[player.pk])
    fields = hidden_fields(web.get(address)) | {"name": "Sam Sample", "nickname": "Sam"}
    profiles.update_player(None, player, note="Barred", nickname_only=True)
    assert web.post(address, fields | {"phone": "555 0100"}).status_code == 302
    kept = Player.objects.values_list("note", "nickname_only", "phone").get()
    assert kept == ("Barred", True, "555 0100")
