"""Personal links and reservations, when an older backup is put back."""

import pytest

from tests.backups.test_carry_over import back_up, restore  # noqa: F401
from tests.coming.coming_helpers import Phone, night, people, statuses
from tournaments.services.coming import links
from tournaments.services.players import exclusions

pytestmark = [pytest.mark.django_db(transaction=True), pytest.mark.usefixtures("no_backups_yet")]


def test_an_ended_link_stays_ended_and_a_newer_one_keeps_working(back_up):  # noqa: F811
    event, (ada, bo, cy) = night("Ada Bo Cy", capacity=2)
    ended, replaced = Phone(ada), Phone(bo)
    older = back_up("older.sqlite3")
    short_lived, unknown = Phone(cy), Phone(*people("Di"))
    later = back_up("later.sqlite3")
    links.end_link(None, ada)
    links.end_link(None, cy)
    newer = Phone(bo)
    exclusions.exclude(None, ada, "self")
    for backup in (older, later):
        assert "Still ended" in restore(backup)
        phones = (ended, replaced, short_lived, unknown, newer)
        assert [phone.look().status_code for phone in phones] == [404, 404, 404, 404, 200]
        assert statuses(event) == "Ada:cancelled Bo:reserved Cy:reserved"
