"""The standings of a season with more nights and players than one page shows."""

import html
import re
from datetime import date, timedelta

import pytest

from tests.flights.festivals import pdf_text
from tests.seasons.leagues import import_sheet, make_season, player
from tournaments.services.players import profiles
from tournaments.services.seasons.standings import standings_of
from tournaments.web.seasons import sheets as standings_sheet
from tournaments.web.seasons.presenters import standings_page

pytestmark = pytest.mark.django_db
NAMES = ["Avery Ash", "Blake Birch", "Casey Cedar", "Zoë Zither", "Emery Elm"]


@pytest.fixture
def season(monkeypatch):
    """Thirty nights, from 1 to 30 January, at two players a page."""
    monkeypatch.setattr(standings_page, "PLAYERS_A_PAGE", 2)
    rows = [
        f"{date(2026, 1, 1) + timedelta(night)},{name},{place}\n"
        for night in range(30)
        for place, name in enumerate(NAMES, 1)
    ]
    import_sheet(season := make_season(), "Date,Player,Place\n" + "".join(rows))
    return season


def names_on(page):
    return [name for name in NAMES if f">{name}<" in page.partition("<tbody>")[2]]


def days_on(page):
    return [int(day) for day in re.findall(r'title="[^"]*">\D*(\d+)\D*</a></th>', page)]


def press(client, season, page, label):
    link = html.unescape(re.search(f'href="([^"]*)">{label}<', page)[1])
    return client.get(season.public_path + link.partition("#")[0]).text


def test_the_latest_nights_come_first_and_the_rest_on_request(client, season):
    page = client.get(season.public_path).text
    assert (days_on(page), names_on(page)) == (list(range(30, 17, -1)), NAMES[:2])
    assert "Nights 18 to 30" in page
    assert "<strong>150</strong>" in page  # The score is of all thirty.
    for label in ("Earlier nights", "Next page", "Earlier nights"):
        page = press(client, season, page, label)
    assert (days_on(page), names_on(page)) == ([4, 3, 2, 1], NAMES[2:4])
    assert "Earlier nights" not in page
    assert days_on(press(client, season, page, "Later nights"))[0] == 17
    odd = client.get(season.public_path, {"page": "999", "nights": "x"}).text
    assert (days_on(odd)[0], names_on(odd)) == (30, NAMES[4:])


def test_a_player_is_found_only_by_the_name_that_they_show(client, season):
    page = client.get(season.public_path, {"q": "ZOE"}).text
    assert names_on(press(client, season, page, "Earlier nights")) == ["Zoë Zither"]
    profiles.update_player(None, player("Zoë Zither"), nickname="Ghost", nickname_only=True)
    assert "No result under that name" in client.get(season.public_path, {"q": "zoe"}).text


def test_staff_can_still_choose_any_player_for_an_adjustment(web, season):
    assert "Emery Elm</option>" in web.get(season.get_absolute_url()).text


def test_the_pdf_has_everyone_and_as_many_of_the_latest_nights_as_fit(web, season, monkeypatch):
    def sheet():
        return pdf_text(web.get(f"{season.public_path}standings.pdf"))

    headings = r"Nights (\d+) to (\d+)( count too)?"
    assert re.findall(headings, sheet()) == [("18", "30", ""), ("5", "17", ""), ("1", "4", "")]
    monkeypatch.setattr(standings_sheet, "MOST_ROWS", 4)
    assert re.findall(headings, sheet()) == [("1", "17", " count too"), ("18", "30", "")]
    assert all(name in sheet() for name in NAMES)


def test_the_race_of_a_long_season_is_drawn_from_fewer_nights(season, monkeypatch):
    every = standings_page.race_chart(standings_of(season), "en").runners[0].points.split()
    monkeypatch.setattr(standings_page, "MOST_POINTS", 4)
    some = standings_page.race_chart(standings_of(season), "en").runners[0].points.split()
    assert some == [every[night] for night in (0, 8, 16, 24, 29)]
