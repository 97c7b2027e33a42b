"""Sheets and pasted text as directors make them, rather than as a program would."""

# ruff: noqa: E501

from datetime import time

import pytest

from tests.files.reading_helpers import asked, names, problem, read, rows, workbook

TRIO = ["Orla Venn", "Teo Brask", "Mina Holt"]
STANDINGS = "Player,Games,Points\nOrla Venn,2,14\nTeo Brask,1,6\nMina Holt,1,2\n"
NAME_LISTS = [
    "Orla Venn – 97\nTeo Brask – 85\nMina Holt – 12",
    "1st - Orla Venn - $1,500\n2nd - Teo Brask - $1,000\n3rd - Mina Holt - $500",
    "Seat 1: Orla Venn (1,500)\nSeat 2: Teo Brask (12,000)\nSeat 3: Mina Holt (900)",
    "Orla Venn - Eastfield\nTeo Brask - Northby\nMina Holt - Eastfield",
    "Orla Venn 1,250,000\nTeo Brask 980,000\nMina Holt 45,500",
    "Orla Venn, 97\nTeo Brask, 85\nMina Holt, 12",
    "Orla Venn 555-010-1234\nTeo Brask 555-010-2345\nMina Holt 555-010-3456",
    "Orla Venn-97\nTeo Brask:85\nMina Holt [12]",
    "🥇 Orla Venn 97\n🥈 Teo Brask 85\n🥉 Mina Holt 12",
    "T1. Orla Venn 97\nT1. Teo Brask 97\n3. - Mina Holt 12",
    "Orla Venn, Yes\nTeo Brask, Yes\nMina Holt, Yes\nCy Marrow, No",
    "Friday players\n# Player Points\n1. Orla Venn 83\n2. Teo Brask 76\n3. Mina Holt 69",
    "Friday players\nPlayer Points\nOrla Venn 83\nTeo Brask 76\nMina Holt 69",
    "Buy-in: $20\nStart: 7pm\n\nOrla Venn\nTeo Brask\nMina Holt",
    "Standings,Punkte\nOrla Venn,3\nTeo Brask,2\nMina Holt,1",
    "Player,Points\nOrla Venn,3\n\nTeo Brask,new\nMina Holt,1",
    STANDINGS + "\nPrize pool,400\nHouse fee,40",
    STANDINGS + "Number of players,3\nPot,60\n(empty)",
    "Chip counts:\nOrla Venn 97k\nTeo Brask 85k\nMina Holt 12k",
    "Lantern League 2026\n\nRank Name Games Points\n1 Orla Venn 4 41\n2 Teo Brask 3 30\n3 Mina Holt 1 2",
    "Table 1\nOrla Venn\nTeo Brask\n\nTable 2\nMina Holt",
    "Orla Venn\nTeo Brask\nMina Holt\n\nWaiting list\nCy Marrow",
    "1\tOrla Venn\t97,250\n2\tTeo Brask\t8,500\n3\tMina Holt\t400",
    "No.,Name,Signed,,No.,Name,Signed\n1,Orla Venn,,,3,Mina Holt\n2,Teo Brask",
    "Table 1,,,Table 2\nSeat,Player,,Seat,Player\n1,Orla Venn,,1,Mina Holt\n2,Teo Brask\n\nTotal players,3",
    "Table 1,Table 2\nOrla Venn,Mina Holt\nTeo Brask,",
    STANDINGS + "\nGesamt: 3 Mitglieder",
    "Orla Venn,97\nTeo Brask,85\nMina Holt,12",
    STANDINGS + "\nPlace,Prize\n1,500\n2,300",
    STANDINGS + "\nWeek 1 results\nName,Nickname,Won\nCy Marrow,Ace,50",
    STANDINGS + "Total,4,22\nWinnings,120\nAverage,3",
    STANDINGS + "Name,Place,Prize\nCy Marrow,1,50",
    "Player,Points\nOrla Venn,3\n\nTeo Brask,2\n\nMina Holt,-",
    "Player,Points,,Player,Wins\nOrla Venn,3,,Teo Brask,2\nTeo Brask,2\nMina Holt,1",
    ",,,Player:,Orla Venn\n,,,Winnings,120\nPlayer,Points\nOrla Venn,3\nTeo Brask,2\nMina Holt,1",
    "Buy-in,20,,Player,Points\nRake,2,,Orla Venn,3\n,,,Teo Brask,2\n,,,Mina Holt,1\nPot,54",
    "Date,Player,Place\n3 Feb,Orla Venn,1\n3 Feb,Teo Brask,2\n\n10 Feb,orla venn,2\n10 Feb,Mina Holt,1",
]  # fmt: skip


