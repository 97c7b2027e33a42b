"""Rebuys, add-ons and late bounties, and the purchase row behind every sale."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from django.db.models import F, Model, QuerySet
from django.db.models.functions import Greatest

from tournaments.models import AuditLine, Entry, Method, Purchase, Ticket, Tournament, Void
from tournaments.models.entries import COUNTED
from tournaments.models.prepared import prepared
from tournaments.models.purchases import TICKET, check_method
from tournaments.rules.errors import RuleError, invalid
from tournaments.rules.names import counted
from tournaments.rules.pool import Split
from tournaments.services.core.actions import Action
from tournaments.services.core.change import Actor, Change, Duty, changing
from tournaments.services.core.history import mention
from tournaments.services.core.roles import account_of
from tournaments.services.entries.offers import (
    SHARE_A_LIMIT,
    Offer,
    offer_at,
    offer_refusal,
    sizes_for,
    sizes_on_sale,
)
from tournaments.services.entries.registration_window import catch_up
from tournaments.services.payouts import prize_table
from tournaments.services.players.exclusions import refuse_if_excluded
from tournaments.services.tickets import holding

SELL = Action("sell", Duty.DESK, undo_duty=Duty.DESK, keeps_winnings=True)


Kind = Purchase.Kind
Bought = Counter[tuple[int, str]]  # by entry id and kind


@dataclass(frozen=True)
class Sale:
    """A purchase that is about to be written."""

    entry: Entry
    kind: str
    split: Split
    chips: int
    method: str
    tickets: Sequence[Ticket] = ()
    flight_id: int | None = None  # None for the one that the entry plays in now
    head_from: int = 0  # `head_from` and `knockout` are explained in `Purchase`
    knockout: dict[str, Any] | None = None


def sell(
    actor: Actor, entry: Entry, kind: str, method: str = Method.CASH, *, price: int | None = None
) -> Purchase:
    return sell_to_many(actor, entry.tournament, [entry.pk], kind, method, price=price)[0]


def sell_to_many(
    actor: Actor,
    tournament: Tournament,
    entry_ids: Iterable[int],
    kind: str,
    method: str = Method.CASH,
    *,
    price: int | None = None,
    chips: int | None = None,
    receipts: Mapping[int, int] | None = None,
) -> list[Purchase]:
    """Sells to all of the entries, or to none. `price` chooses a size that all of them may buy.

    `chips` and `receipts` are what the seller's screen showed: the chips of that size, and how many
    receipts each buyer had, by entry id. They stop two desks from making the same sale twice.
    """
    with changing(actor, tournament, SELL) as change:
        catch_up(change)
        sizes = sizes_on_sale(tournament, kind)
        entries = load_entries(tournament, entry_ids, "entries")
        refuse_if_sold_since(entries, receipts or {})
        bought = times_bought(entries)
        offers = {
            entry: offer_at(
                tournament, entry, sizes_for(sizes, kind, bought[entry.pk, kind]), price, chips
            )
            for entry in entries
        }
        for flight_id, offer in {(e.playing_in_id, offer) for e, offer in offers.items()}:
            if refusal := offer_refusal(tournament.flight_by(flight_id), offer):
                raise refusal
        refuse_if_excluded([entry.player_id for entry in entries])
        sales = []
        for entry, offer in offers.items():
            if refusal := buyer_refusal(tournament, entry, offer, bought):
                raise refusal
            head_from = tournament.revision if offer.split.bounty else 0
            sales.append(Sale(entry, kind, offer.split, offer.chips, method, head_from=head_from))
        sold = write_purchases(change, sales)
        prize_table.pool_changed(change, f"Late {offer.name}")
        buyers = mention(entries[0].player_id) if len(sold) == 1 else f"{len(sold):,} players"
        summary = f"{offer.name.capitalize()} for {buyers}"
        change.log(SELL, summary, undo={"purchases": [purchase.pk for purchase in sold]})
        return sold


def receipt_counts(entries: Iterable[Entry]) -> Counter[int]:
    """How many receipts each entry id has. Void ones count too, so that the number only rises."""
    theirs = Purchase.objects.filter(entry__in=[entry.pk for entry in entries])
    return Counter(theirs.order_by().values_list("entry", flat=True))


def refuse_if_sold_since(entries: Sequence[Entry], receipts: Mapping[int, int]) -> None:
    shown = [entry for entry in entries if entry.pk in receipts]
    now = receipt_counts(shown)
    names = [str(entry.player) for entry in shown if now[entry.pk] != receipts[entry.pk]]
    if names:
        who = ", ".join(names) if len(names) <= 5 else counted(len(names), "player")
        raise RuleError(
            "stale",
            f"Another desk has just sold {who} something, so nothing was sold now. "
            "Look at what they have bought before you sell again.",
        )


def buyer_refusal(
    event: Tournament, entry: Entry, offer: Offer, bought: Bought
) -> RuleError | None:
    if entry.status != Entry.Status.ACTIVE:
        return not_in_play(entry)
    return limit_refusal(event, entry, offer, bought)


def limit_refusal(
    event: Tournament, entry: Entry, offer: Offer, bought: Bought
) -> RuleError | None:
    if offer.kind == Kind.LATE_BOUNTY and bought[entry.pk, offer.kind]:
        return RuleError("has_bounty", f"{entry.player} already has a bounty.")
    shared = event.max_extras if offer.kind in SHARE_A_LIMIT else None
    if shared is not None and sum(bought[entry.pk, kind] for kind in SHARE_A_LIMIT) >= shared:
        allowed = counted(shared, "rebuy or add-on", "rebuys or add-ons")
    elif offer.limit is not None and bought[entry.pk, offer.kind] >= offer.limit:
        allowed = counted(offer.limit, offer.name)
    else:
        return None
    return RuleError(
        f"{offer.kind}_limit", f"{entry.player} has had the {allowed} that this event allows."
    )


def refuse_unless_counted(event: Tournament, entry_ids: Iterable[int]) -> None:
    if entry := event.entries.filter(pk__in=entry_ids).exclude(status__in=COUNTED).first():
        raise not_in_play(entry)


def not_in_play(entry: Entry) -> RuleError:
    why = {
        Entry.Status.OUT.value: f"{entry.player} is already out.",
        Entry.Status.WAITING.value: f"{entry.player} is an alternate and has no seat yet.",
        Entry.Status.VOID.value: f"The entry of {entry.player} was voided.",
        Entry.Status.BAGGED.value: f"{entry.player} has bagged.",
        Entry.Status.SURRENDERED.value: f"That bag of {entry.player} was surrendered.",
        Entry.Status.QUALIFIED.value: f"{entry.player} has reached the target, and left.",
    }
    return RuleError("not_in_play", why[entry.status])


def load_entries(tournament: Tournament, entry_ids: Iterable[int], field: str) -> list[Entry]:
    """Loads the entries in the order given. Refuses another event's entry, or a repeated one."""
    ids = list(entry_ids)
    if not ids:
        raise invalid(field, "Choose at least one player.")
    found = {one.pk: one for one in _entries_with_players([pk for pk in ids if 0 < pk < 2**63])}
    seen = set()
    for pk in ids:
        if pk not in found or found[pk].tournament_id != tournament.pk:
            raise invalid(field, f"This event has no entry with the id {pk}.")
        if pk in seen:
            raise invalid(field, f"{found[pk].player} is listed twice.")
        seen.add(pk)
    return [found[pk] for pk in ids]


