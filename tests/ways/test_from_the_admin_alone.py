"""A league night and a festival, by following the admin's own links and buttons."""

import re
from datetime import UTC, datetime
from pathlib import Path

import pytest
from axe_playwright_python.sync_playwright import Axe
from django.urls import reverse

from tests.factories import in_play, knock_out, make_event
from tournaments.models import HouseStructure, Player, SavedStructure, Season, Tournament
from tournaments.services.cash.report import report_of
from tournaments.services.cash.winnings import winnings_of
from tournaments.services.floor.clock import read_clock
from tournaments.services.floor.levels import levels_of
from tournaments.services.payouts.figures import Figures
from tournaments.services.play.results import results_of
from tournaments.services.seasons.standings import standings_of


class Admin:
    def __init__(self, page):
        self.page, self.questions = page, []
        page.on("dialog", lambda asked: (self.questions.append(asked.message), asked.accept()))

    def press(self, name, exact=False):
        role = lambda kind: self.page.get_by_role(kind, name=name, exact=exact)  # noqa: E731
        with self.page.expect_navigation():
            role("button").or_(role("link")).first.click()
        assert "/admin/" in self.page.url

    def fill(self, **boxes):
        for name, value in boxes.items():
            self.page.fill(f"[name={name}]", value)

    def next_step(self, step):
        self.page.goto("/admin/")
        assert self.page.locator(".today a.button").inner_text() == step
        self.press(step)

    def register(self, *names):
        for name in names:
            self.fill(q=f"{name} Sample")
            self.press("Search")
            self.press(re.compile("^(Add and register|Register)$"))

    def eliminate(self, *names):
        for name in names:
            self.page.get_by_role("checkbox", name=name).check()
            self.press("Record the hand")

    def pay_everyone(self):
        self.next_step("Pay out")
        while self.page.get_by_role("button", name=re.compile("^Pay")).count():
            self.press(re.compile("^Pay(?! out)"))

    def has_no_serious_finding(self):
        found = Axe().run(self.page).response["violations"]
        return not [one["id"] for one in found if one["impact"] in {"serious", "critical"}]


def places(event):
    return [(row.place, row.entry.player.name.split()[0], row.prize) for row in results_of(event)]


def test_a_season_night(open_page, director):
    admin = Admin(open_page("/admin/seasons/new/", director))
    admin.fill(name="Pub League")
    admin.press(re.compile("^(Create|Save)"))
    season = Season.objects.get()
    admin.page.goto(f"/admin/tournaments/tournament/add/?season={season.pk}")
    admin.fill(name="Week 1", buy_in="20", starting_stack="10k")
    admin.press("Save", exact=True)
    admin.next_step("Register players")
    admin.register("Ann", "Bob", "Cyd", "Dee")
    admin.next_step("Start the event")
    admin.press("Start", exact=True)
    admin.press("Next level")
    admin.press("Pause")
    event = Tournament.objects.get()
    assert (read_clock(event.current_flight).level, event.clock.running_since) == (2, None)
    assert admin.has_no_serious_finding()
    admin.next_step("Record who goes out")
    admin.eliminate("Dee", "Cyd", "Bob")
    admin.next_step("Close registration")
    admin.press("Close registration")
    admin.press("Correct the finishing order")
    admin.page.select_option("#entry", label="4th: Dee Sample")
    admin.page.select_option("#other", label="3rd: Cyd Sample")
    admin.press("Move")
    admin.pay_everyone()
    admin.next_step("Close the books")
    admin.press("Close the books")
    event.refresh_from_db()
    assert [name for _, name, _ in places(event)] == ["Ann", "Bob", "Dee", "Cyd"]
    assert (event.status, report_of(event).difference) == ("closed", 0)
    standings = standings_of(season)
    assert standings.players[standings.lines[2].player].name == "Dee Sample"


def test_a_two_flight_event(open_page, director):
    admin = Admin(open_page("/admin/tournaments/tournament/add/", director))
    admin.fill(name="Sample Festival", buy_in="100", starting_stack="10k")
    admin.press("Save", exact=True)
    admin.press("Run", exact=True)
    admin.page.get_by_text("Less usual").click()
    admin.press("Flights")
    for name in ("Day 1A", "Day 1B"):
        admin.fill(name=name, advance_percent="30")
        admin.press("Add the flight")
    for flight, names in (("Day 1A", ["Ann", "Bob", "Cyd"]), ("Day 1B", ["Dee", "Eve"])):
        admin.next_step("Register players")
        admin.register(*names)
        admin.next_step(f"Start {flight}")
        admin.press("Start", exact=True)
        admin.press("Close registration")
        admin.next_step("Record who goes out")
        admin.eliminate(*names[1:])
        admin.next_step(f"Bag {flight}")
        admin.page.fill("[data-bag]", f"{len(names)}0000")
        admin.press("Save table")
    admin.next_step("Draw Day 2")
    admin.press("Draw Day 2")
    admin.press("Start", exact=True)
    admin.press("Make a deal")
    admin.press("Propose")
    admin.press("All agree: accept")
    assert admin.questions[0].startswith("Has every player agreed to deal 1?")
    admin.press("See the results")
    assert "Ann Sample (deal)" in admin.page.inner_text("#results")
    admin.pay_everyone()
    event = Tournament.objects.get()
    # Five entries pay 330 and 170. By ICM that is 266 and 234, and the event's unit is 10.
    assert places(event)[:2] == [(1, "Ann", 270_00), (2, "Dee", 230_00)]
    assert (report_of(event).difference, report_of(event).cash_expected) == (0, 0)
    admin.page.goto("/admin/")
    assert admin.has_no_serious_finding()


