"""The pictures of the pages on leagues, series, who is coming, settling up and after the event.

Each is taken by following its page's steps in the browser, so a renamed button fails here.
"""

import zipfile
from datetime import timedelta

from django.utils import timezone

from tests.factories import knock_out, make_event
from tests.manual_pictures.studio import PHONE
from tests.seasons.leagues import FILES, player
from tournaments.models import Season
from tournaments.services.entries import registration, registration_window
from tournaments.services.events import lifecycle

NAMES = [
    "Orla Checkley",
    "Tobin Foldwell",
    "Mira Riverton",
    "Jasper Kickerby",
    "Wren Stackpole",
    "Idris Huntwell",
]


def take(studio):
    season = Season.objects.get(name="Lantern League")
    page = studio.open(f"/seasons/{season.pk}/", width=900)
    studio.shoot("season", page, "h1", card(page, "Standings after"))
    series(studio, page)
    night = season.events.filter(started_at=None).earliest("starts_at")
    coming(studio, night)
    public_site(studio)
    fund(studio, season)
    final(studio, season)
    new_season(studio)
    after_the_event(studio, settling_up(studio))


def press(page, name):
    """Presses the first link or button with this name, and waits for what follows."""
    button = page.get_by_role("button", name=name)
    button.or_(page.get_by_role("link", name=name)).first.click()
    page.wait_for_load_state()


def unfold(page, name):
    fold = page.locator("summary:visible", has_text=name).first
    if not fold.evaluate("summary => summary.parentNode.open"):
        fold.click()


def card(page, heading):
    return page.locator(".card", has=page.get_by_role("heading", name=heading)).last


def series(studio, page):
    press(page, "Repeat the night")
    page.get_by_label("Number of nights").fill("12")
    press(page, "Make the nights")
    page.get_by_role("button", name="Skip").nth(2).click()
    page.get_by_role("button", name="Bring back").wait_for()
    studio.shoot("series", studio.open(page.url, width=760), "h1", ".folds")


def coming(studio, night):
    page = studio.open(f"/events/{night.pk}/settings/", width=900)
    unfold(page, "Re-entries and late registration")
    page.get_by_label("Most players seated at once").fill("6")
    page.get_by_label("Newcomers may ask for a place").check()
    press(page, "Save settings")
    press(page, "This and later nights")
    page.goto(f"/events/{night.pk}/")
    unfold(page, "Actions")
    press(page, "Who is coming")
    press(page, "As last time")
    press(page, "Cancel for")
    card(page, "Not coming").wait_for()

    night.refresh_from_db()
    newcomer = studio.open(night.public_path, signed_in=False, **PHONE)
    press(newcomer, "Ask for a place")
    newcomer.get_by_label("Name").fill("Nell Potts")
    press(newcomer, "Ask for a place")
    page.reload()
    studio.shoot("coming", page, "#summary", "#listed")

    press(page, "Personal links")
    press(page, "missing links")
    name = night.reservations.filter(has_place=True).first().player.name
    message = page.get_by_label(f"Message for {name}").input_value()
    path = "/me/" + message.partition("/me/")[2].split()[0]
    phone = studio.open(path, signed_in=False, **PHONE)
    studio.shoot("personal-link", phone, "header", "details", margin=0)
    unfold(phone, "Later nights")
    phone.locator("details").get_by_role("button", name="I can't").first.click()
    phone.get_by_text("You are down as not coming.").wait_for()


def public_site(studio):
    page, folder = studio.open("/"), studio.installation.folder / "site"
    unfold(page, "More")
    with page.expect_download() as download:
        press(page, "Download the public site")
    with zipfile.ZipFile(download.value.path()) as archive:
        archive.extractall(folder)
    page.set_viewport_size(PHONE)
    page.goto((folder / "index.html").as_uri())
    studio.shoot("public-site", page, "header", card(page, "Lantern League"), margin=0)


