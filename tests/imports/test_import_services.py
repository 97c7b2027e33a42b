from decimal import Decimal

import pytest
from django.core import serializers

from tests.factories import enter, in_play, knock_out, make_event
from tests.files.reading_helpers import EXAMPLES, read
from tournaments.models import AuditLine, Entry, Level, Player, Purchase, Tournament
from tournaments.rules.blinds import BlindLevel
from tournaments.rules.errors import RuleError
from tournaments.services.entries import registration
from tournaments.services.floor.levels import levels_of
from tournaments.services.imports import file_import
from tournaments.services.payouts.figures import Figures
from tournaments.services.payouts.payout_plan import plan_of
from tournaments.services.players.profiles import create_player
from tournaments.services.undo import undo

pytestmark = pytest.mark.django_db

LIST = (
    "Name,Email\nMara Quill,quills@example.org\nOtto Quill,quills@example.org\n"
    "Ray G,\nRay G,\nMara Quill,quills@example.org"
)
BLINDS = "SB,BB,Minutes\n25,50,20\nBreak,,10\n50,100,15"
GRID = (EXAMPLES / "payout_grid_club.csv").read_bytes()


def run(kind, text, event=None, actor=None, **options):
    return file_import.run_import(actor, read(kind, text), event, **options)


def stored():
    models = (Player, Tournament, Entry, Purchase, Level, AuditLine)
    return [serializers.serialize("json", model.objects.order_by("pk")) for model in models]


def test_people_who_share_an_address_or_a_name_stay_two():
    assert run("players", LIST).summary == "Added 4 players."
    assert [(player.name, str(player)) for player in Player.objects.all()] == [
        ("Mara Quill", "Mara Quill"),
        ("Otto Quill", "Otto Quill"),
        ("Ray G", "Ray G"),
        ("Ray G", "Ray G (2)"),
    ]
    assert Player.objects.filter(folded="otto quill", email="quills@example.org").exists()


@pytest.mark.parametrize(
    ("kind", "text"),
    [
        ("players", LIST),
        ("blinds", BLINDS),
        ("payouts", "Place,%\n1,60\n2-3,20"),
        ("payouts", "Place,Prize\n1,250\n2,50"),
        ("payouts", GRID),
    ],
    ids=["players", "blinds", "percentages", "amounts", "grid"],
)
def test_a_preview_and_a_second_import_change_nothing(kind, text):
    event = make_event()
    enter(event, 3)
    before = stored()
    assert not file_import.preview(None, read(kind, text), event).refusal
    assert stored() == before
    assert run(kind, text, event).changed
    after = stored()
    assert not run(kind, text, event).changed
    assert stored() == after != before


def test_a_known_player_gains_missing_details_and_keeps_their_own():
    mara = create_player(None, name="Mara Quill", note="Prefers seat 5")
    imported = run("players", "Name,Email,Note\nMARA QUILL,m@example.org,Ticket 12")
    mara.refresh_from_db()
    assert (imported.created, imported.updated) == (0, 1)
    assert (mara.name, mara.email, mara.note) == ("Mara Quill", "m@example.org", "Prefers seat 5")


def test_the_directors_choices_hold_when_the_list_comes_again():
    john, ray = create_player(None, name="John Smith"), create_player(None, name="Ray G")
    text, event = "Jon Smyth\nRay G\nHank", make_event()
    run("players", text, event, choices={1: str(john.pk), 2: "new", 3: "skip"})
    entered = [entry.player for entry in event.entries.all()]
    assert [player.name for player in entered] == ["John Smith", "Ray G"]
    assert ray not in entered
    assert not run("players", text, event).changed


def test_a_list_is_registered_as_one_action_that_can_be_undone(cashier):
    event = make_event()
    assert run("players", LIST, event, cashier, method="card").registered == 4
    assert set(event.purchases.values_list("method", "price", "cashier")) == {
        ("card", 10_000, cashier.pk)
    }
    undo(cashier, AuditLine.objects.get(kind="register"))
    assert Figures(event).pool.gross == 0


@pytest.mark.parametrize("capacity", [None, 4])
def test_a_list_makes_the_same_entries_as_the_desk_does(capacity):
    settings = {"capacity": capacity, "fixed_fee": 10, "bounty": 25}
    listed, by_hand = make_event(**settings), make_event(**settings)
    names = ["Ann", "Bo", "Cy", "Di", "Ed", "Flo"]
    enter(by_hand, names)
    run("players", "\n".join(names), listed)
    fields = ["entry__number", "entry__player", "entry__status", "number", "price", "fee", "bounty"]
    assert [*listed.purchases.values(*fields)] == [*by_hand.purchases.values(*fields)]


def test_a_list_seats_latecomers_but_never_sells_a_reentry():
    event, entries = in_play(["Ann", "Bo", "Cy"], close=False, max_reentries=1)
    knock_out(event, entries[0])
    assert run("players", "Ann\nBo\nDi", event).registered == 1
    assert event.entries.get(player__name="Di").seat


def test_a_refusal_part_way_through_leaves_nothing_behind(monkeypatch):
    monkeypatch.setattr(registration, "MAX_ENTRIES", 3)
    event = make_event()
    before = stored()
    with pytest.raises(RuleError, match="at most 3 entries"):
        run("players", LIST, event)
    with pytest.raises(RuleError, match="Row 3"):
        run("players", "Name\nAl\n#REF!")
    assert stored() == before


def test_the_preview_says_what_the_event_would_refuse():
    event, _ = in_play(3)
    assert (
        "Registration is closed" in file_import.preview(None, read("players", LIST), event).refusal
    )
    too_much = read("payouts", "Place,Prize\n1,$500")
    assert "the prize pool is $300" in file_import.preview(None, too_much, event).refusal


def test_levels_and_payouts_become_the_events_own():
    event = make_event()
    enter(event, 6)
    run("blinds", "25/50\nBreak\n50/100", event, minutes=12)
    assert levels_of(event)[1:] == [
        BlindLevel(minutes=10, is_break=True),
        BlindLevel(50, 100, 0, 12),
    ]
    run("payouts", "Place,%\n1,60\n2-3,20", event)
    assert plan_of(event).percentages == (Decimal(60), Decimal(20), Decimal(20))
    run("payouts", GRID, event)
    assert Figures(event).table.prizes == (42_000, 18_000)


def test_a_cashier_imports_only_players_and_the_floor_nothing(cashier, floor):
    with pytest.raises(RuleError, match="Only a director"):
        run("blinds", BLINDS, make_event(), cashier)
    with pytest.raises(RuleError, match="Only a cashier"):
        run("players", LIST, actor=floor)


def test_a_long_import_reports_its_progress():
    steps = []
    text = "\n".join(f"Sample Player{number}" for number in range(1_100))
    run("players", text, progress=lambda *step: steps.append(step))
    assert steps[1:] == [("Adding players", done, 1_100) for done in (0, 500, 1_000)]
