"""Whether a final that is set up still has the players, and the stacks, that the standings give."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from decimal import Decimal
from typing import Any

from tournaments.models import Entry, Purchase, Season, Standing, Tournament
from tournaments.rules.names import ordinal
from tournaments.rules.seasons.points import as_decimal
from tournaments.services.core.together import for_each
from tournaments.services.payouts.figures import Figures
from tournaments.services.players.exclusions import exclusions_of


@dataclass(frozen=True)
class FinalTerms:
    top: int
    base_stack: int
    chips_a_point: Decimal = Decimal(0)
    bonuses: Sequence[int] = ()  # chips, by rank
    round_to: int = 1
    buy_in: int = 0
    from_fund: int | None = None  # None for all that it holds

    def stack_for(self, rank: int, score: int) -> int:
        bonus = self.bonuses[rank - 1] if rank <= len(self.bonuses) else 0
        chips = self.base_stack + self.chips_a_point * as_decimal(max(score, 0)) + bonus
        return max(int(chips / self.round_to + Decimal("0.5")), 1) * self.round_to

    def as_stored(self, finalists: int) -> dict[str, Any]:
        """The value for `Tournament.final_terms`. The finalists are the event's first entries."""
        exact = {"chips_a_point": str(self.chips_a_point), "bonuses": list(self.bonuses)}
        return vars(self) | exact | {"finalists": finalists}


def final_notices(season_id: int | None) -> list[str]:
    """What a director has to put right before the season's final is played."""
    finals = [final for (final,) in _finals(Season(pk=season_id))] if season_id else []
    to_play = [final for final in finals if not final.is_over]
    if to_play and finals[1:]:
        return [f"The season has {len(finals)} finals. Cancel all but one."]
    # While a night is being played or corrected, its points are missing from the standings.
    nights = Tournament.objects.filter(season=season_id, cancelled=False, points_multiplier__gt=0)
    if not to_play or nights.filter(status="running").exists():
        return []
    return _differences(to_play[0])


@for_each
def _finals(seasons: list[Season]) -> Iterable[Any]:
    finals = Tournament.objects.filter(season__in=seasons, cancelled=False, is_season_final=True)
    return [(final.season_id, final) for final in finals]


def _differences(final: Tournament) -> list[str]:
    ranked = Standing.objects.filter(season=final.season_id, rank__isnull=False)
    lines = {one.player_id: one for one in ranked.select_related("player").order_by("rank", "pk")}
    excluded = exclusions_of(lines)
    eligible = [n for n in lines.values() if n.player_id not in excluded and not n.player.erased_at]
    entries = list(final.entries.select_related("player"))
    # Release 1.1.0 kept no terms, so its final is taken to be for as many as were entered in it.
    chosen = final.final_terms.get("finalists", len(entries))
    top = final.final_terms.get("top") or max((n.rank or 0 for n in eligible[:chosen]), default=0)
    notices = []
    for entry in entries[:chosen]:
        rank = lines[entry.player_id].rank if entry.player_id in lines else None
        if entry.status != Entry.Status.VOID and (rank is None or rank > top):
            now = ordinal(rank) if rank else "unranked"
            notices.append(
                f"{entry.player} is in {final}, but is now {now}, outside the top {top}."
            )
    entered = {entry.player_id for entry in entries}
    qualified = [line for line in eligible if (line.rank or 0) <= top]
    notices += [
        f"{line.player} is now {ordinal(line.rank or 0)}, but has no entry in {final}."
        for line in qualified
        if line.player_id not in entered
    ]
    return notices + _changed_stacks(final, qualified)


def _changed_stacks(final: Tournament, qualified: list[Standing]) -> list[str]:
    stored = {name: value for name, value in final.final_terms.items() if name != "finalists"}
    if final.started_at or not stored:
        return []
    stored["chips_a_point"] = Decimal(stored["chips_a_point"])
    terms = FinalTerms(**stored)
    sold = final.purchases.not_voided().filter(kind=Purchase.Kind.ENTRY)
    stacks, count = dict(sold.values_list("entry__player", "chips")), Figures(final).count
    notices = []
    for line in qualified:
        due = terms.stack_for(line.rank or 0, line.score)
        if stacks.get(line.player_id, due) != due:
            has = count(stacks[line.player_id])
            notices.append(
                f"{line.player} has {has} chips in {final}, but is now due {count(due)}."
            )
    return notices
