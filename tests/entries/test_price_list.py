"""What an event sells after the entry, at which price, and where each part of that goes."""

import re
from datetime import timedelta
from decimal import Decimal

import pytest
from django.contrib.auth.models import AnonymousUser
from django.db import connection
from django.template.loader import render_to_string
from django.test.utils import CaptureQueriesContext
from django.urls import reverse
from django.utils import timezone

from tests.cash.desk_helpers import text_of
from tests.factories import enter, in_play, knock_out, make_event, refused, undo_kind, undo_last
from tests.flights.festivals import add_flights, play
from tests.seasons.leagues import make_season
from tests.ways.forms_on_page import Page
from tournaments.models import Price, Tournament
from tournaments.rules.errors import RuleError
from tournaments.rules.pool import Split
from tournaments.services.cash.report import report_of
from tournaments.services.cash.takings import takings_of
from tournaments.services.entries import purchases, registration, voids
from tournaments.services.entries.offers import offers_of
from tournaments.services.events import event_setup, lifecycle
from tournaments.services.payouts.season_fund import fund_of
from tournaments.services.play import rebuys
from tournaments.web.events.forms.event import EventForm

pytestmark = pytest.mark.django_db
LATER = {"rebuy_price": 10, "rebuy_sizes": [{"price": 20_00, "chips": 8_000, "from_purchase": 2}]}
PARTS = {"bounty": 5, "rebuy_fee": 2, "rebuy_bounty": 3, "rebuy_charity": 1, "rebuy_staff": 1}


def rows_of(event):
    return [(row.kind, row.from_purchase, row.split, row.chips) for row in event.prices.all()]


@pytest.mark.parametrize("kind", ["rebuy", "addon"])
def test_other_sizes_carry_each_part_in_proportion_rounded_down(kind):
    terms = {"price": 30, "fee": 4, "bounty": 5, "charity": 2, "staff": 1}
    terms["sizes"] = [{"price": 10_00, "chips": 3_000}]
    settings = {f"{kind}_{name}": value for name, value in terms.items()}
    event, (ann, bo) = in_play(2, close=False, bounty=5, **settings)
    assert purchases.sell(None, ann, kind).split == Split(30_00, 4_00, 5_00, 2_00, 1_00)
    assert purchases.sell(None, bo, kind, price=10_00).split == Split(10_00, 1_33, 1_66, 66, 33)
    report = report_of(event)
    assert (report.fees, report.bounties, report.difference) == (5_33, 16_66, 0)


def test_later_rebuys_cost_more():
    event, (ann, bo, _) = in_play(3, close=False, **LATER)
    with refused(r"price for Sample Player 1 is now \$10, not \$20"):
        purchases.sell(None, ann, "rebuy", price=20_00)
    first = purchases.sell(None, ann, "rebuy")
    with refused(r"is now \$20, not \$10"):
        purchases.sell(None, ann, "rebuy", price=10_00)
    knock_out(event, ann)
    later = [rebuys.sell(None, ann, "rebuy") for _ in range(2)]
    assert [(one.price, one.chips) for one in [first, *later]] == [
        (10_00, 10_000),
        *[(20_00, 8_000)] * 2,
    ]
    voids.void_purchase(None, purchases.sell(None, bo, "rebuy"), "Slip")
    assert purchases.sell(None, bo, "rebuy").price == 10_00


def test_a_sale_to_many_charges_the_price_that_was_shown_or_sells_nothing(web):
    event, (ann, bo) = in_play(2, close=False, **LATER)
    purchases.sell(None, ann, "rebuy")
    for key, may_tick in (("rebuy:1000", [False, True]), ("rebuy:2000-2", [True, False])):
        page = web.get(f"/events/{event.pk}/cash/sell/", {"kind": key}).text
        assert [f'id="buyer-{entry.pk}"' in page for entry in (ann, bo)] == may_tick
    with refused(r"price for Sample Player 1 is now \$20, not \$10"):
        purchases.sell_to_many(None, event, [bo.pk, ann.pk], "rebuy", price=10_00)
    sold = purchases.sell_to_many(None, event, [bo.pk, ann.pk], "rebuy")
    assert [one.price for one in sold] == [10_00, 20_00]


def test_rebuys_and_add_ons_share_one_limit():
    sold = {"rebuy_price": 10, "addon_price": 10, "dealer_addon_price": 5, "max_addons": None}
    event, (ann, *_) = in_play(3, close=False, max_extras=2, **sold)
    purchases.sell(None, ann, "dealer_addon")
    addon = purchases.sell(None, ann, "addon")
    purchases.sell(None, ann, "rebuy")
    for kind in ("rebuy", "addon"):
        with refused("has had the 2 rebuys or add-ons that this event allows"):
            purchases.sell(None, ann, kind)
    voids.void_purchase(None, addon, "Slip")
    purchases.sell(None, ann, "rebuy")
    with refused("has bought another rebuy or add-on since"):
        undo_kind(event, "void")
    knock_out(event, ann)
    with refused("has had the 2 rebuys or add-ons"):
        rebuys.sell(None, ann, "rebuy")
    assert list(offers_of(make_event(max_extras=0, **sold))) == ["dealer_addon"]


