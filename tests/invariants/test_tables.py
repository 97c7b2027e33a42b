"""A table serves one event."""

import pytest

from tests.factories import in_play, knock_out, refused, undo_kind
from tournaments.models import Entry
from tournaments.services.core.conversation import listening
from tournaments.services.entries import registration_window
from tournaments.services.floor import seating, venue_tables
from tournaments.services.play import corrections

pytestmark = pytest.mark.django_db

WAYS_TO_RESUME = [
    lambda event: undo_kind(event, "eliminate"),
    lambda event: corrections.restore(None, event.entries.get(status="out")),
    lambda event: registration_window.reopen_registration(None, event, "A late player"),
]


def tables_of(event):
    return set(event.entries.active().values_list("table", flat=True))


def finished_and_replaced(tables):
    venue_tables.number_tables(None, tables)
    finished, entries = in_play(2)
    knock_out(finished, entries[1])
    later, _ = in_play(2, name="Turbo")
    assert tables_of(finished) == tables_of(later) == {1}
    return finished, later


@pytest.mark.parametrize("resume", WAYS_TO_RESUME)
def test_a_finished_event_resumes_at_a_free_table(resume):
    finished, later = finished_and_replaced([1, 2])
    with listening() as said:
        resume(finished)
    assert (tables_of(finished), tables_of(later)) == ({2}, {1})
    assert said.warnings == [
        "Table 1 is in use by Turbo, so its players in Friday Freezeout are now at table 2."
    ]


@pytest.mark.parametrize("resume", WAYS_TO_RESUME)
def test_with_no_table_free_it_stays_finished(resume):
    finished, _ = finished_and_replaced([1])
    with refused("not enough free tables"):
        resume(finished)


def test_reopening_does_not_take_back_a_table_that_was_kept_for_late_entries():
    venue_tables.number_tables(None, [1, 2])
    event, _ = in_play(2, close=False)
    seating.set_table_held(None, event, 2, True)
    registration_window.close_registration(None, event)
    later, _ = in_play(2)
    registration_window.reopen_registration(None, event, "A late player")
    assert (tables_of(later), event.tables.get().held) == ({2}, False)


def test_the_venue_is_not_numbered_while_two_events_share_a_number():
    in_play(2)
    _, entries = in_play(2)
    with refused("both have a table 1"):
        venue_tables.number_tables(None, [1, 2])
    for seat, entry in enumerate(entries, 1):
        seating.move(None, entry, 2, seat)
    venue_tables.number_tables(None, [1, 2])


def test_a_table_that_an_earlier_release_let_two_events_share_stops_neither():
    venue_tables.number_tables(None, [1, 2])
    (one, first), (other, second) = in_play(3), in_play(3)
    Entry.objects.update(table=1)
    knock_out(one, first[0])
    knock_out(other, second[0])
    registration_window.reopen_registration(None, one, "A late player")
    for seat, entry in enumerate(second[1:], 1):
        seating.move(None, entry, 2, seat)
    assert (tables_of(one), tables_of(other)) == ({1}, {2})
