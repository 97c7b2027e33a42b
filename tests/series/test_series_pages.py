"""A series in the console, the admin and the API."""

import pytest

from tests.coming.coming_helpers import Phone
from tests.seasons.leagues import make_season, player
from tests.series.weekly import FRIDAYS, days, evening, first_night, nights, weekly
from tests.ways.forms_on_page import Page
from tournaments.models import Series
from tournaments.services.events.event_setup import update_event
from tournaments.services.series.series_setup import start_series
from tournaments.web.room.site.pages import site_files

pytestmark = pytest.mark.django_db


def test_the_api_makes_lists_and_skips(api):
    body = {"tournament": first_night().pk, "rule": FRIDAYS, "weeks_ahead": 5}
    made = api.post("/api/v1/series/", body, format="json")
    assert (made.status_code, made.data["description"]) == (201, "Every Friday")
    home = f"/api/v1/series/{made.data['id']}/"
    skipped = api.post(f"{home}skip/", {"date": "2027-03-26"}, format="json")
    assert skipped.data["skipped"] == ["2027-03-26"]
    events = api.get(f"{home}events/").data["results"]
    assert [event["starts_at"] for event in events] == [
        *(f"2027-03-{day}T19:30:00+01:00" for day in ("05", "12", "19")),
        "2027-04-02T19:30:00+02:00",
    ]
    assert events[0] == api.get(f"/api/v1/tournaments/{events[0]['id']}/").data
    refusal = api.post("/api/v1/series/", body | {"weeks_ahead": 53}, format="json")
    assert (refusal.status_code, refusal.data["field"]) == (400, "weeks_ahead")


@pytest.mark.parametrize("page", ["/", "/admin/", "/api/v1/tournaments/", "/seasons/{}/"])
def test_looking_at_what_is_on_makes_the_nights_that_are_due(web, director, time_machine, page):
    series = weekly(weeks_ahead=1, season=(season := make_season()))
    time_machine.move_to(evening(6))
    assert web.get(page.format(season.pk)).status_code == 200
    assert days(series) == "5/3 12/3"


def test_lists_show_the_next_night_and_fold_the_rest(web):
    series = weekly(weeks_ahead=13, season=(season := make_season()))
    page = Page("", web.get(season.get_absolute_url()).text)
    (notice,) = page.select(".notice")
    assert notice.words.startswith("Next: League, week 1, Fri 5 Mar")
    assert "12 more nights to play" in notice.words
    events = web.get("/").text
    assert "Every Friday: 12 more nights" in events
    assert "week 2" not in events
    assert "week 13" in web.get(series.get_absolute_url()).text
    assert "week 2" in web.get("/?q=week").text


def test_a_changed_night_asks_on_its_pages_until_it_is_decided(web):
    first = nights(weekly())[0]
    pages = [f"/events/{first.pk}/{tab}" for tab in ("", "levels/", "payouts/")]
    pages.append(f"/admin/tournaments/tournament/{first.pk}/run/")

    def asking():
        return ["Changed on this night: buy-in." in web.get(page).text for page in pages]

    assert not any(asking())
    update_event(None, first, {"buy_in": 50_00})
    assert all(asking())
    web.post(f"/events/{first.pk}/series-change/", {"later": "no", "seen": first.setup_revision})
    assert not any(asking())


def test_saving_the_form_keeps_a_rule_that_has_no_plain_words(web):
    series = weekly(rule := "FREQ=WEEKLY;BYDAY=TU,FR;UNTIL=20270401")
    page = Page(series.get_absolute_url(), web.get(series.get_absolute_url()).text, False)
    (save,) = (button for button in page.buttons() if button.label == "Save the series")
    assert web.post(save.url, save.values | {"weeks_ahead": 8}).status_code == 302
    assert list(Series.objects.values_list("rule", "weeks_ahead")) == [(rule, 8)]


def test_players_can_answer_for_the_nights_that_the_form_makes_as_it_stands(web):
    address = f"/events/{first_night().pk}/repeat/"
    buttons = Page(address, web.get(address).text, False).buttons()
    (make,) = (button for button in buttons if button.label == "Make the nights")
    web.post(make.url, make.values)
    assert Phone(player("Ada Quill")).look().text.count('value="in"') == 4


def test_a_link_or_the_site_makes_the_next_night_when_no_staff_have_looked(time_machine):
    start_series(None, first_night(), FRIDAYS, 1, publish=True)
    time_machine.move_to(evening(7))
    assert "week 2" in Phone(player("Ada Quill")).look().text
    time_machine.move_to(evening(14))
    assert b"week 3" in site_files()["calendar.ics"]
