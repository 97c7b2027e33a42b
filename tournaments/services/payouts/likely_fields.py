"""The field sizes that payouts are projected for while registration is open."""

from dataclasses import dataclass

from tournaments.models import Reservation, Tournament
from tournaments.rules.planner import Scenario, forecast

PROJECTED_COLUMNS = 4
ROUND_FIELDS = [
    10,
    *(size * 10**power for power in range(4) for size in (20, 30, 50, 75, 100, 150)),
]
_HOME_FIELDS = [6, 8, 10, 12, 15, *ROUND_FIELDS[1:]]


@dataclass(frozen=True)
class LikelyFields:
    expected: int
    sizes: list[int]  # the fields to show, smallest first, apart from the field so far
    shows_now: bool  # whether the field so far is shown before them
    is_guess: bool = False  # nothing in the event's settings says how many will come


def likely_fields(event: Tournament, scenario: Scenario, now: int) -> LikelyFields:
    """Players who hold a reservation count as entries do, until their flight starts."""
    coming = now + _reserved(event)
    if coming > max(now, 1):
        fields = _fields_around(event, scenario, coming)
        if fields.shows_now:
            return LikelyFields(coming, [coming, *fields.sizes], shows_now=False)
    return _fields_around(event, scenario, now)


def _reserved(event: Tournament) -> int:
    if not event.has_reservations:
        return 0
    to_come = [flight for flight in event.flight_list if not flight.started_at]
    return Reservation.objects.filter(flight__in=to_come, has_place=True).expected().count()


def _fields_around(event: Tournament, scenario: Scenario, now: int) -> LikelyFields:
    """A few advance entries say nothing about the prizes, so they get no column of their own."""
    if event.is_season_final and now:
        return LikelyFields(now, [], shows_now=True)  # Its players are entered when it is made.
    expected, planned = _planned(event, scenario)
    has_basis = event.expected_players or event.capacity
    is_guess = _is_guess(event)
    # If only a guess says that more will come, drawing the seats says that they will not.
    has_gathered = has_begun_in_full(event) or (is_guess and event.seats_drawn)
    if not now or (2 * now < expected and not has_gathered):
        return LikelyFields(expected, planned, False, is_guess)
    larger = [size for size in planned if size > now]
    if len(larger) == PROJECTED_COLUMNS:
        # The field so far takes the place of the smallest, never of the expected or the largest.
        larger.remove(next(size for size in larger if size != expected))
    elif not has_basis:
        beyond = [size for size in _round_fields(event) if size > max(now, *planned)]
        larger = [*larger, *beyond][: PROJECTED_COLUMNS - 1]
    elif not larger:
        larger = [size for size in _quarters(event, now, (5, 6)) if size > now]
    return LikelyFields(expected, larger, True, is_guess)


def _is_guess(event: Tournament) -> bool:
    money_put_up = event.guarantee or event.added_money or event.from_fund
    return not (event.expected_players or event.capacity or money_put_up)


def _round_fields(event: Tournament) -> list[int]:
    """An event that has a home game's defaults, and no sign of a larger field, is taken for one."""
    is_home_game = _is_guess(event) and event.seats_as_usual and not event.has_flights
    return _HOME_FIELDS if is_home_game else ROUND_FIELDS


def has_begun_in_full(event: Tournament) -> bool:
    """While a starting flight is still to be played, much of the field is still to come."""
    if not event.started_at:
        return False
    return all(flight.started_at for flight in event.flight_list if flight.day == 1)


def _planned(event: Tournament, scenario: Scenario) -> tuple[int, list[int]]:
    """The field that is expected, and the sizes around it. Entries do not change either."""
    if event.expected_players:
        expected = min(event.expected_players, _most_entries(event) or event.expected_players)
        return expected, _quarters(event, expected, (3, 4, 5, 6))
    if event.capacity:
        return event.capacity, _quarters(event, event.capacity, (2, 3, 4))
    covered = min(forecast(scenario).entries_for_guarantee or 0, ROUND_FIELDS[-6])
    least = max(covered / 2, scenario.plan.places or 0)
    sizes = [size for size in _round_fields(event) if size >= least][:PROJECTED_COLUMNS]
    likeliest = max(covered, ROUND_FIELDS[0])
    return max((size for size in sizes if size <= likeliest), default=sizes[0]), sizes


def _quarters(event: Tournament, field: int, quarters: tuple[int, ...]) -> list[int]:
    sizes = {max(field * count // 4, 2) for count in quarters}
    return sorted({min(size, _most_entries(event) or size) for size in sizes})


def _most_entries(event: Tournament) -> int | None:
    """With re-entries or several flights there can be more entries than seats."""
    if event.max_reentries == 0 and not event.has_flights:
        return event.capacity
    return None
