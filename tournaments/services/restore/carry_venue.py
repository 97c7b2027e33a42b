"""A restore never switches the venue's public page on, and says when it switches it off."""

from tournaments.models import Venue
from tournaments.services.restore.endings import Endings


def carry_venue(present: Endings) -> list[str]:
    """Applies the present switch to the backup's working copy, and says where the two differ."""
    switched_on = Venue.objects.filter(has_public_page=True)
    if present.has_public_page is False and switched_on.update(has_public_page=False):
        return ["The venue’s public page stays switched off, although it is on in the backup."]
    if present.has_public_page and not switched_on.exists():
        return [
            "The venue’s public page is switched off, as it is in the backup. Switch it on again "
            "in the venue’s settings."
        ]
    return []
