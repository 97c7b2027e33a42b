"""A satellite's seat, as a ticket for another event."""

from django.db import models

from tournaments.models.cash import Payment
from tournaments.models.fields import DeskRow, MoneyField
from tournaments.models.players import Player
from tournaments.models.purchases import Method
from tournaments.models.tournament import Tournament


class TicketQuerySet(models.QuerySet["Ticket"]):
    def unspent(self) -> "TicketQuerySet":
        return self.filter(status=Ticket.Status.UNSPENT)

    def outstanding(self) -> "TicketQuerySet":
        """The tickets that are in a player's hands, whether or not they can be used now."""
        return self.filter(status__in=OUTSTANDING)


class Ticket(models.Model):
    """A seat in another event. Its id is its number. The house owes its value until it is spent."""

    class Status(models.TextChoices):
        UNSPENT = "unspent", "Unspent"
        HELD = "held", "On hold"
        SPENT = "spent", "Spent"
        BOUGHT_BACK = "bought_back", "Bought back"
        WITHDRAWN = "withdrawn", "Withdrawn"

    player = models.ForeignKey(Player, models.PROTECT, related_name="tickets")
    value = MoneyField()
    event = models.ForeignKey(Tournament, models.PROTECT, related_name="tickets")
    status = models.CharField(max_length=12, choices=Status, default=Status.UNSPENT)
    issued_by = models.ForeignKey(Payment, models.PROTECT, related_name="tickets")
    withdrawn_by = models.ForeignKey(Payment, models.PROTECT, null=True, related_name="withdrawn")
    # False while a correction has taken its seat from the winner, also if it is already spent.
    # Empty in a ticket from release 1.1.0, until `migrate` has worked that out.
    is_won = models.BooleanField(null=True, default=True)

    objects = TicketQuerySet.as_manager()

    class Meta:
        ordering = ["-id"]

    def __str__(self) -> str:
        return f"Ticket {self.pk}"

    @property
    def currency(self) -> str:
        return self.event.currency


OUTSTANDING = [Ticket.Status.UNSPENT, Ticket.Status.HELD]


class BuyBack(DeskRow):
    """Money for a ticket, from the house and not from an event's box. An undo is a second row."""

    ticket = models.ForeignKey(Ticket, models.PROTECT, related_name="buy_backs")
    method = models.CharField(max_length=8, choices=Method, default=Method.CASH)
    reverses = models.OneToOneField("self", models.PROTECT, null=True, related_name="reversal")

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return f"Buy-back {self.pk}"
