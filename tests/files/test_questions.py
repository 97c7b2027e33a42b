"""The three rules: every cell is accounted for, nothing is assumed, and the file checks itself."""

# ruff: noqa: E501

import json
from pathlib import Path

import pytest

from tests.files.reading_helpers import asked, names, read, rows
from tournaments.files.reading import row_as_json
from tournaments.web.imports.presenters.reports import night_as_json

HARD = Path(__file__).parent / "hard"
CASES = {case["file"]: case for case in json.loads((HARD / "expected.json").read_text("utf-8"))}
STOPS = {
    "history_rebuy_column_is_money.csv": "(Rebuy): this looks like money, not a count",
    "history_points_last_gets_one.csv": "(Total points), so they are points, not places",
    "history_one_night_no_date.csv": "when was this night played?",
    "players_across_the_header.csv": "is a date, not a name",
}
ANSWERS = {
    "players_unknown_status.csv": {
        "status angemeldet": "in",
        "status abgemeldet": "out",
        "status warteliste": "out",
    },
    "players_namesakes_with_numbers.csv": {"name teo brask": "different"},
}


def read_hard(name, **options):
    german = {"locale": "de_DE", "currency": "EUR"} if "options" in CASES[name] else {}
    return read(name.partition("_")[0], (HARD / name).read_bytes(), **german, **options)


def assert_has(found, expected):
    """Only the keys that are expected are compared."""
    if isinstance(expected, dict):
        for key, value in expected.items():
            assert_has(found[key], value)
    elif isinstance(expected, list):
        for one, other in zip(found, expected, strict=True):
            assert_has(one, other)
    else:
        assert found == expected


@pytest.mark.parametrize("name", sorted(CASES.keys() - STOPS.keys()))
def test_a_hard_file_is_read_right_or_asked_about(name):
    assert {one.key for one in read_hard(name).open_questions} == set(ANSWERS.get(name, ()))
    found = read_hard(name, answers=ANSWERS.get(name)).checked().rows
    if name.startswith("history"):
        nights = [night_as_json(one, "USD") | {"date": one.starts_at[:10]} for one in found]
        assert_has(nights, CASES[name]["nights"])
    else:
        assert_has([row_as_json(row, "USD") for row in found], CASES[name]["rows"])


@pytest.mark.parametrize("name", STOPS)
def test_a_hard_file_that_does_not_say_enough_stops_with_the_cause(name):
    reading = read_hard(name)
    assert reading.rows == []
    assert STOPS[name] in reading.problems[0]


def test_players_across_the_header_are_read_by_swapping_and_marking_the_block():
    block = (range(3, 9), range(1, 2))
    reading = read_hard("players_across_the_header.csv", swap=True, block=block).checked()
    assert [row.name for row in reading.rows] == ["Orla Venn", "Teo Brask", "Mina Holt"]


def test_each_cell_has_a_meaning_or_is_shown_as_left_out():
    text = "Friday list,,\nName,Email,Shirt\nOrla,nope,M\nTeo,t@example.org,L\nTotal,,2"
    reading = read("players", text)
    assert [[cell.meaning for cell in row.cells] for row in reading.grid] == [
        ["out", "", ""],
        ["header", "header", "header"],
        ["name", "out", "out"],
        ["name", "email", "out"],
        ["out", "", "out"],
    ]
    assert reading.left_out == [
        "Row 1: “Friday list”",
        "Row 5: “Total 2”",
        "Column C (Shirt), such as “M”",
        "Cell B3",
    ]


def test_the_grid_of_a_long_sheet_has_its_ends_and_the_rows_that_were_left_out():
    lines = [f"Sample {n},{'refunded' if n == 300 else 'paid'}" for n in range(2, 601)]
    grid = read("players", "\n".join(["Name,Status", *lines])).grid
    assert [(row.number, row.skipped) for row in grid[39:42]] == [(40, 0), (300, 259), (596, 295)]


@pytest.mark.parametrize(
    "listed",
    [["Sam 1", "Kit 2"], ["Sam 1", "Sam 2", "Kit"], ["Al", "Erased player 120", "50 Cent"]],
)
def test_in_a_column_of_names_the_cell_is_the_name(listed):
    assert names("\n".join(["Player", *listed])) == listed


