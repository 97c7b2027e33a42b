from datetime import timedelta

import pytest
import time_machine
from django.db import IntegrityError, transaction
from django.utils import timezone

from tests.factories import enter, in_play, knock_out, make_event, refused, undo_last
from tournaments.models import Purchase
from tournaments.services.entries import purchases, registration_window, voids
from tournaments.services.entries.alternates import seat_alternates
from tournaments.services.entries.registration import register, register_new
from tournaments.services.events import lifecycle
from tournaments.services.floor import clock_buttons
from tournaments.services.payouts.figures import Figures
from tournaments.services.play import eliminations
from tournaments.services.players import profiles, search
from tournaments.services.records import merging

pytestmark = pytest.mark.django_db


def statuses(event):
    return list(event.entries.values_list("status", flat=True))


def after(minutes):
    return time_machine.travel(timezone.now() + timedelta(minutes=minutes))


def test_a_live_player_cannot_enter_twice():
    event = make_event(max_reentries=None)
    (entry,) = enter(event, ["Ada Sample"])
    with refused("Ada Sample is already in this event"):
        register(None, event, entry.player)
    with pytest.raises(IntegrityError), transaction.atomic():
        event.entries.create(
            player=entry.player, number=2, flight=entry.flight, playing_in=entry.flight
        )


def test_reentries_stop_at_the_limit_and_a_void_gives_one_back():
    event, (first, *_) = in_play(3, close=False, max_reentries=1)
    knock_out(event, first)
    voids.void_entry(None, register(None, event, first.player), "Changed their mind")
    again = register(None, event, first.player)
    assert again.previous == first
    knock_out(event, again)
    with refused("has used the 1 re-entry"):
        register(None, event, first.player)


def test_a_freezeout_has_no_reentries_and_a_disqualified_player_never_does():
    event, (first, *_) = in_play(3, close=False)
    knock_out(event, first)
    with refused("no re-entries"):
        register(None, event, first.player)
    event, (first, *_) = in_play(3, close=False, max_reentries=None)
    eliminations.remove(None, first, "disqualified", reason="Abuse of staff")
    with refused("was disqualified"):
        register(None, event, first.player)


def test_closed_registration_refuses_even_the_new_player_record_until_reopened():
    event, _ = in_play(3)
    with refused("Registration is closed"):
        register_new(None, event, name="Late Sample")
    with refused("Give a reason"):
        registration_window.reopen_registration(None, event, "")
    registration_window.reopen_registration(None, event, "Was in the queue")
    assert register_new(None, event, name="Late Sample").table == 1


def test_the_clock_closes_registration_at_the_end_of_the_break():
    event, _ = in_play(3, close=False, late_registration_level=4)
    with after(85):
        enter(event, 1)
    with after(91):
        with refused("Registration is closed"):
            enter(event, 1)
        assert not registration_window.close_registration_if_due(event).registration_open
        assert not Figures(event).version.is_projection
        registration_window.reopen_registration(None, event, "Stuck in traffic")
        assert registration_window.close_registration_if_due(event).registration_open


def test_a_clock_moved_on_by_mistake_and_back_leaves_registration_open():
    event, _ = in_play(3, close=False, late_registration_level=1)
    clock_buttons.next_level(None, event)
    assert not registration_window.close_registration_if_due(event).registration_open
    clock_buttons.previous_level(None, event)
    assert registration_window.close_registration_if_due(event).registration_open


def test_reentries_rebuys_and_addons_close_by_their_own_levels():
    event, (out, buyer, _) = in_play(
        3,
        close=False,
        max_reentries=None,
        reentry_level=1,
        rebuy_price=50,
        rebuy_level=2,
        addon_price=50,
        max_addons=None,
        addon_level=3,
    )
    knock_out(event, out)
    with after(21):
        with refused("Re-entries ended with level 1"):
            register(None, event, out.player)
        purchases.sell(None, buyer, "rebuy")
    with after(41):
        with refused("Rebuys ended with level 2"):
            purchases.sell(None, buyer, "rebuy")
        purchases.sell(None, buyer, "addon")
    with after(61), refused("Add-ons ended with level 3"):
        purchases.sell(None, buyer, "addon")


def test_a_sale_to_many_is_all_or_nothing():
    event, (first, second, out) = in_play(3, close=False, addon_price=50)
    purchases.sell(None, second, "addon")
    with refused("Sample Player 2 has had the 1 add-on"):
        purchases.sell_to_many(None, event, [first.pk, second.pk], "addon")
    knock_out(event, out)
    with refused("already out"):
        purchases.sell(None, out, "addon")
    with refused("no rebuys"):
        purchases.sell(None, first, "rebuy")


