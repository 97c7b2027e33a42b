"""What an exclusion, a merge and an erasure do to reservations, links and newcomers' requests.

Call each inside `changing_players`, which holds the lock of every event.
"""

from collections.abc import Iterable, Sequence

from tournaments.models import PersonalLink, PlaceRequest, Player, Reservation, Tournament
from tournaments.services.coming import links, reservations
from tournaments.services.core import conversation
from tournaments.services.players.exclusions import details_of


def follow_exclusion(player: Player) -> None:
    for event in _events_ahead([player]):
        for flight in event.flight_list:
            reservations.withdraw_excluded(flight)
        _refill(event)


def follow_merge(kept: Player, duplicate: Player) -> None:
    """Where both records have answered, the better place in the line stands."""
    events = _events_ahead([kept, duplicate])
    rows = Reservation.objects.filter(player__in=[kept, duplicate])
    worst_first = rows.order_by("-withdrawn", "has_place", "-turn")
    best = dict(worst_first.values_list("flight", "pk"))
    rows.exclude(pk__in=best.values()).delete()
    rows.update(player=kept)
    PlaceRequest.objects.filter(player=duplicate).update(player=kept)
    if not PersonalLink.objects.filter(player=kept).exists():
        PersonalLink.objects.filter(player=duplicate).update(player=kept)
    elif links.end_links_of([duplicate]):
        conversation.warn(f"Both records had a personal link. Only that of {kept} still works.")
    for event in events:
        for flight in event.flight_list:
            reservations.withdraw_excluded(flight)
        _refill(event)


def forget(records: Sequence[Player]) -> None:
    """Ends their link, and deletes their answers and any request that has their details."""
    events = _events_ahead(records)
    links.end_links_of(records)
    Reservation.objects.filter(player__in=records).delete()
    ids = {record.pk for record in records}
    theirs = {detail for record in records for detail in details_of(record)}
    for request in PlaceRequest.objects.all():
        typed = details_of(Player(name=request.name, email=request.email, phone=request.phone))
        if request.player_id in ids or (request.player_id is None and typed & theirs):
            request.delete()
    for event in events:
        _refill(event)


def _events_ahead(players: Iterable[Player]) -> list[Tournament]:
    theirs = Reservation.objects.filter(player__in=players).values("tournament")
    not_over = [Tournament.Status.OPEN, Tournament.Status.RUNNING]
    return list(Tournament.objects.filter(pk__in=theirs, status__in=not_over).order_by("pk"))


def _refill(event: Tournament) -> None:
    reservations.note_change(event)
    reservations.fill_places(event)
