"""Random runs of a night whose top prizes include tickets, and of the event that they are for."""

from collections import Counter
from datetime import timedelta
from decimal import Decimal
from random import Random

import pytest
from django.db import transaction
from django.utils import timezone

from tests.factories import in_play, make_event, undo_kind
from tests.flights.festivals import join, satellite_for
from tests.random_runs import RUNS, next_action
from tournaments.models import AuditLine, Method, Ticket, Venue
from tournaments.rules.errors import RuleError
from tournaments.rules.money import share_evenly
from tournaments.services import undo
from tournaments.services.cash import payments
from tournaments.services.cash.report import report_of
from tournaments.services.cash.takings import gaming_day, takings_of
from tournaments.services.cash.winnings import all_winnings, winnings_of
from tournaments.services.core.change import confirmed
from tournaments.services.entries import voids
from tournaments.services.events import cancelling, event_setup
from tournaments.services.payouts import prize_table
from tournaments.services.payouts.figures import Figures
from tournaments.services.play import corrections, eliminations, ticket_prizes
from tournaments.services.play.agreements import record_agreement, remaining_prizes
from tournaments.services.play.results import results_of
from tournaments.services.tickets import transfers

pytestmark = pytest.mark.django_db

ACTIONS = {
    "eliminate": 6,
    "restore": 2,
    "deal": 1,
    "settle_short": 3,
    "change_places": 1,
    "pay": 8,
    "take_back": 3,
    "gather": 3,
    "enter": 3,
    "void": 1,
    "cancel": 1,
    "undo": 3,
}


class TicketNight:
    def __init__(self, rng):
        self.rng = rng
        self.main = make_event(buy_in=250)
        terms = {"ticket_for": self.main, "ticket_places": 3, "seat_value": 110}
        self.event, entries = in_play(5, buy_in=rng.choice([90, "140.01"]), **terms)
        prize_table.set_percentages(None, self.event, [Decimal(n) for n in (40, 25, 20, 15)])
        self.collector = entries[0].player
        # One player starts with two tickets from a satellite, and buys up the night's as well.
        _, winners = satellite_for(self.main, 3, buy_in=74, seat_value=110)
        for winner in winners[:2]:
            payments.pay(None, winner, "ticket")
            self.gather()

    def attempt(self, action):
        """A refusal is a fine outcome."""
        lines = AuditLine.objects.count()
        try:
            with transaction.atomic():
                getattr(self, action)()
        except RuleError:
            assert AuditLine.objects.count() == lines
        self.main.refresh_from_db()
        self.event.refresh_from_db()
        return AuditLine.objects.count() != lines

    def one(self, rows):
        if rows := list(rows):
            return self.rng.choice(rows)
        raise RuleError("nothing", "There is nothing to act on.")

    def eliminate(self):
        playing = list(self.event.entries.active())
        self.rng.shuffle(playing)
        out = [eliminations.Out(entry.pk, 1_000) for entry in playing[: self.one([1, 1, 1, 2])]]
        eliminations.eliminate(None, self.event, out)

    def restore(self):
        corrections.restore(None, self.one(self.event.entries.filter(status="out")))

    def deal(self):
        playing, left = list(self.event.entries.active()), self.one([0, 20_00])
        if not 1 < len(playing) < 5:
            return
        shares = share_evenly(sum(remaining_prizes(Figures(self.event))) - left, len(playing))
        agreed = {entry.pk: share for entry, share in zip(playing, shares, strict=True)}
        record_agreement(None, self.event, agreed, left, counted=False)

    def settle_short(self):
        ticket_prizes.settle_ticket_prizes(None, self.event, self.one(ticket_prizes.WAYS))

    def change_places(self):
        event_setup.update_event(None, self.event, {"ticket_places": self.one([2, 3, 4])})

    def pay(self):
        one = self.one(one for one in all_winnings(Figures(self.event)) if one.due)
        method, amount = self.one([("cash", None)] * 3 + [("ticket", None), ("card", 9_00)])
        payments.pay(None, one.entry, method, amount=amount)

    def take_back(self):
        everyone = all_winnings(Figures(self.event))
        one = self.one(one for one in everyone if one.overpaid or one.seat_to_return)
        payments.take_back(None, one.entry, self.one(["cash", "ticket"]))

    def gather(self):
        ticket = self.one(Ticket.objects.unspent().exclude(player=self.collector))
        transfers.pass_ticket(None, ticket, self.collector, "Sold")

    def enter(self):
        join(self.main, self.collector, "ticket", rest=self.one(Method.values))

    def void(self):
        voids.void_purchase(None, self.one(self.main.purchases.not_voided()), "Mistake")

    def cancel(self):
        event = self.one([self.main, self.event])
        cancelling.cancel_event(None, event, "Power cut")
        self.check()
        undo_kind(event, "cancel")

    def undo(self):
        lines = AuditLine.objects.filter(undo__isnull=False, undone_at=None)
        lines = lines.filter(tournament__in=[self.main, self.event])
        undo.undo(None, self.one(lines.exclude(kind__in=["register", "start"])[:4]))

    def check(self):
        assert [report_of(event).difference for event in (self.main, self.event)] == [0, 0]
        today = gaming_day(timezone.now(), Venue())
        (books,) = takings_of(None, today - timedelta(1), today).books
        assert books.difference == 0
        assert books.tickets_net == sum(ticket.value for ticket in Ticket.objects.outstanding())
        spent = [n for one in self.main.purchases.not_voided() for n in one.ticket_ids]
        assert sorted(spent) == sorted(one.pk for one in Ticket.objects.filter(status="spent"))
        self.only_winners_have_tickets()

    def only_winners_have_tickets(self):
        event, figures = self.event, Figures(self.event)
        results = results_of(event)
        assert sum(bool(row.ticket) for row in results) <= event.ticket_places
        assert all(row.ticket <= row.prize for row in results)
        for one in all_winnings(figures):
            alone = winnings_of(figures, one.entry)
            assert (alone.ticket_prize, alone.cash_due) == (one.ticket_prize, one.cash_due)
        if not event.prize_ticket_value or event.cancelled:
            return
        won = {row.entry.pk for row in results if row.ticket}
        kept = event.payments.in_force().filter(keeps_ticket=True).values_list("entry", flat=True)
        for ticket in Ticket.objects.outstanding().filter(issued_by__tournament=event):
            winner = ticket.issued_by.entry_id
            if winner not in kept:
                assert (ticket.status == "unspent") == (winner in won)


def test_any_run_keeps_the_books_whole_and_holds_every_ticket_that_is_not_won():
    done = Counter()
    # Runs in which everything was refused would prove nothing.
    needed = {"settle_short", "pay", "take_back", "enter", "void", "undo", "deal", "held"}
    for seed in range(RUNS + 30):
        rng = Random(f"ticket prizes {seed}")
        with transaction.atomic(), confirmed():
            run = TicketNight(rng)
            for _ in range(40):
                missing = needed - done.keys()
                if seed >= RUNS and not missing:
                    return
                action = next_action(rng, ACTIONS, missing)
                if run.attempt(action):
                    done.update([action, *Ticket.objects.values_list("status", flat=True)])
                    run.check()
            transaction.set_rollback(True)
    assert needed <= done.keys()
