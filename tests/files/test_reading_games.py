"""Structures for limit, stud and mixes. The files are model-written, in published layouts."""

from io import StringIO

import pytest
from django.core.management import call_command

from tests.factories import make_event, undo_last
from tests.files.reading_helpers import asked, problem, read, workbook
from tournaments.files.writing import write_csv, write_xlsx
from tournaments.rules.blinds import BlindLevel
from tournaments.rules.errors import RuleError
from tournaments.services.floor.levels import levels_of
from tournaments.services.imports.file_import import run_import
from tournaments.web.imports.presenters.exports import event_table

A_ROW_A_GAME = """Level,Game,Ante,Bring-in,Completion,Blinds,Limits,Minutes
1,Hold'em,,,,100-200,200-400,40
,Omaha Hi-Lo,,,,100-200,200-400,
,Razz,50,75,200,,200-400,
,Stud,50,75,200,,200-400,
,Stud 8,50,75,200,,200-400,
Break,,,,,,,15
2,Hold'em,,,,200-300,300-600,40
,Omaha Hi-Lo,,,,,,
,Razz,75,100,300,-,300-600,
,Stud,75,100,300,-,300-600,
,Stud 8,75,100,300,-,300-600,
"""
A_ROW_A_KIND = """Event 9: $400 Eight Game Mix
Level,Game,Ante,Bring-in,Completion,Blinds,Limits,Minutes
1,Limit Flop & Draw Games,,,,100-200,200-400,40
1,Stud Games,50,75,200,,200-400,40
1,No-Limit & Pot-Limit,100,,,50-100,,40
"""
UNDER_GROUPS = """8-Game
,Limit games,,Stud games,,No-Limit / Pot-Limit,,
Level,Blinds,Limits,Ante,Bring-in,Blinds,Ante,Minutes
1,100/200,200/400,50,75,50/100,100,40
2,200/400,400/800,100,150,100/200,200,40
"""
A_GAME_A_LEVEL = """Level,Game,Small blind,Big blind,Ante,Bring-in,Completion,Limits,Minutes
1,Hold'em,25,50,,,,50/100,15
2,Omaha 8,50,100,,,,100/200,15
3,Razz,,,25,50,150,150/300,15
4,Stud,,,50,75,200,200/400,15
5,Stud 8,,,75,100,300,300/600,15
"""
ONE_ROW = "Level,Blinds,Ante,Bring-in,Limits,Minutes\n1,100/200,50,75,200/400,40\n"
LIMITS = {"bring_in": 75, "small_bet": 200, "big_bet": 400}
NO_LIMIT = {"no_limit_small_blind": 50, "no_limit_big_blind": 100, "no_limit_ante": 100}


def levels(content, **options):
    return read("blinds", content, **options).checked().rows


def test_the_rows_of_a_level_are_joined_and_the_mix_is_known_by_its_games():
    first, pause, second = levels(A_ROW_A_GAME)
    assert first == BlindLevel(100, 200, 50, 40, game="H.O.R.S.E.", betting="limit", **LIMITS)
    assert (pause.is_break, pause.minutes) == (True, 15)
    assert second.amounts[:6] == [200, 300, 75, 100, 300, 600]
    assert read("blinds", A_ROW_A_GAME).left_out == []
    assert levels(workbook(line.split(",") for line in A_ROW_A_GAME.splitlines()))[0] == first


@pytest.mark.parametrize("content", [A_ROW_A_KIND, UNDER_GROUPS])
def test_eight_game_keeps_its_three_kinds_of_stakes_apart(content):
    assert levels(content)[0] == BlindLevel(100, 200, 50, 40, game="8-Game", **LIMITS, **NO_LIMIT)


def test_stud_needs_no_column_of_blinds():
    sheet = (
        "Level,Ante,Low Card/Bring In,Completion/Small Limit,Big Limit,Minutes\n1,50,75,200,400,20"
    )
    assert levels(sheet) == [BlindLevel(0, 0, 50, 20, betting="limit", **LIMITS)]
    assert levels("Ante,Bring-in,Completion,Minutes\n50,75,200,20") == levels(sheet)


def test_a_column_headed_limit_can_hold_the_betting():
    (level,) = levels("Game,Limit,Small,Big,Minutes\nOmaha,Pot Limit,25,50,20")
    assert (level.game, level.betting) == ("Omaha", "pot_limit")


