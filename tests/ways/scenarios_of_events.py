"""Setting an event up, moving it on, and its clock, tables and flights."""

from datetime import timedelta

from django.utils import timezone

from tests.factories import knock_out
from tests.ways.scenario import Scenario, admin, api, both, console, screen
from tests.ways.ways_in import AdminList, Api, Command, File
from tournaments.services.core.conversation import confirmed
from tournaments.services.entries import registration_window
from tournaments.services.events import cancelling, event_setup, lifecycle
from tournaments.services.floor import clock_buttons, finish_time, seating, venue_tables
from tournaments.services.payouts.figures import Figures
from tournaments.services.players import exclusions

CHANGE_FORM = "admin/tournaments/tournament/{%s}/change/"
BLINDS = File("blinds.csv", b"Small,Big,Minutes\n100,200,15\n200,400,15\n")
NEW_EVENT = {"name": "Cup", "buy_in": "50", "starting_stack": 5000, "rounding_unit": "5"}
PULSE = "events/{live}/pulse/"
SAME_AGAIN = "The same values are saved again. What must be refused is under `meanwhile`."
REPUBLISHES = "The list offers Publish for any event, and publishing again dates the payouts."
NEW_ONE = "Each press makes another one, and no money moves."


def change(event, **settings):
    return lambda rows: event_setup.update_event(None, rows[event], settings, reason="Misprint")


def to_level(event, row):
    def move(rows):
        for _ in range(row):
            clock_buttons.next_level(None, rows[event])

    return move


def end_registration_by_the_clock(rows):
    change("live", late_registration_level=1)(rows)
    clock_buttons.next_level(None, rows["live"])
    registration_window.close_registration_if_due(rows["live"])


def unbalance(rows):
    """Leaves four at one table and two at the other."""
    entries = rows["live"].entries.active()
    for entry in list(entries.filter(table=2))[: 4 - entries.filter(table=1).count()]:
        seating.move(None, entry, 1, free_seat(entries, 1))
    rows["mover"], rows["seat"] = entries.filter(table=1).first(), free_seat(entries, 2)


def free_seat(entries, table):
    return min({1, 2, 3, 4} - {entry.seat for entry in entries.filter(table=table)})


def find_a_free_seat(rows):
    entries = rows["live"].entries.active()
    rows["table"] = min(1, 2, key=lambda table: entries.filter(table=table).count())
    rows["seat"] = free_seat(entries, rows["table"])


def down_to_one_table(rows):
    knock_out(rows["live"], rows["live6"], rows["live5"])


def run_late(rows):
    change("live", finish_by=(timezone.now() + timedelta(hours=2)).time())(rows)
    rows["minutes"] = finish_time.estimate_finish(Figures(rows["live"])).shorten_by


def finish_the_others(rows):
    """Tables can be numbered only while no two events are sitting at the same number."""
    for name in ("live", "full", "late", "mystery", "bags", "eve"):
        with confirmed():
            cancelling.cancel_event(None, rows[name], "Power cut")


def number_the_tables(rows):
    finish_the_others(rows)
    venue_tables.number_tables(None, range(1, 21))


def leave_unseated(rows):
    """An excluded player gets no seat at the start. Their ban is then lifted."""
    ban = exclusions.exclude(None, rows["soon1"].player, "house")
    lifecycle.start(None, rows["soon"])
    exclusions.lift(None, ban, "Said sorry")


def clock(label, route, given=None, page="clock/", **body):
    return Scenario(
        "clock",
        console("live", page, "clock/press/", label),
        admin("live", "run/", "clock/press/", label),
        api("live", f"clock/{route}/", **body),
        given=given,
    )


def step(logs, event, route, *more, **expected):
    """A button on the console and on the admin's Run page, and the API route of the same name."""
    ways = [console(event, "", route), admin(event, "run/", route), api(event, route)]
    return Scenario(logs, ways, *more, **expected)


def step_of_flight(logs, flight, route, **expected):
    ways = [console(flight, "", route), admin(flight, "run/", route)]
    return Scenario(logs, ways, Api(f"flights/{{{flight}_id}}/{route}"), **expected)