@pytest.mark.parametrize("text", NAME_LISTS)
def test_only_the_names_are_taken_from_a_list_and_the_rest_is_reported(text):
    assert names(text) == TRIO
    assert read("players", text).warnings


@pytest.mark.parametrize(
    "text",
    [
        "97,250 Orla Venn\n8,500 Teo Brask\n$20 Mina Holt",
        "Winner: Orla Venn\nRunner-up: Teo Brask\nThird: Mina Holt",
        "Name: Orla Venn\nName: Teo Brask\nName: Mina Holt",
        "Name Email\nOrla Venn o.9@example.org\nTeo Brask t-1@example.org\nMina Holt m@example.org",
    ],
)
def test_what_stands_before_the_names_is_not_part_of_them(text):
    assert names(text) == TRIO


@pytest.mark.parametrize(
    "text",
    [
        "Orla Venn: 12 pts\nTeo Brask: 9 pts\nMina Holt",
        "1. Orla Venn $500\n2. Teo Brask $300\n3. Mina Holt",
        "Orla Venn (paid)\nTeo Brask - owes 20\nMina Holt\nCy Marrow - cancelled",
        "1) Orla Venn ✅\n2) Teo Brask\n3) Mina Holt\n4)\n5)",
    ],
)
def test_what_only_some_lines_have_beside_the_name_is_asked_about(text):
    assert asked("players", text)[0] == "beside names"
    answers = {
        "beside names": "off",
        "status empty": "in",
        "status owes 20": "in",
        "status cancelled": "out",
    }
    assert names(text, answers=answers) == TRIO
    kept = read(
        "players",
        text,
        answers={"beside names": "keep", **{f"row {n}": "player" for n in range(5)}},
    )
    assert kept.rows[0].name != "Orla Venn"


def test_a_column_of_ticks_is_not_the_surnames():
    text = "Orla\tYes\nTeo\tNo\nMina\tYes"
    assert asked("players", text) == ["status no"]
    assert names(text, answers={"status no": "in"}) == ["Orla", "Teo", "Mina"]


@pytest.mark.parametrize("name", ["Cy Marrow x2", "3 more to come", "Cy Marrow paid"])
def test_a_name_that_still_holds_a_figure_or_a_label_is_asked_about(name):
    assert asked("players", "\n".join([*TRIO, name]))[0] in ("row 4", "beside names")


@pytest.mark.parametrize(
    "listed",
    [["Guest 1", "Guest 2", "Guest 3"], ["Dave (tall)", "Dave (short)"], ["BM Roe", "Al Fay-Roe"]],
)
def test_what_tells_names_apart_is_kept(listed):
    assert names("\n".join(listed)) == listed


def test_a_line_is_kept_whole_when_the_separator_is_none():
    text, answers = "Orla Venn – 97\nTeo Brask – 85", {"row 1": "player", "row 2": "out"}
    assert names(text, separator="none", answers=answers) == ["Orla Venn – 97"]


def test_repeated_names_are_one_player_unless_the_director_keeps_them():
    log = "When,Player,Email\n19:00,Orla Venn,\n20:10,Orla Venn,\n20:15,Orla Venn,o@example.org"
    assert [player.row for player in read("players", log).rows] == [2, 4]
    assert "Row 3: “Orla Venn” repeats row 2" in read("players", log).warnings[0]
    kept = read("players", log, keep_repeats=True)
    assert (len(kept.rows), kept.repeats) == (3, 1)


