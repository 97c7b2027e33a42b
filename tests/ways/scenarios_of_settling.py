"""Settling up, netting a debt, and the accountant's threshold."""

from tests.ways.scenario import Scenario, api, both, console, screen
from tests.ways.scenarios_of_money import PAY_OUT, undo
from tests.ways.ways_in import Api
from tournaments.services.cash import payments, settling


def leave_debts(rows):
    """The winner of 260 owes 100, and so does one who won nothing."""
    for name in ("over1", "over3"):
        payments.correct_method(None, rows[name].purchases.get(), "owed")
    rows["winner"], rows["loser"] = rows["over1"].player, rows["over3"].player


def send_the_transfers(rows):
    leave_debts(rows)
    settling.keep_transfers(None, rows["over"])


def settle(rows):
    leave_debts(rows)
    settling.settle(None, rows["over"])


def collect_from(name):
    return lambda rows: payments.collect(None, rows[name].purchases.get(), "cash")


def settle_up(to, label, **sends):
    page, to = "events/{over}/settle-up/", f"events/{{over}}/cash/transfers/{to}/"
    return [screen(side + page, to, label, sends) for side in ("", "admin/")]


ONE = {"from": "{loser}", "to": "{winner}", "amount": "100"}
# fmt: off
SCENARIOS = [
    Scenario("settle", settle_up("record", "Record all"), api("over", "settlement/"),
             given=leave_debts, meanwhile=collect_from("over3"),
             says="Hand over $60 by transfer"),
    Scenario("settle", settle_up("record", "Record", transfer="{loser}:{winner}:10000"),
             api("over", "settlement/", transfers=[ONE]),
             given=leave_debts, meanwhile=collect_from("over3")),
    Scenario("plan_transfers", settle_up("keep", "Copy"),
             api("over", "settlement/", "PATCH", sent=True),
             given=leave_debts, meanwhile=collect_from("over3")),
    Scenario("plan_transfers", settle_up("way", "Send everything"),
             api("over", "settlement/", "PATCH", through_host=True),
             given=send_the_transfers, asks="Send the new list"),
    Scenario("plan_transfers",
             [screen(side + "events/{over}/settle-up/", "events/{over}/cash/transfers/way/",
                     "Save", host="{winner}") for side in ("", "admin/")],
             api("over", "settlement/", "PATCH", host="{winner}"),
             given=send_the_transfers, asks="Send the new list"),
    undo("over", "settle", settle, says="Take back $60 by transfer"),
    Scenario("pay",
             console("over", "cash/entries/{over1}/", "cash/entries/{over1}/pay/", "Pay $160"),
             screen(PAY_OUT % "over", "events/{over}/cash/entries/{over1}/pay/", "Pay $160"),
             Api("entries/{over1}/pay/", net=True),
             given=leave_debts, meanwhile=collect_from("over1"), says="Hand over $160 in cash"),
    Scenario("win_threshold", both(screen("wins/", "wins/threshold/", "Save", amount="600")),
             Api("win-thresholds/", currency="USD", amount="600")),
]
