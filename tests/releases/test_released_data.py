"""Data stored by a release opens whole.

Each file here is `finaltable backup` of that release, gzipped, and is never made again. Restoring
one runs every later migration on it. The figures below are worked from the events' prices.
"""

import pytest
from django.contrib.auth.models import User
from rest_framework.test import APIClient

from tests.releases.restoring import restore_release
from tournaments.models import (
    HouseStructure,
    NightResult,
    Player,
    SavedStructure,
    Tournament,
    Venue,
)
from tournaments.services.cash.report import report_of

pytestmark = [pytest.mark.django_db(transaction=True), pytest.mark.usefixtures("no_backups_yet")]
CLOSED, IN_PLAY = "tournaments/1", "tournaments/2"


class Program:
    def __init__(self, username):
        self.client = APIClient()
        self.client.force_authenticate(User.objects.get(username=username))

    def read(self, path):
        answer = self.client.get(f"/api/v1/{path}/")
        assert answer.status_code == 200, answer.text
        return answer.json()

    def post(self, path, **body):
        return self.client.post(f"/api/v1/{path}/", body).status_code

    def results(self, event):
        rows = self.read(f"{event}/results")["results"]
        return [(row["place"], row["name"], row["prize"], row["bounties"]) for row in rows]


@pytest.fixture
def director(tmp_path):
    restore_release("1.0.0", tmp_path)
    return Program("sample-director")


def test_a_closed_event_keeps_its_results_and_totals(director):
    # Seven entries of 150 (fee 10, bounty 25, charity 15), one more voided, and two add-ons of 50;
    # 5% rake, 1,000 guaranteed, and an ICM deal on stacks of 60, 30 and 10.
    assert director.results(CLOSED) == [
        (1, "Ada Abacus", "412.38", "62.50"),
        (2, "Bo Bassoon", "338.33", "37.50"),
        (3, "Cléo Cymbal", "249.29", "75.00"),
        (4, "Дов Drum", "0.00", "0.00"),
        (5, "Eve <Ace> Euphonium", "0.00", "0.00"),
        (6, "Erased player 6", "0.00", "0.00"),
    ]
    kept = NightResult.objects.values_list("night__tournament", "place", "prize", "bounties")
    assert (len(kept), kept[0]) == (6, (1, 1, 412_38, 62_50))
    pool = director.read(f"{CLOSED}/pool")
    totals = [pool[name] for name in ("entries", "gross", "fees", "net", "overlay", "prize_pool")]
    assert totals == [7, "1150.00", "113.50", "756.50", "243.50", "1000.00"]
    assert pool["prizes"] == ["500.00", "300.00", "200.00"]

    report = report_of(Tournament.objects.get(pk=1))
    assert (report.prizes_paid, report.bounties_paid, report.charity) == (1000_00, 175_00, 105_00)
    assert (report.cash_expected, report.cash_counted, report.difference) == (249_88, 249_88, 0)
    assert director.read(CLOSED)["status"] == "closed"
    assert director.read(f"{CLOSED}/deals")["count"] == 2


def test_an_event_in_play_can_be_played_out(director):
    # Five entries of 60 with a progressive bounty of 20, one still owed, and a comped rebuy of 30.
    clock = director.read(f"{IN_PLAY}/clock")
    assert (clock["running"], clock["level"], clock["seconds_left"]) == (False, 3, 1200)
    entries = director.read(f"{IN_PLAY}/entries")["results"]
    ada, bo, namesake = playing = [entry for entry in entries if entry["status"] == "active"]
    assert len({(entry["table"], entry["seat"]) for entry in playing}) == 3

    floor = Program("sample-floor")
    assert floor.post(f"entries/{bo['id']}/rebuy") == 403
    assert director.post(f"{IN_PLAY}/close-registration") == 200
    for loser, winner in ((bo, namesake), (namesake, ada)):
        out = [{"entry": loser["id"], "by": [winner["id"]]}]
        assert floor.post(f"{IN_PLAY}/eliminations", out=out) == 201

    assert [(place, prize, won) for place, _, prize, won in director.results(IN_PLAY)] == [
        (1, "150.00", "80.00"),
        (2, "80.00", "10.00"),
        (3, "0.00", "0.00"),
        (4, "0.00", "10.00"),
        (5, "0.00", "0.00"),
    ]
    report = report_of(Tournament.objects.get(pk=2))
    assert (report.money_in, report.owed_by_players, report.comps) == (240_00, 60_00, 30_00)
    assert report.difference == 0


def test_the_venue_its_players_and_its_structures_are_kept(director):
    venue = Venue.objects.get()
    assert (venue.name, venue.time_zone) == ("Sample Card Room", "Europe/London")
    assert bytes(venue.logo).startswith(b"\x89PNG")
    assert HouseStructure.objects.get().name == "House Flat"
    assert len(SavedStructure.objects.get(name="House Levels").levels) == 4
    assert Player.objects.known().count() == 9
    assert str(Player.objects.filter(name="Ada Abacus").last()) == "Ada Abacus (2)"
    assert Player.objects.get(merged_into__isnull=False).merged_into.name == "Bo Bassoon"
