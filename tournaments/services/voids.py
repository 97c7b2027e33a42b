"""Taking a sale back. The purchase stays, with a refund line beside it."""

from collections.abc import Iterable
from typing import Any

from django.db.models import F
from django.db.models.functions import Greatest

from tournaments.models import Entry, Purchase, Tournament, Void
from tournaments.rules.errors import RuleError
from tournaments.rules.names import clean_reason
from tournaments.services import payouts, purchases, registration
from tournaments.services.change import Actor, Change, Duty, changing
from tournaments.services.history import mention
from tournaments.services.roles import account_of

UNDONE = "Undone"


def void_entry(actor: Actor, entry: Entry, reason: str) -> None:
    """Refunds the entry and everything bought on it."""
    void_entries(actor, entry.tournament, [entry.pk], reason)
    entry.refresh_from_db()


def void_entries(
    actor: Actor, tournament: Tournament, entry_ids: Iterable[int], reason: str
) -> None:
    reason = clean_reason(reason)
    with changing(actor, tournament, Duty.DESK) as change:
        entries = purchases.load_entries(tournament, entry_ids, "entries")
        voids = _void_entries(change, entries, reason)
        whose = f"the entry of {mention(entries[0].player_id)}"
        summary = f"Voided {whose if len(entries) == 1 else f'{len(entries):,} entries'}"
        change.log("void", summary, reason=reason, undo={"voids": [void.pk for void in voids]})
        registration.fill_seats(change)


def void_purchase(actor: Actor, purchase: Purchase, reason: str) -> None:
    reason = clean_reason(reason)
    with changing(actor, purchase.tournament, Duty.DESK) as change:
        _refuse_if_voided(purchase)
        if purchase.is_entry:
            void_entry(actor, purchase.entry, reason)
            return
        void = refund(change, purchase, reason)
        payouts.pool_changed(change, "Purchase voided")
        what = purchase.get_kind_display().lower()
        summary = f"Voided the {what} of {mention(purchase.entry.player_id)}"
        change.log("void", summary, reason=reason, undo={"voids": [void.pk]})


def refund(change: Change, purchase: Purchase, reason: str) -> Void:
    """The money goes back the way that it came, even if it came later than the sale."""
    _refuse_if_voided(purchase)
    collected = purchase.payments.standing().last()
    counted = Entry.objects.filter(pk=purchase.entry_id, chips__isnull=False)
    counted.update(chips=Greatest(F("chips") - purchase.chips, 0))
    return Void.objects.create(
        tournament=change.tournament,
        purchase=purchase,
        reason=reason,
        method=collected.method if collected else purchase.method,
        cashier=account_of(change.actor),
    )


def _refuse_if_voided(purchase: Purchase) -> None:
    if Void.objects.filter(purchase=purchase).exists():
        raise RuleError("already_void", f"Receipt {purchase.number} is already void.")


def _void_entries(change: Change, entries: list[Entry], reason: str) -> list[Void]:
    voids = []
    for entry in entries:
        if entry.status == Entry.Status.VOID:
            raise RuleError("already_void", f"The entry of {entry.player} is already void.")
        if entry.status == Entry.Status.OUT:
            raise RuleError(
                "entry_out", f"{entry.player} is out. Undo the elimination, then void the entry."
            )
        if change.tournament.bounty and entry.knockouts.exists():
            raise RuleError(
                "has_knockouts", f"{entry.player} has won a bounty. Undo that knockout first."
            )
        voids += [refund(change, purchase, reason) for purchase in entry.purchases.standing()]
        registration.take_out_of_play(entry, Entry.Status.VOID)
    everyone = change.tournament.entries
    if everyone.counted().exists() and not everyone.active().exists():
        raise RuleError("nobody_left", "That would leave no winner. Undo an elimination first.")
    payouts.pool_changed(change, "Entry voided")
    return voids


def _undo_registration(change: Change, data: dict[str, Any]) -> None:
    entries = purchases.load_entries(change.tournament, data["entries"], "entries")
    _void_entries(change, entries, UNDONE)
    registration.fill_seats(change)


def _undo_sale(change: Change, data: dict[str, Any]) -> None:
    for purchase in change.tournament.purchases.in_bulk(data["purchases"]).values():
        refund(change, purchase, UNDONE)
    payouts.pool_changed(change, "Purchase voided")


def _undo_void(change: Change, data: dict[str, Any]) -> None:
    """Sells the same things again at their old prices, on new receipts."""
    voids = change.tournament.voids.select_related("purchase").in_bulk(data["voids"])
    resold = {}
    for void in (voids[pk] for pk in data["voids"]):
        old = void.purchase
        entry = Entry.objects.get(pk=old.entry_id)
        if old.is_entry:
            _bring_back(change, entry)
        else:
            _check_may_hold(change.tournament, entry, old.kind)
        again = purchases.write_purchase(change, entry, old.kind, old.split, old.chips, void.method)
        resold[old.pk] = again.pk
    payouts.pool_changed(change, "Void undone")
    # Undoing the first sale must now take back the new receipt.
    for line in change.tournament.history.filter(kind="sell", undone_at=None):
        if line.undo and resold.keys() & line.undo["purchases"]:
            line.undo = {"purchases": [resold.get(pk, pk) for pk in line.undo["purchases"]]}
            line.save(update_fields=["undo"])


def _bring_back(change: Change, entry: Entry) -> None:
    others = list(registration.entries_of(change.tournament, entry.player))
    last = others[-1] if others else None
    if last != entry.previous or (last and last.status != Entry.Status.OUT):
        raise RuleError("already_entered", f"{entry.player} has another entry by now.")
    entry.status = Entry.Status.WAITING
    entry.save(update_fields=["status"])
    registration.admit(change, entry)


def _check_may_hold(tournament: Tournament, entry: Entry, kind: str) -> None:
    if entry.status == Entry.Status.VOID:
        raise purchases.not_in_play(entry)
    offer = purchases.offers_of(tournament).get(kind)
    bought = entry.purchases.standing().filter(kind=kind).count()
    if offer and offer.limit is not None and bought >= offer.limit:
        raise RuleError(f"{kind}_limit", f"{entry.player} has bought another {offer.name} since.")


UNDO_DUTY = Duty.DESK
UNDOERS = {"register": _undo_registration, "sell": _undo_sale, "void": _undo_void}
