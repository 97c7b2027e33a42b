"""Settling up: the transfers that clear an event's debts and winnings, and recording them.

The transfers are worked out from the balances. Once they have been copied for the chat, or one has
been recorded, they are stored, and a later change to the balances alters as few as it can.
"""

import hashlib
from collections.abc import Iterable, Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass
from typing import Any

from django.db.models.functions import Coalesce

from tournaments.models import AuditLine, Method, Player, Settlement, Tournament
from tournaments.models.purchases import METHOD_NAMES, check_method
from tournaments.rules.errors import RuleError, invalid
from tournaments.rules.names import counted
from tournaments.rules.transfers import (
    HOUSE,
    Party,
    Transfer,
    amended,
    movements,
    through_the_house,
)
from tournaments.rules.words import tr
from tournaments.services.accounts.venue import current_venue
from tournaments.services.cash import netting
from tournaments.services.cash.netting import Account, Position
from tournaments.services.cash.payments import MONEY_METHODS
from tournaments.services.cash.report import of_one_moment
from tournaments.services.cash.reversals import reverse_slips
from tournaments.services.core import conversation
from tournaments.services.core.actions import Action
from tournaments.services.core.change import Actor, Change, Duty, changing
from tournaments.services.core.history import mention
from tournaments.services.core.shown import stale
from tournaments.services.entries.registration_window import catch_up
from tournaments.services.payouts.figures import Figures
from tournaments.services.players.player_records import refuse_if_gone

_AT_THE_DESK: dict[str, Any] = {"cash_only": True, "keeps_winnings": True, "if_cancelled": True}
SETTLE = Action("settle", Duty.DESK, undo_duty=Duty.DESK, **_AT_THE_DESK)
PLAN_TRANSFERS = Action("plan_transfers", Duty.DESK, **_AT_THE_DESK)


@dataclass(frozen=True)
class Plan:
    """What is left to settle in an event."""

    event: Tournament
    accounts: dict[int, Account]  # by player id
    transfers: list[Transfer]
    through_host: bool
    host: Player | None  # the player who stands for the house, if one does

    @property
    def hosts_own(self) -> list[Account]:
        """What the host owes or has won as a player, which needs no transfer."""
        theirs = self.accounts.get(self.host.pk) if self.host else None
        return [theirs] if theirs and theirs.net else []

    @property
    def even(self) -> list[Account]:
        """Those who owe exactly what they are due, so that they need no transfer."""
        return [one for one in self.accounts.values() if one.due and not one.net]

    @property
    def is_settled(self) -> bool:
        return not (self.transfers or self.even or self.hosts_own)

    @property
    def fingerprint(self) -> str:
        """A screen posts this, so that a press records only what the screen showed."""
        even = sorted(one.entry.pk for one in self.even)
        shown: list[Any] = [sorted(map(str, self.transfers)), even]
        if self.host:
            shown.append([self.host.pk, *(one.net for one in self.hosts_own)])
        return hashlib.sha256(str(shown).encode()).hexdigest()[:16]

    def player(self, party: Party) -> Player | None:
        return self.host if party is None else self.accounts[party].player


def plan_of(event: Tournament) -> Plan:
    return of_one_moment(event, _plan)


def _plan(event: Tournament) -> Plan:
    accounts, stored = netting.accounts_of(Figures(event)), _stored(event)
    host = _host(stored)
    hosts = {host.pk} if host else set()
    # The house takes or makes up whatever is left out, and so the host's balance too.
    balances = {pk: one.net for pk, one in accounts.items() if one.net and pk not in hosts}
    if stored.through_host:
        transfers = through_the_house(balances)
    else:
        parties = {entry: HOUSE if pk in hosts else pk for entry, pk in _owners(event).items()}
        told = [one for one in _by_player(stored.transfers, parties) if one.payer != one.payee]
        transfers = amended(told, balances)
    return Plan(event, accounts, transfers, stored.through_host, host)


def host_of(event: Tournament) -> Player | None:
    return _host(_stored(event))


