"""The pictures of the pages on flights, satellites, mystery bounties and card rooms.

Each is taken by following its page's steps in the browser, so a renamed button fails here.
"""

from tests.factories import enter, knock_out, make_event
from tournaments.services.entries import registration_window
from tournaments.services.events import lifecycle
from tournaments.services.events.cancelling import cancel_event

FIRST = ["Orla", "Tobin", "Mira", "Jasper", "Wren", "Idris", "Nell", "Bram", "Ada", "Lio"]
LAST = ["Checkley", "Foldwell", "Riverton", "Kickerby", "Stackpole", "Blindside", "Flushing"]
LAST += ["Potts", "Antewell"]
# The two lists have no common factor in their lengths, so no name comes twice.
NAMES = [f"{FIRST[number % 10]} {LAST[number % 9]}" for number in range(90)]


def take(studio):
    number_the_tables(studio)
    main_event = make_event(name="Spring Main Event", buy_in=220, starting_stack=30_000)
    tickets(studio, main_event)
    flights(studio, main_event)
    milestone(studio)
    ticket_prizes(studio, main_event)
    mystery_bounties(studio)
    card_room(studio)


def press(page, name):
    """Presses the first link or button with this name, and waits for what follows."""
    button = page.get_by_role("button", name=name)
    button.or_(page.get_by_role("link", name=name)).first.click()
    page.wait_for_load_state()


def card(page, heading):
    return page.locator(".card", has=page.get_by_role("heading", name=heading)).last


def play_down(event, names, left):
    """Enters these players, starts the event and knocks out all but the first `left`."""
    entries = enter(event, names)
    lifecycle.start(None, event)
    registration_window.close_registration(None, event)
    knock_out(event, *reversed(entries[left:]))
    return entries


def number_the_tables(studio):
    # Tables cannot be numbered while two events each have a table 1.
    for name in ("Friday Night Knockout", "Lamplight H.O.R.S.E."):
        cancel_event(None, studio.event(name), "To free its tables")
    page = studio.open("/venue/")
    page.get_by_label("Tables", exact=True).fill("1-12")
    press(page, "Save the venue")


def give_tickets_for(studio, event, target, places=0):
    page = studio.open(f"/events/{event.pk}/settings/", width=760)
    page.get_by_label("Satellite or ticket prizes").check()
    page.get_by_label("Seats are tickets for").select_option(str(target.pk))
    page.get_by_label("Places that win a ticket").fill(str(places))
    press(page, "Save settings")
    event.refresh_from_db()
    return page


def tickets(studio, main_event):
    satellite = make_event(name="Thursday Satellite", buy_in=50)
    page = give_tickets_for(studio, satellite, main_event)
    play_down(satellite, NAMES[:10], left=2)
    page.goto(f"/events/{satellite.pk}/")
    press(page, "Pay out")
    studio.shoot("satellite-desk", page, card(page, "Prizes"))
    press(page, "Give the seat")
    page.get_by_role("dialog").get_by_role("button", name="Give the seat").click()
    page.get_by_role("link", name="Slip 1").first.wait_for()


def flights(studio, event):
    page = studio.open(f"/events/{event.pk}/settings/")
    press(page, "Flights and Day 2")
    for name in ("Day 1A", "Day 1B"):
        page.get_by_label("Name").fill(name)
        page.get_by_label("Share of its entries that bag").fill("25")
        press(page, "Add the flight")
    event = studio.event(event.name)
    first, second, _ = event.flight_list
    entries = enter(first, NAMES[10:26])
    later_entries = enter(second, NAMES[26:36])

    page.goto(f"/events/{second.url_key}/")
    page.get_by_role("searchbox").press_sequentially(NAMES[0])
    row = page.locator(".with-tickets")
    row.wait_for()
    studio.shoot("use-ticket", page, "#search", row, margin=3)
    press(page, "Use ticket")
    page.get_by_role("button", name="Use ticket").wait_for(state="detached")

    play_and_bag(page, first, entries[4:], ["182,500", "141,000", "98,500", "58,000"])
    page.goto(f"/events/{first.url_key}/flights/")
    studio.shoot("flights", page, ".flight-cards")

    play_and_bag(page, second, later_entries[2:], ["160,000", "110,000", "60,000"])
    press(page, "Draw Day 2")
    page.get_by_role("link", name="Flights", exact=True).first.click()
    page.get_by_role("link", name="Print the draw").wait_for()


def play_and_bag(page, flight, losers, stacks):
    event = flight.tournament
    lifecycle.start(None, event, flight=flight)
    registration_window.close_registration(None, event, flight=flight)
    knock_out(event, *losers)
    page.goto(f"/events/{flight.url_key}/")
    press(page, "Bag the stacks")
    while stacks:
        for box in page.locator("[data-bag]").all():
            box.fill(stacks.pop())
        press(page, "Save table")


def milestone(studio):
    event = make_event(name="Milestone Satellite")
    page = studio.open(f"/events/{event.pk}/settings/", width=640)
    page.get_by_label("Satellite or ticket prizes").check()
    page.get_by_label("Value of a seat").fill("500")
    page.locator("#suggested-target").get_by_text("50,000").wait_for()
    page.get_by_label("Stack that wins a seat").fill("50,000")
    press(page, "Save settings")
    event.refresh_from_db()
    play_down(event, NAMES[40:50], left=4)
    page.goto(f"/events/{event.pk}/")
    press(page, "Qualify…")
    page.get_by_label(NAMES[42]).fill("53,500")
    studio.shoot("milestone-qualify", page, ".stats", card(page, "Stacks at the end of the hand"))
    press(page, "Record the stacks")
    page.get_by_text("Take 53,500 chips out of play.").wait_for()


def ticket_prizes(studio, main_event):
    event = make_event(name="Club Championship")
    page = give_tickets_for(studio, event, main_event, places=2)
    entries = play_down(event, NAMES[50:60], left=10)
    page.goto(f"/events/{event.pk}/payouts/")
    page.get_by_label("Pay by").select_option("amounts")
    page.get_by_label("Amounts", exact=True).fill("500 388 112")
    press(page, "Save the payouts")
    page.get_by_text("The payouts are saved.").wait_for()
    knock_out(event, *reversed(entries[1:]))
    page.goto(f"/events/{event.pk}/")
    press(page, "Pay out")
    studio.shoot("ticket-prizes", page, card(page, "Prizes"))


def mystery_bounties(studio):
    event = make_event(name="Mystery Night", bounty=50, mystery=True, mystery_from=6)
    entries = play_down(event, NAMES[60:80], left=6)
    knock_out(event, entries[5], entries[4], by=[entries[0]])
    page = studio.open(f"/events/{event.pk}/", width=900)
    press(page, "Go to the draw")
    studio.shoot("mystery-bounties", page, ".stats", card(page, "Still in the drum"))
    press(page, "Draw for")
    page.get_by_text("The envelope holds").wait_for(state="attached")


def card_room(studio):
    page = studio.open(f"/events/{studio.event('Mystery Night').pk}/tables/", width=760)
    press(page, "See the whole room")
    studio.shoot("whole-room", page, "h1", "main > :last-child")

    page.goto("/exclusions/")
    page.get_by_role("searchbox").fill(NAMES[7])
    press(page, "Find")
    press(page, NAMES[7])
    page.get_by_label("Kind").select_option(label="Self-exclusion")
    studio.shoot("exclusion", page, card(page, "Record an exclusion"))
    page.on("dialog", lambda question: question.accept())
    press(page, "Exclude")
    page.get_by_text("In force").wait_for()

    studio.shoot("takings", studio.open("/takings/"), "h1", ".columns", height=660)
