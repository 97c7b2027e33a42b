"""What a player sees first: the page before the start, its language, and the bare address."""

import re
from datetime import UTC, datetime

import pytest
from django.urls import reverse
from playwright.sync_api import expect

from tests.factories import enter, make_event
from tests.flights.festivals import day_two, pdf_text, worked_example
from tests.seasons.leagues import make_season, play_night
from tournaments.services.accounts.venue import change_venue
from tournaments.services.events import lifecycle
from tournaments.web.room.site.pages import site_files

pytestmark = pytest.mark.django_db
FRIDAY = datetime(2041, 3, 1, 19, 30, tzinfo=UTC)


def home_game():
    notes = "Ring <twice>.\nBring snacks."
    event = make_event(buy_in=20, starts_at=FRIDAY, game="Pot-limit Omaha", notes=notes)
    lifecycle.publish(None, event)
    return event


def opening_words(html):
    main = re.sub(r"<[^>]*>", " ", html[html.index("<main") :])
    return " ".join(main.split())


def test_the_page_and_its_static_copy_lead_with_the_date_buy_in_game_and_notes(client):
    change_venue(None, locale="en_GB", time_zone="UTC")
    event = home_game()
    for html in (
        client.get(event.public_path).text,
        site_files()[f"event-{event.pk}.html"].decode(),
    ):
        assert re.match(
            r"Friday,? 1 March 2041 19:30 Buy-in US\$20 Starting stack 10,000 "
            r"Game Pot-limit Omaha\. House notes Ring &lt;twice&gt;\. Bring snacks\.",
            opening_words(html),
        )


def test_the_clock_takes_the_lead_at_the_start_without_a_reload(open_page):
    event = home_game()
    enter(event, 3)
    page = open_page(event.public_path, phone=True)
    expect(page.get_by_text("Entries so far")).to_be_visible()
    expect(page.get_by_role("timer")).to_be_hidden()
    lifecycle.start(None, event)
    page.evaluate("dispatchEvent(new Event('online'))")
    expect(page.get_by_role("timer")).to_be_visible(timeout=15_000)
    expect(page.locator(".event-lead")).to_have_count(0, timeout=15_000)
    expect(page.get_by_text("Bring snacks.")).to_be_visible()


def test_a_later_day_has_no_buy_in_and_its_sheets_are_in_each_phones_language(client, web):
    event, *_ = worked_example()
    lifecycle.publish(None, event)
    day = day_two(event)
    assert "Buy-in" not in opening_words(client.get(day.screen_path).text)[:80]
    for name in ("structure-sheet", "seats", "chip-counts"):
        for language, word in [("de", "Seite"), ("es", "Página"), ("de", "Seite"), ("ja", "Page")]:
            answer = client.get(
                f"{day.screen_path}{name}.pdf", headers={"Accept-Language": language}
            )
            assert word in pdf_text(answer)
            assert "Accept-Language" in answer["Vary"]
    printed = web.get(
        reverse("structure-sheet", args=[event.pk]), headers={"Accept-Language": "de"}
    )
    assert "Starting stack" in pdf_text(printed)


def test_a_seasons_chat_text_follows_the_phone_but_what_staff_share_follows_the_venue(client, web):
    change_venue(None, locale="de_DE")
    season = make_season()
    event, _ = play_night(season, ["Ann Sample", "Bo Sample"])
    night = reverse("public-night", args=[season.public_key, event.night.pk])
    for language, words in [("fr", "2 joueurs"), ("en", "2 players"), ("ja", "2 Spieler")]:
        page = client.get(night, headers={"Accept-Language": language}).text
        assert words in page[page.index("<textarea") :]
    english = {"Accept-Language": "en"}
    assert "Page" in pdf_text(client.get(f"{season.public_path}standings.pdf", headers=english))
    page = web.get(reverse("season", args=[season.pk]), headers=english).text
    link = re.search(r'href="([^"]*standings\.pdf[^"]*)"', page)[1]
    assert "Seite" in pdf_text(web.get(link, headers=english))


def test_the_bare_address_leads_a_visitor_to_the_venues_page_if_it_is_on(client, web):
    assert client.get("/").url.startswith(reverse("sign-in"))
    change_venue(None, has_public_page=True)
    page = client.get("/", follow=True)
    assert page.redirect_chain == [("/live/", 302)]
    assert f'href="{reverse("sign-in")}"' in page.text
    assert web.get("/").status_code == 200
    assert client.get("/", headers={"HX-Request": "true"}).status_code == 401
