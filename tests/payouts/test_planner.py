"""The planner through its three ways in: the command, the API and the page."""

import json
from decimal import Decimal
from io import BytesIO, StringIO

import pytest
from django.core.management import CommandError, call_command
from pypdf import PdfReader
from rest_framework.test import APIClient

from tests.factories import enter, make_event
from tests.payouts.real_tables import real_tables
from tournaments.files.reading import read_file
from tournaments.rules.planner import forecast
from tournaments.rules.planner_input import read_comparison, read_scenario
from tournaments.services.payouts.figures import Figures

EXAMPLE = {"entrants": "120", "buy_in": "100", "rake_percent": "10", "paid": "15%"}


def run(line):
    output = StringIO()
    call_command("payouts", *line.split(), stdout=output)
    return output.getvalue()


def answer(line):
    return json.loads(run(f"{line} --json"))


def words(content):
    pages = PdfReader(BytesIO(content)).pages
    return " ".join(" ".join(page.extract_text() for page in pages).split())


@pytest.mark.parametrize(
    ("line", "figures"),
    [
        (
            "--entrants 120 --buy-in 100 --rake 10 --guarantee 10000 --paid 15%",
            (120, "12000.00", "1200.00", "0.00", "10800.00", 18),
        ),
        (
            "--entrants 250 --buy-in 55 --rake 8 --guarantee 12000 --paid 12%",
            (250, "13750.00", "1100.00", "0.00", "12650.00", 30),
        ),
        (
            "--entrants 60 --buy-in 40 --rake 5 --guarantee 2000 --paid 20%",
            (60, "2400.00", "120.00", "0.00", "2280.00", 12),
        ),
        (
            "--entrants 70 --reentries 14 --buy-in 110 --fixed-fee 10 --rake 3 --addons 30 "
            "--addon-price 50 --guarantee 10000",
            (84, "10740.00", "1162.20", "422.20", "10000.00", 13),
        ),
    ],
)
def test_the_command_prints_the_pool_object(line, figures):
    pool = answer(line)
    names = ("entries", "gross", "fees", "overlay", "prize_pool", "paid_places")
    assert tuple(pool[name] for name in names) == figures
    assert sum(map(Decimal, pool["prizes"])) == Decimal(pool["prize_pool"])
    assert pool["warnings"] == []


@pytest.mark.parametrize(
    ("line", "prizes"),
    [
        ("--pool 900 --weights 5 3 2 --buy-in 100 --min-cash 2", ["350.00", "290.00", "260.00"]),
        ("--entrants 24 --buy-in 110 --seat-value 1100", ["1100.00", "1100.00", "440.00"]),
        ("--pool 10000 --paid 2 --currency jpy --round 500 --curve flat", ["6000", "4000"]),
        ("--pool 100.125 --paid 2 --currency KWD", ["65.125", "35.000"]),
    ],
)
def test_the_command_pays(line, prizes):
    assert answer(line)["prizes"] == prizes


def test_the_command_keeps_a_pinned_prize_that_is_off_the_unit():
    real = real_tables("payout_tables.json")["pokerstars_2007_276"]
    pool = answer(f"--pool {sum(real) / 100} --paid 27 --first-prize 1518 --last-prize 38.64")
    assert (pool["prizes"][0], pool["prizes"][-1]) == ("1518.00", "38.64")
    assert "rounded to $0.01" in pool["warnings"][0]


@pytest.mark.parametrize(
    ("line", "reason"),
    [
        ("", "Give the number of entrants"),
        ("--pool 100", "--paid: Give the number of places"),
        ("--pool -5 --paid 1", "--pool: .*negative"),
        ("--pool NaN --paid 1", "not a number"),
        ("--pool 100 --paid 0", "--paid: .*whole number"),
        ("--entrants 9 --buy-in 5 --paid 0%", "--paid: .*above 0%"),
        ("--pool 100 --paid 2 --round 0.001", "USD has 2 decimals"),
        ("--pool 100 --paid 2 --rake 5", "A given prize pool is final"),
        ("--pool 100 --paid 2 --min-cash 2", "multiple of the buy-in"),
        ("--pool 100 --paid 2 --curve steep", "top-heavy, balanced or flat"),
        ("--pool 100 --paid 4 --weights 3 2 1", "The weights pay 3 places, but 4"),
        ("--pool 100 --weights 1 2", "cannot rise"),
        ("--entrants 9 --buy-in 5 --fixed-fee 6", "fee is more than the buy-in"),
        ("--entrants 9 --buy-in 5 --currency XYZ", "not a currency code"),
        ("--entrants 9 --buy-in 5 --csv /no/such/folder/plan.csv", "cannot be written"),
    ],
)
def test_bad_input_gets_a_sentence(line, reason):
    with pytest.raises(CommandError, match=reason):
        run(line)


