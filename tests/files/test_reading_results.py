"""Past results in the layouts that leagues keep."""

# ruff: noqa: E501

from datetime import date

import pytest

from tests.files.reading_helpers import asked, read
from tournaments.files.writing import Table, write_xlsx

SEASON = [("2026-01-13", ["Orla", "Teo", "Mina"]), ("2026-01-20", ["Teo", "Orla"])]


def nights(content, **options):
    found = read("history", content, **options).checked().rows
    return [(one.starts_at[:10], [result.person.name for result in one.results]) for one in found]


LAYOUTS = [
    "Date,Host,1st,2nd,3rd\n46035,Cy,Orla,Teo,Mina\n46042,Cy,Teo,Orla,",
    "Date,Winner,Prize,Runner-up,Prize,Third\n13 Jan 2026,Orla,$90,Teo,$50,Mina\n20 Jan 2026,Teo,$60,Orla,,-",
    "Week,Date,Orla,Teo,Mina,Total players\n1,1/13/2026,1,2,3,3\n2,1/20/2026,2,1,,2\n,Average,1.5,1.5,3,",
    "Player,46035,46042\nOrla,1,2\nTeo,2,1\nMina,3,DNP\nPlayers,3,2",
    "League 2026,,\n,Week 1,Week 2\nName,13-Jan,20-Jan\nOrla,1,2\nTeo,2,1\nMina,3,",
    ",13 Jan 2026,,20 Jan 2026,\nPlayer,Place,Points,Place,Points\nOrla,1,9,2,7\nTeo,2,7,1,9\nMina,3,5,,",
    "Place,13/01/2026,20/01/2026\n1st,Orla,Teo\n2nd,Teo,Orla\n3rd,Mina,",
    "13 Jan 2026,,,20 Jan 2026,\nPlace,Player,,Place,Player\n1,Orla,,1,Teo\n2,Teo,,2,Orla\n3,Mina,,,",
    "Game 1 - 13 January 2026\nPos,Name,Won\n1,Orla,60\n2,Teo,20\n3,Mina,\n,Total,80\n\nGame 2 - 20 January 2026\nPos,Name,Won\n1,Teo,50\n2,Orla,30",
    "13 Jan 2026\n1. Orla\n2. Teo\n3. Mina\n\n20 Jan 2026\n1. Teo\n2. Orla",
    "Results 13 January 2026\n1st Orla $90\n2nd Teo\n3rd Mina\n\nResults 20 January 2026\n1st Teo $60\n2nd Orla\n\nNext game 29 January",
    "Datum;Sieger;2. Platz;3. Platz\n13.01.2026;Orla;Teo;Mina\n20.01.2026;Teo;Orla;",
    "2026-01-13,Orla,1\n2026-01-13,Teo,2\n2026-01-13,Mina,3\n2026-01-20,Teo,1\n2026-01-20,Orla,2",
    write_xlsx(
        Table("13 Jan 2026", ["Place", "Name"], [[1, "Orla"], [2, "Teo"], [3, "Mina"]]),
        Table("Standings", ["Place", "Name"], [[1, "Teo"], [2, "Orla"], [3, "Mina"]]),
        Table("20 Jan 2026", ["Place", "Name"], [[1, "Teo"], [2, "Orla"]]),
    ),
]  # fmt: skip


@pytest.mark.parametrize("content", LAYOUTS, ids=range(len(LAYOUTS)))
def test_a_layout_that_leagues_keep_needs_no_question(content):
    assert nights(content) == SEASON
    shown = [column.field for column in read("history", content).columns]
    assert nights(content, columns=shown) == SEASON


