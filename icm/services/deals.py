"""Proposing, accepting, declining and undoing a deal."""

from collections.abc import Mapping
from typing import Any

from django.utils import timezone

from icm.engine.analysis import LABELS, Terms
from icm.models import Deal
from icm.services.position import Position, count_sentence
from tournaments.models import Entry, Tournament
from tournaments.rules.errors import RuleError, invalid
from tournaments.services.core.actions import Action
from tournaments.services.core.change import Actor, Change, Duty, changing
from tournaments.services.core.roles import account_of
from tournaments.services.entries.purchases import next_number
from tournaments.services.payouts import prize_table
from tournaments.services.payouts.figures import Figures
from tournaments.services.play import agreements, corrections

PROPOSE_DEAL = Action("deal_proposed", Duty.DIRECT)
DECLINE_DEAL = Action("deal_declined", Duty.DIRECT, undo_duty=Duty.DIRECT, keeps_winnings=True)
UNCOUNTED_METHODS = ("even", "custom")

_CANNOT_ACCEPT = {
    Deal.Status.STALE: (
        "deal_stale",
        "The players, stacks or prizes have changed since this deal was proposed. "
        "Propose a new one.",
    ),
    Deal.Status.DECLINED: ("deal_declined", "This deal was declined. Propose a new one."),
    Deal.Status.ACCEPTED: ("deal_accepted", "This deal has already been accepted."),
    Deal.Status.UNDONE: ("deal_undone", "This deal was undone. Propose a new one."),
}


def propose_deal(
    actor: Actor,
    tournament: Tournament,
    method: str = "icm",
    left_to_play_for: int = 0,
    unit: int = 1,
    *,
    amounts: Mapping[int, int] | None = None,
    seen: int | None = None,
    play_on: bool = False,
    counted: bool | None = None,
) -> Deal:
    """Stores a proposal. Custom `amounts` are by entry id. `seen` is the screen's play revision.

    An even or custom deal needs no count. Unless told, it uses the stacks if all are recorded.
    """
    with changing(actor, tournament, PROPOSE_DEAL) as change:
        refuse_if_changed(tournament, seen)
        needs_count = method not in UNCOUNTED_METHODS
        if counted is None:
            counted = needs_count or not tournament.entries.active().filter(chips=None).exists()
        if needs_count and not counted:
            raise invalid("method", "Only an even or a custom deal can do without a chip count.")
        position = Position(Figures(tournament), counted=counted)
        analysis, figures = position.analysis, position.figures
        prize_table.refuse_if_unassigned(figures)
        if amounts is not None and set(amounts) != set(position.names):
            raise invalid("amounts", "Give one amount for each player who is left, and no others.")
        in_order = None if amounts is None else [amounts[entry] for entry in position.names]
        chop = analysis.chop(Terms(method, left_to_play_for, unit, in_order))
        refuse_too_little_left(position, left_to_play_for)
        shares: list[dict[str, Any]] = [
            {
                "entry": entry.pk,
                "chips": entry.chips if counted else None,
                "amount": amount,
                "secured": secured,
            }
            for entry, amount, secured in zip(
                position.entries, chop.amounts, analysis.secured, strict=True
            )
        ]
        if tournament.bounty:
            shares = [share | {"bounty": position.bounties[share["entry"]]} for share in shares]
        deal = Deal.objects.create(
            tournament=tournament,
            number=next_number(Deal, tournament),
            method=method,
            left_to_play_for=left_to_play_for,
            play_on=play_on,
            rounding_unit=unit,
            prizes=analysis.prizes,
            shares=shares,
            chips_in_play=figures.chips_in_play,
            play_revision=tournament.play_revision,
            created_by=account_of(actor),
        )
        change.log(PROPOSE_DEAL, f"Proposed {_describe(deal, figures)}")
        return deal


