"""What a game means for the final table, a later day, the chips, the editor and a .tdt file."""

from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.factories import in_play, knock_out, make_event
from tests.flights.festivals import add_flights, bag_all, down_to, play
from tournaments.rules.chip_case import Chip, Night, plan_chips
from tournaments.rules.seating import Step
from tournaments.services.events import lifecycle
from tournaments.services.flights import next_day
from tournaments.services.floor import clock_buttons
from tournaments.services.floor.chip_case import under_levels
from tournaments.services.floor.clock import read_clock
from tournaments.services.floor.levels import levels_of
from tournaments.services.floor.seating_room import final_table_size, proposal_for
from tournaments.services.imports.event_from_file import event_from_tdt

TDT = (Path(__file__).parents[1] / "seasons/files/made_up_3_7.tdt").read_bytes()


@pytest.mark.parametrize(
    ("settings", "size"),
    [
        ({"game": "Razz"}, 8),
        ({"game": "8-Game"}, 6),
        ({"game": "Big O"}, 8),
        ({"game": "Dealer's Choice"}, 8),
        ({"game": "Pot-Limit Omaha"}, 9),
        ({"game": "Razz", "seats_per_table": 6}, 7),
        ({"game": "8-Game", "seats_per_table": 7}, 7),
        ({"game": "8-Game", "final_table_size": 7}, 7),
    ],
)
def test_the_final_table_has_no_more_chairs_than_the_deck_serves(db, settings, size):
    assert final_table_size(make_event(**settings)) == size


def test_horse_plays_at_two_tables_until_eight_are_left(db):
    event, entries = in_play(9, preset="horse")
    assert proposal_for(event.current_flight) is None
    knock_out(event, entries[0])
    assert proposal_for(event.current_flight).step == Step.FINAL_TABLE


def test_a_later_day_takes_up_the_game_of_the_flight_that_stopped_earliest(db):
    event = make_event(preset="horse")
    for flight, games, levels in zip(add_flights(event), (1, 2), (2, 1), strict=True):
        entries = play(flight, 5)
        for press in [clock_buttons.next_game] * games + [clock_buttons.next_level] * levels:
            press(None, event, flight=flight)
        down_to(event, entries, 1)
        bag_all(flight, entries, 50_000)
    day = next_day.draw_next_day(None, event)
    assert read_clock(day).playing.game.name == "Razz"
    lifecycle.start(None, event, flight=day)
    clock = read_clock(event.flight_by(day.pk))
    assert (clock.started, clock.level, clock.playing.game.name) == (True, 2, "Razz")


@pytest.mark.parametrize(
    ("written", "game", "note"),
    [
        (b'GameType: 0, GameName: "Hold\'em"', "Hold'em", "not marked as no-limit"),
        (b'GameType: 1, GameName: "Omaha"', "Omaha", "not marked as no-limit"),
        (b'GameType: 0, GameName: "Razz"', "", "rounds of stud are kept as blinds"),
    ],
)
def test_a_tdt_file_is_not_given_betting_that_it_does_not_state(db, written, game, note):
    content = TDT.replace(b'GameType: 2, GameName: "Texas Hold \'Em"', written)
    event, notes = event_from_tdt(None, "night.tdt", content)
    assert event.game == game
    assert note in " ".join(notes)


@pytest.mark.parametrize(("game", "small_chips"), [("No-Limit Hold'em", 8), ("Razz", 12)])
def test_a_limit_game_is_dealt_more_small_chips(db, game, small_chips):
    case = [Chip(value, owned=200) for value in (25, 100, 500, 1_000)]
    night = under_levels(Night(10, 10_000), levels_of(make_event(game=game)), game)
    mix = plan_chips(case, night).per_player
    assert (mix[25], mix[100]) == (small_chips, small_chips)


def test_the_editors_ante_buttons_leave_the_stud_ante_alone(open_page, director):
    event = make_event(preset="8-game", expected_players=4)
    before = levels_of(event)[0]
    page = open_page(f"/events/{event.pk}/levels/edit/", director)
    page.get_by_text("Change many at once").click()
    page.get_by_role("button", name="Big-blind antes").click()
    expect(page.locator("[name=ante]").first).to_have_value(str(before.ante))
    expect(page.locator("[name=no_limit_ante]").first).to_have_value(str(before.no_limit_big_blind))
    page.get_by_role("button", name="No antes").click()
    page.get_by_role("button", name="Save levels").click()
    page.wait_for_url("**/levels/")
    after = levels_of(event)[0]
    assert (after.ante, after.no_limit_ante) == (before.ante, 0)
