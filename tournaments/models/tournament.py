import secrets
from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING, Any

from django.apps import apps
from django.db import models
from django.db.models import QuerySet
from django.urls import reverse
from django.utils import timezone

from tournaments.models.fields import ChipsField, MoneyField, PercentField
from tournaments.models.prepared import prepared
from tournaments.models.prices import HasPriceList
from tournaments.rules.errors import invalid
from tournaments.rules.games import MAX_GAME, USUAL_GAME
from tournaments.rules.limits import MAX_NAME
from tournaments.rules.money import percent_of
from tournaments.rules.payouts.bags import MODES_THAT_FIT
from tournaments.rules.pool import Split

if TYPE_CHECKING:
    from tournaments.models.flights import Flight


def new_public_key() -> str:
    return secrets.token_urlsafe(12)


def _optional_count(name: str, default: int | None = None) -> models.PositiveIntegerField:
    return models.PositiveIntegerField(name, null=True, blank=True, default=default)


class Tournament(HasPriceList, models.Model):
    class Status(models.TextChoices):
        OPEN = "open", "Not started"
        RUNNING = "running", "In play"
        FINISHED = "finished", "Finished"
        CLOSED = "closed", "Books closed"

    class Registration(models.TextChoices):
        OPEN = "open", "Open"
        REOPENED = "reopened", "Reopened"
        TIMED_OUT = "timed_out", "Closed by the clock"
        CLOSED = "closed", "Closed"

    class PayoutMode(models.TextChoices):
        CURVE = "curve", "A curve"
        WEIGHTS = "weights", "Own weights"
        PERCENTAGES = "percentages", "Typed percentages"
        AMOUNTS = "amounts", "Typed amounts"
        GRID = "grid", "A grid by field size"
        SATELLITE = "satellite", "Satellite seats"

    class Curve(models.TextChoices):
        TOP_HEAVY = "top-heavy", "Top-heavy"
        BALANCED = "balanced", "Balanced"
        FLAT = "flat", "Flat"

    name = models.CharField(max_length=MAX_NAME)
    # Empty if nobody has said, as in an event from before games were recorded.
    game = models.CharField(max_length=MAX_GAME, blank=True, default=USUAL_GAME)
    hands_per_game = _optional_count("hands of each game in a mix")
    starts_at = models.DateTimeField(null=True, blank=True)
    expected_players = _optional_count("players expected")
    finish_by = models.TimeField("must finish by", null=True, blank=True)
    notes = models.TextField("house notes", blank=True)
    currency = models.CharField(max_length=3, default="USD")

    buy_in = MoneyField("buy-in")
    starting_stack = ChipsField()
    early_bonus_chips = ChipsField("bonus chips for arriving early", default=0)
    early_bonus_level = _optional_count("last level of the bonus")
    late_stack = ChipsField("stack for arriving late", default=0)
    full_stack_level = _optional_count("last level of the full stack")
    fixed_fee = MoneyField(default=0)
    rake_percent = PercentField("rake", default=0)
    staff_percent = PercentField("staff share", default=0)
    entry_charity = MoneyField("to charity from each buy-in", default=0)
    entry_staff = MoneyField("to staff from each buy-in", default=0)
    charity_name = models.CharField("charity", max_length=MAX_NAME, blank=True)
    charity_goal = MoneyField("goal to raise", default=0)
    expenses = models.JSONField(default=list, blank=True)  # of {"name", "amount"}
    guarantee = MoneyField(default=0)
    added_money = MoneyField("money added by the house", default=0)

    bounty = MoneyField(default=0)
    bounty_optional = models.BooleanField("players may leave the bounty out", default=False)
    bounty_for_anyone = models.BooleanField("anyone can win an optional bounty", default=False)
    progressive = models.BooleanField("progressive bounties", default=False)
    bounty_cash_percent = PercentField("share of a progressive bounty paid at once", default=50)

    mystery = models.BooleanField("mystery bounties", default=False)
    mystery_from = _optional_count("draws begin with this many left")
    mystery_on_day_two = models.BooleanField("draws begin with Day 2", default=False)
    record_knockouts = models.BooleanField("ask who knocked each player out", default=False)

    season = models.ForeignKey(
        "tournaments.Season", models.PROTECT, null=True, blank=True, related_name="events"
    )
    points_multiplier = PercentField(default=1)
    points_formula = models.TextField("own points formula", blank=True)
    season_fund = MoneyField("to the season’s fund from each buy-in", default=0)
    season_fund_percent = PercentField("to the season’s fund from every purchase", default=0)
    from_fund = MoneyField("prize money from the season’s fund", default=0)
    is_season_final = models.BooleanField(default=False, editable=False)
    # How a season's final was set up, and for whom: see `services/seasons/finals.py`.
    final_terms = models.JSONField(default=dict, editable=False)
    # Set for a night that release 1.1.0 scored with a smaller final table, so it keeps its points.
    final_table_as_scored = models.PositiveIntegerField(null=True, editable=False)

    max_reentries = _optional_count("re-entries a player", 0)
    late_registration_level = _optional_count("last level of registration", 6)
    reentry_level = _optional_count("last level of re-entry")
    close_after_break = models.BooleanField("stay open through the next break", default=True)
    capacity = _optional_count("capacity")
    takes_requests = models.BooleanField("newcomers may ask for a place", default=False)

    max_flights = _optional_count("flights a player may enter")
    bag_bars_entry = models.BooleanField("a player with a bag may not enter again", default=False)
    surrendered_take_no_place = models.BooleanField("surrendered bags take no place", default=False)
    pay_every_bag = models.BooleanField("pay every bag", default=False)
    surrendered_bag_prize = MoneyField("prize for a surrendered bag", default=0)

    # These hold for every size in the price list.
    max_rebuys = _optional_count("rebuys an entry")
    rebuy_level = _optional_count("last level of rebuys")
    max_addons = _optional_count("add-ons an entry", 1)
    addon_level = _optional_count("last level of add-ons")
    max_extras = _optional_count("rebuys and add-ons together")
    # Lets an event that sells only entries skip reading its price list.
    has_prices = models.BooleanField(default=False, editable=False)

    seats_per_table = models.PositiveSmallIntegerField("seats a table", default=9)
    # Nobody chose the seats, so they follow the game, and a small field shares one table.
    seats_as_usual = models.BooleanField("the usual seats", default=False)
    final_table_size = _optional_count("players at the final table")
    redraw_at = models.JSONField("further redraws, at players left", default=list, blank=True)
    rank_across_tables = models.BooleanField(
        "in hand-for-hand, rank by stack across tables", default=False
    )
    hands_share_alike = models.BooleanField(
        "in hand-for-hand, all who go out in a hand share alike", default=False
    )

    payout_mode = models.CharField(max_length=12, choices=PayoutMode, default=PayoutMode.CURVE)
    paid_places = _optional_count("paid places")
    paid_percent = PercentField("share of the field paid", default=15)
    # Nobody chose the share, so a small field is paid more places than the share would give.
    paid_as_usual = models.BooleanField("the usual places paid", default=False)
    paid_round_down = models.BooleanField("round the places paid down", default=False)
    paid_of_players = models.BooleanField("count players, not entries", default=False)
    curve = models.CharField(max_length=10, choices=Curve, default=Curve.BALANCED)
    min_cash_multiple = PercentField("minimum cash, in buy-ins", default=0)
    first_prize = MoneyField("pinned first prize", null=True, blank=True)
    min_first_prize = MoneyField("first prize at least", null=True, blank=True)
    last_prize = MoneyField("pinned last prize", null=True, blank=True)
    seat_value = MoneyField("value of a seat", default=0)
    milestone_chips = ChipsField("stack that wins a seat", null=True, blank=True)
    ticket_for = models.ForeignKey(
        "self",
        models.PROTECT,
        null=True,
        blank=True,
        related_name="satellites",
        verbose_name="seats are tickets for",
    )
    # The top places take a ticket, worth `seat_value`, as a part of their prize.
    ticket_places = models.PositiveIntegerField("places that win a ticket", default=0)
    # Lets every other event skip the check that its tickets are still won.
    has_issued_tickets = models.BooleanField(default=False, editable=False)
    rounding_unit = MoneyField("round prizes to", default=1)
    weights = models.JSONField(default=list, blank=True)
    grid = models.JSONField(default=list, blank=True)

    status = models.CharField(max_length=10, choices=Status, default=Status.OPEN, editable=False)
    # `registration`, `seats_drawn` and `started_at` sum up the flights: see `Change.set_flight`.
    registration = models.CharField(
        max_length=10, choices=Registration, default=Registration.OPEN, editable=False
    )
    public_key = models.CharField(
        max_length=24, unique=True, default=new_public_key, editable=False
    )
    created_at = models.DateTimeField(default=timezone.now, editable=False)
    published_at = models.DateTimeField(null=True, editable=False)
    seats_drawn = models.BooleanField("seats drawn before the start", default=False, editable=False)
    cancelled = models.BooleanField(default=False, editable=False)
    started_at = models.DateTimeField(null=True, editable=False)
    finished_at = models.DateTimeField(null=True, editable=False)

    # Set with the levels, which are worked out to be payable in these chips. Empty if not given.
    chip_set = models.JSONField(default=list, editable=False)

    # Lets the screens of every other event skip looking for who is sitting out.
    has_penalties = models.BooleanField(default=False, editable=False)

    typed_envelopes = models.JSONField(default=list, editable=False)
    envelopes_sealed = models.BooleanField(default=False, editable=False)
    # Rises with every change: screens poll it.
    revision = models.PositiveBigIntegerField(default=0, editable=False)
    # Rises with settings, levels and payouts: a form that saw an older one is stale.
    setup_revision = models.PositiveBigIntegerField(default=0, editable=False)
    # Rises with who is in, their chips and the prizes: a deal that saw an older one is stale.
    play_revision = models.PositiveBigIntegerField(default=0, editable=False)
    # Rises with each reservation, answer and newcomer's request. Only the desks follow it.
    reservations_revision = models.PositiveBigIntegerField(default=0, editable=False)

    class Meta:
        ordering = ["-id"]
        constraints = [
            models.CheckConstraint(
                name="fee_within_buy_in", condition=models.Q(fixed_fee__lte=models.F("buy_in"))
            ),
            models.CheckConstraint(name="has_chips", condition=models.Q(starting_stack__gt=0)),
        ]

    def __str__(self) -> str:
        return self.name

    def save(self, *args: Any, **options: Any) -> None:
        is_new = self._state.adding
        super().save(*args, **options)
        if is_new:
            self.flights.create()

    def get_absolute_url(self) -> str:
        return reverse("console", args=[self.pk])

    def refresh_from_db(self, *args: Any, **options: Any) -> None:
        super().refresh_from_db(*args, **options)
        self.forget_flights()
        self.forget_prices()

    def become(self, fresh: "Tournament") -> None:
        """Does what `refresh_from_db` does, but from a row that has just been read."""
        for field in self._meta.concrete_fields:
            setattr(self, field.attname, getattr(fresh, field.attname))
        self._state.fields_cache.clear()
        self._prefetched_objects_cache: dict[str, Any] = {}
        self.forget_flights()
        self.forget_prices()

    def forget_flights(self) -> None:
        vars(self).pop("flight_list", None)

    @cached_property
    def flight_list(self) -> "list[Flight]":
        prefetched = getattr(self, "_prefetched_objects_cache", None)
        flights = list(self.flights.all()) if prefetched else _flights_of(self)
        return self.with_flights(flights).flight_list

    def with_flights(self, flights: "list[Flight]") -> "Tournament":
        """Takes all of its flights, just read, so that `flight_list` needs no query."""
        for flight in flights:
            flight.tournament = self
        self.flight_list = flights
        return self

    @property
    def current_flights(self) -> "list[Flight]":
        """The flights in play, or else those that can be played next, or else the last one."""
        day = self.current_day
        to_play = [one for one in self.flight_list if one.day == day and not one.ended_at]
        started = [one for one in to_play if one.started_at]
        later = [one for one in self.flight_list if one.day > day]
        return started or to_play or later[:1] or self.flight_list[-1:]

    @property
    def current_flight(self) -> "Flight":
        """The flight that a page shows when its address names only the event."""
        return self.current_flights[0]

    def flight_by(self, flight_id: int) -> "Flight":
        for flight in self.flight_list:
            if flight.pk == flight_id:
                return flight
        raise invalid("flight", f"{self} has no flight with the id {flight_id}.")

    @property
    def has_flights(self) -> bool:
        return len(self.flight_list) > 1

    @property
    def current_day(self) -> int:
        return max(flight.day for flight in self.flight_list if not flight.awaits_draw)

    @property
    def places_pending(self) -> bool:
        """Whether places and prizes still wait for the flights to be brought together."""
        return self.current_day == 1 and self.flight_list[0].qualifies

    @property
    def flights_unmerged(self) -> bool:
        bagging = any(one.bagging and not one.is_carried_on for one in self.flight_list)
        return bagging or self.places_pending

    @property
    def public_path(self) -> str:
        return f"/t/{self.public_key}/"

    @property
    def registration_open(self) -> bool:
        return self.registration in {self.Registration.OPEN, self.Registration.REOPENED}

    @property
    def has_reservations(self) -> bool:
        """Lets an event that takes no reservations skip every query for them."""
        return self.reservations_revision > 0

    @property
    def desk_revision(self) -> int:
        """What a staff page polls. A player's answer reloads those pages, and no TV or phone."""
        return self.revision + self.reservations_revision

    @property
    def was_ever_published(self) -> bool:
        """Whether players ever saw it. Undoing Publish does not take back what they have read."""
        return bool(self.published_at) or self.history.filter(kind="publish").exists()

    @property
    def is_over(self) -> bool:
        return self.status in {self.Status.FINISHED, self.Status.CLOSED}

    @property
    def status_label(self) -> str:
        return "Cancelled" if self.cancelled else self.get_status_display()

    @property
    def has_seats(self) -> bool:
        return self.seats_drawn or self.started_at is not None

    @property
    def asks_knockouts(self) -> bool:
        heads = self.envelopes_sealed if self.mystery else bool(self.bounty)
        return heads or self.record_knockouts

    @property
    def is_for_charity(self) -> bool:
        if self.charity_name or self.charity_goal or self.entry_charity:
            return True
        return any(row.charity for row in self.price_list)

    @property
    def total_expenses(self) -> int:
        return sum(expense["amount"] for expense in self.expenses)

    @property
    def is_satellite(self) -> bool:
        return self.payout_mode == self.PayoutMode.SATELLITE

    @property
    def is_milestone(self) -> bool:
        """Whether a player who reaches `milestone_chips` wins a seat and leaves."""
        return self.is_satellite and bool(self.milestone_chips)

    @property
    def awaits_paid_bags(self) -> bool:
        """Whether the prizes depend on bags, and so can change until Day 2 is drawn."""
        pays_bags = self.pay_every_bag and self.payout_mode in MODES_THAT_FIT
        return bool(pays_bags or self.surrendered_bag_prize) and self.places_pending

    @property
    def surrendered_bags_are_placed(self) -> bool:
        return not (self.surrendered_take_no_place or self.surrendered_bag_prize)

    @property
    def prize_ticket_value(self) -> int:
        """What the ticket in a top prize is worth, or 0. A satellite's seats are all tickets."""
        return self.seat_value if self.ticket_places and not self.is_satellite else 0

    @property
    def entry_split(self) -> Split:
        return self.entry_split_with(self.bounty)

    def entry_split_with(self, bounty: int) -> Split:
        """The parts of a buy-in. `bounty` is the event's, or 0 if the player leaves it out."""
        aside = (bounty, self.entry_charity, self.entry_staff, self.season_fund)
        return self.with_fund(Split(self.price_without_bounty + bounty, self.fixed_fee, *aside))

    def with_fund(self, split: Split) -> Split:
        """Adds the season's percentage of the whole price, rounded down."""
        return replace(split, fund=split.fund + percent_of(split.price, self.season_fund_percent))

    @property
    def price_without_bounty(self) -> int:
        return self.buy_in - self.bounty


@prepared
def _flights_of(event_id: int) -> QuerySet["Flight"]:
    return apps.get_model("tournaments", "Flight").objects.filter(tournament=event_id)
