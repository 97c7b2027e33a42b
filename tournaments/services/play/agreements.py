"""Prizes that the players agreed among themselves."""

from collections import Counter
from collections.abc import Mapping
from typing import Any

from django.utils import timezone

from tournaments.models import AgreedPrize, Agreement, Payment, Tournament
from tournaments.rules.errors import RuleError, invalid
from tournaments.rules.places import prizes_from
from tournaments.services.core.actions import UNDO, Action
from tournaments.services.core.change import Actor, Change, Duty, changing
from tournaments.services.entries import registration_window
from tournaments.services.floor import clock
from tournaments.services.payouts import prize_table
from tournaments.services.payouts.figures import Figures
from tournaments.services.payouts.saves import agreed_shares
from tournaments.services.play.stage import refuse_unless_together

AGREE_PRIZES = Action("deal", Duty.DIRECT, undo_duty=Duty.DIRECT)
FINISH_BY_COUNT = Action("finish_by_count", Duty.DIRECT, undo_duty=Duty.DIRECT)
_KINDS = [AGREE_PRIZES.kind, FINISH_BY_COUNT.kind]


def remaining_prizes(figures: Figures) -> list[int]:
    """A prize for each player still in. After a deal, only what it left to play for."""
    left = left_to_play_for(figures)
    prizes = figures.table.prizes[figures.qualified :] if left is None else (left,)
    return prizes_from(1, figures.field.left, prizes)


def agreed_prizes(tournament: Tournament) -> dict[int, int]:
    """What the deals in force have given each entry id, without what is left to play for."""
    agreed: Counter[int] = Counter()
    for entry, amount, *_ in agreed_shares(tournament):
        agreed[entry] += amount
    return dict(agreed)


def deal_prizes(tournament: Tournament) -> dict[int, int]:
    """The agreed prizes to show as a deal. A finish by chip count alone is not a deal."""
    is_deal = any(not by_count for *_, by_count in agreed_shares(tournament))
    return agreed_prizes(tournament) if is_deal else {}


def left_to_play_for(figures: Figures) -> int | None:
    """What a deal left to play for, or None. Not stored, as a forfeited bounty can add to it."""
    agreed = agreed_prizes(figures.tournament)
    if not agreed:
        return None
    dealt = prizes_from(figures.qualified + 1, len(agreed), figures.table.prizes)
    return sum(dealt) - sum(agreed.values())


def record_agreement(
    actor: Actor,
    tournament: Tournament,
    shares: Mapping[int, int],
    left: int = 0,
    *,
    summary: str = "Accepted a deal",
    play_on: bool = False,
    counted: bool = True,
    action: Action = AGREE_PRIZES,
) -> Agreement:
    """Records a deal, with `shares` by entry id. Closes registration if it is still open.

    If it ends play, its players are placed by their stacks, or tie if it is not `counted`.
    """
    with changing(actor, tournament, action) as change:
        refuse_unless_together(tournament)
        if tournament.entries.waiting().exists():
            raise RuleError("alternates_waiting", "Seat or refund the alternates before a deal.")
        if tournament.registration_open:
            registration_window.close_every_flight(actor, tournament)
        figures = Figures(tournament)
        prize_table.refuse_if_unassigned(figures)
        chips = dict(tournament.entries.active().values_list("pk", "chips"))
        if set(shares) != set(chips):
            raise RuleError("deal_stale", "A deal must include exactly the players who are left.")
        if min(left, *shares.values()) < 0:
            raise invalid("amounts", "An amount in a deal cannot be negative.")
        offered, due = sum(shares.values()) + left, sum(remaining_prizes(figures))
        if offered != due:
            raise invalid(
                "amounts",
                f"The deal adds up to {figures.money(offered)}, but the prizes that remain come "
                f"to {figures.money(due)}.",
            )
        agreement = Agreement.objects.create(
            tournament=tournament,
            left_to_play_for=left,
            play_on=play_on,
            by_count=action is FINISH_BY_COUNT,
        )
        AgreedPrize.objects.bulk_create(
            AgreedPrize(
                agreement=agreement,
                entry_id=entry,
                amount=amount,
                chips=(counted and chips[entry]) or 0,
            )
            for entry, amount in shares.items()
        )
        clock.end_hand(change)
        change.play_changed()
        change.log(action, summary, undo={"agreement": agreement.pk})
        return agreement


def undo_agreement(actor: Actor, agreement: Agreement) -> None:
    with changing(actor, agreement.tournament, Duty.DIRECT) as change:
        _undo(change, {"agreement": agreement.pk})
        lines = change.tournament.history.filter(kind__in=_KINDS, undo__agreement=agreement.pk)
        lines.update(undone_at=timezone.now())
        change.log(UNDO, "Undid the deal")
    agreement.refresh_from_db()


def _slips_before(agreement: Agreement) -> list[int]:
    """Slips paid before the deal, by the history's order: the clock may have been set back."""
    history = agreement.tournament.history
    accepted = history.filter(kind__in=_KINDS, undo__agreement=agreement.pk).values("pk")[:1]
    earlier = history.filter(undo__has_key="slip", pk__lt=accepted)
    slips = []
    for undo in filter(None, earlier.values_list("undo", flat=True)):
        # Settling up writes many slips in one line.
        slips += [undo["slip"], *undo.get("slips", ()), *undo.get("hosts_slips", ())]
    return slips


@AGREE_PRIZES.undone_by
@FINISH_BY_COUNT.undone_by
def _undo(change: Change, data: dict[str, Any]) -> None:
    tournament = change.tournament
    in_force = list(tournament.agreements.in_force())
    if data["agreement"] not in [agreement.pk for agreement in in_force]:
        raise RuleError("already_undone", "That deal has already been undone.")
    agreement = in_force[-1]
    if agreement.pk != data["agreement"]:
        raise RuleError("later_deal", "A later deal builds on this one. Undo that first.")
    paid = tournament.payments.in_force().filter(
        kind=Payment.Kind.PRIZE, entry__player__in=agreement.prizes.values("entry__player")
    )
    if payment := paid.exclude(number__in=_slips_before(agreement)).first():
        raise RuleError(
            "already_paid",
            f"{payment.entry.player} has been paid under this "
            f"{'finish' if agreement.by_count else 'deal'}, so it cannot be undone.",
        )
    agreement.undone_at = timezone.now()
    agreement.save(update_fields=["undone_at"])
    change.play_changed()
    if len(in_force) == 1:
        prize_table.save_version(change, "Deal undone")
