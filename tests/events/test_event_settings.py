"""The console, the admin and the API, saving the same settings."""

from datetime import UTC, datetime
from decimal import Decimal
from html.parser import HTMLParser

import pytest

from tests.factories import make_event, undo_last
from tournaments.models import Tournament, Venue
from tournaments.rules.blinds import default_structure
from tournaments.services.accounts.venue import change_venue
from tournaments.services.entries.offers import offers_of
from tournaments.services.events import event_setup, lifecycle
from tournaments.services.events.event_rules import SETTINGS
from tournaments.services.floor import levels
from tournaments.services.payouts import prize_table
from tournaments.web.events.forms.settings import FORMATS

ADMIN = "/admin/tournaments/tournament/"
BASICS = {"name": "Sample Cup", "buy_in": "110", "starting_stack": "30000"}
forms = pytest.mark.parametrize("way", ["console", "admin"])
every_way = pytest.mark.parametrize("way", ["console", "admin", "api"])


class Boxes(HTMLParser):
    """What a browser would send from a page."""

    def __init__(self, page):
        super().__init__()
        self.sent, self.name = {}, None
        self.feed(page)

    def handle_starttag(self, tag, attributes):
        given = dict(attributes)
        if tag == "input" and given.get("type") == "checkbox":
            if "checked" in given:
                self.sent.setdefault(given["name"], []).append(given.get("value", "on"))
        elif tag == "input" and given.get("type") not in {"submit", "file"}:
            self.sent[given.get("name", "")] = given.get("value", "")
        elif tag in {"select", "textarea"}:
            self.name = given["name"]
        elif tag == "option" and "selected" in given:
            self.sent[self.name] = given["value"]

    def handle_data(self, text):
        if self.lasttag == "textarea" and self.name:
            self.sent[self.name], self.name = text.removeprefix("\n").replace("\n", "\r\n"), None


@pytest.fixture
def open_settings(web, api):
    """open_settings(way, event) gives a function that saves; with no event, it creates one."""

    def open_settings(way, event=None):
        if way == "api":
            url = f"/api/v1/tournaments/{f'{event.pk}/' if event else ''}"
            send = api.patch if event else api.post
            return lambda formats=(), **typed: send(url, {n: v or None for n, v in typed.items()})
        url = {
            "console": f"/events/{event.pk}/settings/" if event else "/events/new/",
            "admin": f"{ADMIN}{event.pk}/change/" if event else f"{ADMIN}add/",
        }[way]
        page = Boxes(web.get(url).text).sent
        return lambda **typed: web.post(url, page | typed)

    return open_settings


def saved(answer, event=None):
    assert answer.status_code == 302 or "id" in answer.json()
    return Tournament.objects.get(pk=event.pk) if event else Tournament.objects.first()


def test_the_same_settings_make_the_same_event(open_settings):
    change_venue(None, time_zone="Europe/Berlin")
    typed = BASICS | {
        "starts_at": "2027-03-05T19:30",
        "currency": "EUR",
        "fixed_fee": "10",
        "rake_percent": "2.5",
        "bounty": "12.50",
        "seat_value": "550",
        "rebuy_price": "40",
        "addon_price": "0",
        "addon_chips": "5000",
        "entry_charity": "5",
        "max_reentries": "2",
        "paid_percent": "20",
        "rounding_unit": "5",
    }
    ticks = [key for key in FORMATS if key not in {"added", "staff"}]
    made = [saved(open_settings(w)(**typed, formats=ticks)) for w in ("console", "admin", "api")]
    console, admin, api = (
        {name: getattr(event, name) for name in SETTINGS} | {"levels": levels.levels_of(event)}
        for event in made
    )
    assert len(set(made)) == 3
    assert console == admin == api
    assert (api["payout_mode"], api["bounty"], api["rebuy_chips"]) == ("satellite", 12_50, 30_000)
    assert api["starts_at"] == datetime(2027, 3, 5, 18, 30, tzinfo=UTC)


