"""An analysis as JSON, the same from the command and the API, and as tables of text."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from icm.engine.analysis import LABELS, Analysis, Terms
from icm.engine.calls import AllIn, Outcomes
from icm.engine.chops import Chop
from tournaments.rules.money import money_string
from tournaments.rules.names import ordinal
from tournaments.rules.words import later, tr

OUTCOMES = {
    "fold": later("Folds"),
    "win": later("Calls and wins"),
    "lose": later("Calls and loses"),
}


def as_json(
    analysis: Analysis,
    terms: Terms,
    *,
    named: bool = False,
    compare: bool = False,
    chances: bool = False,
    call: AllIn | None = None,
) -> dict[str, Any]:
    def money(minor: float) -> str:
        return money_string(round(minor), analysis.currency)

    def outcomes(worth: Outcomes) -> dict[str, str]:
        return {outcome: money(getattr(worth, outcome)) for outcome in OUTCOMES}

    deal = analysis.chop(terms)
    chops = analysis.compare(terms) if compare else {}
    players = []
    for index, share in enumerate(analysis.shares):
        player: dict[str, Any] = {"name": share.name} if named else {}
        player |= {
            "stack": share.stack,
            "chip_percent": round(share.chip_percent, 4),
            "equity": money(share.equity),
            "icm_percent": round(share.icm_percent, 4),
            "gap": round(share.gap, 4) or 0.0,
            "deal": money(deal.amounts[index]),
        }
        if compare:
            player["locked_up"] = money(share.locked_up)
            player["chops"] = {method: money(one.amounts[index]) for method, one in chops.items()}
        if chances:
            player["chances"] = [round(chance, 12) for chance in analysis.chances[index]]
        players.append(player)
    answer: dict[str, Any] = {"players": players, "warnings": deal.warnings}
    if call:
        answer["call"] = {
            "caller": outcomes(call.caller),
            "shover": outcomes(call.shover),
            "percent_needed": _percent(call.caller.break_even),
            "percent_needed_by_chips": _percent(call.chips.break_even),
        }
    return answer


def _percent(chance: float | None) -> float | None:
    return None if chance is None else round(100 * chance, 4)


class Grid(NamedTuple):
    """A table of text, ready to show. The first column is words and the rest are figures."""

    headers: Sequence[str]
    rows: Sequence[Sequence[str]]
    totals: Sequence[Sequence[str]] = ()


def equity_grid(analysis: Analysis, most: int | None = None) -> Grid:
    rows = [
        [
            share.name,
            analysis.count(share.stack),
            analysis.percent(share.chip_percent),
            analysis.money(analysis.equity_column[index], exact=True),
            analysis.percent(share.icm_percent),
            analysis.points(share.gap),
        ]
        for index, share in enumerate(analysis.shares[:most])
    ]
    pool = analysis.money(analysis.pool, exact=True)
    total = [tr("In all"), analysis.count(analysis.chips), "", pool, "", ""]
    return Grid(
        [tr("Player"), tr("Chips"), tr("Chip %"), tr("ICM equity"), tr("ICM %"), tr("Gap")],
        rows,
        [total],
    )


def chops_grid(analysis: Analysis, chops: dict[str, Chop], most: int | None = None) -> Grid:
    def line(label: str, amounts: list[int], locked_up: int | None = None) -> list[str]:
        locked = "" if locked_up is None else analysis.money(locked_up, exact=True)
        return [label, *(analysis.money(amount, exact=True) for amount in amounts), locked]

    rows = [
        line(share.name, [one.amounts[index] for one in chops.values()], share.locked_up)
        for index, share in enumerate(analysis.shares[:most])
    ]
    left = [analysis.pool - sum(one.amounts) for one in chops.values()]
    totals = [line(tr("Left to play for"), left)] if any(left) else []
    totals.append(line(tr("In all"), [analysis.pool] * len(chops)))
    return Grid(
        [tr("Player"), *(tr(LABELS[method]) for method in chops), tr("Locked up")], rows, totals
    )


def chances_grid(analysis: Analysis) -> Grid:
    # Up to 40,000 cells, but only 1,001 different ones.
    tenths = [[round(1000 * chance) for chance in row] for row in analysis.chances]
    shown = {tenth: analysis.percent(tenth / 10) for tenth in set().union(*tenths)}
    rows = [
        [name, *(shown[tenth] for tenth in row)]
        for name, row in zip(analysis.names, tenths, strict=True)
    ]
    return Grid([tr("Player"), *(ordinal(place) for place in range(1, len(rows) + 1))], rows)


def call_grid(analysis: Analysis, call: AllIn) -> Grid:
    caller, shover = (analysis.names[player] for player in call.players)
    rows = [
        [
            tr(label),
            analysis.count(getattr(call.chips, outcome)),
            analysis.money(round(getattr(call.caller, outcome)), exact=True),
            analysis.money(round(getattr(call.shover, outcome)), exact=True),
        ]
        for outcome, label in OUTCOMES.items()
    ]
    return Grid(
        [
            tr("If {name}", name=caller),
            tr("Chips"),
            tr("Equity"),
            tr("Equity of {name}", name=shover),
        ],
        rows,
    )


def call_verdict(analysis: Analysis, call: AllIn) -> str:
    caller = analysis.names[call.players[0]]
    by_money, by_chips = call.caller.break_even, call.chips.break_even
    if by_money is None or by_chips is None:
        return tr("Winning this hand is worth no more to {name} than losing it.", name=caller)
    return tr(
        "{name} needs to win {money} of the time to call. By chips alone, {chips} would do.",
        name=caller,
        money=analysis.percent(100 * by_money),
        chips=analysis.percent(100 * by_chips),
    )
