"""An event's payout plan, between its stored form and the one that the rules take."""

from collections.abc import Iterable
from dataclasses import asdict, replace
from decimal import Decimal
from itertools import groupby
from typing import Any

from tournaments.models import PayoutLine, Tournament
from tournaments.rules.payouts import GridRow, PayoutPlan
from tournaments.services.core.together import for_each

Mode = Tournament.PayoutMode
# These settings have the same name on `PayoutPlan` and on the event.
_SHARED = (
    "paid_places",
    "paid_percent",
    "paid_as_usual",
    "paid_of_players",
    "curve",
    "min_cash_multiple",
    "first_prize",
    "last_prize",
    "min_first_prize",
    "paid_round_down",
    "seat_value",
)
PLAN_FIELDS = frozenset({*_SHARED, "payout_mode", "rounding_unit", "seats_per_table"})


def plan_of(tournament: Tournament) -> PayoutPlan:
    mode = tournament.payout_mode
    return PayoutPlan(
        mode=mode,
        unit=tournament.rounding_unit,
        table_size=tournament.seats_per_table,
        weights=tuple(map(Decimal, tournament.weights)),
        grid=_grid(tournament.grid),
        percentages=_typed(tournament, "percent") if mode == Mode.PERCENTAGES else (),
        amounts=_typed(tournament, "amount") if mode == Mode.AMOUNTS else (),
        **{name: getattr(tournament, name) for name in _SHARED},
    )


def store_plan(tournament: Tournament, plan: PayoutPlan) -> None:
    stored = plan_to_json(plan)
    values = {name: getattr(plan, name) for name in _SHARED} | {
        "payout_mode": plan.mode,
        "rounding_unit": plan.unit,
        "weights": stored["weights"],
        "grid": stored["grid"],
    }
    if tournament.ticket_places and not plan.seat_value:
        del values["seat_value"]  # It is what their ticket is worth, whichever way the event pays.
    Tournament.objects.filter(pk=tournament.pk).update(**values)
    tournament.payout_lines.all().delete()
    typed = {Mode.PERCENTAGES.value: plan.percentages, Mode.AMOUNTS.value: plan.amounts}
    column = "percent" if plan.mode == Mode.PERCENTAGES else "amount"
    lines, last = [], 0
    for value, run in groupby(typed.get(plan.mode, ())):
        first, last = last + 1, last + len(list(run))
        lines.append(
            PayoutLine(tournament=tournament, place_from=first, place_to=last, **{column: value})
        )
    PayoutLine.objects.bulk_create(lines)
    tournament.refresh_from_db(fields=list(values))


def plan_to_json(plan: PayoutPlan) -> dict[str, Any]:
    return asdict(plan) | {
        "paid_percent": str(plan.paid_percent),
        "min_cash_multiple": str(plan.min_cash_multiple),
        "weights": [str(weight) for weight in plan.weights],
        "percentages": [str(percent) for percent in plan.percentages],
        "amounts": list(plan.amounts),
        "grid": [asdict(row) | {"percent": str(row.percent)} for row in plan.grid],
    }


def plan_from_json(stored: dict[str, Any]) -> PayoutPlan:
    values: dict[str, Any] = stored | {
        "paid_percent": Decimal(stored["paid_percent"]),
        "min_cash_multiple": Decimal(stored["min_cash_multiple"]),
        "weights": tuple(map(Decimal, stored["weights"])),
        "percentages": tuple(map(Decimal, stored["percentages"])),
        "amounts": tuple(stored["amounts"]),
        "grid": _grid(stored["grid"]),
    }
    return PayoutPlan(**values)


def _grid(rows: list[dict[str, Any]]) -> tuple[GridRow, ...]:
    return tuple(replace(GridRow(**row), percent=Decimal(row["percent"])) for row in rows)


def _typed(tournament: Tournament, column: str) -> tuple[Any, ...]:
    if tournament.pk is None:
        return ()
    values = []
    for (line,) in _payout_lines(tournament):
        values += [getattr(line, column)] * (line.place_to - line.place_from + 1)
    return tuple(values)


@for_each
def _payout_lines(events: list[Tournament]) -> Iterable[Any]:
    return [(one.tournament_id, one) for one in PayoutLine.objects.filter(tournament__in=events)]
