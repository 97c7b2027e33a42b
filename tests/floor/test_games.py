"""The game of an event and of a level: its rules, its presets and what the room is shown."""

from dataclasses import replace
from itertools import pairwise, product

import pytest

from tests.cash.desk_helpers import pages_of
from tests.events.test_admin_event import filled
from tests.factories import enter, in_play, knock_out, make_event, make_user, refused, undo_last
from tests.flights.festivals import add_flights
from tournaments.models import Tournament
from tournaments.rules.blinds import BlindLevel, check_levels, chip_warnings, fault_in
from tournaments.rules.blinds_generator import Plan, forecast_finish, generate
from tournaments.rules.games import USUAL_GAME, games_in
from tournaments.rules.stakes import game_name, with_bets
from tournaments.services.cash import payments
from tournaments.services.events import event_setup, lifecycle
from tournaments.services.floor import clock_buttons, levels
from tournaments.services.floor.clock import read_clock
from tournaments.services.floor.levels import levels_of
from tournaments.web.core.stakes_words import on_screen, spoken_stakes

BETS = {"small_bet": 200, "big_bet": 400}
RAZZ = BlindLevel(ante=50, bring_in=75, game="Razz", **BETS)
HORSE = BlindLevel(100, 200, 50, bring_in=75, **BETS)
EIGHT = replace(
    HORSE, no_limit_small_blind=50, no_limit_big_blind=100, no_limit_ante=100, ante_from="big_blind"
)


def route(event, path):
    return f"/api/v1/tournaments/{event.pk}/{path}"


def game_in(flight):
    return read_clock(flight).playing.game.name


@pytest.mark.parametrize(
    ("level", "fault"),
    [
        (replace(RAZZ, small_blind=100, big_blind=200), "Razz has no blinds"),
        (
            replace(RAZZ, betting="no_limit"),
            "Razz is a limit game, so its betting cannot be no-limit",
        ),
        (replace(RAZZ, ante_from="big_blind"), "stud has no big blind to pay the ante"),
        (replace(RAZZ, bring_in=300), "the bring-in, 300, is above the small bet, 200"),
        (replace(RAZZ, big_bet=100), "the small bet, 200, is above the big, 100"),
        (replace(RAZZ, big_bet=0), "the big bet is missing"),
        (replace(RAZZ, game="Limit Hold'em"), "Limit Hold'em has no bring-in"),
        (replace(RAZZ, game="HORSE"), "the big blind is missing"),
        (replace(RAZZ, is_break=True), "a break has no game"),
        (BlindLevel(game="Razz", ante=50), "the limits are missing"),
        (BlindLevel(100, 200, betting="pot_limit", **BETS), "pot-limit betting has no bring-in"),
        (BlindLevel(100, 200, game="PLO", **BETS), "PLO has no bring-in, small bet or big bet"),
        (BlindLevel(200, 400, **BETS), "the big blind, 400, is above the small bet, 200"),
        (BlindLevel(100, 200, betting="spread"), "the betting must be"),
        (HORSE, "No-Limit Hold'em has no bring-in. If stud is played too, name the mix"),
        (replace(EIGHT, game="HORSE"), "separate no-limit blinds are only for a mix"),
    ],
)
def test_a_level_that_mixes_impossible_things_is_told_why(level, fault):
    assert fault_in(level, USUAL_GAME).startswith(fault)


def test_a_level_never_takes_the_name_of_a_game_that_it_cannot_be():
    assert game_name(BlindLevel(100, 200, **BETS), USUAL_GAME) == "Limit Hold'em"
    assert game_name(replace(RAZZ, game=""), USUAL_GAME) == "Stud"
    assert game_name(HORSE, USUAL_GAME) == "Mixed games"
    assert game_name(BlindLevel(100, 200), "") == ""
    assert len(games_in("No-Limit Hold'em, 6-max")) == len(games_in("Stud Hi/Lo")) == 1


@pytest.mark.parametrize("game", ["H.O.R.S.E.", "8-Game", "Razz", "Limit Hold'em"])
def test_generated_limits_are_payable_and_never_fall(game):
    sets = [(25, 100, 500, 1_000, 5_000), (5, 25, 100), (10, 20, 50, 200), (3, 75), ()]
    for chips, stack in product(sets, (2_000, 30_000)):
        made = generate(Plan(24, stack, 300, chips, game=game)).levels
        check_levels(made, game)
        assert chip_warnings(made, chips) == []
        for one, following in pairwise(level for level in made if not level.is_break):
            assert following.big_bet == 2 * following.small_bet > one.big_bet
            assert all(a <= b for a, b in zip(one.amounts, following.amounts, strict=True))
        assert abs(forecast_finish(made, 24 * stack).likely.minutes - 300) <= 30


def test_the_same_blinds_last_longer_at_limit():
    blinds = [BlindLevel(50 * 2**n, 100 * 2**n) for n in range(12)]
    as_limit = with_bets(blinds, "Limit Hold'em")
    finishes = [forecast_finish(one, 256_000).likely.level for one in (blinds, as_limit)]
    assert finishes == [8, 9]  # 20 big blinds of 12,800, or 5 big bets of 51,200