def _host(stored: Settlement) -> Player | None:
    """The host follows a merge. Nobody can be told to pay a player who has been erased."""
    host = stored.host and (stored.host.merged_into or stored.host)
    return host if host and not host.erased_at else None


def _stored(event: Tournament) -> Settlement:
    """Until it is chosen, an event has the last one's host, and a league's night its way too."""
    if stored := Settlement.objects.filter(tournament=event).first():
        return stored
    earlier = Settlement.objects.filter(
        tournament__season=event.season_id, tournament__finished_at__isnull=False
    )
    if event.finished_at:
        earlier = earlier.filter(tournament__finished_at__lte=event.finished_at)
    last = earlier.order_by("tournament__finished_at", "pk").last() or Settlement()
    through_host = bool(event.season_id and last.through_host)
    return Settlement(tournament=event, through_host=through_host, host_id=last.host_id)


def _owners(event: Tournament) -> dict[Party, Party]:
    person = Coalesce("player__merged_into", "player")
    return {None: None, **dict(event.entries.order_by().values_list("pk", person))}


def _by_player(stored: Iterable[Sequence[Any]], owners: dict[Party, Party]) -> list[Transfer]:
    return [Transfer(owners[payer], owners[payee], amount) for payer, payee, amount in stored]


def _by_entry(plan: Plan, transfers: Iterable[Transfer]) -> list[list[int | None]]:
    entries: dict[Party, Party] = {pk: one.entry.pk for pk, one in plan.accounts.items()}
    return [[entries.get(payer), entries.get(payee), amount] for payer, payee, amount in transfers]


def recorded_transfers(event: Tournament) -> list[tuple[AuditLine, list[Transfer]]]:
    """Each press that recorded transfers and has not been undone, the earliest first.

    The house is given as the player who was then the host, if one was.
    """
    lines = list(event.history.filter(kind=SETTLE.kind, undone_at=None).order_by("pk"))
    owners = _owners(event) if lines else {}
    recorded = []
    for line in lines:
        data = line.undo or {}
        recorded.append((line, _by_player(data["transfers"], owners | {HOUSE: data.get("host")})))
    return recorded


def choose_way(actor: Actor, event: Tournament, *, through_host: bool) -> None:
    """Has everyone pay or be paid by the host, or else each other."""
    with changing(actor, event, PLAN_TRANSFERS) as change:
        stored = _stored(event)
        if stored.through_host == through_host:
            return
        if through_host and stored.transfers:
            change.ask("Players may already have been told to pay each other. Send the new list.")
        stored.through_host = through_host
        stored.save()
        way = "through the host" if through_host else "between the players"
        change.log(PLAN_TRANSFERS, f"Chose to settle up {way}")


def choose_host(actor: Actor, event: Tournament, host: Player | None) -> None:
    """Names the player who holds the house's money, so that they never pay themselves."""
    with changing(actor, event, PLAN_TRANSFERS) as change:
        if host:
            host.refresh_from_db()
            refuse_if_gone(host)
        stored = _stored(event)
        if _host(stored) == host:
            return
        if stored.transfers:
            change.ask("Players may already have been told whom to pay. Send the new list.")
        stored.host = host
        stored.save()
        who = mention(host.pk) if host else "nobody who played"
        change.log(PLAN_TRANSFERS, f"Named {who} as the host for settling up")


def keep_transfers(actor: Actor, event: Tournament, *, shown: str = "") -> None:
    """Notes that the players have been sent the transfers, which then stay as they are."""
    with changing(actor, event, PLAN_TRANSFERS) as change:
        plan = _plan_as_shown(change, shown)
        if _store(plan, plan.transfers):
            listed = counted(len(plan.transfers), "transfer")
            change.log(PLAN_TRANSFERS, f"Copied {listed} for the players")


def _plan_as_shown(change: Change, shown: str) -> Plan:
    catch_up(change)
    plan = _plan(change.tournament)
    if shown and shown != plan.fingerprint:
        raise stale("The transfers have just changed")
    return plan


