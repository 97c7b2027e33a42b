"""Who wins a ticket as a part of their prize, and settling a prize that is smaller than it."""

from dataclasses import dataclass, replace
from typing import Any

from tournaments.models import Entry, Tournament
from tournaments.rules.errors import RuleError, invalid
from tournaments.rules.names import ordinal
from tournaments.rules.payouts import check_plan
from tournaments.rules.places import Placing, prizes_from
from tournaments.rules.ticket_prizes import raised_from_the_top, raised_to, wins_ticket
from tournaments.services.core.change import Actor, Change, changing, deal_in_force
from tournaments.services.core.shown import stale
from tournaments.services.payouts import prize_table
from tournaments.services.payouts.figures import Figures
from tournaments.services.payouts.payout_copy import SETTLE_TICKET_PRIZES
from tournaments.services.payouts.payout_plan import (
    plan_from_json,
    plan_of,
    plan_to_json,
    store_plan,
)
from tournaments.services.play.agreements import deal_prizes, left_to_play_for
from tournaments.services.play.hand_order import places_of

IN_CASH, FROM_PRIZES, FROM_HOUSE = WAYS = ("cash", "prizes", "house")
_SETTINGS = ("ticket_places", "ticket_for_id", "seat_value", "added_money")


def ticket_won(figures: Figures, status: str, placing: Placing | None, prize: int) -> int:
    """The value of the ticket in an entry's prize, or 0. A surrendered bag is paid in cash."""
    event = figures.tournament
    value = event.prize_ticket_value
    if not value or status == Entry.Status.SURRENDERED:
        return 0
    if placing:
        return value if wins_ticket(placing, prize, event.ticket_places, value) else 0
    # Someone who plays on after a deal is sure of a ticket once there is one for everybody left.
    is_sure = status == Entry.Status.ACTIVE and figures.field.left <= event.ticket_places
    return value if is_sure and prize >= value else 0


def ticket_at_stake(figures: Figures, status: str, prize: int, won: int) -> int:
    """The part of an agreed prize that may yet become a ticket, while its player plays on."""
    event = figures.tournament
    value = event.prize_ticket_value
    if won or not value or event.is_over or status != Entry.Status.ACTIVE:
        return 0
    most = prize + (left_to_play_for(figures) or 0)
    return min(prize, value) if most >= value else 0


@dataclass(frozen=True)
class Shortfall:
    """The ticket places whose prizes are smaller than a ticket. They are always the lowest."""

    first_place: int
    last_place: int
    amount: int  # what their prizes lack, together
    # The table that each way of settling would leave. A way that is not open is left out.
    prizes_by_way: dict[str, list[int]]

    @property
    def places(self) -> str:
        """Such as "3rd place" or "2nd to 4th place"."""
        if self.first_place == self.last_place:
            return f"{ordinal(self.first_place)} place"
        return f"{ordinal(self.first_place)} to {ordinal(self.last_place)} place"


def shortfall_of(figures: Figures) -> Shortfall | None:
    """What a director has to settle. A deal has settled its own places, whatever they paid."""
    event = figures.tournament
    value = event.prize_ticket_value
    if not value or event.registration_open or event.cancelled or figures.table.unassigned:
        return None
    if event.awaits_paid_bags:
        return None  # Settling fixes the table, which still has to follow the bags.
    prizes, last = figures.table.prizes, min(event.ticket_places, places_of(figures))
    lacking = {
        place: value - prize
        for place, prize in enumerate(prizes_from(1, last, prizes), 1)
        if prize < value
    }
    if not lacking:
        return None
    dealt = len(deal_prizes(event))
    if last <= dealt:
        return None
    first = max(min(lacking), dealt + 1)
    ways = {IN_CASH: list(prizes)}
    if left_to_play_for(figures) is None:  # A deal or a finish by chip count fixes the table.
        if shared := raised_from_the_top(value, prizes, last, event.rounding_unit):
            ways[FROM_PRIZES] = shared
        ways[FROM_HOUSE] = raised_to(value, prizes, last)
    return Shortfall(first, last, sum(lacking[place] for place in range(first, last + 1)), ways)


