"""What to take, hand over or hand back, worked out from the money rows that a step wrote.

No service words these itself, so no action and no way in can leave them out.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import product

from django.db.models import F

from tournaments.models import (
    BuyBack,
    Donation,
    DuesPayment,
    Entry,
    FundPayment,
    Method,
    Payment,
    Player,
    Purchase,
    Ticket,
    Tournament,
    Void,
)
from tournaments.models.fields import MoneyRow
from tournaments.models.purchases import TICKET
from tournaments.rules.money import format_money
from tournaments.rules.names import counted
from tournaments.services.accounts.venue import current_venue
from tournaments.services.cash.payments import debts_elsewhere
from tournaments.services.cash.winnings import Winnings, all_winnings, balances_of
from tournaments.services.core import conversation
from tournaments.services.core.conversation import Instruction
from tournaments.services.entries.offers import plural_of
from tournaments.services.payouts.figures import Figures
from tournaments.services.tickets.holding import in_words

Money = Callable[[int], str]

_HOW = {
    Method.CASH.value: "in cash",
    Method.CARD.value: "by card",
    Method.TRANSFER.value: "by transfer",
    TICKET: "as a seat or ticket",
}
_MOST_NAMED = 5


def say_the_money(step: conversation.Step) -> None:
    """Runs at the end of every step that is stored."""
    conversation.tell(*money_sentences(step.money_rows))
    conversation.warn(*_older_debts(step.money_rows))
    for event in step.winnings_may_fall.values():
        conversation.warn(*overpayments(event))


def money_sentences(rows: Sequence[MoneyRow]) -> list[str]:
    """What to take or hand over for these rows. No player is named, so the history can keep it."""
    by_currency = defaultdict(list)
    for row in rows:
        if currency := _currency_of(row):
            by_currency[currency].append(row)
    sentences: list[str] = []
    for currency, alike in by_currency.items():
        money = partial(format_money, currency=currency, locale=current_venue().locale)
        sentences += _sales([row for row in alike if isinstance(row, Purchase)], money)
        sentences += _refunds([row for row in alike if isinstance(row, Void)], money)
        sentences += _payments(alike, money)
    return sentences


def overpayments(event: Tournament) -> list[str]:
    """A sentence for each player who has been paid more than they have now won."""
    kinds_paid = set(event.payments.winnings().order_by().values_list("kind", flat=True).distinct())
    if not kinds_paid:
        return []
    figures = Figures(Tournament.objects.get(pk=event.pk))
    balances = balances_of(figures, with_bounties=Payment.Kind.BOUNTY in kinds_paid)
    if not any(balance.overpaid for balance in balances):
        return []
    overpaid = [one for one in all_winnings(figures) if one.overpaid]
    named, others = overpaid[:_MOST_NAMED], overpaid[_MOST_NAMED:]
    sentences = [_overpayment(figures, one) for one in named]
    if others:
        total = figures.money(sum(one.overpaid for one in others))
        whom = counted(len(others), "other player")
        sentences.append(f"Take back {total} from {whom}, whom the cash desk lists.")
    return sentences


def _overpayment(figures: Figures, winnings: Winnings) -> str:
    """A player who is still in may win the prize again, so is not asked to hand it back yet."""
    amount, player = figures.money(winnings.overpaid), winnings.entry.player
    is_playing = winnings.entry.status == Entry.Status.ACTIVE and not figures.tournament.is_over
    if is_playing and winnings.balance(Payment.Kind.BOUNTY) >= 0:
        return f"{player} has been paid {amount} and is still in. Settle that when they finish."
    return f"Take back {amount} from {player}."


def _currency_of(row: MoneyRow) -> str:
    """The row's currency, or "" if it moves no money, as with a version of the payout table."""
    if isinstance(row, Purchase | Void | Payment | Donation):
        return row.tournament.currency
    if isinstance(row, BuyBack):
        return row.ticket.currency
    if isinstance(row, FundPayment | DuesPayment):
        return row.season.currency
    return ""


def _sales(sold: list[Purchase], money: Money) -> Iterator[str]:
    sums: Counter[str] = Counter()
    for purchase in sold:
        sums[purchase.method] += purchase.rest
    tickets = [purchase.ticket_ids for purchase in sold if purchase.ticket_id]
    if len(tickets) == 1:
        yield f"Paid by {in_words(tickets[0])}."
    elif tickets:
        yield f"{len(tickets):,} were paid by ticket."
    if taken := _by_method(sums, money):
        yield f"Take {taken}."
    if sums[Method.COMP]:
        yield f"{money(sums[Method.COMP])} is comped."
    if sums[Method.OWED]:
        yield f"{money(sums[Method.OWED])} is owed."