@pytest.mark.parametrize(
    ("text", "answers"),
    [
        ("Player,2026-01-13,2026-01-20\nOrla,10,7\nTeo,7,10\nMina,5,", {"cells": "points"}),
        ("Player,2026-01-13,2026-01-20\nOrla,1,2\nTeo,2,1\nMina,3,host", {"place host": "out"}),
        ("Player,2026-01-13,2026-01-20\nOrla,1,2\nTeo,2,1\nMina,3,\nFood,9,9", {"name food": "out"}),
        ("Player,46035,46042,Wins\nOrla,3,1,1\nTeo,2,2,1\nMina,1,,0", {"cells": "points"}),
        ("Date,1st,2nd,3rd,Won\n46035,Orla,Teo,Mina,$90\n46042,Teo,Orla,,$60", {"prize": "winner"}),
        ("Date,Vinnare,2nd,3rd\n46035,Orla,Teo,Mina\n46042,Teo,Orla,", {"column B": "finisher"}),
        ("Player,Jan 13,Jan 20\nOrla,1,2\nTeo,2,1\nMina,3,", {"year": "2026"}),
        ("Player,Wk 1,Wk 2\nOrla,1,2\nTeo,2,1\nMina,3,", {"date Wk 1": "2026-01-13", "date Wk 2": "2026-01-20"}),
        ("Date,1st,2nd,3rd\n46035,Orla,Teo,Mina\n46042,Teo / Orla,,", {"name teo orla": "tie"}),
        ("Date,Name,Out\n46035,Mina,1\n,Teo,2\n,Orla,3\n46042,Orla,1\n,Teo,2", {"column C": "points"}),
        ("Date,Name,Pos\n46035,Orla,1\n,Teo,2\n,Mina,3\n46042,Teo,1\n,Orla,2\n,Teo,3", {"row 7": "same"}),
        ("Date,Name,Pos,Field\n46035,Orla,1,2\n,Teo,2,\n,Mina,3,\n46042,Teo,1,8\n,Orla,2,", {"row 2": "rows"}),
    ],
)  # fmt: skip
def test_what_a_sheet_leaves_open_is_asked(text, answers):
    assert asked("history", text) == list(answers)
    assert nights(text, answers=answers) == SEASON


def test_a_column_of_money_is_read_as_the_director_says():
    text = "Date,Place,Player,Rebuy,Took home\n2026-01-13,1,Orla,15,70\n2026-01-13,2,Teo,0,0"
    assert sorted(asked("history", text)) == ["column D", "column E"]
    (night,) = read("history", text, answers={"column D": "rebuy_cost", "column E": "prize"}).rows
    winner = night.results[0]
    assert (winner.rebuys, winner.rebuy_cost, winner.prize) == (1, 15_00, 70_00)


def test_prizes_are_checked_against_their_total():
    text = "Date,Place,Player,Prize\n2026-01-13,1,Orla,70\n,2,Teo,20\n,,Total,100"
    assert asked("history", text) == ["row 4"]
    assert asked("history", "Date,Place,Player,Prize\n46035,1,Orla,\n,2,Teo,20") == ["row 2"]


def test_a_regular_weekday_settles_day_and_month_and_otherwise_it_is_asked():
    text = "Date,Winner\n03/02/2026,Orla\n{}/02/2026,Teo"
    assert [day for day, _ in nights(text.format(10))] == ["2026-02-03", "2026-02-10"]
    assert asked("history", text.format(11)) == ["date order"]


def test_a_season_with_no_years_runs_into_the_next():
    found = nights("Date,Winner\nDec 16,Orla\nJan 6,Teo", answers={"year": "2025"})
    assert [date.fromisoformat(day) for day, _ in found] == [date(2025, 12, 16), date(2026, 1, 6)]


def test_two_games_of_one_date_are_two_nights():
    text = "Date,Place,Player\n2026-01-13,1,Orla\n,2,Teo\n,1,Teo\n,2,Orla"
    assert [players for _, players in nights(text)] == [["Orla", "Teo"], ["Teo", "Orla"]]


def test_pasted_results_give_their_prizes_and_the_size_of_the_field():
    text = "Results - Thursday 13 March 2025 (12 runners)\n1st Orla £60\n2nd Teo £36\n\nThanks all!"
    (night,) = read("history", text).checked().rows
    assert (night.players, [result.prize for result in night.results]) == (12, [60_00, 36_00])


def test_labels_above_one_night_give_its_date_its_field_and_its_buy_in():
    text = "Date:,13/01/2026\nBuy-in:,$20\nPlayers:,14\n\nPos,Player\n1,Orla\n2,Teo"
    (night,) = read("history", text).checked().rows
    assert (night.starts_at[:10], night.players) == ("2026-01-13", 14)
    assert [result.buyin_cost for result in night.results] == [20_00, 20_00]


def test_a_name_may_end_in_a_number():
    assert nights("Date,Player,Place\n46035,Sample Player 1,1")[0][1] == ["Sample Player 1"]