@pytest.mark.parametrize(
    ("text", "answers", "playing"),
    [
        ("Name,Paid?\nAl,Y\nBo,N", {"paid n": "out"}, ["Al"]),
        ("Name,Status\nAl,Paid\nBo,", {"status empty": "in"}, ["Al", "Bo"]),
        ("Name,Notes\nAl,late\nBo,pulled out", {"notes pulled out": "out"}, ["Al"]),
        ("Name,Are you coming?\nAl,Yes please\nBo,Away", {"are you coming away": "out"}, ["Al"]),
        ("Name,Qty\nAl,1\nBo,0", {"tickets 0": "out"}, ["Al"]),
        ("Name,Phone\nAl,5550101\nAl,5550101", {"name al": "same"}, ["Al"]),
        ("Name,Card\nAl,17\nAl,52", {"name al": "different"}, ["Al", "Al"]),
        ("Al Roe\nBo Lee\n\nCan't make it\nCy Dee", {"row 4": "end"}, ["Al Roe", "Bo Lee"]),
        ("Poker Pete\nBo Lee", {"row 1": "player"}, ["Poker Pete", "Bo Lee"]),
        ("Al\nBo\nTotal: 5", {"row 3": "rows"}, ["Al", "Bo"]),
        ("Al\nBo\n3 players", {"row 3": "rows"}, ["Al", "Bo"]),
    ],
)
def test_who_is_charged_is_never_assumed(text, answers, playing):
    assert asked("players", text) == list(answers)
    assert names(text, answers=answers) == playing


@pytest.mark.parametrize(
    ("text", "answers", "lengths"),
    [
        ("Blinds,Mins\n1/2,20\nPizza,\n2/4,20", {"break pizza": "out"}, [20, 20]),
        ("Blinds,Mins\n1/2,20\nSupper 30 mins\n2/4,20", {"break supper 30 mins": "break"}, [20, 30, 20]),
        ("Blinds,Mins\n1/2,20\nBreak,\n2/4,20", {"break 3": "5"}, [20, 5, 20]),
        ("Blinds,Mins\n1/2,20\n2/4,\n3/6,\n4/8,15\n5/10,", {"level 3": "12"}, [20, 12, 12, 15, 15]),
        ("SB,BB,Mins\n1,2,20\n0,0,10\n2,4,20", {"row 3": "break"}, [20, 10, 20]),
        ("Blinds go up every half hour\n1/2\n2/4", {"minutes": "30"}, [30, 30]),
        ("Blinds,Tid\n1/2,20\n2/4,20", {"column B": "minutes"}, [20, 20]),
        ("Blinds,Time\n1/2,0:20\n2/4,0:40\n3/6,1:00", {"column B": "ends"}, [20, 20, 20]),
        ("Blinds,Mins,Start\n1/2,20,19:00\n2/4,20,19:30", {"lengths": "times"}, [30, 20]),
        ("From,To,Blinds\n19:30,19:50,1/2\n20:05,20:25,2/4", {"row 2": "break"}, [20, 15, 20]),
        ("Blinds,Mins\n1/2,20\n2/4,20\nTotal,60", {"row 4": "rows"}, [20, 20]),
        ("Level,Blinds,Mins\n1,1/2,20\n3,2/4,20", {"row 3": "rows"}, [20, 20]),
        ("Blinds,Mins\n5/10,20\n10/20,20\n5/10,10", {"row 4": "end"}, [20, 20]),
    ],
)  # fmt: skip
def test_how_long_a_level_lasts_is_never_assumed(text, answers, lengths):
    assert asked("blinds", text) == list(answers)
    assert [level[-1] for level in rows("blinds", text, answers=answers)] == lengths


