"""Bringing the bags together, and drawing the next day's seats."""

from typing import Any

from django.db.models import Count, OuterRef, QuerySet, Subquery, Sum
from django.utils import timezone

from tournaments.models import Bag, Entry, Flight, Payment, Tournament
from tournaments.rules.errors import RuleError
from tournaments.rules.names import counted
from tournaments.rules.seating import Room
from tournaments.services.core.actions import Action
from tournaments.services.core.change import Actor, Change, Duty, changing
from tournaments.services.entries.registration_window import catch_up
from tournaments.services.floor import seating_room
from tournaments.services.payouts import prize_table
from tournaments.services.payouts.figures import Figures

NEXT_DAY = Action("next_day", Duty.FLOOR, undo_duty=Duty.DIRECT, of_flight=True)


def day_to_draw(event: Tournament) -> Flight | None:
    return next((flight for flight in event.flight_list if flight.awaits_draw), None)


def draw_refusal(event: Tournament) -> RuleError | None:
    """Why the next day cannot be drawn now."""
    day = day_to_draw(event)
    if day is None or event.is_over:
        drawn = f"Day {event.current_day} is already drawn, and nobody has bagged since."
        return RuleError("no_next_day", drawn if event.current_day > 1 else "Nobody has bagged.")
    before = [flight for flight in event.flight_list if flight.day == day.day - 1]
    for flight in (one for one in before if not one.ended_at):
        if flight.participants.exclude(status=Entry.Status.VOID).exists():
            return RuleError("flight_in_play", f"{flight} has not bagged yet.")
        if flight.registration_open:
            return RuleError(
                "flight_in_play",
                f"{flight} is still to be played. To go on without it, close its registration.",
            )
    if not any(flight.ended_at for flight in before):
        return RuleError("no_next_day", "Nobody has bagged.")
    if event.entries.waiting().exists():
        return RuleError("alternates_waiting", "Refund the alternates before the draw.")
    return None


def draw_next_day(actor: Actor, tournament: Tournament, *, day: int | None = None) -> Flight:
    """Draws the next day. Each player's best bag plays on, and their other bags leave play.

    `day` is the one that the screen offered.
    """
    with changing(actor, tournament, NEXT_DAY) as change:
        catch_up(change)
        if refusal := draw_refusal(tournament):
            raise refusal
        flight = day_to_draw(tournament)
        assert flight
        if day not in {None, flight.day}:
            raise RuleError("stale", f"Day {day} has already been drawn.")
        change.flight_id = flight.pk
        figures = Figures(tournament)
        for before in tournament.flight_list:
            if before.day == flight.day - 1:
                change.ask(*bag_miscount(figures, before))
        best, others = _best_and_others(_bags_before(flight))
        Entry.objects.filter(pk__in=others).update(status=Entry.Status.SURRENDERED)
        Entry.objects.filter(pk__in=best).update(status=Entry.Status.ACTIVE, playing_in=flight)
        change.set_flight(drawn_at=timezone.now(), seats_drawn=True)
        _note_brought(change)
        _seat(flight)
        change.play_changed()
        summary = f"Drew seats for {counted(len(best), 'player')}"
        if others:
            summary += f", and {counted(len(others), 'bag')} left play"
        change.log(NEXT_DAY, summary, undo={})
        return flight


def chips_bagged(flight: Flight) -> int:
    return int(flight.bags.aggregate(sum=Sum("chips", default=0))["sum"])


def bag_miscount(figures: Figures, flight: Flight) -> list[str]:
    """Says if the bags miss the chips in play. Colour-ups drift, so that is never refused."""
    bagged, chips = chips_bagged(flight), figures.chips_of(flight)
    if bagged == chips or (bagged < chips and not flight.ended_at):
        return []
    return [
        f"The bags hold {figures.count(bagged)} chips: {figures.count(abs(bagged - chips))} "
        f"{'more' if bagged > chips else 'fewer'} than the {figures.count(chips)} in {flight}."
    ]