def test_each_game_of_a_mix_shows_and_says_only_its_own_stakes():
    holdem, razz, no_limit = (on_screen(EIGHT, "8-Game", turn, "en_US") for turn in (1, 3, 6))
    assert (holdem["blinds"], holdem["posted"]) == ("200 / 400", "Blinds 100 / 200")
    assert (razz["game"], razz["posted"]) == ("Razz", "Ante 50 · Bring-in 75")
    assert (no_limit["blinds"], no_limit["posted"]) == ("50 / 100", "BB ante 100")
    assert (razz["big_bet"], no_limit["big_blind"]) == (400, 100)
    assert spoken_stakes(3, EIGHT, "8-Game", 3) == (
        "Level 3. Razz. The ante is 50. The bring-in is 75. The limits are 200 and 400."
    )
    assert "Blinds" not in str(razz)
    own_pace = on_screen(HORSE, "H.O.R.S.E.", 0, "en_US")
    assert (own_pace["game"], own_pace["posted"]) == ("H.O.R.S.E.", "Blinds 100 / 200")
    assert (own_pace["first_game"], "first_game" in razz) == ("Limit Hold'em", False)
    assert "Stud games. The ante is 50." in spoken_stakes(1, HORSE, "H.O.R.S.E.", 0)
    assert own_pace["other_games"].replace("\xa0", " ") == "Stud games: Ante 50 · Bring-in 75"
    usual = "Level 1. The blinds are 100 and 200. The ante is 200."
    assert spoken_stakes(1, BlindLevel(100, 200, 200), USUAL_GAME, 0) == usual


@pytest.mark.parametrize(
    ("preset", "game", "seats", "amounts"),
    [
        ("standard", USUAL_GAME, 9, [100, 200, 200, 0, 0, 0, 0, 0, 0]),
        ("plo", "Pot-Limit Omaha", 8, [100, 200, 0, 0, 0, 0, 0, 0, 0]),
        ("nlh-plo", "No-Limit Hold'em / Pot-Limit Omaha", 8, [100, 200, 0, 0, 0, 0, 0, 0, 0]),
        ("horse", "H.O.R.S.E.", 8, [200, 400, 100, 100, 400, 800, 0, 0, 0]),
        ("8-game", "8-Game", 6, [200, 400, 100, 100, 400, 800, 100, 200, 200]),
    ],
)
def test_a_preset_gives_the_game_its_seats_and_its_levels(api, preset, game, seats, amounts):
    body = {"name": "Cup", "buy_in": "50", "starting_stack": 30_000, "preset": preset}
    made = api.post("/api/v1/tournaments/", body).json()
    assert (made["game"], made["seats_per_table"]) == (game, seats)
    assert levels_of(Tournament.objects.get())[0].amounts == amounts


def test_the_form_fits_the_seats_to_the_game_unless_they_were_typed(web):
    form = {"name": "Cup", "buy_in": "50", "starting_stack": "20k", "game": "HORSE"}
    for seats in ("", "7", "9"):
        web.post("/events/new/", form | {"seats_per_table": seats})
    assert [one.seats_per_table for one in Tournament.objects.order_by("id")] == [8, 7, 9]


def test_levels_that_nobody_edited_follow_a_change_of_game_and_its_undo(db):
    event = make_event(preset="turbo")
    before = levels_of(event)
    event_setup.update_event(None, event, {"game": "Razz"})
    first = levels_of(event)[0]
    assert (event.seats_per_table, first.minutes, first.big_blind, first.big_bet) == (8, 10, 0, 400)
    undo_last(event)
    assert (event.game, event.seats_per_table, levels_of(event)) == (USUAL_GAME, 9, before)


def test_the_floor_steps_through_a_mix_once_for_each_screen(floor):
    event, _ = in_play(3, preset="horse")
    flight = event.current_flight
    clock_buttons.pause(floor, event)
    stood = read_clock(flight).position
    clock_buttons.next_game(floor, event, seen_turn=0)
    with refused("already moved to Limit Omaha Hi-Lo"):
        clock_buttons.next_game(floor, event, seen_turn=0)
    assert (read_clock(flight).position, read_clock(flight).running) == (stood, False)
    clock_buttons.next_level(floor, event)
    clock_buttons.next_game(floor, event)
    assert game_in(flight) == "Razz"
    undo_last(event, floor)
    assert game_in(flight) == "Limit Omaha Hi-Lo"
    for _ in range(4):
        clock_buttons.next_game(floor, event)
    assert game_in(flight) == "Limit Hold'em"


def test_each_flight_has_its_own_game(db):
    event = make_event(preset="horse")
    first, second = add_flights(event)
    for flight in (first, second):
        enter(flight, 2)
        lifecycle.start(None, event, flight=flight)
    clock_buttons.next_game(None, event, flight=second)
    assert [game_in(event.flight_by(one.pk)) for one in (first, second)] == [
        "Limit Hold'em",
        "Limit Omaha Hi-Lo",
    ]


