"""Prizes of which a part is a ticket, as in "the top two win a ticket and the rest in cash"."""

from collections.abc import Sequence

from tournaments.rules.places import Placing

MAX_COMBINED = 100  # tickets that pay for one entry


def wins_ticket(placing: Placing, prize: int, ticket_places: int, value: int) -> bool:
    """Whether a ticket is part of this prize, which is what the player gets after any deal.

    A tie that reaches below the ticket places has too few tickets to go round, so it is all cash.
    """
    last_place_covered = placing.place + placing.shared_by - 1
    return last_place_covered <= ticket_places and prize >= value


def raised_to(value: int, prizes: Sequence[int], ticket_places: int) -> list[int]:
    """The prizes, with each ticket place raised to at least the ticket's value.

    >>> raised_to(220, [500, 200], 3)
    [500, 220, 220]
    """
    top = [*prizes[:ticket_places], *[0] * (ticket_places - len(prizes))]
    return [*(max(prize, value) for prize in top), *prizes[ticket_places:]]


def raised_from_the_top(
    value: int, prizes: Sequence[int], ticket_places: int, unit: int
) -> list[int] | None:
    """As `raised_to`, but the higher prizes pay for it, in proportion to their cash parts.

    It gives None if those do not cover it. The first prize takes what rounding leaves over.

    >>> raised_from_the_top(220, [520, 320, 180, 50], 3, 10)
    [490, 310, 220, 50]
    """
    raised = raised_to(value, prizes, ticket_places)
    cash = [prize - value for prize in raised[:ticket_places]]
    had = sum(cash)
    left = had - (sum(raised) - sum(prizes))
    if left < 0:
        return None
    shares = [part * left // (had or 1) // unit * unit for part in cash]
    shares[0] += left - sum(shares)
    return [*(value + share for share in shares), *raised[ticket_places:]]


def best_fit(values: Sequence[int], price: int) -> tuple[int, ...]:
    """The indexes of the values that add up to the most without passing `price`.

    Where several choices pay the same, it takes the one that can be made from the earliest values.

    >>> best_fit([110, 220, 110], 250)
    (1,)
    >>> best_fit([110, 220, 110], 330)
    (0, 1)
    """
    ways: dict[int, tuple[int, ...]] = {0: ()}
    for index, value in enumerate(values):
        for total, chosen in list(ways.items()):
            if total + value <= price and len(chosen) < MAX_COMBINED:
                ways.setdefault(total + value, (*chosen, index))
    return ways[max(ways)]