def test_a_late_addon_makes_a_new_version_of_the_table():
    event, (first, *_) = in_play(3, addon_price=50)
    purchases.sell(None, first, "addon")
    versions = [(v.number, v.pool, v.reason) for v in event.payout_versions.all()]
    assert versions == [(1, 300_00, "Registration closed"), (2, 350_00, "Late add-on")]


def test_a_void_stands_beside_the_purchase_and_its_undo_sells_again_at_the_old_price():
    event = make_event(addon_price=50)
    (entry,) = enter(event, 1, "card")
    purchases.sell(None, entry, "addon")
    with refused("Give a reason"):
        voids.void_entry(None, entry, "")
    voids.void_entry(None, entry, "Wrong person")
    assert [void.method for void in event.voids.all()] == ["card", "cash"]
    assert (event.purchases.count(), Figures(event).pool.gross) == (2, 0)
    undo_last(event)
    assert [p.number for p in event.purchases.not_voided()] == [3, 4]
    assert (statuses(event), Figures(event).pool.gross) == (["active"], 150_00)
    undo_last(event)
    assert Figures(event).pool.gross == 100_00


def test_money_rows_are_never_edited_or_deleted():
    enter(make_event(), 1)
    purchase = Purchase.objects.get()
    with pytest.raises(TypeError, match="never edited"):
        purchase.save()
    with pytest.raises(TypeError, match="never deleted"):
        purchase.delete()


def test_alternates_take_free_seats_in_order_and_go_back_on_undo():
    event, entries = in_play(5, close=False, capacity=3)
    assert statuses(event) == ["active"] * 3 + ["waiting"] * 2
    knock_out(event, entries[0])
    assert statuses(event) == ["out", "active", "active", "active", "waiting"]
    assert event.entries.get(number=4).seat
    undo_last(event)
    assert statuses(event) == ["active"] * 3 + ["waiting"] * 2


def test_after_the_close_the_director_seats_or_refunds_the_alternates():
    event, entries = in_play(4, capacity=2)
    knock_out(event, entries[0])
    with refused("Refund the alternates"):
        lifecycle.close_books(None, event)
    seat_alternates(None, event, [entries[2]])
    voids.void_entry(None, entries[3], "No seat")
    assert (event.status, sum(Figures(event).table.prizes)) == ("running", 300_00)


@pytest.mark.parametrize(
    ("typed", "name"),
    [
        ("zoe LEF", "Zoë Lefèvre"),
        ("weiss jurg", "Jürgen Weiß"),
        ("ДМИТ", "Дмитрий Орлов"),
        ("soren", "Søren O’Łuk"),
        ("o'luk", "Søren O’Łuk"),
        ("100%", "Mr 100% Sample"),
    ],
)
def test_search_ignores_case_accents_and_word_order(typed, name):
    event = make_event()
    for known in ("Zoë Lefèvre", "Jürgen Weiß", "Дмитрий Орлов", "Søren O’Łuk", "Mr 100% Sample"):
        profiles.create_player(None, name=known)
    assert [player.name for player in search.find_players(event, typed)] == [name]


def test_search_puts_an_exact_name_and_this_events_players_before_a_crowd():
    event = make_event()
    for number in range(120):
        profiles.create_player(None, name=f"Aaron Sam {number}")
    profiles.create_player(None, name="Sam")
    enter(event, ["Zelda Sample"])
    assert [p.name for p in search.find_players(event, "sam")[:2]] == ["Sam", "Zelda Sample"]


def test_search_finds_a_seat():
    event, entries = in_play(12)
    wanted = entries[7]
    assert search.find_players(event, f"{wanted.table}-{wanted.seat}") == [wanted.player]


def test_namesakes_are_numbered_until_renamed_or_merged():
    first, second, third = (
        profiles.create_player(None, name=n) for n in ["Zoë Twin", "Zoe twin", "Zoë Twin"]
    )
    longer = profiles.create_player(None, name="Zoë Twinner")
    assert [str(p) for p in (first, second, third, longer)] == [
        "Zoë Twin",
        "Zoe twin (2)",
        "Zoë Twin (3)",
        "Zoë Twinner",
    ]
    profiles.update_player(None, second, name="Zoe Single")
    merging.merge_players(None, third, first)
    third.refresh_from_db()
    assert (str(second), str(third)) == ("Zoe Single", "Zoë Twin")