def _store(plan: Plan, transfers: Iterable[Transfer]) -> bool:
    """Returns whether anything changed. Transfers through the host never need to be kept."""
    stored = _stored(plan.event)
    wanted = stored.transfers if plan.through_host else _by_entry(plan, transfers)
    if stored.pk and wanted == stored.transfers:
        return False
    stored.transfers = wanted
    stored.save()
    return True


def settle(
    actor: Actor,
    event: Tournament,
    method: str = Method.TRANSFER,
    *,
    transfers: Sequence[Transfer] | None = None,
    shown: str = "",
) -> list[Transfer]:
    """Records that these transfers of the plan were made, or by default all of them.

    Each is booked as money in from its payer and out to its payee. `shown` is a `fingerprint`.
    """
    check_method(method, MONEY_METHODS)
    with changing(actor, event, SETTLE) as change:
        plan = _plan_as_shown(change, shown)
        if plan.is_settled:
            raise RuleError("nothing_due", "Nothing is left to settle in this event.")
        chosen = dict.fromkeys(plan.transfers if transfers is None else transfers)
        if not chosen and plan.transfers:
            raise invalid("transfers", "Name a transfer, or leave this out to record them all.")
        if chosen.keys() - set(plan.transfers):
            raise stale("That transfer has been recorded already, or has changed")
        if not event.is_over:
            change.ask("Play is not over, so there is more to win. Settle up what stands now?")
        left = [one for one in plan.transfers if one not in chosen]
        received = [(plan.accounts[pk], amount) for pk, amount in movements(chosen).items()]
        if not left:
            received += [(one, 0) for one in plan.even]
        moves = [move for account, amount in received for move in account.moves(amount)]
        slips = netting.slip_numbers(netting.write_slips(change, moves, method))
        own = [] if left else [move for one in plan.hosts_own for move in one.moves(one.net)]
        with _hosts_own_money(method):
            own_slips = netting.slip_numbers(netting.write_slips(change, own, method))
        _store(plan, left)
        undo = {
            "slips": slips,
            "hosts_slips": own_slips,
            "host": plan.host.pk if plan.host else None,
            "method": method,
            "transfers": _by_entry(plan, chosen),
            "direct": not plan.through_host,
        }
        summary = f"Settled up: {_in_words(plan, list(chosen))} ({METHOD_NAMES[method].lower()})"
        change.log(SETTLE, summary, undo=undo | {"slip": min(slips + own_slips)})
        return list(chosen)


def _hosts_own_money(method: str) -> AbstractContextManager[None]:
    """Cash goes into or out of the box. By any other way, the host has nothing to hand over."""
    return nullcontext() if method == Method.CASH else conversation.no_money_moves()


def _in_words(plan: Plan, transfers: list[Transfer]) -> str:
    if not transfers:
        return "the host’s own money" if plan.hosts_own else "debts set against winnings"
    if len(transfers) > 1:
        return counted(len(transfers), "transfer")
    payer, payee = (mention(party) if party else "the host" for party in transfers[0][:2])
    return f"{payer} paid {payee} {Figures(plan.event).money(transfers[0].amount)}"


@SETTLE.undone_by
def _undo(change: Change, data: dict[str, Any]) -> None:
    if data.get("hosts_slips"):
        with _hosts_own_money(data["method"]):
            reverse_slips(change, data["hosts_slips"])
    if data["slips"]:
        reverse_slips(change, data["slips"])
    if data["direct"]:
        stored = _stored(change.tournament)
        stored.transfers = [*data["transfers"], *stored.transfers]
        stored.save()


def is_worth_offering(event: Tournament, positions: Iterable[Position]) -> bool:
    """A night that is paid in and out at the desk is never shown settling up."""
    if not event.is_over:
        return False
    if any(one.debts or (one.due and one.entry.player.payment_handle) for one in positions):
        return True
    return Settlement.objects.filter(tournament=event).exists()


def public_name_of(player: Player | None) -> str:
    """What other players are told to call a party. None is the house."""
    return player.public_name if player else current_venue().name or tr("Host")


def handle_of(player: Player | None) -> str:
    """Where to send a party money. A record that was merged has the handle of the kept one."""
    if player is None:
        return current_venue().payment_handle
    return (player.merged_into or player).payment_handle
