import pytest

from tests.files.reading_helpers import EXAMPLES, problem, read, rows
from tournaments.files.read_blinds import with_lengths
from tournaments.rules.blinds import BlindLevel

HEADER = "Level,SB,BB,Ante,Minutes\n"
STRUCTURE = [(False, 500, 1000, 0, 20), (True, 0, 0, 0, 15), (False, 1500, 3000, 3000, 20)]


@pytest.mark.parametrize(
    "text",
    [
        *(
            f"{HEADER}1,500,1000,-,20\n{pause}\n2,1.5k,3K,BB,20"
            for pause in (
                "Break,,,,15",
                ",BREAK,,,15",
                ",,Pause,,15",
                ",,,break,15",
                ",,,,15 min break",
                "15-minute break",
                "Break (15),,,,",
                "Break,15,,,",
                "Break 1,0,0,0,15",
                "Break,500,1000,,15",
                "Color up,,,,15",
            )
        ),
        "Dauer;Big Blind;Small Blind;Ante\n0:20;1.000;500;\n0:15;Pause;;\n0:20;3.000;1.500;3.000",
        "Time\tBlinds\n20:00\t500/1K\n15:00\tBreak\n20:00\t1.5/3K (3K)",
        "Level,Blinds,,Ante,Length (min)\n1,500,1000,,20\nBreak,,,,15\n2,1500,3000,3000,20",
        ",Blinds,,,\nLevel,Small,Big,Ante,Mins\n1,500,1000,,20\nBreak,,,,15\n2,1500,3000,3000,20",
        "SB,BB,Ante,Minutes,Break\n500,1000,0,20,15\n1500,3000,3000,20,",
        "is_break,small_blind,big_blind,ante,minutes\nfalse,500,1000,0,20\ntrue,0,0,0,15\n"
        "false,1500,3000,3000,20",
        "20 minute levels\nSmall,Big,Ante\n500,1000,\nBreak 15m\n1500,3000,3000",
        "1,500,1000,0,20\nBreak,,,,15\n2,1500,3000,3000,20",
        "Blinds\n20\t500\t1000\t\n15\tBreak\n20\t1500\t3000\t3000",
        "Level 1: 500 / 1,000 20 min\nBreak 15 min\nLevel 2: 1,500 / 3,000 3,000 20 min",
        "Lvl Small Blind Big Blind Ante Min\n1 500 1,000 - 20\nBreak 15\n2 1,500 3,000 3,000 20",
    ],
)
def test_an_ordinary_structure_reads_like_a_clean_one(text):
    assert rows("blinds", text) == STRUCTURE


def test_a_card_rooms_structure_is_read_whole():
    reading = read("blinds", (EXAMPLES / "blinds_card_room.csv").read_bytes())
    assert (len(reading.rows), reading.warnings) == (34, [])
    assert reading.rows[4] == BlindLevel(minutes=15, is_break=True)
    assert reading.rows[-1] == BlindLevel(100_000, 200_000, 200_000, 30)


def test_a_break_keeps_its_name_and_a_remark_is_reported():
    reading = read("blinds", f"{HEADER}1,25,50,,20\nDinner break,,,,1h\nEnd of day 1,,,,")
    assert reading.rows[1] == BlindLevel(minutes=60, is_break=True, note="Dinner break")
    assert reading.warnings == [
        "Row 4: “End of day 1” was left out, as it is neither a level nor a break."
    ]


def test_a_level_whose_note_mentions_a_break_stays_a_level():
    reading = read("blinds", "SB,BB,Minutes,Note\n25,50,20,Last before the break")
    assert reading.rows == [BlindLevel(25, 50, 0, 20, note="Last before the break")]
    assert "mentions a break" in reading.warnings[0]


def test_lengths_that_the_file_lacks_are_reported_and_then_filled_in():
    reading = read("blinds", "25/50\nBreak\n1,000/2,000")
    assert [level.minutes for level in reading.rows] == [0, 0, 0]
    assert [level.minutes for level in with_lengths(reading.rows, 15)] == [15, 10, 15]
    assert len(reading.warnings) == 2


@pytest.mark.parametrize(
    ("header", "length"),
    [("Minutes per level", "90"), ("Duration (hours)", "1.5"), ("Length in seconds", "5400")],
)
def test_the_header_gives_the_unit_of_a_length(header, length):
    assert rows("blinds", f"Blinds,{header}\n25/50,{length}")[0][-1] == 90


def test_the_rest_of_the_column_tells_an_hour_from_a_minute():
    assert rows("blinds", "Blinds,Time\n25/50,0:40\n50/100,1:00")[1][-1] == 60
    assert "hours or minutes" in problem("blinds", "Blinds,Time\n25/50,1:00")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (f"{HEADER}1,25,5O,,20", "Row 2, column C (BB): “5O” is not a number"),
        (f"{HEADER}1,25,,,20", "Row 2, column C (BB): it is empty"),
        (f"{HEADER}1,100,50,,20", "Row 2, column C (BB): the small blind, 100, is above"),
        (f"{HEADER}1,25,50,-5,20", "column D (Ante): “-5” is negative"),
        (f"{HEADER}1,25,50,#REF!,20", "spreadsheet error"),
        (f"{HEADER}1,25,50,,0", "column E (Minutes): “0” is not 1 to 1,440 minutes"),
        (f"{HEADER}1,25,50,,20\n,,,,15", "Row 3, column B (SB): it is empty"),
        (f"{HEADER}1,500,1,000,0,20", "past the last header"),
        (f"{HEADER}Break,,,,15", "at least one level"),
        (HEADER + "1,25,50,,20\n" * 201, "can have 200 rows"),
        ("Big,Minutes\n50,20", "no column of small blinds"),
        ("100,200,25\n200,400,50", "Row 1, column C: this could be the ante or the minutes"),
        ("Blinds,Time\n1/2,19:00\n2/4,20:00\n3/6,21:00\n4/8,22:00", "like times of day"),
    ],
)
def test_what_cannot_be_read_names_the_row_the_column_and_the_cause(text, message):
    assert message in problem("blinds", text)
