import pytest

from tests.files.reading_helpers import EXAMPLES, problem, read, rows

AMOUNTS = [(1, 1, "1200.00"), (2, 2, "700.00"), (3, 4, "150.00")]
PERCENTAGES = [(1, 1, "47.5"), (2, 2, "30"), (3, 3, "22.5")]
GRID = [(2, 8, 1, 1, "100"), (9, 100_000, 1, 1, "60"), (9, 100_000, 2, 3, "20")]


@pytest.mark.parametrize(
    "text",
    [
        "Platz;Preisgeld\n1.;1.200 €\n2.;700 €\n3.-4.;150 €\nSumme;2.200 €",
        "Payout (USD),Position\n150 each,3 to 4\n700,2\n1.2k,1",
        "From,To,Prize,%\n1,,1200,54.5\n2,2,700,31.8\n3,4,150,6.8\n5,5,0,0\n,,2200,100",
        "Place,Prize\n1,1.200\n2,700\n3-4,150",
        'Place,Players,Prize\n1,1,"1.200"\n2,1,"700,00"\n3-4,2,150',
        "1,1200\n2,700\n3-4,150",
        "1st,2nd,3rd-4th\n$1200,$700,$150",
        "Place,Prize\n1,1200\n2,700\n3 & 4,150\nTotal prize money,2200",
        "Place,Prize\n1E+00,1.2E+03\n2.0,700.0\n3-4,150",
        "1\t1\t1200\n2\t2\t700\n3\t4\t150",
        "Payouts\n1st place: $1,200\n2nd place: $700\n3rd - 4th: $150",
        "1st - $1,200\n2nd - $700\n3rd-4th - $150",
    ],
)
def test_an_ordinary_table_of_amounts_reads_like_a_clean_one(text):
    assert rows("payouts", text) == AMOUNTS


@pytest.mark.parametrize(
    "text",
    [
        "Rank,% of pool\n1,47.5\n2,30\n3,22.5\nTotal,100",
        "Place,Prize\n1,47.5%\n2,30%\n3,22.5%",
        "Place,Share\n1,0.475\n2,0.3\n3,0.225",
        "1;47,5 %\n2;30 %\n3;22,5 %",
        "47,5%\n30%\n22,5%",
        "1. 47.5%\n2. 30%\n3. 22.5%",
    ],
)
def test_an_ordinary_table_of_percentages_reads_like_a_clean_one(text):
    assert rows("payouts", text) == PERCENTAGES


@pytest.mark.parametrize("text", ["Prize\n$1,200\n$700", "1,200\n700", "Prize\n1,200\n700"])
def test_a_lone_column_is_not_cut_at_its_own_commas(text):
    assert rows("payouts", text) == AMOUNTS[:2]


def test_thousands_or_decimals_is_asked_when_nothing_settles_it():
    text = "Place,Prize\n1,1.500\n2,1.000"
    assert problem("payouts", text).startswith(
        "Row 2, column B (Prize): “1.500” could be 1500 or 1.5."
    )
    assert rows("payouts", text, decimal_mark=",")[0][2] == "1500.00"
    assert rows("payouts", text, locale="de_DE")[0][2] == "1500.00"
    assert rows("payouts", text, currency="KWD")[0][2] == "1.500"


@pytest.mark.parametrize(
    "text",
    [
        "Entries,Place,Percent\n2-8,1,100\n9+,1,60\n,2-3,20",
        "Min players,Max players,Place,%\n2,8,1,100\n9,,1,60\n9,,2-3,20",
        "Place,2-8,9+\n1st,100%,60%\n2nd-3rd,,20%\nTotal,100%,100%",
        "Players,1st,2nd-3rd\n2-8,100,-\n9 or more,60,20",
    ],
)
def test_a_grid_is_read_as_a_list_or_a_matrix_either_way_up(text):
    assert rows("payouts", text) == GRID
    assert read("payouts", text).warnings == []


def test_a_clubs_grid_is_read_whole():
    grid = rows("payouts", (EXAMPLES / "payout_grid_club.csv").read_bytes())
    assert (len(grid), grid[0], grid[-1]) == (109, (2, 4, 1, 1, "100"), (161, 200, 20, 20, "0.75"))


@pytest.mark.parametrize(
    ("text", "warning"),
    [
        ("Place,%\n1,60\n2,30", "add up to 90, not 100"),
        ("Place,Prize\n1,€600", "in €, but this is in USD"),
    ],
)
def test_figures_that_look_wrong_are_pointed_out(text, warning):
    assert warning in read("payouts", text, currency="USD").checked().warnings[0]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("Place,Prize\n1,500\n3,200", "Row 3, column A (Place): place 2 is missing"),
        ("Place,Prize\n1-2,500\n2,200", "place 2 is listed twice"),
        ("Place,Prize\n1,500\n2,", "Row 3, column B (Prize): it is empty"),
        ("Place,Prize\n1,500\n2,600", "“600” is more than the place above"),
        ("Place,Prize\n1,500\n2,-5", "cannot be negative"),
        ("Place,Prize\n1,60%\n2,400", "“400” is an amount, but other rows are percentages"),
        ("Place,Prize\n1,$500\n2,€200", "is not in $"),
        ("Place,Prize\n1,500\n2-Mar,200", "“2-Mar” is a date"),
        ("Place,Prize\n1,$1,200", "past the last header"),
        ("1,50\n2,30\n3,20", "could be amounts or percentages"),
        ("Entries,Place,%\n2-8,1,100\n8-9,1,100", "8 entries are in two ranges"),
        ("Place,Prize\n1,700\n2,200\nTotal,1000", "the prizes add up to 900.00, not “1000”"),
        ("Place,Prize\n1,60\n2,40", "could be amounts or percentages"),
        ("Place,Winner\n1,Al", "no column of prizes"),
    ],
)
def test_what_cannot_be_read_names_the_row_the_column_and_the_cause(text, message):
    assert message in problem("payouts", text)
