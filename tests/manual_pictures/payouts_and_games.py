"""The pictures of the pages on payouts, the planner, printed sheets and mixed games."""

from tests.factories import enter
from tests.manual_pictures.festivals import NAMES, card, press


def take(studio):
    payouts(studio)
    mixed_game(studio)


def payouts(studio):
    event = studio.event("Friday Night Knockout")
    page = studio.open(f"/events/{event.pk}/payouts/")
    studio.shoot("payouts", page, ".stats", card(page, "Change the payouts"))

    page = studio.open("/planner/", signed_in=False)
    studio.shoot("planner", page, "h1", "main .columns", height=655)

    coming = studio.event("Sunday Deepstack")
    studio.sheet("payout-sheet", f"/events/{coming.pk}/payout-sheet.pdf", top=0.745)


def mixed_game(studio):
    page = studio.open("/events/new/")
    page.get_by_label("Name", exact=True).fill("Mixed Game Monday")
    page.get_by_label("Buy-in", exact=True).fill("50")
    page.get_by_label("Game", exact=True).fill("H.O.R.S.E.")
    press(page, "Create event")
    event = studio.event("Mixed Game Monday")
    press(page, "Settings")
    page.get_by_text("Tables and knockouts").click()
    page.get_by_label("Hands of each game in a mix").fill("8")
    press(page, "Save settings")
    enter(event, NAMES[:8])
    page.goto(f"/events/{event.pk}/")
    press(page, "Start event")
    for game in ("Limit Omaha Hi-Lo", "Razz"):
        with page.expect_response(lambda answer: answer.request.method == "POST"):
            press(page, "Next game")
        page.get_by_text(game).first.wait_for()
    tv = studio.open(f"/events/{event.pk}/tv/", height=619)
    tv.get_by_text("Razz").first.wait_for()
    tv.locator(".is-resting").wait_for()  # The buttons hide themselves after a moment.
    studio.shoot("mixed-game", tv)