def test_the_last_row_can_be_chosen_either_way():
    text = STANDINGS + "\nCy Marrow,Away,Away"
    assert asked("players", text) == ["row 6"]
    assert names(text, answers={"row 6": "end"}) == TRIO
    assert names(text, last_row=6) == [*TRIO, "Cy Marrow"]
    assert names(text, last_row=3) == TRIO[:2]


LEVELS = [(False, 50, 100, 0, 20), (True, 0, 0, 0, 10), (False, 500, 1000, 1000, 20)]
STRUCTURES = [
    "Time,Blinds,Ante\n7:00 PM,50/100,\n7:20 PM,Break,\n7:30 PM,500/1000,1000",
    "Start,SB,BB,Ante\n23:40,50,100,\n0:00,Break,,\n0:10,500,1000,1000",
    "Start,SB,BB,Ante\n19:00,50,100,\n,10 min break,,\n19:30,500,1000,1000",
    "Clock,SB,BB,Ante\n12:40 - 1:00,50,100,\n1:00 - 1:10,Break,,\n1:10 - 1:30,500,1000,1000",
    "Time,SB,BB,Ante\n0:00,50,100,\n0:20,Break,,\n0:30,500,1000,1000",
    "Time,SB,BB,Ante,Lasts\n19:00,50,100,,20 min\n19:20,Break,,,10 min\n19:30,500,1000,1000,20 min",
    "SB,BB,Ante,Czas\n50,100,,20\nBreak,,,10\n500,1000,1000,20",
    "SB,BB,Ante,Minutes,Break?\n50,100,0,20,no\n50,100,0,10,yes\n500,1000,1000,20,no",
    "SB,BB,Ante,Minutes,isBreak\n50,100,0,20,0\n75,150,0,10,1\n500,1000,1000,20,0",
    "Level,SB,BB,Ante,Minutes\n1,50,100,,20\nAdd-ons,,,,10\n2,500,1000,1000,20",
    "SB,BB,Ante,Mins,,Chips,10000\n50,100,,20\nBreak,,,10,,Rebuy,50\n500,1000,1000,20\n,,,,,Dinner,8",
    "Blinds,Ante,Mins,,Blinds,Ante,Mins\n50/100,,20,,500/1000,1000,20\nBreak,,10",
    "Level Small Blind Big Blind Ante Minutes\n1 50 100 20\nBreak 10 min\n2 500 1,000 1,000 20",
    "LEVEL BLINDS BB ANTE DURATION\n1 50-100 - 20 min\n10 MINUTE BREAK\n2 500-1,000 1,000 20 min",
    "Level SB BB Ante Time\n1 50 100 0 20:00\nBreak - 10 minutes\n2 500 1,000 1,000 20:00\nPage 1 of 1",
    "Lantern Cup 2026\nLevel 1 - Blinds 50/100 - 20 min\nBreak (10 min)\nLevel 2 - Blinds 500/1,000 - Ante 1,000 - 20 min",
    "Level 1: 50 - 100 (20 minutes)\n10-minute break\nLevel 2: 500 - 1,000, 1,000 ante (20 minutes)",
    "7:00 pm 50/100\n7:20 pm Break\n7:30 pm 500/1,000 ante 1,000",
    "Time,SB,BB,Ante\n7pm,50,100,\n7:20pm,Break,,\n7:30pm,500,1000,1000",
    "Zeit;SB;BB;Ante\n19.00 Uhr;50;100;\n19.20 Uhr;Pause;;\n19.30 Uhr;500;1000;1000",
    "Level,1,,2\nSmall,50,Break,500\nBig,100,,1000\nAnte,,,1000\nMinutes,20,10,20",
    "Level,1,2\nSmall,50,500\nBig,100,1000\nAnte,,1000\nMinutes,20,20\n\n10 minute break after round 1",
    "SB,BB,Ante,Mins\n50,100,,20\nBreak,,,10\n500,1000,1000,20\nLate entry closes at the break",
    "Heure;SB;BB;Ante\n19h00;50;100;\n19h20;Pause;;\n19h30;500;1000;1000",
    "Start,End,SB,BB,Ante\n19:00,19:20,50,100,\n19:20,19:30,Break,,\n19:30,19:50,500,1000,1000",
    "SB,BB,Ante,Mins,Notes\n50,100,,20,\n50,100,,10,Break\n500,1000,1000,20,",
    "SB;BB;Ante;Dauer;Pause\n50;100;;20;FALSCH\n50;100;;10;WAHR\n500;1000;1000;20;nein",
    "Blinds Ante Minutes\n50-100 0 20:00\nBreak 10:00\n500-1,000 1,000 20:00",
    "Level 1 - 50/100 - 0 - 20\nBreak - 10\nLevel 2 - 500/1000 - 1000 - 20",
    "SB,BB,Ante,Mins\n50,100,,20\nBreak,,,10\n500,1000,1000,20\nA 10 minute break every hour",
    "Starting stack 20,000 chips\nLevels are 20 minutes\n1 50 100 0\nBreak 10 min\n2 500 1,000 1,000",
]  # fmt: skip


