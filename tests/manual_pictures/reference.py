"""The pictures of the pages on deployment, backups, staff, money, deals, files and the API."""

from tests.factories import enter_as_list, make_event, make_user
from tests.installation import Installation
from tournaments.services.entries import purchases
from tournaments.services.events import lifecycle

TICKET_LIST = """\
Name,Email,Status,Shirt
Orla Venn,orla@example.com,Paid,M
Tobin Quill,tobin@example.com,Paid,L
Mira Fenwick,mira@example.com,Refunded,S
Ace Checkley,,Paid,XL
"""


def take(studio):
    first_account(studio)
    backups(studio)
    staff(studio)
    money(studio)
    deals(studio)
    files(studio)
    api(studio)


def card(page, heading):
    return page.locator(".card", has=page.get_by_role("heading", name=heading, exact=True)).last


def first_account(studio):
    with Installation(studio.installation.folder / "never started").serving() as server:
        link = f"http://127.0.0.1:{server.port}{server.link}"
        page = studio.open(link, signed_in=False, locale="en-US", timezone_id="America/Chicago")
        studio.shoot("first-account", page, "form.card")


def backups(studio):
    page = studio.open("/backups/", width=760)
    studio.shoot("backups", page, "h1", "#second-folder")


def staff(studio):
    make_user("Cashier", "casey")
    make_user("Floor", "flo")
    studio.shoot("staff", studio.open("/staff/"), "h1", ".columns")


def money(studio):
    """The worked example of docs/money.md."""
    event = make_event(
        name="Charity Bounty",
        buy_in=150,
        fixed_fee=10,
        bounty=25,
        entry_charity=15,
        addon_price=50,
        addon_chips=5_000,
        rake_percent=5,
        staff_percent=3,
        guarantee=5_000,
        added_money=500,
    )
    entries = enter_as_list(event, 40)
    lifecycle.start(None, event)
    purchases.sell_to_many(None, event, [entry.pk for entry in entries[:20]], "addon")
    page = studio.open(f"/events/{event.pk}/")
    studio.shoot("money-split", page, card(page, "Where the money goes"))


def deals(studio):
    event = studio.event("Winter Main Event")
    page = studio.open(f"/events/{event.pk}/deals/", width=1280)
    studio.shoot("deal-desk", page, card(page, "Chops side by side"))

    page.goto(f"/events/{event.pk}/")
    page.get_by_role("button", name="Propose an ICM deal").click()
    page.get_by_role("button", name="All agree: accept").wait_for()
    studio.shoot("deal-propose", page, page.get_by_role("region", name="Deal 1"))

    page = studio.open("/icm/", width=1280, signed_in=False)
    page.locator("[name=stacks]").fill("Avery 60k\nBlake 30k\nCasey 10k")
    page.locator("[name=prizes]").fill("500 300 200")
    page.get_by_role("heading", name="Chops side by side").wait_for()
    studio.shoot(
        "icm-calculator", page, "#calculator", card(page, "Chops side by side"), height=562
    )


def files(studio):
    event = studio.event("Sunday Deepstack")
    page = studio.open(f"/events/{event.pk}/files/", width=1280, height=1200)
    file = {"name": "tickets.csv", "mimeType": "text/csv", "buffer": TICKET_LIST.encode()}
    page.locator("[type=file]").set_input_files(file)
    page.get_by_role("button", name="Preview").click()
    page.get_by_role("button", name="Import and register").wait_for()
    studio.shoot("import-preview", page, "form[data-import]")
    studio.shoot("import-grid", page, "#sheet-title", "[data-grid]")


def api(studio):
    page = studio.open("/api/v1/docs/", width=900, height=620)
    page.get_by_text("/api/v1/chip-case/").first.wait_for()
    studio.shoot("api-reference", page)
