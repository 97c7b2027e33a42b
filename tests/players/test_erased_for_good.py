"""Neither an undo nor the database's own files bring an erased person back."""

from dataclasses import replace

import pytest
from django.db import connection

from tests.factories import everything_stored, in_play, knock_out, make_event, undo_last
from tests.installation import Visitor
from tournaments.models import Player, SavedStructure
from tournaments.rules.blinds import BlindLevel
from tournaments.rules.limits import MAX_NAME
from tournaments.services.events.event_setup import update_event
from tournaments.services.flights import flight_setup
from tournaments.services.floor import levels
from tournaments.services.payouts.prize_table import set_extra_prizes
from tournaments.services.players.profiles import create_player, update_player
from tournaments.services.records.erasure import erase_player

pytestmark = pytest.mark.django_db
LEVEL = BlindLevel(small_blind=100, big_blind=200, minutes=20)


def notes(event, text):
    update_event(None, event, {"notes": text})


def charity(event, text):
    update_event(None, event, {"charity_name": text})


def event_name(event, text):
    update_event(None, event, {"name": text})


def expense(event, text):
    update_event(None, event, {"expenses": [{"name": text, "amount": 500}]})


def level_note(event, text):
    levels.set_levels(None, event, [replace(LEVEL, note=text)])


def prize(event, text):
    set_extra_prizes(None, event, [(1, text)])


def flight_name(event, text):
    if event.has_flights:
        flight_setup.update_flight(None, event.flight_list[0], {"name": text})
    else:
        flight_setup.add_flight(None, event, name=text, advance_percent=15)


@pytest.mark.parametrize(
    "write", [notes, charity, event_name, expense, level_note, prize, flight_name]
)
def test_an_undo_still_works_and_brings_back_no_erased_name(write):
    zoe, event = create_player(None, name="Zoë Marrowby"), make_event()
    write(event, "From Zoe Marrowby")
    write(event, "Thanks to ZOË MARROWBY")
    erase_player(None, zoe)
    assert "marrowby" not in str(everything_stored()).lower()
    undo_last(event)
    assert "marrowby" not in str(everything_stored()).lower()
    assert "from (erased)" in str(everything_stored()).lower()


def test_their_own_events_notes_lose_a_surname_and_keep_ordinary_words():
    event, (will, *others) = in_play(3, notes="King owes a drink. The king of spades will count.")
    update_player(None, will.player, name="Will King", nickname="Freezeout")
    knock_out(event, will, others[0])
    erase_player(None, will.player)
    event.refresh_from_db()
    assert event.notes == "(erased) owes a drink. The king of spades will count."
    assert event.name == "Friday Freezeout"


def test_text_that_grows_still_fits_and_names_stay_unique():
    event = make_event()
    prize(event, "Al B " * (MAX_NAME // 5))
    prize(event, "A cup")
    for name in ("Al B", "Cy D"):
        levels.save_structure(None, name, [LEVEL])
        erase_player(None, create_player(None, name=name))
    undo_last(event)
    assert event.extra_prizes.get().description.startswith("(erased) (erased)")
    assert [one.name[:8] for one in SavedStructure.objects.all()] == ["(erased)"] * 2


def test_another_player_of_the_same_name_keeps_it():
    first = create_player(None, name="Ada Quill")
    second = Player.objects.create(name="Ada Quill", namesake=2)
    erase_player(None, first)
    second.refresh_from_db()
    assert second.name == "Ada Quill"


@pytest.mark.skipif(connection.vendor != "sqlite", reason="For the embedded database.")
def test_erased_details_leave_the_databases_files_while_the_server_runs(installation):
    def files_with(text):
        files = installation.home.glob("finaltable.sqlite3*")
        return [path.name for path in files if text.encode() in path.read_bytes().lower()]

    with installation.serving() as server:
        program = Visitor(server, server.create_director()[1])
        details = {"name": "Zoe Marrowby", "email": "kestrel@example.test"}
        zoe = program.do("players/", details, key="first")
        assert files_with("kestrel@")
        program.do(f"players/{zoe['id']}/erase/", key="second")
        assert files_with("kestrel@") + files_with("marrowby") == []


def test_earlier_details_and_other_ways_to_write_a_phone_number_go_too():
    marta = create_player(
        None, name="Marta Kowalczyk", email="marta.old@example.org", phone="+44 7700 900124"
    )
    event = make_event(notes="Marta Kowalczyk, marta.old@example.org, 07700 900124, table 12")
    update_player(None, marta, name="Marta Lindqvist", email="marta.new@example.org")
    update_player(None, marta, phone="ext 12 b")
    erase_player(None, marta)
    event.refresh_from_db()
    assert event.notes == "(erased), (erased), (erased), table 12"
    stored = str(everything_stored()).lower()
    assert [trace for trace in ("marta", "kowalczyk", "7700 900") if trace in stored] == []
