"""First and last names, countries and payment handles, and the export for results databases."""

import csv

import pytest
from django.urls import reverse

from icm.services import deals
from tests.cash.desk_helpers import NAMES, finished
from tests.coming.coming_helpers import night
from tests.factories import everything_stored, in_play, knock_out, refused
from tournaments.files.reading import read_file
from tournaments.models import Player, Venue
from tournaments.services.coming import newcomers
from tournaments.services.core.change import confirmed
from tournaments.services.events import event_setup
from tournaments.services.imports.import_players import import_players
from tournaments.services.play import stacks
from tournaments.services.players import exclusions, profiles
from tournaments.services.players.player_records import people_matching
from tournaments.services.records import erasure, merging

pytestmark = pytest.mark.django_db
MORE = ("name", "first_name", "last_name", "country", "payment_handle")
ROBERTA = {"first_name": "Roberta", "last_name": "van der Teasel", "country": "NL"}
ROBERTA |= {"name": "Bobbie", "payment_handle": "@bobbie-pays"}


def everyone():
    return list(Player.objects.known().order_by("pk").values_list(*MORE))


def import_list(content):
    reading = read_file("players", content)
    import_players(None, reading.rows)
    return reading


def database_rows(web, event):
    answer = web.get(reverse("event-export", args=[event.pk, "results-database", "csv"]))
    return list(csv.DictReader(answer.content.decode("utf-8-sig").splitlines()))


def test_the_api_and_the_form_make_a_name_from_first_and_last(api, web):
    body = {"first_name": "Orla", "last_name": "Venn", "country": "ireland"}
    assert api.post("/api/v1/players/", body).json()["country"] == "IE"
    web.post(reverse("new-player"), {"first_name": "Pim", "last_name": "Sallow", "country": "NL"})
    assert everyone() == [
        ("Orla Venn", "Orla", "Venn", "IE", ""),
        ("Pim Sallow", "Pim", "Sallow", "NL", ""),
    ]
    for body, field in [({"name": "Rue", "country": "Atlantis"}, "country"), ({}, "name")]:
        answer = api.post("/api/v1/players/", body)
        assert (answer.status_code, answer.json()["field"]) == (400, field)


def test_a_search_finds_the_full_name():
    bobbie = profiles.create_player(None, **ROBERTA)
    assert list(people_matching("teasel")) == [bobbie]


@pytest.mark.parametrize(
    "content",
    [
        "First name,Last name,Country,Venmo\nOrla,de Venn,Norway,@orla\n",
        "Vorname;Name;Land;PayPal\nOrla;de Venn;Norwegen;@orla\n",
        "Name,Surname,Nationality,Payment handle\nOrla,de Venn,NO,@orla\n",
        "Voornaam,Tussenvoegsel,Achternaam,Land,IBAN\nOrla,de,Venn,NO,@orla\n",
        '"Name (last, first)",Country,Revolut\n"de Venn, Orla",NO,@orla\n',
    ],
)
def test_a_list_gives_the_halves_of_a_name_the_country_and_the_handle(content):
    import_list(content.encode())
    assert everyone() == [("Orla de Venn", "Orla", "de Venn", "NO", "@orla")]


def test_a_list_fills_in_what_is_missing_and_guesses_nothing():
    profiles.create_player(None, name="Orla Venn")
    profiles.create_player(None, name="Pim Sallow", country="NL")
    reading = import_list(b"Name,Country\nOrla Venn,UK\nPim Sallow,Belgium\nRue Teasel,Atlantis\n")
    assert [row[1:4] for row in everyone()] == [("", "", "GB"), ("", "", "NL"), ("", "", "")]
    assert "Atlantis" in str(reading.warnings)


def test_the_export_imports_again_unchanged(web):
    profiles.create_player(None, **ROBERTA)
    profiles.create_player(None, name="Orla Venn", last_name="Venn", country="NA")
    before, file = everyone(), web.get(reverse("players-export", args=["csv"])).content
    Player.objects.all().delete()
    import_list(file)
    assert everyone() == before


def test_a_merge_keeps_the_details_and_never_mixes_two_pairs_of_names():
    kept = profiles.create_player(None, name="Bob T", last_name="Teasel")
    merging.merge_players(None, kept, profiles.create_player(None, **ROBERTA))
    assert everyone() == [("Bob T", "", "Teasel", "NL", "@bobbie-pays")]


def test_erasure_leaves_none_of_them_even_from_before_an_edit():
    event, (ada, *_) = finished()
    profiles.update_player(None, ada.player, **ROBERTA)
    notes = "Send Roberta van der Teasel hers at @bobbie-pays"
    event_setup.update_event(None, event, {"notes": notes})
    profiles.update_player(None, ada.player, last_name="Comfrey", payment_handle="@new-handle")
    erasure.erase_player(None, ada.player)
    stored = str(everything_stored())
    for detail in ("Roberta", "Teasel", "Comfrey", "bobbie-pays", "new-handle", "'NL'"):
        assert detail not in stored


def test_the_database_gets_each_paid_place_and_only_a_private_players_nickname(web):
    Venue.objects.update_or_create(pk=1, defaults={"name": "The Back Room"})
    event, (ada, bo, *_) = finished(buy_in=110, fixed_fee=10)
    profiles.update_player(None, ada.player, **ROBERTA)
    private = {"nickname": "Tarnish", "nickname_only": True, "last_name": "Tarn", "country": "FI"}
    profiles.update_player(None, bo.player, **private)
    first, second = database_rows(web, event)
    assert first.pop("Date")
    assert first == {
        "Event": "Friday Freezeout",
        "Venue": "The Back Room",
        "Game": "No-Limit Hold'em",
        "Currency": "USD",
        "Buy-in": "100.00",
        "Fee": "10.00",
        "Entries": "4",
        "Prize pool": "400.00",
        "Place": "1",
        "Name": "Bobbie",
        "First name": "Roberta",
        "Last name": "van der Teasel",
        "Country": "Netherlands",
        "Country code": "NL",
        "Prize": "260.00",
        "Of which ticket": "0.00",
        "Bounties": "0.00",
        "Deal": "no",
    }
    assert list(second.values())[9:16] == ["2", "Tarnish", "", "", "", "", "140.00"]


def test_the_database_is_told_of_a_deal_and_a_rake_and_of_no_projection(web):
    event, (ada, bo, cy, di) = in_play(NAMES, paid_places=3, rake_percent=10)
    knock_out(event, di, cy)
    stacks.record_stacks(None, event, [(ada.pk, 30_000), (bo.pk, 10_000)])
    deals.accept_deal(None, deals.propose_deal(None, event, "icm"))
    rows = database_rows(web, event)
    assert [row["Deal"] for row in rows] == ["yes", "yes", "no"]
    assert (rows[0]["Buy-in"], rows[0]["Fee"]) == ("90.00", "10.00")
    open_event, entries = in_play(3, close=False, paid_places=3)
    knock_out(open_event, entries[2])
    assert database_rows(web, open_event) == []


def test_an_erased_players_block_knows_their_first_and_last_names():
    bobbie = profiles.create_player(None, **ROBERTA)
    exclusions.exclude(None, bobbie, "self")
    with confirmed():
        erasure.erase_player(None, bobbie)
    with refused("excluded"):
        profiles.create_player(None, name="Roberta van der Teasel")


def test_erasing_deletes_a_request_that_was_made_under_the_full_name():
    event, _ = night(takes_requests=True)
    newcomers.ask_for_place(event.current_flight, "Roberta van der Teasel", email="r@example.org")
    erasure.erase_player(None, profiles.create_player(None, **ROBERTA))
    assert not event.place_requests.exists()
