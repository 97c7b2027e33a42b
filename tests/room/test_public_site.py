"""The public site that needs no server."""

import re
import time
import zipfile
from datetime import timedelta
from io import BytesIO, StringIO
from threading import Event, Thread

import pytest
from django.core.management import CommandError, call_command
from django.db import connection, transaction
from django.utils import timezone
from icalendar import Calendar

from tests.factories import enter, make_event, undo_kind
from tests.seasons.leagues import import_sheet, make_season, play_night, player
from tournaments.services.accounts.venue import change_venue
from tournaments.services.core.row_locks import lock_seasons
from tournaments.services.events import lifecycle
from tournaments.services.players import profiles
from tournaments.services.records import erasure
from tournaments.services.series.series_setup import start_series
from tournaments.web.room.site.pages import site_files
from tournaments.web.room.site.writing import LIST_OF_FILES

pytestmark = pytest.mark.django_db
NAMES = ["Orla Venn", "Pim Sallow", "Rue <b>Teasel"]


@pytest.fixture
def night():
    event, _ = play_night(make_season(), NAMES, name="Week 1", paid_places=1)
    lifecycle.publish(None, event)
    return event


def tomorrow(**settings):
    return make_event(starts_at=timezone.now() + timedelta(days=1), **settings)


def write(folder):
    call_command("site", str(folder), stdout=StringIO())
    return {path.name: path.read_text() for path in folder.iterdir() if path.is_file()}


def test_it_has_what_is_coming_a_calendar_standings_and_each_night(night, tmp_path):
    lifecycle.publish(None, coming := tomorrow(name="Week 2"))
    start_series(None, coming, "FREQ=WEEKLY", 2)
    site = write(tmp_path / "new" / "site")
    assert all(text in site["index.html"] for text in ("Week 3", "Won by Orla Venn", "Standings"))
    calendar = Calendar.from_ical(site["calendar.ics"]).walk("VEVENT")
    assert sorted(one["summary"] for one in calendar) == ["Week 2", "Week 3"]
    page = site[f"event-{night.pk}.html"]
    assert all(text in page for text in ("Orla Venn", "$60", "Structure", "Rue &lt;b&gt;Teasel"))
    assert "Standings after 1 night" in site[f"season-{night.season_id}.html"]


def test_every_link_leads_to_one_of_its_files_and_every_page_is_linked(night):
    rows = [f"2020-01-{day},{NAMES[0]},1\n2020-01-{day},Bo,2" for day in range(10, 24)]
    import_sheet(night.season, "\n".join(["Date,Player,Place", *rows]))
    play_night(night.season, NAMES)
    files = site_files()
    pages = [content.decode() for name, content in files.items() if name.endswith(".html")]
    links = {link for page in pages for link in re.findall(r'(?:href|src|action)="(.*?)"', page)}
    assert links == set(files)
    assert f"season-{night.season_id}-2.html" in links
    assert not any("<script" in page or "<form" in page for page in pages)


def test_it_holds_nothing_that_the_players_pages_do_not_show(night):
    private = {"email": "orla@example.org", "phone": "555 0100 200", "note": "Owes rent"}
    profiles.update_player(None, player(NAMES[0]), nickname="Owl", nickname_only=True, **private)
    play_night(night.season, NAMES, name="Unpublished night")
    play_night(make_season(name="Private league"), ["Sly Vetch", "Tam Yarrow"])
    enter(tomorrow(name="Secret game"), ["Una Sorrel"])
    everything = b"".join(site_files().values()).decode()
    assert "Owl" in everything
    hidden = ["Orla", "Unpublished night", "Private league", "Vetch", "Secret game", "Sorrel"]
    keys = [night.public_key, night.season.public_key, night.current_flight.public_key]
    assert [text for text in [*hidden, *private.values(), *keys] if text in everything] == []


def test_it_is_in_the_venues_language_and_time_zone(night, time_machine):
    time_machine.move_to("2027-07-01T17:30:00+00:00", tick=False)
    change_venue(None, locale="de_DE", time_zone="Europe/Berlin")
    lifecycle.publish(None, tomorrow())
    index = site_files()["index.html"].decode()
    assert all(text in index for text in ('lang="de"', "Kalender", "19:30"))


def test_a_second_run_leaves_nothing_stale_and_keeps_other_files(night, tmp_path):
    (tmp_path / "CNAME").write_text("poker.example.org")
    (tmp_path / "event-999.html").write_text("Our own page")
    assert "Pim Sallow" in str(write(tmp_path))
    erasure.erase_player(None, player("Pim Sallow"))
    assert "Sallow" not in str(write(tmp_path))
    undo_kind(night, "publish")
    site = write(tmp_path)
    assert "Orla" not in str(site)
    assert {name for name in site if name.endswith(".html")} == {"index.html", "event-999.html"}
    assert (site["CNAME"], site["event-999.html"]) == ("poker.example.org", "Our own page")


def test_it_replaces_no_file_that_it_did_not_write(tmp_path):
    (tmp_path / "index.html").write_text("Our own page")
    with pytest.raises(CommandError, match=r"has its own index\.html"):
        write(tmp_path)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["Our own page"]
    with pytest.raises(CommandError, match="is a file"):
        write(tmp_path / "index.html")


def test_an_edited_list_of_files_reaches_nothing_outside_the_folder(tmp_path):
    (outside := tmp_path / "notes.txt").write_text("Mine")
    write(tmp_path / "site")
    with (tmp_path / "site" / LIST_OF_FILES).open("a") as listing:
        listing.write(f"../notes.txt\n{outside}\n..\n")
    write(tmp_path / "site")
    assert outside.read_text() == "Mine"


@pytest.mark.parametrize("path", ["/site.zip", "/admin/site.zip", "/api/v1/site.zip"])
def test_the_zip_holds_what_the_command_writes(night, web, tmp_path, time_machine, path):
    time_machine.move_to(timezone.now(), tick=False)
    zipfile.ZipFile(BytesIO(web.get(path).content)).extractall(tmp_path)
    unpacked = {file.name: file.read_text() for file in tmp_path.iterdir()}
    assert unpacked == write(tmp_path)


@pytest.mark.django_db(transaction=True)
def test_the_download_waits_for_a_desk_and_then_makes_the_nights_that_are_due(web, time_machine):
    lifecycle.publish(None, first := tomorrow(name="Week 1", season=make_season()))
    start_series(None, first, "FREQ=WEEKLY", 2)
    time_machine.move_to(timezone.now() + timedelta(days=8))
    is_locked, has_asked = Event(), Event()

    def note_the_question(execute, sql, *rest):
        if "due_on" in sql:
            has_asked.set()
        return execute(sql, *rest)

    def write_slowly():
        with transaction.atomic():
            lock_seasons()
            is_locked.set()
            has_asked.wait(30)
            time.sleep(0.5)
        connection.close()

    desk = Thread(target=write_slowly)
    desk.start()
    assert is_locked.wait(10)
    with connection.execute_wrapper(note_the_question):
        download = web.get("/api/v1/site.zip")
    desk.join()
    assert b"Week 3" in zipfile.ZipFile(BytesIO(download.content)).read("index.html")
