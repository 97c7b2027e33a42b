"""The three named curves as SVG coordinates: prize against place."""

import math
from dataclasses import dataclass

from tournaments.rules.money import format_count
from tournaments.rules.payouts import CURVES, tiers
from tournaments.rules.planner import Forecast, forecast
from tournaments.web.payouts.presenters.planner_report import money

WIDTH, HEIGHT = 1000, 400
# Past this many places an even axis squeezes the final table into a corner.
EVEN_AXIS = 20


@dataclass(frozen=True)
class Series:
    name: str
    points: str
    first: str
    last: str
    chosen: bool


@dataclass(frozen=True)
class Chart:
    series: list[Series]
    places: list[tuple[str, str]]  # (percent across, label)
    amounts: list[tuple[str, str]]  # (percent down, label)


def curve_chart(answer: Forecast) -> Chart | None:
    scenario, count = answer.scenario, len(answer.prizes)
    if count < 2 or scenario.plan.mode == "satellite":
        return None
    tables = {
        curve: forecast(scenario.with_plan(mode="curve", curve=curve, paid_places=count)).prizes
        for curve in CURVES
    }
    chosen = scenario.plan.curve if scenario.plan.mode == "curve" else "weights"
    tables[chosen] = answer.prizes
    highest = max(prizes[0] for prizes in tables.values())
    step = next(size for size in _round_numbers(highest) if size * 4 >= highest)
    top = math.ceil(highest / step) * step

    def across(place: int) -> float:
        return (place - 1) / (count - 1) if count <= EVEN_AXIS else math.log(place, count)

    def points(prizes: tuple[int, ...]) -> str:
        return " ".join(
            f"{across(place) * WIDTH:.1f},{(1 - tier.amount / top) * HEIGHT:.1f}"
            for tier in tiers(prizes)
            for place in sorted({tier.place_from, tier.place_to})
        )

    series = [
        Series(name, points(one), money(answer, one[0]), money(answer, one[-1]), name == chosen)
        for name, one in tables.items()
    ]
    marks = [1]
    for place in range(2, count) if count <= EVEN_AXIS else _round_numbers(count):
        if across(marks[-1]) + 0.11 <= across(place) <= 0.86:
            marks.append(place)
    return Chart(
        series,
        [(f"{across(at):.1%}", format_count(at, scenario.locale)) for at in [*marks, count]],
        [(f"{1 - at / top:.1%}", money(answer, at)) for at in range(step, top + 1, step)],
    )


def _round_numbers(up_to: int) -> list[int]:
    return [digit * 10**power for power in range(len(str(up_to))) for digit in (1, 2, 5)]
