"""Published payout tables, and how far the planner's own are from them."""

import json
from decimal import Decimal
from pathlib import Path

from tournaments.rules.payouts import PayoutPlan, payout_table

DATA = Path(__file__).parent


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