# fmt: off
SCENARIOS = [
    Scenario("create", screen("events/new/", label="Create", **NEW_EVENT),
             screen("admin/tournaments/tournament/add/", label="Save", **NEW_EVENT),
             Api("tournaments/", **NEW_EVENT), repeats=NEW_ONE),
    Scenario("create", console("soon", "settings/", "copy/"), api("soon", "copy/"),
             AdminList("tournament", "copy", "soon"), repeats=NEW_ONE),
    Scenario("settings", console("draft", "settings/", label="Save", buy_in="60"),
             screen(CHANGE_FORM % "draft", label="Save", buy_in="60"),
             api("draft", "", "PATCH", buy_in="60"), meanwhile=change("draft", buy_in=7000)),
    Scenario("settings",
             console("soon", "settings/", label="Save", guarantee="500", reason="Snow"),
             screen(CHANGE_FORM % "soon", label="Save", guarantee="500", reason="Snow"),
             api("soon", "", "PATCH", guarantee="500", reason="Snow")),
    Scenario("settings",
             console("live", "settings/", label="Save", rebuy_fee="4", max_extras="3",
                     rebuy_sizes="60 for 5000 from 2"),
             screen(CHANGE_FORM % "live", label="Save", rebuy_fee="4", max_extras="3",
                    rebuy_sizes="60 for 5k chips, from the 2nd"),
             api("live", "", "PATCH", rebuy_fee="4", max_extras=3,
                 rebuy_sizes=[{"price": "60", "chips": 5_000, "from_purchase": 2}])),
    Scenario("delete", console("draft", "settings/", "delete/"), api("draft", "", "DELETE"),
             screen("admin/tournaments/tournament/{draft}/delete/", label="Yes")),
    step("publish", "draft", "publish/"),
    Scenario("publish", api("draft", "publish/"), AdminList("tournament", "publish", "draft"),
             repeats=REPUBLISHES),
    Scenario("republish", api("soon", "publish/"), AdminList("tournament", "publish", "soon"),
             repeats=REPUBLISHES),
    step("draw_seats", "soon", "draw-seats/"),
    step("start", "soon", "start/", AdminList("tournament", "start", "soon")),
    step("close_registration", "live", "close-registration/",
         AdminList("tournament", "close_registration", "live")),
    Scenario("reopen_registration",
             console("late", "reopen/", "reopen-registration/", reason="Bus"),
             admin("late", "run/", "reopen-registration/", reason="Bus"),
             api("late", "reopen-registration/", reason="Bus")),
    Scenario("close_books", console("over", "closing-up/", "close-books/"),
             admin("over", "run/", "close-books/"), api("over", "close-books/"),
             AdminList("tournament", "close_books", "over"), asks="$260"),
    Scenario("reopen_books", console("shut", "reopen/", "reopen-books/", reason="Recount"),
             admin("shut", "run/", "reopen-books/", reason="Recount"),
             api("shut", "reopen-books/", reason="Recount")),
    Scenario("cancel", console("live", "cancel/", "cancel/refund/", reason="Flood"),
             admin("live", "cancel/", reason="Flood"), api("live", "cancel/", reason="Flood"),
             says="Refund $720 in cash", meanwhile=lambda rows: knock_out(rows["live"],
                                                                          rows["live6"])),

    clock("Pause", "pause", page=""),
    clock("Resume", "resume", lambda rows: clock_buttons.pause(None, rows["live"]), page=""),
    clock("Next level", "next"),
    clock("Previous level", "previous", to_level("live", 1)),
    clock("Add minutes", "add-time", seconds=300),
    Scenario("clock", console("live", "clock/", "clock/press/", "Add a minute"),
             api("live", "clock/add-time/", seconds=60)),
    clock("Start hand-for-hand", "hand-for-hand", on=True),
    clock("Next hand", "next-hand",
          lambda rows: clock_buttons.set_hand_for_hand(None, rows["live"], True), page=""),
    clock("Next game", "next-game", change("live", game="NLH/PLO")),
    Scenario("clock registration_timed_out", console("live", "clock/", "clock/press/",
                                                     "Next level"),
             api("live", "clock/next/"), given=change("live", late_registration_level=1),
             then=PULSE),
    Scenario("clock registration_resumed", console("live", "clock/", "clock/press/", "Previous"),
             api("live", "clock/previous/"), given=end_registration_by_the_clock, then=PULSE),
    Scenario("message", console("live", "clock/", "clock/message/", message="Pizza"),
             admin("live", "run/", "clock/message/", message="Pizza"),
             api("live", "clock/message/", message="Pizza")),
    Scenario("levels", console("draft", "levels/edit/", label="Save", small_blind=20)),
    Scenario("levels", console("draft", "levels/generate/", "levels/edit/")),
    Scenario("levels",
             screen("events/{draft}/files/{token}/", label="Import", after=console(
                 "draft", "files/", label="Preview", kind="blinds", file=BLINDS)),
             screen("admin/import/{token}/", label="Import", after=screen(
                 "admin/import/", kind="blinds", tournament="{draft}", file=BLINDS)),
             Api("imports/blinds/", tournament="{draft}", file=BLINDS),
             Command("blinds", BLINDS, "--tournament", "{draft}")),
    Scenario("levels",
             both(screen("blind-structures/", label="Use it", event="{draft}")),
             api("draft", "levels/", "PUT",
                 levels=[{"small_blind": 25, "big_blind": 50, "minutes": 10}])),
    Scenario("levels", console("live", "levels/", "levels/shorten/"),
             api("live", "finish-time/", minutes="{minutes}"), given=run_late),
    Scenario("structure_saved", console("draft", "levels/", "levels/saved/", name="Slow"),
             both(screen("blind-structures/", label="Keep", event="{draft}", name="Slow"))),
    Scenario("structure_deleted", console("draft", "levels/", "levels/saved/{blinds}/delete/"),
             both(screen("blind-structures/", label="Delete"))),

    Scenario("seats", console("live", "entries/{live1}/", "tables/move/", "Move",
                              table="{table}", seat="{seat}"),
             Api("entries/{live1}/seat/", table="{table}", seat="{seat}"), given=find_a_free_seat),
    Scenario("seats", console("live", "entries/{live1}/", "tables/pin/"),
             Api("entries/{live1}/pin/", pinned=True)),
    Scenario("seats", console("live", "tables/", "tables/redraw/"), api("live", "redraw/")),
    Scenario("seats", console("live", "tables/2/", "tables/break/"), api("live", "tables/2/break/"),
             given=down_to_one_table),
    Scenario("seats", console("live", "tables/balance/", "tables/balance/accept/",
                              entry="{mover}", seat="{seat}"),
             Api("entries/{mover}/seat/", table=2, seat="{seat}"), given=unbalance),
    Scenario("seats", console("soon", "", "entries/{soon1}/draw-seat/"),
             Api("entries/{soon1}/draw-seat/"), given=leave_unseated),
    Scenario("seat_closed",
             console("live", "tables/{table}/", "tables/close-seat/", sends={"seat": "{seat}"}),
             api("live", "tables/{table}/close-seat/", seat="{seat}"), given=find_a_free_seat),
    Scenario("table_held", console("live", "tables/1/", "tables/hold/"),
             api("live", "tables/1/hold/")),
    Scenario("venue_tables", Api("PUT tables/", tables=list(range(1, 21))),
             given=finish_the_others),
    Scenario("give_tables", console("soon", "tables/", "tables/given/", tables="18-19"),
             Api("flights/{soon_id}/tables/", tables=[18, 19]),
             given=number_the_tables),

    Scenario("add_flight", both(console("fest_a", "flights/", "flights/add/", name="Day 1C")),
             api("fest", "flights/", name="Day 1C", advance_percent="50")),
    Scenario("change_flight", both(console("fest_b", "flights/settings/", name="Turbo")),
             Api("PATCH flights/{fest_b_id}/", name="Turbo")),
    Scenario("remove_flight", both(console("fest_b", "flights/settings/", "flights/remove/")),
             Api("DELETE flights/{fest_b_id}/")),
    step_of_flight("draw_seats", "fest_a", "draw-seats/"),
    step_of_flight("start", "fest_a", "start/"),
    step_of_flight("close_registration", "fest_a", "close-registration/"),
    Scenario("reopen_registration",
             console("bags_a", "reopen/", "reopen-registration/", reason="Bus"),
             Api("flights/{bags_a_id}/reopen-registration/", reason="Bus")),
    Scenario("bag", both(console("bags_a", "flights/bags/", bag__bags1=18_000, bag__bags2=12_000)),
             Api("flights/{bags_a_id}/bag/", stacks=[{"entry": "{bags1}", "chips": 18_000},
                                                     {"entry": "{bags2}", "chips": 12_000}])),
    Scenario("next_day", both(console("eve_a", "flights/", "flights/next-day/")),
             api("eve", "next-day/"), asks="1,000"),
]
# fmt: on
