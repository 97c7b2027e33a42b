"""A four-week league, from setting it up to its public site, on a phone-sized screen alone."""

import re
from datetime import timedelta
from zipfile import ZipFile

from django.utils import timezone
from playwright.sync_api import expect

from tournaments.models import Season
from tournaments.services.cash.report import report_of

expect.set_options(timeout=20_000)
ADA, BO, CY = NAMES = ["Ada Quill", "Bo Tarn", "Cy Vetch"]
# Each week in finishing order. The winner takes all, and Ada is the host.
WEEKS = [[ADA, BO, CY], [CY, BO, ADA], [ADA, BO, CY], [BO, CY, ADA]]


def tap(page, role, name):
    """A button waits a moment after the last tap, and after it moves. Skip the page past that."""
    target = page.get_by_role(role, name=name).first
    target.wait_for()
    page.clock.fast_forward(700)
    target.click()


def press(page, name):
    tap(page, "button", name)


def follow(page, name):
    tap(page, "link", name)


def from_menu(page, menu, name):
    page.locator("summary", has_text=menu).first.click()
    follow(page, name)


def see(page, text):
    page.get_by_text(text).locator("visible=true").first.wait_for()
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")


def copied(page):
    return page.evaluate("navigator.clipboard.readText()")


def set_up(page):
    """Returns the address of the season's page."""
    from_menu(page, "More", "Seasons")
    follow(page, "New season")
    page.get_by_label("Name", exact=True).fill("Lantern League")
    page.get_by_label("Dues from each player").fill("10")
    press(page, "Create season")
    press(page, "New night")
    page.get_by_label("Name", exact=True).fill("Week 1")
    page.get_by_label("Buy-in", exact=True).fill("20")
    tomorrow = timezone.localdate() + timedelta(days=1)
    page.locator("[name=starts_at]").fill(f"{tomorrow}T19:30")
    press(page, "Create event")
    page.wait_for_url(re.compile(r"/events/\d+/$"))
    address = Season.objects.get().get_absolute_url()
    page.goto(address)
    follow(page, "Repeat the night")
    page.get_by_label("Number of nights").fill("4")
    page.get_by_label("Publish each night").check()
    press(page, "Make the nights")
    see(page, "Week 4")
    return address


def invite(page):
    """Reserves for everyone from a console, and returns the path of Cy's personal link."""
    console = page.url
    from_menu(page, "Actions", "Who is coming")
    for count, name in enumerate(NAMES, 1):
        page.get_by_label("Find or add a player").fill(name)
        press(page, "Add and reserve")
        see(page, f"{count} coming")
    follow(page, "Personal links")
    press(page, "Make the 3 missing links")
    press(page, f"Copy the link of {CY}")
    path = re.search(r"https?://[^/]+(/\S+)", copied(page))[1]
    page.goto(console)
    return path


def play(page, order, *, is_first):
    for count, name in enumerate(NAMES, 1):
        page.get_by_label("Find or add a player").fill(name)
        if is_first and count == 1:
            page.locator(".methods label", has_text="Owed").click()
            page.get_by_label("Stay on Owed").check()
        press(page, f"Register {name}")
        page.locator(f"#entry-count:text-is('{count}')").wait_for()
    press(page, "Start event")
    for name in order[:0:-1]:
        press(page, f"Out: {name}")
        see(page, f"{name} out")
    press(page, "Close registration")


def settle(page, guest, winner):
    see(page, "That is booked with the last transfer")
    expect(page.get_by_label("Who is the host?").locator(":checked")).to_have_text(ADA)
    guest.reload()
    see(guest, "You are owed $40." if winner == CY else f"Send $20 to {winner}.")
    press(page, "Copy for chat")
    see(page, "These transfers now stay as they are")
    transfers = [f"{name} pays {winner} $20" for name in NAMES if name != winner]
    assert copied(page).splitlines()[2:] == transfers
    press(page, "Record all")
    see(page, "Everyone is settled up")


def test_four_weeks_are_set_up_answered_played_settled_and_published(open_page, director):
    page = open_page("/", director, phone=True, permissions=["clipboard-read", "clipboard-write"])
    page.clock.install()
    season = set_up(page)
    for week, order in enumerate(WEEKS, 1):
        page.goto(season)
        follow(page, f"Week {week}")
        if week == 1:
            guest = open_page(invite(page), phone=True)
            guest.clock.install()
        else:
            press(guest, "I'm in")
            see(guest, "You are in.")
            page.reload()
            see(page, "Expected 1")
        play(page, order, is_first=week == 1)
        # Five taps at most: this link, two to choose the host, Copy for chat and Record all.
        follow(page, "Settle up")
        if week == 1:
            page.get_by_label("Who is the host?").select_option(label=ADA)
        settle(page, guest, order[0])

    page.goto(season)
    follow(page, "Dues: who has paid")
    press(page, f"Waive the dues of {ADA}")
    press(page, f"Transfer: take $10 from {BO}")
    see(page, "Still to pay: $10 from 1 player")
    reports = [report_of(event) for event in Season.objects.get().events.all()]
    books = [(n.difference, n.prizes_paid, n.cash_expected, n.unsettled, n.debts) for n in reports]
    assert books == [(0, 60_00, 0, [], [])] * 4

    with page.expect_download() as download:
        from_menu(page, "More", "Download the public site")
    with ZipFile(download.value.path()) as site:
        (standings,) = [name for name in site.namelist() if name.startswith("season-")]
        text = " ".join(re.sub("<[^>]*>", " ", site.read(standings).decode()).split())
    assert "1 Bo Tarn 9 4 3 2 2 2 2 Ada Quill 8 4 1 3 1 3 3 Cy Vetch 7 4 2 1 3 1" in text
