"""The desk, knockouts, payouts, deals, tickets and the undoing of them."""

from decimal import Decimal

from icm.services import deals
from tests.factories import knock_out, make_event
from tests.ways.scenario import Scenario, admin, admin_void, api, both, console, screen
from tests.ways.scenarios_of_events import NEW_ONE, SAME_AGAIN, change
from tests.ways.ways_in import AdminList, Api, Command, File
from tournaments.services.cash import payments
from tournaments.services.core.change import confirmed
from tournaments.services.entries import purchases, registration
from tournaments.services.events import event_setup
from tournaments.services.floor import clock_buttons
from tournaments.services.payouts import prize_table
from tournaments.services.play import envelopes, penalties, stacks, winner_swap
from tournaments.services.players import profiles

DEALS = "admin/icm/deal/make/{%s}/"
PAY_OUT = "admin/tournaments/payment/desk/{%s}/"
ENTRANTS = File("players.csv", b"Name\nNia Comfrey\nUna Sorrel\n")
PAYOUTS = File("payouts.csv", b"Place,Percent\n1,60%\n2,40%\n")
COUNT = [{"entry": "{late1}", "chips": 30_000}]


def out(entry, *by):
    return [{"entry": f"{{{entry}}}", "by": [f"{{{winner}}}" for winner in by]}]


def register(event, player, name, label="", **expected):
    sends = {"player": f"{{{player}}}"}
    return Scenario(
        "register",
        console(event, f"?q={name}", "register/", label, sends),
        admin(event, f"register/?q={name}", sends=sends),
        api(event, "entries/", **sends),
        **expected,
    )


def sell(label, kind, says):
    return Scenario(
        "sell",
        console("live", "entries/{live1}/", "entries/{live1}/sell/", label),
        admin("live", "sell/", label=f"Sell {label.lower()}", entry="{live1}"),
        Api(f"entries/{{live1}}/{kind.replace('_', '-')}/"),
        api("live", "purchases/", kind=kind, entries=["{live1}"]),
        says=says,
        meanwhile=change("live", **{f"{kind}_price": 5_500}),
    )


def undo(event, kind, given=None, **expected):
    def find_the_line(rows):
        if given:
            given(rows)
        rows["line"] = rows[event].history.filter(kind=kind).first()

    return Scenario(
        "undo",
        console(event, "history/", "history/{line}/undo/"),
        AdminList("auditline", "undo", "line"),
        Api("history/{line}/undo/"),
        given=find_the_line,
        **expected,
    )


def pay_the_wrong_winner(rows):
    payments.pay(None, rows["over1"], "cash")
    winner_swap.swap_with_winner(None, rows["over2"])


def win_an_envelope(rows):
    knock_out(rows["mystery"], rows["mystery4"], rows["mystery3"], by=[rows["mystery1"]])


def pay_an_envelope(rows):
    win_an_envelope(rows)
    envelopes.draw_envelope(None, rows["mystery1"], amount=4_400)
    payments.pay(None, rows["mystery1"], "cash")


def note_a_ban(rows):
    change("live", max_reentries=2)(rows)
    profiles.update_player(None, rows["gus"], note="Barred until June")


def go_hand_for_hand(rows):
    clock_buttons.set_hand_for_hand(None, rows["live"], True)


def recount(rows):
    stacks.record_stacks(None, rows["late"], [(rows["late1"].pk, 25_000)])


def sell_another(rows):
    purchases.sell(None, rows["live1"], "addon", "cash")


def reach_the_dearer_rebuy(rows):
    change("live", rebuy_sizes=[{"price": 60_00, "chips": 5_000, "from_purchase": 2}])(rows)
    purchases.sell(None, rows["live1"], "rebuy", "cash")


def sell_rebuys_with_a_bounty(rows):
    change("late", rebuy_price=50_00, rebuy_fee=5_00, rebuy_bounty=20_00, rebuy_level=9)(rows)


def enter_without_the_bounty(rows):
    rows["open"] = make_event(name="Open", bounty=20, bounty_optional=True)
    rows["bare"] = registration.register(None, rows["open"], rows["newcomer"], bounty=False)


