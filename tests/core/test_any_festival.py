"""Random runs over satellites, tickets, flights, bags, envelopes and a season's fund."""

from collections import Counter
from datetime import timedelta
from decimal import Decimal
from random import Random

import pytest
from django.db import transaction
from django.utils import timezone

from icm.services.deals import accept_deal, propose_deal
from tests.factories import (
    make_event,
    undo_kind,
)
from tests.flights.festivals import (
    add_flights,
    join,
    satellite_for,
)
from tests.random_runs import RUNS, next_action
from tests.seasons.leagues import make_season
from tournaments.models import (
    AuditLine,
    Bag,
    Entry,
    Method,
    Ticket,
    Venue,
)
from tournaments.rules.errors import RuleError
from tournaments.services import undo
from tournaments.services.cash import payments
from tournaments.services.cash.report import report_of
from tournaments.services.cash.takings import gaming_day, takings_of
from tournaments.services.cash.winnings import all_winnings, winnings_of
from tournaments.services.core.change import confirmed
from tournaments.services.entries import (
    purchases,
    registration_window,
    voids,
)
from tournaments.services.events import cancelling, lifecycle
from tournaments.services.flights import bagging, flight_setup, next_day
from tournaments.services.floor import seating_room, venue_tables
from tournaments.services.payouts.figures import Figures
from tournaments.services.payouts.season_fund import fund_of
from tournaments.services.play import (
    corrections,
    eliminations,
    envelopes,
)
from tournaments.services.play.results import results_of
from tournaments.services.seasons import dues, season_setup
from tournaments.services.tickets import transfers

pytestmark = pytest.mark.django_db

FORMATS = {
    "mystery": {"bounty": "20.01", "mystery": True, "mystery_from": 4},
    "mystery on day two": {
        "bounty": 15,
        "mystery": True,
        "mystery_on_day_two": True,
        "capacity": 5,
    },
    "progressive": {"bounty": "33.33", "progressive": True, "surrendered_take_no_place": True},
    "every bag paid": {"pay_every_bag": True},
    "surrendered bags paid": {"pay_every_bag": True, "surrendered_bag_prize": "50.01"},
}
# How often each action is tried. `move_on` does whatever the festival needs next.
ACTIONS = {
    "move_on": 10,
    "register": 4,
    "sell": 1,
    "void": 2,
    "eliminate": 3,
    "forfeit": 1,
    "restore": 1,
    "bag": 2,
    "draw": 3,
    "settle": 3,
    "ticket": 2,
    "fund": 1,
    "pay_dues": 1,
    "undo": 3,
    "undo_earlier": 2,
    "cancel": 1,
}


