"""The demo's events, and the main pages as they show them."""

import re
from pathlib import Path

import pytest
from axe_playwright_python.sync_playwright import Axe
from django.core.management import CommandError, call_command

from tests.factories import make_event
from tournaments.models import Season, Series, Tournament
from tournaments.services.flights.next_day import draw_next_day
from tournaments.services.floor.clock import read_clock
from tournaments.services.payouts.figures import Figures
from tournaments.services.play.results import results_of
from tournaments.services.seasons.standings import standings_of

FINAL_TABLE_PAGES = ["", "deals/", "payouts/", "results/", "cash/", "cash/report/", "tv/"]
MID_PLAY_PAGES = ["", "tables/", "levels/", "bounties/", "history/", "files/", "settings/"]
OTHER_PAGES = ["/", "/events/new/", "/players/", "/planner/", "/icm/", "/venue/", "/staff/"]
OTHER_PAGES += ["/live/", "/screens/", "/open-to-room/", "/blind-structures/", "/help/"]


def classes_styled_only_elsewhere(page):
    """A dialog or a shared part can come to a page that lacks its stylesheet."""
    links = page.locator("link[rel=stylesheet]").evaluate_all("all => all.map(link => link.href)")
    loaded = {link.rsplit("/", 1)[1].split(".")[0] for link in links}
    here, elsewhere = set(), set()
    for sheet in Path(__file__).parents[2].glob("*/static/finaltable/**/*.css"):
        if sheet.stem in loaded or ("app" in loaded and not re.search("tv|admin", sheet.stem)):
            selectors = re.findall(r"^\s*\.([a-z][\w-]*)", sheet.read_text("utf-8"), re.MULTILINE)
            (here if sheet.stem in loaded else elsewhere).update(selectors)
    used = page.locator("[class]").evaluate_all("all => all.flatMap(one => [...one.classList])")
    return set(used) & elsewhere - here


def test_the_demo_has_an_event_at_each_stage(db):
    call_command("load_demo")
    finished, final_table, mid_play, registering = Tournament.objects.order_by("pk")[:4]
    assert finished.status == "finished"
    assert sum(row.prize for row in results_of(finished) if row.in_deal) > 0
    stacks = [entry.chips for entry in final_table.entries.active()]
    assert (len(stacks), sum(stacks)) == (6, Figures(final_table).chips_in_play)
    assert (mid_play.status, mid_play.registration_open) == ("running", True)
    assert (registering.status, registering.entries.count()) == ("open", 14)
    assert len(standings_of(Season.objects.get()).nights) == 3
    festival = Tournament.objects.get(name__contains="Festival")
    assert (draw_next_day(None, festival).players_brought, festival.envelopes.count()) == (6, 6)
    horse = Tournament.objects.get(game="H.O.R.S.E.")
    assert read_clock(horse.current_flight).playing.game.name == "Razz"
    first, *later = Series.objects.get().dates.order_by("date")
    assert first.tournament.current_flight.reservations.count() == 11
    assert len(later) >= 2


def test_the_demo_is_never_mixed_into_real_data(db):
    make_event()
    with pytest.raises(CommandError, match="in use"):
        call_command("load_demo")


def test_the_main_pages_fit_the_screen_and_have_no_serious_axe_finding(open_page, director):
    call_command("load_demo")
    finished, final_table, mid_play, _ = Tournament.objects.order_by("pk")[:4]
    paths = [
        *OTHER_PAGES,
        finished.get_absolute_url(),
        mid_play.public_path,
        *(final_table.get_absolute_url() + name for name in FINAL_TABLE_PAGES),
        *(mid_play.get_absolute_url() + name for name in MID_PLAY_PAGES),
    ]
    axe, faults = Axe(), []

    def examine(page):
        for found in axe.run(page).response["violations"]:
            if found["impact"] in {"serious", "critical"}:
                faults.append(
                    (page.url, found["id"], [n["html"][:120] for n in found["nodes"][:2]])
                )
        if page.evaluate("document.documentElement.scrollWidth > innerWidth"):
            faults.append((page.url, "wider than the screen"))
        if unstyled := classes_styled_only_elsewhere(page):
            faults.append((page.url, "lacks the styles for", unstyled))

    for phone, scheme in [(False, "light"), (True, "dark")]:
        page = open_page("/", director, phone=phone, color_scheme=scheme)
        for path in paths:
            assert page.goto(path).ok, path
            examine(page)
        for name, player in [("", "#roster .line-main"), ("tables/", ".chair:not(.is-open)")]:
            page.goto(mid_play.get_absolute_url() + name)
            page.locator(player).first.click()
            page.get_by_role("button", name="Knocked out").wait_for()
            examine(page)
            page.get_by_role("button", name="Knocked out").click()
            page.locator("#hand").wait_for()
            examine(page)
    assert not faults, "\n".join(map(str, faults))