def shortfall_in_words(figures: Figures, short: Shortfall) -> str:
    value = figures.money(figures.tournament.prize_ticket_value)
    if short.first_place == short.last_place:
        (prize,) = prizes_from(short.first_place, 1, figures.table.prizes)
        return f"{short.places} pays {figures.money(prize)}, less than its {value} ticket."
    return f"The prizes for {short.places} are less than their {value} tickets."


def refuse_if_short(figures: Figures) -> None:
    if short := shortfall_of(figures):
        raise RuleError(
            "ticket_prize_short",
            f"{shortfall_in_words(figures, short)} No prize is paid until a director settles that.",
        )


def settle_ticket_prizes(
    actor: Actor, tournament: Tournament, way: str, *, seen: int | None = None
) -> None:
    """Settles the prizes that are smaller than their tickets, in one of `WAYS`.

    Those places are paid in cash, or are raised to a ticket by the higher prizes or by the house.
    `seen` is the number of the payout version that the director was looking at.
    """
    if way not in WAYS:
        raise invalid("way", f"The way of settling is one of: {', '.join(WAYS)}.")
    with changing(actor, tournament, SETTLE_TICKET_PRIZES) as change:
        figures = Figures(tournament)
        if not (short := shortfall_of(figures)):
            raise RuleError("nothing_to_settle", "No prize is waiting to be settled.")
        if figures.version and seen not in {None, figures.version.number}:
            raise stale("The prizes have just changed")
        before = _terms(tournament)
        if way == IN_CASH:
            _pay_in_cash(change, short)
            summary = f"Made the prize for {short.places} all cash, with no ticket"
        else:
            summary = _raise_prizes(change, short, way)
        change.setup_changed()
        change.play_changed()
        deal = deal_in_force(tournament)
        undo = {"before": before, "after": _terms(tournament), "deal": deal and deal.pk}
        change.log(SETTLE_TICKET_PRIZES, summary, undo=undo)
        change.tell(f"{summary}.")


def _pay_in_cash(change: Change, short: Shortfall) -> None:
    change.set(ticket_places=short.first_place - 1)
    if short.first_place == 1:
        change.set(ticket_for=None, seat_value=0)


def _raise_prizes(change: Change, short: Shortfall, way: str) -> str:
    """Stores the raised table as typed amounts, and returns what was done."""
    event = change.tournament
    prize_table.refuse_after_deal(event)
    amount = Figures(event).money(short.amount)
    if way not in short.prizes_by_way:
        raise invalid("way", f"The higher prizes do not have {amount} in cash to give.")
    if way == FROM_HOUSE:
        change.set(added_money=event.added_money + short.amount)
    plan = replace(
        plan_of(event), mode=Tournament.PayoutMode.AMOUNTS, amounts=tuple(short.prizes_by_way[way])
    )
    check_plan(plan)
    store_plan(event, plan)
    source = "the house" if way == FROM_HOUSE else "the higher prizes"
    summary = f"Raised {short.places} to a whole ticket, with {amount} from {source}"
    prize_table.plan_changed(change, summary)
    return summary


def _terms(event: Tournament) -> dict[str, Any]:
    return {name: getattr(event, name) for name in _SETTINGS} | {
        "plan": plan_to_json(plan_of(event))
    }


@SETTLE_TICKET_PRIZES.undone_by
def _undo(change: Change, data: dict[str, Any]) -> None:
    event, before, after = change.tournament, data["before"], data["after"]
    is_same = all(getattr(event, name) == after[name] for name in _SETTINGS)
    if not is_same or plan_of(event) != plan_from_json(after["plan"]):
        raise RuleError("changed_since", "The prizes have changed again since. Undo that first.")
    target = before["ticket_for_id"]
    if not Tournament.objects.filter(pk=target, currency=event.currency).exists():
        raise RuleError("changed_since", "The event that the tickets were for has changed or gone.")
    deal = deal_in_force(event)
    if deal and deal.pk != data["deal"]:
        # A deal that was made since then counted on the tickets as they were settled.
        prize_table.refuse_after_deal(event)
    change.set(**{name: before[name] for name in _SETTINGS})
    change.setup_changed()
    change.play_changed()
    if before["ticket_places"] == after["ticket_places"]:
        store_plan(event, plan_from_json(before["plan"]))
        prize_table.plan_changed(change, "Settling of the ticket prizes undone")
