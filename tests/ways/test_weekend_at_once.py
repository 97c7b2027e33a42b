"""A satellite, a two-flight event and their season, run from three ways in by turns."""

from datetime import timedelta
from decimal import Decimal

from django.utils import timezone

from tests.factories import make_event
from tests.flights.festivals import add_flights
from tests.seasons.leagues import make_season, player, table
from tests.ways.scenario import admin, api, both, console, screen
from tests.ways.ways_in import AdminList, Api, Device
from tests.ways.world import ids_of
from tournaments.models import Entry, Ticket
from tournaments.services.payouts import prize_table
from tournaments.services.play.results import results_of

NAMES = ["Ada", "Bo", "Cy", "Di", "Ed", "Flo", "Gus", "Hal"]
AS_TICKET = {"method": "ticket"}


class Weekend:
    """`{Ada}` is the player, and `{ada}` is her latest entry."""

    def __init__(self, web, api_client):
        self.season = make_season(formula="n - r + 1")
        # Each entry gives 100 to the prizes, 10 to the house and 10 to the season's fund.
        self.main = make_event(
            name="Main", buy_in=120, fixed_fee=10, season_fund=10, season=self.season
        )
        prize_table.set_percentages(None, self.main, [Decimal(50), Decimal(30), Decimal(20)])
        one, two = add_flights(self.main, advance_percent=Decimal(50))
        # Four entries give 60 each, which makes two seats of 120.
        self.satellite = make_event(name="Satellite", buy_in=70, fixed_fee=10, ticket_for=self.main)
        rows = {"main": self.main, "sat": self.satellite, "one": one, "two": two}
        rows |= {name: player(f"{name} Sample") for name in NAMES}
        self.device = Device(web, api_client, ids_of(rows))

    def open(self, way):
        for entry in Entry.objects.select_related("player").order_by("pk"):
            self.device.ids[entry.player.name.split()[0].lower()] = entry.pk
        return way.open(self.device)

    def do(self, way, says=""):
        press = self.open(way)
        answer = press.send()
        if answer.questions:
            answer = press.confirm(answer.questions)
        assert not answer.refused, f"{way}: {answer.said}"
        assert says in answer.said, way


def at_console(event, name, **more):
    sends = {"player": f"{{{name}}}"} | more.pop("sends", {})
    return console(event, f"?q={name} Sample", "register/", sends=sends, **more)


def in_admin(event, name, **typed):
    return admin(event, f"register/?q={name} Sample", sends={"player": f"{{{name}}}"}, **typed)


def out_at_console(event, name):
    return console(event, "", "eliminate/", sends={"out": f"{{{name}}}"})


def out_by_api(event, name):
    return api(event, "eliminations/", out=[{"entry": f"{{{name}}}"}])


def cash_at_console(event, name, step, **typed):
    dialog = f"cash/entries/{{{name}}}/"
    return console(event, dialog, f"{dialog}{step}/", **typed)


def cash_in_admin(event, name, step, **typed):
    to = f"events/{{{event}}}/cash/entries/{{{name}}}/{step}/"
    return screen(f"admin/tournaments/payment/desk/{{{event}}}/", to, **typed)


def play_the_satellite(weekend):
    """Ada and Bo are given the seats. It then turns out that Cy, not Bo, won the second."""
    do = weekend.do
    do(at_console("sat", "Ada"), "Take $70 in cash")
    do(in_admin("sat", "Bo"), "Take $70 in cash")
    do(api("sat", "entries/", player="{Cy}"), "Take $70 in cash")
    do(at_console("sat", "Di"))
    do(AdminList("tournament", "start", "sat"))
    do(api("sat", "close-registration/"))
    do(out_at_console("sat", "di"))
    do(admin("sat", "eliminate/", out="{cy}"))
    do(cash_at_console("sat", "ada", "pay", sends=AS_TICKET), "$120 as a seat or ticket")
    do(Api("entries/{bo}/pay/", method="ticket"), "$120 as a seat or ticket")

    do(AdminList("entry", "restore", "cy"))
    do(out_by_api("sat", "bo"))
    spend = api("main", "entries/", player="{Bo}", flight="{one_id}", method="ticket")
    refusal = weekend.open(spend).send(confirm=True)
    assert refusal.refused
    assert "held" in refusal.said
    do(cash_at_console("sat", "bo", "take-back", sends=AS_TICKET), "Take back $120")
    do(cash_in_admin("sat", "cy", "pay", sends=AS_TICKET), "$120 as a seat or ticket")


