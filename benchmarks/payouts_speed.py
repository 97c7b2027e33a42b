"""The time to make a payout table, as the number of places grows tenfold."""

import time
from decimal import Decimal
from statistics import median
from timeit import timeit

from tournaments.rules.payouts import PayoutPlan, payout_table
from tournaments.rules.payouts.curves import named_curve

ALLOWED_RATIO = 12
RUNS = 5
PAIRS = 21


def plans(places: int) -> dict[str, PayoutPlan]:
    weights = tuple(Decimal(places - place) for place in range(places))
    return {
        "named curve": PayoutPlan(paid_places=places, min_cash_multiple=Decimal(2), unit=100),
        "both pins": PayoutPlan(
            paid_places=places, first_prize=places * 12_000, last_prize=15_000, unit=100
        ),
        "a weight a place": PayoutPlan(mode="weights", weights=weights, unit=100),
    }


def seconds(plan: PayoutPlan, places: int) -> float:
    def make() -> None:
        named_curve.cache_clear()
        field = places * 7
        payout_table(
            plan, pool=field * 10_000, entries=field, players=field, buy_in=10_000, currency="USD"
        )

    return timeit(make, timer=time.process_time, number=RUNS) / RUNS


def main() -> None:
    worst = 0.0
    title = f"CPU ms, median of {PAIRS}"
    print(f"{title:<22}{'places':>7}{'ms':>8}{'10x places':>12}{'ratio':>7}")
    for places in (50, 150, 500):
        for name, few in plans(places).items():
            many = plans(places * 10)[name]
            # In turns, so that a machine that speeds up or slows down moves both sides alike.
            pairs = [(seconds(few, places), seconds(many, places * 10)) for _ in range(PAIRS)]
            small, large = (median(side) * 1e3 for side in zip(*pairs, strict=True))
            ratio = median(slow / quick for quick, slow in pairs)
            worst = max(worst, ratio)
            print(f"{name:<22}{places:>7}{small:>8.2f}{large:>12.2f}{ratio:>7.1f}")
    print(f"Worst ratio {worst:.1f}; at most {ALLOWED_RATIO} is allowed.")
    raise SystemExit(worst > ALLOWED_RATIO)


if __name__ == "__main__":
    main()
