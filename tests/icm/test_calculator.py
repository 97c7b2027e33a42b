import csv
import json
from io import BytesIO, StringIO

import pytest
from django.core.cache import cache
from django.core.management import CommandError, call_command
from pypdf import PdfReader

from icm.engine.typed import read_analysis

QUESTION = {"stacks": "Avery 60k\nBlake 30k\nCasey 10k", "prizes": "500 300 200"}


@pytest.fixture
def stranger(client, db):
    cache.clear()
    return client


def run(line):
    out = StringIO()
    call_command("icm", *line.split(), stdout=out)
    return out.getvalue()


@pytest.mark.parametrize(
    ("text", "stacks"),
    [
        ("1.25m 350k 1,250,000", [1_250_000, 350_000, 1_250_000]),
        ("60,000, 30,000, 10,000", [60_000, 30_000, 10_000]),
        ("60000,30000,10000", [60_000, 30_000, 10_000]),
        ("5000,300", [5000, 300]),
        ("50,30,20", [50, 30, 20]),
        ("5k,3k / 2k;\n\n1k", [5000, 3000, 2000, 1000]),
        ("12.5 7", [12.5, 7]),
        ("Seat 4: 900\r\nZoë van Dam\t1.5k", [900, 1500]),
    ],
)
def test_stacks_are_read_as_people_paste_them(text, stacks):
    assert read_analysis({"stacks": text, "prizes": "1"}, "en_US", 9).stacks == stacks


def test_a_pool_and_percentages_add_up_to_the_cent():
    typed = {"stacks": "3 2 1", "pool": "100,01", "percentages": "47,5 32,5% 20"}
    assert read_analysis(typed, "de_DE", 9).prizes == [4751, 3250, 2000]


def test_the_link_reproduces_the_results(stranger):
    page = stranger.get("/icm/", QUESTION | {"rounding_unit": "5", "caller": "2", "shover": "1"})
    again = stranger.get(page.context["link"])
    assert "$412.38" in again.text
    assert again.context["chops_grid"] == page.context["chops_grid"]
    assert "Blake needs to win" in again.context["verdict"]


@pytest.mark.parametrize(
    ("change", "sentence"),
    [
        ({"stacks": ""}, "Stacks – There are no stacks"),
        ({"stacks": "5 -3"}, "Stacks – Stack 2: “-3” is negative"),
        ({"stacks": "Avery lots"}, "Stacks – Stack 1: “lots” is not a number"),
        ({"stacks": "0 0"}, "Stacks – Every stack is zero"),
        ({"stacks": "1 " * 201}, "the most here is 200"),
        ({"prizes": ""}, "Prizes – Enter the prizes"),
        ({"left_to_play_for": "999"}, "Left to play for – At most $400"),
        ({"currency": "ZZZ"}, "Currency – “ZZZ” is not a currency"),
    ],
)
@pytest.mark.parametrize("route", ["/icm/", "/icm/results.csv", "/icm/results.pdf"])
def test_bad_input_names_the_field_and_keeps_the_text(stranger, route, change, sentence):
    page = stranger.get(route, QUESTION | change)
    assert page.status_code == 400
    assert sentence in page.text
    assert page.context["form"]["prizes"].value() == (QUESTION | change)["prizes"]


def test_the_downloads_hold_the_same_figures(stranger):
    text = stranger.get("/icm/results.csv", QUESTION).content.decode("utf-8-sig")
    leader = next(csv.DictReader(StringIO(text)))
    assert (leader["ICM equity"], leader["Chip chop"]) == ("412.38", "440.00")
    assert (float(leader["Gap"]), float(leader["1st %"])) == (-18.7619, 60)
    sheet = PdfReader(BytesIO(stranger.get("/icm/results.pdf", QUESTION).content))
    assert "$412.38" in sheet.pages[0].extract_text()


def test_a_large_table_of_chances_is_shown_on_request(stranger):
    question = QUESTION | {"stacks": "7 " * 40}
    assert "shade-" not in stranger.get("/icm/", question).text
    assert stranger.get("/icm/", question | {"chances": "all"}).text.count("shade-") == 1600


def test_strangers_share_a_small_allowance_of_large_downloads(stranger, time_machine):
    time_machine.move_to(1_800_000_000, tick=False)
    large = QUESTION | {"stacks": "7 " * 31}
    codes = [
        stranger.get("/icm/results.csv", large, REMOTE_ADDR=f"192.0.2.{n}").status_code
        for n in range(16)
    ]
    assert codes == [200] * 15 + [429]
    assert stranger.get("/icm/results.csv", QUESTION).status_code == 200


def test_the_command_prints_json_without_a_database():
    answer = json.loads(run("--stacks 5000 2000 2000 1000 --prizes 50 30 20 --json"))
    assert list(answer) == ["players", "warnings"]
    assert " ".join(answer["players"][0]) == "stack chip_percent equity icm_percent gap deal"
    assert [player["equity"] for player in answer["players"]] == [
        "37.18",
        "24.33",
        "24.33",
        "14.17",
    ]
    assert [player["deal"] for player in answer["players"]] == ["37.18", "24.33", "24.33", "14.16"]


def test_the_command_prints_tables_and_writes_files(tmp_path):
    report = run(
        "--stacks 80 10 10 --names Avery Blake Casey --pool 1000 --percentages 50 30 20 --compare "
        f"--method chip --chances --call 2 1 --csv {tmp_path}/a.csv --pdf {tmp_path}/a.pdf"
    )
    assert "Warning: Avery gets $520, more than first prize ($500)." in report
    assert "Blake needs to win" in report
    assert "520.00" in (tmp_path / "a.csv").read_text()
    assert "Should I call?" in PdfReader(tmp_path / "a.pdf").pages[0].extract_text()


@pytest.mark.parametrize(
    ("options", "sentence"),
    [
        ("--stacks 5 -1 --prizes 9", "--stacks: Stack 2: “-1” is negative"),
        ("--stacks nan 1 --prizes 9", "--stacks: Stack 1"),
        ("--stacks 5 1", "--prizes: Enter the prizes"),
        ("--stacks 5 1 --prizes 9 --round 0", "--round: The rounding unit must be above zero"),
        ("--stacks 5 1 --prizes 9 --method coin", "--method: “coin” is not a method"),
        ("--stacks 5 1 --prizes 9 --method custom --amounts 5 5", r"--amounts: .*\$1 too much"),
        ("--stacks 5 1 --prizes 9 --csv .", "--csv: Cannot write"),
    ],
)
def test_the_command_names_the_option_at_fault(options, sentence):
    with pytest.raises(CommandError, match=sentence):
        run(options)
