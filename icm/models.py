from django.conf import settings
from django.db import models
from django.urls import reverse
from django.utils import timezone

from icm.engine.analysis import LABELS
from tournaments.models import Agreement, Tournament
from tournaments.models.fields import ChipsField, MoneyField, MoneyRow


class Deal(MoneyRow):
    """A proposal, with the stacks and prizes that it was made from. Accepting adds `agreement`."""

    class Status(models.TextChoices):
        PROPOSED = "proposed", "Proposed"
        STALE = "stale", "Out of date"
        DECLINED = "declined", "Declined"
        ACCEPTED = "accepted", "Accepted"
        UNDONE = "undone", "Undone"

    tournament = models.ForeignKey(Tournament, models.PROTECT, related_name="deals")
    number = models.PositiveIntegerField()
    method = models.CharField(max_length=12, choices=LABELS)
    left_to_play_for = MoneyField(default=0)
    play_on = models.BooleanField(default=False)
    rounding_unit = MoneyField(default=1)
    prizes = models.JSONField()
    # {"entry", "chips", "amount", "secured"} for each player, chip leader first. "secured" is what
    # earlier deals gave them. "chips" is null in a deal with no count. In a bounty event there
    # is also "bounty", which was on their head, or null if that was a mystery envelope.
    shares = models.JSONField()
    chips_in_play = ChipsField()
    play_revision = models.PositiveBigIntegerField()
    agreement = models.OneToOneField(Agreement, models.PROTECT, null=True, related_name="deal")
    created_by = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.PROTECT, null=True, related_name="+"
    )
    created_at = models.DateTimeField("proposed at", default=timezone.now)
    # Who refused is never stored, so that no player can be pressed to change their mind.
    declined_at = models.DateTimeField(null=True)

    class Meta:
        ordering = ["-id"]
        constraints = [models.UniqueConstraint(name="deal_number", fields=["tournament", "number"])]

    def __str__(self) -> str:
        return f"Deal {self.number}: {self.get_method_display()}"

    def get_absolute_url(self) -> str:
        return reverse("deal", args=[self.tournament_id, self.pk])

    @property
    def status(self) -> Status:
        if self.agreement:
            return self.Status.UNDONE if self.agreement.undone_at else self.Status.ACCEPTED
        if self.declined_at:
            return self.Status.DECLINED
        current = self.play_revision == self.tournament.play_revision
        return (
            self.Status.PROPOSED if current and not self.tournament.is_over else self.Status.STALE
        )

    @property
    def is_counted(self) -> bool:
        return self.shares[0]["chips"] is not None

    @property
    def ends_play(self) -> bool:
        return not (self.left_to_play_for or self.play_on)

    @property
    def chip_difference(self) -> int:
        """The stacks less the chips that were in play."""
        if not self.is_counted:
            return 0
        return sum(share["chips"] for share in self.shares) - self.chips_in_play
