"""What a first-time host gets with nothing chosen."""

from dataclasses import replace
from datetime import UTC, datetime, time

import pytest
from django.urls import reverse

from tests.factories import enter, knock_out, undo_last
from tournaments.models import Tournament
from tournaments.rules.blinds import default_structure
from tournaments.rules.chip_case import Chip, Night, plan_chips
from tournaments.rules.money import unit_to_suit
from tournaments.rules.payouts import PayoutPlan, payout_table
from tournaments.rules.planner_input import read_scenario
from tournaments.rules.seating import Step
from tournaments.services.entries import registration_window
from tournaments.services.events import lifecycle
from tournaments.services.events.event_setup import copy_event, create_event, update_event
from tournaments.services.events.outlook import likely_minutes, outlook_of
from tournaments.services.floor import levels, seating
from tournaments.services.floor.chip_case import keep_chips
from tournaments.services.floor.seating_room import proposal_for, read_floor
from tournaments.services.payouts import house_structures, prize_table
from tournaments.services.payouts.figures import Figures
from tournaments.services.payouts.payout_plan import plan_from_json, plan_of, plan_to_json
from tournaments.services.payouts.plan_from_event import planner_texts

pytestmark = pytest.mark.django_db
NIGHT = {"name": "Friday", "buy_in": 20_00, "starting_stack": 10_000}
TYPED = {"name": "Friday", "buy_in": "20", "starting_stack": "10,000", "max_reentries": "0"}
NO_ROWS = {
    f"{rows}-{count}_FORMS": 0
    for rows in ("levels", "payout_lines", "extra_prizes")
    for count in ("TOTAL", "INITIAL")
}


def home_game(players=0, **settings):
    event = create_event(None, **NIGHT | settings)
    enter(event, players)
    return event


def prizes(event):
    event.refresh_from_db()
    return [prize / 100 for prize in Figures(event).table.prizes]


def tables(event):
    event.refresh_from_db()
    return sorted(read_floor(event.current_flight).players_at.values())


@pytest.mark.parametrize(
    ("entries", "places"), [(4, 1), (5, 2), (7, 2), (8, 3), (20, 3), (21, 4), (100, 15)]
)
def test_the_usual_places_paid(entries, places):
    sold = {"pool": entries * 20_00, "entries": entries, "players": entries, "buy_in": 20_00}
    table = payout_table(PayoutPlan(paid_as_usual=True), **sold, currency="USD")
    assert (len(table.prizes), table.warnings) == (places, ())


def test_two_players_who_keep_re_entering_are_paid_without_a_warning():
    sold = {"pool": 160_00, "entries": 8, "players": 2, "buy_in": 20_00}
    table = payout_table(PayoutPlan(paid_as_usual=True), **sold, currency="USD")
    assert (len(table.prizes), table.warnings) == (2, ())


@pytest.mark.parametrize(
    ("way", "unit"), [("console", 5_00), ("admin", 5_00), ("api", 1_00), ("python", 1_00)]
)
def test_ten_friends_get_the_night_that_they_expect(way, unit, web, api):
    if way == "console":
        web.post(reverse("new-event"), TYPED)
    elif way == "admin":
        web.post(reverse("admin:tournaments_tournament_add"), TYPED | NO_ROWS)
    elif way == "api":
        api.post("/api/v1/tournaments/", NIGHT | {"buy_in": "20"}, format="json")
    else:
        home_game()
    event = Tournament.objects.get()
    enter(event, 10)
    lifecycle.start(None, event)
    assert (prizes(event), tables(event), event.rounding_unit) == ([100, 60, 40], [10], unit)
    own = levels.levels_of(event)
    assert not any(level.ante for level in own)
    assert 3 * 60 <= likely_minutes(event, own, 10) <= 4 * 60


def test_a_share_that_is_given_means_what_it_says(api):
    assert prizes(home_game(10, paid_percent=15)) == [130, 70]
    event = home_game(10)
    address = f"/api/v1/tournaments/{event.pk}/"
    assert api.patch(address, api.get(address).json(), format="json").status_code == 200
    assert prizes(event) == [100, 60, 40]
    api.patch(address, {"paid_percent": "15"}, format="json")
    assert prizes(event) == [130, 70]
    undo_last(event)
    assert prizes(event) == [100, 60, 40]
    prize_table.set_plan(None, event, replace(plan_of(event), paid_percent=10))
    assert prizes(event) == [200]
    api.patch(address, {"paid_as_usual": True}, format="json")
    assert prizes(event) == [100, 60, 40]


