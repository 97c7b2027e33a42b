"""An analysis as a spreadsheet: one row a player, with plain numbers."""

from decimal import Decimal

from icm.engine.analysis import LABELS, Analysis, Terms
from icm.engine.checks import MAX_MATRIX_PLAYERS
from tournaments.files.writing import Table, Value
from tournaments.rules.money import to_major
from tournaments.rules.names import ordinal


def as_table(analysis: Analysis, terms: Terms) -> Table:
    def money(minor: int) -> Decimal:
        return to_major(minor, analysis.currency)

    def percent(value: float) -> Decimal:
        return Decimal(f"{value:z.4f}")

    chops = analysis.compare(terms) | {terms.method: analysis.chop(terms)}
    players = len(analysis.stacks)
    places = range(players if players <= MAX_MATRIX_PLAYERS else 0)
    headers = ["Player", "Chips", "Chip %", "ICM equity", "ICM %", "Gap", "Locked up"]
    headers += [LABELS[method] for method in chops]
    headers += [f"{ordinal(place + 1)} %" for place in places]
    rows: list[tuple[Value, ...]] = [
        (
            share.name,
            Decimal(str(share.stack)),
            percent(share.chip_percent),
            money(analysis.equity_column[index]),
            percent(share.icm_percent),
            percent(share.gap),
            money(share.locked_up),
            *(money(one.amounts[index]) for one in chops.values()),
            *(percent(100 * analysis.chances[index][place]) for place in places),
        )
        for index, share in enumerate(analysis.shares)
    ]
    if left := terms.left_to_play_for:
        footer = ("Left to play for", *[None] * 6, *[money(left)] * len(chops))
        return Table("ICM", headers, [*rows, (*footer, *[None] * len(places))])
    return Table("ICM", headers, rows)
