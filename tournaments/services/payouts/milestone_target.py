"""The target that a milestone satellite's settings suggest."""

from tournaments.models import Tournament
from tournaments.rules.milestones import suggested_target
from tournaments.rules.pool import work_out_pool


def target_for(event: Tournament) -> int | None:
    """Reads only the settings, so the event need not be stored."""
    if not (event.seat_value and event.starting_stack):
        return None
    entry = work_out_pool(
        event.entry_split, 1, rake_percent=event.rake_percent, staff_percent=event.staff_percent
    )
    return suggested_target(event.seat_value, entry.net, event.starting_stack)
