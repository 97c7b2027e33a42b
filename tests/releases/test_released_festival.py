"""Data stored by 1.1.0 opens whole. Its file is made and kept as `test_released_data.py` says."""

from datetime import date

import pytest

from tests.factories import knock_out, refused, undo_kind
from tests.releases.restoring import restore_release
from tournaments.models import Exclusion, Screen, Season, Ticket, Tournament, Venue, VenueTable
from tournaments.services.cash.report import report_of
from tournaments.services.payouts.figures import Figures
from tournaments.services.play.results import results_of
from tournaments.services.seasons.standings import standings_of

pytestmark = [pytest.mark.django_db(transaction=True), pytest.mark.usefixtures("no_backups_yet")]


@pytest.fixture
def events(tmp_path):
    restore_release("1.1.0", tmp_path)
    return {event.name.removeprefix("Sample "): event for event in Tournament.objects.all()}


def test_its_money_and_its_room_are_as_they_were(events):
    assert [report_of(event).difference for event in events.values()] == [0] * 5
    # 24 entries of 110 gave two tickets of 1,100, of which one is spent.
    tickets = Ticket.objects.order_by("pk").values_list("value", "status")
    assert list(tickets) == [(1_100_00, "spent"), (1_100_00, "unspent")]
    assert events["Satellite"].has_issued_tickets
    assert not Ticket.objects.filter(is_won=None).exists()
    main = report_of(events["Main Event"])
    assert (main.prize_pool, main.cash_expected) == (1_000_00, 0)
    assert [line.score for line in standings_of(Season.objects.get()).lines] == [
        4000,
        3000,
        2000,
        1000,
    ]
    screen, venue = Screen.objects.get(), Venue.objects.current()
    assert (screen.name, screen.tournament, screen.rotates) == ("Bar", events["Festival"], True)
    assert (venue.colour, venue.chips) == ("#7a1f2b", [[25, "green"], [100, "black"]])
    assert (Exclusion.objects.get().kind, VenueTable.objects.count()) == ("self", 4)


def test_its_day_two_plays_on_and_its_history_can_be_undone(events):
    # Flights of 10 and 15 entries made a pool of 2,500. The chip leader gave up a second bag.
    festival, mystery = events["Festival"], events["Mystery"]
    assert Figures(festival).chips_in_play == 205_000
    knock_out(festival, *festival.entries.active().order_by("chips")[:3])
    prizes = [row.prize // 100 for row in results_of(festival)[:5]]
    assert prizes == [1_000, 625, 375, 300, 200]
    assert Figures(mystery).bounties.in_envelopes == 240_00
    # The last player out has excluded themselves since, so is put back only once that has ended.
    with refused("is self-excluded"):
        undo_kind(mystery, "eliminate")
    Exclusion.objects.update(starts=date(2020, 1, 1), until=date(2020, 1, 2))
    undo_kind(mystery, "eliminate")
    assert Figures(mystery).bounties.in_envelopes == 300_00
