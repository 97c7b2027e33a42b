"""Random actions and undos in every format: the money adds up and the places stay whole."""

from collections import Counter
from decimal import Decimal
from random import Random

import pytest
from django.db import transaction

from icm.services.deals import accept_deal, decline_deal, propose_deal
from icm.services.saves import make_save
from tests.factories import in_play
from tests.random_runs import RUNS, next_action
from tests.seasons.leagues import make_season, table
from tournaments.models import Method, NightResult
from tournaments.rules.errors import RuleError
from tournaments.services import undo
from tournaments.services.cash import donations, netting, payments, settling
from tournaments.services.cash.report import report_of
from tournaments.services.core.change import confirmed
from tournaments.services.entries import (
    alternates,
    purchases,
    registration,
    registration_window,
    voids,
)
from tournaments.services.events import cancelling, event_setup
from tournaments.services.floor import clock, clock_buttons, seating, seating_room
from tournaments.services.payouts import prize_table
from tournaments.services.payouts.figures import Figures
from tournaments.services.payouts.payout_copy import saves_in_force
from tournaments.services.payouts.season_fund import fund_of
from tournaments.services.play import (
    corrections,
    early_finish,
    eliminations,
    milestones,
    penalties,
    rebuys,
    stacks,
)
from tournaments.services.play.agreements import left_to_play_for
from tournaments.services.play.results import placings_of, prizes_by_player, results_of

FORMATS = {
    "re-entry": {"fixed_fee": "9.99", "rake_percent": Decimal("3.3"), "guarantee": 700},
    "fixed bounty": {"bounty": "25.01", "guarantee": 500},
    "progressive": {"bounty": "33.33", "progressive": True, "bounty_cash_percent": Decimal(45)},
    "satellite": {"payout_mode": "satellite", "seat_value": 270, "bounty": 5},
    "milestone": {"seat_value": 170, "milestone_chips": 12_000, "bounty": 5, "progressive": True},
    "freeroll": {"buy_in": 0, "added_money": "333.33", "capacity": 5},
    "charity": {
        "entry_charity": 50,
        "rebuy_charity": 37,
        "addon_staff": 3,
        "staff_percent": Decimal("2.5"),
    },
    "house rules": {
        "bounty": 15,
        "bounty_optional": True,
        "early_bonus_chips": 500,
        "late_stack": 7_000,
        "rebuy_sizes": [{"price": 61_01, "chips": 20_000}],
        "rebuy_charity": 7,
        "rebuy_bounty": 5,
        "expenses": [{"name": "Food", "amount": 55_55}],
        "min_first_prize": 300,
        "paid_round_down": True,
        "hands_share_alike": True,
    },
    "bounties for anyone": {
        "bounty": "15.01",
        "bounty_optional": True,
        "bounty_for_anyone": True,
        "progressive": True,
    },
    "season": {"season_fund": "7.77", "bounty": 5, "rake_percent": Decimal(4), "capacity": 6},
    "price list": {
        "bounty": "10.01",
        "progressive": True,
        "rebuy_fee": "3.33",
        "rebuy_bounty": "7.77",
        "addon_bounty": 3,
        "rebuy_sizes": [{"price": 61_01, "chips": 20_000, "from_purchase": 2}],
        "max_extras": 3,
        "rebuy_level": 9,
        "season_fund": 1,
        "season_fund_percent": Decimal("7.5"),
    },
    "yen": {"currency": "JPY", "buy_in": 3_333, "bounty": 501, "progressive": True, "capacity": 5},
}
SOLD = {"max_reentries": 2, "rebuy_price": 37, "addon_price": 21, "dealer_addon_price": 5}
SETTINGS = {
    "bounty": [0, 500],
    "fixed_fee": [0, 1_000],
    "rake_percent": [Decimal(0), Decimal(20)],
    "guarantee": [0, 90_000],
    "capacity": [None, 4],
    "min_first_prize": [None, 30_000],
    "expenses": [[], [{"name": "Room", "amount": 9_999}]],
    "paid_places": [None, 2],
    "rank_across_tables": [True, False],
}
# How often each action is tried.
ACTIONS = {
    "register": 2,
    "reenter": 3,
    "sell": 3,
    "void": 3,
    "eliminate": 5,
    "forfeit": 1,
    "restore": 1,
    "reorder": 1,
    "direct": 3,
    "deal": 3,
    "settle": 2,
    "undo": 3,
    "undo_earlier": 3,
    "hands": 3,
    "save": 3,
    "seats": 2,
    "rebuy_back_in": 2,
    "donate": 1,
    "late_bounty": 2,
    "penalty": 2,
    "decline": 1,
    "stop": 1,
    "settings": 2,
}
LATE = {"deal", "save", "direct", "stop"}