@every_way
def test_a_seat_value_makes_a_satellite_and_clearing_it_ends_one(open_settings, way):
    event = make_event()
    assert saved(open_settings(way, event)(seat_value="500", formats=["satellite"])).is_satellite
    for empty in ("", "0"):
        event_setup.update_event(None, event, {"seat_value": 500_00})
        assert event.is_satellite
        event = saved(open_settings(way, event)(seat_value=empty, formats=[]))
        assert (event.payout_mode, event.seat_value) == ("curve", 0)


@every_way
@pytest.mark.parametrize("kind", ["addon", "rebuy", "dealer_addon"])
def test_an_empty_price_ends_the_sale_and_0_makes_it_free(open_settings, way, kind):
    price, chips = f"{kind}_price", f"{kind}_chips"
    event = make_event(**{price: 50, chips: 5_000})
    event = saved(open_settings(way, event)(**{price: ""}))
    assert offers_of(event) == {}
    undo_last(event)
    saved(open_settings(way, event)(**{price: "0"}))
    [free] = offers_of(saved(open_settings(way, event)(name="Renamed"))).values()
    assert (free.split.price, free.chips) == (0, 5_000)
    assert offers_of(saved(open_settings(way, event)(**{price: ""}))) == {}


@forms
def test_chips_with_no_price_are_asked_about(open_settings, way):
    assert "or 0 if it is free" in open_settings(way, make_event())(addon_chips="5k").text


@forms
def test_a_form_saves_only_what_its_user_changed(open_settings, way):
    start = datetime(2027, 3, 5, 19, 0, 30, tzinfo=UTC)
    event = make_event(starts_at=start, notes="One\nTwo", charity_name="Sample Trust", max_rebuys=2)
    save = open_settings(way, event)
    event_setup.update_event(
        None, event, {"guarantee": 900_00, "bounty": 5_00, "name": "Elsewhere"}
    )
    levels.set_levels(None, event, default_structure(500, "turbo"))
    prize_table.set_percentages(None, event, [60, 40])
    event.refresh_from_db()
    before = {name: getattr(event, name) for name in SETTINGS}

    saved(save(capacity="40"))

    event.refresh_from_db()
    assert {name: getattr(event, name) for name in SETTINGS} == before | {"capacity": 40}
    assert levels.levels_of(event) == default_structure(500, "turbo")
    assert event.payout_lines.count() == 2


@forms
def test_a_box_changed_on_both_devices_needs_a_second_save(open_settings, way):
    event = make_event()
    save = open_settings(way, event)
    event_setup.update_event(None, event, {"guarantee": 900_00})
    page = save(guarantee="700", capacity="40").text
    assert "changed this to “900”" in page
    assert Tournament.objects.values_list("guarantee", "capacity").get() == (900_00, None)
    event = saved(save(**Boxes(page).sent))
    assert (event.guarantee, event.capacity) == (700_00, 40)


@forms
def test_an_amount_is_not_read_in_a_currency_changed_since(open_settings, way):
    event = make_event()
    save = open_settings(way, event)
    event_setup.update_event(None, event, {"currency": "JPY"})
    assert "changed this to “JPY”" in save(guarantee="700").text
    event = saved(save(capacity="40"))
    assert (event.currency, event.buy_in, event.guarantee) == ("JPY", 100, 0)


def test_the_admin_refuses_rows_edited_on_both_devices(open_settings):
    event = make_event()
    save = open_settings("admin", event)
    levels.set_levels(None, event, default_structure(500, "turbo"))
    assert "changed these rows after you" in save(**{"levels-0-minutes": "7"}).text
    assert levels.levels_of(event) == default_structure(500, "turbo")


def test_the_venue_saves_only_what_its_user_changed(web):
    change_venue(None, name="Sample Room", house_notes="One\nTwo", min_left_percent=Decimal("2.5"))
    page = Boxes(web.get("/venue/").text).sent
    change_venue(None, locale="de_DE", name="Elsewhere")
    assert "changed this to “Elsewhere”" in web.post("/venue/", page | {"name": "Here"}).text
    assert web.post("/venue/", page | {"paper": "a4"}).status_code == 302
    stored = Venue.objects.values_list("name", "locale", "paper", "min_left_percent").get()
    assert stored == ("Elsewhere", "de_DE", "a4", 2.5)


