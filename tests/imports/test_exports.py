import csv
import io

import pytest
from openpyxl import load_workbook

from tests.factories import enter, in_play, knock_out, make_event
from tests.files.reading_helpers import EXAMPLES
from tournaments.files.reading import read_file
from tournaments.models import Player, Venue
from tournaments.rules.blinds import BlindLevel
from tournaments.services.entries import voids
from tournaments.services.floor.levels import levels_of, set_levels
from tournaments.services.imports import file_import
from tournaments.services.payouts.figures import Figures
from tournaments.services.payouts.payout_plan import plan_of
from tournaments.services.players.profiles import DETAILS, create_player

NAMES = [
    '=HYPERLINK("a","b")',
    "-Ace-",
    "@ace|x",
    "'=1",
    "---",
    "Roe, Jr.; =2",
    "Дмитрий 李",
    "Total",
    "3 Players",
    "Name",
    "007",
    "#N/A",
    "_x0041_",
    "Ray G",
    "Ray G",
]


@pytest.fixture(params=["csv en_US", "csv de_DE", "xlsx de_DE"])
def ending(request, db):
    ending, locale = request.param.split()
    Venue.objects.update_or_create(pk=1, defaults={"locale": locale})
    return ending


def export(web, event, name, ending):
    return web.get(f"/events/{event.pk}/files/{name}.{ending}").content


def bring_back(kind, content, event=None):
    reading = read_file(kind, content, file_import.options_for(event))
    assert reading.warnings == []
    return file_import.run_import(None, reading, event)


def sheet(content):
    return [*load_workbook(io.BytesIO(content)).active.values]


def test_exported_players_import_again_unchanged(web, ending):
    for name in NAMES:
        create_player(None, name=name)
    for _ in "12":
        details = {"email": "+q@example.org", "phone": "+44 020", "nickname": "Q", "note": "=x"}
        create_player(None, name="Mara Quill", nickname_only=True, **details)
    before = sorted(Player.objects.values_list(*DETAILS))
    content = web.get(f"/players/export.{ending}").content
    assert not bring_back("players", content).changed
    Player.objects.all().delete()
    bring_back("players", content)
    assert sorted(Player.objects.values_list(*DETAILS)) == before


def test_exported_levels_import_again_unchanged(web, ending):
    levels = [
        BlindLevel(0, 50, 0, 10, note="Total"),
        BlindLevel(500, 1_000, 1_000, 20, note="=Last before dinner"),
        BlindLevel(minutes=60, is_break=True, note="Dinner; 30 min for staff", colour_up=100),
        BlindLevel(minutes=5, is_break=True),
        BlindLevel(1_000, 1_500, 0, 30),
        BlindLevel(1_000_000, 2_000_000, 2_000_000, 1_440),
    ]
    event, other = make_event(), make_event()
    set_levels(None, event, levels)
    bring_back("blinds", export(web, event, "levels", ending), other)
    assert levels_of(other) == levels


@pytest.mark.parametrize(
    ("currency", "buy_in"), [("EUR", "33.33"), ("JPY", 5000), ("KWD", "1.125")]
)
def test_exported_payouts_import_again_unchanged(web, ending, currency, buy_in):
    event = make_event(currency=currency, buy_in=buy_in, paid_places=4)
    other = make_event(currency=currency, buy_in=buy_in, paid_places=1)
    enter(event, 7), enter(other, 7)
    content = export(web, event, "payouts", ending)
    assert not bring_back("payouts", content, event).changed
    bring_back("payouts", content, other)
    assert Figures(other).table.prizes == Figures(event).table.prizes


@pytest.mark.parametrize(
    "content",
    [b"Place,%\n1,66.666\n2-3,16.667", (EXAMPLES / "payout_grid_club.csv").read_bytes()],
    ids=["typed", "grid"],
)
def test_exported_percentages_import_again_unchanged(web, ending, content):
    event, other = make_event(), make_event()
    bring_back("payouts", content, event)
    bring_back("payouts", export(web, event, "percentages", ending), other)
    assert plan_of(other) == plan_of(event)


def test_entries_results_and_the_ledger_hold_the_events_figures_as_numbers(web):
    event, (ann, bo, cy) = in_play(["=Ann", "Bo", "Cy"], buy_in="110.50", fixed_fee=10)
    voids.void_entry(None, cy, "Wrong event")
    knock_out(event, bo)
    entries, results, ledger = (
        sheet(export(web, event, name, "xlsx"))[1:] for name in ("entries", "results", "ledger")
    )
    assert [(row[1], row[3], row[10]) for row in entries] == [
        ("=Ann", "Playing", 110.5),
        ("Bo", "Out", 110.5),
        ("Cy", "Void", 0),
    ]
    assert [(row[0], row[2], row[5]) for row in results] == [
        (1, ann.player.name, 201),
        (2, "Bo", 0),
    ]
    assert [row[7:9] for row in ledger] == [*[(110.5, 10)] * 3, (-110.5, -10)]
    refund = [*csv.reader(io.StringIO(export(web, event, "ledger", "csv").decode()))][-1]
    assert (refund[1], refund[7], refund[-1]) == ("Entry refunded", "-110.50", "Wrong event")


def test_an_events_name_cannot_break_the_download(web):
    event = make_event(name='Ørlov "Cup"; ../x')
    disposition = web.get(f"/events/{event.pk}/files/levels.csv")["Content-Disposition"]
    assert disposition == "attachment; filename*=utf-8''%C3%B8rlov-cup-x-levels.csv"


def test_the_floor_exports_levels_but_not_money_or_addresses(client, floor):
    client.force_login(floor)
    files = f"/events/{make_event().pk}/files"
    paths = [f"{files}/{name}" for name in ("levels.csv", "ledger.csv", "levels.ods", "x.csv")]
    statuses = [client.get(path).status_code for path in (*paths, "/players/export.csv")]
    assert statuses == [200, 403, 404, 404, 403]