@pytest.mark.parametrize("text", STRUCTURES)
def test_a_structure_as_it_is_printed_reads_like_a_clean_one(text):
    assert rows("blinds", text) == LEVELS


def test_times_of_day_in_a_workbook_give_the_lengths():
    table = [["Time", "Blinds"], [time(19), "25/50"], [time(19, 20), "50/100"], [time(20), "1K/2K"]]
    assert [level[-1] for level in rows("blinds", workbook(table))] == [20, 40, 40]


@pytest.mark.parametrize(
    ("text", "lengths"),
    [
        ("Blinds Time\n25/50 7:00 PM\nBREAK 7:15 PM\n50/100 7:30 PM", [15, 15, 15]),
        ("Blinds,Czas\n1/2,20\n2/4,15\n3/6,12", [20, 15, 12]),
        ("Blinds,Lowest chip\n25/50,25\n50/100,25\n100/200,100\n200/400,100", [0, 0, 0, 0]),
        ("Blinds,Elapsed\n1/2,0:15\n2/4,0:30\n3/6,0:45", [15, 15, 15]),
        ("Blinds,Minutes\n1/2,240\n2/4,240", [240, 240]),
    ],
)
def test_lengths_come_only_from_cells_that_can_be_lengths(text, lengths):
    assert [level[-1] for level in rows("blinds", text)] == lengths


def test_a_second_length_above_the_table_holds_from_its_level():
    text = "Levels 1-2: 20 minutes\nLevels 3+: 15 minutes\nSB,BB\n1,2\n2,4\n3,6"
    assert [level[-1] for level in rows("blinds", text)] == [20, 20, 15]


def test_a_column_of_whole_hours_can_be_chosen_as_start_times():
    text = "Blinds,Time\n1/2,19:00\n2/4,20:00\n3/6,21:00\n4/8,22:00"
    assert {level[-1] for level in rows("blinds", text, columns=["blinds", "starts"])} == {60}


def test_a_flag_beside_blinds_of_its_own_is_a_break_after_the_level():
    levels = rows(
        "blinds", "Blinds,Minutes,Break\n25/50,20,yes\n50/100,20,", answers={"break 2": "5"}
    )
    assert [(level[0], level[-1]) for level in levels] == [(False, 20), (True, 5), (False, 20)]