def fund(studio, season):
    page = studio.open(f"/seasons/{season.pk}/", width=1000)
    press(page, "Settings")
    page.get_by_label("Dues from each player").fill("10")
    press(page, "Save")
    press(page, "Dues: who has paid")
    for way in ("Cash", "Cash", "Card", "Transfer", "Waive"):
        press(page, way)
    page.reload()
    studio.shoot("season-dues", page, "h1", card(page, "Still to pay"), card(page, "Paid"))
    page.goto(f"/seasons/{season.pk}/")
    studio.shoot("season-fund", page, card(page, "The fund"))


def final(studio, season):
    page = studio.open(f"/seasons/{season.pk}/", width=1000)
    press(page, "Set up the final")
    page.get_by_label("Players, from the top").fill("6")
    page.get_by_label("Base stack").fill("6,500")
    page.get_by_label("Chips a point").fill("150")
    page.get_by_label("Round stacks to").fill("25")
    press(page, "Show the stacks")
    studio.shoot("season-final", page, "h1", "form.columns")
    press(page, "Set up the final with these stacks")
    press(page, "Replace an absent finalist")
    page.get_by_label("Who is absent").wait_for()


def new_season(studio):
    page = studio.open("/seasons/", width=1000)
    press(page, "New season")
    page.get_by_label("Name").fill("Winter League")
    press(page, "Create season")
    press(page, "Settings")
    page.get_by_label("Points for a night").select_option(label="A formula of your own")
    with page.expect_response(lambda answer: "numberOfHits" in answer.url):
        page.get_by_label("Formula", exact=True).fill("n - r + 1 + 2 * numberOfHits")
    studio.shoot("season-formula", page, "h1", ".columns")
    press(page, "Save")

    page.goto("/seasons/")
    press(page, "Import past results")
    page.get_by_label("Files", exact=True).set_input_files(FILES / "season_by_row.csv")
    page.get_by_label("Into").select_option(label="Winter League")
    press(page, "Preview")
    page.get_by_role("button", name="Import", exact=True).wait_for()
    studio.shoot("past-results", page, card(page, "Nights"), ".columns", height=480)
    page.get_by_role("button", name="Import", exact=True).click()
    page.get_by_role("heading", name="Standings after").wait_for()


def settling_up(studio):
    event = make_event(name="Kitchen Table Game", buy_in=40, paid_places=2)
    entries = [registration.register(None, event, player(name), "owed") for name in NAMES]
    lifecycle.start(None, event)
    registration_window.close_registration(None, event)
    knock_out(event, *entries[:0:-1])

    page = studio.open(f"/players/{entries[0].player_id}/", width=700)
    press(page, "Edit")
    unfold(page, "Payment handle, full name and country")
    page.get_by_label("Payment handle").fill("@orla-checkley")
    press(page, "Save")
    page.goto(f"/events/{event.pk}/")
    press(page, "Settle up")
    page.get_by_label("Who is the host?").select_option(label=NAMES[2])
    page.get_by_text("booked with the last transfer").wait_for()
    press(page, "Record:")
    page.get_by_text("Paid", exact=True).wait_for()
    page.reload()
    studio.shoot("settling-up", page, card(page, "to make"))
    press(page, "Record all")
    page.get_by_text("Everyone is settled up").first.wait_for()
    return event


def after_the_event(studio, event):
    page = studio.open(f"/events/{event.pk}/", width=700)
    unfold(page, "Pages")
    press(page, "Files")
    studio.shoot("results-database", page, page.locator(".card", has_text="results database").last)

    page = studio.open("/", width=900)
    unfold(page, "More")
    press(page, "Takings")
    press(page, "list of large wins")
    page.get_by_label("List net wins above").first.fill("60")
    press(page, "Save")
    page.locator("[name=first]").fill(f"{timezone.now() - timedelta(days=30):%Y-%m-%d}")
    press(page, "Show")
    studio.shoot("large-wins", page, "h1", ".report", height=720)