class Festival:
    def __init__(self, options, rng):
        self.rng, self.season, self.corrected_late = rng, make_season(), False
        venue_tables.number_tables(None, range(1, 9))
        options |= {"season": self.season, "season_fund": "7.77", "rake_percent": Decimal("3.3")}
        self.main = make_event(
            buy_in=110,
            fixed_fee=10,
            max_reentries=1,
            addon_price=21,
            paid_percent=Decimal(55),
            seats_per_table=4,
            **options,
        )
        flights = add_flights(self.main, advance_percent=Decimal(50))
        if rng.random() < 0.4:
            flight_setup.update_flight(None, self.main.flight_list[-1], {"entry_level": 2})
        self.satellite, entries = satellite_for(
            self.main, 8, buy_in=41, seat_value=rng.choice([100, 110])
        )
        self.players = [entry.player for entry in entries]
        payments.pay(None, entries[0], "ticket")
        for flight in flights:
            for player in rng.sample(self.players[1:], 4):
                join(flight, player)
        join(flights[0], self.players[0], "ticket")
        lifecycle.start(None, flights[0].tournament, flight=flights[0])

    def attempt(self, action):
        """A refusal is a fine outcome."""
        lines = AuditLine.objects.count()
        try:
            with transaction.atomic():
                getattr(self, action)()
        except RuleError:
            assert AuditLine.objects.count() == lines
        self.main.refresh_from_db()
        self.satellite.refresh_from_db()
        return AuditLine.objects.count() != lines

    def one(self, rows):
        if rows := list(rows):
            return self.rng.choice(rows)
        raise RuleError("nothing", "There is nothing to act on.")

    def having(self, *statuses):
        return self.main.entries.filter(status__in=statuses)

    def move_on(self):
        event, flight = self.main, self.main.current_flight
        if flight.awaits_draw:
            for entry in self.having("waiting"):
                voids.void_entry(None, entry, "Not seated")
            next_day.draw_next_day(None, event)
        elif not flight.started_at:
            lifecycle.start(None, event, flight=flight)
        elif flight.day == 1 and flight.participants.active().count() > 3:
            self.eliminate()
        elif flight.day == 1:
            self.bag(flight, whole=True)
        elif flight.registration_open:
            registration_window.close_registration(None, event, flight=flight)
        elif self.rng.random() < 0.2:
            accept_deal(None, propose_deal(None, event, "even", counted=False))
        else:
            self.eliminate()

    def register(self):
        holders = [ticket.player for ticket in Ticket.objects.unspent()]
        player, method = self.one(holders * 3 + self.players), self.one(Method.values)
        terms = {"method": "ticket", "rest": method} if player in holders else {"method": method}
        join(self.one(f for f in self.main.flight_list if f.takes_entries), player, **terms)

    def sell(self):
        purchases.sell(None, self.one(self.having("active")), "addon", self.one(Method.values))

    def void(self):
        voids.void_purchase(None, self.one(self.main.purchases.not_voided()), "Mistake")

    def eliminate(self):
        flight = self.one(self.having("active").exclude(table=None)).playing_in
        playing = [entry.pk for entry in flight.participants.active()]
        self.rng.shuffle(playing)
        count = self.one([1, 1, 1, 2])
        by = playing[count:][: self.rng.randint(1, 2)]
        out = [eliminations.Out(pk, self.rng.randint(1, 2), by) for pk in playing[:count]]
        eliminations.eliminate(None, self.main, out)

    def forfeit(self):
        eliminations.remove(None, self.one(self.having("active")), "forfeit", chips=1_000)

    def restore(self):
        corrections.restore(None, self.one(self.having("out")))

    def bag(self, flight=None, whole=False):
        flight = flight or self.one(self.main.flight_list)
        entries = list(flight.participants.active())
        if not whole:
            entries = [self.one([*entries, *(one.entry for one in flight.bags.all())])]
        stacks = [(e.pk, self.rng.randint(1, 3) * 9_000) for e in entries]
        bagging.bag(None, self.main, stacks, flight=flight)
        self.corrected_late |= flight.day < self.main.current_day

    def draw(self):
        by = self.one(envelopes.draws_due(self.main).values())
        envelopes.draw_envelope(None, self.main.entries.get(pk=self.one(by)))

    def settle(self):
        event = self.one([self.main, self.main, self.satellite])
        one = self.one(all_winnings(Figures(event)))
        method = "ticket" if one.seat_to_give or one.seat_to_return else "cash"
        (payments.take_back if one.overpaid else payments.pay)(None, one.entry, method)

    def ticket(self):
        if not Ticket.objects.unspent().exists():
            seats = [one for one in all_winnings(Figures(self.satellite)) if one.seat_to_give]
            payments.pay(None, self.one(seats).entry, "ticket")
        ticket = self.one(Ticket.objects.unspent())
        if self.one([True, False]):
            transfers.pass_ticket(None, ticket, self.one(self.players), "Gift")
        else:
            transfers.buy_back(None, ticket, "Second seat")

    def pay_dues(self):
        paid = self.season.dues_payments.last()
        if paid and self.rng.random() < 0.4:
            dues.refund_dues(None, self.season, paid.pk)
        else:
            dues.take_dues(None, self.season, self.one(self.players), 2_03, "card")

    def fund(self):
        season_setup.pay_from_fund(None, self.season, self.one(self.players), 3_01)

    def undo(self, latest=3):
        lines = AuditLine.objects.filter(undo__isnull=False, undone_at=None)
        undo.undo(None, self.one(lines.exclude(kind="add_flight")[:latest]))

    def undo_earlier(self):
        self.undo(latest=None)

    def cancel(self):
        cancelling.cancel_event(None, self.main, "Power cut")
        self.money_balances()
        undo_kind(self.main, "cancel")

    def money_balances(self):
        assert [report_of(event).difference for event in (self.main, self.satellite)] == [0, 0]
        today = gaming_day(timezone.now(), Venue())
        (books,) = takings_of(None, today - timedelta(1), today).books
        assert books.difference == 0
        assert books.tickets_net == sum(ticket.value for ticket in Ticket.objects.outstanding())
        held = self.main.purchases.not_voided().filter(entry__status="waiting").exists()
        assert held or books.fund_net == fund_of(self.season).balance
        spent = (
            self.main.purchases.not_voided().exclude(ticket=None).values_list("ticket", flat=True)
        )
        assert sorted(spent) == sorted(
            Ticket.objects.filter(status="spent").values_list("pk", flat=True)
        )

    def chips_are_conserved(self):
        """Counted here from the rows, a day at a time."""
        event, chips = self.main, 0
        sold = event.purchases.not_voided().exclude(entry__status="waiting")
        for day in range(1, event.current_day + 1):
            best, bags = {}, Bag.objects.filter(flight__tournament=event, flight__day=day - 1)
            if self.corrected_late:
                # The bag that went forward stays in play, even if another is now the larger.
                bags = bags.exclude(entry__status="surrendered")
            for bag in bags:
                best[bag.entry.player_id] = max(bag.chips, best.get(bag.entry.player_id, 0))
            removed = event.eliminations.filter(hand__flight__day=day)
            chips = sum(best.values()) + sum(one.chips for one in sold.filter(flight__day=day))
            chips -= sum(one.chips_removed for one in removed)
        assert Figures(event).chips_in_play == chips
        assert report_of(event).chips_removed == sum(
            e.chips_removed for e in event.eliminations.all()
        )

    def places_are_whole(self):
        event, figures, results = self.main, Figures(self.main), results_of(self.main)
        own = [row for row in results if row.entry.status != "surrendered"]
        assert sorted(row.entry.player_id for row in own) == sorted(
            {e.player_id for e in event.entries.counted()}
        )
        for position, row in enumerate(results, 1):
            assert row.place in (None, position) or row.place == results[position - 2].place
        for one in all_winnings(figures):
            assert winnings_of(figures, one.entry).prize == one.prize
        if event.is_over:
            assert sum(row.prize for row in results) == figures.pool.prize_pool
            assert sum(row.prize for row in event.night.results.all()) == figures.pool.prize_pool
        if not (event.registration_open or event.agreements.in_force().exists()):
            assert figures.table.prizes == figures.planned_table.prizes
        if event.pay_every_bag and event.current_day > 1:
            bags = Bag.objects.filter(flight__tournament=event, flight__day=1)
            unplaced = self.having("surrendered").count() if event.surrendered_bag_prize else 0
            assert len(figures.table.prizes) == bags.count() - unplaced
            assert figures.table.for_bags == unplaced * event.surrendered_bag_prize
        if event.envelopes_sealed:
            assert sum(one.amount for one in event.envelopes.all()) == figures.pool.bounties
        seated = Entry.objects.filter(tournament__status="running").exclude(table=None)
        tables = set(seated.values_list("table", "playing_in"))
        assert len(tables) == len(dict(tables)) or self.satellite.status == "running"


