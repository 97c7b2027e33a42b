"""Data stored by 2.0.0 opens whole. Its file is made and kept as `test_released_data.py` says."""

import pytest

from tests.factories import undo_kind
from tests.releases.restoring import restore_release
from tests.releases.test_released_data import Program
from tournaments.models import Player, Ticket, Tournament
from tournaments.services.cash.report import report_of

pytestmark = [pytest.mark.django_db(transaction=True), pytest.mark.usefixtures("no_backups_yet")]


@pytest.fixture
def director(tmp_path):
    restore_release("2.0.0", tmp_path)
    return Program("sample-director")


def event(name):
    return Tournament.objects.get(name=f"Sample {name}")


def path(name):
    return f"tournaments/{event(name).pk}"


def test_the_leagues_week_is_kept_and_can_be_settled(director):
    assert {report_of(one).difference for one in Tournament.objects.all()} == {0}
    # Ten owed 20 each and three of them won, which left seven transfers. Two are recorded.
    prizes = [prize for _, _, prize, _ in director.results(path("Week 1"))]
    assert prizes[:4] == ["100.00", "60.00", "40.00", "0.00"]
    transfers = director.read(f"{path('Week 1')}/settlement")["transfers"]
    assert [transfer["amount"] for transfer in transfers] == ["20.00"] * 5
    assert director.post(f"{path('Week 1')}/settlement", method="transfer") < 300
    report = report_of(event("Week 1"))
    assert (report.owed_by_players, report.owed_to_players, report.difference) == (0, 0, 0)

    assert director.read("seasons/1")["fund"] == "20.00"
    assert director.read("series/1")["skipped"] == ["2027-01-12"]
    reservations = director.read(f"{path('Week 2')}/reservations")["results"]
    assert [one["status"] for one in reservations] == ["reserved", "reserved", "waiting"]
    ada = Player.objects.get(name="Ada Abacus")
    assert (ada.last_name, ada.country, ada.payment_handle) == ("Abacus", "GB", "ada-pays")
    assert [chip["count"] for chip in director.read("chip-case")["chips"]] == [300] * 3


def test_the_card_rooms_events_are_kept_and_their_history_can_be_undone(director):
    # Prizes of 500, 388 and 112 were paid with two tickets of 220, from 1,000 in cash.
    assert list(Ticket.objects.values_list("value", flat=True)) == [220_00] * 2
    assert report_of(event("Ticket Night")).cash_expected == 440_00

    assert director.results(path("Milestone"))[0][:3] == (1, "Ada Abacus", "220.00")
    undo_kind(event("Milestone"), "qualify")
    assert report_of(event("Milestone")).chips_in_play == 100_000

    mixed = path("Mixed Games")
    assert director.read(f"{mixed}/clock")["game"] == "Limit Omaha Hi-Lo"
    # Two rounds at a table of six.
    (sitting_out,) = director.read(f"{mixed}/sitting-out")["results"]
    penalty = sitting_out["penalty"]
    assert (penalty["hands_to_miss"], penalty["reason"]) == (12, "Showed a card")
    (deal,) = director.read(f"{mixed}/deals")["results"]
    assert deal["status"] == "declined"
