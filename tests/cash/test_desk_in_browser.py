from django.urls import reverse
from playwright.sync_api import expect

from tests.cash.desk_helpers import NAMES
from tests.factories import in_play, knock_out
from tournaments.services.cash.report import report_of
from tournaments.services.entries import purchases

expect.set_options(timeout=20_000)


def test_a_cashier_sells_collects_pays_and_counts_on_a_phone(open_page, cashier):
    event, (ada, bo, cy, di) = in_play(NAMES, paid_places=2, addon_price=50)
    page = open_page(reverse("sell-to-many", args=[event.pk]), cashier, phone=True)
    page.get_by_role("checkbox", name="Everyone").check()
    expect(page.get_by_role("button", name="Sell 4 for $200.00")).to_be_visible()
    # Another desk sells one of them: the list follows, and the other ticks stay.
    purchases.sell(None, di, "addon", "owed")
    page.get_by_role("button", name="Sell 3 for $150.00").click()
    expect(page.get_by_text("Bought", exact=True)).to_have_count(4)

    knock_out(event, di, cy, bo)
    page.get_by_role("link", name="Pay", exact=True).click()
    dialog = page.get_by_role("dialog")
    page.get_by_role("button", name="Collect $50").click()
    dialog.get_by_role("radio", name="Card").check()
    dialog.get_by_role("button", name="Collect $50").click()
    expect(page.get_by_role("heading", name="Still owed")).to_be_hidden()

    page.get_by_role("button", name="Pay $390").click()
    dialog.get_by_label("Amount").fill("400")
    dialog.get_by_role("button", name="Pay").click()
    expect(dialog.get_by_role("alert")).to_contain_text("at most $390")
    dialog.get_by_label("Amount").fill("300")
    dialog.get_by_role("button", name="Pay").click()
    expect(page.get_by_role("button", name="Pay $90")).to_be_visible()
    page.get_by_role("button", name="Undo: Paid Ada Quill").click()
    expect(page.get_by_role("button", name="Pay $390")).to_be_visible()

    page.get_by_role("link", name="Report").click()
    page.get_by_label("Cash counted").fill("545")
    page.get_by_role("button", name="Save the count").click()
    expect(page.get_by_text("the count is $5 short")).to_be_visible()
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
    report = report_of(event)
    assert (report.by_method["card"].net, report.owed_to_players) == (5000, 60000)
    assert report.unsettled[0].entry == ada
