"""One venue with an event at every stage. The scenarios name its rows by the keys given here."""

from decimal import Decimal

from icm.services import deals
from tests.factories import enter, in_play, knock_out, make_event, make_user
from tests.flights.festivals import add_flights, bag_all, down_to, play, satellite_for
from tests.seasons.leagues import import_sheet, make_season, play_night, player
from tournaments.models import Flight, HistoryImport, Ticket, Tournament
from tournaments.rules.blinds import BlindLevel
from tournaments.services.accounts import staff_accounts
from tournaments.services.cash import payments
from tournaments.services.entries import purchases
from tournaments.services.events import lifecycle
from tournaments.services.floor import levels
from tournaments.services.payouts import house_structures, prize_table
from tournaments.services.payouts.payout_plan import plan_of
from tournaments.services.play import stacks
from tournaments.services.players import exclusions
from tournaments.services.seasons import season_setup

PAST_RESULTS = "Date,Player,Place\n2020-01-{day},Orla Venn,1\n2020-01-{day},Pim Sallow,2\n"
EXTRAS = {"rebuy_price": 40, "rebuy_chips": 5_000, "addon_price": 20, "addon_chips": 3_000}
EXTRAS |= {"dealer_addon_price": 5, "dealer_addon_chips": 1_000}


def build():
    """The rows, by name. The entries of the event `live` are `live1`, `live2` and so on."""
    rows = {}

    def add(name, event, entries=()):
        rows[name] = event
        rows.update({f"{name}{number}": entry for number, entry in enumerate(entries, 1)})
        return entries

    def names(letter, count):
        return [
            f"{first} {letter}"
            for first in ["Ada", "Bo", "Cy", "Di", "Ed", "Flo", "Gus", "Hal"][:count]
        ]

    _before_the_start(rows, add, names)
    _in_play(rows, add, names)
    _finished(rows, add, names)
    _festivals(rows, add)
    _season(rows)
    _venue(rows)
    return rows


def ids_of(rows):
    """What stands for each row in a path. An event's flight is `name_id`."""
    ids = {}
    for name, row in rows.items():
        if isinstance(row, Tournament):
            ids |= {name: row.pk, f"{name}_id": row.current_flight.pk}
        elif isinstance(row, Flight):
            ids |= {name: row.url_key, f"{name}_id": row.pk}
        else:
            ids[name] = getattr(row, "pk", row)
    return ids


def _before_the_start(rows, add, names):
    add("draft", make_event(name="Draft"))
    soon = make_event(name="Soon", guarantee=1_000)
    add("soon", soon, enter(soon, names("Quill", 3)))
    lifecycle.publish(None, soon)
    prize_table.add_extra_prize(None, soon, [1], "A trophy")
    rows["trophy"] = soon.extra_prizes.get()


def _in_play(rows, add, names):
    live, entries = in_play(names("Tarn", 7), close=False, name="Live", seats_per_table=4, **EXTRAS)
    add("live", live, entries)
    knock_out(live, entries[6])
    rows["ada"], rows["gus"] = entries[0].player, entries[6].player
    rows["cy"] = entries[2].player
    rows["addon"] = purchases.sell(None, entries[1], "addon", "cash")
    rows["owed"] = purchases.sell(None, entries[2], "addon", "owed")

    full, entries = in_play(names("Vetch", 2), close=False, name="Full", capacity=2)
    add("full", full, entries + enter(full, ["Waiting Wyn"]))

    late, entries = in_play(names("Wren", 5), name="Late", bounty=20, paid_places=3)
    add("late", late, entries)
    knock_out(late, entries[4], entries[3], by=entries[:1])
    # The count is 10,000 chips short, so finishing by it is asked about.
    _count(late, entries, 20_000, 12_000, 8_000)
    rows["offer"] = deals.propose_deal(None, late, "icm")

    dealt, entries = in_play(names("Yarrow", 2), name="Dealt", paid_places=2)
    add("dealt", dealt, entries)
    _count(dealt, entries, 15_000, 5_000)
    rows["deal"] = deals.propose_deal(None, dealt, "icm")
    deals.accept_deal(None, rows["deal"])

    terms = {"bounty": 20, "mystery": True, "mystery_from": 3}
    mystery, entries = in_play(names("Zeal", 4), name="Mystery", **terms)
    add("mystery", mystery, entries)

    terms = {"seat_value": 200, "milestone_chips": 20_000}
    add("milestone", *in_play(names("Umber", 4), name="Milestone", **terms))


def _count(event, entries, *chips):
    stacks.record_stacks(None, event, zip([entry.pk for entry in entries], chips, strict=False))


def _finished(rows, add, names):
    over, entries = in_play(names("Ash", 4), name="Over", paid_places=2)
    add("over", over, entries)
    knock_out(over, *entries[:0:-1])
    payments.pay(None, entries[1], "cash")

    shut, entries = in_play(names("Birch", 2), name="Shut", paid_places=1)
    add("shut", shut, entries)
    knock_out(shut, entries[1])
    payments.pay(None, entries[0], "cash")
    lifecycle.close_books(None, shut)


def _festivals(rows, add):
    add("fest", make_event(name="Festival"))
    rows["fest_a"], rows["fest_b"] = add_flights(rows["fest"], advance_percent=Decimal(50))
    add("fest", rows["fest"], enter(rows["fest_a"], 2))

    add("bags", make_event(name="Bagging"))
    rows["bags_a"], rows["bags_b"] = add_flights(rows["bags"], advance_percent=Decimal(50))
    down_to(rows["bags"], add("bags", rows["bags"], play(rows["bags_a"], 3)), 2)

    add("eve", make_event(name="Eve of Day 2"))
    (flight,) = add_flights(rows["eve"], 1, advance_percent=Decimal(90))
    rows["eve_a"] = flight
    bag_all(flight, play(flight, 2), 12_000, 7_000)

    satellite, entries = satellite_for(rows["soon"], 2, buy_in=50)
    add("satellite", satellite, entries)
    payments.pay(None, entries[0], "ticket")
    rows["ticket"] = Ticket.objects.get()
    rows["holder"] = entries[0].player


def _season(rows):
    rows["season"] = season = make_season()
    rows["empty_season"] = make_season(name="Empty League")
    event, _ = play_night(season, ["Orla Venn", "Pim Sallow", "Rue Teasel"], season_fund=5)
    rows["night"], rows["orla"], rows["pim"] = event, player("Orla Venn"), player("Pim Sallow")
    rows["adjustment"] = season_setup.adjust_points(None, season, rows["pim"], Decimal(1), "Dealt")
    rows["fund_payment"] = season_setup.pay_from_fund(None, season, rows["pim"], 200)
    import_sheet(season, PAST_RESULTS.format(day="03"))
    rows["old_night"] = season.nights.get(tournament=None)
    rows["batch"] = HistoryImport.objects.get()


def _venue(rows):
    rows["newcomer"], rows["twin"] = player("Nia Comfrey"), player("N. Comfrey")
    rows["barred"] = player("Bram Hemlock")
    rows["ban"] = exclusions.exclude(None, rows["barred"], "house", reason="Threw the cards")
    rows["account"] = make_user("Cashier", "kit")
    staff_accounts.make_token(None, rows["account"])
    rows["blinds"] = levels.save_structure(None, "Turbo", [BlindLevel(25, 50, 0, 10)])
    prize_table.set_percentages(None, rows["draft"], [Decimal(70), Decimal(30)])
    rows["house"] = house_structures.save(None, "Top two", plan_of(rows["draft"]))