@pytest.mark.parametrize("side", ["", "/admin"])
def test_a_house_structure_is_previewed_before_it_is_saved(web, side):
    new = web.get(f"{side}/house-structures/new/").context["form"]
    form = {box.name: box.value() for box in new if box.value()}
    form |= {"name": "Top three", "mode": "percentages", "percentages": "50 30 20"}
    preview = web.post(f"{side}/house-structures/new/", form | {"preview": "yes", "name": ""})
    assert preview.context["example"].rows[0] == ["1", "$500", "$1,250", "$2,500", "$5,000"]
    assert not HouseStructure.objects.exists()
    saved = web.post(f"{side}/house-structures/new/", form)
    assert saved.url == f"{side}/house-structures/{HouseStructure.objects.get().pk}/"
    event, _ = in_play(10, close=False)
    web.post(f"{saved.url}use/", {"event": event.pk})
    event.refresh_from_db()
    assert Figures(event).table.prizes == (500_00, 300_00, 200_00)


def test_blind_structures_are_kept_used_and_deleted(web):
    page, deep, other = "/admin/blind-structures/", make_event(starting_stack=90_000), make_event()
    web.post(page, {"do": "keep", "event": deep.pk, "name": "Deep"})
    saved = SavedStructure.objects.get().pk
    assert "Choose an event." in web.post(page, {"do": "use", "structure": saved}).text
    assert levels_of(other) != levels_of(deep)
    web.post(page, {"do": "use", "structure": saved, "event": other.pk})
    web.post(page, {"do": "delete", "structure": saved})
    assert (levels_of(other), SavedStructure.objects.count()) == (levels_of(deep), 0)


def test_events_of_one_name_have_their_dates_and_money_is_filtered_by_date(web):
    for day in (5, 12):
        event, _ = in_play(2, name="Weekly", starts_at=datetime(2026, 3, day, 19, tzinfo=UTC))
        event.purchases.update(created_at=event.starts_at)
    purchases = "/admin/tournaments/purchase/"
    assert {"Weekly, 5 Mar 2026", "Weekly, 12 Mar 2026"} <= set(
        re.findall("Weekly, [^<]+", web.get(purchases).text)
    )
    one_day = web.get(f"{purchases}?created_at__year=2026&created_at__month=3&created_at__day=12")
    assert {row.tournament for row in one_day.context["cl"].result_list} == {event}


def test_back_leaves_nobody_else_ticked_to_go_out(open_page, director):
    event, entries = in_play(5)
    admin = Admin(open_page(f"/admin/tournaments/tournament/{event.pk}/eliminate/", director))
    admin.eliminate(entries[0].player.name)
    admin.page.go_back()
    assert admin.page.get_by_role("checkbox").count() == 4
    assert admin.page.get_by_role("checkbox", checked=True).count() == 0


def test_no_list_of_ticks_is_left_for_the_browser_to_restore_by_position():
    for template in (Path(__file__).parents[2] / "templates").rglob("*.html"):
        ticks = re.findall(r'<input type="(?:checkbox|radio)"[^>]*', template.read_text("utf-8"))
        of_rows = [tick for tick in ticks if re.search(r'value="{{ [\w.]+\.pk', tick)]
        assert all('autocomplete="off"' in tick for tick in of_rows), template


def test_it_asks_about_a_note_of_exclusion_as_the_console_does(web):
    zed = Player.objects.create(name="Zed Sample", note="Self-excluded until June")
    event = make_event()
    for page in (
        f"/admin/tournaments/tournament/{event.pk}/register/",
        f"/events/{event.pk}/register/",
    ):
        answer = web.post(page, {"player": zed.pk})
        assert "The note on Zed Sample speaks of an exclusion" in answer.text
        assert (answer.status_code, event.entries.count()) == (409, 0)


def test_a_prize_is_paid_in_parts(open_page, director):
    event, entries = in_play(2)
    knock_out(event, entries[1])
    due = winnings_of(Figures(event), entries[0]).due
    admin = Admin(open_page(f"/admin/tournaments/payment/desk/{event.pk}/", director))
    admin.page.locator("[name=amount]").first.fill("30")
    admin.press("Pay", exact=True)
    assert winnings_of(Figures(event), entries[0]).due == due - 30_00


@pytest.mark.parametrize(
    ("route", "crumb"),
    [("venue", "Venue"), ("staff", "Staff"), ("house-structures", "House structures")],
)
def test_a_shared_page_says_where_it_is(web, route, crumb):
    page = web.get(reverse(f"admin:{route}")).text
    assert re.search(rf'class="breadcrumbs">\s*<a [^>]*>Home</a>\s*› {crumb}\s*</div>', page)


def test_the_list_of_events_has_no_serious_axe_finding(open_page, director):
    make_event()
    page = open_page(
        "/admin/tournaments/tournament/?status__exact=open", director, color_scheme="dark"
    )
    assert page.get_by_role("link", name="Show all").is_visible()
    assert Admin(page).has_no_serious_finding()