def test_the_fund_takes_a_percentage_of_each_whole_price_on_top_of_its_flat_part():
    season = make_season()
    sold = {"rebuy_price": "10.99", "rebuy_fee": 1, "addon_price": "5.55", "dealer_addon_price": 5}
    entry = {"buy_in": "25.55", "fixed_fee": 3, "bounty": 5, "bounty_optional": True}
    event = make_event(
        season=season, season_fund=2, season_fund_percent=Decimal(10), **entry, **sold
    )
    (ann,) = enter(event, 1)
    registration.register_new(None, event, name="Bo Sample", bounty=False)
    for kind in ("rebuy", "addon", "dealer_addon"):
        purchases.sell(None, ann, kind)
    assert [one.fund for one in event.purchases.all()] == [4_55, 4_05, 1_09, 55, 0]
    assert fund_of(season).balance == report_of(event).to_fund == 10_24
    today, day = timezone.now().date(), timedelta(days=1)
    (books,) = takings_of(None, today - 2 * day, today + day).books
    assert (books.sums["to_fund"], books.sums["fees"], books.difference) == (10_24, 7_00, 0)


@pytest.mark.parametrize(
    ("settings", "field"),
    [
        ({"rebuy_price": 10, "rebuy_fee": 11}, "rebuy_fee"),
        ({"rebuy_fee": 1}, "rebuy_fee"),
        ({"rebuy_price": 10, "rebuy_bounty": 5}, "rebuy_bounty"),
        ({"bounty": 5, "addon_price": 10, "addon_fee": 6, "addon_bounty": 5}, "addon_price"),
        ({"season_fund_percent": Decimal(5)}, "season_fund_percent"),
        ({"season_fund_percent": Decimal(101)}, "season_fund_percent"),
        (LATER | {"rebuy_sizes": LATER["rebuy_sizes"] * 2}, "rebuy_sizes"),
        (LATER | {"rebuy_sizes": [{"price": 1, "chips": 1, "from_purchase": 0}]}, "rebuy_sizes"),
    ],
)
def test_a_price_list_that_cannot_work_is_refused_at_its_box(settings, field):
    with pytest.raises(RuleError) as refusal:
        make_event(**settings)
    assert (refusal.value.field, Price.objects.count()) == (field, 0)


def test_the_list_follows_a_copy_a_change_of_currency_and_an_undo():
    event = make_event(**LATER, **PARTS)
    in_dollars = rows_of(event)
    assert rows_of(event_setup.copy_event(None, event)) == in_dollars
    event_setup.update_event(None, event, {"currency": "JPY"})
    assert rows_of(event) == [
        ("rebuy", 1, Split(10, 2, 3, 1, 1), 10_000),
        ("rebuy", 2, Split(20, 4, 6, 2, 2), 8_000),
    ]
    undo_last(event)
    event_setup.update_event(None, event, {"rebuy_price": None})
    assert (rows_of(event), event.has_prices) == ([], False)
    undo_last(event)
    assert rows_of(event) == in_dollars
    with refused("“Fee in each rebuy” cannot be negative"):
        event_setup.update_event(None, event, {"rebuy_fee": -1})
    with pytest.raises(AttributeError, match="update_event"):
        event.rebuy_price = 5


def test_the_api_takes_and_gives_the_flat_settings(api):
    sizes = [{"price": "10.00", "chips": 500, "from_purchase": 3}, {"price": "7.00", "chips": 9}]
    given = {"rebuy_price": "10.00", "rebuy_fee": "1.00", "rebuy_bounty": "2.00"}
    given |= {"rebuy_sizes": sizes, "max_extras": 4}
    answer = api.patch(f"/api/v1/tournaments/{make_event(bounty=5).pk}/", given)
    assert answer.status_code == 200, answer.text
    (listed,) = api.get("/api/v1/tournaments/").json()["results"]
    assert {name: listed[name] for name in given} == given


