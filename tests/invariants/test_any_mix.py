"""Random runs of a festival whose game, levels and place in the mix keep changing."""

from random import Random

import pytest
from django.db import transaction

from tests.core.test_any_festival import Festival
from tests.random_runs import RUNS
from tournaments.rules.blinds import default_structure
from tournaments.rules.stakes import STUD
from tournaments.services.core.change import confirmed
from tournaments.services.events import event_setup
from tournaments.services.floor import clock_buttons, levels, seating_room
from tournaments.services.floor.clock import read_clock

pytestmark = pytest.mark.django_db

GAMES = ["H.O.R.S.E.", "8-Game", "NLH/PLO", "Razz", "No-Limit Hold'em"]
ACTIONS = {
    "move_on": 5,
    "eliminate": 2,
    "next_game": 8,
    "next_level": 2,
    "rename_game": 1,
    "use_preset": 2,
    "undo": 4,
    "undo_earlier": 2,
}


class MixedFestival(Festival):
    def next_game(self):
        clock_buttons.next_game(None, self.main, flight=self.one(self.main.current_flights))

    def next_level(self):
        clock_buttons.next_level(None, self.main, flight=self.one(self.main.current_flights))

    def rename_game(self):
        event_setup.update_event(None, self.main, {"game": self.rng.choice(GAMES)})

    def use_preset(self):
        game = self.rng.choice(GAMES[:3])
        structure = default_structure(self.main.starting_stack, game=game)
        levels.set_levels(None, self.main, structure, game=game)

    def each_flight_deals_the_right_game(self):
        steps = self.main.history.filter(summary__contains="Changed the game from", undone_at=None)
        for flight in self.main.flight_list:
            clock = read_clock(flight)
            game, stakes = clock.playing.game, clock.playing.stakes
            start = (
                flight.started_at and self.main.history.filter(kind="start", flight=flight).first()
            )
            taken = steps.filter(flight=flight, pk__gt=start.pk).count() if start else 0
            # A later day carries on from where one of the flights before it stopped.
            before = [one for one in self.main.flight_list if one.day == flight.day - 1]
            carried = {read_clock(one).game_turn for one in before if one.ended_at} or {0}
            assert clock.game_turn - taken in carried
            assert (stakes.kind == STUD) == game.is_stud == (not stakes.big_blind)
            assert not game.betting or bool(stakes.big_bet) == (game.betting == "limit")
            self.seen |= {stakes.kind} if taken else set()


def test_any_run_of_a_mix_shows_each_flight_its_own_game(monkeypatch):
    needed, seen = {"limit", "stud", "no_limit", "undo", "rename_game"}, set()
    for seed in range(RUNS + 10):
        if seed >= RUNS and needed <= seen:
            return
        rng = Random(f"mix {seed}")
        monkeypatch.setattr(seating_room, "rng", rng)
        with transaction.atomic(), confirmed():
            run = MixedFestival({}, rng)
            run.seen = seen
            for action in ["use_preset", *rng.choices(list(ACTIONS), list(ACTIONS.values()), k=40)]:
                if run.attempt(action):
                    seen.add(action)
                    run.each_flight_deals_the_right_game()
            run.money_balances()
            run.chips_are_conserved()
            transaction.set_rollback(True)
    pytest.fail(f"Never reached: {needed - seen}")
