from collections import Counter
from contextlib import suppress
from random import Random

import pytest
from django.db import transaction
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    initialize,
    invariant,
    rule,
    run_state_machine_as_test,
)

from tests.factories import enter, in_play, knock_out
from tests.random_runs import RUNS
from tournaments.rules.errors import RuleError
from tournaments.rules.seating import Step
from tournaments.services.entries import registration, registration_window
from tournaments.services.floor import seating, seating_room
from tournaments.services.play import corrections, eliminations
from tournaments.services.undo import undo

picks = st.integers(0, 999)
tables, seats = st.integers(1, 5), st.integers(1, 6)
accepted = Counter()


class Room(RuleBasedStateMachine):
    @initialize(players=st.integers(5, 22), handed=st.sampled_from([4, 6, 9]), seed=picks)
    def start(self, players, handed, seed):
        seating_room.rng.seed(seed)
        self.savepoint = transaction.savepoint()
        self.event, _ = in_play(
            players, close=False, seats_per_table=handed, max_reentries=None, capacity=20
        )

    def teardown(self):
        if hasattr(self, "savepoint"):
            transaction.savepoint_rollback(self.savepoint)

    def one(self, pick, status="active"):
        entries = list(self.event.entries.filter(status=status))
        if not entries:
            raise RuleError("nobody", "Nobody to choose.")
        return entries[pick % len(entries)]

    @rule()
    def enter_late(self):
        with suppress(RuleError):
            enter(self.event, 1)

    @rule(chosen=st.lists(picks, min_size=1, max_size=4))
    def eliminate(self, chosen):
        with suppress(RuleError):
            for pick in chosen:
                knock_out(self.event, self.one(pick))

    @rule(pick=picks, again=st.booleans())
    def come_back(self, pick, again):
        with suppress(RuleError):
            if again:
                registration.register(None, self.event, self.one(pick, "out").player)
            else:
                corrections.restore(None, self.one(pick, "out"))

    @rule(pick=picks)
    def forfeit(self, pick):
        with suppress(RuleError):
            eliminations.remove(None, self.one(pick), "forfeit")

    @rule(pick=picks, table=tables, seat=seats, pin=st.booleans())
    def move(self, pick, table, seat, pin):
        with suppress(RuleError):
            entry = self.one(pick)
            seating.move(None, entry, table, seat, swap=True)
            seating.set_pinned(None, entry, pin)

    @rule(table=tables, seat=seats, closed=st.booleans())
    def close_seat(self, table, seat, closed):
        with suppress(RuleError):
            seating.set_seat_closed(None, self.event, table, seat, closed)

    @rule()
    def close_registration(self):
        with suppress(RuleError):
            registration_window.close_registration(None, self.event)

    @rule(back=st.integers(0, 3))
    def undo_something(self, back):
        lines = self.event.history.filter(undo__isnull=False).exclude(kind="start")
        with suppress(RuleError):
            for line in lines[back : back + 1]:
                undo(None, line)
        self.event.refresh_from_db()

    @rule(chosen=st.lists(picks, min_size=3, max_size=6))
    def play_on_by_the_book(self, chosen):
        self.close_registration()
        for pick in chosen:
            self.eliminate([pick])
            self.accept_every_proposal(pick)

    @rule(pick=picks)
    def accept_every_proposal(self, pick):
        for _ in range(30):
            proposal = seating.proposal_for(self.event.current_flight)
            if proposal is None:
                break
            self.accept(proposal, pick)
            accepted[proposal.step] += 1
        assert proposal is None, "the proposals never end"
        if self.event.is_over:
            return
        sitting = list(self.event.entries.active())
        size = Counter(entry.table for entry in sitting)
        # Only closed seats and pins may keep tables further apart.
        can_take = [table for table in size if size[table] < len(self.usable(table))]
        can_give = {entry.table for entry in sitting if not entry.pinned}
        assert all(size[long] - size[short] <= 1 for long in can_give for short in can_take)

    def usable(self, table):
        closed = self.event.tables.filter(number=table).values_list("closed_seats", flat=True)
        return set(range(1, self.event.seats_per_table + 1)) - set(closed.first() or ())

    def accept(self, proposal, pick):
        if proposal.step == Step.BALANCE:
            movers = list(self.event.entries.filter(table=proposal.from_table, pinned=False))
            taken = {entry.seat for entry in self.event.entries.filter(table=proposal.to_table)}
            seat = min(self.usable(proposal.to_table) - taken)
            seating.balance(None, movers[pick % len(movers)], proposal.to_table, seat)
        elif proposal.step == Step.BREAK:
            seating.break_table(None, self.event, proposal.from_table)
        else:
            seating.redraw(None, self.event, only_if_due=True)

    @invariant()
    def everyone_in_play_has_one_open_seat_and_nobody_else_has_any(self):
        entries = list(self.event.entries.all())
        sitting = [entry for entry in entries if entry.table]
        assert sitting == [entry for entry in entries if entry.status == "active"]
        assert len({entry.player_id for entry in sitting}) == len(sitting)
        taken = {(entry.table, entry.seat) for entry in sitting}
        assert len(taken) == len(sitting)
        closed = {(t.number, seat) for t in self.event.tables.all() for seat in t.closed_seats}
        assert not taken & closed


@pytest.mark.django_db
def test_seats_stay_sound_through_any_night(monkeypatch):
    monkeypatch.setattr(seating_room, "rng", Random())
    length = settings(max_examples=8 * RUNS, stateful_step_count=25)
    run_state_machine_as_test(Room, settings=length)
    assert {Step.BALANCE, Step.BREAK, Step.FINAL_TABLE} <= set(accepted)