def _bags_before(day: Flight) -> QuerySet[Bag]:
    before = [flight for flight in day.tournament.flight_list if flight.day == day.day - 1]
    return Bag.objects.filter(flight__in=before)


def _best_and_others(bags: QuerySet[Bag]) -> tuple[list[int], list[int]]:
    """The entry ids of each player's best bag, and of the rest. In a tie, the earlier is best."""
    best: dict[int, int] = {}
    rows = bags.values_list("entry", "entry__player")
    others = [entry for entry, player in rows if best.setdefault(player, entry) != entry]
    return list(best.values()), others


def _note_brought(change: Change) -> None:
    bags = _bags_before(change.flight).filter(entry__playing_in=change.flight)
    change.set_flight(**bags.aggregate(players_brought=Count("*"), chips_brought=Sum("chips")))


def _seat(day: Flight) -> None:
    floor, players = (
        seating_room.read_floor(day, to_seat=True),
        seating_room.to_be_seated(day).count(),
    )
    room = floor.room
    if seating_room.plays_to_a_winner(day) and players <= seating_room.final_table_size(
        day.tournament
    ):
        room = Room(max(room.seats_per_table, players), floor.closed, room.tables)
    seating_room.draw_all(day, room, room.tables_for(players, keep=floor.held), {})


def stack_from_bags(bags: QuerySet[Bag]) -> None:
    """Each bag's chips become its entry's stack."""
    chips = bags.filter(entry=OuterRef("pk")).values("chips")[:1]
    Entry.objects.filter(pk__in=bags.values("entry")).update(chips=Subquery(chips))


def choose_again(change: Change, corrected: QuerySet[Bag]) -> None:
    """After the draw, a correction can make another bag the best. It then takes over the seat."""
    day = change.flight
    theirs = _bags_before(day).filter(entry__player__in=corrected.values("entry__player"))
    best, _ = _best_and_others(theirs)
    for entry in Entry.objects.filter(pk__in=best).exclude(playing_in=day):
        old = theirs.get(entry__player=entry.player_id, entry__playing_in=day)
        seat = (old.entry.table, old.entry.seat, old.entry.pinned)
        has_envelope = old.entry.has_envelope
        seating_room.write_seats({old.entry_id: None})
        Entry.objects.filter(pk=old.entry_id).update(
            status=Entry.Status.SURRENDERED, playing_in=old.flight_id, has_envelope=False
        )
        Entry.objects.filter(pk=entry.pk).update(
            status=Entry.Status.ACTIVE, playing_in=day, has_envelope=has_envelope
        )
        seating_room.write_seats({entry.pk: seat})  # type: ignore[dict-item]
    _note_brought(change)


def has_begun(day: Flight) -> bool:
    sold = day.tournament.purchases.not_voided().filter(flight=day).exclude(entry__flight=day)
    played = day.hands.filter(eliminations__isnull=False).exists() or sold.exists()
    return bool(day.started_at or played)


@NEXT_DAY.undone_by
def _undo(change: Change, data: dict[str, Any]) -> None:
    event, day = change.tournament, change.flight
    if has_begun(day):
        raise RuleError("day_started", f"{day} has started, so its draw stands.")
    prize_table.refuse_after_deal(event)
    if day.entries.exclude(status=Entry.Status.VOID).exists():
        raise RuleError("has_sales", f"{day} has taken late entries. Void those first.")
    paid = event.payments.in_force().filter(kind=Payment.Kind.PRIZE)
    if day.day == 2 and event.flight_list[0].qualifies and paid.exists():
        raise RuleError("already_paid", "Prizes have been paid since the draw. Undo that first.")
    bags = _bags_before(day)
    own = bags.filter(entry=OuterRef("pk")).values("flight")[:1]
    Entry.objects.filter(pk__in=bags.values("entry")).update(
        status=Entry.Status.BAGGED, playing_in=Subquery(own), table=None, seat=None, pinned=False
    )
    stack_from_bags(bags)
    change.set_flight(drawn_at=None, seats_drawn=False, players_brought=0, chips_brought=0)
    change.play_changed()