class Run:
    def __init__(self, options, rng):
        self.rng = rng
        options = SOLD | {"paid_percent": Decimal(55), "seats_per_table": 4} | options
        if "season_fund" in options:
            options["season"] = make_season(formula="n - r + nh + pw")
        self.event, _ = in_play(rng.randint(4, 8), close=False, **options)
        self.out_before = {}  # by the line of a deal or a save: who was out, and with what prize

    def attempt(self, action):
        """A refusal is a fine outcome, so long as it leaves no trace."""
        revision = self.event.revision
        try:
            getattr(self, action)()
        except RuleError:
            self.event.refresh_from_db()
            assert self.event.revision == revision
        self.event.refresh_from_db()
        return self.event.revision != revision

    def one(self, rows):
        if rows := list(rows):
            return self.rng.choice(rows)
        raise RuleError("nothing", "There is nothing to act on.")

    def having(self, status):
        return self.event.entries.filter(status=status)

    def register(self):
        terms = {"chips": self.one([None, 1_234]), "bounty": not self.event.bounty_optional}
        registration.register_new(None, self.event, self.one(Method.values), name="Guest", **terms)

    def rebuy_back_in(self):
        price = self.one([None, *(size["price"] for size in self.event.rebuy_sizes)])
        rebuys.sell(None, self.one(self.having("out")), "rebuy", price=price)

    @transaction.atomic
    def late_bounty(self):
        if self.one([True, False]):
            self.register()  # Those who start the event all have their bounty.
        won = Figures(self.event).bounties.won
        bare = self.having("active").exclude(purchases__bounty__gt=0)
        purchases.sell(None, self.one(bare), "late_bounty", self.one(Method.values))
        assert Figures(self.event).bounties.won == won

    def penalty(self):
        if self.event.penalties.unserved() and self.one([True, False]):
            penalties.mark_served(None, self.one(self.event.penalties.unserved()))
            return
        entry, kind = self.one(self.event.entries.all()), self.one(["warning", "hands", "rounds"])
        at_the_table = self.having("active").filter(table=entry.table).count()
        given = penalties.give_penalty(None, entry, kind)
        assert given.hands_to_miss == {"warning": 0, "hands": 1, "rounds": at_the_table}[kind]

    def decline(self):
        deal = propose_deal(None, self.event, "even")
        decline_deal(None, deal)
        with pytest.raises(RuleError, match="was declined"):
            accept_deal(None, deal)

    def donate(self):
        donations.record_donation(None, self.event, 3_33, self.one(["donation", "raffle"]))

    @transaction.atomic
    def stop(self):
        if self.one([True, False]):
            self.count_stacks()
            early_finish.finish_by_count(None, self.event)
            return
        cancelling.cancel_event(None, self.event, "Power cut")
        self.money_in_equals_money_out()
        undo.undo(None, self.event.history.filter(kind="cancel").first())

    def count_stacks(self):
        counts = [(entry.pk, self.rng.randint(1, 4)) for entry in self.having("active")]
        stacks.record_stacks(None, self.event, counts)

    def reenter(self):
        player = self.one(self.having("out")).player
        registration.register(None, self.event, player, self.one(Method.values))

    def sell(self):
        kind = self.one(["rebuy", "addon", "dealer_addon"])
        purchases.sell(None, self.one(self.having("active")), kind, self.one(Method.values))

    def void(self):
        voids.void_purchase(None, self.one(self.event.purchases.not_voided()), "Mistake")

    def eliminate(self):
        playing = [entry.pk for entry in self.having("active")]
        self.rng.shuffle(playing)
        count = self.one([1, 1, 2, 3])
        by = playing[count:][: self.rng.randint(1, 2)]
        out = [eliminations.Out(pk, self.rng.randint(1, 2), by) for pk in playing[:count]]
        eliminations.eliminate(None, self.event, out)

    @transaction.atomic
    def qualify(self):
        if self.event.registration_open:
            registration_window.close_registration(None, self.event)
        playing = [entry.pk for entry in self.having("active")]
        self.rng.shuffle(playing)
        reached = [(pk, self.one([12_000, 13_000])) for pk in playing[: self.one([1, 1, 2])]]
        before = Figures(self.event).chips_in_play
        milestones.qualify_together(None, self.event, reached)
        assert Figures(self.event).chips_in_play == before - sum(chips for _, chips in reached)

    def forfeit(self):
        eliminations.remove(None, self.one(self.having("active")), "forfeit")

    def restore(self):
        corrections.restore(None, self.one([*self.having("out"), *self.having("qualified")]))

    def reorder(self):
        out = self.having("out")
        corrections.move(None, self.one(out), self.one(out), ahead=self.one([True, False]))

    def direct(self):
        event, step = self.event, self.rng.randrange(1, 5)
        if step == 1:
            prize_table.set_percentages(
                None, event, [Decimal("47.5"), Decimal(30), Decimal("22.5")]
            )
        elif step == 2:
            alternates.seat_alternates(None, event, self.having("waiting"))
        elif event.registration_open:
            registration_window.close_registration(None, event)
        else:
            registration_window.reopen_registration(None, event, "One more")

    @transaction.atomic
    def deal(self):
        method, left = self.one(["icm", "chip", "chip_capped", "even"]), self.one([0, 101])
        if method != "even":
            self.count_stacks()
        deal = propose_deal(None, self.event, method, left, play_on=self.one([True, False]))
        accept_deal(None, deal, stacks_confirmed=True)
        self.note_who_is_out("deal")

    @transaction.atomic
    def save(self):
        if self.event.registration_open:
            registration_window.close_registration(None, self.event)
        figures = Figures(self.event)
        make_save(None, self.event, figures.field.left, figures.next_prize + 1)
        self.note_who_is_out("payouts")

    def note_who_is_out(self, kind):
        line = self.event.history.filter(kind=kind).first()
        out = [row for row in results_of(self.event) if row.entry.status == "out"]
        self.out_before[line.pk] = (Figures(self.event).pool, {r.entry.pk: r.prize for r in out})

    def hands(self):
        if clock.read_clock(self.event.current_flight).hand_for_hand and self.one(
            [True, True, False]
        ):
            clock_buttons.next_hand(None, self.event)
        else:
            on = clock.read_clock(self.event.current_flight).hand_for_hand
            clock_buttons.set_hand_for_hand(None, self.event, not on)

    def seats(self):
        table, seat = self.rng.randint(1, 3), self.rng.randint(1, 4)
        if self.one([True, False]):
            seating.move(None, self.one(self.having("active")), table, seat, swap=True)
        else:
            seating.break_table(None, self.event, table)

    def settings(self):
        name, values = self.one(SETTINGS.items())
        event_setup.update_event(None, self.event, {name: self.one(values)}, reason="Asked for")

    def settle(self):
        at_the_desk = [payments.pay, payments.pay, payments.take_back, payments.collect]
        service = self.one([*at_the_desk, netting.pay_net, settling.settle])
        if service is settling.settle:
            one = [self.one(settling.plan_of(self.event).transfers)]
            with confirmed():
                service(None, self.event, transfers=self.one([one, one, None]))
        elif service is payments.collect:
            service(None, self.one(payments.debts(self.event)), "cash")
        else:
            service(None, self.one(self.event.entries.counted()))

    def undo(self, latest=3):
        lines = self.event.history.filter(undo__isnull=False, undone_at=None).exclude(kind="start")
        undo.undo(None, self.one(lines[:latest]))

    def undo_earlier(self):
        self.undo(latest=None)

    def prizes_stay_within_the_pool(self):
        figures = Figures(self.event)
        if figures.table.unassigned >= 0:  # Typed prizes above the pool cannot be paid.
            assert sum(row.prize for row in results_of(self.event)) <= figures.pool.prize_pool
        assert figures.sold.chips >= figures.chips_in_play >= 0

    def nobody_gains_from_an_agreement_made_after_they_left(self):
        """Together, since they may still change places among themselves."""
        event, prizes = self.event, {row.entry.pk: row.prize for row in results_of(self.event)}
        standing = {line.pk for line in saves_in_force(event)} | set(
            event.history.filter(kind="deal", undone_at=None).values_list("pk", flat=True)
        )
        for line in standing & self.out_before.keys():
            pool, had = self.out_before[line]
            if pool == Figures(event).pool:
                assert sum(prizes.get(pk, 0) for pk in had) <= sum(had.values())

    def money_in_equals_money_out(self):
        event, figures = self.event, Figures(self.event)
        pool, counted = figures.pool, {entry.pk for entry in event.entries.counted()}
        sold = [p for p in event.purchases.not_voided() if p.entry_id in counted]
        prizes = sum(figures.table.prizes) + figures.table.unassigned
        if not figures.field.players:
            prizes = pool.prize_pool
        bounties = sum(figures.bounties.won.values()) + sum(figures.bounties.heads.values())
        kept = (
            sum(p.charity + p.staff + p.fund for p in sold) + pool.fees + pool.staff + pool.expenses
        )
        assert sum(p.price for p in sold) + pool.overlay + pool.added == prizes + bounties + kept
        assert pool.net >= 0
        still_in = {entry.pk for entry in event.entries.still_in()}
        assert figures.bounties.heads.keys() <= still_in
        assert not event.season or fund_of(event.season).balance == sum(p.fund for p in sold)
        assert report_of(event).difference == 0

    def those_who_owe_hands_sit_out(self):
        event = self.event
        playing = set() if event.is_over else {e.player_id for e in self.having("active")}
        owed = {one.pk for one in event.penalties.unserved() if one.entry.player_id in playing}
        assert {one.penalty.pk for one in penalties.sitting_out(event.current_flight)} == owed

    def stored_results_are_the_derived_ones(self):
        rows = NightResult.objects.filter(night__tournament=self.event)
        derived = results_of(self.event) if self.event.is_over else []
        assert set(rows.values_list("entry", "place", "prize", "bounties")) == {
            (row.entry.pk, row.place, row.prize, row.bounties) for row in derived
        }
        assert not self.event.season or len(table(self.event.season)) == len(derived)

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

        qualifiers = [row for row in results if row.entry.status == "qualified"]
        assert results[: len(qualifiers)] == qualifiers
        assert not (qualifiers and event.registration_open)
        won = prizes_by_player(figures)
        assert all(won.get(row.entry.player_id, 0) == row.prize for row in results)

        awarded, left = sum(row.prize for row in results), left_to_play_for(figures)
        if event.is_over and players:
            assert all(row.place for row in results)
            assert awarded + figures.table.unassigned == figures.pool.prize_pool
            assert sum(row.bounties for row in results) == figures.pool.bounties
        elif left is not None:
            assert awarded + left == figures.pool.prize_pool