def _refunds(voids: list[Void], money: Money) -> Iterator[str]:
    if not voids:
        return
    sums: Counter[str] = Counter()
    kinds: Counter[str] = Counter()
    for void in voids:
        sums[void.method] += void.purchase.rest
        if void.method in _HOW and void.purchase.rest:
            kinds[void.purchase.kind] += 1
    tickets = [number for void in voids for number in void.purchase.ticket_ids]
    if kinds:
        what = " and ".join(
            counted(count, Purchase.Kind(kind).label.lower(), plural_of(kind))
            for kind, count in kinds.items()
        )
        yield Instruction(f"Refund {_by_method(sums, money)} for {what}.")
    if sums[Method.OWED]:
        yield f"{money(sums[Method.OWED])} is no longer owed."
    held = Ticket.objects.filter(pk__in=tickets, status=Ticket.Status.HELD)
    too_large = Ticket.objects.unspent().filter(pk__in=tickets, value__gt=F("event__buy_in"))
    unspent = sorted(set(tickets) - {ticket.pk for ticket in [*held, *too_large]})
    if len(unspent) == 1:
        yield f"Ticket {unspent[0]} is unspent again."
    elif unspent:
        yield f"{len(unspent):,} tickets are unspent again."
    for ticket in held:
        yield f"{ticket} is given back on hold, as its seat is no longer won."
    for ticket in too_large:
        yield Instruction(f"{ticket} is worth more than an entry now costs. Buy it back.")
    if not (kinds or sums[Method.OWED] or tickets):
        yield "There is nothing to refund."


def _payments(rows: list[MoneyRow], money: Money) -> Iterator[str]:
    sums: dict[str, Counter[str]] = defaultdict(Counter)
    for row in rows:
        if movement := _movement(row):
            verb, method, amount = movement
            sums[verb][method] += amount
    _leave_the_difference(sums)
    for verb, by_method in sums.items():
        if amounts := _by_method(by_method, money):
            sentence = f"{verb} {amounts}."
            yield sentence if verb == "Take" else Instruction(sentence)


def _leave_the_difference(sums: dict[str, Counter[str]]) -> None:
    """When debts are set against winnings, only the difference changes hands."""
    for inward, outward in product(("Take", "Take back"), ("Hand over", "Refund")):
        if inward in sums and outward in sums:
            both = sums[inward] & sums[outward]
            del both[TICKET]
            sums[inward] -= both
            sums[outward] -= both


def _movement(row: MoneyRow) -> tuple[str, str, int] | None:
    """What the cashier does, by which method, and how much. An undo goes the other way."""
    if isinstance(row, Payment) and row.kind in {Payment.Kind.DEBT, Payment.Kind.PART}:
        return ("Take" if row.incoming else "Refund"), row.method, row.amount
    if isinstance(row, Payment) and row.kind != Payment.Kind.CORRECTION:
        return ("Take back" if row.incoming else "Hand over"), row.method, row.amount
    if isinstance(row, Donation | DuesPayment):
        return ("Refund" if row.reverses_id else "Take"), row.method, row.amount
    if isinstance(row, BuyBack):
        return ("Take back" if row.reverses_id else "Hand over"), row.method, row.ticket.value
    if isinstance(row, FundPayment):
        return ("Take back" if row.reverses_id else "Hand over"), "fund", row.amount
    return None


def _by_method(sums: Counter[str], money: Money) -> str:
    """Such as "$40 in cash and $20 by card". A comp and a debt move no money."""
    ways = _HOW | {"fund": "of the season’s fund"}
    return " and ".join(f"{money(sums[way])} {how}" for way, how in ways.items() if sums[way])


def _older_debts(rows: Sequence[MoneyRow]) -> Iterator[str]:
    """Warns of entrants' debts in other events, since a typed name is registered unseen."""
    entries = [row for row in rows if isinstance(row, Purchase) and row.is_entry]
    if not entries:
        return
    debts = debts_elsewhere(entries[0].tournament, [row.entry.player_id for row in entries])
    if not debts:
        return
    for player in Player.objects.filter(pk__in=list(debts)[:_MOST_NAMED]):
        for debt in debts[player.pk][:3]:
            yield f"{player} owes {Figures(debt.event).money(debt.amount)} from {debt.event}."
