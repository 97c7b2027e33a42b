from io import BytesIO

import pytest
from django.urls import reverse
from pypdf import PdfReader

from tests.factories import enter, in_play, knock_out, make_event
from tournaments.models import SavedStructure
from tournaments.rules.blinds import BlindLevel, default_structure
from tournaments.services.floor.clock import read_clock
from tournaments.services.floor.levels import levels_of
from tournaments.web.floor.forms import PlanForm

pytestmark = pytest.mark.django_db
HTMX = {"HX-Request": "true"}
PAGES = ["console", "tables", "levels", "tv", "clock-controls", "seating-list"]
DIRECTORS = ["level-editor", "level-generator"]


def url(name, event):
    return reverse(name, args=[event.pk])


def rows(event, *typed):
    names = ("kind", "small_blind", "big_blind", "ante", "minutes", "note", "colour_up")
    return dict(zip(names, zip(*typed, strict=True), strict=True)) | {"seen": event.setup_revision}


def test_every_page_opens_at_every_stage(web):
    finished, entries = in_play(2)
    knock_out(finished, entries[0])
    for event in (make_event(), in_play(0, close=False)[0], in_play(11)[0], finished):
        for name in [*PAGES, *DIRECTORS, "balance-choices"]:
            assert web.get(url(name, event)).status_code == 200, name


def test_pages_need_a_sign_in_and_editing_needs_a_director(client, floor):
    event = make_event()
    names = [*PAGES, *DIRECTORS, "tv-state", "clock-state"]
    assert {client.get(url(name, event)).status_code for name in names} == {302}
    client.force_login(floor)
    assert {client.get(url(name, event)).status_code for name in PAGES} == {200}
    assert {client.get(url(name, event)).status_code for name in DIRECTORS} == {403}


def test_clock_buttons_and_their_refusals(web):
    event, _ = in_play(3)

    def press(do, **more):
        return web.post(url("clock-press", event), {"do": do, **more}, headers=HTMX)

    for do in ("pause", "next", "next", "previous"):
        assert press(do).status_code == 204
    press("remove", minutes="3")
    assert (read_clock(event.current_flight).level, read_clock(event.current_flight).face) == (
        2,
        "17:00",
    )
    assert "“soon”" in press("add", minutes="soon").text
    assert (press("hand").status_code, press("explode").status_code) == (409, 400)


def test_editor_reads_blinds_as_people_type_them(web):
    event = make_event()
    typed = [
        ("level", "500", "1,000", "1k", "20m", "", ""),
        ("break", "", "", "", "10", "Tea", "25"),
    ]
    assert web.post(url("level-editor", event), rows(event, *typed)).status_code == 302
    assert levels_of(event) == [
        BlindLevel(500, 1_000, 1_000, 20),
        BlindLevel(minutes=10, is_break=True, note="Tea", colour_up=25),
    ]


def test_editor_marks_each_bad_row_and_keeps_what_was_typed(web):
    event = make_event()
    before = levels_of(event)
    typed = [("level", "400", "300", "", "20", "<b>", ""), ("level", "lots", "9", "", "20", "", "")]
    page = web.post(url("level-editor", event), rows(event, *typed))
    for words in ("400, is above the big, 300", 'value="lots"', "2 rows are marked", "&lt;b&gt;"):
        assert words in page.text
    assert levels_of(event) == before


def test_stale_levels_are_saved_only_on_purpose(web):
    event = make_event()
    typed = rows(event, ("level", "1", "2", "", "20", "", "")) | {"seen": 999}
    assert "Save my levels anyway" in web.post(url("level-editor", event), typed).text
    web.post(url("level-editor", event), typed | {"anyway": "yes"})
    assert levels_of(event) == [BlindLevel(1, 2)]


def test_a_saved_structure_opens_in_another_events_editor(web):
    first, second = make_event(starting_stack=30_000), make_event(starting_stack=100)
    save = url("save-structure", first)
    web.post(save, {"name": "House"}, headers=HTMX)
    assert web.post(save, {"name": "House"}, headers=HTMX).status_code == 409
    page = web.get(url("level-editor", second), {"saved": SavedStructure.objects.get().pk})
    assert [row.read("en_US") for row in page.context["rows"]] == default_structure(30_000)
    assert levels_of(second) == default_structure(100)


@pytest.mark.parametrize(
    ("chips", "length", "values", "minutes"),
    [
        ("25, 100, 500, 1,000, 5k", "4", (25, 100, 500, 1_000, 5_000), 240),
        ("25,100,500", "4:30", (25, 100, 500), 270),
        ("100 2,500 25,000", "90 min", (100, 2_500, 25_000), 90),
        ("", "4.5", (), 270),
    ],
)
def test_generator_reads_chip_sets_and_lengths(chips, length, values, minutes):
    form = PlanForm({"players": "9", "stack": "10k", "chips": chips, "minutes": length})
    assert form.is_valid(), form.errors
    assert (form.plan().chips, form.plan().minutes) == (values, minutes)


def test_generator_shows_a_range_and_a_chart_or_names_the_fault(web):
    link = url("level-generator", make_event())
    page = web.get(link, {"players": "30", "stack": "20000", "minutes": "5"})
    assert all(words in page.text for words in ("Early", "Late", "<polyline", "Use these levels"))
    page = web.get(link, {"players": "1", "stack": "20000", "minutes": "5"})
    assert "players must be from 2" in page.text


def test_breaking_a_table_says_who_goes_where(web):
    event, entries = in_play(19)
    knock_out(event, entries[0])
    assert "Break table 3" in web.get(url("console", event)).text
    was = [f'Seat {e.seat}</td><th scope="row">{e.player}<' for e in event.entries.filter(table=3)]
    page = web.post(url("break-table", event), {"table": "3"}, headers=HTMX)
    assert all(row in page.text for row in was)


def test_seating_list_is_by_name_and_by_table_under_public_names(web):
    event, entries = in_play(["Zed <Z> Zither", "Émile Abacus", "Hidden Name", "Bo Bassoon"])
    player = entries[2].player
    player.nickname, player.nickname_only = "Ghost", True
    player.save()
    pages = PdfReader(BytesIO(web.get(url("seating-list", event)).content)).pages
    by_name, by_table = (page.extract_text() for page in pages)
    names = ["Bo Bassoon", "Émile Abacus", "Ghost", "Zed <Z> Zither"]
    assert sorted(names, key=by_name.index) == names
    in_seat_order = [entry.player.public_name for entry in sorted(entries, key=lambda e: e.seat)]
    assert sorted(names, key=by_table.index) == in_seat_order
    assert "Hidden" not in by_name + by_table


def test_map_shows_pins_before_the_draw(web):
    event = make_event()
    (entry,) = enter(event, ["Pia Pinwheel"])
    web.post(url("move-seat", event), {"entry": entry.pk, "table": "2", "seat": "5"})
    assert "Pia Pinwheel (pinned)" in web.get(url("tables", event)).text
