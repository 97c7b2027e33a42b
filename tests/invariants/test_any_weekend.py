"""Random runs over a satellite, a two-flight event and a season, with corrections after payment.

After each action, what must stay true is worked out again here from the rows and the results.
"""

from collections import Counter
from decimal import Decimal
from random import Random

import pytest
from django.db import transaction
from django.utils import timezone

from tests.core.test_any_festival import Festival
from tests.factories import knock_out
from tests.random_runs import RUNS
from tests.seasons.leagues import import_sheet, play_night
from tournaments.models import AuditLine, Entry, Exclusion, Night, Purchase, Ticket, Tournament
from tournaments.services.cash import payments
from tournaments.services.cash.winnings import all_winnings
from tournaments.services.core.change import confirmed
from tournaments.services.entries import registration_window
from tournaments.services.events import cancelling, event_setup, lifecycle
from tournaments.services.floor import seating, seating_room
from tournaments.services.payouts.figures import Figures
from tournaments.services.payouts.season_fund import fund_of
from tournaments.services.play import corrections, eliminations
from tournaments.services.play.results import results_of
from tournaments.services.players import exclusions, profiles
from tournaments.services.seasons import finals, replacements

pytestmark = pytest.mark.django_db

ACTIONS = {
    "move_on": 7,
    "register": 3,
    "sell": 1,
    "void": 1,
    "forfeit": 1,
    "restore": 1,
    "bag": 1,
    "ticket": 1,
    "undo": 3,
    "undo_earlier": 2,
    "pay_out": 5,
    "play_on": 6,
    "correct": 3,
    "reopen": 1,
    "exclude": 3,
    "lift": 0.5,
    "redraw": 1,
    "set_up_final": 1,
    "call_off": 1,
    "change_money": 2,
    "import_night": 2,
}
# Plays on to the start of the second flight, which has an excluded player in it.
OPENING = ["move_on"] * 5 + ["reopen", "change_money", "correct"]