@every_way
def test_a_start_when_the_clocks_change(open_settings, way):
    change_venue(None, time_zone="Europe/Berlin")
    event = saved(open_settings(way)(**BASICS, starts_at="2027-10-31T02:30"))
    assert event.starts_at == datetime(2027, 10, 31, 0, 30, tzinfo=UTC)
    assert saved(open_settings(way, event)(name="Renamed")).starts_at == event.starts_at
    skipped = open_settings(way, event)(starts_at="2027-03-28T02:30").text
    assert "There is no 02:30 on that day in Europe/Berlin" in skipped
    assert "Check the year" in open_settings(way, event)(starts_at="0001-01-01T00:00").text


def test_a_copy_keeps_the_chips_and_typed_payouts(web):
    event = make_event()
    prize_table.set_percentages(None, event, [60, 40])
    Tournament.objects.update(chip_set=[25, 100, 500])
    page = web.post(f"/events/{event.pk}/copy/", follow=True).text
    assert "Copied as “Friday Freezeout”, with its settings, levels, chips and payouts." in page
    copy = Tournament.objects.first()
    assert (copy.chip_set, copy.payout_lines.count()) == ([25, 100, 500], 2)
    assert copy != event


def test_the_payouts_form_saves_only_what_its_user_changed(web):
    event = make_event(paid_places=3)
    here = f"/events/{event.pk}/payouts/"
    laptop, phone = (Boxes(web.get(here).text).sent for _ in "12")
    web.post(f"{here}change/", phone | {"paid": "4"})
    event = saved(web.post(f"{here}change/", laptop | {"rounding_unit": "5"}), event)
    assert (event.paid_places, event.rounding_unit) == (4, 5_00)
    assert "Someone changed this to “4”" in web.post(f"{here}change/", laptop | {"paid": "2"}).text


@every_way
def test_house_rules_are_saved_alike(open_settings, way):
    lists = {"expenses": "Food: 25\nDealer 1.5k", "addon_sizes": "20 for 25k"}
    if way == "api":
        expenses = [{"name": "Food", "amount": "25"}, {"name": "Dealer", "amount": "1500"}]
        lists = {"expenses": expenses, "addon_sizes": [{"price": "20", "chips": 25_000}]}
    typed = {"addon_price": "10", "min_first_prize": "1000", "early_bonus_chips": "500"}
    event = saved(open_settings(way)(**BASICS | typed | lists))
    assert event.expenses == [
        {"name": "Food", "amount": 2500},
        {"name": "Dealer", "amount": 150000},
    ]
    assert event.addon_sizes == [{"price": 20_00, "chips": 25_000}]
    assert (event.min_first_prize, event.early_bonus_chips) == (1_000_00, 500)
    assert saved(open_settings(way, event)(addon_price=""), event).addon_sizes == []


@forms
@pytest.mark.parametrize("line", ["Table 2 500", "25", "Food"])
def test_an_expense_that_could_be_misread_is_asked_about(open_settings, way, line):
    assert "like “Food: 25”" in open_settings(way)(**BASICS, expenses=line).text


@every_way
def test_lowering_a_published_guarantee_asks_why_and_the_version_says(open_settings, way):
    event = make_event(guarantee=5_000)
    lifecycle.publish(None, event)
    answer = open_settings(way, event)(guarantee="4000")
    assert "That needs a reason" in answer.text
    assert Tournament.objects.get().guarantee == 5_000_00
    saved(open_settings(way, event)(guarantee="4000", reason="Snow"), event)
    assert event.payout_versions.last().reason == "Guarantee lowered from $5,000 to $4,000: Snow"


def test_listed_amounts_keep_their_figure_in_a_new_currency(db):
    event = make_event(expenses=[{"name": "Food", "amount": 25_00}])
    event_setup.update_event(None, event, {"currency": "JPY"})
    assert event.total_expenses == 25
    undo_last(event)
    assert event.total_expenses == 25_00
