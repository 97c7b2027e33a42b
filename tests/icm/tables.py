"""An event at its final table."""

from tests.factories import in_play
from tournaments.services.payouts import prize_table
from tournaments.services.play import stacks

NAMES = ["Avery Ace", "Blake Bluff", "Casey Call", "Devon Draw", "Emery East"]


def final_table(chips=(60_000, 30_000, 10_000), prizes=(500, 300, 200), names=None, **settings):
    """The stacks add up to the chips in play, give or take what cannot be dealt evenly."""
    players = len(chips)
    buy_in = sum(prizes) // players
    event, entries = in_play(
        names or NAMES[:players],
        **{
            "buy_in": buy_in,
            "added_money": sum(prizes) - buy_in * players,
            "starting_stack": sum(chips) // players,
            **settings,
        },
    )
    prize_table.set_amounts(None, event, [prize * 100 for prize in prizes])
    stacks.record_stacks(None, event, zip([entry.pk for entry in entries], chips, strict=True))
    return event, entries


def even_table(**settings):
    """Its stacks match the chips in play exactly, and are as 6 : 3 : 1."""
    return final_table((54_000, 27_000, 9_000), **settings)
