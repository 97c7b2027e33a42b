"""What each player scores for a night. Points are whole thousandths, so what is shown adds up."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from functools import cached_property, lru_cache
from typing import NamedTuple

from tournaments.rules.errors import RuleError, invalid
from tournaments.rules.limits import MAX_PLACES
from tournaments.rules.names import ordinal
from tournaments.rules.seasons.formula import MAX_POINTS, Formula, FormulaError, TooLargeError
from tournaments.rules.words import later

POINT = 1_000
PRESETS = {
    later("Players outlasted"): "n - r + 1",
    later("Square root"): "round(10 * sqrt(n) / sqrt(r)) - 9",
    later("Logarithm"): "log((n + 1) / r)",
    "Dr. Neau": "if(totalCost > 0, sqrt(n * buyinCost * buyinCost / totalCost), sqrt(n)) / (r + 1)",
    later("PokerStars leaderboard"): (
        "if(r <= ceil(n * 15 / 100), 10 * sqrt(n / r) * (1 + log10(buyinCost + 0.25)), 0)"
    ),
}
USUAL_TABLE = (25, 18, 13, 9, 6, 4, 3, 2, 1)
_LAST_WINNER_HITS = "lastwinnerhits"
_KNOCKOUT_NAMES = {"numberofhits", "nh", _LAST_WINNER_HITS}


class Finish(NamedTuple):
    """One player's night. Costs are in minor units, with fees and without bounties."""

    place: int
    knockouts: float = 0
    reentries: int = 0
    rebuys: int = 0
    addons: int = 0
    buyin_cost: int = 0
    rebuy_cost: int = 0  # with re-entries
    addon_cost: int = 0
    prize: int = 0
    bounties: int = 0
    extra_points: int = 0  # from an imported file, on top of its formula
    own_bounty: int | None = 0  # the part of `bounties` that was their own; None if not known
    last_winner_hits: float = 0  # knockouts of the winner of the season's previous night


@dataclass(frozen=True)
class NightFacts:
    finishes: Sequence[Finish]
    players: int
    pool: int = 0
    paid_places: int = 0
    final_table: int = 9
    unit: int = 100  # minor units in a major one

    @cached_property
    def variables(self) -> dict[str, float]:
        def total(name: str) -> int:
            return sum(getattr(finish, name) for finish in self.finishes)

        return _named(
            {
                "n buyins numberofplayers": self.players,
                "pot prizepool pp": self.pool / self.unit,
                "totalrebuys tnr": total("rebuys") + total("reentries"),
                "totaladdons tna": total("addons"),
                "totalbuyinsamount": total("buyin_cost") / self.unit,
                "totalrebuysamount": total("rebuy_cost") / self.unit,
                "totaladdonsamount": total("addon_cost") / self.unit,
                "inthemoneyrank mr": self.paid_places,
            }
        )

    def variables_of(self, one: Finish) -> dict[str, float]:
        return self.variables | _named(
            {
                "r rank": one.place,
                "position": self.players - one.place + 1,
                "numberofhits nh": one.knockouts,
                "numberofrebuys rebuys nr": one.rebuys + one.reentries,
                "numberofaddons addons na": one.addons,
                "inthemoney m": one.place <= self.paid_places,
                "finaltable": one.place <= self.final_table,
                "buyincost bc": one.buyin_cost / self.unit,
                "rebuycost rc": one.rebuy_cost / self.unit,
                "addoncost ac": one.addon_cost / self.unit,
                "totalcost tc": (one.buyin_cost + one.rebuy_cost + one.addon_cost) / self.unit,
                "prizewinnings pw": one.prize / self.unit,
                "bountywinnings bw": one.bounties / self.unit,
                "bountiesfromothers": (one.bounties - (one.own_bounty or 0)) / self.unit,
                _LAST_WINNER_HITS: one.last_winner_hits,
                "totalwinnings tw": (one.prize + one.bounties) / self.unit,
            }
        )


