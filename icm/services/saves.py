"""A save, as a new version of the event's payout table."""

from dataclasses import replace

from icm.engine.saves import save
from icm.services.deals import refuse_if_changed
from tournaments.models import Tournament
from tournaments.rules.errors import RuleError
from tournaments.rules.names import ordinal
from tournaments.services.core.change import Actor, Duty, changing
from tournaments.services.floor import clock
from tournaments.services.payouts import prize_table
from tournaments.services.payouts.figures import Figures
from tournaments.services.payouts.payout_plan import plan_of
from tournaments.services.play.stage import refuse_unless_together


def refuse_unless_saveable(figures: Figures) -> None:
    event = figures.tournament
    refuse_unless_together(event)
    if event.registration_open:
        raise RuleError("registration_open", "Close registration first: a save fixes the prizes.")
    if event.is_satellite:
        raise RuleError("satellite", "A satellite pays whole seats. Use a custom deal instead.")
    prize_table.refuse_after_deal(event)
    prize_table.refuse_if_unassigned(figures)


def saved_prizes(figures: Figures, place: int, amount: int, from_top: int) -> list[int]:
    """The prizes as a save would leave them. It writes nothing."""
    refuse_unless_saveable(figures)
    unit, left = figures.tournament.rounding_unit, figures.field.left
    return save(figures.table.prizes, left, place, amount, from_top, unit, figures.money)


def make_save(
    actor: Actor,
    tournament: Tournament,
    place: int,
    amount: int,
    from_top: int = 1,
    *,
    seen: int | None = None,
) -> None:
    with changing(actor, tournament, Duty.DIRECT) as change:
        refuse_if_changed(tournament, seen)
        figures = Figures(tournament)
        prizes = saved_prizes(figures, place, amount, from_top)
        source = "first prize" if from_top == 1 else f"the top {from_top} prizes"
        reason = f"Save: {figures.money(amount)} down to {ordinal(place)} place, from {source}"
        # The players have agreed these very amounts, whatever was pinned or promised to first.
        plan = replace(
            plan_of(tournament),
            mode=Tournament.PayoutMode.AMOUNTS,
            amounts=tuple(prizes),
            first_prize=None,
            last_prize=None,
            min_first_prize=None,
        )
        prize_table.set_plan(actor, tournament, plan, reason=reason)
        clock.end_hand(change)
