"""A rebuy for a player who has just been marked out."""

from dataclasses import replace
from typing import Any

from tournaments.models import Elimination, Entry, Method, Purchase, Tournament
from tournaments.rules.errors import RuleError
from tournaments.services.core.actions import Action
from tournaments.services.core.change import Actor, Change, Duty, changing
from tournaments.services.core.history import mention
from tournaments.services.entries import purchases, voids
from tournaments.services.entries.offers import (
    Offer,
    offer_at,
    offer_refusal,
    sizes_for,
    sizes_of,
    sizes_on_sale,
)
from tournaments.services.entries.purchases import Bought, Sale
from tournaments.services.entries.registration_window import catch_up
from tournaments.services.payouts import prize_table
from tournaments.services.play import corrections
from tournaments.services.players.exclusions import refuse_if_excluded

REBUY_BACK_IN = Action("rebuy_back_in", Duty.DESK, undo_duty=Duty.DESK, of_flight=True)


def sell(
    actor: Actor,
    entry: Entry,
    kind: str,
    method: str = Method.CASH,
    *,
    price: int | None = None,
    chips: int | None = None,
    receipts: int | None = None,
) -> Purchase:
    """Sells a rebuy or an add-on. A rebuy also puts a player who was knocked out back in play.

    If the rebuy holds a bounty, the knockout stands and they get a new head. If not, it is taken
    back. `chips` and `receipts` are what the screen showed, as in `purchases.sell_to_many`.
    """
    event = entry.tournament
    with changing(actor, event, REBUY_BACK_IN) as change:
        entry.refresh_from_db(fields=["status", "chips", "playing_in"])
        if receipts is not None:
            purchases.refuse_if_sold_since([entry], {entry.pk: receipts})
        if kind != Purchase.Kind.REBUY or entry.status != Entry.Status.OUT:
            return purchases.sell_to_many(
                actor, event, [entry.pk], kind, method, price=price, chips=chips
            )[0]
        catch_up(change)
        bought = purchases.times_bought([entry])
        sizes = sizes_for(sizes_on_sale(event, kind), kind, bought[entry.pk, kind])
        offer = offer_at(event, entry, sizes, price, chips)
        if refusal := rebuy_refusal(event, entry, offer, bought):
            raise refusal
        refuse_if_excluded([entry.player_id])
        undo = corrections.put_back(change, entry) | {"chips": entry.chips}
        # They lost every chip, whatever the last count said.
        Entry.objects.filter(pk=entry.pk, chips__isnull=False).update(chips=0)
        sale = Sale(entry, kind, offer.split, offer.chips, method)
        if offer.split.bounty:
            knockout = {"row": undo["elimination"], "by": sorted(undo["by"]), "line": undo["line"]}
            sale = replace(sale, head_from=event.revision, knockout=knockout)
        (sold,) = purchases.write_purchases(change, [sale])
        prize_table.pool_changed(change, "Late rebuy")
        entry.refresh_from_db(fields=["status", "table", "seat", "chips"])
        summary = f"Rebuy for {mention(entry.player_id)}, who is back in at {entry.seat_label}"
        change.log(REBUY_BACK_IN, summary, undo=undo | {"purchases": [sold.pk]})
        return sold


def rebuys_for(event: Tournament, entry: Entry) -> list[Offer]:
    """The sizes of rebuy that would bring this player, who is out, back in."""
    bought, kind = purchases.times_bought([entry]), Purchase.Kind.REBUY
    sizes = sizes_for(sizes_of(event), kind, bought[entry.pk, kind])
    return [] if not sizes or rebuy_refusal(event, entry, sizes[0], bought) else sizes


def rebuy_refusal(
    event: Tournament, entry: Entry, offer: Offer, bought: Bought
) -> RuleError | None:
    """Why this player, who is out, cannot rebuy now."""
    if entry.elimination.kind != Elimination.Kind.KNOCKOUT:
        return purchases.not_in_play(entry)
    flight = event.flight_by(entry.playing_in_id)
    return offer_refusal(flight, offer) or purchases.limit_refusal(event, entry, offer, bought)


@REBUY_BACK_IN.undone_by
def _undo(change: Change, data: dict[str, Any]) -> str:
    voids.undo_sale(change, data)
    # The knockout's winners may have been corrected since the sale.
    knockout = Purchase.objects.get(pk=data["purchases"][0]).knockout or data
    corrections.put_out_again(change, data | {"by": knockout["by"]})
    Entry.objects.filter(pk=data["elimination"]["entry_id"]).update(chips=data["chips"])
    return "They are out again."