def test_players_and_the_desk_are_shown_the_rules(web, client):
    fund = {"season": make_season(), "season_fund_percent": Decimal(10)}
    event, (ann, _) = in_play(2, close=False, addon_price=5, max_extras=3, **LATER, **PARTS, **fund)
    lifecycle.publish(None, event)
    sheet = text_of(web.get(f"/events/{event.pk}/structure-sheet.pdf"))
    for shown in (sheet, client.get(event.public_path).text):
        assert "From purchase no. 2: $20 for 8,000 chips. $3 of each $10 is a bounty." in shown
        assert "$2 of each $10 is the house’s fee." in shown
        assert "Rebuys and add-ons together: 3 per entry." in shown
        assert "bounty, which starts at $" in shown
        assert "10% of every entry, rebuy and add-on." in shown
    sold = purchases.sell(None, ann, "rebuy")
    receipt = text_of(web.get(f"/events/{event.pk}/cash/purchases/{sold.pk}/receipt.pdf"))
    assert "Bounty $3.00 Fee $2.00 Charity $1.00 Staff $1.00 Season’s fund $1.00" in receipt
    buttons = web.get(f"/events/{event.pk}/entries/{ann.pk}/").text
    assert "Rebuy $20 · 8,000 chips · $6 bounty" in buttons
    assert "Rebuy $10 ·" not in buttons


def test_the_form_shows_the_funds_percentage_in_the_buy_in_as_it_is_typed(web):
    typed = {"buy_in": "25", "season": make_season().pk, "season_fund_percent": "10"}
    sent = re.search(r'hx-params="(buy_in.*?)"', web.get(reverse("new-event")).text)[1].split(",")
    shown = web.get(reverse("split-preview"), {n: v for n, v in typed.items() if n in sent})
    assert "$2.50 to the season’s fund" in shown.text


def price_queries(run):
    with CaptureQueriesContext(connection) as queries:
        run()
    return sum('"tournaments_price"' in query["sql"] for query in queries)


def test_registering_and_eliminating_read_no_prices_and_a_page_reads_them_once(web, api):
    nights = [in_play(3, close=False, **LATER) for _ in range(3)]
    event, (ann, *_) = nights[0]
    event = Tournament.objects.get(pk=event.pk)
    assert price_queries(lambda: enter(event, 1)) == 0
    assert price_queries(lambda: knock_out(event, ann)) == 0
    found = {
        path: price_queries(lambda path=path: web.get(path))
        for path in (f"/events/{event.pk}/", "/", "/admin/tournaments/tournament/")
    }
    found["api"] = price_queries(lambda: api.get("/api/v1/tournaments/"))
    assert max(found.values()) == 1, found


def test_a_part_of_a_rebuy_that_is_not_sold_is_marked_where_it_was_typed(db):
    event = make_event(buy_in=25, bounty=5)
    typed = {"name": "Friday", "buy_in": "25", "bounty": "5", "rebuy_bounty": "5"}
    form = EventForm(typed | {"formats": ["bounties"]}, event)
    assert form.errors["rebuy_bounty"] == ["This is part of a rebuy. Tick “Rebuys”, or clear it."]


def test_a_section_that_is_not_ticked_shows_if_it_has_an_error(db, rf):
    form = EventForm({"name": "Friday", "buy_in": "25"}, make_event())
    form.add_error("seat_value", "Too much.")
    request = rf.get("/")
    request.user = AnonymousUser()
    html = render_to_string("events/_form.html", {"form": form}, request)
    assert 'data-format="satellite">' in html
    assert 'data-format="rebuys" hidden>' in html


def test_heads_that_can_differ_are_not_promised_as_one_amount(db, web):
    event = make_event(buy_in=25, bounty=5, rebuy_price=40, rebuy_bounty=8)
    assert "a knockout pays the head" in web.get(reverse("bounties", args=[event.pk])).text


def test_a_later_price_past_the_limit_is_warned_of(db, api):
    sizes = [{"price": "20", "chips": 500, "from_purchase": 2}]
    given = {"name": "Friday", "buy_in": "25", "addon_price": "10", "addon_sizes": sizes}
    made = api.post("/api/v1/tournaments/", given | {"starting_stack": 500}, format="json")
    assert "Nobody can buy the add-on" in made.text
    url = f"/api/v1/tournaments/{made.json()['id']}/"
    assert "Nobody can buy" not in api.patch(url, {"max_addons": 2}, format="json").text
    assert "Nobody can buy" in api.patch(url, {"max_extras": 1}, format="json").text


def test_the_sell_page_lists_only_its_flight(db, web):
    event = make_event(rebuy_price=10)
    first, second = add_flights(event)
    play(first, 3)
    play(second, 2)
    page = Page("", web.get(f"/events/{event.pk}-{second.pk}/cash/sell/").text)
    assert sum("Sample Player" in label.words for label in page.select(".buyers label")) == 2


def test_the_admin_offers_a_rebuy_to_everyone_who_is_out(db, web):
    event, (_, bo, cy, _) = in_play(4, close=False, rebuy_price=10)
    knock_out(event, bo, cy)
    page = web.get(f"/admin/tournaments/tournament/{event.pk}/register/?q=Sample")
    assert page.text.count(">Rebuy $10") == 2