GRID = [
    (2, 9, 1, 1, "70"),
    (2, 9, 2, 2, "30"),
    (10, 20, 1, 1, "50"),
    (10, 20, 2, 2, "30"),
    (10, 20, 3, 3, "20"),
]
PLACES = "\n1st\t70%\t50%\n2nd\t30%\t30%\n3rd\t\t20%"
GRIDS = [
    "2-9\t10-20" + PLACES,
    "Finish / Entrants\t2 - 9\t10 to 20" + PLACES,
    "Players\t2-9\t10-20" + PLACES,
    "Place\tNumber of players\n\t2-9\t10-20" + PLACES + "\nTotal\t100%\t100%",
    "Payouts 2026\n\nPlace\t2–9 players\t10–20 runners" + PLACES + "\nPlaces paid\t2\t3",
    "Platz\t2 bis 9 Spieler\tSpieler: 10-20" + PLACES,
    "Place\t2-9 (2 paid)\t10-20 (3 paid)" + PLACES,
    "Place Taken 2-9 players 10-20 players\n1st 70% 50%\n2nd 30% 30%\n3rd 20%",
    "House payouts\n2 - 9 10 - 20\n1 70 50\n2 30 30\n3 20\nTotal 100 100",
    "Field size,1st,2nd,3rd\n2-9 players,70,30\n10-20 players,50,30,20",
    "Min players,Max players,1st,2nd,3rd\n2,9,70,30,\n10,20,50,30,20",
    ",1,2,3\n2-9,0.7,0.3,\n10-20,0.5,0.3,0.2",
    "No. of players 1st 2nd 3rd\n2-9 70% 30%\n10-20 50% 30% 20%",
    workbook([[], [None, "Entries"], [None, None, "2-9", "10-20"], [None, 1, 0.7, 0.5], [None, 2, 0.3, 0.3], [None, 3, None, 0.2]]),
]  # fmt: skip


@pytest.mark.parametrize("content", GRIDS, ids=range(len(GRIDS)))
def test_a_grid_is_known_by_its_shape(content):
    assert rows("payouts", content) == GRID


def test_open_ended_field_sizes_follow_one_another():
    found = rows("payouts", "Place,Under 7,Up to 18,More than 18\n1,100,100,100")
    assert [row[:2] for row in found] == [(1, 6), (7, 18), (19, 100_000)]


PRIZES = [(1, 1, "3200.00"), (2, 2, "1700.00"), (3, 3, "900.00")]
PRIZE_LISTS = [
    "Lantern Cup 2026\n42 entries\nPrize pool: $5,800\n1st: $3,200\n2nd: $1,700\n3rd: $900",
    "$100 Friday Freezeout\n\n1st Place - $3,200\n2nd Place - $1,700\n3rd Place - $900\nGood luck!",
    "Prizes\n$3,200\n$1,700\n$900",
    "Lantern Cup prizes\n$3,200\n$1,700\n$900",
    "1. Orla Venn – $3,200\n2. Teo – $1,700\n3. Mina Holt – $900",
    "Place Player Prize\n1 Orla Venn $3,200\n2 Teo Brask $1,700\n3 Mina Holt $900",
    "1st $3,200, 2nd $1,700, 3rd $900",
    "First prize: $3,200\nSecond prize: $1,700\nThird prize: $900",
    "• 1st: $3,200 (55%)\n• 2nd: $1,700 (29%)\n• 3rd: $900 (16%)",
    "1er : 3 200 €\n2ème : 1 700 €\n3e : 900 €",
    "1º lugar: 3.200 euros\n2º lugar: 1.700 euros\n3º lugar: 900 euros",
    "1ste plaats € 3.200,00\n2de plaats € 1.700,00\n3de plaats € 900,00",
    "1:a 3200 kronor\n2:a 1700 kronor\n3:e 900 kronor",
    "1. miejsce;3200 złotych\n2. miejsce;1700 złotych\n3. miejsce;900 złotych",
    "1 место — 3200 руб.\n2 место — 1700 руб.\n3 место — 900 руб.",
    "Premier : 3 200 €\nDeuxième : 1 700 €\nTroisième : 900 €",
    "Lantern Cup 2026\n🥇 $3,200\n🥈 $1,700\n🥉 $900",
    "Platz 1: 3.200,- €\nPlatz 2: 1.700,- €\nPlatz 3: 900,- €",
    "1. Rang CHF 3'200.–\n2. Rang CHF 1'700.–\n3. Rang CHF 900.–",
    "$5,000 Guaranteed\n$3,200\n$1,700\n$900",
    "Prize\n3 200 €\n1 700 €\n900 €",
    "3200 USD\n1700 USD\n900 USD",
    "Friday 12 March 2026\nFinish - Prize money\n1st place - $3,200\n2nd place - $1,700\n3rd place - $900",
    "1位 3,200円\n2位 1,700円\n3位 900円",
    "Entries,42\nBuy-in,150\n1st,3200\n2nd,1700\n3rd,900",
    "Place,Prize,,Entries,42\n1,3200,,Buy-in,150\n2,1700\n3,900\n,,,Rake,500",
    "Place,Prize,Place,Prize\n1,3200,3,900\n2,1700",
    workbook([["1st: $3,200"], ["2nd: $1,700"], ["3rd: $900"]]),
]  # fmt: skip


