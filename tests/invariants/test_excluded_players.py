"""A player who is excluded after entering gains no seat and no chips."""

from datetime import timedelta
from decimal import Decimal

import pytest
from django.utils import timezone

from icm.services.deals import accept_deal, propose_deal
from tests.factories import (
    enter,
    everything_stored,
    in_play,
    knock_out,
    make_event,
    outcome,
    refused,
    undo_kind,
    undo_last,
)
from tests.flights.festivals import bag_all, worked_example
from tests.seasons.leagues import import_sheet, make_season
from tournaments.files.reading import read_file
from tournaments.models import Exclusion, Player
from tournaments.services.core.change import confirmed
from tournaments.services.core.conversation import listening
from tournaments.services.entries import purchases, registration, registration_window, voids
from tournaments.services.events import cancelling, lifecycle
from tournaments.services.flights import next_day
from tournaments.services.floor import seating
from tournaments.services.imports import file_import
from tournaments.services.payouts import prize_table
from tournaments.services.play import corrections, eliminations
from tournaments.services.players import exclusions, profiles
from tournaments.services.records import erasure, merging

pytestmark = pytest.mark.django_db
HTMX = {"HX-Request": "true"}


def exclude(entry, kind="self"):
    return exclusions.exclude(None, entry.player, kind)


def table_of(entry):
    entry.refresh_from_db()
    return entry.table


def notice(web, event, side=""):
    """What the event's page says of excluded players, and offers."""
    path = f"/admin/tournaments/tournament/{event.pk}/run/" if side else event.get_absolute_url()
    page = web.get(path)
    assert page.status_code == 200
    return "".join(part.split("</div>")[0] for part in page.text.split("data-excluded")[1:])


def started_without(players=4, kind="self"):
    event = make_event()
    barred, *others = enter(event, players)
    exclude(barred, kind)
    lifecycle.start(None, event)
    registration_window.close_registration(None, event)
    return event, barred, others


@pytest.mark.parametrize("before", ["nothing", "a pin", "the draw"])
def test_a_start_leaves_them_unseated_and_says_so(before):
    event = make_event()
    barred, *others = enter(event, 3)
    if before == "a pin":
        seating.move(None, barred, 1, 1)
    if before == "the draw":
        lifecycle.draw_seats(None, event)
    exclude(barred)
    with listening() as said:
        lifecycle.start(None, event)
    assert [table_of(entry) for entry in (barred, *others)] == [None, 1, 1]
    assert said.warnings == [
        f"{barred.player} is self-excluded, so cannot play. They have no seat. "
        "Void or forfeit their entry."
    ]


def test_no_move_or_redraw_seats_them():
    event, barred, others = started_without()
    free = min(set(range(1, 10)) - set(event.entries.values_list("seat", flat=True)))
    for seat in (
        lambda: seating.move(None, barred, 1, free),
        lambda: seating.draw_seat(None, barred),
    ):
        with refused("is self-excluded"):
            seat()
    seating.redraw(None, event)
    undo_last(event)
    assert [table_of(entry) for entry in (barred, *others)] == [None, 1, 1, 1]


@pytest.mark.parametrize("side", ["", "admin"])
@pytest.mark.parametrize("way_out", ["remove", "void"])
def test_the_notice_stays_until_they_are_voided_or_forfeited(web, side, way_out):
    event, barred, others = started_without()
    knock_out(event, others[-1])
    shown = notice(web, event, side)
    assert all(words in shown for words in ("is self-excluded", "no seat", "Forfeit", "Void and"))
    form = {"kind": "forfeit"} if way_out == "remove" else {"reason": "May not play"}
    path = f"/events/{event.current_flight.url_key}/entries/{barred.pk}/{way_out}/"
    assert path in shown
    web.post(path, form)
    assert notice(web, event, side) == ""


def test_the_floor_is_not_told_why(client, floor):
    event, *_ = started_without()
    client.force_login(floor)
    assert "may not play" in notice(client, event)
    assert "self-excluded" not in client.get(event.get_absolute_url()).text


def test_day_two_is_drawn_without_them_and_offers_a_forfeit_at_once(web):
    event, first, _ = worked_example()
    exclude(first[1])
    assert "Forfeit it once the next day is drawn" in notice(web, event)
    with listening() as said:
        day = next_day.draw_next_day(None, event)
    assert (table_of(first[1]), table_of(first[0])) == (None, 1)
    assert "They have no seat" in said.warnings[0]
    assert ">Forfeit<" in notice(web, day)
    assert "Void and" not in notice(web, day)
    dialog = web.get(f"{day.get_absolute_url()}entries/{first[1].pk}/", headers=HTMX)
    assert "Forfeit or disqualify" in dialog.text
    assert eliminations.remove(None, first[1], "forfeit").chips_removed == 40_000


def test_they_are_not_put_back_in_play():
    event, entries = in_play(4)
    knock_out(event, entries[0])
    exclude(entries[0])
    exclude(entries[1])
    with refused("is self-excluded"):
        corrections.restore(None, entries[0])
    with refused("is self-excluded"):
        undo_kind(event, "eliminate")
    eliminations.remove(None, entries[1], "forfeit")
    with refused("is self-excluded"):
        undo_last(event)


@pytest.mark.parametrize("undone", ["bag", "cancel"])
def test_an_undo_that_seats_everyone_goes_on_without_them(undone):
    event, entries = in_play(3)
    with confirmed():
        if undone == "bag":
            bag_all(event, entries, 10_000, 10_000, 10_000)
        else:
            cancelling.cancel_event(None, event, "Snow")
    exclude(entries[0])
    undo_kind(event, undone)
    assert [table_of(entry) for entry in entries] == [None, 1, 1]


