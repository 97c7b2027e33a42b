"""Finishing an event now: the chip count gives the places, and they pay as scheduled."""

from dataclasses import replace

from tournaments.models import Entry, Tournament
from tournaments.rules.errors import RuleError
from tournaments.rules.names import counted
from tournaments.rules.places import Finisher, Placing, award, rank_hand
from tournaments.services.core.change import Actor, changing
from tournaments.services.entries import registration_window
from tournaments.services.payouts.figures import Figures
from tournaments.services.play.agreements import FINISH_BY_COUNT, record_agreement, remaining_prizes
from tournaments.services.play.stage import refuse_unless_together


def places_by_count(figures: Figures) -> list[tuple[Entry, Placing]]:
    """The places that the stacks give, best first. After a deal, prizes are what it left over."""
    refuse_unless_together(figures.tournament)
    playing = {e.number: e for e in figures.tournament.entries.active().select_related("player")}
    if not playing:
        raise RuleError("no_entries", "Nobody is in play.")
    if missing := [entry for entry in playing.values() if entry.chips is None]:
        others = f" and {counted(len(missing) - 1, 'other')}" if missing[1:] else ""
        raise RuleError(
            "stacks_missing",
            f"Record every stack first. There is none for {missing[0].player}{others}.",
        )
    groups = rank_hand(Finisher(number, entry.chips) for number, entry in playing.items())
    return [
        (playing[one.number], replace(one, place=figures.qualified + one.place))
        for one in award(groups, 1, remaining_prizes(figures))
    ]


def miscount(figures: Figures, places: list[tuple[Entry, Placing]]) -> list[str]:
    chips = sum(entry.chips or 0 for entry, _ in places)
    if chips == figures.chips_in_play:
        return []
    in_play = figures.count(figures.chips_in_play)
    return [f"The stacks add up to {figures.count(chips)}, but {in_play} are in play."]


def finish_by_count(
    actor: Actor, tournament: Tournament, *, seen: int | None = None, stacks_confirmed: bool = False
) -> list[str]:
    """Ends play by chip count, and returns any miscount. `seen` is the screen's play revision."""
    with changing(actor, tournament, FINISH_BY_COUNT) as change:
        if seen not in {None, tournament.play_revision}:
            raise RuleError(
                "stale", "The players, stacks or prizes have just changed. Look at them again."
            )
        refuse_unless_together(tournament)
        if tournament.registration_open:
            registration_window.close_every_flight(actor, tournament)
        figures = Figures(tournament)
        places = places_by_count(figures)
        warnings = miscount(figures, places)
        if not stacks_confirmed:
            change.ask(*warnings)
        summary = f"Finished by chip count, with {counted(len(places), 'player')} left"
        shares = {entry.pk: placing.prize for entry, placing in places}
        record_agreement(actor, tournament, shares, summary=summary, action=FINISH_BY_COUNT)
        return warnings
