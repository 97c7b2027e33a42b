"""Random actions and undos in every format: the money adds up and the places stay whole."""

from collections import Counter
from contextlib import suppress
from decimal import Decimal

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

from icm.services.deals import accept_deal, propose_deal
from tests.making import enter, in_play
from tournaments.models import AuditLine, Method
from tournaments.rules.errors import RuleError
from tournaments.services import (
    clock,
    closing,
    corrections,
    eliminations,
    payments,
    payouts,
    purchases,
    registration,
    stacks,
    undo,
    voids,
)
from tournaments.services.agreements import left_to_play_for
from tournaments.services.figures import Figures
from tournaments.services.report import report_of
from tournaments.services.results import placings_of, results_of

FORMATS = {
    "re-entry": {"fixed_fee": "9.99", "rake_percent": Decimal("3.3"), "guarantee": 700},
    "fixed bounty": {"bounty": "25.01", "guarantee": 500},
    "progressive": {"bounty": "33.33", "progressive": True, "bounty_cash_percent": Decimal(45)},
    "satellite": {"payout_mode": "satellite", "seat_value": 270, "bounty": 5},
    "freeroll": {"buy_in": 0, "added_money": "333.33", "capacity": 5},
    "charity": {
        "entry_charity": 50,
        "rebuy_charity": 37,
        "addon_staff": 3,
        "staff_percent": Decimal("2.5"),
    },
    "yen": {"currency": "JPY", "buy_in": 3_333, "bounty": 501, "progressive": True, "capacity": 5},
}
SOLD = {"max_reentries": 2, "rebuy_price": 37, "addon_price": 21, "dealer_addon_price": 5}
picks = st.integers(0, 1_000)
methods = st.sampled_from(Method.values)


