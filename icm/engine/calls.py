"""Should I call? What an all-in is worth in money, and how often a call has to win."""

from collections.abc import Iterable
from dataclasses import dataclass

from icm.engine.checks import Number, check_number, check_prizes, check_stacks
from icm.engine.harville import equity
from tournaments.rules.errors import invalid
from tournaments.rules.words import tr


@dataclass(frozen=True)
class Outcomes:
    fold: float
    win: float
    lose: float

    @property
    def break_even(self) -> float | None:
        """The chance of winning at which a call equals a fold; none if winning gains nothing."""
        if self.win - self.lose <= 1e-12 * self.win:
            return None
        return min(max((self.fold - self.lose) / (self.win - self.lose), 0.0), 1.0)


@dataclass(frozen=True)
class AllIn:
    players: tuple[int, int]  # the caller, and the player who is all in
    chips: Outcomes
    caller: Outcomes
    shover: Outcomes  # when the caller folds, wins and loses


def all_in(
    stacks: Iterable[Number],
    prizes: Iterable[Number],
    caller: int,
    shover: int,
    posted: float = 0,
    dead: float = 0,
) -> AllIn:
    """What calling an all-in is worth, ignoring split pots. `caller` and `shover` are indexes.

    `posted` is the part of the caller's stack that is already in the pot. `dead` is what others
    have put in, and is in nobody's stack.
    """
    chips = check_stacks(stacks).tolist()
    ladder = check_prizes(prizes, len(chips)).tolist()
    for field, player in (("caller", caller), ("shover", shover)):
        if not 0 <= player < len(chips):
            raise invalid(field, tr("Choose a player from 1 to {last}.", last=len(chips)))
        if not chips[player]:
            raise invalid(
                field,
                tr("Player {number} has no chips, so cannot be in the hand.", number=player + 1),
            )
    if caller == shover:
        raise invalid("shover", tr("Choose two different players."))
    posted = check_number(posted, "posted", "The caller's blind")
    dead = check_number(dead, "dead", "The rest of the pot")
    at_risk = min(chips[caller], chips[shover])
    if posted >= at_risk:
        raise invalid(
            "posted", tr("The caller's blind covers the all-in, so there is nothing to call.")
        )

    # Whoever goes out in this hand finishes ahead of those who had no chips before it.
    rest = [stack for one, stack in enumerate(chips) if stack and one not in (caller, shover)]
    pairs = [
        (chips[caller] - posted, chips[shover] + posted + dead),
        (chips[caller] + at_risk + dead, chips[shover] - at_risk),
        (chips[caller] - at_risk, chips[shover] + at_risk + dead),
    ]
    worth = [equity([*pair, *rest], ladder) for pair in pairs]
    return AllIn(
        players=(caller, shover),
        chips=Outcomes(*(pair[0] for pair in pairs)),
        caller=Outcomes(*(shares[0] for shares in worth)),
        shover=Outcomes(*(shares[1] for shares in worth)),
    )
