"""Paying winnings, taking them back, and settling how a purchase was paid."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from django.db.models import QuerySet, Sum

from tournaments.models import Entry, Method, Payment, Purchase, Tournament
from tournaments.models.cash import rest_less_parts, with_method
from tournaments.models.prepared import prepared
from tournaments.models.purchases import METHOD_NAMES, TICKET, check_method
from tournaments.rules.errors import RuleError, invalid
from tournaments.services.cash.reversals import reverse_slips
from tournaments.services.cash.ticket_and_cash import TicketPart, keeps_lost_ticket, ticket_part
from tournaments.services.cash.winnings import Winnings, prize_refusal, winnings_of
from tournaments.services.core.actions import Action
from tournaments.services.core.change import Actor, Change, Duty, changing
from tournaments.services.core.history import mention
from tournaments.services.core.roles import account_of
from tournaments.services.entries.purchases import method_of, next_number, refuse_if_void
from tournaments.services.entries.registration_window import catch_up
from tournaments.services.payouts.figures import Figures
from tournaments.services.play.milestones import ask_for_a_count
from tournaments.services.tickets import holding

_AT_THE_DESK: dict[str, Any] = {"undo_duty": Duty.DESK, "cash_only": True, "keeps_winnings": True}
PAY = Action("pay", Duty.DESK, if_cancelled=True, **_AT_THE_DESK)
TAKE_BACK = Action("take_back", Duty.DESK, if_cancelled=True, **_AT_THE_DESK)
COLLECT = Action("collect", Duty.DESK, **_AT_THE_DESK)
CORRECT_METHOD = Action("correct_method", Duty.DESK, **_AT_THE_DESK)
KINDS = [action.kind for action in (PAY, TAKE_BACK, COLLECT, CORRECT_METHOD)]

Kind = Payment.Kind
MONEY_METHODS: list[str] = [Method.CASH.value, Method.CARD.value, Method.TRANSFER.value]
PAYOUT_METHODS = [*MONEY_METHODS, TICKET]


@dataclass(frozen=True)
class Debt:
    """What one player still owes for purchases in one event."""

    event: Tournament
    amount: int

    @property
    def currency(self) -> str:
        return self.event.currency


def pay(
    actor: Actor,
    entry: Entry,
    method: str = Method.CASH,
    *,
    amount: int | None = None,
    shown: int | None = None,
    shown_in_money: int | None = None,
) -> list[Payment]:
    """Pays all that is due to this entry's player, or `amount` of it, on one slip, prize first.

    `shown` is what the cashier's page said was due. A satellite's seat is handed over whole. A
    ticket that is part of the prize goes on the slip too, unless an `amount` is given.
    `shown_in_money` is what the page said was due beside that ticket.
    """
    check_method(method, PAYOUT_METHODS)
    with changing(actor, entry.tournament, PAY) as change:
        catch_up(change)
        figures = Figures(change.tournament)
        winnings = winnings_of(figures, entry)
        if not winnings.due:
            waiting = winnings.prize > winnings.paid_as(Kind.PRIZE) and prize_refusal(figures)
            raise waiting or RuleError("nothing_due", f"Nothing is due to {entry.player}.")
        _refuse_if_stale(figures, shown, winnings.due, f"is due to {entry.player}")
        _refuse_if_stale(figures, shown_in_money, winnings.cash_due, "is due in money")
        if winnings.prize:
            ask_for_a_count(change, [winnings.entry])
        slip = _write_slip(change, figures, winnings, method, amount, incoming=False)
        _log(change, PAY, f"Paid {mention(entry.player_id)} {_in_words(figures, slip)}", slip)
        _say_what_follows_a_seat(change, entry, slip[-1])
        return slip


def take_back(
    actor: Actor,
    entry: Entry,
    method: str = Method.CASH,
    *,
    amount: int | None = None,
    shown: int | None = None,
) -> list[Payment]:
    """Takes back what a correction left this entry's player overpaid by, or `amount` of it.

    A satellite's seat comes back whole, and any smaller prize is then due in money.
    """
    check_method(method, PAYOUT_METHODS)
    with changing(actor, entry.tournament, TAKE_BACK) as change:
        catch_up(change)
        figures = Figures(change.tournament)
        winnings = winnings_of(figures, entry)
        if not (winnings.overpaid or (method == TICKET and winnings.seat_to_return)):
            raise RuleError("not_overpaid", f"{entry.player} has not been overpaid.")
        _refuse_if_stale(figures, shown, winnings.overpaid, f"was overpaid to {entry.player}")
        slip = _write_slip(change, figures, winnings, method, amount, incoming=True)
        summary = f"Took back from {mention(entry.player_id)} {_in_words(figures, slip)}"
        _log(change, TAKE_BACK, summary, slip)
        _say_what_follows_a_seat(change, entry, slip[0])
        return slip


def collect(actor: Actor, purchase: Purchase, method: str = Method.CASH) -> Payment:
    """Records that a purchase which was owed has now been paid."""
    check_method(method, MONEY_METHODS)
    with changing(actor, purchase.tournament, COLLECT) as change:
        refuse_if_void(purchase)
        if method_of(purchase) != Method.OWED:
            raise RuleError("not_owed", f"Nothing is owed on receipt {purchase.number}.")
        payment = _settle(change, purchase, Kind.DEBT, Method.OWED, method)
        summary = (
            f"Collected {Figures(change.tournament).money(payment.amount)} "
            f"({_name(method)}) from {mention(purchase.entry.player_id)} "
            f"for receipt {purchase.number}"
        )
        _log(change, COLLECT, summary, [payment])
        return payment


def correct_method(actor: Actor, purchase: Purchase, method: str, *, shown: str = "") -> Payment:
    """Corrects the way of paying that was recorded for a sale. No money changes hands."""
    check_method(method, Method.values)
    with changing(actor, purchase.tournament, CORRECT_METHOD) as change:
        refuse_if_void(purchase)
        was = method_of(purchase)
        if was == TICKET:
            raise RuleError(
                "by_ticket", f"A ticket paid receipt {purchase.number}. Void it to give that back."
            )
        if shown and shown != was:
            raise RuleError(
                "stale",
                f"Receipt {purchase.number} was changed to “{_name(was)}” after you opened the "
                "page, so nothing was saved.",
            )
        if was == method:
            raise RuleError("unchanged", f"Receipt {purchase.number} already says “{_name(was)}”.")
        payment = _settle(change, purchase, Kind.CORRECTION, was, method)
        summary = (
            f"Corrected receipt {purchase.number} of {mention(purchase.entry.player_id)} "
            f"from {_name(was)} to {_name(method)}"
        )
        _log(change, CORRECT_METHOD, summary, [payment])
        return payment


def debts(tournament: Tournament) -> QuerySet[Any]:
    """The purchases that are still owed, each with the amount that is `owed`."""
    # Two short lists of ids, so that the purchases which were simply paid are never read.
    sold_owed = tournament.purchases.filter(method=Method.OWED).order_by().values("pk")
    made_owed = tournament.payments.filter(method=Method.OWED).order_by().values("purchase")
    ever = Purchase.objects.not_voided().filter(pk__in=sold_owed.union(made_owed, all=True))
    owed = with_method(ever).filter(paid_by=Method.OWED, price__gt=0)
    return owed.annotate(owed=rest_less_parts())


def open_part(purchase: Purchase) -> int:
    """What collecting or correcting this purchase covers: all but tickets and part payments."""
    return purchase.rest - sum(part.amount for part in purchase.payments.parts())


@prepared
def _owed_elsewhere(event_id: int, player_ids: list[int]) -> QuerySet[Purchase, Any]:
    theirs = Purchase.objects.not_voided().filter(entry__player__in=player_ids, price__gt=0)
    owed = with_method(theirs.exclude(tournament=event_id)).filter(paid_by=Method.OWED)
    by_event = owed.order_by("tournament").values_list("entry__player", "tournament")
    return by_event.annotate(owed=Sum(rest_less_parts()))


def debts_elsewhere(tournament: Tournament, player_ids: Iterable[int]) -> dict[int, list[Debt]]:
    """What each player id still owes in other events, oldest first, in at most two queries.

    A player who owes nothing is left out.
    """
    sums = _owed_elsewhere(tournament, list(player_ids))
    if not sums:
        return {}
    events = Tournament.objects.in_bulk({event_id for _, event_id, _ in sums})
    found = defaultdict(list)
    for player_id, event_id, amount in sums:
        found[player_id].append(Debt(events[event_id], amount))
    return dict(found)


def _write_slip(
    change: Change,
    figures: Figures,
    winnings: Winnings,
    method: str,
    amount: int | None,
    *,
    incoming: bool,
) -> list[Payment]:
    kinds = [Kind.PRIZE] if method == TICKET else [Kind.PRIZE, Kind.BOUNTY]
    sign = -1 if incoming else 1
    open_amounts = {kind: max(sign * winnings.balance(kind), 0) for kind in kinds}
    if method == TICKET and (winnings.seat_value or (incoming and winnings.seat_to_return)):
        open_amounts = {Kind.PRIZE: _whole_seat(figures, winnings, amount, incoming=incoming)}
    elif method == TICKET and incoming and open_amounts[Kind.PRIZE]:
        if winnings.seat_held <= 0:
            raise invalid("method", f"{winnings.entry.player} holds no seat to take back.")
        open_amounts = {Kind.PRIZE: min(open_amounts[Kind.PRIZE], winnings.seat_held)}
    ticket = TicketPart() if incoming or method == TICKET else ticket_part(change, winnings, amount)
    open_amounts[Kind.PRIZE] -= ticket.not_in_money
    most = sum(open_amounts.values())
    if not (most or ticket.not_in_money):
        raise invalid("method", "A seat or ticket stands for a prize, not for bounties.")
    left = most if amount is None else amount
    if not (0 < left <= most or ticket.handed_over):
        raise invalid("amount", f"The amount must be above zero and at most {figures.money(most)}.")
    number, slip = next_number(Payment, change.tournament), []
    for kind, open_amount in open_amounts.items():
        if part := min(open_amount, left):
            left -= part
            details = {"kind": kind, "amount": part, "method": method, "incoming": incoming}
            is_place_ticket = method == TICKET and winnings.by_ticket_places
            if kind == Kind.PRIZE and not incoming and not is_place_ticket:
                details["for_bags"] = min(winnings.for_bags(part + ticket.not_in_money), part)
            if kind == Kind.PRIZE and method != TICKET:
                details["keeps_ticket"] = keeps_lost_ticket(change, winnings, sign * part)
            slip.append(
                _write(change, number, entry=winnings.entry, place=winnings.place, **details)
            )
    if ticket.handed_over:
        details = {"kind": Kind.PRIZE, "amount": ticket.handed_over, "method": TICKET}
        slip.append(_write(change, number, entry=winnings.entry, place=winnings.place, **details))
    return slip


def _say_what_follows_a_seat(change: Change, entry: Entry, payment: Payment) -> None:
    """A seat is paid or taken back whole, so this says what money is left to settle."""
    if payment.method != TICKET:
        return
    change.tell(*(f"It is ticket {one.pk}, for {one.event}." for one in payment.tickets.all()))
    change.warn(*holding.ticket_warnings(payment))
    figures = Figures(change.tournament)
    winnings = winnings_of(figures, entry)
    if winnings.overpaid:
        change.warn(f"Now take back {figures.money(winnings.overpaid)}.")
    elif winnings.due:
        change.warn(f"Now pay {figures.money(winnings.due)}.")


def _whole_seat(figures: Figures, winnings: Winnings, amount: int | None, *, incoming: bool) -> int:
    seat = winnings.seat_to_return if incoming else winnings.seat_to_give
    if not seat:
        lacks = "holds no seat to take back" if incoming else "is not due a whole seat"
        raise invalid("method", f"{winnings.entry.player} {lacks}. Settle this in money.")
    some_of_them = () if incoming else range(winnings.seat_value, seat, winnings.seat_value)
    if amount not in {None, seat, *some_of_them}:
        moved = "taken back" if incoming else "handed over"
        raise invalid("amount", f"A seat is {moved} whole, at {figures.money(seat)}.")
    return seat


def _settle(change: Change, purchase: Purchase, kind: str, was: str, method: str) -> Payment:
    return _write(
        change,
        next_number(Payment, change.tournament),
        entry_id=purchase.entry_id,
        purchase=purchase,
        kind=kind,
        amount=open_part(purchase),
        incoming=True,
        was=was,
        method=method,
    )


def _write(change: Change, number: int, **details: Any) -> Payment:
    payment = Payment.objects.create(
        tournament=change.tournament, number=number, cashier=account_of(change.actor), **details
    )
    holding.follow_payment(payment)
    return payment


def _log(change: Change, action: Action, summary: str, slip: list[Payment]) -> None:
    change.log(action, summary, undo={"slip": slip[0].number})


def _in_words(figures: Figures, slip: list[Payment]) -> str:
    sums: dict[str, int] = defaultdict(int)
    for payment in slip:
        sums[payment.method] += payment.amount
    parts = [f"{figures.money(amount)} ({_name(method)})" for method, amount in sums.items()]
    return f"{' and '.join(parts)}, slip {slip[0].number}"


def _name(method: str) -> str:
    return METHOD_NAMES[method].lower()


def _refuse_if_stale(figures: Figures, shown: int | None, now: int, what: str) -> None:
    if shown is not None and shown != now:
        raise RuleError(
            "stale",
            f"The page showed {figures.money(shown)}, but {figures.money(now)} {what} now. "
            "Nothing was recorded: open it again to see the new amount.",
        )


@PAY.undone_by
@TAKE_BACK.undone_by
@COLLECT.undone_by
@CORRECT_METHOD.undone_by
def _reverse(change: Change, data: dict[str, Any]) -> None:
    reverse_slips(change, data.get("slips") or [data["slip"]])
