"""An exclusion blocks every way in, for as long as it lasts."""

from datetime import UTC, date, datetime, timedelta
from functools import partial

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.utils import timezone

from tests.factories import (
    in_play,
    knock_out,
    make_event,
    refused,
    undo_kind,
)
from tests.flights.festivals import (
    join,
)
from tournaments.files.reading import read_file
from tournaments.models import (
    Player,
)
from tournaments.services.accounts.venue import change_venue
from tournaments.services.core.change import confirmed
from tournaments.services.entries import (
    purchases,
    registration,
    voids,
)
from tournaments.services.entries.registration import regulars_for
from tournaments.services.events import lifecycle
from tournaments.services.imports import file_import
from tournaments.services.play import (
    rebuys,
)
from tournaments.services.players import exclusions
from tournaments.services.records import merging

pytestmark = pytest.mark.django_db


@pytest.fixture
def player():
    return Player.objects.create(name="Ada Example")


def test_it_blocks_every_way_of_entering(player):
    event, entries = in_play(3, close=False, max_reentries=2, rebuy_price=10)
    voided = join(event, player)
    voids.void_entry(None, voided, "Changed their mind")
    knock_out(event, entries[0])
    for one in (player, entries[0].player, entries[1].player):
        exclusions.exclude(None, one, "self")
    for action in (
        partial(join, event, player),
        partial(join, event, entries[0].player),
        partial(registration.register_many, None, event, [player.pk]),
        partial(
            file_import.run_import,
            None,
            read_file("players", b"Name\nAda Example\n").checked(),
            event,
        ),
        partial(undo_kind, event, "void"),
        partial(rebuys.sell, None, entries[0], "rebuy"),
        partial(purchases.sell, None, entries[1], "rebuy"),
    ):
        with refused("is self-excluded, so cannot play"):
            action()
    assert regulars_for(make_event().current_flight) == [entries[2].player]


def test_it_holds_from_its_first_day_to_its_last_by_the_venues_calendar(player, time_machine):
    change_venue(None, time_zone="America/Los_Angeles")
    time_machine.move_to(datetime(2027, 3, 1, 20, tzinfo=UTC))
    exclusions.exclude(None, player, "house", starts=date(2027, 3, 2), until=date(2027, 3, 4))
    join(make_event(), player)
    later, event = make_event(starts_at=datetime(2027, 3, 3, 20, tzinfo=UTC)), make_event()
    with refused("until 04 Mar 2027"):
        join(later, player)
    time_machine.move_to(datetime(2027, 3, 5, 7, tzinfo=UTC))
    with refused("banned by the house"):
        join(event, player)
    time_machine.move_to(datetime(2027, 3, 5, 9, tzinfo=UTC))
    join(event, player)


def test_a_director_lifts_a_ban_but_not_a_self_exclusion(player, cashier, time_machine):
    ban, own, slip = (exclusions.exclude(None, player, kind) for kind in ("house", "self", "self"))
    with refused("Only a director"):
        exclusions.lift(cashier, ban, "Asked")
    with refused("Give a reason"):
        exclusions.lift(None, ban, "")
    exclusions.lift(None, ban, "Apologised")
    exclusions.lift(None, slip, "Twice", mistake=True)
    with refused("cannot be lifted"):
        exclusions.lift(None, own, "Feels better")
    time_machine.move_to(timezone.now() + timedelta(minutes=16))
    with refused("cannot be lifted"):
        exclusions.lift(None, own, "Feels better", mistake=True)
    assert list(exclusions.in_force()) == [own]


def test_it_survives_a_merge(player):
    exclusions.exclude(None, player, "self", reason="In treatment")
    kept, event = Player.objects.create(name="Ada E."), make_event()
    merging.merge_players(None, kept, player)
    with refused("self-excluded"):
        join(event, kept)


