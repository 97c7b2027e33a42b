"""From an event to the planner and back, and the undo of payout changes."""

from decimal import Decimal
from urllib.parse import parse_qsl, urlsplit

import pytest

from icm.services.saves import make_save
from tests.factories import enter, everything_stored, in_play, make_event, refused, undo_last
from tournaments.models import Venue
from tournaments.rules.payouts import GridRow, PayoutPlan
from tournaments.rules.planner import forecast
from tournaments.rules.planner_input import read_scenario
from tournaments.services import undo
from tournaments.services.entries import purchases
from tournaments.services.events import event_setup, lifecycle
from tournaments.services.payouts import prize_table
from tournaments.services.payouts.figures import Figures
from tournaments.web.payouts.forms import for_shape
from tournaments.web.payouts.views.planner import link_for

pytestmark = pytest.mark.django_db
PLAN = {"entrants": "10", "buy_in": "100", "paid": "2", "curve": "flat"}
SPLIT = (Decimal(50), Decimal(30), Decimal(20))
GRID = (
    GridRow(1, 5, 1, 1, Decimal(100)),
    GridRow(6, 50, 1, 1, Decimal("62.5")),
    GridRow(6, 50, 2, 2, Decimal("37.5")),
)


def prizes(event):
    event.refresh_from_db()
    return Figures(event).table.prizes


def opened(event):
    event.refresh_from_db()
    return dict(parse_qsl(urlsplit(link_for(Figures(event))).query))


def planned(event):
    return forecast(read_scenario(for_shape(opened(event)))).prizes


def test_apply_chooses_no_event_by_itself(web):
    in_play(3)
    assert " selected" not in web.get("/planner/").text
    assert "Choose the event" in web.post("/planner/apply/", PLAN | {"event": ""}).text


def test_a_final_table_and_its_save_are_replaced_only_once_confirmed(web):
    event, _ = in_play(10)
    prize_table.set_percentages(None, event, SPLIT)
    make_save(None, event, 4, 100_00)
    before = everything_stored()
    asked = web.post("/planner/apply/", PLAN | {"event": event.pk})
    assert everything_stored() == before
    assert "replaces the final table" in asked.text
    assert "drops the save that the players agreed: 4th place goes from $100 to $0" in asked.text
    shown = asked.context["replacement"]
    assert [row[2] for row in shown.grid.rows] == ["$600", "$400", "", ""]
    agreed = {"seen": shown.seen, "confirmed": shown.questions}
    web.post("/planner/apply/", asked.context["fields"] | agreed)
    assert prizes(event) == (600_00, 400_00)


def test_a_save_made_while_the_question_was_open_is_not_overwritten(web):
    event, _ = in_play(10, paid_places=3)
    asked = web.post("/planner/apply/", PLAN | {"event": event.pk}).context
    make_save(None, event, 4, 100_00)
    again = web.post("/planner/apply/", asked["fields"] | {"seen": asked["replacement"].seen})
    assert "nothing was saved" in again.text
    assert len(prizes(event)) == 4


def test_apply_keeps_seats_a_table(web):
    event = make_event()
    enter(event, 30)
    plan = PLAN | {"entrants": "30", "paid": "14", "seats_per_table": "6", "event": event.pk}
    asked = web.post("/planner/apply/", plan).context
    assert asked["replacement"].changes[1][1:] == ("9", "6")
    web.post("/planner/apply/", asked["fields"] | {"seen": asked["replacement"].seen})
    assert prizes(event) == forecast(read_scenario(plan)).prizes
    assert event.seats_per_table == 6


@pytest.mark.parametrize(
    "settings",
    [
        {"bounty": 50},
        {"entry_charity": "2.5", "entry_staff": 3, "staff_percent": Decimal("2.5"), "fixed_fee": 9},
        {"added_money": 500, "guarantee": 2_000, "rake_percent": Decimal("3.125")},
        {"rebuy_price": 40, "rebuy_chips": 5_000},
        {"rebuy_price": 40, "rebuy_chips": 5_000, "rebuy_charity": 5},
    ],
)
def test_the_planner_opens_with_the_events_own_prizes(settings):
    event, entries = in_play(10, close=False, paid_places=3, **settings)
    if event.rebuy_price:
        purchases.sell(None, entries[0], "rebuy")
    assert planned(event) == prizes(event)
    assert ("pool" in opened(event)) == ("rebuy_charity" in settings)
    event_setup.update_event(None, event, {"buy_in": 200_00})
    assert planned(event) == prizes(event)


@pytest.mark.parametrize(
    "plan",
    [
        PayoutPlan("percentages", percentages=SPLIT, unit=5_00),
        PayoutPlan("percentages", percentages=(Decimal(22), *[Decimal("6.5")] * 12)),
        PayoutPlan("amounts", amounts=(1_000_01, 333_33, 166_66)),
        PayoutPlan("grid", grid=GRID),
        PayoutPlan("weights", weights=(Decimal("1.125"), Decimal(1))),
        PayoutPlan("satellite", seat_value=400_00),
    ],
)
def test_every_way_of_paying_opens_alike_from_a_venue_with_decimal_commas(plan):
    event = make_event()
    Venue.objects.current()
    Venue.objects.update_or_create(pk=1, defaults={"locale": "de_DE"})
    enter(event, 15)
    prize_table.set_plan(None, event, plan)
    assert opened(event)["decimal"] == "comma"
    assert planned(event) == prizes(event)


@pytest.mark.parametrize("how", ["percentages", "amounts", "save"])
def test_a_copy_pays_as_the_director_planned(how):
    event, _ = in_play(10)
    if how == "amounts":
        prize_table.set_amounts(None, event, [500_00, 300_00, 200_00])
    else:
        prize_table.set_percentages(None, event, SPLIT)
    if how == "save":
        make_save(None, event, 4, 100_00)
    copy = event_setup.copy_event(None, event)
    enter(copy, 10)
    assert prizes(copy) == (500_00, 300_00, 200_00)


def test_a_new_price_after_publishing_is_a_new_version():
    event = make_event()
    lifecycle.publish(None, event)
    event_setup.update_event(None, event, {"buy_in": 200_00})
    pools = [version.projection["pools"][0] for version in event.payout_versions.all()]
    assert pools == ["$1,000", "$2,000"]


def test_undoing_a_non_cash_prize_never_wipes_a_later_one():
    event = make_event()
    prize_table.add_extra_prize(None, event, [1], "Trophy")
    first = event.history.first()
    prize_table.add_extra_prize(None, event, [2], "Ticket")
    with refused("have changed again since"):
        undo.undo(None, first)
    undo_last(event)
    assert [one.description for one in event.extra_prizes.all()] == ["Trophy"]
    undo.undo(None, first)
    assert not event.extra_prizes.exists()


def test_undoing_a_change_of_payouts_never_wipes_a_later_save():
    event, _ = in_play(10)
    prize_table.set_percentages(None, event, SPLIT)
    line = event.history.first()
    make_save(None, event, 4, 100_00)
    with refused("have changed again since"):
        undo.undo(None, line)