@pytest.mark.parametrize("name", FORMATS)
def test_any_run_of_a_festival_keeps_the_books_and_the_chips_whole(name, monkeypatch):
    done = Counter()
    # Runs in which everything was refused would prove nothing.
    needed = {"register", "void", "bag", "settle", "ticket", "fund", "undo", "day 2", "finished"}
    needed |= {"draw"} if "mystery" in name else set()
    needed |= {"surrendered"} if "paid" in name else set()
    for seed in range(RUNS + 20):
        rng = Random(f"{name} {seed}")
        monkeypatch.setattr(seating_room, "rng", rng)
        with transaction.atomic(), confirmed():
            run = Festival(dict(FORMATS[name]), rng)
            for step in range(60):
                missing = needed - done.keys()
                if seed >= RUNS and not missing:
                    return
                if step >= 30 and "finished" in missing:
                    missing.add("move_on")
                action = next_action(rng, ACTIONS, missing)
                if run.attempt(action):
                    print(seed, action, AuditLine.objects.first().summary)  # Shown on a failure.
                    done.update([action, run.main.status, f"day {run.main.current_day}"])
                    done.update(run.main.entries.values_list("status", flat=True))
                    run.money_balances()
                    run.chips_are_conserved()
                    run.places_are_whole()
            transaction.set_rollback(True)
    pytest.fail(f"Never done: {needed - done.keys()}")