def accept_deal(actor: Actor, deal: Deal, *, stacks_confirmed: bool = False) -> None:
    """Records that all agreed. It asks about stacks that miss the chips in play."""
    tournament = deal.tournament
    with changing(actor, tournament, agreements.AGREE_PRIZES) as change:
        deal.refresh_from_db()
        deal.tournament = tournament
        if deal.status in _CANNOT_ACCEPT:
            raise RuleError(*_CANNOT_ACCEPT[deal.status])
        position = Position(Figures(tournament), counted=deal.is_counted)
        if position.analysis.prizes != deal.prizes:
            raise RuleError(*_CANNOT_ACCEPT[Deal.Status.STALE])
        refuse_too_little_left(position, deal.left_to_play_for)
        summary = f"Accepted {_describe(deal, position.figures)}"
        if deal.chip_difference:
            counted = deal.chips_in_play + deal.chip_difference
            miscount = count_sentence(counted, deal.chips_in_play, position.figures.locale)
            if not stacks_confirmed:
                change.ask(miscount)
            summary += f". {miscount}"
        shares = {share["entry"]: share["amount"] for share in deal.shares}
        deal.agreement = agreements.record_agreement(
            actor,
            tournament,
            shares,
            deal.left_to_play_for,
            summary=summary,
            play_on=deal.play_on,
            counted=deal.is_counted,
        )
        Deal.objects.filter(pk=deal.pk).update(agreement=deal.agreement)


def decline_deal(actor: Actor, deal: Deal) -> None:
    """Records that not everyone agreed. It takes no name or reason, so none can be stored."""
    tournament = deal.tournament
    with changing(actor, tournament, DECLINE_DEAL) as change:
        deal.refresh_from_db()
        deal.tournament = tournament
        if deal.agreement or deal.declined_at:
            raise RuleError(*_CANNOT_ACCEPT[deal.status])
        deal.declined_at = timezone.now()
        Deal.objects.filter(pk=deal.pk).update(declined_at=deal.declined_at)
        summary = f"Marked {_describe(deal, Figures(tournament))} as declined"
        change.log(DECLINE_DEAL, summary, undo={"deal": deal.pk})


@DECLINE_DEAL.undone_by
def _undo_decline(change: Change, data: dict[str, Any]) -> None:
    change.tournament.deals.filter(pk=data["deal"]).update(declined_at=None)


def undo_deal(actor: Actor, deal: Deal) -> None:
    if deal.agreement is None:
        raise RuleError(
            "not_accepted", "This deal was never accepted, so there is nothing to undo."
        )
    agreements.undo_agreement(actor, deal.agreement)
    deal.tournament.refresh_from_db()


def undone_after_play(tournament: Tournament) -> Deal | None:
    """The last deal agreed, if it was undone and the event is finished without it."""
    if tournament.status != Tournament.Status.FINISHED:
        return None
    agreed = tournament.deals.exclude(agreement=None).select_related("agreement")
    deal = agreed.order_by("agreement_id").last()
    return deal if deal and deal.status == Deal.Status.UNDONE and out_since(deal) else None


def out_since(deal: Deal) -> list[Entry]:
    """The deal's players who have since gone out, the last one first."""
    out = deal.tournament.eliminations.filter(entry__in=[share["entry"] for share in deal.shares])
    return [one.entry for one in out.select_related("entry__player").order_by("-hand__order", "pk")]


def put_back_in_play(actor: Actor, deal: Deal) -> list[Entry]:
    """Restores the players of an undone deal, all or none, so that they can make another."""
    tournament = deal.tournament
    with changing(actor, tournament, Duty.DIRECT):
        if undone_after_play(tournament) != deal:
            raise RuleError(
                "changed_since", "The event has changed, so nobody was put back. Look at it again."
            )
        entries = out_since(deal)
        for entry in entries:
            entry.tournament = tournament
            corrections.restore(actor, entry)
        return entries


def refuse_if_changed(tournament: Tournament, seen: int | None) -> None:
    if seen is not None and seen != tournament.play_revision:
        raise RuleError(
            "stale",
            "The players, stacks or prizes changed after these figures were shown. "
            "Look at the new ones, then try again.",
        )


def refuse_too_little_left(position: Position, left_to_play_for: int) -> None:
    if left_to_play_for < position.least_left:
        raise RuleError(
            "too_little_left",
            f"This venue has a deal leave at least {position.figures.money(position.least_left)} "
            "to play for.",
        )


def _describe(deal: Deal, figures: Figures) -> str:
    left = deal.left_to_play_for
    rest = ""
    if left:
        rest = f", {figures.money(left)} left to play for"
    elif deal.play_on:
        rest = ", playing on"
    return f"deal {deal.number} ({LABELS[deal.method]}, {len(deal.shares):,} players{rest})"