def test_the_api_takes_a_level_of_razz_and_gives_the_game(api):
    event, _ = in_play(2)
    assert api.get(route(event, "clock/")).json()["game"] == USUAL_GAME
    assert api.post(route(event, "clock/next-game/")).json()["code"] == "one_game"
    razz = {"game": "Razz", "betting": "limit", "ante": 50, "ante_from": "everyone", **BETS}
    razz |= {"bring_in": 75, "minutes": 20}
    stored = api.put(route(event, "levels/"), {"levels": [razz]}).json()
    assert stored["levels"][0].items() >= razz.items()
    assert api.put(route(event, "levels/"), stored).json() == stored
    assert api.get(route(event, "clock/")).json()["game"] == "Razz"
    answer = api.put(route(event, "levels/"), {"levels": [razz | {"big_blind": 200}]})
    assert answer.status_code == 400
    assert "Row 1 (level 1): Razz has no blinds" in answer.json()["detail"]
    api.put(route(event, "levels/"), {"preset": "8-game"})
    read = api.post(route(event, "clock/next-game/")).json()
    assert (read["mix"], read["game"], read["stakes"]["bring_in"]) == ("8-Game", "Limit Hold'em", 0)


def test_a_saved_structure_and_a_copy_keep_the_game(web):
    source, other = make_event(preset="8-game", hands_per_game=6), make_event()
    copy = event_setup.copy_event(None, source)
    assert (copy.game, copy.hands_per_game, levels_of(copy)) == ("8-Game", 6, levels_of(source))
    saved = levels.save_structure(None, "Mix", levels_of(source), game=source.game)
    web.post("/blind-structures/", {"do": "use", "structure": saved.pk, "event": other.pk})
    other.refresh_from_db()
    assert (other.game, other.seats_per_table, levels_of(other)) == ("8-Game", 6, levels_of(source))


@pytest.mark.parametrize("game", ["H.O.R.S.E.", "8-Game", "Razz"])
def test_the_sheets_first_page_has_every_level_and_only_what_applies(api, game):
    event = make_event(game=game, hands_per_game=8)
    sheet = api.get(route(event, "structure-sheet.pdf"))
    first, *others = pages_of(sheet)
    text = " ".join(first.extract_text().split())
    assert f"{levels_of(event)[-1].big_bet:,}" in text
    assert len(others) == (game != "Razz")
    assert all(words in text for words in (game, "Bring-in", "Limits", "Razz"))
    assert ("Blinds" in text) == ("every 8 hands" in text) == (game != "Razz")
    assert ("NL and PL" in text) == (game == "8-Game")


def test_a_horse_event_runs_to_closed_books(db):
    event, (winner, *others) = in_play(4, preset="horse")
    for entry in others:
        clock_buttons.next_game(None, event)
        knock_out(event, entry)
    with refused("has finished"):
        clock_buttons.next_game(None, event)
    payments.pay(None, winner)
    lifecycle.close_books(None, event)
    assert event.status == Tournament.Status.CLOSED


def test_the_admin_edits_a_level_of_a_mix_and_names_a_fault(web):
    event = make_event(preset="8-game", expected_players=4)
    before, page = levels_of(event), f"/admin/tournaments/tournament/{event.pk}/change/"
    form = filled(web, page)
    answer = web.post(page, form | {"levels-0-bring_in": "5k"}, follow=True)
    assert "the bring-in, 5,000, is above the small bet" in answer.content.decode()
    web.post(page, form | {"levels-0-bring_in": "50"})
    assert levels_of(event) == [replace(before[0], bring_in=50), *before[1:]]


def test_the_api_and_the_screens_name_the_same_game_before_and_after_the_first_press(api):
    event, _ = in_play(2, preset="horse")

    def both():
        now = read_clock(event.current_flight)
        read = api.get(route(event, "clock/")).json()
        return read, on_screen(now.blinds, event.game, now.game_turn, "en_US")

    read, shown = both()
    assert (read["stepped"], read["game"]) == (False, "Limit Hold'em")
    assert (shown["game"], shown["first_game"]) == (read["mix"], read["game"])
    api.post(route(event, "clock/next-game/"))
    read, shown = both()
    assert (read["stepped"], read["game"]) == (True, shown["game"])


def test_a_stud_level_in_a_nine_handed_event_draws_a_warning_until_the_seats_are_lowered(api, web):
    event = make_event(seats_per_table=9)
    warning = "Tables seat 9, but one deck serves only 8 players in level 2."
    levels.set_levels(None, event, [BlindLevel(100, 200), RAZZ])
    assert warning in api.get(route(event, "levels/")).json()["warnings"][0]
    assert warning in web.get(f"{event.get_absolute_url()}levels/").text
    event_setup.update_event(None, event, {"seats_per_table": 8})
    assert api.get(route(event, "levels/")).json()["warnings"] == []


def test_the_console_offers_the_floor_only_to_find_a_player(web, client):
    event, _ = in_play(2, preset="horse")
    client.force_login(make_user("Floor"))
    assert 'placeholder="Find a player"' in client.get(event.get_absolute_url()).text
    assert 'placeholder="Find or add a player"' in web.get(event.get_absolute_url()).text
