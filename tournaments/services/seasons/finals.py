"""The season's final: the top of the standings, with stacks by standing."""

from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal

from tournaments.models import Method, Player, Season, Tournament
from tournaments.rules.errors import RuleError, invalid
from tournaments.rules.limits import MAX_CHIPS, MAX_NAME
from tournaments.services.core import conversation, history
from tournaments.services.core.actions import Action
from tournaments.services.core.roles import Actor, Duty
from tournaments.services.core.row_locks import lock_rows
from tournaments.services.entries.registration import register
from tournaments.services.events import event_setup
from tournaments.services.floor import levels
from tournaments.services.payouts.payout_copy import plan_to_copy
from tournaments.services.payouts.payout_plan import store_plan
from tournaments.services.payouts.season_fund import fund_of
from tournaments.services.players.exclusions import exclusions_of
from tournaments.services.seasons.finalists import FinalTerms
from tournaments.services.seasons.season_setup import changing_season, last_night
from tournaments.services.seasons.standings import standings_of

CREATE_FINAL = Action("season_final", Duty.DIRECT)
MOST_FINALISTS = 500


@dataclass(frozen=True)
class Finalist:
    player: Player
    rank: int
    score: int
    chips: int


def finalists_of(season: Season, terms: FinalTerms) -> list[Finalist]:
    """The finalists: all who share the last rank are in, and excluded players are left out."""
    if not 2 <= terms.top <= MOST_FINALISTS:
        raise invalid("top", f"A final has from 2 to {MOST_FINALISTS} players.")
    for name in ("base_stack", "round_to"):
        if not 1 <= getattr(terms, name) <= MAX_CHIPS:
            raise invalid(name, f"Give from 1 to {MAX_CHIPS:,} chips.")
    extras = [terms.chips_a_point, *map(Decimal, terms.bonuses)]
    if not all(0 <= chips <= MAX_CHIPS for chips in extras):
        raise invalid("chips_a_point", f"Extra chips are from 0 to {MAX_CHIPS:,}.")
    if running := season.events.filter(status="running", points_multiplier__gt=0).first():
        raise RuleError("in_play", f"{running} is still in play. Set the final up once it is over.")
    standings, finalists = standings_of(season), []
    excluded = exclusions_of(standings.players)
    for line in (one for one in standings.ranked if one.player not in excluded):
        player = standings.players[line.player]
        if line.rank and line.rank <= terms.top and not player.erased_at:
            chips = terms.stack_for(line.rank, line.score)
            finalists.append(Finalist(player, line.rank, line.score, chips))
    if len(finalists) < 2:
        raise RuleError("too_few", "A final needs at least two ranked players in the standings.")
    return finalists


def fingerprint(finalists: Sequence[Finalist]) -> str:
    return " ".join(f"{one.player.pk}:{one.chips}" for one in finalists)


def final_of(season: Season) -> Tournament | None:
    return season.events.filter(is_season_final=True, cancelled=False).first()


def create_final(actor: Actor, season: Season, terms: FinalTerms, *, seen: str = "") -> Tournament:
    """A freezeout on the last night's levels and payouts. A buy-in is recorded as still owed.

    `seen` is the fingerprint of the finalists that a screen showed.
    """
    with changing_season(actor, season, CREATE_FINAL):
        if final := final_of(season):
            raise RuleError("has_final", f"{final} is already set up. Cancel it to start again.")
        finalists = finalists_of(season, terms)
        if seen and seen != fingerprint(finalists):
            raise RuleError("stale", "The players or their stacks have changed. Check them again.")
        final = event_setup.create_event(
            actor,
            name=f"{season.name[: MAX_NAME - 7]}: final",
            season=season,
            buy_in=terms.buy_in,
            starting_stack=terms.base_stack,
            points_multiplier=0,
            from_fund=fund_of(season).balance if terms.from_fund is None else terms.from_fund,
            is_season_final=True,
            final_terms=terms.as_stored(len(finalists)),
        )
        if last := last_night(season):
            levels.store_levels(final, levels.levels_of(last))
            # Typed amounts and pins were for that night's pool.
            plan = plan_to_copy(last)
            fixed = plan.amounts or plan.first_prize or plan.last_prize or last.is_satellite
            if not fixed and last.currency == final.currency:
                store_plan(final, plan)
        method = Method.OWED if terms.buy_in else Method.CASH
        lock_rows(Player.objects.filter(pk__in=[one.player.pk for one in finalists]))
        with conversation.one_step() as step:
            for one in finalists:
                register(actor, final, one.player, method, chips=one.chips)
            # Each sale says how many chips to give, but not to whom. The console lists the stacks.
            step.messages.clear()
        history.record(actor, None, CREATE_FINAL, f"Set up the final of {season}")
        return final