def test_an_earlier_event_its_copy_and_its_stored_plans_keep_their_results():
    event = home_game()
    Tournament.objects.update(paid_as_usual=False, seats_as_usual=False)  # as the migration leaves
    event.refresh_from_db()
    again = copy_event(None, event)
    enter(again, 10)
    lifecycle.start(None, again)
    assert (prizes(again), tables(again)) == ([130, 70], [5, 5])
    stored = plan_to_json(plan_of(event))
    del stored["paid_as_usual"]
    assert plan_from_json(stored) == plan_of(event)


def test_a_copy_and_the_planner_keep_the_usual_places():
    event = home_game(10)
    again = copy_event(None, event)
    assert (again.paid_as_usual, again.seats_as_usual) == (True, True)
    assert read_scenario(planner_texts(Figures(event))).plan.paid_as_usual


def test_settings_show_the_usual_as_empty_boxes_and_save_what_is_typed(web):
    event = home_game(10)
    address = reverse("event-settings", args=[event.pk])

    def save(**typed):
        form = web.get(address).context["form"]
        shown = {name: text for name, text in form.stored.items() if text}
        assert (
            web.post(address, shown | {"shown": form.initial["shown"]} | typed).status_code == 302
        )
        event.refresh_from_db()
        return prizes(event), event.seats_as_usual, event.seats_per_table

    assert save(name="Saturday") == ([100, 60, 40], True, 9)
    assert save(paid_percent="15", seats_per_table="9") == ([130, 70], False, 9)
    assert save(paid_percent="10", seats_per_table="6") == ([200], False, 6)
    assert save(paid_percent="", seats_per_table="") == ([100, 60, 40], True, 9)


@pytest.mark.parametrize(
    ("buy_in", "currency", "unit"),
    [
        *((20_00, "USD", 5_00), (2_00, "EUR", 1_00), (50, "GBP", 5), (0, "USD", 1_00)),
        *(
            (220_00, "USD", 10_00),
            (3_000, "JPY", 100),
            (20_000, "KWD", 5_000),
            (1_100_00, "USD", 100_00),
        ),
    ],
)
def test_the_rounding_unit_suits_the_buy_in(buy_in, currency, unit):
    assert unit_to_suit(buy_in, currency) == unit


def test_nine_players_get_round_prizes_and_the_deal_desk_starts_from_that_unit(web):
    web.post(reverse("new-event"), TYPED)
    event = Tournament.objects.get()
    entries = enter(event, 9)
    assert prizes(event) == [90, 55, 35]
    lifecycle.start(None, event)
    registration_window.close_registration(None, event)
    knock_out(event, *entries[3:])
    assert 'name="rounding_unit" value="5"' in web.get(reverse("deal-desk", args=[event.pk])).text


@pytest.mark.parametrize(
    ("players", "settings", "seated"),
    [
        (10, {"seats_per_table": 9}, [5, 5]),
        (10, {"expected_players": 40}, [10]),
        (10, {"game": "Pot-Limit Omaha"}, [10]),
        (9, {"game": "Razz"}, [4, 5]),
        (7, {"game": "2-7 Triple Draw"}, [3, 4]),
        (19, {}, [6, 6, 7]),
    ],
)
def test_who_shares_one_table(players, settings, seated):
    event = home_game(players, **settings)
    lifecycle.start(None, event)
    assert tables(event) == seated
    outlook = outlook_of(**NIGHT | settings | {"expected_players": players})
    assert outlook.tables == len(seated)


def test_a_late_tenth_pulls_up_a_chair_and_an_eleventh_opens_a_second_table():
    event = home_game(9)
    lifecycle.start(None, event)
    (tenth,) = enter(event, 1)
    assert (tables(event), tenth.seat, proposal_for(event.current_flight)) == ([10], 10, None)
    knock_out(event, tenth)
    undo_last(event)
    tenth.refresh_from_db()
    assert (tenth.table, tenth.seat) == (1, 10)
    seating.redraw(None, event)
    assert tables(event) == [10]
    enter(event, 1)
    assert tables(event) == [1, 10]
    assert proposal_for(event.current_flight).step == Step.BALANCE
    seating.redraw(None, event)
    assert tables(event) == [5, 6]


