"""The frame around every write to an event: role, transaction, lock, audit line and status."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager
from copy import copy
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from django.db import transaction
from django.db.models import F, QuerySet
from django.utils import timezone

from tournaments.models import Agreement, AuditLine, Entry, Flight, Tournament
from tournaments.models.prepared import prepared
from tournaments.rules.errors import RuleError, invalid
from tournaments.services.core import conversation, history
from tournaments.services.core.actions import Action
from tournaments.services.core.conversation import confirmed
from tournaments.services.core.roles import Actor, Duty, require
from tournaments.services.core.row_locks import lock_seasons, locked
from tournaments.services.core.shown import refuse_unless_as_shown

__all__ = ["Actor", "Change", "Duty", "changing", "confirmed"]

# Called when a change has been committed, with whether it finished the event.
after_commit: list[Callable[[bool], None]] = []
# Called at the end of a change that is not cash only, with the event after and before it.
before_commit: list[Callable[[Tournament, Tournament], None]] = []
# Rules that must hold whatever the action. Each is a `with` block round every change and undo: it
# notes the state before, and on the way out refuses or repairs what the change made worse.
invariants: list[Callable[["Change"], AbstractContextManager[None]]] = []


@dataclass
class Change:
    actor: Actor
    tournament: Tournament
    flight_id: int | None = None
    cash_only: bool = False
    keeps_winnings: bool = False  # copied from the change's `Action`

    @property
    def flight(self) -> Flight:
        """The flight that the change is about. Ask again after calling another service."""
        if self.flight_id is None:
            self.flight_id = only_flight(self.tournament.current_flights).pk
        return self.tournament.flight_by(self.flight_id)

    def follow(self, entry: Entry) -> Flight:
        """Makes this entry's flight the change's flight. Read the entry under the lock."""
        self.flight_id = entry.playing_in_id
        return self.flight

    def of(self, flight: Flight) -> "Change":
        return replace(self, flight_id=flight.pk)

    def set_flight(self, **values: Any) -> None:
        """Stores fields of the change's flight at once, and updates the event to match."""
        flight = self.flight
        Flight.objects.filter(pk=flight.pk).update(**values)
        for name, value in values.items():
            setattr(flight, name, value)
        self.sum_up_flights()

    def sum_up_flights(self) -> None:
        """The event starts with its first flight, and takes entries until the last one closes."""
        flights = self.tournament.flight_list
        summary = {
            "registration": next(
                (f for f in flights if f.registration_open), flights[0]
            ).registration,
            "started_at": min((f.started_at for f in flights if f.started_at), default=None),
            "seats_drawn": any(flight.seats_drawn for flight in flights),
        }
        if any(getattr(self.tournament, name) != value for name, value in summary.items()):
            self.set(**summary)

    def set(self, **values: Any) -> None:
        """Store fields of the event at once, so that a service called next sees them."""
        Tournament.objects.filter(pk=self.tournament.pk).update(**values)
        for name, value in values.items():
            setattr(self.tournament, name, value)

    def log(
        self,
        kind: Action,
        summary: str,
        *,
        reason: str = "",
        undo: dict[str, Any] | None = None,
    ) -> AuditLine:
        """Writes a history line. With `undo`, its Undo button hands that data to the undoer."""
        flight = self.flight if kind.of_flight else None
        if flight and self.tournament.has_flights:
            summary = f"{flight}: {summary}"
        return history.record(
            self.actor, self.tournament, kind, summary, reason=reason, undo=undo, flight=flight
        )

    def ask(self, *sentences: str) -> None:
        """Unless these have been confirmed, the change rolls back and the user is asked."""
        conversation.ask(*sentences)

    def tell(self, *sentences: str) -> None:
        """Adds messages that the console, admin and API show once the change is stored."""
        conversation.tell(*sentences)

    def warn(self, *sentences: str) -> None:
        """Adds warnings: advice, or something that the user still has to put right."""
        conversation.warn(*sentences)

    def play_changed(self) -> None:
        """Who is in, their chips or the prizes have changed, so proposed deals are stale."""
        self.set(play_revision=self.tournament.play_revision + 1)

    def setup_changed(self, seen: int | None = None) -> None:
        """Counts a change of setup. Refuses if `seen`, the form's revision, is out of date."""
        if seen is not None and seen != self.tournament.setup_revision:
            raise RuleError(
                "stale",
                "Someone changed this event after you opened the page, so nothing was saved. "
                "Reload the page to see their change, then make yours again.",
            )
        self.set(setup_revision=self.tournament.setup_revision + 1)


