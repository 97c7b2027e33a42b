"""Taking a sale back. The purchase stays, with a refund line beside it."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Any

from django.db.models import F, QuerySet

from tournaments.models import (
    Bag,
    Elimination,
    Entry,
    Knockout,
    Method,
    Payment,
    Player,
    Purchase,
    Ticket,
    Tournament,
    Void,
)
from tournaments.models.cash import with_method
from tournaments.rules.bounties import has_circle
from tournaments.rules.errors import RuleError
from tournaments.rules.names import clean_reason
from tournaments.rules.pool import check_split
from tournaments.services.core.actions import Action
from tournaments.services.core.change import Actor, Change, Duty, changing
from tournaments.services.core.history import mention
from tournaments.services.core.roles import account_of
from tournaments.services.entries import alternates, entry_terms, purchases, registration
from tournaments.services.entries.flight_rules import flight_refusal, refuse_if_carried_on
from tournaments.services.entries.late_bounties import (
    SELL_IT_AGAIN,
    UNDO_THE_KNOCKOUT,
    knockouts_stay,
)
from tournaments.services.entries.offers import SHARE_A_LIMIT, offers_of
from tournaments.services.entries.purchases import Sale
from tournaments.services.entries.waiting_list import give_up_places
from tournaments.services.payouts import prize_table
from tournaments.services.payouts.bounties import pots_of, rebought_knockouts
from tournaments.services.payouts.saves import refuse_if_field_shrank
from tournaments.services.players.exclusions import refuse_if_excluded
from tournaments.services.tickets import holding

VOID = Action("void", Duty.DESK, undo_duty=Duty.DESK)

UNDONE = "Undone"


def void_entry(actor: Actor, entry: Entry, reason: str) -> list[Void]:
    """Refunds the entry and everything bought on it."""
    voids = void_entries(actor, entry.tournament, [entry.pk], reason)
    entry.refresh_from_db()
    return voids


def void_entries(
    actor: Actor, tournament: Tournament, entry_ids: Iterable[int], reason: str
) -> list[Void]:
    reason = clean_reason(reason)
    with changing(actor, tournament, VOID) as change:
        entries = purchases.load_entries(tournament, entry_ids, "entries")
        voids = refund_entries(change, entries, reason)
        give_up_places(tournament, entries)
        if len(entries) == 1:
            summary = f"Voided the entry of {mention(entries[0].player_id)}"
        else:
            summary = f"Voided {len(entries):,} entries"
        change.log(VOID, summary, reason=reason, undo={"voids": [void.pk for void in voids]})
        alternates.fill_seats(change)
        return voids


def void_purchase(actor: Actor, purchase: Purchase, reason: str) -> list[Void]:
    reason = clean_reason(reason)
    with changing(actor, purchase.tournament, VOID) as change:
        purchases.refuse_if_void(purchase)
        if purchase.is_entry:
            return void_entry(actor, purchase.entry, reason)
        sold = Purchase.objects.filter(pk=purchase.pk)
        _refuse_if_bagged(sold)
        removal = _removals([purchase.entry_id]).first()
        with knockouts_stay(change.tournament, [purchase], UNDO_THE_KNOCKOUT):
            (void,) = refund_all(change, sold, reason)
        prize_table.pool_changed(change, "Purchase voided")
        if purchase.knockout and purchase.knockout["by"]:
            change.warn(f"The knockout of {purchase.entry.player} before this rebuy is taken back.")
        what = purchase.get_kind_display().lower()
        summary = f"Voided the {what} of {mention(purchase.entry.player_id)}"
        removed = [removal.pk, min(purchase.chips, removal.chips_removed)] if removal else None
        change.log(VOID, summary, reason=reason, undo={"voids": [void.pk], "removed": removed})
        return [void]


def refund_all(change: Change, sold: QuerySet[Purchase], reason: str) -> list[Void]:
    """Voids the purchases. Each is refunded by the way that it was paid in the end."""
    if voided := sold.filter(void__isnull=False).first():
        raise purchases.already_void(voided)
    rows = sorted(with_method(sold).order_by(), key=lambda purchase: purchase.number)
    _refuse_if_part_paid(rows)
    chips: Counter[int] = Counter()
    for purchase in rows:
        chips[purchase.entry_id] -= purchase.chips
        if purchase.knockout:
            purchases.show_in_history(purchase.knockout, stands=False)
    purchases.add_to_counted_stacks(chips)
    holding.give_back([number for row in rows for number in row.ticket_ids])
    # A forfeit has taken these chips out of play once already.
    for removal in _removals(chips):
        removal.chips_removed = max(removal.chips_removed + chips[removal.entry_id], 0)
        removal.save(update_fields=["chips_removed"])
    event, cashier = change.tournament, account_of(change.actor)
    return Void.objects.bulk_create(
        Void(tournament=event, purchase=row, reason=reason, method=row.paid_by, cashier=cashier)
        for row in rows
    )


def _refuse_if_part_paid(rows: list[Any]) -> None:
    """Voiding a debt or a comp refunds nothing, so the player would lose the part they paid."""
    unpaid = {row.pk: row for row in rows if row.paid_by in {Method.OWED, Method.COMP}}
    parts = Payment.objects.parts().filter(tournament=rows[0].tournament_id) if unpaid else []
    for part in parts:
        if purchase := unpaid.get(part.purchase_id):
            raise RuleError(
                "part_paid",
                f"Part of receipt {purchase.number} was paid in settling up, on slip "
                f"{part.number}. Undo that transfer first.",
            )


def _refuse_if_bagged(sold: QuerySet[Purchase]) -> None:
    """Refuses to void purchases whose chips have been counted into a bag."""
    bags = Bag.objects.filter(entry__purchases__in=sold, flight=F("entry__purchases__flight"))
    if bag := bags.first():
        raise RuleError(
            "has_bag",
            f"{bag.entry.player} has bagged those chips in {bag.flight}. Undo that first.",
        )


def _removals(entry_ids: Iterable[int]) -> QuerySet[Elimination]:
    """How these entries left, where that took their chips out of play."""
    theirs = Elimination.objects.filter(entry__in=list(entry_ids))
    return theirs.exclude(kind=Elimination.Kind.KNOCKOUT)


def refund_entries(change: Change, entries: list[Entry], reason: str) -> list[Void]:
    """Voids the entries inside an open change, and writes no history line."""
    event, ids = change.tournament, [entry.pk for entry in entries]
    for entry in entries:
        if entry.status == Entry.Status.VOID:
            raise RuleError("already_void", f"The entry of {entry.player} is already void.")
        if entry.status == Entry.Status.QUALIFIED:
            raise RuleError(
                "entry_out",
                f"{entry.player} has reached the target. Undo that, then void the entry.",
            )
        if entry.status == Entry.Status.OUT:
            raise RuleError(
                "entry_out", f"{entry.player} is out. Undo the elimination, then void the entry."
            )
    if event.bounty and (knockout := Knockout.objects.filter(by__in=ids).first()):
        raise RuleError(
            "has_knockouts", f"{knockout.by.player} has won a bounty. Undo that knockout first."
        )
    rebought = {pk for pot in rebought_knockouts(event) for pk in (pot.out, *(pot.by or ()))}
    for entry in entries:
        if entry.pk in rebought:
            raise RuleError(
                "has_knockouts",
                f"{entry.player} won or lost a bounty just before a rebuy. Void that rebuy first.",
            )
    sold = Purchase.objects.not_voided().filter(entry__in=ids)
    _refuse_if_bagged(sold)
    voids = refund_all(change, sold, reason)
    alternates.take_all_out_of_play(entries, Entry.Status.VOID)
    for entry in {entry.playing_in_id: entry for entry in entries}.values():
        alternates.refuse_if_nobody_left(change.follow(entry))
    refuse_if_field_shrank(event)
    prize_table.pool_changed(change, "Entry voided")
    return voids


@registration.REGISTER.undone_by
def _undo_registration(change: Change, data: dict[str, Any]) -> None:
    entries = purchases.load_entries(change.tournament, data["entries"], "entries")
    # Entries that were voided one by one are skipped. If all were, `refund_entries` refuses.
    standing = [entry for entry in entries if entry.status != Entry.Status.VOID]
    refund_entries(change, standing or entries, UNDONE)
    alternates.fill_seats(change)


@purchases.SELL.undone_by
def undo_sale(change: Change, data: dict[str, Any]) -> None:
    sold = Purchase.objects.filter(pk__in=data["purchases"])
    # Receipts that were voided one by one are skipped. If all were, `refund_all` refuses.
    if sold.not_voided().exists():
        sold = sold.not_voided()
    _refuse_if_bagged(sold)
    with knockouts_stay(change.tournament, sold.all(), UNDO_THE_KNOCKOUT):
        refund_all(change, sold, UNDONE)
    prize_table.pool_changed(change, "Purchase voided")


@VOID.undone_by
def undo_void(change: Change, data: dict[str, Any]) -> None:
    """Sells the same things again at their old prices, on new receipts."""
    event = change.tournament
    voids = list(event.voids.select_related("purchase__entry__player").filter(pk__in=data["voids"]))
    old = [void.purchase for void in voids]
    _check_terms(event, old)
    _refuse_if_bagged(Purchase.objects.filter(pk__in=[purchase.pk for purchase in old]))
    refuse_if_excluded({purchase.entry.player_id for purchase in old})
    returning = [purchase.entry for purchase in old if purchase.is_entry]
    _bring_back(change, returning)
    _check_may_hold(event, [p for p in old if not p.is_entry], {entry.pk for entry in returning})
    with knockouts_stay(event, [] if returning else old, SELL_IT_AGAIN):
        sell_again(change, voids)
    for knockout in filter(None, (purchase.knockout for purchase in old)):
        purchases.refuse_unless_counted(event, knockout["by"])
        if has_circle(pots_of(event)):
            raise RuleError("changed_since", "A knockout has changed since. Undo that first.")
    # Release 1.0.0 took nothing off a forfeit, so its lines have nothing to put back.
    if "removed" in data and (removal := _removals([old[0].entry_id]).first()):
        elimination, chips = data["removed"] or (None, 0)
        removal.chips_removed += chips if elimination == removal.pk else old[0].chips
        removal.save(update_fields=["chips_removed"])
    prize_table.pool_changed(change, "Void undone")


def sell_again(change: Change, voids: Sequence[Void]) -> None:
    """Writes new receipts for refunded purchases, asking the questions that registering asks."""
    event, old = change.tournament, [void.purchase for void in voids]
    entered = [void for void in voids if void.purchase.is_entry]
    players = Player.objects.in_bulk(void.purchase.entry.player_id for void in entered)
    entry_terms.ask_about_notes(change, list(players.values()))
    charged = [v.purchase for v in entered if v.method != Method.COMP and not v.purchase.ticket_id]
    held = holding.tickets_held(event, [purchase.entry.player_id for purchase in charged])
    entry_terms.ask_about_tickets(change, players, held, spent={})
    tickets = Ticket.objects.in_bulk([number for one in old for number in one.ticket_ids])
    sales = [
        Sale(
            p.entry,
            p.kind,
            p.split,
            p.chips,
            v.method,
            [tickets[number] for number in p.ticket_ids],
            p.flight_id,
            p.head_from,
            p.knockout,
        )
        for p, v in zip(old, voids, strict=True)
    ]
    again = purchases.write_purchases(change, sales)
    _follow_receipts(event, {was.pk: now.pk for was, now in zip(old, again, strict=True)})


def _follow_receipts(event: Tournament, resold: dict[int, int]) -> None:
    """Points older undo data at the new receipts, so that the first sale can still be undone."""
    for line in event.history.filter(undo__has_key="purchases", undone_at=None):
        if line.undo and resold.keys() & line.undo["purchases"]:
            line.undo["purchases"] = [resold.get(pk, pk) for pk in line.undo["purchases"]]
            line.save(update_fields=["undo"])


def _check_terms(event: Tournament, old: list[Purchase]) -> None:
    """Refuses to restore a sale that no longer fits the bounty or the rake, changed since."""
    instead = "so the void cannot be undone. Sell it again at today's price instead."
    for split, is_entry, kind in {(one.split, one.is_entry, one.kind) for one in old}:
        needs_bounty = is_entry and event.bounty and not event.bounty_optional
        if (split.bounty and not event.bounty) or (needs_bounty and not split.bounty):
            how = "added" if event.bounty else "removed"
            raise RuleError("changed_since", f"Bounties have been {how} since that sale, {instead}")
        if kind == Purchase.Kind.LATE_BOUNTY:
            continue  # It has no part for the prizes, and so bears no rake.
        try:
            check_split(split, event.rake_percent, "rake_percent")
        except RuleError as error:
            raise RuleError(
                "changed_since", f"The rake is now more than that sale can pay, {instead}"
            ) from error


def _bring_back(change: Change, entries: list[Entry]) -> None:
    others = registration.entries_by_player(change.tournament, [e.player_id for e in entries])
    for entry in entries:
        flight, theirs = change.follow(entry), others[entry.player_id]
        refuse_if_carried_on(flight)
        if refusal := flight_refusal(flight, entry.player, theirs):
            raise refusal
        last = next((one for one in theirs[::-1] if one.playing_in_id == flight.pk), None)
        if (last and last.pk) != entry.previous_id or (last and last.status != Entry.Status.OUT):
            raise RuleError("already_entered", f"{entry.player} has another entry by now.")
        if last and last.elimination.kind == Elimination.Kind.DISQUALIFIED:
            raise RuleError("disqualified", f"{entry.player} was disqualified and cannot re-enter.")
    alternates.take_all_out_of_play(entries, Entry.Status.WAITING)
    for flight_id in {entry.playing_in_id for entry in entries}:
        alternates.admit_many(change, [e for e in entries if e.playing_in_id == flight_id])


def _check_may_hold(event: Tournament, extras: list[Purchase], returning: set[int]) -> None:
    offers, bought = offers_of(event), purchases.times_bought(p.entry for p in extras)
    for purchase in extras:
        entry, offer = purchase.entry, offers.get(purchase.kind)
        if entry.status == Entry.Status.VOID and entry.pk not in returning:
            raise purchases.not_in_play(entry)
        if offer and (refusal := purchases.limit_refusal(event, entry, offer, bought)):
            what = offer.name
            if event.max_extras is not None and offer.kind in SHARE_A_LIMIT:
                what = "rebuy or add-on"
            raise RuleError(refusal.code, f"{entry.player} has bought another {what} since.")
        bought[entry.pk, purchase.kind] += 1
