"""Projected payouts are for the field that is expected, wherever they are shown."""

from decimal import Decimal

import pytest
from django.urls import reverse

from tests.coming.coming_helpers import cancel, night
from tests.factories import enter, make_event
from tests.flights.festivals import add_flights, pdf_text, play
from tests.payouts.test_event_sheets import sheet
from tests.seasons.leagues import make_season, play_night
from tournaments.models import Tournament
from tournaments.rules.limits import MAX_ENTRIES
from tournaments.rules.payouts.plan import GridRow, PayoutPlan
from tournaments.services.accounts.venue import change_venue
from tournaments.services.entries import registration, registration_window
from tournaments.services.events import lifecycle
from tournaments.services.payouts import prize_table
from tournaments.services.payouts.figures import Figures
from tournaments.services.payouts.likely_fields import likely_fields
from tournaments.services.payouts.payout_projection import projection_of, scenario_of
from tournaments.services.seasons import finals
from tournaments.services.seasons.finalists import FinalTerms

pytestmark = pytest.mark.django_db
GRID = PayoutPlan(
    mode="grid",
    grid=(
        GridRow(2, 11, 1, 1, Decimal(100)),
        GridRow(12, MAX_ENTRIES, 1, 1, Decimal(70)),
        GridRow(12, MAX_ENTRIES, 2, 2, Decimal(30)),
    ),
)


@pytest.mark.parametrize(
    ("settings", "now", "columns"),
    [
        ({"guarantee": 10_000}, 3, "50 75 100 150"),
        ({"guarantee": 10_000}, 50, "now 75 100 150"),
        ({"guarantee": 10_000}, 160, "now 200 300 500"),
        ({"expected_players": 40}, 3, "30 40 50 60"),
        ({"expected_players": 40}, 20, "now 40 50 60"),
        ({"expected_players": 40}, 64, "now 80 96"),
        ({"expected_players": 10, "capacity": 10, "max_reentries": 0}, 3, "7 10"),
        ({"capacity": 4, "max_reentries": 0}, 4, "now"),
        ({"capacity": 4, "max_reentries": 1}, 4, "now 5 6"),
        ({}, 3, "10 20 30 50"),
        ({}, 8, "now 10 30 50"),
    ],
)
def test_the_fields_that_are_shown(settings, now, columns):
    event = make_event(**settings)
    fields = likely_fields(event, scenario_of(event, PayoutPlan(), "en"), now)
    assert ["now"] * fields.shows_now + list(map(str, fields.sizes)) == columns.split()


def test_reservations_count_towards_the_field_until_the_start(web, client):
    event, players = night("Ada Bo Cy Dee Eli Fay Gus Hal")
    cancel(event, players[-1])
    assert "Prizes with 7 entries" in web.get(event.get_absolute_url()).text
    assert "Place 7 10 30 50" in sheet(web, event, "payout-sheet")[1]
    assert "a pool of $0" not in client.get(event.public_path).text

    for player in players[:6]:
        registration.register(None, event, player)
    assert "Prizes with 7 entries" in web.get(event.get_absolute_url()).text
    lifecycle.start(None, event)
    assert "Place 6 now 10" in sheet(web, event, "payout-sheet")[1]


@pytest.mark.parametrize(
    ("settings", "heads"),
    [
        ({"capacity": 3, "max_reentries": 0}, ["3 entries"]),
        ({"expected_players": 40}, ["30", "40", "50", "60"]),
    ],
)
def test_neither_the_waiting_list_nor_a_few_reservations_set_the_field(settings, heads):
    event, _ = night("Ada Bo Cy Dee", **settings)
    event.refresh_from_db()
    assert list(projection_of(Figures(event))["heads"]) == heads


def test_three_advance_entries_lead_nowhere_and_the_start_brings_the_real_table(web, client):
    event = make_event(guarantee=10_000)
    lifecycle.publish(None, event)
    enter(event, 3)
    for route in ("payout-sheet", "structure-sheet"):
        assert "Place 50 75 100 150" in sheet(web, event, route)[1]
    assert "3 now" not in client.get(event.public_path).text
    page = web.get(reverse("payouts", args=[event.pk])).text
    assert page.index("By number of entries") < page.index("if nobody else enters")
    for route in ("console", "admin:run"):
        assert "Prizes with 100 entries" in web.get(reverse(route, args=[event.pk])).text
    assert "<dd>with 100 entries</dd>" in web.get(event.get_absolute_url()).text
    tv = client.get(f"{event.public_path}tv/state/").json()["state"]
    assert tv["figures"]["prizes_label"] == "Prizes with 100 entries"
    assert tv["prizes_to_win"] == len(tv["prizes"]) > 9

    lifecycle.start(None, event)
    assert "Place 3 now 75 100 150" in sheet(web, event, "payout-sheet")[1]
    tv = web.get(reverse("tv-state", args=[event.pk])).json()["state"]
    assert tv["prizes"] == [["1", "$10,000"]]


def test_the_expected_field_is_shown_until_the_last_starting_flight_begins(client):
    event = make_event(guarantee=10_000)
    one, two = add_flights(event)
    play(one, 3)
    lifecycle.publish(None, event)
    assert "Prizes with 100 entries</h2>" in client.get(two.screen_path).text
    play(two, 3)
    state = client.get(f"{two.screen_path}state/").json()["state"]
    assert (state["prizes_title"], state["prizes"]) == ("", [["1", "$10,000"]])


def test_a_small_game_has_its_own_column_once_its_seats_are_drawn():
    event = make_event()
    enter(event, 4)
    lifecycle.draw_seats(None, event)
    assert projection_of(Figures(Tournament.objects.get()))["heads"][0] == "4 now"


def test_a_phone_shows_the_fixed_table_if_registration_closes_before_the_start(client):
    event = make_event()
    enter(event, 3)
    lifecycle.publish(None, event)
    registration_window.close_registration(None, event)
    page = client.get(event.public_path).text
    assert 'id="prizes"' in page
    assert "by number of entries" not in page


@pytest.mark.parametrize("plan", [PayoutPlan(), GRID])
def test_a_final_of_four_shows_the_payouts_of_four(web, plan):
    season = make_season()
    play_night(season, ["Ann Sample", "Bo Sample", "Cy Sample", "Di Sample"])
    final = finals.create_final(None, season, FinalTerms(top=4, base_stack=5_000, buy_in=50_00))
    prize_table.set_plan(None, final, plan)
    final.refresh_from_db()
    projection = projection_of(Figures(final))
    assert (projection["heads"], projection["pools"]) == (["4 now"], ["$200"])
    text = sheet(web, final, "payout-sheet")[1]
    assert "With the 4 entries so far" in text
    assert "By number of entries" not in text


def test_an_open_ended_range_prints_with_a_plus(web):
    event = make_event()
    prize_table.set_plan(None, event, GRID)
    for route in ("payout-sheet", "structure-sheet"):
        text = sheet(web, event, route)[1]
        assert "Place 2–11 12+" in text
        assert "By a grid, for 2 or more entries." in text


def test_the_planners_grid_prints_in_the_venues_language(client):
    change_venue(None, locale="de_DE")
    asked = {"entrants": "50", "buy_in": "100", "guarantee": "3000", "field_sizes": "20 40"}
    text = pdf_text(client.get("/planner/comparison.pdf", asked, headers={"Accept-Language": "en"}))
    assert "Auszahlungen nach Feldgröße" in text
    assert "Ausgewogene Kurve" in text
    assert "garantiert" in text
    assert "40 Entries" in text
    assert "paid" not in text
    assert "40 entries" in client.get("/planner/", asked).text
