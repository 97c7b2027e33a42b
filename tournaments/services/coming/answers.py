"""What a player is invited to, and the answers that they give on their own link."""

from dataclasses import dataclass
from datetime import timedelta

from django.db.models import F, Q, QuerySet
from django.utils import timezone

from tournaments.models import Entry, Flight, Player, Reservation, Tournament
from tournaments.models.prepared import prepared
from tournaments.rules.errors import RuleError
from tournaments.services.coming import reservations
from tournaments.services.core import conversation
from tournaments.services.core.change import lock
from tournaments.services.entries.registration import entry_refusal
from tournaments.services.entries.registration_window import close_registration_if_due
from tournaments.services.entries.waiting_list import line_for
from tournaments.services.players.exclusions import exclusions_of

MOST_INVITATIONS = 20
# A night that is this late, and that the player is not in, is no longer offered.
OVERDUE = timedelta(days=1)
_NOT_OVER = [Tournament.Status.OPEN, Tournament.Status.RUNNING]
_LIVE = [Entry.Status.ACTIVE, Entry.Status.WAITING, Entry.Status.BAGGED]


@dataclass(frozen=True)
class Invitation:
    flight: Flight
    reservation: Reservation | None
    entry: Entry | None  # the one that they are playing, or waiting to play
    may_answer: bool
    stack: int | None = None  # their own starting stack, where stacks differ

    @property
    def event(self) -> Tournament:
        return self.flight.tournament

    @property
    def turn(self) -> int | None:
        """Their number in the line for a place, if they are in it."""
        if self.event.capacity is None:
            return None
        for number, one in enumerate(line_for(self.flight).waiting, 1):
            if self.reservation and one.reservation_id == self.reservation.pk:
                return number
            if self.entry and one.entry_id == self.entry.pk:
                return number
        return None


def invitations_for(player: Player) -> list[Invitation]:
    """Soonest first: the published nights to come, and any other that they are listed for."""
    since = timezone.now() - OVERDUE
    not_over = Q(status__in=_NOT_OVER)
    theirs = Q(pk__in=player.reservations.values("tournament"))
    playing = Q(pk__in=player.entries.filter(status__in=_LIVE).values("tournament"))
    ahead = Q(starts_at=None) | Q(starts_at__gte=since)
    ahead |= Q(pk__in=Flight.objects.filter(starts_at__gte=since).values("tournament"))
    known_to_them = theirs | Q(published_at__isnull=False)
    called_off = Q(cancelled=True, starts_at__gte=since) & known_to_them
    found = Tournament.objects.filter((not_over & (playing | (ahead & known_to_them))) | called_off)
    soonest = found.order_by(F("starts_at").asc(nulls_last=True), "pk").prefetch_related("flights")
    events = [close_registration_if_due(event) for event in soonest[:MOST_INVITATIONS]]
    by_flight = {row.flight_id: row for row in _open_answers_of(player)}
    every_entry = _open_entries_of(player)
    invitations = []
    for event in events:
        here = [entry for entry in every_entry if entry.tournament_id == event.pk]
        for flight in event.flight_list:
            if invitation := _invitation(flight, player, by_flight.get(flight.pk), here):
                invitations.append(invitation)
    return invitations


@prepared
def _open_answers_of(player_id: int) -> QuerySet[Reservation]:
    is_open = Q(tournament__status__in=_NOT_OVER) | Q(tournament__cancelled=True)
    return Reservation.objects.with_entry().filter(is_open, player=player_id)


@prepared
def _open_entries_of(player_id: int) -> QuerySet[Entry]:
    entries = Entry.objects.filter(player=player_id, tournament__status__in=_NOT_OVER)
    return entries.exclude(status=Entry.Status.VOID).select_related("elimination")


def _invitation(
    flight: Flight, player: Player, row: Reservation | None, entries: list[Entry]
) -> Invitation | None:
    event = flight.tournament
    if row:
        row.tournament = event
    here = [entry for entry in entries if entry.playing_in_id == flight.pk]
    if here:
        return Invitation(flight, row, here[-1], False) if here[-1].status in _LIVE else None
    # Somebody who is excluded is invited to nothing, and their page does not say why.
    if exclusions_of([player.pk], flight):
        return None
    if event.cancelled:
        # One notice is enough for an event with several flights.
        is_told = row or (flight == event.flight_list[0] and _is_invited(flight, row))
        return Invitation(flight, row, None, False) if is_told else None
    if not _is_invited(flight, row) or entry_refusal(flight, player, entries):
        return None
    return Invitation(flight, row, None, True)


def _is_invited(flight: Flight, row: Reservation | None) -> bool:
    """Anybody with a link may answer for a published night. A season's final is by rank."""
    event = flight.tournament
    return bool(row or (event.published_at and not event.is_season_final))


def answer(player: Player, flight: Flight, *, is_coming: bool) -> None:
    """Stores "I'm in" or "I can't". Giving the same answer again changes nothing.

    This is no `changing`. An answer writes no history line, which would push the desk's own Undo
    off its screen, and it leaves the event's revision alone, so no TV or phone has to reload.
    """
    event = close_registration_if_due(flight.tournament)
    # What the services say is for the desk, and can name other players. It is dropped here.
    with conversation.listening(), conversation.one_step():
        lock(event)
        flight = event.flight_by(flight.pk)
        row = flight.reservations.filter(player=player).first()
        if event.is_over or not flight.takes_entries or not _is_invited(flight, row):
            raise RuleError("registration_closed", "That night takes no answers.")
        if not Player.objects.known().filter(pk=player.pk).exists():
            raise RuleError("player_gone", "That player's record was merged or erased.")
        reservations.refuse_unless_may_come(flight, [player])
        if is_coming and row and not row.withdrawn:
            flight.reservations.filter(pk=row.pk).update(answered_at=timezone.now())
            reservations.note_change(event)
            return
        values = {"withdrawn": not is_coming, "answered_at": timezone.now()}
        reservations.join_line(flight, [player.pk], **values)
        if is_coming:
            reservations.move_up(flight, quietly=True)
        elif row and row.has_place:
            reservations.fill_places(event)