def give_a_round(rows):
    rows["penalty"] = penalties.give_penalty(None, rows["live1"], "rounds", reason="Soft play")


def serve_a_round(rows):
    give_a_round(rows)
    penalties.mark_served(None, rows["penalty"])


def penalise(kind, **typed):
    typed |= {"kind": kind, "reason": "Exposed a card"}
    return Scenario(
        "penalty",
        console("live", "entries/{live1}/", "entries/{live1}/penalty/", **typed),
        both(console("live", "entries/{live1}/penalty/", **typed)),
        Api("entries/{live1}/penalties/", **typed),
        meanwhile=give_a_round,
    )


def give_tickets(value):
    def given(rows):
        terms = {"ticket_places": 2, "seat_value": value, "ticket_for": rows["soon"]}
        with confirmed():
            event_setup.update_event(None, rows["over"], terms)

    return given


def settle_ticket_prizes(way, label, says):
    """Second place in the event that is over pays $140, which is less than its ticket."""
    return Scenario(
        "settle_ticket_prizes",
        [console("over", page, "payouts/tickets/", label) for page in ("", "cash/", "payouts/")],
        admin("over", "run/", "payouts/tickets/", label),
        api("over", "payouts/tickets/", way=way),
        given=give_tickets(150_00),
        says=says,
    )


