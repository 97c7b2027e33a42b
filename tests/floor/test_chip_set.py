import pytest
from django.urls import reverse

from tests.factories import make_event, refused, undo_last
from tournaments.rules.blinds import BlindLevel, chip_warnings, default_structure
from tournaments.services.floor.levels import levels_of, set_levels
from tournaments.web.floor.forms import PlanForm

pytestmark = pytest.mark.django_db


def url(name, event):
    return reverse(name, args=[event.pk])


def edited(event, chip_set, small="100", big="200"):
    row = {"kind": "level", "small_blind": small, "big_blind": big, "minutes": "20"}
    blank = dict.fromkeys(("ante", "note", "colour_up"), "")
    return row | blank | {"chip_set": chip_set, "seen": event.setup_revision}


def test_the_generator_reads_a_list_whose_commas_do_both_jobs():
    form = PlanForm({"players": "9", "stack": "10k", "chips": "25,100,500,1,000", "minutes": "4"})
    assert form.is_valid(), form.errors
    assert form.plan().chips == (25, 100, 500, 1_000)


def test_the_editor_keeps_the_chip_set_and_undo_takes_it_back(web):
    event = make_event()
    before = levels_of(event)
    web.post(url("level-editor", event), edited(event, "100,25,500,1,000"))
    event.refresh_from_db()
    assert event.chip_set == [25, 100, 500, 1_000]
    assert web.get(url("level-generator", event)).context["form"]["chips"].value() == (
        "25 100 500 1000"
    )
    undo_last(event)
    event.refresh_from_db()
    assert (event.chip_set, levels_of(event)) == ([], before)


def test_a_bad_chip_set_saves_nothing_and_keeps_what_was_typed(web):
    event = make_event()
    before = levels_of(event)
    page = web.post(url("level-editor", event), edited(event, "25 blue", big="7777"))
    assert "“blue” is not a number" in page.text
    assert 'value="7777"' in page.text
    assert levels_of(event) == before


def test_the_generator_hands_its_chips_to_the_event(web):
    plan = {"players": "30", "stack": "20000", "minutes": "5", "chips": "50,250,1,000"}
    page = web.get(url("level-generator", make_event()), plan)
    assert 'name="chip_set" value="50 250 1000 "' in page.text


def test_presets_are_fitted_to_the_events_chips(web):
    event = make_event(starting_stack=20_000)
    set_levels(None, event, None, chip_set=[20, 200, 2_000])
    assert chip_warnings(default_structure(20_000, "turbo"), event.chip_set)
    rows = web.get(url("level-editor", event), {"preset": "turbo"}).context["rows"]
    assert not chip_warnings([row.read("en_US") for row in rows], event.chip_set)


def test_levels_that_the_chips_cannot_pay_are_named(web):
    event = make_event()
    colour_up = BlindLevel(minutes=10, is_break=True, colour_up=25)
    rows = [BlindLevel(88, 175), BlindLevel(125, 250), colour_up, BlindLevel(150, 300)]
    set_levels(None, event, rows, chip_set=[25, 100])
    assert "cannot pay levels 1, 3." in web.get(url("levels", event)).text
    with refused("A chip is worth from 1"):
        set_levels(None, event, None, chip_set=[0])


def test_the_api_sets_the_chips_alone_and_keeps_them_when_left_out(api):
    event = make_event()
    address = f"/api/v1/tournaments/{event.pk}/levels/"
    before = levels_of(event)
    assert api.put(address, {"chip_set": [100, 25]}, format="json").data["chip_set"] == [25, 100]
    assert levels_of(event) == before
    level = {"small_blind": 10, "big_blind": 20, "minutes": 20}
    answer = api.put(address, {"levels": [level]}, format="json")
    assert answer.data["warnings"] == ["The chips in play cannot pay level 1."]