@pytest.mark.django_db
@pytest.mark.parametrize("name", FORMATS)
def test_any_run_of_actions_keeps_the_books_whole(name, monkeypatch):
    done = Counter()
    # Runs in which everything was refused would prove nothing.
    needed = {"sell", "void", "eliminate", "undo", "hands", "settings", "deal", "finished"}
    needed |= set() if "seat_value" in FORMATS[name] else {"save"}
    needed |= {"qualify"} if name == "milestone" else set()
    late = ACTIONS | {"qualify": 8} if name == "milestone" else ACTIONS
    needed |= {"rebuy_back_in"} if "rebuy_bounty" in FORMATS[name] else set()
    needed |= {"late_bounty", "penalty", "decline"} if "bounty_optional" in FORMATS[name] else set()
    for seed in range(RUNS + 20):
        rng = Random(f"{name} {seed}")
        monkeypatch.setattr(seating_room, "rng", rng)
        run = Run(FORMATS[name], rng)
        # Deals and saves shut the desk, so they wait until it has done some business.
        early = {action: weight for action, weight in ACTIONS.items() if action not in LATE}
        for weights in [early] * 15 + [late] * 30:
            missing = needed - done.keys()
            if seed >= RUNS and not missing:
                return
            action = next_action(rng, weights, missing)
            if run.attempt(action):
                print(seed, action)  # Shown on a failure.
                done.update([action, run.event.status])
                run.money_in_equals_money_out()
                run.places_are_whole()
                run.those_who_owe_hands_sit_out()
                run.stored_results_are_the_derived_ones()
                run.prizes_stay_within_the_pool()
                run.nobody_gains_from_an_agreement_made_after_they_left()
    pytest.fail(f"Never done: {needed - done.keys()}")