@contextmanager
def changing(
    actor: Actor,
    tournament: Tournament,
    duty: Action | Duty,
    *,
    flight: Flight | None = None,
    even_if_closed: bool = False,
    even_if_cancelled: bool = False,
    cash_only: bool = False,
) -> Iterator[Change]:
    """Opens a change for an actor who may do the action, or who has the duty.

    `tournament` is reloaded under the lock, and `flight` is brought up to date afterwards. Inside
    the change, use `change.flight`, and reload any other row before trusting it.
    """
    if isinstance(duty, Action):
        duty.check(actor)
        even_if_cancelled, cash_only = duty.if_cancelled, duty.cash_only
        even_if_closed |= duty.if_closed
    else:
        require(actor, duty)
    try:
        with conversation.one_step():
            lock(tournament)
            refuse_if_closed_or_cancelled(tournament, even_if_closed, even_if_cancelled)
            if tournament.season_id:
                lock_seasons()  # A season's nights share a fund and standings.
            refuse_unless_as_shown(actor)
            flight_id = tournament.flight_by(flight.pk).pk if flight else None
            keeps_winnings = isinstance(duty, Action) and duty.keeps_winnings
            change = Change(actor, tournament, flight_id, cash_only, keeps_winnings)
            was = copy(tournament)
            with ExitStack() as checks:
                for invariant in invariants:
                    checks.enter_context(invariant(change))
                yield change
                _settle_flights(change, of_one=isinstance(duty, Action) and duty.of_flight)
                _settle_status(change)
            has_ended = tournament.is_over and not was.is_over
            if has_ended or not keeps_winnings:
                conversation.winnings_may_fall(tournament)
            if not cash_only:
                for step in before_commit:
                    step(tournament, was)
            Tournament.objects.filter(pk=tournament.pk).update(revision=F("revision") + 1)
            tournament.revision += 1
            for listener in after_commit:
                transaction.on_commit(partial(listener, has_ended))
    except RuleError:
        # The page that shows the refusal must not show the half-made change.
        tournament.refresh_from_db()
        raise
    if flight:
        flight.become(tournament.flight_by(flight.pk))


def refuse_if_closed_or_cancelled(
    tournament: Tournament, even_if_closed: bool, even_if_cancelled: bool
) -> None:
    if tournament.status == Tournament.Status.CLOSED and not even_if_closed:
        raise RuleError(
            "books_closed",
            "The books of this event are closed. A director can reopen them with a reason.",
        )
    if tournament.cancelled and not (even_if_cancelled or even_if_closed):
        raise RuleError("cancelled", "This event was cancelled. Undo that in its history to go on.")


def only_flight(flights: list[Flight]) -> Flight:
    """The flight to use when the caller named none. Refuses to guess among several."""
    if len(flights) > 1:
        raise invalid("flight", f"Say which flight: {' or '.join(map(str, flights))}.")
    return flights[0]


def lock(tournament: Tournament) -> None:
    """Locks and reloads the event, so desks take turns. On SQLite the transaction is the lock."""
    if not (found := _locked_event(tournament)):
        raise Tournament.DoesNotExist("The event has been deleted.")
    tournament.become(found[0])


@prepared
def _locked_event(event_id: int) -> QuerySet[Tournament]:
    return locked(Tournament.objects.filter(pk=event_id))


def _settle_flights(change: Change, *, of_one: bool) -> None:
    """Marks a flight as ended while everyone left in it has a bag, and as not ended otherwise."""
    if change.tournament.cancelled:
        return
    for flight in change.tournament.flight_list:
        if of_one and flight.ended_at and flight.bagging and flight.pk != change.flight_id:
            continue  # Play in another flight brings nobody back to this one.
        if (flight.bagging or flight.ended_at) and not flight.is_carried_on:
            ended = flight.bagging and not flight.participants.active().exists()
            if ended != bool(flight.ended_at):
                change.of(flight).set_flight(ended_at=timezone.now() if ended else None)


def _settle_status(change: Change) -> None:
    tournament = change.tournament
    if tournament.status == Tournament.Status.CLOSED:
        return
    if tournament.cancelled:
        status = Tournament.Status.FINISHED
    elif tournament.started_at is None:
        status = Tournament.Status.OPEN
    elif _play_is_over(tournament):
        status = Tournament.Status.FINISHED
    else:
        status = Tournament.Status.RUNNING
    if status != tournament.status:
        finished = status == Tournament.Status.FINISHED
        change.set(status=status, finished_at=timezone.now() if finished else None)


def _play_is_over(tournament: Tournament) -> bool:
    if tournament.registration_open or tournament.flights_unmerged:
        return False
    if ended_by_deal(tournament):
        return True
    # In mid-hand another table may yet lose a player, who would share a satellite's last seat.
    survivors = survivors_of(tournament)
    if survivors != 1 and tournament.hands.half_recorded().exists():
        survivors = 1
    if not survivors:
        return True
    tables = _tables_of_those_left(tournament, slice(survivors + 1))
    # An excluded player is left without a seat, and must not win by being the last one in.
    return 0 < len(tables) <= survivors and None not in tables


@prepared
def _tables_of_those_left(event_id: int, first: slice) -> QuerySet[Entry, Any]:
    left = Entry.objects.active().filter(tournament=event_id).order_by()
    return left.values_list("table", flat=True)[first]


def deal_in_force(tournament: Tournament) -> Agreement | None:
    return next(iter(_deals_latest_first(tournament)), None)


def ended_by_deal(tournament: Tournament) -> bool:
    deal = deal_in_force(tournament)
    return bool(deal and deal.ends_play)


@prepared
def _deals_latest_first(event_id: int) -> QuerySet[Agreement]:
    return Agreement.objects.in_force().filter(tournament=event_id).reverse()


def survivors_of(tournament: Tournament) -> int:
    """How many are left when play ends: the winner, or one for each seat of a satellite.

    It is 0 once a milestone satellite's seats are all won. Play then ends, however many are left.
    """
    if not tournament.is_satellite or tournament.agreements.in_force().exists():
        return 1
    seats = max(tournament.payout_versions.latest("number").seats, 1)
    if tournament.milestone_chips:
        seats -= tournament.entries.filter(status=Entry.Status.QUALIFIED).count()
    return max(seats, 0)
