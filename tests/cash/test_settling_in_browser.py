from django.urls import reverse
from playwright.sync_api import expect

from tests.factories import enter, knock_out, make_event
from tournaments.services.cash.report import report_of
from tournaments.services.entries import registration_window
from tournaments.services.events import lifecycle

expect.set_options(timeout=20_000)


def test_a_night_of_18_is_settled_in_three_taps_on_a_phone(open_page, director):
    event = make_event(buy_in=40, paid_places=3)
    entries = enter(event, 18, "owed")
    lifecycle.start(None, event)
    registration_window.close_registration(None, event)
    knock_out(event, *entries[:0:-1])
    permissions = ["clipboard-read", "clipboard-write"]
    page = open_page(
        reverse("console", args=[event.pk]), director, phone=True, permissions=permissions
    )

    page.get_by_role("link", name="Settle up").click()
    page.get_by_role("button", name="Copy for chat").click()
    expect(page.get_by_text("These transfers now stay as they are")).to_be_visible()
    assert "Sample Player 18 pays" in page.evaluate("navigator.clipboard.readText()")
    page.get_by_role("button", name="Record all").click()
    expect(page.get_by_role("heading", name="Everyone is settled up")).to_be_visible()
    report = report_of(event)
    assert (report.difference, report.unsettled, report.debts) == (0, [], [])
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")

    page.get_by_role("button", name="Undo", exact=True).click()
    page.get_by_role("button", name="Record: Sample Player 4 paid").first.click()
    expect(page.get_by_text("Paid", exact=True)).to_have_count(1)