def write_purchases(
    change: Change, sales: Sequence[Sale], *, to_new_entries: bool = False
) -> list[Purchase]:
    """Stores each sale with its own receipt, and adds its chips to any counted stack."""
    for method in {sale.method for sale in sales if not (sale.tickets and sale.method == TICKET)}:
        check_method(method, Method.values)
    event, cashier = change.tournament, account_of(change.actor)
    chips: Counter[int] = Counter()
    for sale in sales:
        chips[sale.entry.pk] += sale.chips
        for ticket in sale.tickets:
            holding.spend(ticket, sale.entry.player_id)
        if sale.knockout:
            show_in_history(sale.knockout, stands=True)
    if not to_new_entries:
        add_to_counted_stacks(chips)
    return Purchase.objects.bulk_create(
        Purchase(
            tournament=event,
            entry=sale.entry,
            flight_id=sale.flight_id or sale.entry.playing_in_id,
            ticket=sale.tickets[0] if sale.tickets else None,
            other_tickets=[ticket.pk for ticket in sale.tickets[1:]],
            by_ticket=sum(ticket.value for ticket in sale.tickets),
            number=number,
            kind=sale.kind,
            chips=sale.chips,
            method=sale.method,
            cashier=cashier,
            head_from=sale.head_from,
            knockout=sale.knockout,
            **vars(sale.split),
        )
        for number, sale in enumerate(sales, next_number(Purchase, event))
    )


def show_in_history(knockout: dict[str, Any], *, stands: bool) -> None:
    """The line of a knockout that a rebuy keeps standing is not undone, and cannot be."""
    for line in AuditLine.objects.filter(pk=knockout["line"]):
        assert line.undo
        others = [pk for pk in line.undo.get("rebought", []) if pk != knockout["row"]["id"]]
        line.undo["rebought"] = [*others, knockout["row"]["id"]] if stands else others
        line.save_eliminations()


def add_to_counted_stacks(chips: Mapping[int, int]) -> None:
    """Adds chips, by entry id, to stacks that have been counted. No stack goes below zero."""
    entry_ids = defaultdict(list)
    for entry_id, amount in chips.items():
        entry_ids[amount].append(entry_id)
    for amount, ids in entry_ids.items():
        stacks = Entry.objects.filter(pk__in=ids, chips__isnull=False)
        stacks.update(chips=Greatest(F("chips") + amount, 0))


def times_bought(entries: Iterable[Entry]) -> Bought:
    """Counts the purchases that are not void, by entry id and kind.

    A bounty that came with another purchase counts as the one late bounty that an entry may have.
    """
    theirs = Purchase.objects.not_voided().filter(entry__in=[entry.pk for entry in entries])
    bought: Bought = Counter()
    for entry_id, kind, bounty in theirs.order_by().values_list("entry", "kind", "bounty"):
        bought[entry_id, kind] += 1
        if bounty:
            bought[entry_id, Kind.LATE_BOUNTY] = 1
    return bought


def method_of(purchase: Purchase) -> str:
    """How the purchase is paid now, after any collection or correction."""
    latest = purchase.payments.deciding_the_method().last()
    return latest.method if latest else purchase.method


def refuse_if_void(purchase: Purchase) -> None:
    if Void.objects.filter(purchase=purchase).exists():
        raise already_void(purchase)


def already_void(purchase: Purchase) -> RuleError:
    return RuleError("already_void", f"Receipt {purchase.number} is already void.")


def next_number(model: type[Model], event: Tournament) -> int:
    """The event's next number for this model, with no gaps. Call it under the event's lock."""
    return next(iter(_last_number(model, event)), 0) + 1


@prepared
def _last_number(model: Any, event_id: int) -> QuerySet[Any, Any]:
    rows = model.objects.filter(tournament=event_id)
    return rows.order_by("-number").values_list("number", flat=True)[:1]


@prepared
def _entries_with_players(entry_ids: list[int]) -> QuerySet[Entry]:
    return Entry.objects.select_related("player").filter(pk__in=entry_ids).order_by()
