"""Setting what a player owes in an event against what they have won in it.

The books get both in full, by one way of paying, so only the difference changes hands.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import count
from typing import Any

from tournaments.models import Entry, Method, Payment, Player, Purchase
from tournaments.models.purchases import METHOD_NAMES, check_method
from tournaments.rules.errors import RuleError
from tournaments.services.cash.payments import MONEY_METHODS, PAY, debts
from tournaments.services.cash.winnings import Winnings, all_winnings, winnings_of
from tournaments.services.core.change import Actor, Change, changing
from tournaments.services.core.history import mention
from tournaments.services.core.roles import account_of
from tournaments.services.entries.purchases import next_number
from tournaments.services.entries.registration_window import catch_up
from tournaments.services.payouts.figures import Figures
from tournaments.services.play.milestones import ask_for_a_count

Kind = Payment.Kind


@dataclass(frozen=True)
class Position:
    """One player's open money in one event. Seats and tickets are no part of it."""

    entry: Entry
    winnings: Winnings | None
    debts: list[Any]  # purchases, each with the amount that is still `owed`

    @cached_property
    def won(self) -> dict[str, int]:
        """Won less paid, for the prize and for the bounties."""
        if not (winnings := self.winnings):
            return {}
        prize = winnings.balance(Kind.PRIZE)
        if winnings.seat_to_return:
            prize = 0  # What is left in money is known only once the seat is back.
        elif prize > 0:
            prize -= winnings.due - winnings.cash_due
        return {Kind.PRIZE: prize, Kind.BOUNTY: winnings.balance(Kind.BOUNTY)}

    @property
    def due(self) -> int:
        return sum(amount for amount in self.won.values() if amount > 0)

    @property
    def owes(self) -> int:
        """For purchases, and for any overpayment."""
        overpaid = sum(-amount for amount in self.won.values() if amount < 0)
        return overpaid + sum(purchase.owed for purchase in self.debts)

    @property
    def net(self) -> int:
        """Positive when the player is owed money."""
        return self.due - self.owes

    @property
    def can_net(self) -> bool:
        return bool(self.due and self.debts)


@dataclass(frozen=True)
class Account:
    """One person's positions. There are two if two records played, and were merged afterwards."""

    positions: list[Position]

    @property
    def entry(self) -> Entry:
        return self.positions[0].entry

    @property
    def player(self) -> Player:
        return self.entry.player.merged_into or self.entry.player

    @property
    def due(self) -> int:
        return sum(one.due for one in self.positions)

    @property
    def owes(self) -> int:
        return sum(one.owes for one in self.positions)

    @property
    def net(self) -> int:
        return self.due - self.owes

    def moves(self, received: int) -> list[tuple[Position, int]]:
        """Shares a sum among the positions, for `write_slips`. The whole net clears them all."""
        if received == self.net:
            return [(one, one.net) for one in self.positions]
        moves = []
        for one in self.positions:
            if received * one.net > 0:
                part = min(received, one.net, key=abs)
                moves.append((one, part))
                received -= part
        return moves


def accounts_of(figures: Figures) -> dict[int, Account]:
    """By player id. After a merge, that is the id of the record that was kept."""
    by_person = defaultdict(list)
    for pk, position in positions_of(figures).items():
        by_person[position.entry.player.merged_into_id or pk].append(position)
    return {pk: Account(positions) for pk, positions in by_person.items()}


def positions_of(figures: Figures) -> dict[int, Position]:
    """Everyone who has won, been paid or owes, by player id."""
    owed = debts(figures.tournament).select_related("entry__player")
    return positions_from(all_winnings(figures), owed)


def positions_from(everyone: Iterable[Winnings], owed: Iterable[Purchase]) -> dict[int, Position]:
    theirs = defaultdict(list)
    for purchase in owed:
        theirs[purchase.entry.player_id].append(purchase)
    positions = {
        one.entry.player_id: Position(one.entry, one, theirs.pop(one.entry.player_id, []))
        for one in everyone
    }
    return positions | {pk: Position(rows[-1].entry, None, rows) for pk, rows in theirs.items()}


