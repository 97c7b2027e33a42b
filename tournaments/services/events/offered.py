"""Which actions an event's stage rules out, so that a page need not offer them.

Nothing here is a rule of its own. Each action is put to the checks that its service makes.
"""

from collections.abc import Callable

from tournaments.models import Flight
from tournaments.rules.errors import RuleError
from tournaments.services.core.actions import DECLARED
from tournaments.services.core.change import refuse_if_closed_or_cancelled
from tournaments.services.entries.flight_rules import refuse_if_carried_on
from tournaments.services.entries.offers import offer_refusal, sizes_of
from tournaments.services.entries.registration_window import refuse_unless_may_open
from tournaments.services.flights.flight_setup import refuse_once_paying
from tournaments.services.payouts.prize_table import refuse_after_deal
from tournaments.services.play import milestones, stage


def ruled_out(flight: Flight) -> set[str]:
    """The kinds of action that would be refused now, whichever player they were for."""
    return {kind for kind in DECLARED if not _is_allowed(kind, flight)}


def kinds_on_sale(flight: Flight) -> set[str]:
    """The kinds of purchase, other than an entry, that can be bought now."""
    offers = sizes_of(flight.tournament)
    return {offer.kind for offer in offers if not offer_refusal(flight, offer)}


def _is_allowed(kind: str, flight: Flight) -> bool:
    action = DECLARED[kind]
    try:
        refuse_if_closed_or_cancelled(flight.tournament, action.if_closed, action.if_cancelled)
        if kind in _CHECKS:
            _CHECKS[kind](flight)
    except RuleError:
        return False
    return True


def _check_knockout(flight: Flight) -> None:
    stage.refuse_unless_in_play(flight.tournament)
    stage.refuse_unless_under_way(flight)
    refuse_if_carried_on(flight)


def _check_count(flight: Flight) -> None:
    if not stage.ended_with_the_last_seat(flight.tournament):
        stage.refuse_unless_in_play(flight.tournament)


def _check_reopening(flight: Flight) -> None:
    refuse_unless_may_open(flight)
    milestones.refuse_entries_after_a_qualifier(flight.tournament)


def _check_new_flight(flight: Flight) -> None:
    refuse_if_carried_on(flight.tournament.flight_list[0])
    refuse_once_paying(flight.tournament)


_CHECKS: dict[str, Callable[[Flight], None]] = {
    "eliminate": _check_knockout,
    "qualify": _check_knockout,
    "stacks": _check_count,
    "move_elimination": refuse_if_carried_on,
    "deal_proposed": lambda flight: stage.refuse_unless_together(flight.tournament),
    "finish_by_count": lambda flight: stage.refuse_unless_together(flight.tournament),
    "cancel": lambda flight: refuse_after_deal(flight.tournament),
    "reopen_registration": _check_reopening,
    "add_flight": _check_new_flight,
}