def test_the_command_writes_a_csv_that_imports_again_and_a_pdf(tmp_path):
    printed = run(f"--pool 1000 --paid 3 --csv {tmp_path}/a.csv --pdf {tmp_path}/a.pdf")
    assert "2 $300 30.00% +$100" in " ".join(printed.split())
    rows = read_file("payouts", (tmp_path / "a.csv").read_bytes()).checked().rows
    assert [row.amount for row in rows] == [50_000, 30_000, 20_000]
    assert "2 $300 30.00% +$100" in words((tmp_path / "a.pdf").read_bytes())


@pytest.mark.parametrize(
    ("more", "needed"),
    [({}, 112), ({"addons": "20", "addon_price": "50"}, 102), ({"rake_percent": "100"}, None)],
)
def test_entries_needed_to_meet_the_guarantee(more, needed):
    scenario = read_scenario(EXAMPLE | {"guarantee": "10000"} | more)
    assert forecast(scenario).entries_for_guarantee == needed


@pytest.mark.parametrize(
    ("typed", "sizes"),
    [("50 100", [50, 100]), ("50,100,200", [50, 100, 200]), ("1,500, 2k", [1_500, 2_000])],
)
def test_field_sizes_are_read_as_people_list_them(typed, sizes):
    assert read_comparison({"field_sizes": typed}, read_scenario(EXAMPLE))[0] == sizes


def test_the_api_plans_and_compares_for_anyone(db):
    asked = EXAMPLE | {"guarantee": 10_000, "field_sizes": [20, 200], "paid_percents": [10, 15]}
    plan = APIClient().post("/api/v1/planner/", asked).json()
    assert (plan["prize_pool"], plan["average_cash"]) == ("10800.00", "600.00")
    assert plan["entries_for_guarantee"] == 112
    assert [(one["prize_pool"], one["paid_places"]) for one in plan["comparison"]] == [
        ("10000.00", 2),
        ("10000.00", 3),
        ("18000.00", 20),
        ("18000.00", 30),
    ]


def test_the_api_names_the_field_at_fault(db):
    refusal = APIClient().post("/api/v1/planner/", EXAMPLE | {"first_prize": "lots"})
    assert (refusal.status_code, refusal.json()["field"]) == (400, "first_prize")


def test_the_page_and_its_exports_are_public(client, db):
    page = client.get("/planner/").text
    assert "$10,800" in page
    assert "Apply to the event" not in page
    asked = EXAMPLE | {"field_sizes": "20 40"}
    assert "20,3,1800.00,1,1,900.00" in client.get("/planner/comparison.csv", asked).text
    assert "Pool $1,800 $3,600" in words(client.get("/planner/comparison.pdf", asked).content)
    assert "Fees $1,200" in words(client.get("/planner/plan.pdf", asked).content)


def test_a_bad_figure_stays_in_its_box_with_the_reason(client, db):
    page = client.get("/planner/plan.csv", EXAMPLE | {"buy_in": "<b>ten"})
    assert page.status_code == 400
    assert 'value="&lt;b&gt;ten"' in page.text
    assert "is not a number" in page.text


def test_applying_a_plan_changes_the_payouts_and_leaves_the_prices(web):
    event = make_event(buy_in=50)
    enter(event, 10)
    web.post("/planner/apply/", EXAMPLE | {"paid": "2", "curve": "flat", "event": event.pk})
    event.refresh_from_db()
    assert Figures(event).table.prizes == (30_000, 20_000)


def test_a_plan_whose_prices_do_not_fit_the_event_changes_nothing(web):
    event = make_event(buy_in=500, bounty=200)
    asked = EXAMPLE | {"curve": "flat", "event": event.pk, "prices": "on"}
    assert web.post("/planner/apply/", asked).status_code == 400
    event.refresh_from_db()
    assert (event.curve, event.buy_in) == ("balanced", 50_000)
    web.post("/planner/apply/", asked | {"buy_in": "300"})
    event.refresh_from_db()
    assert (event.curve, event.buy_in, event.rake_percent) == ("flat", 30_000, 10)


def test_a_plan_in_another_currency_is_not_applied(web):
    event = make_event(currency="JPY")
    assert "is in JPY" in web.post("/planner/apply/", EXAMPLE | {"event": event.pk}).text