def test_what_a_sheet_leaves_open_or_gets_wrong_is_named():
    timed = A_ROW_A_GAME.replace("200-400,\n", "200-400,40\n")
    assert asked("blinds", timed) == ["game lengths"]
    assert len(levels(timed, answers={"game lengths": "level"})) == 3
    assert len(levels(timed, answers={"game lengths": "game"})) == 7
    assert asked("blinds", A_GAME_A_LEVEL.replace(",150,150", ",125,150")) == ["row 4"]
    assert "Razz has no blinds" in problem("blinds", A_GAME_A_LEVEL.replace("zz,,", "zz,75,150"))
    differs = A_ROW_A_GAME.replace("Stud,50", "Stud,25")
    assert problem("blinds", differs).startswith("Row 5: its ante is not that of")
    assert "not a pair of amounts" in problem("blinds", ONE_ROW.replace("200/400", "400"))
    with pytest.raises(RuleError, match="Row 2 does not line up"):
        read("blinds", "Level Ante Bring-in Blinds Limits\n1 100-200 200-400\n2 50 75 300-600")


@pytest.mark.parametrize(
    ("was", "content", "game", "own_games"),
    [
        ("No-Limit Hold'em", A_ROW_A_GAME, "H.O.R.S.E.", {""}),
        ("No-Limit Hold'em", ONE_ROW, "Mixed games", {""}),
        ("H.O.S.E.", ONE_ROW, "H.O.S.E.", {""}),
        ("No-Limit Hold'em", "Game,Blinds\nNLH,25/50", "No-Limit Hold'em", {""}),
        ("", A_GAME_A_LEVEL, "H.O.R.S.E.", {"Hold'em", "Omaha 8", "Razz", "Stud", "Stud 8"}),
    ],
)
def test_an_import_gives_the_event_its_game_and_undo_takes_it_back(
    db, was, content, game, own_games
):
    event = make_event(game=was)
    before = (levels_of(event), event.seats_per_table)
    run_import(None, read("blinds", content), event)
    assert (event.game, {level.game for level in levels_of(event)}) == (game, own_games)
    undo_last(event)
    assert (event.game, levels_of(event), event.seats_per_table) == (was, *before)


@pytest.mark.parametrize(("preset", "write"), [("8-game", write_csv), ("horse", write_xlsx)])
def test_an_export_is_imported_whole(db, preset, write):
    source, other = make_event(preset=preset), make_event()
    run_import(None, read("blinds", write(event_table(None, source, "levels"))), other)
    assert (other.game, levels_of(other)) == (source.game, levels_of(source))
    assert other.seats_per_table == source.seats_per_table


STUD = "Level,Ante,Force,Limits\n1,25,50,100/200"
LETTERS = "Level,Game,Blinds,Ante,Bring-in,Limits\n1,H/O,50/100,,,100/200\n1,R/S/E,,25,50,100/200"
TWICE = (
    "HORSE\nLevel,Hold'em & Omaha Blinds,Limits,Ante,Bring-in,Limits\n"
    "1,50-100,100-200,25,50,100-200\n2,100-200,200-400,50,50,200-400"
)


@pytest.mark.parametrize(
    ("content", "game", "seats", "big_blind", "bring_in"),
    [
        (f"Tuesday Razz\n{STUD}", "Razz", 8, 0, 50),
        (f"$200 Stud 8 or Better\n{STUD}", "Seven-Card Stud Hi-Lo", 8, 0, 50),
        (f"The Hold'em Club\n{STUD}", "Stud", 8, 0, 50),
        ("Omaha Hi/Lo\nLevel,Blinds,Limits\n1,50/100,100/200", "Limit Omaha Hi-Lo", 8, 100, 0),
        ("Level,Limits,Minutes\n1,100/200,20", "Limit Hold'em", 9, 100, 0),
        ("Level,Blinds,Stakes\n1,50/100,100/200", "Limit Hold'em", 9, 100, 0),
        ("Level,SB,BB,Stakes\n1,50,100,50/100", "No-Limit Hold'em", 9, 100, 0),
        ("Game,SB,BB,Ante,Bring-in,Stakes\nRazz,-,-,25,50,100/200", "Razz", 8, 0, 50),
        (LETTERS, "H.O.R.S.E.", 8, 100, 50),
        (TWICE, "H.O.R.S.E.", 8, 100, 50),
        (ONE_ROW, "Mixed games", 8, 200, 75),
    ],
)
def test_a_sheet_gives_the_game_that_it_is_for(db, content, game, seats, big_blind, bring_in):
    event = make_event()
    run_import(None, read("blinds", content), event)
    first = levels_of(event)[0]
    assert (event.game, event.seats_per_table) == (game, seats)
    assert (first.big_blind, first.bring_in) == (big_blind, bring_in)


def test_the_command_prints_a_mix_that_has_a_break(tmp_path):
    sheet, printed = tmp_path / "horse.csv", StringIO()
    sheet.write_text(A_ROW_A_GAME)
    call_command("import_file", "blinds", str(sheet), "--preview", stdout=printed)
    header, first, pause, *_ = printed.getvalue().splitlines()
    assert ("bring_in" in header, "H.O.R.S.E." in first) == (True, True)
    assert pause.split() == ["yes", "0", "0", "0", "15"]