def play_the_flights(weekend):
    """Both flights run at the same time. Ada, Ed, Cy and Gus bag."""
    do = weekend.do
    do(at_console("one", "Ada", label="Use ticket"), "Paid by ticket")
    do(api("main", "entries/", player="{Cy}", flight="{two_id}", method="ticket"), "Paid by ticket")
    do(in_admin("one", "Bo"), "Take $120 in cash")
    do(at_console("two", "Di"))
    do(api("main", "entries/", player="{Ed}", flight="{one_id}"))
    do(in_admin("two", "Gus", method="card"), "Take $120 by card")
    second_desk = weekend.open(in_admin("one", "Flo"))
    do(at_console("one", "Flo"))
    assert second_desk.send().refused
    do(api("main", "entries/", player="{Hal}", flight="{two_id}"))
    do(console("one", "", "start/"))
    do(Api("flights/{two_id}/start/"))
    do(admin("one", "run/", "close-registration/"))
    do(console("two", "", "close-registration/"))
    do(out_at_console("one", "flo"))
    do(out_by_api("main", "hal"))
    do(admin("one", "eliminate/", out="{bo}"))
    do(out_at_console("two", "di"))
    do(both(console("one", "flights/bags/", bag__ada=25_000, bag__ed=15_000))[1])
    bags = [{"entry": "{cy}", "chips": 22_000}, {"entry": "{gus}", "chips": 18_000}]
    do(Api("flights/{two_id}/bag/", stacks=bags))


def play_the_last_day(weekend):
    """It is paid as Ada, Cy, Ed. Both the winner and third place are then corrected."""
    do = weekend.do
    do(console("two", "flights/", "flights/next-day/"))
    weekend.device.ids["last"] = weekend.main.flights.get(day=2).url_key
    do(api("main", "start/"))
    do(out_at_console("last", "gus"))
    do(admin("last", "eliminate/", out="{ed}"), "Ed Sample wins $160")
    do(out_by_api("main", "cy"), "Cy Sample wins $240")
    do(cash_at_console("last", "ada", "pay"), "Hand over $400 in cash")
    do(cash_in_admin("last", "cy", "pay"), "Hand over $240 in cash")
    do(Api("entries/{ed}/pay/"), "Hand over $160 in cash")

    do(console("last", "entries/{cy}/", "swap-winner/"), "Take back $160 from Ada Sample")
    do(admin("last", "order/", label="Move", entry="{gus}", other="{ed}"), "$160 from Ed Sample")
    do(Api("entries/{ada}/take-back/"), "Take back $160 in cash")
    do(cash_in_admin("last", "ed", "take-back"), "Take back $160 in cash")
    second_desk = weekend.open(cash_at_console("last", "cy", "pay"))
    do(Api("entries/{cy}/pay/"), "Hand over $160 in cash")
    assert second_desk.send().refused
    do(cash_at_console("last", "gus", "pay"), "Hand over $160 in cash")


def test_a_weekend_with_corrections_after_payment_pays_rightly_and_balances(web, api):
    weekend = Weekend(web, api)
    play_the_satellite(weekend)
    play_the_flights(weekend)
    play_the_last_day(weekend)
    for closing in (
        Api("tournaments/{sat}/close-books/"),
        AdminList("tournament", "close_books", "main"),
    ):
        answer = weekend.open(closing).send()
        assert (answer.questions, answer.refused) == ([], False), closing

    # Eight entries make a pool of 800, which pays 50%, 30% and 20%.
    weekend.main.refresh_from_db()
    prizes = [(row.entry.player.name, row.prize) for row in results_of(weekend.main)][:4]
    assert prizes == [
        ("Cy Sample", 400_00),
        ("Ada Sample", 240_00),
        ("Gus Sample", 160_00),
        ("Ed Sample", 0),
    ]
    handed_over = {}
    for payment in weekend.main.payments.all():
        name = payment.entry.player.name
        handed_over[name] = handed_over.get(name, 0) + payment.paid_out
    assert handed_over == dict(prizes)
    spent = Ticket.objects.filter(purchases__isnull=False).values_list("player__name", flat=True)
    assert sorted(spent) == ["Ada Sample", "Cy Sample"]
    assert [(name, score) for _, name, score, _ in table(weekend.season)[:4]] == [
        ("Cy Sample", 8),
        ("Ada Sample", 7),
        ("Gus Sample", 6),
        ("Ed Sample", 5),
    ]

    today, day = timezone.now().date(), timedelta(days=1)
    (books,) = api.get(f"/api/v1/takings/?first={today - day}&last={today + day}").data["results"]
    by_hand = {
        "money_in": "1000.00",  # four satellite entries of 70, and six entries of 120
        "paid_out": "800.00",
        "house_result": "120.00",  # twelve fees of 10
        "fund_net": "80.00",
        "tickets_net": "0.00",
        "tickets_unspent": "0.00",
        "difference": "0.00",
    }
    assert {name: books[name] for name in by_hand} == by_hand