@pytest.mark.parametrize("content", PRIZE_LISTS, ids=range(len(PRIZE_LISTS)))
def test_a_prize_list_as_it_is_announced_reads_like_a_clean_one(content):
    assert rows("payouts", content) == PRIZES


@pytest.mark.parametrize(
    ("kind", "content"),
    [
        *(("players", content) for content in NAME_LISTS),
        *(("blinds", content) for content in STRUCTURES),
        *(("payouts", content) for content in GRIDS + PRIZE_LISTS),
    ],
    ids=lambda value: value[:10],  # A workbook's next bytes are the time at which it was made.
)
def test_choosing_the_columns_that_the_preview_shows_changes_nothing(kind, content):
    shown = read(kind, content)
    assert (
        read(kind, content, columns=[column.field for column in shown.columns]).rows == shown.rows
    )


@pytest.mark.parametrize(
    ("kind", "text", "message"),
    [
        ("players", "Name,Town\nOrla Venn,Northby\n120,", "Row 3, column A (Name): “120” is a figure"),
        ("players", "Who,Name\nAl Roe,Best\nBo Roe,\nCy Roe,\nDi Roe,", "most rows have no name"),
        ("blinds", "Blinds,Time\n25/50,7:20\n50/100,7:00", "440 minutes is very long"),
        ("blinds", "Blinds,Time\n25/50,0:20\n50/100,0:40\n75/150,1:00", "running total"),
        ("blinds", "Blinds,Start\n25/50,19:20\n50/100,19:00", "Row 3, column B (Start): it does not"),
        ("blinds", "Blinds,Time\n1/2,19:00\n2/4,20:00\n3/6,21:00", "like times of day"),
        ("blinds", "Blinds,Minutes\n1/2,420\n2/4,440\n3/6,460", "420 minutes is very long"),
        ("blinds", "25/50, 50/100, 75/150", "Both column A and column B"),
        ("payouts", "Place,Top 2,Top 3\n1,65,50\n2,35,30\n3,,20", "Row 1: the grid goes by places paid"),
        ("payouts", "Place,2-9,10+\n1,70,50\n2,30,30", "for 10 or more entries add up to 80"),
        ("blinds", "SB,BB,SB,BB\n25,50,50,100\n100,200,200,400", "the levels of one structure"),
        ("payouts", "Place,2-9,10-20\n1,70,50\n2,30,30\n3,20", "2 to 9 entries add up to 120"),
        ("payouts", "Place,2-Sep,10-20\n1,70,60\n2,30,40", "column B (2-Sep): “2-Sep” is a date"),
        ("payouts", "Place,1 table,2 tables\n1,70,60\n2,30,40", "not a number of entries"),
    ],
)  # fmt: skip
def test_what_is_in_doubt_is_refused_with_its_row_and_cause(kind, text, message):
    assert message in problem(kind, text)
