"""Where an event stands for a deal: who is left, their chips and the prizes that remain."""

from collections import Counter
from collections.abc import Sequence
from fractions import Fraction
from functools import cached_property
from math import ceil

from icm.engine.analysis import Analysis
from icm.engine.chops import most_left_to_play_for
from tournaments.models import Entry, Venue
from tournaments.rules.errors import RuleError
from tournaments.rules.money import format_count
from tournaments.rules.names import counted
from tournaments.rules.words import later, tr
from tournaments.services.payouts.figures import Figures
from tournaments.services.play.agreements import agreed_prizes, remaining_prizes
from tournaments.services.play.stage import refuse_unless_together


class Position:
    """Who is left, with their chips and prizes. It caches, so make a new one after a change."""

    def __init__(self, figures: Figures, *, counted: bool = True) -> None:
        """Unless `counted`, the stacks are ignored and the players are treated alike."""
        self.counted = counted
        self.figures = figures
        self.event = figures.tournament

    @cached_property
    def entries(self) -> list[Entry]:
        """The entries in play, chip leader first."""
        playing = self.event.entries.active().select_related("player")
        if not self.counted:
            return list(playing)
        return sorted(playing, key=lambda entry: (-(entry.chips or 0), entry.number))

    @cached_property
    def names(self) -> dict[int, str]:
        return names_of(self.entries)

    @cached_property
    def secured(self) -> Counter[int]:
        """What accepted deals have given each player, by entry id."""
        return Counter(agreed_prizes(self.event))

    @cached_property
    def bounties(self) -> dict[int, int | None]:
        """The bounty on each head, by entry id. It is None for an envelope that is still sealed."""
        if not self.event.bounty:
            return {}
        if self.event.mystery:
            return dict.fromkeys(self.names)
        return {entry: self.figures.bounties.heads.get(entry, 0) for entry in self.names}

    @cached_property
    def analysis(self) -> Analysis:
        refuse_unless_together(self.event)
        if len(self.entries) < 2:
            raise RuleError("too_few_players", "A deal needs at least two players.")
        stacks = [entry.chips if self.counted else 1 for entry in self.entries]
        if None in stacks:
            missing = [self.names[entry.pk] for entry in self.entries if entry.chips is None]
            more = f" and {counted(len(missing) - 3, 'other')}" if missing[3:] else ""
            raise RuleError(
                "stacks_missing",
                f"Record every stack first. There is none for {', '.join(missing[:3])}{more}.",
            )
        if not any(stacks):
            raise RuleError("stacks_missing", "Every stack left is zero. Count them again.")
        return Analysis(
            stacks=[chips or 0 for chips in stacks],
            prizes=remaining_prizes(self.figures),
            names=list(self.names.values()),
            currency=self.event.currency,
            locale=self.figures.locale,
            secured=[self.secured[entry.pk] for entry in self.entries],
        )

    @cached_property
    def least_left(self) -> int:
        """The least that the venue lets a deal leave to play for. A second deal cannot cut it."""
        prizes = self.analysis.prizes
        unwon = self.figures.table.prizes[self.figures.qualified :]
        first_dealt = sum(unwon[: len(self.secured)]) or sum(prizes)
        share = Fraction(Venue.objects.current().min_left_percent) / 100
        return min(ceil(first_dealt * share), most_left_to_play_for(prizes))

    def count(self, chips: int) -> str:
        return format_count(chips, self.figures.locale)

    @property
    def warnings(self) -> list[str]:
        counted_chips, in_play = int(self.analysis.chips), self.figures.chips_in_play
        warnings = []
        if self.counted and counted_chips != in_play:
            warnings.append(count_sentence(counted_chips, in_play, self.figures.locale))
        if self.event.registration_open:
            warnings.append("Registration is still open. Accepting a deal closes it.")
        return warnings


def names_of(entries: Sequence[Entry]) -> dict[int, str]:
    return {entry.pk: str(entry.player) for entry in entries}


def count_sentence(counted_chips: int, in_play: int, locale: str) -> str:
    total, due, gap = (
        format_count(chips, locale)
        for chips in (counted_chips, in_play, abs(counted_chips - in_play))
    )
    if counted_chips == in_play:
        return f"The stacks add up to the {due} chips in play."
    if counted_chips > in_play:
        sentence = later("The stacks add up to {total}: {gap} more than the {due} chips in play.")
    else:
        sentence = later("The stacks add up to {total}: {gap} fewer than the {due} chips in play.")
    return tr(sentence, total=total, gap=gap, due=due)
