from playwright.sync_api import expect

from tests.factories import PASSWORD
from tests.seasons.leagues import make_season
from tournaments.models import Tournament, Venue
from tournaments.services.accounts import staff_accounts


def test_the_first_run_takes_the_time_zone_and_language_from_the_browser(open_page):
    link = f"/welcome/{staff_accounts.issue()}/"
    page = open_page(link, phone=True, locale="de-AT", timezone_id="Europe/Vienna")
    expect(page.locator("summary")).to_have_text("German (Austria), Europe/Vienna")
    expect(page.get_by_label("Time zone")).to_be_hidden()
    page.get_by_label("Username").fill("dana")
    page.get_by_label("Password", exact=True).fill(PASSWORD)
    page.get_by_label("The same again").fill(PASSWORD)
    page.get_by_role("button", name="Create the account").click()
    page.wait_for_url("/")
    venue = Venue.objects.get()
    assert (venue.locale, venue.time_zone, venue.currency) == ("de_AT", "Europe/Vienna", "EUR")


def test_new_event_shows_the_night_as_it_is_typed_and_only_the_boxes_that_apply(
    open_page, director
):
    season = make_season()
    page = open_page("/events/new/", director, phone=True)
    outlook = page.get_by_role("region", name="What to expect")
    page.get_by_label("Name", exact=True).fill("Friday")
    page.get_by_label("Buy-in", exact=True).fill("20")
    expect(outlook).to_contain_text("$100 / $60 / $40")
    expect(outlook).to_contain_text("One table of 10")
    expect(page.get_by_label("Round prizes to")).to_have_attribute("placeholder", "5")

    page.get_by_label("Bounties", exact=True).first.check()
    paid_at_once = page.get_by_label("Share of a progressive bounty")
    expect(paid_at_once).to_be_hidden()
    page.get_by_label("Progressive bounties").check()
    expect(paid_at_once).to_be_visible()
    page.get_by_label("Bounties", exact=True).first.uncheck()

    page.get_by_label("Buy-in", exact=True).fill("100")
    page.locator("summary", has_text="Season").click()
    page.get_by_label("Season", exact=True).select_option(str(season.pk))
    page.get_by_label("To the season’s fund from each buy-in").fill("5")
    expect(outlook).to_contain_text("pool of $950")
    page.get_by_role("button", name="Create event").click()
    page.wait_for_url("/events/*/")
    event = Tournament.objects.get()
    assert (event.starting_stack, event.rounding_unit, event.bounty) == (10_000, 10_00, 0)

    page.goto(f"/events/{event.pk}/settings/")
    expect(page.locator("#split")).to_contain_text("$95 to prizes + $5 to the season’s fund")
