"""How much of the pool is misplaced, given only a real table's pool, places, first and last."""

import json
from decimal import Decimal
from pathlib import Path
from statistics import median

from tournaments.rules.payouts import PayoutPlan, payout_table

DATA = Path(__file__).parent.parent / "tests" / "payouts"


def real_tables(file_name: str) -> dict[str, list[int]]:
    return {
        table["name"]: [
            int(Decimal(prize) * 100)
            for first, last, prize in table["tiers"]
            for _ in range(first, last + 1)
        ]
        for table in json.loads((DATA / file_name).read_text(encoding="utf-8"))
    }


def misplaced(made: list[float] | tuple[int, ...], real: list[int]) -> float:
    return sum(abs(ours - theirs) for ours, theirs in zip(made, real, strict=True)) / 2 / sum(real)


def planned(real: list[int]) -> tuple[int, ...]:
    plan = PayoutPlan(paid_places=len(real), first_prize=real[0], last_prize=real[-1], unit=100)
    field = len(real)
    return payout_table(
        plan, pool=sum(real), entries=field, players=field, buy_in=0, currency="USD"
    ).prizes


def power_law(real: list[int]) -> list[float]:
    """The usual method: last + (first - last) / place^a, with `a` solved for the pool."""
    low, high = 0.0, 20.0
    for _ in range(50):
        power = (low + high) / 2
        made = [real[-1] + (real[0] - real[-1]) / at**power for at in range(1, len(real) + 1)]
        low, high = (power, high) if sum(made) > sum(real) else (low, power)
    return made


def main() -> None:
    for title, file_name in (
        ("Tables that the shape was chosen on", "payout_tables.json"),
        ("Tables kept out of that choice", "payout_tables_held_out.json"),
    ):
        print(f"{title:<36}{'places':>7}{'planner':>9}{'power law':>11}")
        ours, plain = [], []
        for name, real in real_tables(file_name).items():
            ours.append(misplaced(planned(real), real))
            plain.append(misplaced(power_law(real), real))
            print(f"  {name:<34}{len(real):>7}{ours[-1]:>9.1%}{plain[-1]:>11.1%}")
        for name, summary in (("median", median), ("worst", max)):
            print(f"  {name:<41}{summary(ours):>9.1%}{summary(plain):>11.1%}")


if __name__ == "__main__":
    main()
