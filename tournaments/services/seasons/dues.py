"""Season dues: taking them into the fund, waiving or refunding them, and who has not paid."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from django.db.models import Q, QuerySet
from django.db.models.functions import Coalesce

from tournaments.models import DuesPayment, Entry, Method, NightResult, Player, Season, Venue
from tournaments.models.prepared import prepared
from tournaments.models.purchases import check_method
from tournaments.rules.errors import RuleError, invalid
from tournaments.rules.limits import MAX_AMOUNT
from tournaments.rules.money import format_money
from tournaments.services.cash.payments import MONEY_METHODS
from tournaments.services.core import conversation, history
from tournaments.services.core.actions import Action
from tournaments.services.core.roles import Actor, Duty, account_of
from tournaments.services.core.row_locks import lock_seasons
from tournaments.services.core.shown import stale
from tournaments.services.payouts.season_fund import ask_if_still_owed, fund_of
from tournaments.services.players.player_records import records_of, refuse_if_gone

TAKE_DUES = Action("season_dues", Duty.DESK)
# Dues are waived as an entry is comped: by a row that settles them and brings in no money.
DUES_METHODS = [*MONEY_METHODS, Method.COMP.value]

# A payment stays on the record that made it. After a merge it counts for the record that was kept.
_PERSON = Coalesce("player__merged_into", "player")


@dataclass(frozen=True)
class DuesAccount:
    """Where one player stands with one season's dues."""

    season: Season
    player: Player
    payments: list[DuesPayment]  # those that have not been refunded

    @property
    def paid(self) -> int:
        return sum(payment.amount for payment in self.payments) - self.waived

    @property
    def waived(self) -> int:
        return sum(one.amount for one in self.payments if one.method == Method.COMP)

    @property
    def settled(self) -> int:
        return self.paid + self.waived

    @property
    def unpaid(self) -> int:
        return max(self.season.dues - self.settled, 0)

    @property
    def overpaid(self) -> int:
        return max(self.paid - self.season.dues, 0) if self.season.dues else 0


def dues_accounts(season: Season, players: Iterable[Player] | None = None) -> list[DuesAccount]:
    """The accounts of these players, or by name of all who have played in the season or paid."""
    payments: dict[int, list[DuesPayment]] = defaultdict(list)
    for payment in _not_refunded().filter(season=season).annotate(person=_PERSON):
        payments[payment.person].append(payment)
    if players is None:
        entered = _entries().filter(tournament__season=season).values(person=_PERSON)
        placed = NightResult.objects.filter(night__season=season).values(person=_PERSON)
        paid = _not_refunded().filter(season=season).values(person=_PERSON)
        # Nobody can be asked for the dues of an erased player, but what they paid is still listed.
        members = (Q(pk__in=entered) | Q(pk__in=placed)) & Q(erased_at=None)
        players = Player.objects.filter(members | Q(pk__in=paid)).order_by("folded", "pk")
    return [DuesAccount(season, player, payments[player.pk]) for player in players]


def unpaid_dues(player: Player) -> list[tuple[Season, int]]:
    """What the player still owes, in its own currency, to each season that they have played in."""
    if not (seasons := _seasons_with_dues_of(player)):
        return []
    paid: Counter[int] = Counter()
    for payment in _not_refunded().filter(season__in=seasons, player__in=records_of(player)):
        paid[payment.season_id] += payment.amount
    return [(one, one.dues - paid[one.pk]) for one in seasons if one.dues > paid[one.pk]]


@prepared
def _seasons_with_dues_of(player_id: int) -> QuerySet[Season]:
    theirs = Q(player=player_id) | Q(player__merged_into=player_id)
    entered = _entries().filter(theirs).values("tournament__season")
    placed = NightResult.objects.filter(theirs).values("night__season")
    return Season.objects.filter(Q(pk__in=entered) | Q(pk__in=placed), dues__gt=0)


def take_dues(
    actor: Actor,
    season: Season,
    player: Player,
    amount: int | None = None,
    method: str = Method.CASH,
    *,
    seen: int | None = None,
) -> DuesPayment:
    """Takes dues into the fund: with no amount, all that the player has left to pay.

    The method `comp` waives them. `seen` is what the screen showed to be `settled`, so that two
    devices do not both take them.
    """
    with _changing_dues(actor, season):
        check_method(method, DUES_METHODS)
        player.refresh_from_db()
        refuse_if_gone(player)
        (account,) = dues_accounts(season, [player])
        if seen not in {None, account.settled}:
            raise stale(f"What {player} has paid in dues has just changed")
        if amount is None and season.dues and not account.unpaid:
            raise RuleError("already_paid", f"{player} has already paid the dues of {season}.")
        if amount is None:
            amount = account.unpaid
        if not 0 < amount <= MAX_AMOUNT:
            raise invalid("amount", "Give an amount above zero.")
        if method == Method.COMP and amount > account.unpaid:
            raise invalid("amount", f"{player} owes {_money(season, account.unpaid)} in dues.")
        if account.waived and amount > account.unpaid:
            raise RuleError("waived", f"The dues of {player} are waived. Undo that first.")
        if season.dues and amount > account.unpaid:
            conversation.ask(
                f"The dues of {season} are {_money(season, season.dues)}. With this, {player} "
                f"will have paid {_money(season, account.paid + amount)}."
            )
        payment = season.dues_payments.create(
            player=player, amount=amount, method=method, cashier=account_of(actor)
        )
        did = "Waived" if method == Method.COMP else "Took"
        summary = f"{did} {_money(season, amount)} in dues from {history.mention(player.pk)}"
        history.record(actor, None, TAKE_DUES, f"{summary} for {season}")
        return payment


def refund_dues(actor: Actor, season: Season, payment_id: int) -> DuesPayment:
    """Gives a payment back by the way that it was paid, unless the fund has spent the money.

    It also undoes a waiver.
    """
    with _changing_dues(actor, season):
        paid = _not_refunded().filter(season=season, pk=payment_id).first()
        if paid is None:
            raise RuleError("already_undone", "That payment of dues has already been refunded.")
        amount, balance = _money(season, paid.amount), fund_of(season).balance
        was_waived = paid.method == Method.COMP
        if balance < paid.amount and not was_waived:
            raise RuleError(
                "fund_short",
                f"The fund of {season} holds only {_money(season, balance)}, so {amount} cannot be "
                "refunded. Draw less from it for the final or for prizes first.",
            )
        refund = season.dues_payments.create(
            player=paid.player,
            amount=paid.amount,
            method=paid.method,
            reverses=paid,
            cashier=account_of(actor),
        )
        player = history.mention(paid.player_id)
        if was_waived:
            summary = f"Asked {player} again for {amount} in dues for {season}"
        else:
            ask_if_still_owed(season)
            summary = f"Refunded {amount} in dues to {player} from {season}"
        history.record(actor, None, TAKE_DUES, summary)
        return refund


@contextmanager
def _changing_dues(actor: Actor, season: Season) -> Iterator[None]:
    """Reloads the season under its lock. Dues move no points, so the standings are left alone."""
    TAKE_DUES.check(actor)
    with conversation.one_step():
        lock_seasons()
        season.refresh_from_db()
        yield


def _not_refunded() -> QuerySet[DuesPayment]:
    return DuesPayment.objects.filter(reverses=None, reversal=None)


def _entries() -> QuerySet[Entry]:
    return Entry.objects.counted().filter(tournament__cancelled=False)


def _money(season: Season, amount: int) -> str:
    return format_money(amount, season.currency, Venue.objects.current().locale)
