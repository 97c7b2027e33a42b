"""Stacks and prizes worked into the figures that every page, sheet and answer shows."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from icm.engine.checks import check_stacks, whole_prizes
from icm.engine.chops import FORMULAS, Chop, chop
from icm.engine.harville import equity, finish_probabilities
from tournaments.rules.money import DEFAULT_LOCALE, format_money, format_number
from tournaments.rules.words import later, tr

LABELS = {
    "icm": later("ICM"),
    "chip": later("Chip chop"),
    "chip_capped": later("Capped chop"),
    "even": later("Even chop"),
    "custom": later("Custom amounts"),
}
MEANINGS = {
    "icm": later(
        "Each player gets the average prize that their stack would win (Malmuth-Harville)."
    ),
    "chip": later("Everyone gets the lowest remaining prize, and the rest goes by chips."),
    "chip_capped": later(
        "Everyone gets the lowest remaining prize, and the rest goes by chips, with nobody "
        "above the top prize being split."
    ),
    "even": later("Everyone gets the same amount."),
    "custom": later("The players chose the amounts themselves."),
}


@dataclass(frozen=True)
class Terms:
    method: str = "icm"
    left_to_play_for: int = 0
    unit: int = 1
    amounts: Sequence[int] | None = None


@dataclass(frozen=True)
class Share:
    name: str
    stack: float
    chip_percent: float
    equity: int  # to the nearest minor unit, so a table shows `Analysis.equity_column` instead
    icm_percent: float
    locked_up: int

    @property
    def gap(self) -> float:
        return self.icm_percent - self.chip_percent


class Analysis:
    """The figures for one set of stacks and prizes. `secured` is from an earlier deal."""

    def __init__(
        self,
        stacks: Sequence[float],
        prizes: Sequence[int],
        names: Sequence[str] = (),
        currency: str = "USD",
        locale: str = DEFAULT_LOCALE,
        secured: Sequence[int] = (),
    ) -> None:
        players = len(check_stacks(stacks))
        given = [*names, *[""] * (players - len(names))]
        self.names = [
            name or tr("Player {number}", number=number) for number, name in enumerate(given, 1)
        ]
        self.stacks, self.prizes = list(stacks), whole_prizes(prizes, players)
        self.currency, self.locale = currency, locale
        self.secured = list(secured) or [0] * players
        self.chips, self.pool = sum(self.stacks), sum(self.prizes)

    @cached_property
    def shares(self) -> list[Share]:
        lowest, worths = min(self.prizes), equity(self.stacks, self.prizes)
        return [
            Share(
                name=name,
                stack=stack,
                chip_percent=100 * stack / self.chips,
                # Float noise must not decide which way an exact half goes.
                equity=int(round(worth, 6) + 0.5),
                icm_percent=100 * worth / self.pool if self.pool else 0.0,
                locked_up=secured + lowest,
            )
            for name, stack, worth, secured in zip(
                self.names, self.stacks, worths, self.secured, strict=True
            )
        ]

    @cached_property
    def equity_column(self) -> list[int]:
        """The equities as a table shows them: they add up to the pool, as an ICM deal does."""
        return self.by_icm(0)

    @cached_property
    def chances(self) -> list[list[float]]:
        return finish_probabilities(self.stacks)

    def chop(self, terms: Terms) -> Chop:
        return chop(
            self.stacks,
            self.prizes,
            terms.method,
            terms.left_to_play_for,
            terms.unit,
            amounts=terms.amounts,
            names=self.names,
            show=self.money,
        )

    def by_icm(self, left_to_play_for: int) -> list[int]:
        """What an unrounded ICM deal would give: the figure that any other deal is set against."""
        return self.chop(Terms("icm", left_to_play_for)).amounts

    def compare(self, terms: Terms) -> dict[str, Chop]:
        """Each formula's chop, by method, on the same terms."""
        return {
            method: self.chop(Terms(method, terms.left_to_play_for, terms.unit))
            for method in FORMULAS
        }

    @property
    def explanation(self) -> str:
        """Why the leader's share of the money is not their share of the chips."""
        leader = max(self.shares, key=lambda share: share.stack)
        if not self.pool:
            return tr("There is no prize money left to share.")
        if self.prizes[0] == self.pool:
            return tr("The winner takes all that is left, so money shares equal chip shares.")
        if leader.gap > -0.05:
            return tr("With these stacks and prizes, the leader's money share matches their chips.")
        return tr(
            "{name} has {chips} of the chips but {money} of the money, because even winning every "
            "chip pays at most {top} of the {pool}, and the rest must go to the others.",
            name=leader.name,
            chips=self.percent(leader.chip_percent),
            money=self.percent(leader.icm_percent),
            top=self.money(max(self.prizes)),
            pool=self.money(self.pool),
        )

    def money(self, minor: int, *, exact: bool = False) -> str:
        return format_money(minor, self.currency, self.locale, exact=exact)

    def count(self, chips: float) -> str:
        return format_number(chips, self.locale)

    def percent(self, value: float) -> str:
        return format_number(value, self.locale, "0.0") + "%"

    def points(self, gap: float) -> str:
        return signed(format_number(abs(gap), self.locale, "0.0"), round(gap, 1))


def signed(size: str, value: float) -> str:
    if value > 0:
        return f"+{size}"
    return f"−{size}" if value < 0 else size


def warnings_of(chops: dict[str, Chop]) -> list[str]:
    """Each warning once, under its method's name unless every method has it."""
    common = set.intersection(*(set(one.warnings) for one in chops.values()))
    return list(
        dict.fromkeys(
            warning if warning in common else f"{tr(LABELS[method])}: {warning}"
            for method, one in chops.items()
            for warning in one.warnings
        )
    )
