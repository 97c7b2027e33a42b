from collections.abc import Sequence
from datetime import datetime, timedelta

from django.db import models

from tournaments.models.fields import ChipsField
from tournaments.models.flights import Flight
from tournaments.models.tournament import Tournament
from tournaments.rules.blinds import BlindLevel
from tournaments.rules.clock import Position, advance
from tournaments.rules.games import ANTE_FROM, BETTING, MAX_GAME
from tournaments.rules.limits import MAX_NAME, MAX_REASON


class Level(models.Model):
    tournament = models.ForeignKey(Tournament, models.CASCADE, related_name="levels")
    position = models.PositiveSmallIntegerField()
    small_blind = ChipsField(default=0)
    big_blind = ChipsField(default=0)
    ante = ChipsField(default=0)
    minutes = models.PositiveSmallIntegerField(default=20)
    is_break = models.BooleanField("break", default=False)
    note = models.CharField(max_length=MAX_NAME, blank=True)
    colour_up = ChipsField("colour up", default=0)
    # `BlindLevel` says what these mean.
    game = models.CharField(max_length=MAX_GAME, blank=True, default="")
    betting = models.CharField(max_length=10, choices=BETTING, blank=True, default="")
    ante_from = models.CharField(max_length=10, choices=ANTE_FROM, blank=True, default="")
    bring_in = ChipsField("bring-in", default=0)
    small_bet = ChipsField(default=0)
    big_bet = ChipsField(default=0)
    no_limit_small_blind = ChipsField("no-limit small blind", default=0)
    no_limit_big_blind = ChipsField("no-limit big blind", default=0)
    no_limit_ante = ChipsField("no-limit ante", default=0)

    class Meta:
        ordering = ["position"]
        constraints = [
            models.UniqueConstraint(name="level_position", fields=["tournament", "position"])
        ]

    def __str__(self) -> str:
        if self.big_bet:
            return f"Limits {self.small_bet:,} / {self.big_bet:,}"
        return "Break" if self.is_break else f"{self.small_blind:,} / {self.big_blind:,}"


class SavedStructure(models.Model):
    """Blind levels kept for use in any event."""

    name = models.CharField(max_length=MAX_NAME, unique=True)
    levels = models.JSONField()
    # The game of the event that it was saved from, which its levels were made for.
    game = models.CharField(max_length=MAX_GAME, blank=True, default="")

    class Meta:
        ordering = ["name"]

    def __str__(self) -> str:
        return self.name


class Clock(models.Model):
    """Where the clock stood at `running_since`; the level now is computed from that."""

    flight = models.OneToOneField(Flight, models.CASCADE, related_name="clock")
    # Set for the first flight alone, so that `event.clock` is a one-night event's clock.
    tournament = models.OneToOneField(Tournament, models.CASCADE, null=True, related_name="clock")
    position = models.PositiveSmallIntegerField(default=0)
    remaining_ms = models.PositiveBigIntegerField(default=0)
    running_since = models.DateTimeField(null=True)
    # The latest time at which it was read, so that it holds if the computer's clock is set back.
    seen_at = models.DateTimeField(null=True)
    hand_for_hand = models.BooleanField(default=False)
    paused_before_hands = models.BooleanField(default=False)
    # Never reset: eliminations recorded under one number were in the same hand.
    hand_number = models.PositiveIntegerField(default=0)
    # How often the floor has stepped to the next game of a mix.
    game_turn = models.PositiveIntegerField(default=0)
    message = models.CharField(max_length=MAX_REASON, blank=True)
    # Players left at the last redraw, so that each set redraw is proposed once.
    redrawn_with = models.PositiveIntegerField(null=True)

    def __str__(self) -> str:
        return f"Clock of {self.flight.tournament}"

    def position_at(self, levels: Sequence[BlindLevel], now: datetime) -> Position:
        now = max(now, self.seen_at or now)
        ms = (now - (self.running_since or now)) // timedelta(milliseconds=1)
        stood = Position(self.position, self.remaining_ms)
        return advance(levels, stood, ms, breaks_only=self.hand_for_hand)

    def stand_at(self, position: Position, running_since: datetime | None) -> None:
        self.position, self.remaining_ms = position.row, position.ms_left
        self.running_since = running_since
        self.seen_at = running_since or self.seen_at


class Table(models.Model):
    """The floor's settings for a table. A table with no row is in play if it has players."""

    tournament = models.ForeignKey(Tournament, models.CASCADE, related_name="tables")
    flight = models.ForeignKey(Flight, models.CASCADE, related_name="tables", db_index=False)
    number = models.PositiveIntegerField()
    closed_seats = models.JSONField(default=list)
    held = models.BooleanField("kept open for late entries", default=False)

    class Meta:
        ordering = ["number"]
        constraints = [models.UniqueConstraint(name="table_number", fields=["flight", "number"])]

    def __str__(self) -> str:
        return f"Table {self.number}"


class VenueTable(models.Model):
    """A table of the room. With none of these, each event numbers its own from 1."""

    number = models.PositiveIntegerField(unique=True)

    class Meta:
        ordering = ["number"]

    def __str__(self) -> str:
        return f"Table {self.number}"


class Screen(models.Model):
    """A TV with an address of its own. With no event, it shows the lobby."""

    number = models.PositiveIntegerField(unique=True)
    name = models.CharField(max_length=MAX_NAME, blank=True)
    # A digest of the secret in the paired browser's cookie.
    device = models.CharField(max_length=64, blank=True)
    tournament = models.ForeignKey(Tournament, models.SET_NULL, null=True, related_name="+")
    flight = models.ForeignKey(Flight, models.SET_NULL, null=True, related_name="+")
    rotates = models.BooleanField(default=False)

    class Meta:
        ordering = ["number"]

    def __str__(self) -> str:
        return f"TV {self.number}"

    @property
    def path(self) -> str:
        return f"/tv/{self.number}/"

    @property
    def showing(self) -> str:
        """The `url_key` of the event or flight that the TV shows, or "" for the lobby."""
        flight = f"-{self.flight_id}" if self.flight_id else ""
        return f"{self.tournament_id}{flight}" if self.tournament_id else ""
