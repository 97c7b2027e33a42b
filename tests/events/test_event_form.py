import pytest

from tests.factories import enter, in_play, make_event
from tournaments.models import Tournament, Venue
from tournaments.services.payouts import prize_table

BASICS = {"name": "Sample Cup", "buy_in": "110", "starting_stack": "30k"}


def created(web, **typed):
    response = web.post("/events/new/", BASICS | typed)
    assert response.status_code == 302, response.context["form"].errors
    return Tournament.objects.get()


def as_shown(web, event):
    form = web.get(f"/events/{event.pk}/settings/").context["form"]
    return {f.name: f.value() for f in form if f.value() is not None and f.value() is not False}


def test_name_buy_in_and_stack_are_enough(web):
    event = created(web)
    assert (event.buy_in, event.starting_stack, event.rounding_unit) == (110_00, 30_000, 10_00)
    assert event.levels.count() > 10


def test_amounts_are_read_in_the_venues_locale_and_the_typed_currency(web):
    Venue(pk=1, locale="de_DE").save()
    event = created(web, buy_in="1.500", currency="jpy", rake_percent="2,5")
    assert (event.currency, event.buy_in, event.rounding_unit) == ("JPY", 1_500, 100)
    assert str(event.rake_percent) == "2.5000"


def test_the_fields_of_an_unticked_format_are_ignored(web):
    event = created(web, formats=["satellite"], seat_value="1,100", bounty="nonsense")
    assert (event.payout_mode, event.seat_value, event.bounty) == ("satellite", 1_100_00, 0)


@pytest.mark.parametrize(
    ("typed", "sentence"),
    [
        ({"formats": ["bounties"]}, "Give an amount, or untick"),
        ({"fixed_fee": "200"}, "fee is more than the buy-in"),
        ({"buy_in": "lots"}, "lots"),
        ({"currency": "XYZ"}, "not a currency code"),
        ({"redraw_at": "two tables"}, "whole numbers"),
    ],
)
def test_a_refusal_names_the_cause_and_keeps_the_input(web, typed, sentence):
    page = web.post("/events/new/", BASICS | typed).text
    assert sentence in page
    assert 'value="Sample Cup"' in page
    assert not Tournament.objects.exists()


def test_saving_untouched_settings_changes_nothing(web):
    event, _ = in_play(3, bounty="12.50", rebuy_price=20, entry_charity=5, redraw_at=[18, 27])
    prize_table.set_amounts(None, event, [147_50, 100_00])
    lines = event.history.count()
    assert web.post(f"/events/{event.pk}/settings/", as_shown(web, event)).status_code == 302
    assert event.history.count() == lines


def test_unticking_a_format_switches_it_off(web):
    event = make_event(payout_mode="satellite", seat_value=500, rebuy_price=20)
    web.post(f"/events/{event.pk}/settings/", as_shown(web, event) | {"formats": []})
    event.refresh_from_db()
    assert (event.payout_mode, event.rebuy_price, event.rebuy_chips) == ("curve", 0, 0)


def test_the_history_says_who_did_what(web, cashier):
    event = make_event()
    enter(event, ["Al <Ace> Sample"], actor=cashier)
    page = web.get(f"/events/{event.pk}/history/").text
    assert "Registered Al &lt;Ace&gt; Sample" in page
    assert "cashier" in page


def test_ticking_satellite_again_makes_it_one_again(web):
    event = make_event(seat_value=500)
    web.post(f"/events/{event.pk}/settings/", as_shown(web, event) | {"formats": ["satellite"]})
    event.refresh_from_db()
    assert event.is_satellite
