"""A time read off the venue's wall clock, also on the nights when the clocks change."""

from datetime import UTC, datetime, tzinfo

from tournaments.rules.errors import invalid


def in_zone(typed: datetime, zone: tzinfo, field: str = "starts_at") -> datetime:
    """Gives a typed time its zone. A repeated time means the first; a skipped one is refused."""
    if not 1900 <= typed.year <= 9000:
        raise invalid(field, f"Check the year: {typed.year} is too far off.")
    if typed.tzinfo:
        return typed
    moment = typed.replace(tzinfo=zone, fold=0).astimezone(UTC)
    on_the_wall = moment.astimezone(zone)
    if on_the_wall.replace(tzinfo=None) != typed:
        raise invalid(
            field,
            f"There is no {typed:%H:%M} on that day in {zone}, as the clocks go forward. "
            f"Choose another time, such as {on_the_wall:%H:%M}.",
        )
    return moment
