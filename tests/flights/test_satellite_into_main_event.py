"""A milestone satellite into a two-flight main event, each run by the API to closed books."""

from decimal import Decimal

from tests.flights.festivals import pdf_text
from tournaments.models import Ticket, Tournament
from tournaments.services.cash.report import report_of

NAMES = "Ash Birch Cedar Dock Elder Fern Gorse Hazel Ivy Juniper Kale Larch Moss Nettle Oak Pine"


class Event:
    def __init__(self, api, **settings):
        self.api = api
        self.id = self.post("/api/v1/tournaments/", **settings)["id"]
        self.post("publish/")

    def address(self, path):
        if path.startswith(("entries/", "flights/")) and path.split("/")[1]:
            return f"/api/v1/{path}"
        return path if path.startswith("/") else f"/api/v1/tournaments/{self.id}/{path}"

    def post(self, path, **body):
        answer = self.api.post(self.address(path), body, format="json")
        assert answer.status_code < 300, answer.json()
        return answer.json()

    def knock_out(self, entries):
        for entry in entries:
            self.post("eliminations/", out=[{"entry": entry}])

    def results(self):
        return self.api.get(self.address("results/")).json()["results"]

    def sheet(self, name):
        return pdf_text(self.api.get(self.address(name)))

    def close_books(self):
        assert self.post("close-books/")["status"] == "closed"
        report = report_of(Tournament.objects.get(pk=self.id))
        assert (report.difference, report.owed_to_players, report.prizes_to_come) == (0, 0, 0)
        return report


def play_satellite(satellite, players):
    """16 entries of 110 buy three seats of 500, and leave 100."""
    entries = [satellite.post("entries/", player=player)["id"] for player in players]
    assert "end a hand with 50,000 chips to win a seat" in satellite.sheet("structure-sheet.pdf")
    satellite.post("start/")
    satellite.post("close-registration/")
    satellite.knock_out(entries[:7:-1])
    satellite.post(f"entries/{entries[0]}/qualify/", chips=54_000)
    satellite.knock_out(entries[7:3:-1])
    satellite.post(f"entries/{entries[1]}/qualify/", chips=51_000)
    satellite.knock_out([entries[3]])
    assert [row["prize"] for row in satellite.results()[:5]] == [*["500.00"] * 3, "100.00", "0.00"]
    for entry in entries[:3]:
        satellite.post(f"entries/{entry}/pay/", method="ticket")
    satellite.post(f"entries/{entries[3]}/pay/", method="cash")


def play_flight(main, flight, by_ticket, by_cash, bags):
    """Those who are named first bag."""
    methods = [(one, "ticket") for one in by_ticket] + [(one, "cash") for one in by_cash]
    entries = [
        main.post("entries/", player=player, method=method, flight=flight)["id"]
        for player, method in methods
    ]
    main.post(f"flights/{flight}/start/")
    main.knock_out(entries[: len(bags) - 1 : -1])
    stacks = [{"entry": entry, "chips": chips} for entry, chips in zip(entries, bags, strict=False)]
    main.post(f"flights/{flight}/bag/", stacks=stacks)
    return entries


def test_a_milestone_satellite_and_its_main_event_run_to_closed_books(api):
    terms = {"pay_every_bag": True, "surrendered_bag_prize": "600", "starting_stack": 30_000}
    main = Event(api, name="Winter Main Event", buy_in="500", fixed_fee="50", **terms)
    one, two = (
        main.post("flights/", name=name, advance_percent="25")["id"]
        for name in ("Day 1A", "Day 1B")
    )
    assert "as many prizes as bags" in main.sheet("structure-sheet.pdf")
    terms = {"ticket_for": main.id, "milestone_chips": 50_000, "starting_stack": 10_000}
    satellite = Event(api, name="Winter Milestone", buy_in="110", fixed_fee="10", **terms)
    players = [main.post("/api/v1/players/", name=f"Sample {n}")["id"] for n in NAMES.split()]

    play_satellite(satellite, players)
    assert "The pool buys 3 seats worth $500" in satellite.sheet("payout-sheet.pdf")
    assert "1 Sample Ash $500" in satellite.sheet("results-sheet.pdf")
    assert satellite.close_books().chips_qualified == 105_000

    first = play_flight(main, one, players[:2], players[3:10], [120_000, 90_000, 60_000])
    second = play_flight(
        main, two, players[2:3], [players[0], *players[9:]], [130_000, 80_000, 60_000]
    )
    main.post("next-day/")
    main.post("start/")
    main.knock_out([second[2], first[2], first[1], second[0]])
    paid = [row for row in main.results() if Decimal(row["prize"])]
    assert [row["place"] for row in paid] == [1, 2, 3, 4, 5, None]
    assert (paid[-1]["entry"], paid[-1]["prize"]) == (second[1], "600.00")
    assert sum(Decimal(row["prize"]) for row in paid) == 18 * 450
    for row in paid[:-1]:
        main.post(f"entries/{row['entry']}/pay/", method="cash")
    assert "surrendered bags $600" in main.sheet("payout-sheet.pdf")
    assert "Sample Ash (surrendered bag) $600" in main.sheet("results-sheet.pdf")
    assert main.close_books().tickets_in == 1_500_00
    assert set(Ticket.objects.values_list("status", flat=True)) == {"spent"}
