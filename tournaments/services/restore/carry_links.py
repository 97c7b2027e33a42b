"""A restore leaves an ended personal link ended, and keeps the links that players hold now."""

from collections.abc import Callable

from tournaments.models import PersonalLink, Player
from tournaments.rules.names import counted
from tournaments.services.coming.links import end_links_of
from tournaments.services.restore.endings import Row


def carry_links(rows: list[Row], find: Callable[[int], Player | None]) -> list[str]:
    """`find` takes a present player's id, and gives their record in the backup if it has one."""
    ended = [row["digest"] for row in rows if row["player_id"] is None]
    revived = PersonalLink.objects.filter(digest__in=ended).exclude(player=None)
    ended_again, lost = revived.update(player=None, salt=""), 0
    saved = set(PersonalLink.objects.values_list("digest", flat=True))
    for row in (row for row in rows if row["digest"] not in saved):
        player = find(row["player_id"]) if row["player_id"] else None
        # A backup from another laptop can hold a newer link, which ends this one.
        newer = PersonalLink.objects.filter(player=player, created_at__gt=row["created_at"])
        if player and (player.erased_at or newer.exists()):
            player = None
        if player:
            ended_again += end_links_of([player])
        elif row["player_id"]:
            lost += 1
        # An ended one is added too, or restoring a later backup would bring it back.
        salt = row["salt"] if player else ""
        PersonalLink.objects.create(
            player=player, salt=salt, digest=row["digest"], created_at=row["created_at"]
        )
    said = [f"Still ended: {counted(ended_again, 'personal link')}."] if ended_again else []
    if lost:
        said.append(
            f"Ended, as the backup has no place for them: {counted(lost, 'personal link')}."
        )
    return said