def test_the_map_shows_ten_chairs_before_the_draw_and_after_it(web):
    event = home_game(10)
    for _ in ("before", "after"):
        (table,) = web.get(reverse("tables", args=[event.pk])).context["tables"]
        assert len(table.chairs) == 10
        if not event.seats_drawn:
            lifecycle.draw_seats(None, event)


def test_the_levels_follow_the_players_expected_unless_a_preset_was_chosen():
    event = home_game()
    update_event(None, event, {"expected_players": 120})
    assert (levels.levels_of(event)[0].minutes, bool(levels.levels_of(event)[0].ante)) == (20, True)
    update_event(None, event, {"expected_players": None})
    assert levels.levels_of(event) == default_structure(10_000, "home")
    assert levels.levels_of(home_game(preset="standard")) == default_structure(10_000)


def test_new_event_says_what_the_host_will_get_and_stores_nothing(web):
    def shown(**typed):
        return web.get(reverse("split-preview"), TYPED | {"name": "", "outlook": 1} | typed).text

    for words in ("One table of 10", "$100 / $60 / $40", "no antes", "rounded to $5"):
        assert words in shown()
    assert "3 tables of 6 or 7" in shown(expected_players="20")
    assert "Type the buy-in" in shown(buy_in="")
    assert "The fee is more than the buy-in" in shown(fixed_fee="30")
    assert "Starting stack:" in shown(starting_stack="lots")
    assert "Tables" in shown(expected_players="5000", game="8-Game", starting_stack="1")
    assert "finish" in shown(starts_at="9999-12-31T23:00", finish_by="22:00")
    assert "finish" in shown(starts_at="9999-12-31T23:00")
    assert not Tournament.objects.exists()


def test_the_outlook_is_what_the_event_then_has():
    start = datetime(2031, 3, 7, 19, tzinfo=UTC)
    settings = {"expected_players": 14, "starts_at": start, "finish_by": time(23), "bounty": 5_00}
    outlook, event = outlook_of(**NIGHT | settings), home_game(14, **settings)
    assert outlook.levels == levels.levels_of(event)
    assert outlook.payouts.prizes == Figures(event).table.prizes
    assert start.replace(hour=22) < outlook.ends_at <= start.replace(hour=23)


def test_the_stack_is_filled_in_with_one_that_the_chip_case_can_deal(web):
    def stack():
        return web.get(reverse("new-event")).context["form"]["starting_stack"].initial

    assert stack() == 10_000
    case = [Chip(1, owned=150), Chip(5, owned=150), Chip(25, owned=100), Chip(100, owned=50)]
    keep_chips(None, case)
    assert stack() == 400
    assert not plan_chips(case, Night(10, 400)).shortfalls


def test_generate_opens_on_the_events_own_length_and_antes(web):
    def opens_on(event):
        form = web.get(reverse("level-generator", args=[event.pk])).context["form"]
        return form.cleaned_data["minutes"], form.cleaned_data["big_blind_ante"]

    start = datetime(2031, 3, 7, 19, tzinfo=UTC)
    assert opens_on(home_game(starts_at=start, finish_by=time(22, 30))) == (210, False)
    assert opens_on(home_game(10)) == (outlook_of(**NIGHT).minutes, False)
    assert opens_on(home_game(preset="standard"))[1] is True


def test_the_admin_adds_an_event_with_a_house_structure_and_saved_blinds(web):
    address = reverse("admin:tournaments_tournament_add")
    assert "house_structure" not in web.get(address).text
    house = house_structures.save(None, "Two", PayoutPlan("percentages", percentages=(75, 25)))
    saved = levels.save_structure(None, "Quick", default_structure(10_000, "turbo"))
    chosen = TYPED | NO_ROWS | {"house_structure": house.pk, "saved_structure": saved.pk}
    assert "Clear one of the two" in web.post(address, chosen | {"paid_places": 4}).text
    assert web.post(address, chosen).status_code == 302
    event = Tournament.objects.get()
    enter(event, 10)
    assert prizes(event) == [150, 50]
    assert levels.levels_of(event) == default_structure(10_000, "turbo")
