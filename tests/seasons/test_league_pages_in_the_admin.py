"""What a league's host meets in the admin."""

import pytest
from axe_playwright_python.sync_playwright import Axe

from tests.factories import enter, make_event
from tests.seasons.leagues import make_season
from tournaments.services.events.cancelling import cancel_event

pytestmark = pytest.mark.django_db


def test_a_link_among_words_is_underlined(open_page, director):
    page = open_page(f"/admin/seasons/{make_season(dues=1_000).pk}/dues/", director)
    found = Axe().run(page, options={"runOnly": ["link-in-text-block"]}).response
    assert found["passes"]
    assert not found["violations"]


def test_a_night_that_is_called_off_is_todays_work_only_if_it_took_money(web):
    empty, sold = make_event(name="Empty night"), make_event(name="Sold night")
    enter(sold, 2)
    for event in (empty, sold):
        cancel_event(None, event, reason="Snow")
    page = web.get("/admin/").text
    assert "Sold night" in page
    assert "Empty night" not in page
