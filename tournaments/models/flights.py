"""A sitting of an event. A one-night event has a single flight, with no name."""

import re
from datetime import datetime
from typing import TYPE_CHECKING

from django.db import models
from django.urls import reverse

from tournaments.models.fields import ChipsField, PercentField
from tournaments.models.tournament import Tournament, new_public_key
from tournaments.rules.limits import MAX_NAME
from tournaments.rules.words import tr

if TYPE_CHECKING:
    from tournaments.models.entries import EntryQuerySet

Registration = Tournament.Registration


class Flight(models.Model):
    """One sitting of an event, with its own clock, tables, registration and order of play.

    Day 1 may have several flights. Each later day is one flight, drawn from the bags before it.
    """

    tournament = models.ForeignKey(Tournament, models.CASCADE, related_name="flights")
    day = models.PositiveSmallIntegerField(default=1)
    name = models.CharField(max_length=MAX_NAME, blank=True)
    starts_at = models.DateTimeField(null=True, blank=True)
    advance_percent = PercentField("share of its entries that bag", null=True, blank=True)
    last_level = models.PositiveIntegerField(null=True, blank=True)
    entry_level = models.PositiveIntegerField("Day 2’s last level of entry", null=True, blank=True)
    table_numbers = models.JSONField("the venue’s tables, as they break", default=list, blank=True)

    public_key = models.CharField(max_length=24, unique=True, default=new_public_key)
    registration = models.CharField(max_length=10, choices=Registration, default=Registration.OPEN)
    seats_drawn = models.BooleanField("seats drawn before the start", default=False)
    started_at = models.DateTimeField(null=True)
    bagging = models.BooleanField("someone has a bag", default=False)
    ended_at = models.DateTimeField("when everyone left had a bag", null=True)
    # A later day's draw, and what the bags brought to it.
    drawn_at = models.DateTimeField(null=True)
    players_brought = models.PositiveIntegerField(default=0)
    chips_brought = ChipsField(default=0)

    class Meta:
        ordering = ["day", "id"]

    def __str__(self) -> str:
        usual = re.fullmatch("Day ([0-9]+[A-Z]?)", self.name or f"Day {self.day}")
        return tr("Day {day}", day=usual[1]) if usual else self.name

    def get_absolute_url(self) -> str:
        return reverse("console", args=[self.url_key])

    def become(self, fresh: "Flight") -> None:
        """Does what `refresh_from_db` does, but from a row that has just been read."""
        for field in self._meta.concrete_fields:
            setattr(self, field.attname, getattr(fresh, field.attname))
        self._state.fields_cache = {"tournament": fresh.tournament}

    @property
    def url_key(self) -> str:
        """The flight's part of a staff URL: `12-34`, or `12` if the event has no other flight."""
        event = self.tournament
        return f"{event.pk}-{self.pk}" if event.has_flights else str(event.pk)

    @property
    def screen_key(self) -> str:
        """The flight's part of a public page's URL."""
        return self.public_key if self.tournament.has_flights else self.tournament.public_key

    @property
    def screen_path(self) -> str:
        return f"/t/{self.screen_key}/"

    @property
    def title(self) -> str:
        event = self.tournament
        return f"{event}, {self}" if event.has_flights else event.name

    @property
    def participants(self) -> "EntryQuerySet":
        """The entries that play here now, or that got no further."""
        return self.tournament.entries.filter(playing_in=self)

    @property
    def registration_open(self) -> bool:
        return self.registration in {Registration.OPEN, Registration.REOPENED}

    @property
    def takes_entries(self) -> bool:
        return self.registration_open and not self.awaits_draw

    @property
    def last_entry_level(self) -> int | None:
        """The last level of entry: never past the flight's end, or a stack could bag unplayed."""
        level = self.tournament.late_registration_level if self.day == 1 else self.entry_level
        return min((one for one in (level, self.last_level) if one is not None), default=None)

    @property
    def enters_through_break(self) -> bool:
        is_last = self.last_level is not None and self.last_entry_level == self.last_level
        return self.tournament.close_after_break and not is_last

    @property
    def has_seats(self) -> bool:
        return self.seats_drawn or self.started_at is not None

    @property
    def awaits_draw(self) -> bool:
        return self.day > 1 and self.drawn_at is None

    @property
    def in_play(self) -> bool:
        return bool(self.started_at and not self.ended_at and not self.tournament.is_over)

    @property
    def has_ending(self) -> bool:
        return self.advance_percent is not None or self.last_level is not None

    @property
    def qualifies(self) -> bool:
        """Whether this flight is played for bags, so that its places pay nothing by themselves."""
        return self.day == 1 and self.has_ending

    @property
    def next_day(self) -> "Flight | None":
        return next((one for one in self.tournament.flight_list if one.day > self.day), None)

    @property
    def is_carried_on(self) -> bool:
        """Whether the next day has been drawn from its bags, so that its play cannot change."""
        return bool(self.next_day and self.next_day.drawn_at)

    @property
    def start(self) -> datetime | None:
        """When it is due to start, if that is known."""
        is_first = self == self.tournament.flight_list[0]
        return self.starts_at or (self.tournament.starts_at if is_first else None)

    @property
    def status_label(self) -> str:
        if self.ended_at and not self.tournament.cancelled:
            return "Bagged"
        if self.tournament.is_over:
            return self.tournament.status_label
        if self.started_at:
            return "Bagging" if self.bagging else "In play"
        return "Drawn" if self.drawn_at else "Not started"


# The released migrations import this name. Nothing else may use it.
FlightField = models.ForeignKey
