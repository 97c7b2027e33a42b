"""A weekend through the API, and a festival's pages at each stage."""

from datetime import timedelta

import pytest
from django.utils import timezone

from tests.factories import (
    enter,
    make_event,
)
from tests.flights.festivals import (
    add_flights,
    bag_all,
    down_to,
    pdf_text,
    play,
    worked_example,
)
from tournaments.models import (
    Bag,
    Entry,
    Venue,
)
from tournaments.services.cash.takings import gaming_day
from tournaments.services.events import lifecycle
from tournaments.services.flights import next_day
from tournaments.services.play import (
    early_finish,
)
from tournaments.services.players import profiles

pytestmark = pytest.mark.django_db


def test_a_weekend_runs_through_the_api_and_its_takings_balance(api):
    def call(path, body=None, method="post"):
        answer = getattr(api, method)(f"/api/v1/{path}", body or {}, format="json")
        assert answer.status_code < 300, answer.data
        return answer.data

    def listed(path):
        return call(path, method="get")["results"]

    def enter_at(event, players, **terms):
        return [call(f"{event}entries/", {"player": p} | terms)["id"] for p in players]

    def out(event, entries, **how):
        for entry in entries:
            call(f"{event}eliminations/", {"out": [{"entry": entry} | how]})

    players = [call("players/", {"name": f"Sample Player {n}"})["id"] for n in range(24)]
    main = call(
        "tournaments/",
        {
            "name": "Main",
            "buy_in": "110",
            "fixed_fee": "10",
            "starting_stack": 10_000,
            "bounty": "20",
            "mystery": True,
            "mystery_from": 4,
            "paid_places": 5,
        },
    )["id"]
    feeder = call(
        "tournaments/",
        {"name": "Satellite", "buy_in": "22", "starting_stack": 1_000, "ticket_for": main},
    )["id"]
    event, satellite = f"tournaments/{main}/", f"tournaments/{feeder}/"
    hopefuls = enter_at(satellite, players[:5])
    for step in ("start/", "close-registration/"):
        call(satellite + step)
    out(satellite, hopefuls[1:])
    call(f"entries/{hopefuls[0]}/pay/", {"method": "ticket"})
    assert [(t["player"], t["value"], t["status"]) for t in listed("tickets/")] == [
        (players[0], "110.00", "unspent")
    ]

    one, two = (
        call(f"{event}flights/", {"name": name, "advance_percent": "20"})["id"] for name in "AB"
    )
    first = enter_at(event, players[:1], flight=one, method="ticket") + enter_at(
        event, players[1:10], flight=one
    )
    second = enter_at(event, [players[0], *players[10:]], flight=two)
    for flight in (one, two):
        call(f"flights/{flight}/start/")
        call(f"flights/{flight}/close-registration/")
    assert api.post(f"/api/v1/{event}clock/pause/").data["field"] == "flight"
    assert call(f"{event}clock/pause/?flight={two}")["players_left"] == 15
    for flight, entries, chips in (
        (one, first, [60_000, 40_000]),
        (two, second, [45_000, 55_000, 50_000]),
    ):
        out(event, entries[len(chips) :])
        bags = [{"entry": entry, "chips": n} for entry, n in zip(entries, chips, strict=False)]
        bagged = call(f"flights/{flight}/bag/", {"stacks": bags})
        assert (bagged["bags"], bagged["bags_wanted"], bagged["warnings"]) == (
            len(chips),
            len(chips),
            [],
        )
    assert call(f"{event}next-day/")["chips"] == 205_000
    assert [entry["id"] for entry in listed(f"{event}entries/?status=active")] == [
        *first[:2],
        *second[1:3],
    ]

    call(f"{event}start/")
    out(event, second[2:3], by=first[:1])
    assert call(f"entries/{first[0]}/draw/")["by"] == first[:1]
    deal = call(f"{event}deals/", {"method": "even"})
    call(f"deals/{deal['id']}/accept/", {"confirm": True})
    for due in listed(f"{event}envelopes/due/"):
        call(f"entries/{due['head']}/draw/")
    assert [one["drawn"] for one in listed(f"{event}envelopes/")] == [True] * 4
    for one in listed(f"{event}winnings/"):
        call(f"entries/{one['entry']}/pay/")
    today = gaming_day(timezone.now(), Venue())
    (books,) = listed(f"takings/?first={today - timedelta(1)}&last={today}")
    wanted = ("money_in", "paid_out", "house_result", "tickets_net", "difference")
    assert [books[name] for name in wanted] == ["2750.00", "2500.00", "250.00", "0.00", "0.00"]