@pytest.mark.parametrize(
    ("text", "lengths"),
    [
        ("Elapsed,SB,BB\n0,25,50\n15,50,100\n35,100,200", [15, 20, 20]),
        ("Blinds,Starts at (mins)\n1/2,0\nBreak,20\n2/4,30\nEnd,60", [20, 10, 30]),
        ("Levels are 15 minutes. 10 minute break after level 1.\n1/2\n2/4", [15, 10, 15]),
        ("Blinds,Mins,Notes\n1/2,20,5 min break after this\n2/4,20,", [20, 5, 20]),
        ("Levels 1-2 are 20 minutes, then 15 minutes\n5/10\n10/20\n20/40", [20, 20, 15]),
        ("SB,BB,Time\n25,50,0.013888889", [20]),
        ("7.30 25/50\n7.50 50/100\n8.20 finish", [20, 30]),
    ],
)
def test_lengths_that_the_file_makes_plain_need_no_question(text, lengths):
    assert [level[-1] for level in rows("blinds", text)] == lengths


@pytest.mark.parametrize(
    ("text", "answers", "prizes"),
    [
        ("Place,Prize\n1,60\n2,40", {"column B": "percent"}, ["60", "40"]),
        ("Place,Prize\n1,1.500\n2,1.000", {"decimal mark": "comma"}, ["1500.00", "1000.00"]),
        ("Place,Prize,%\n1,500,70\n2,400,30", {"prizes": "percent"}, ["70", "30"]),
        ("Place,Prize\n1,90\nBubble,20", {"place bubble": "next"}, ["90.00", "20.00"]),
        ("1,100,200\n2,50,120", {"column B": "out", "column C": "amount"}, ["200.00", "120.00"]),
        ("Place,Fri,Sat\n1,100,200", {"column B": "out", "column C": "amount"}, ["200.00"]),
        ("Place,Prize\n1,700\n2,200\n,1000", {"row 4": "rows"}, ["700.00", "200.00"]),
    ],
)
def test_what_is_paid_is_never_assumed(text, answers, prizes):
    assert asked("payouts", text) == list(answers)
    assert [prize[-1] for prize in rows("payouts", text, answers=answers)] == prizes


@pytest.mark.parametrize(
    "text",
    [
        "2-5 players: winner takes all\n6+ players: 70/30",
        "Entries,Payout\n2-5,100\n6+,70-30",
        "Players,1st,2nd,3rd\n2-5 players,100%,-,-\n6+ players,70%,30%,–",
    ],
)
def test_a_grid_may_have_its_percentages_in_one_cell_or_dashes_for_unpaid_places(text):
    found = [(row[0], row[2], row[-1]) for row in rows("payouts", text)]
    assert found == [(2, 1, "100"), (6, 1, "70"), (6, 2, "30")]


def test_a_dash_in_a_list_of_prizes_is_an_unpaid_place():
    assert rows("payouts", "Place,Prize\n1,$90\n2,-\n3,$ -") == [(1, 1, "90.00")]


def test_an_answer_that_is_not_one_of_the_choices_leaves_the_question_open():
    assert asked("players", "Name,Status\nAl,hm", answers={"status hm": "yes"}) == ["status hm"]
    text = "Blinds,Mins\n1/2,20\nBreak,\n2/4,20"
    assert "“0” is not an answer" in read("blinds", text, answers={"break 3": "0"}).problems[0]


def test_dates_say_who_is_coming_only_where_some_players_lack_one():
    assert names("Name,Registered\nOrla,2026-03-04\nTeo,2026-05-06") == ["Orla", "Teo"]
    assert names("Name,Joined\nOrla,2021-03-04\nTeo,") == ["Orla", "Teo"]
    assert "paid on empty" in asked("players", "Name,Paid on\nOrla,2026-03-04\nTeo,")


def test_a_last_row_of_field_sizes_casts_no_doubt_on_the_player_above_it():
    text = "Name,2026-10-15,2026-10-22\nOrla,1,2\nTeo,2,1\nMina,3,\nParticipantes,3,2"
    assert asked("history", text) == ["name participantes"]
    assert read("history", text).warnings == []
    found = read("history", text, answers={"name participantes": "out"}).checked().rows
    assert [len(night.results) for night in found] == [3, 2]


def test_an_answered_date_is_not_called_missing():
    reading = read("history", "Place,Name\n1,Orla\n2,Teo", answers={"date": "2026-01-13"}).checked()
    assert [one.text for one in reading.questions] == ["Row 2: when was this night played?"]