def position_of(figures: Figures, entry: Entry) -> Position:
    """The position of this entry's player, found without placing the whole field."""
    winnings = winnings_of(figures, entry)
    owed = debts(figures.tournament).filter(entry__player=entry.player_id)
    return Position(winnings.entry, winnings, list(owed))


def pay_net(
    actor: Actor, entry: Entry, method: str = Method.CASH, *, shown: int | None = None
) -> list[Payment]:
    """Pays a player's winnings and collects their debts, so that only the difference moves.

    `shown` is that difference on the cashier's page. It is negative if the player pays it.
    """
    check_method(method, MONEY_METHODS)
    with changing(actor, entry.tournament, PAY) as change:
        catch_up(change)
        figures = Figures(change.tournament)
        position = position_of(figures, entry)
        if not position.due:
            raise RuleError("nothing_due", f"No money is due to {entry.player}.")
        if shown is not None and shown != position.net:
            raise RuleError(
                "stale",
                f"{entry.player} is now due {figures.money(position.due)} and owes "
                f"{figures.money(position.owes)}. Nothing was recorded: open it again.",
            )
        rows = write_slips(change, [(position, position.net)], method)
        summary = (
            f"Paid {mention(entry.player_id)} {figures.money(position.due)} less "
            f"{figures.money(position.owes)} owed ({METHOD_NAMES[method].lower()}), "
            f"slip {rows[0].number}"
        )
        change.log(PAY, summary, undo={"slip": rows[0].number, "slips": slip_numbers(rows)})
        return rows


def slip_numbers(rows: Iterable[Payment]) -> list[int]:
    return sorted({row.number for row in rows})


def write_slips(
    change: Change, moves: Iterable[tuple[Position, int]], method: str
) -> list[Payment]:
    """Each move is what a player receives, or pays if it is negative, up to their net.

    The smaller of what they owe and what they are due is set against the other as well.
    """
    event, cashier = change.tournament, account_of(change.actor)
    slips = []
    for position, received in moves:
        set_off = min(position.due, position.owes)
        slips.append(list(_paying(position, set_off + max(received, 0))))
        slips += _collecting(position, set_off + max(-received, 0))
    rows = []
    for number, slip in zip(count(next_number(Payment, event)), filter(None, slips)):
        for row in slip:
            row.tournament, row.cashier, row.method, row.number = event, cashier, method, number
            rows.append(row)
    ask_for_a_count(change, [row.entry for row in rows if row.kind == Kind.PRIZE])
    return Payment.objects.bulk_create(rows)


def _paying(position: Position, amount: int) -> Iterator[Payment]:
    for kind, due in position.won.items():
        if position.winnings and (part := min(due, amount)) > 0:
            amount -= part
            row = Payment(entry=position.entry, place=position.winnings.place, kind=kind)
            row.amount = part
            if kind == Kind.PRIZE:
                row.for_bags = position.winnings.for_bags(part)
            yield row


def _collecting(position: Position, amount: int) -> Iterator[list[Payment]]:
    """Overpayments come back first, then the oldest debts. The last may be paid only in part."""
    for kind, due in position.won.items():
        if position.winnings and (part := min(-due, amount)) > 0:
            amount -= part
            row = Payment(entry=position.entry, place=position.winnings.place, kind=kind)
            row.amount, row.incoming = part, True
            yield [row]
    for purchase in position.debts:
        if part := min(purchase.owed, amount):
            amount -= part
            row = Payment(entry_id=purchase.entry_id, purchase=purchase, was=Method.OWED)
            row.kind = Kind.DEBT if part == purchase.owed else Kind.PART
            row.amount, row.incoming = part, True
            yield [row]
