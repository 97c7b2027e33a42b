"""A save: money moves from the top prizes to lower places, and play goes on."""

from collections.abc import Sequence

from icm.engine.checks import check_unit, whole_amount
from icm.engine.chops import ShowMoney
from tournaments.rules.errors import invalid


def save(
    prizes: Sequence[int],
    players_left: int,
    place: int,
    amount: int,
    from_top: int = 1,
    unit: int = 1,
    show: ShowMoney = str,
) -> list[int]:
    """The whole ladder, once every place down to `place` pays at least `amount`.

    The `from_top` best prizes pay for it in proportion to their size, in whole units where they
    can. Prizes that are already won stay as they are.

    >>> save([500, 300, 200], players_left=4, place=4, amount=80, from_top=2)
    [450, 270, 200, 80]
    """
    amount, unit = whole_amount(amount, "amount", "The amount"), check_unit(unit)
    if not 2 <= place <= players_left:
        raise invalid("place", f"A save is for a place still open, from 2 to {players_left}.")
    ladder = [*prizes, *[0] * (place - len(prizes))]
    if amount <= ladder[place - 1]:
        raise invalid(
            "amount", f"Place {place} already pays {show(ladder[place - 1])}. Enter more than that."
        )
    able = sum(prize > amount for prize in ladder[:place])
    if not able:
        raise invalid("amount", f"No prize is above {show(amount)}, so none can pay for the save.")
    if not 1 <= from_top <= able:
        raise invalid(
            "from_top", f"Take it from 1 to {able} top prizes: no others are above {show(amount)}."
        )

    saved = [max(prize, amount) for prize in ladder[:place]] + ladder[place:]
    cost, top = sum(saved) - sum(ladder), sum(ladder[:from_top])
    for index in range(1, from_top):
        saved[index] -= cost * ladder[index] // top // unit * unit
    saved[0] -= sum(saved) - sum(ladder)
    for index in range(from_top):
        if saved[index] < saved[index + 1]:
            raise invalid(
                "amount",
                f"This save costs {show(cost)}, which would leave place {index + 1} paying less "
                f"than place {index + 2}. Save less, or take it from more prizes.",
            )
    return saved
