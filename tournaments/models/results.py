"""What places, bounties and agreed prizes are derived from."""

from django.db import models
from django.utils import timezone

from tournaments.models.entries import Entry
from tournaments.models.fields import ChipsField, MoneyField, MoneyRow
from tournaments.models.flights import Flight
from tournaments.models.row_order import RevisionField
from tournaments.models.tournament import Tournament


class HandQuerySet(models.QuerySet["Hand"]):
    def being_played(self) -> "HandQuerySet":
        """The hand-for-hand hand that the next player out would join."""
        return self.filter(
            ended=False,
            flight__clock__hand_for_hand=True,
            hand_for_hand=models.F("flight__clock__hand_number"),
        )

    def half_recorded(self) -> "HandQuerySet":
        """The hand being played, if someone is out in it: another table may yet report a tie."""
        return self.being_played().filter(eliminations__isnull=False)


class Hand(models.Model):
    """A hand in which players went out. In hand-for-hand, one row serves every table."""

    tournament = models.ForeignKey(Tournament, models.PROTECT, related_name="hands", db_index=False)
    flight = models.ForeignKey(Flight, models.PROTECT, related_name="hands", db_index=False)
    order = models.PositiveIntegerField()  # over the whole event, so a later day's come later
    hand_for_hand = models.PositiveIntegerField("number of the hand-for-hand deal", null=True)
    # The rule in force at the time, so that a later change of setting moves nobody.
    ranked_by_table = models.BooleanField(default=False)
    all_tie = models.BooleanField(default=False)
    # A deal or a save ends a hand-for-hand hand, though the next has not been called.
    ended = models.BooleanField(default=False)

    objects = HandQuerySet.as_manager()

    class Meta:
        ordering = ["order"]
        indexes = [
            models.Index(name="hand_order", fields=["tournament", "order"]),
            models.Index(name="hand_being_played", fields=["tournament", "hand_for_hand"]),
            models.Index(name="hand_of_flight", fields=["flight", "order"]),
            models.Index(name="hand_of_flight_played", fields=["flight", "hand_for_hand"]),
        ]

    def __str__(self) -> str:
        return f"Hand {self.order}"


class Elimination(models.Model):
    class Kind(models.TextChoices):
        KNOCKOUT = "knockout", "Knocked out"
        FORFEIT = "forfeit", "Forfeited"
        DISQUALIFIED = "disqualified", "Disqualified"
        # In a milestone satellite. These players are placed from the top, not from the bottom.
        QUALIFIED = "qualified", "Reached the target"

    tournament = models.ForeignKey(
        Tournament, models.PROTECT, related_name="eliminations", db_index=False
    )
    hand = models.ForeignKey(Hand, models.PROTECT, related_name="eliminations")
    entry = models.OneToOneField(Entry, models.PROTECT, related_name="elimination")
    kind = models.CharField(max_length=12, choices=Kind, default=Kind.KNOCKOUT)
    stack = ChipsField("stack at the start of the hand", null=True)
    chips_removed = ChipsField(default=0)
    table = models.PositiveIntegerField(null=True)
    seat = models.PositiveSmallIntegerField(null=True)
    created_at = models.DateTimeField(default=timezone.now)
    revision = RevisionField(null=True, editable=False)

    class Meta:
        indexes = [models.Index(name="elimination_kind", fields=["tournament", "kind"])]

    def __str__(self) -> str:
        return f"{self.entry}: {self.get_kind_display().lower()}"

    @property
    def entry_status(self) -> str:
        """The status of an entry that has left play in this way."""
        return Entry.Status.QUALIFIED if self.kind == self.Kind.QUALIFIED else Entry.Status.OUT


class Knockout(models.Model):
    """One of the players who won the pot that put a player out."""

    elimination = models.ForeignKey(Elimination, models.CASCADE, related_name="knockouts")
    by = models.ForeignKey(Entry, models.PROTECT, related_name="knockouts")

    class Meta:
        constraints = [models.UniqueConstraint(name="one_share_each", fields=["elimination", "by"])]

    def __str__(self) -> str:
        return f"Knockout by {self.by}"


class AgreementQuerySet(models.QuerySet["Agreement"]):
    def in_force(self) -> "AgreementQuerySet":
        return self.filter(undone_at=None)


class Agreement(models.Model):
    """An accepted deal. A later one divides what this one left to play for."""

    tournament = models.ForeignKey(Tournament, models.PROTECT, related_name="agreements")
    left_to_play_for = MoneyField(default=0)
    play_on = models.BooleanField("play goes on even with no money left", default=False)
    # The director finished the event by chip count. Its prizes are the scheduled ones.
    by_count = models.BooleanField(default=False)
    created_at = models.DateTimeField(default=timezone.now)
    undone_at = models.DateTimeField(null=True)

    objects = AgreementQuerySet.as_manager()

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return f"Deal in {self.tournament}"

    @property
    def ends_play(self) -> bool:
        return not (self.left_to_play_for or self.play_on)


class AgreedPrize(MoneyRow):
    agreement = models.ForeignKey(Agreement, models.PROTECT, related_name="prizes")
    entry = models.ForeignKey(Entry, models.PROTECT, related_name="agreed_prizes")
    amount = MoneyField()
    chips = ChipsField()

    class Meta:
        constraints = [
            models.UniqueConstraint(name="one_prize_each", fields=["agreement", "entry"])
        ]

    def __str__(self) -> str:
        return f"Agreed prize of {self.entry}"


class Envelope(models.Model):
    """A mystery bounty's envelope. One that was put back still records who had drawn it."""

    tournament = models.ForeignKey(Tournament, models.PROTECT, related_name="envelopes")
    amount = MoneyField()
    head = models.ForeignKey(Entry, models.PROTECT, null=True, related_name="+")
    drawn_by = models.JSONField(default=list, help_text="The ids of the entries that share it")
    drawn_at = models.DateTimeField(null=True)
    line = models.PositiveBigIntegerField("id of the draw’s line in the history", null=True)

    class Meta:
        ordering = ["-amount", "id"]
        constraints = [
            models.UniqueConstraint(
                name="one_envelope_a_head",
                fields=["head"],
                condition=models.Q(drawn_at__isnull=False),
            )
        ]

    def __str__(self) -> str:
        return f"Envelope {self.pk}"

    @property
    def drawn(self) -> bool:
        return self.drawn_at is not None
