"""A final's players and their stacks, and whether they are still those that the standings give."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from decimal import Decimal
from typing import Any

from tournaments.models import Entry, Purchase, Season, Standing, Tournament
from tournaments.rules.names import ordinal
from tournaments.rules.seasons.points import as_decimal
from tournaments.services.core.actions import Action
from tournaments.services.core.roles import Duty
from tournaments.services.core.together import for_each
from tournaments.services.payouts.figures import Figures
from tournaments.services.players.exclusions import exclusions_of

REPLACE_FINALIST = Action("replace_finalist", Duty.DIRECT, undo_duty=Duty.DIRECT, of_flight=True)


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


def terms_of(final: Tournament) -> FinalTerms | None:
    """None for a final of release 1.1.0, which kept no terms."""
    stored = {name: value for name, value in final.final_terms.items() if name != "finalists"}
    if not stored:
        return None
    stored["chips_a_point"] = Decimal(stored["chips_a_point"])
    return FinalTerms(**stored)


class Roster:
    """Everyone who has been given a place in a final, also those whose entry is void by now."""

    def __init__(self, final: Tournament) -> None:
        self.replaced: set[int] = set()  # the entries of absent players
        self.replacements: set[int] = set()  # the entries that took their places
        undone = []
        for line in final.history.filter(kind=REPLACE_FINALIST.kind):
            if line.undo and line.undone_at:
                undone.append(line.undo["entry"])
            elif line.undo:
                self.replaced.add(line.undo["absent"])
                self.replacements.add(line.undo["entry"])
        # A player whose coming in was undone has not had their turn, so is next in rank again.
        entries = final.entries.exclude(pk__in=undone, status=Entry.Status.VOID)
        self.entries = list(entries.select_related("player"))
        self.players = {entry.player_id for entry in self.entries}


@dataclass(frozen=True)
class Starter:
    entry: Entry
    rank: int | None
    chips: int


def final_stacks(event: Tournament) -> dict[int, int]:
    """The stack that each entry of a season's final starts with. Any other event has none."""
    if not event.is_season_final:
        return {}
    kinds = [Purchase.Kind.ENTRY, Purchase.Kind.REENTRY]
    return dict(event.purchases.not_voided().filter(kind__in=kinds).values_list("entry", "chips"))


def lineup_of(final: Tournament) -> list[Starter]:
    """The final's players with their starting stacks, in the order of the standings."""
    stacks = final_stacks(final)
    entries = final.entries.filter(pk__in=stacks).select_related("player")
    lines = Standing.objects.filter(season=final.season_id, player__in=entries.values("player"))
    ranks = dict(lines.values_list("player", "rank"))
    lineup = [Starter(entry, ranks.get(entry.player_id), stacks[entry.pk]) for entry in entries]
    return sorted(lineup, key=lambda one: (one.rank is None, one.rank))


def eligible_of(final: Tournament) -> list[Standing]:
    """The season's ranked players who may play, best first."""
    return _eligible(_ranked(final))


def _ranked(final: Tournament) -> dict[int, Standing]:
    ranked = Standing.objects.filter(season=final.season_id, rank__isnull=False)
    return {one.player_id: one for one in ranked.select_related("player").order_by("rank", "pk")}


def _eligible(lines: dict[int, Standing]) -> list[Standing]:
    excluded = exclusions_of(lines)
    return [n for n in lines.values() if n.player_id not in excluded and not n.player.erased_at]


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
    lines, roster = _ranked(final), Roster(final)
    eligible, entries = _eligible(lines), roster.entries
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
    qualified = [line for line in eligible if (line.rank or 0) <= top]
    notices += [
        f"{line.player} is now {ordinal(line.rank or 0)}, but has no entry in {final}."
        for line in qualified
        if line.player_id not in roster.players
    ]
    outside = [line for line in eligible if (line.rank or 0) > top]
    stand_ins = {
        entry.player_id
        for entry in entries
        if entry.pk in roster.replacements and entry.status != Entry.Status.VOID
    }
    replacing = [line for line in outside if line.player_id in stand_ins]
    if passed_over := next((n for n in outside if n.player_id not in roster.players), None):
        notices += [
            f"{line.player} replaced a finalist, but {passed_over.player} now ranks higher."
            for line in replacing
            if (line.rank or 0) > (passed_over.rank or 0)
        ]
    return notices + _changed_stacks(final, qualified + replacing)


def _changed_stacks(final: Tournament, qualified: list[Standing]) -> list[str]:
    terms = terms_of(final)
    if final.started_at or terms is None:
        return []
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