# fmt: off
SCENARIOS = [
    register("live", "newcomer", "Nia Comfrey", says="Take $100 in cash",
             meanwhile=change("live", buy_in=15_000)),
    register("full", "newcomer", "Nia Comfrey", says="alternate number 2"),
    register("live", "gus", "Gus Tarn", asks="speaks of an exclusion", given=note_a_ban),
    register("soon", "cy", "Cy Tarn", says="Cy Tarn owes $20 from Live"),
    register("soon", "holder", "Sample Player 1", label="Pay", asks="holds ticket"),
    Scenario("register", console("soon", "regulars/", "regulars/register/", player="{orla}"),
             admin("soon", "regulars/", player="{orla}"),
             api("soon", "regulars/", players=["{orla}"]), says="Take $100 in cash",
             meanwhile=change("soon", buy_in=15_000)),
    Scenario("import_players register",
             screen("events/{soon}/files/{token}/", label="Import",
                    after=console("soon", "files/", label="Preview", file=ENTRANTS)),
             screen("admin/import/{token}/", label="Import",
                    after=screen("admin/import/", tournament="{soon}", file=ENTRANTS)),
             Api("imports/players/", tournament="{soon}", file=ENTRANTS),
             Command("players", ENTRANTS, "--tournament", "{soon}"), says="Take $200 in cash"),
    sell("Rebuy", "rebuy", "Take $40 in cash"),
    sell("Add-on", "addon", "Take $20 in cash"),
    sell("Dealer", "dealer_addon", "Take $5 in cash"),
    Scenario("sell",
             console("live", "cash/sell/", "cash/sell/chosen/", entry=["{live1}", "{live4}"],
                     method="comp"),
             admin("live", "sell/", label="Sell add-on", entry=["{live1}", "{live4}"],
                   method="comp"),
             api("live", "purchases/", kind="addon", entries=["{live1}", "{live4}"], method="comp"),
             says="$40 is comped"),
    Scenario("sell", console("live", "entries/{live1}/", "entries/{live1}/sell/", "Rebuy $60"),
             console("live", "cash/sell/?kind=rebuy:6000-2", "cash/sell/chosen/", entry="{live1}"),
             admin("live", "sell/", label="Sell rebuy, $60", entry="{live1}"),
             Api("entries/{live1}/rebuy/"),
             api("live", "purchases/", kind="rebuy", entries=["{live1}"]),
             given=reach_the_dearer_rebuy, says="Take $60 in cash"),
    Scenario("rebuy_back_in", console("late", "entries/{late4}/", "entries/{late4}/sell/"),
             Api("entries/{late4}/rebuy/"), given=sell_rebuys_with_a_bounty,
             says="Take $50 in cash"),
    Scenario("rebuy_back_in", console("live", "?q=Gus Tarn", "entries/{live7}/sell/"),
             Api("entries/{live7}/rebuy/"), says="Take $40 in cash"),
    Scenario("void", console("live", "entries/{live2}/", "entries/{live2}/void/", reason="Ill"),
             admin_void("entry", "live2", "Ill"), Api("entries/{live2}/void/", reason="Ill"),
             says="Refund $120 in cash",
             meanwhile=lambda rows: purchases.sell(None, rows["live2"], "rebuy", "cash")),
    Scenario("void", console("live", "cash/purchases/{addon}/", "cash/purchases/{addon}/void/",
                             reason="Slip"),
             admin_void("purchase", "addon", "Slip"), Api("purchases/{addon}/void/", reason="Slip"),
             says="Refund $20 in cash"),
    Scenario("void alternate_called",
             console("full", "entries/{full1}/", "entries/{full1}/void/", reason="Ill"),
             admin_void("entry", "full1", "Ill"), Api("entries/{full1}/void/", reason="Ill")),
    Scenario("seat_alternates", console("full", "entries/{full3}/", "alternates/seat/"),
             admin("full", "run/", "alternates/seat/"), Api("entries/{full3}/seat-alternate/")),
    Scenario("void", admin("full", "run/", "alternates/refund/"),
             Api("entries/{full3}/void/", reason="Alternate was not seated"), says="Refund $100"),
    Scenario("collect", console("live", "cash/purchases/{owed}/", "cash/purchases/{owed}/collect/"),
             Api("purchases/{owed}/collect/"), says="Take $20 in cash"),
    Scenario("correct_method", console("live", "cash/purchases/{addon}/",
                                       "cash/purchases/{addon}/method/", method="card"),
             Api("purchases/{addon}/method/", method="card")),
    Scenario("donation", console("live", "cash/donations/", "cash/donations/record/", amount="15"),
             admin("live", "donate/", amount="15"), api("live", "donations/", amount="15"),
             says="Take $15 in cash"),
    Scenario("cash_count", console("live", "cash/report/", opening_float="50", cash="700"),
             api("live", "counts/", opening_float="50", cash="700")),
    Scenario("pay", console("over", "cash/entries/{over1}/", "cash/entries/{over1}/pay/"),
             screen(PAY_OUT % "over", "events/{over}/cash/entries/{over1}/pay/"),
             Api("entries/{over1}/pay/"), says="Hand over $260 in cash",
             meanwhile=lambda rows: winner_swap.swap_with_winner(None, rows["over2"])),
    Scenario("take_back", console("over", "cash/entries/{over1}/",
                                  "cash/entries/{over1}/take-back/"),
             screen(PAY_OUT % "over", "events/{over}/cash/entries/{over1}/take-back/"),
             Api("entries/{over1}/take-back/"), says="Take back $120", given=pay_the_wrong_winner),

    Scenario("eliminate", console("live", "", "eliminate/", sends={"out": "{live1}"}),
             console("live", "entries/{live1}/", "eliminate/"),
             admin("live", "eliminate/", out="{live1}"),
             api("live", "eliminations/", out=out("live1")),
             meanwhile=lambda rows: purchases.sell(None, rows["live1"], "rebuy", "cash")),
    Scenario("eliminate", console("late", "hand/?out={late3}", "eliminate/", by__late3="{late2}"),
             admin("late", "eliminate/", out="{late3}", by__late3="{late2}"),
             api("late", "eliminations/", out=out("late3", "late2")), says="wins $80"),
    Scenario("eliminate", console("live", "hand/?out={live1}", "eliminate/", stack__live1=900),
             admin("live", "eliminate/", out="{live1}", stack__live1=900),
             api("live", "eliminations/", out=[{"entry": "{live1}", "stack": 900}]),
             given=go_hand_for_hand,
             meanwhile=lambda rows: clock_buttons.next_hand(None, rows["live"])),
    Scenario("eliminate seal_envelopes",
             console("mystery", "hand/?out={mystery4}", "eliminate/"),
             api("mystery", "eliminations/", out=out("mystery4"))),
    Scenario("eliminate", console("live", "entries/{live1}/", "entries/{live1}/remove/", "Forfeit",
                                  chips=9_000), Api("entries/{live1}/forfeit/", chips=9_000),
             says="Take 9,000 chips out of play"),
    Scenario("eliminate", console("live", "entries/{live1}/", "entries/{live1}/remove/", "Disq",
                                  chips=9_000, reason="Marked cards"),
             Api("entries/{live1}/disqualify/", chips=9_000, reason="Marked cards")),
    Scenario("qualify", both(console("milestone", "qualify/", stack__milestone1=21_000)),
             Api("entries/{milestone1}/qualify/", chips=21_000),
             says="Take 21,000 chips out of play"),
    Scenario("restore", console("over", "entries/{over2}/", "entries/{over2}/restore/"),
             AdminList("entry", "restore", "over2"), Api("entries/{over2}/restore/")),
    Scenario("move_elimination", console("late", "entries/{late5}/", "entries/{late5}/reorder/"),
             admin("late", "order/", entry="{late5}", other="{late4}"),
             Api("entries/{late5}/reorder/", other="{late4}", ahead=True)),
    Scenario("pot_winners",
             both(console("late", "entries/{late5}/knocked-out-by/", label="Save", by="{late2}")),
             Api("entries/{late5}/knocked-out-by/", by=["{late2}"])),
    Scenario("swap_winner", console("over", "entries/{over2}/", "swap-winner/"),
             screen("admin/tournaments/tournament/{over}/order/",
                    "admin/events/{over}/swap-winner/"),
             Api("entries/{over2}/swap-with-winner/"), says="Take back $120 from Ada Ash",
             asks="already been paid $260",
             given=lambda rows: payments.pay(None, rows["over1"], "cash")),
    Scenario("stacks", console("late", "deals/", "deals/stacks/", stack__late1=30_000),
             admin("late", "stacks/", stack__late1=30_000), api("late", "stacks/", stacks=COUNT),
             screen(DEALS % "late", label="Record stacks", stack__late1=30_000), meanwhile=recount),
    Scenario("finish_by_count", console("late", "finish/", "finish/by-count/"),
             admin("late", "finish/"), api("late", "finish-by-count/"), asks="40,000",
             meanwhile=recount),
    Scenario("type_envelopes", both(console("mystery", "envelopes/", "envelopes/amounts/",
                                            amounts="50\n20\n10")),
             api("mystery", "envelopes/", "PUT", amounts=["50", "20", "10"])),
    Scenario("draw_envelope", console("mystery", "envelopes/", "entries/{mystery1}/draw/"),
             screen("admin/events/{mystery}/envelopes/",
                    "events/{mystery}/entries/{mystery1}/draw/"),
             Api("entries/{mystery1}/draw/"), given=win_an_envelope),
    Scenario("restore return_envelope",
             console("mystery", "entries/{mystery3}/", "entries/{mystery3}/restore/"),
             AdminList("entry", "restore", "mystery3"), Api("entries/{mystery3}/restore/"),
             given=pay_an_envelope, says="Take back $44"),

    Scenario("payouts", console("draft", "payouts/", "payouts/change/", percentages="60\n40"),
             api("draft", "payouts/", "PUT", percentages=["60", "40"]),
             screen("events/{draft}/files/{token}/", label="Import", after=console(
                 "draft", "files/", label="Preview", kind="payouts", file=PAYOUTS)),
             Api("imports/payouts/", tournament="{draft}", file=PAYOUTS),
             Command("payouts", PAYOUTS, "--tournament", "{draft}")),
    Scenario("payouts", console("live", "payouts/", "payouts/house-structure/"),
             both(screen("house-structures/{house}/", "house-structures/{house}/use/",
                         event="{live}")),
             api("live", "payouts/", "PUT", house_structure="{house}"), repeats=SAME_AGAIN,
             meanwhile=lambda rows: prize_table.set_percentages(None, rows["live"],
                                                                [Decimal(100)])),
    Scenario("payouts", screen("planner/apply/", label="Replace", after=screen(
                 "planner/?event={draft}", "planner/apply/", event="{draft}")),
             meanwhile=change("draft", buy_in=7_000)),
    Scenario("payouts", console("late", "deals/save/", "deals/save/make/", amount="90"),
             api("late", "saves/", place=3, amount="90", from_top=1)),
    Scenario("extra_prizes", console("soon", "payouts/", "payouts/extras/", place=2,
                                     description="A hat")),
    Scenario("extra_prizes", console("soon", "payouts/", "payouts/extras/{trophy}/remove/")),
    Scenario("deal_proposed", console("late", "deals/", "deals/propose/", "Propose ICM"),
             screen(DEALS % "late", label="Propose", sends={"do": "propose"}),
             api("late", "deals/", method="icm", rounding_unit="1"),
             meanwhile=recount, repeats=NEW_ONE),
    Scenario("deal_proposed",
             console("late", "deals/custom/", label="Propose", amount__late1=150,
                     amount__late2=130, amount__late3=120),
             api("late", "deals/", method="custom", shares=[
                 {"entry": "{late1}", "amount": "150"}, {"entry": "{late2}", "amount": "130"},
                 {"entry": "{late3}", "amount": "120"}]), meanwhile=recount, repeats=NEW_ONE),
    Scenario("deal", console("late", "deals/", "deals/{offer}/accept/"),
             screen(DEALS % "late", label="All agree"), Api("deals/{offer}/accept/"),
             asks="40,000", meanwhile=recount),
    Scenario("deal_declined", console("late", "deals/", "deals/{offer}/decline/", "Not agreed"),
             console("late", "deals/{offer}/", "deals/{offer}/decline/", "Not agreed"),
             screen(DEALS % "late", label="Not agreed"), Api("deals/{offer}/decline/")),
    undo("late", "deal_declined", lambda rows: deals.decline_deal(None, rows["offer"])),
    Scenario("sell", console("open", "entries/{bare}/", "entries/{bare}/sell/", "Bounty"),
             console("open", "cash/sell/", "cash/sell/chosen/", entry="{bare}"),
             admin("open", "sell/", label="Sell bounty", entry="{bare}"),
             Api("entries/{bare}/bounty/"),
             api("open", "purchases/", kind="late_bounty", entries=["{bare}"]),
             given=enter_without_the_bounty, says="Take $20 in cash",
             meanwhile=change("open", bounty=25_00)),
    penalise("warning"),
    penalise("rounds", count=2),
    Scenario("penalty_served", console("live", "", "penalties/{penalty}/served/"),
             console("live", "tables/", "penalties/{penalty}/served/"),
             admin("live", "run/", "penalties/{penalty}/served/"),
             Api("penalties/{penalty}/served/"), given=give_a_round),
    undo("live", "penalty", give_a_round),
    undo("live", "penalty_served", serve_a_round),
    Scenario("undo", console("dealt", "deals/", "deals/{deal}/undo/"),
             screen(DEALS % "dealt", label="Undo"), Api("deals/{deal}/undo/")),
    settle_ticket_prizes("cash", "No ticket", "2nd place all cash"),
    settle_ticket_prizes("prizes", "Take $10", "$10 from the higher prizes"),
    settle_ticket_prizes("house", "The house adds", "$10 from the house"),
    Scenario("pay", console("over", "cash/entries/{over1}/", "cash/entries/{over1}/pay/",
                    "Give the ticket and"),
             screen(PAY_OUT % "over", "events/{over}/cash/entries/{over1}/pay/",
                    "Give the ticket and"),
             Api("entries/{over1}/pay/"), given=give_tickets(100_00),
             says="Hand over $160 in cash and $100 as a seat or ticket"),
    Scenario("pass_ticket", both(screen("tickets/{ticket}/?q=Nia Comfrey",
                                        "tickets/{ticket}/change/",
                                        "Pass", player="{newcomer}", reason="A gift")),
             Api("tickets/{ticket}/pass/", player="{newcomer}", reason="A gift")),
    Scenario("buy_back", both(screen("tickets/{ticket}/", "tickets/{ticket}/change/", "Buy back",
                                     reason="Away")),
             Api("tickets/{ticket}/buy-back/", reason="Away"), says="Hand over $100 in cash"),

    undo("live", "sell", sell_another, says="Refund $20 in cash"),
    undo("over", "pay", says="Take back $140 in cash"),
    undo("dealt", "deal"),
    undo("mystery", "draw_envelope", pay_an_envelope, says="Take back $44"),
]
# fmt: on