@dataclass(frozen=True)
class Scoring:
    """A formula or, without one, a table of thousandths by place."""

    formula: str = ""
    table: Sequence[int] = ()
    multiplier: Decimal = Decimal(1)

    def points(self, night: NightFacts, finish: Finish) -> int:
        """Raises FormulaError where the formula has no value."""
        if self.formula:
            points = _readable(self.formula)(night.variables_of(finish)) * POINT
        else:
            points = self.table[finish.place - 1] if finish.place <= len(self.table) else 0
        # The first rounding drops the noise of floats, so that a true half goes up.
        return math.floor(round((points + finish.extra_points) * float(self.multiplier), 6) + 0.5)


def _named(values: dict[str, float]) -> dict[str, float]:
    return {name: value for names, value in values.items() for name in names.split()}


VARIABLES = frozenset(NightFacts([], 1).variables_of(Finish(1)))


@lru_cache(maxsize=64)
def read_formula(text: str) -> Formula:
    return Formula(text, VARIABLES)


def _readable(text: str) -> Formula:
    """Parses a stored formula. An imported night may have kept one that cannot be read."""
    try:
        return read_formula(text)
    except RuleError as error:
        raise FormulaError(f"cannot be read ({error.detail.removesuffix('.')})") from None


def counts_knockouts(formula: str) -> bool:
    return bool(formula and read_formula(formula).names & _KNOCKOUT_NAMES)


def counts_last_winner(formula: str) -> bool:
    """A stored formula may be unreadable, so this looks at the text and does not parse it."""
    return _LAST_WINNER_HITS in formula.lower()


def sample_night(players: int, buy_in: int = 20) -> NightFacts:
    """A freezeout with no knockouts, whose top 15% share the pool alike."""
    paid, pool = math.ceil(players * 15 / 100), players * buy_in * 100
    finishes = [
        Finish(place, buyin_cost=buy_in * 100, prize=pool // paid * (place <= paid))
        for place in range(1, players + 1)
    ]
    return NightFacts(finishes, players, pool, paid)


def check_formula(text: str, field: str = "formula") -> list[str]:
    """Refuses a formula that overflows or never has a value. Warns if it sometimes has none."""
    try:
        formula = read_formula(text)
    except RuleError as error:
        raise invalid(field, error.detail) from None
    faults, worked = [], False
    for case, night, finish in _samples():
        try:
            formula(night.variables_of(finish))
            worked = True
        except TooLargeError as error:
            raise invalid(field, f"The formula {error} for {case}.") from None
        except FormulaError as error:
            faults.append(f"The formula {error} for {case}.")
    if not worked:
        raise invalid(field, faults[0])
    return [f"{fault} Such a night would score nothing until it is mended." for fault in faults[:1]]


def _samples() -> Iterator[tuple[str, NightFacts, Finish]]:
    for players in (20, 9, 2, 100):
        night = sample_night(players)
        for place in (1, 2, players):
            yield f"{ordinal(place)} of {players} players", night, night.finishes[place - 1]
    busy = Finish(3, 2, 1, 1, 1, 2_000, 4_000, 1_000, 5_000, 500, last_winner_hits=1)
    yield "a player with rebuys and knockouts", replace(sample_night(20), finishes=[busy]), busy
    yield "a freeroll", sample_night(20, 0), Finish(1)


def to_thousandths(points: Decimal, field: str = "points") -> int:
    if not points.is_finite() or abs(points) > MAX_POINTS:
        raise invalid(field, f"Points can be at most {MAX_POINTS:,}.")
    if points != points.quantize(Decimal(1) / POINT):
        raise invalid(field, "Points can have at most three decimals.")
    return int(points * POINT)


def check_multiplier(multiplier: Decimal, field: str) -> None:
    if not multiplier.is_finite() or not 0 <= multiplier <= 100:
        raise invalid(field, "The points multiplier must be from 0 to 100.")


def check_table(table: Sequence[Decimal]) -> list[int]:
    if len(table) > MAX_PLACES:
        raise invalid("points", f"A table can have points for at most {MAX_PLACES:,} places.")
    return [to_thousandths(points) for points in table]


def as_decimal(thousandths: int) -> Decimal:
    """
    >>> str(as_decimal(56_500)), str(as_decimal(100_000))
    ('56.5', '100')
    """
    return Decimal(thousandths) / POINT