class Weekend(Festival):
    def __init__(self, rng):
        super().__init__({}, rng)
        event_setup.update_event(None, self.satellite, {"season": self.season})
        for entry in self.satellite.entries.active()[1:]:
            payments.pay(None, entry, "ticket")
        for player, letter in zip(self.players, "ABCDEFGH", strict=True):
            profiles.update_player(None, player, name=f"{letter}na Example")
        names = [player.name for player in self.players[:4]]
        play_night(self.season, names, season_fund=10, seats_per_table=6)
        self.set_up_final()
        final = finals.final_of(self.season)
        lifecycle.start(None, final)
        registration_window.close_registration(None, final)
        winner, *others = final.entries.active()
        knock_out(final, *others)
        payments.pay(None, winner)
        tomorrow = self.main.flight_list[1].participants
        exclusions.exclude(None, self.one(tomorrow).player, "house")

    def side_event(self):
        return self.one(Tournament.objects.exclude(pk=self.main.pk))

    def pay_out(self):
        one = self.one(
            one
            for event in Tournament.objects.all()
            for one in all_winnings(Figures(event))
            if one.due or one.overpaid
        )
        settle = payments.take_back if one.overpaid else payments.pay
        settle(None, one.entry, self.one(["cash", "ticket", "ticket"]))

    def play_on(self):
        event = self.one(
            Tournament.objects.filter(status__in=["open", "running"]).exclude(pk=self.main.pk)
        )
        if not event.started_at:
            lifecycle.start(None, event)
        elif event.registration_open:
            registration_window.close_registration(None, event)
        else:
            knock_out(event, self.one(event.entries.active()))

    def correct(self):
        """Somebody else turns out to have gone out."""
        event = self.one([self.satellite, self.side_event()])
        wrong, right = (
            self.one(event.entries.filter(status="out")),
            self.one(event.entries.active()),
        )
        corrections.restore(None, wrong)
        if self.rng.random() < 0.7:
            eliminations.eliminate(None, event, [eliminations.Out(right.pk)])

    def reopen(self):
        registration_window.reopen_registration(None, self.side_event(), "A late player")

    def exclude(self):
        if exclusions.in_force().count() < 2:
            exclusions.exclude(None, self.one(self.players), "house")

    def lift(self):
        exclusions.lift(None, self.one(exclusions.in_force()), "Served")

    def redraw(self):
        seating.redraw(None, self.main, flight=self.main.current_flight)

    def set_up_final(self):
        # A final waits for every night that scores, which would leave few runs with one.
        event_setup.update_event(None, self.main, {"points_multiplier": Decimal(0)})
        final = finals.create_final(None, self.season, finals.FinalTerms(2, 1_000))
        stand_in = replacements.next_in_rank(final)[0].player
        replacements.replace_finalist(None, final.entries.last(), stand_in)

    def call_off(self):
        cancelling.cancel_event(None, self.side_event(), "Snow")

    def change_money(self):
        if (final := finals.final_of(self.season)) and self.rng.random() < 0.7:
            event_setup.update_event(None, final, {"from_fund": self.one([0, 10_00, 40_00])})
        else:
            value = self.one([90_00, 100_00, 110_00])
            event_setup.update_event(None, self.satellite, {"seat_value": value})

    def import_night(self):
        night = self.one(self.season.nights.all())
        day = timezone.localdate(night.played_at)
        rows = [f"{day},{one.player},{one.place}" for one in night.results.all()]
        outcome = import_sheet(self.season, "\n".join(["Date,Player,Place", *rows]))
        assert not outcome.imported
        self.seen.add("left out")

    def what_the_excluded_have(self):
        barred = list(Exclusion.objects.filter(lifted_at=None).values_list("player", flat=True))
        theirs = Entry.objects.filter(player__in=barred)
        seats = theirs.exclude(table=None).values_list("player", "playing_in")
        bought = Purchase.objects.not_voided().filter(entry__in=theirs)
        cancelled = Tournament.objects.filter(cancelled=True).values_list("pk", flat=True)
        return set(barred), set(seats), set(bought), set(cancelled)

    def the_excluded_gained_nothing(self, before):
        barred, seats, bought, cancelled = before
        _, seats_now, bought_now, _ = self.what_the_excluded_have()
        for player, flight in seats_now - seats:
            assert player not in barred or Tournament.objects.get(flights=flight).is_over
        for purchase in bought_now - bought:
            assert purchase.entry.player_id not in barred or purchase.tournament_id in cancelled
        unseated = Entry.objects.active().filter(table=None, playing_in__started_at__isnull=False)
        assert not unseated.filter(tournament__status="finished").exists()
        self.seen |= {"unseated"} if unseated.exists() else set()

    def the_fund_pays_once(self):
        """A final here has no buy-in, so all that it pays comes from the fund.

        After a correction two players can each have been paid, of whom one owes it back.
        """
        assert fund_of(self.season).balance >= 0
        for final in self.season.events.filter(buy_in=0):
            paid = Counter()
            for payment in final.payments.winnings():
                paid[payment.entry.player_id] += payment.paid_out
            assert max(paid.values(), default=0) <= (0 if final.cancelled else final.from_fund)
            self.seen |= {"final paid"} if +paid else set()

    def tickets_are_won(self):
        event, paid, in_tickets = self.satellite, Counter(), Counter()
        for payment in event.payments.winnings():
            paid[payment.entry.player_id] += payment.paid_out
            in_tickets[payment.entry.player_id] += payment.paid_out * (payment.method == "ticket")
        issued = list(Ticket.objects.exclude(status="withdrawn"))
        won = Counter({row.entry.player_id: row.prize for row in results_of(event)})
        for winner in paid:
            theirs = [one for one in issued if one.issued_by.entry.player_id == winner]
            assert sum(one.value for one in theirs) == in_tickets[winner]
            held = sum(one.value for one in theirs if one.status == "held")
            if any(one.status == "unspent" for one in theirs) and not event.registration_open:
                assert min(paid[winner], in_tickets[winner]) - held <= won[winner]
            assert not held or paid[winner] > won[winner]
            self.seen |= {"held"} if held else set()

    def the_season_and_the_room_are_whole(self):
        assert self.season.events.filter(is_season_final=True, cancelled=False).count() <= 1
        over = self.season.events.filter(status="finished", cancelled=False)
        assert Counter(night.tournament for night in self.season.nights.all()) == Counter(over)
        for night in Night.objects.select_related("tournament"):
            assert night.final_table == {4: 4, 6: 7, 9: 9}[night.tournament.seats_per_table]
        live = Entry.objects.filter(tournament__status__in=["open", "running"]).exclude(table=None)
        tables = set(live.values_list("table", "playing_in"))
        assert len(tables) == len(dict(tables))


def test_any_run_of_a_weekend_keeps_what_must_stay_true(monkeypatch):
    # Runs that never reach these states would prove nothing.
    needed = {"held", "unseated", "final paid", "left out", "correct", "reopen", "change_money"}
    seen = set()
    for seed in range(RUNS + 20):
        if seed >= RUNS and needed <= seen:
            return
        rng = Random(f"weekend {seed}")
        monkeypatch.setattr(seating_room, "rng", rng)
        with transaction.atomic(), confirmed():
            run = Weekend(rng)
            run.seen = seen
            for action in OPENING + rng.choices(list(ACTIONS), list(ACTIONS.values()), k=50):
                before = run.what_the_excluded_have()
                if run.attempt(action):
                    print(seed, action, AuditLine.objects.first().summary)  # Shown on a failure.
                    seen.add(action)
                    run.the_excluded_gained_nothing(before)
                    run.the_fund_pays_once()
                    run.tickets_are_won()
                    run.the_season_and_the_room_are_whole()
                    if action in {"correct", "reopen", "change_money", "call_off"}:
                        run.money_balances()
            run.money_balances()
            transaction.set_rollback(True)
    pytest.fail(f"Never reached: {needed - seen}")