STAFF_PAGES = (
    "flights/ flights/bags/ flights/settings/ tables/ levels/ payouts/ deals/ envelopes/ results/ "
    "cash/ cash/report/ cash/report.pdf history/ settings/ tv/ bag-tags.pdf chip-counts.pdf "
    "seating-list.pdf regulars/ finish/ cancel/ find/?q=sample find/?show=out find/?show=bagged"
)
PUBLIC_PAGES = "seats/ chips/ results/ bounties/ tv/ state/ chip-counts.pdf seats.pdf"


def test_every_page_of_every_flight_opens_at_every_stage(web):
    event = make_event(bounty=10, mystery=True, paid_places=4)
    lifecycle.publish(None, event)
    one, two = add_flights(event)

    def open_all():
        for flight in event.flights.all():
            paths = [f"/events/{flight.url_key}/{page}" for page in ["", *STAFF_PAGES.split()]]
            paths += [f"/t/{flight.public_key}/{page}" for page in ["", *PUBLIC_PAGES.split()]]
            paths += [f"/admin/tournaments/tournament/{flight.url_key}/run/"]
            paths += [f"/events/{flight.url_key}/entries/{e.pk}/" for e in event.entries.all()[:3]]
            assert [path for path in paths if web.get(path).status_code != 200] == []

    first = play(one, 4)
    down_to(event, first, 2)
    bag_all(one, first, 30_000)
    open_all()
    bag_all(one, first[1:], 10_000)
    bag_all(two, play(two, 1, first[0].player), 15_000, 5_000)
    day = next_day.draw_next_day(None, event)
    open_all()
    early_finish.finish_by_count(None, day.tournament)
    open_all()


@pytest.mark.parametrize("side", ["", "/admin"])
def test_flights_are_added_bagged_and_drawn_from_the_pages(web, side):
    event = make_event(seats_per_table=2)
    pages = f"{side}/events/{event.pk}/flights/"
    assert "Give either" in web.post(f"{pages}add/", {"name": "Day 1A"}).text
    assert (
        'value="Day 1B"'
        in web.post(f"{pages}add/", {"name": "Day 1A", "last_level": 8}, follow=True).text
    )
    event.refresh_from_db()
    play(event, 4)
    one, two = ([f"bag-{entry.pk}" for entry in event.entries.filter(table=n)] for n in (1, 2))
    wrong = web.post(f"{pages}bags/?table=1", {one[0]: "12k", one[1]: "lots"})
    assert (wrong.status_code, 'value="12k"' in wrong.text, Bag.objects.count()) == (400, True, 0)
    saved = web.post(f"{pages}bags/?table=1", {one[0]: "12k", one[1]: "8,000"}, follow=True)
    assert ("Saved 2 bags: 20,000 chips." in saved.text, "Save table 2" in saved.text) == (
        True,
        True,
    )
    ended = web.post(f"{pages}bags/?table=2", dict.fromkeys(two, "10100"), follow=True)
    assert "200 more than the 40,000" in ended.text
    # A page that still shows the old count of one bag does not put it back.
    web.post(
        f"{side}/events/{event.current_flight.url_key}/flights/bags/?table=1",
        {one[0]: "11800", f"initial-{one[0]}": "12000", one[1]: "1", f"initial-{one[1]}": "1"},
    )
    assert sorted(Bag.objects.values_list("chips", flat=True)) == [8_000, 10_100, 10_100, 11_800]
    drawn = web.post(f"{pages}next-day/", {"day": 2}, follow=True)
    assert "Day 2 is drawn for 4 players" in drawn.text
    assert drawn.redirect_chain[-1][0].startswith(side or "/events/")


def test_a_press_acts_on_the_flight_that_its_page_showed(web):
    event = make_event()
    one, two = add_flights(event)
    enter(one, 2)
    assert f'action="/events/{one.url_key}/start/"' in web.get(f"/events/{event.pk}/").text
    web.post(f"/events/{two.url_key}/register/", {"name": "Ada Example"})
    assert two.entries.get().player.name == "Ada Example"
    assert web.get(f"/events/{event.pk}-{make_event().current_flight.pk}/").status_code == 404


def test_players_see_the_chip_counts_and_the_draw_under_public_names(client, web):
    event, first, _ = worked_example()
    lifecycle.publish(None, event)
    profiles.update_player(None, first[0].player, nickname="Ace", nickname_only=True)
    counts = pdf_text(client.get(f"{event.public_path}chip-counts.pdf"))
    assert "1 Ace Day 1A 60,000" in counts
    assert "Ace (surrendered) Day 1B 45,000" in counts
    assert "surrendered" in client.get(f"{event.public_path}chips/").text
    assert "Chips 60,000" in pdf_text(web.get(f"/events/{first[0].flight.url_key}/bag-tags.pdf"))
    next_day.draw_next_day(None, event)
    seat = Entry.objects.get(pk=first[0].pk).seat
    assert f"Ace 1 {seat} 60,000" in pdf_text(client.get(f"{event.public_path}seats.pdf"))
    assert "60,000 chips" in client.get(f"{event.public_path}seats/").text