@pytest.mark.parametrize("name", ["Ada Exampel", "ada example", "Ada B Example", "A Example"])
def test_a_new_name_close_to_an_excluded_one_warns_the_desk(player, web, api, name):
    exclusions.exclude(None, player, "house")
    url = make_event().get_absolute_url()
    assert "who is excluded" in web.get(f"{url}find/", {"q": name}).text
    assert "who is excluded" in web.post(f"{url}register/", {"name": name}, follow=True).text
    assert "who is excluded" in api.post("/api/v1/players/", {"name": name}).data["warnings"][0]
    assert "warnings" not in api.post("/api/v1/players/", {"name": "Bo Sample"}).data


def test_only_the_desk_is_told(player, web, floor, client):
    event = make_event()
    join(event, player)
    lifecycle.publish(None, event)
    exclusions.exclude(None, player, "self")
    find = f"{event.get_absolute_url()}find/?q=ada"
    assert "is self-excluded" in web.get(find).text
    pages = [client.get(f"{event.public_path}{tab}").text for tab in ("", "seats/", "state/")]
    client.force_login(floor)
    assert not any("exclu" in page for page in [*pages, client.get(find).text])


def test_a_note_alone_blocks_nothing_and_says_so(web):
    Player.objects.create(name="Bo Sample", note="Self-excluded until May")
    found = web.get(f"{make_event().get_absolute_url()}find/?q=bo").text
    assert "but no exclusion is recorded" in found
    assert "Self-excluded until May" in web.get("/exclusions/").text


@pytest.mark.parametrize("side", ["", "/admin"])
def test_the_pages_record_and_lift(web, player, side):
    page = f"{side}/players/{player.pk}/exclusions/"
    join(make_event(), player)
    assert "That day has passed" in web.post(page, {"kind": "house", "until": "2020-01-01"}).text
    assert (
        "still entered in Friday Freezeout" in web.post(page, {"kind": "house"}, follow=True).text
    )
    assert "House ban" in web.get(f"{side}/exclusions/").text
    lifted = web.post(
        f"{side}/exclusions/{player.exclusions.get().pk}/lift/", {"reason": "Paid up"}, follow=True
    )
    assert "is lifted" in lifted.text


@pytest.mark.parametrize("others", [0, 150])
def test_a_list_warns_as_the_desk_does(player, web, api, others):
    exclusions.exclude(None, player, "house")
    Player.objects.create(name="Bo Sample", note="Barred at the door")
    names = ["Name", "Ada B Example", "Bo Sample", *(f"Guest No{n}" for n in range(others))]
    event = make_event()

    def form():
        return {
            "file": SimpleUploadedFile("list", "\n".join(names).encode()),
            "tournament": event.pk,
        }

    told = [
        "“Ada B Example” is close to the name of Ada Example, who is excluded. Check who they are.",
        "Read the note on Bo Sample: it speaks of an exclusion.",
    ]
    page = web.post(f"/events/{event.pk}/files/", form() | {"kind": "players"}, follow=True).text
    for warning in told:
        assert warning in page
    for route in ("preview/", ""):
        sent = form() | {"confirm": True}
        answer = api.post(f"/api/v1/imports/players/{route}", sent, format="multipart")
        assert answer.data["warnings"][-2:] == told


def test_a_preview_names_who_is_excluded_until_they_are_left_out(player):
    exclusions.exclude(None, player, "self")
    reading, event = read_file("players", b"Name\nAda Example\nBo Sample\n"), make_event()
    refusal = file_import.preview(None, reading, event).refusal
    assert refusal == "Ada Example is self-excluded, so cannot play."
    assert file_import.preview(None, reading, event, {2: "skip"}).refusal == ""
    assert file_import.run_import(None, reading, event, choices={2: "skip"}).registered == 1


@pytest.mark.parametrize(("kept", "listed"), [("Likes seat 1", "Banned"), ("Banned", "Seat 1")])
def test_a_list_warns_of_the_note_on_record_and_of_its_own(kept, listed):
    Player.objects.create(name="Bo Sample", note=kept)
    reading = read_file("players", f"Name,Note\nBo Sample,{listed}\n".encode())
    with confirmed():
        cautions = file_import.run_import(None, reading, make_event()).cautions
    assert cautions == ("Read the note on Bo Sample: it speaks of an exclusion.",)
