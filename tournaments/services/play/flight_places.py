"""The places of those who did not play on from Day 1: surrendered bags, then everyone else."""

from collections.abc import Iterator
from datetime import datetime
from functools import lru_cache
from itertools import chain

from tournaments.models import Entry, Tournament
from tournaments.rules.flights import FlightFinish, rank_finishes
from tournaments.rules.places import Finisher, Placing, award
from tournaments.services.payouts.figures import Figures
from tournaments.services.play.hand_order import last_eliminations, ranked_hands


def places_of(figures: Figures) -> int:
    """How many places there are: one for each player, and for each surrendered bag."""
    event = figures.tournament
    if event.current_day == 1 or event.surrendered_take_no_place:
        return figures.field.players
    return figures.field.players + event.entries.filter(status=Entry.Status.SURRENDERED).count()


def day_one_placings(figures: Figures) -> Iterator[Placing]:
    """Best first, and worked out only as far as they are read. None before Day 2 is drawn."""
    event = figures.tournament
    if event.current_day == 1 or event.cancelled:
        return
    day_two = next(flight for flight in event.flight_list if flight.day == 2)
    entries = event.entries.order_by().values_list("number", flat=True)
    surrendered = (
        []
        if event.surrendered_take_no_place
        else list(entries.filter(status=Entry.Status.SURRENDERED))
    )
    # A late entry on Day 2 takes the place of that player's Day 1.
    late = Entry.objects.counted().filter(flight=day_two).values("player")
    replaced = set(entries.filter(player__in=late))
    order = _day_one_order(event.public_key, day_two.drawn_at)
    groups = chain([surrendered], ([n for n in group if n not in replaced] for group in order))
    finishers = ([Finisher(number) for number in group] for group in groups if group)
    yield from award(finishers, figures.field_of(day_two).players + 1, figures.table.prizes)


@lru_cache(maxsize=8)
def _day_one_order(public_key: str, drawn_at: datetime) -> list[list[int]]:
    """Kept, as Day 1 cannot change while that draw stands. A player who bagged is not in it."""
    event = Tournament.objects.get(public_key=public_key)
    figures, finishes = Figures(event), []
    players = dict(event.entries.values_list("number", "player"))
    bagged = set(event.entries.filter(bags__flight__day=1).values_list("player", flat=True))
    for flight in (one for one in event.flight_list if one.day == 1):
        field, hands = figures.field_of(flight), ranked_hands(last_eliminations(flight))
        finishes += [
            FlightFinish(one.number, players[one.number], one.place, field.entries)
            for one in award(chain.from_iterable(hands.values()), field.left + 1, ())
            if players[one.number] not in bagged
        ]
    return rank_finishes(finishes)