def test_with_no_seat_they_cannot_win():
    event, barred, others = started_without(3)
    with confirmed():
        with refused("Void or forfeit their entry first"):
            knock_out(event, others[0], by=[barred])
        deal = propose_deal(None, event, "even", counted=False)
        with refused("Void or forfeit their entry first"):
            accept_deal(None, deal)
        knock_out(event, others[0])
        with refused("Void or forfeit their entry first"):
            knock_out(event, others[1])
    eliminations.remove(None, barred, "forfeit")
    assert outcome(event, others[1]) == [(1, 300_00)]


def test_a_satellite_does_not_end_with_them_in_a_seat():
    event = make_event(seat_value=150)
    barred, *others = enter(event, 3)
    exclude(barred)
    lifecycle.start(None, event)
    with confirmed():
        knock_out(event, others[0])
        registration_window.close_registration(None, event)
    assert not event.is_over


def test_an_elimination_that_would_raise_their_prize_asks_first():
    event, _, others = started_without()
    prize_table.set_percentages(None, event, [Decimal(75), Decimal(25)])
    knock_out(event, others[0])
    with refused(r"raises their prize to \$100"):
        knock_out(event, others[1])


@pytest.mark.parametrize("by_a_merge", [False, True])
def test_in_mid_play_they_buy_nothing_but_move_with_their_table(web, by_a_merge):
    event, entries = in_play(5, close=False, seats_per_table=4, addon_price=10)
    barred, revision = entries[0], event.revision
    if by_a_merge:
        other = Player.objects.create(name="Ada Example")
        exclusions.exclude(None, other, "self")
        with listening() as said:
            merging.merge_players(None, barred.player, other)
        assert "is still entered in" in said.warnings[0]
    else:
        exclude(barred)
    event.refresh_from_db()
    assert event.revision > revision  # Open consoles load the notice by themselves.
    assert f"They are at {barred.seat_label}" in notice(web, event)
    with refused("is self-excluded"):
        purchases.sell(None, barred, "addon")
    voids.void_entry(None, entries[1], "Left")
    table = barred.table
    seating.break_table(None, event, table)
    assert table_of(barred) not in {None, table}
    seating.redraw(None, event)
    assert table_of(barred)


def test_once_the_ban_is_lifted_they_are_offered_a_seat(web):
    event, barred, _ = started_without(kind="house")
    exclusions.lift(None, Exclusion.objects.get(), "The wrong person")
    assert "may play again, but has no seat" in web.get(event.get_absolute_url()).text
    web.post(f"{event.get_absolute_url()}entries/{barred.pk}/draw-seat/")
    assert table_of(barred) == 1
    with refused("is already at table 1"):
        seating.draw_seat(None, barred)


@pytest.fixture
def ada():
    details = {"email": "ada@example.org", "phone": "+44 7700 900123"}
    player = Player.objects.create(name="Ada Example", **details)
    until = exclusions.today() + timedelta(days=30)
    exclusions.exclude(None, player, "self", until=until, reason="In treatment")
    return player


def listed(text):
    return file_import.run_import(None, read_file("players", text.encode()).checked(), None)


@pytest.mark.parametrize("erased", [False, True])
@pytest.mark.parametrize(
    "add",
    [
        lambda bo: profiles.create_player(None, name="Cy Sample", email="ADA@example.org"),
        lambda bo: profiles.update_player(None, bo, phone="07700 900 123"),
        lambda bo: registration.register_new(None, bo.event, name="Cy", phone="07700900123"),
        lambda bo: listed("Name,Phone\nCy Other,07700 900123\n"),
        lambda bo: listed("Name,Phone\nBo Sample,07700 900123\n"),
    ],
)
def test_a_record_with_their_email_or_phone_is_asked_about(ada, add, erased):
    bo = Player.objects.create(name="Bo Sample")
    bo.event = make_event()
    if erased:
        with confirmed():
            erasure.erase_player(None, ada)
    who = "someone whose record was erased" if erased else "Ada Example"
    with refused(f"has the same (email address|phone number) as {who}, who is self-excluded until"):
        add(bo)
    with confirmed():
        add(bo)
    # Once it is on record, changing something else does not ask again.
    profiles.update_player(None, bo, note="Likes seat 1")


def test_erasing_asks_first_and_keeps_a_block_that_cannot_be_read(ada, api, time_machine):
    path = f"/api/v1/players/{ada.pk}/erase/"
    asked = api.post(path)
    assert (asked.status_code, "block is kept" in asked.data["detail"]) == (409, True)
    assert api.post(path, {"confirm": True}, format="json").status_code == 200
    stored = repr(everything_stored()).lower()
    assert not any(text in stored for text in ("ada example", "ada@", "900123", "treatment"))
    assert api.post("/api/v1/players/", {"name": "example, ADA"}).status_code == 409
    with refused("Ada Example has the same name as someone whose record was erased"):
        profiles.create_player(None, name="Ada Example")

    time_machine.move_to(timezone.now() + timedelta(days=32))
    profiles.create_player(None, name="Ada Example", email="ada@example.org")
    assert not Exclusion.objects.exists()


def test_past_results_do_not_bring_an_erased_player_back_unasked(ada):
    season = make_season()
    with confirmed():
        erasure.erase_player(None, ada)
    with refused("someone whose record was erased"):
        import_sheet(
            season, "Date,Player,Place\n2026-01-13,Ada Example,1\n2026-01-13,Bo Sample,2\n"
        )


def test_the_block_can_be_ended_with_the_erasure(ada, web):
    path = f"/players/{ada.pk}/erase/"
    assert "Keep the block for its term" in web.get(path).text
    assert "nothing will stop this person" in web.post(path, {"block": "end"}).text
    with confirmed():
        erasure.erase_player(None, ada, keep_block=False)
    assert not Exclusion.objects.exists()
