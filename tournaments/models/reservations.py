"""Who is coming: reservations, the players' personal links, and newcomers who ask for a place."""

from typing import Any

from django.db import models
from django.utils import timezone

from tournaments.models.entries import Entry
from tournaments.models.flights import Flight
from tournaments.models.players import Player
from tournaments.models.tournament import Tournament
from tournaments.rules.limits import MAX_NAME


class ReservationQuerySet(models.QuerySet["Reservation"]):
    def with_entry(self) -> Any:
        """Adds `entry_id`: the player's latest entry in the flight that is not void, or None."""
        theirs = Entry.objects.filter(
            tournament=models.OuterRef("tournament"),
            player=models.OuterRef("player"),
            flight=models.OuterRef("flight"),
        ).exclude(status=Entry.Status.VOID)
        latest = models.Subquery(theirs.order_by("-number").values("pk")[:1])
        return self.annotate(entry_id=latest)  # type: ignore[no-redef]

    def expected(self) -> Any:
        """Those who have said that they are coming, and have not bought an entry yet."""
        return self.with_entry().filter(withdrawn=False, entry_id=None)


class Reservation(models.Model):
    """A player's answer for one flight. It is not a sale: it is in no pool and has no seat.

    Its status is worked out from the entries and the registration, so that every way of selling an
    entry or closing registration, and every undo of those, changes it without knowing about it.
    """

    class Status(models.TextChoices):
        RESERVED = "reserved", "Reserved"
        WAITING = "waiting", "On the waiting list"
        CHECKED_IN = "checked_in", "Checked in"
        CANCELLED = "cancelled", "Not coming"
        NO_SHOW = "no_show", "No-show"

    tournament = models.ForeignKey(Tournament, models.CASCADE, related_name="reservations")
    flight = models.ForeignKey(Flight, models.CASCADE, related_name="reservations", db_index=False)
    player = models.ForeignKey(Player, models.PROTECT, related_name="reservations")
    # The order of the list. Someone who cancels and comes back gets a new turn, at the end.
    turn = models.PositiveBigIntegerField()
    # The event's last entry number at that moment, which orders the waiting list among alternates.
    after_entry = models.PositiveIntegerField(default=0)
    has_place = models.BooleanField(default=False)
    withdrawn = models.BooleanField(default=False)
    answered_at = models.DateTimeField("last answered on their own link", null=True)

    objects = ReservationQuerySet.as_manager()
    entry_id: int | None  # Added by `with_entry`.

    class Meta:
        ordering = ["turn"]
        constraints = [
            models.UniqueConstraint(name="one_reservation_each", fields=["flight", "player"]),
            models.CheckConstraint(
                name="withdrawn_has_no_place",
                condition=~models.Q(withdrawn=True, has_place=True),
            ),
        ]

    def __str__(self) -> str:
        return f"Reservation {self.pk}"

    @property
    def status(self) -> "Reservation.Status":
        """The row must have been read `with_entry`."""
        if self.entry_id:
            return self.Status.CHECKED_IN
        if self.withdrawn or self.tournament.cancelled:
            return self.Status.CANCELLED
        if not self.has_place:
            return self.Status.WAITING
        if self.tournament.flight_by(self.flight_id).registration_open:
            return self.Status.RESERVED
        return self.Status.NO_SHOW


class PersonalLink(models.Model):
    """A player's own address. The address itself is not stored: see `services/coming/links.py`.

    An ended link keeps its row, with no player, so that a restore can tell that it was ended.
    """

    player = models.OneToOneField(Player, models.PROTECT, null=True, related_name="link")
    salt = models.CharField(max_length=32)
    digest = models.CharField(max_length=64, unique=True)
    created_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return "Personal link"


class PlaceRequestQuerySet(models.QuerySet["PlaceRequest"]):
    def unanswered(self) -> "PlaceRequestQuerySet":
        return self.filter(status=PlaceRequest.Status.ASKED)


class PlaceRequest(models.Model):
    """What a newcomer typed on the event's page. It is deleted when the event is over."""

    class Status(models.TextChoices):
        ASKED = "asked", "Asked"
        ACCEPTED = "accepted", "Accepted"
        DECLINED = "declined", "Declined"

    tournament = models.ForeignKey(Tournament, models.CASCADE, related_name="place_requests")
    flight = models.ForeignKey(Flight, models.CASCADE, related_name="place_requests")
    name = models.CharField(max_length=MAX_NAME)
    email = models.EmailField(blank=True)
    phone = models.CharField(max_length=40, blank=True)
    status = models.CharField(max_length=10, choices=Status, default=Status.ASKED)
    # The record that the desk accepted them as.
    player = models.ForeignKey(Player, models.PROTECT, null=True, related_name="+")
    created_at = models.DateTimeField(default=timezone.now)

    objects = PlaceRequestQuerySet.as_manager()

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return f"Request {self.pk}"