class Event(RuleBasedStateMachine):
    def __init__(self, options, done):
        super().__init__()
        self.options, self.done, self.checked = options, done, None
        self.transaction = transaction.atomic()
        self.transaction.__enter__()

    def teardown(self):
        transaction.set_rollback(True)
        self.transaction.__exit__(None, None, None)

    @initialize(players=st.integers(3, 7), close=st.booleans())
    def set_up(self, players, close):
        options = SOLD | {"paid_percent": Decimal(55), "seats_per_table": 4} | self.options
        self.event, _ = in_play(players, close=close, **options)

    def attempt(self, name, action):
        """A refusal is a fine outcome, so long as it leaves no trace."""
        lines = AuditLine.objects.count()
        try:
            action()
            self.done[name] += 1
        except RuleError:
            assert AuditLine.objects.count() == lines
        self.event.refresh_from_db()

    def on_one(self, name, rows, pick, action):
        if rows := list(rows):
            self.attempt(name, lambda: action(rows[pick % len(rows)]))

    def having(self, status):
        return self.event.entries.filter(status=status)

    @rule(method=methods)
    def register(self, method):
        self.attempt("register", lambda: enter(self.event, 1, method))

    @rule(pick=picks, method=methods)
    def reenter(self, pick, method):
        def again(entry):
            registration.register(None, self.event, entry.player, method)

        self.on_one("re-enter", self.having("out"), pick, again)

    @rule(pick=picks, kind=st.sampled_from(["rebuy", "addon", "dealer_addon"]), method=methods)
    def sell(self, pick, kind, method):
        self.on_one(
            "sell", self.having("active"), pick, lambda e: purchases.sell(None, e, kind, method)
        )

    @rule(pick=picks)
    def void(self, pick):
        sold = self.event.purchases.standing()
        self.on_one("void", sold, pick, lambda p: voids.void_purchase(None, p, "Mistake"))

    @rule(
        random=st.randoms(use_true_random=False),
        chips=st.lists(st.integers(1, 2), min_size=1, max_size=3),
    )
    def eliminate(self, random, chips):
        playing = [entry.pk for entry in self.having("active")]
        random.shuffle(playing)
        by = playing[len(chips) :][: random.randint(1, 2)]
        out = [eliminations.Out(pk, stack, by) for pk, stack in zip(playing, chips, strict=False)]
        self.attempt("eliminate", lambda: eliminations.eliminate(None, self.event, out))

    @rule(pick=picks)
    def forfeit(self, pick):
        self.on_one(
            "forfeit",
            self.having("active"),
            pick,
            lambda e: eliminations.remove(None, e, "forfeit"),
        )

    @rule(pick=picks, other=picks, move=st.booleans())
    def correct(self, pick, other, move):
        out = list(self.having("out"))

        def reorder(entry):
            corrections.move(None, entry, out[other % len(out)], ahead=other > 500)

        if move:
            self.on_one("reorder", out, pick, reorder)
        else:
            self.on_one("restore", out, pick, lambda entry: corrections.restore(None, entry))

    @rule(step=st.sampled_from(["registration", "hand-for-hand", "percentages", "alternates"]))
    def direct(self, step):
        event = self.event
        steps = {
            "registration": lambda: (
                closing.close_registration(None, event)
                if event.registration_open
                else closing.reopen_registration(None, event, "One more")
            ),
            "hand-for-hand": lambda: clock.set_hand_for_hand(
                None, event, not event.clock.hand_for_hand
            ),
            "percentages": lambda: payouts.set_percentages(
                None, event, [Decimal("47.5"), Decimal(30), Decimal("22.5")]
            ),
            "alternates": lambda: registration.seat_alternates(None, event, self.having("waiting")),
        }
        self.attempt(step, steps[step])

    @rule(
        method=st.sampled_from(["icm", "chip", "chip_capped", "even"]),
        left=st.sampled_from([0, 0, 101]),
        pick=picks,
    )
    def deal(self, method, left, pick):
        playing = list(self.having("active"))
        counts = [1 + (pick * entry.number) % 5 for entry in playing]
        if counts:
            counts[0] += Figures(self.event).chips_in_play - sum(counts)
        with suppress(RuleError):
            stacks.record_stacks(
                None, self.event, zip([e.pk for e in playing], counts, strict=True)
            )

        @transaction.atomic
        def agree():
            accept_deal(None, propose_deal(None, self.event, method=method, left_to_play_for=left))

        self.attempt("deal", agree)

    @rule(pick=picks, step=st.sampled_from(["pay", "take back", "collect"]))
    def settle(self, pick, step):
        if step == "collect":
            self.on_one(
                step, payments.debts(self.event), pick, lambda p: payments.collect(None, p, "cash")
            )
        else:
            service = payments.pay if step == "pay" else payments.take_back
            self.on_one(step, self.event.entries.counted(), pick, lambda e: service(None, e))

    @rule(pick=st.integers(0, 3))
    def undo_a_recent_action(self, pick):
        lines = self.event.history.filter(undo__isnull=False, undone_at=None).exclude(kind="start")
        self.on_one("undo", lines[:4], pick, lambda line: undo.undo(None, line))

    @invariant()
    def after_each_change(self):
        if self.event.revision != self.checked:
            self.checked = self.event.revision
            self.money_in_equals_money_out()
            self.places_are_whole()

    def money_in_equals_money_out(self):
        event, figures = self.event, Figures(self.event)
        pool, counted = figures.pool, {entry.pk for entry in event.entries.counted()}
        sold = [p for p in event.purchases.standing() if p.entry_id in counted]
        prizes = sum(figures.table.prizes) + figures.table.unassigned
        if not figures.field.players:
            prizes = pool.prize_pool
        bounties = sum(figures.bounties.won.values()) + sum(figures.bounties.heads.values())
        kept = sum(p.charity + p.staff for p in sold) + pool.fees + pool.staff
        assert (
            sum(p.price for p in sold) + pool.overlay + event.added_money
            == prizes + bounties + kept
        )
        assert pool.net >= 0
        assert report_of(event).difference == 0

    def places_are_whole(self):
        event, figures, results = self.event, Figures(self.event), results_of(self.event)
        players = {entry.player_id for entry in event.entries.counted()}
        assert sorted(row.entry.player_id for row in results) == sorted(players)
        assert len(players) == figures.field.players
        for position, row in enumerate(results, 1):
            if row.place not in (None, position):
                assert row.tied
                assert row.place == results[position - 2].place
        placed = {
            row.entry.pk: (row.place, row.scheduled) for row in results if row.entry.status == "out"
        }
        some = list(self.having("out"))[::2]
        quick = {pk: (p.place, p.prize) for pk, p in placings_of(figures, some).items()}
        assert quick == {entry.pk: placed[entry.pk] for entry in some if entry.pk in placed}

        awarded, left = sum(row.prize for row in results), left_to_play_for(figures)
        if event.is_over and players:
            self.done["finished"] += 1
            assert all(row.place for row in results)
            assert awarded == figures.pool.prize_pool
            assert sum(row.bounties for row in results) == figures.pool.bounties
        elif left is not None:
            assert awarded + left == figures.pool.prize_pool


@pytest.mark.django_db
@pytest.mark.parametrize("name", FORMATS)
def test_any_run_of_actions_keeps_the_books_whole(name):
    done = Counter()
    run_state_machine_as_test(
        lambda: Event(FORMATS[name], done),
        settings=settings(max_examples=8, stateful_step_count=30),
    )
    # A run in which everything was refused would prove nothing.
    assert {"sell", "void", "eliminate", "undo", "deal", "finished"} <= done.keys()
