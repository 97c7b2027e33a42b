import pytest
from django.apps import apps
from django.core import serializers
from django.urls import reverse

from tests.cash.desk_helpers import NAMES, finished
from tests.factories import enter, in_play, knock_out, make_event
from tournaments.models import IdempotencyKey, Player, Upload
from tournaments.rules.errors import RuleError
from tournaments.rules.names import redact
from tournaments.services.cash import payments
from tournaments.services.cash.report import report_of
from tournaments.services.core.change import confirmed
from tournaments.services.entries import purchases, registration, registration_window, voids
from tournaments.services.events import lifecycle
from tournaments.services.floor import clock_buttons
from tournaments.services.payouts.figures import Figures
from tournaments.services.play import eliminations
from tournaments.services.play.results import results_of
from tournaments.services.players import profiles
from tournaments.services.players.search import find_players
from tournaments.services.records.erasure import erase_player
from tournaments.services.records.merging import merge_players
from tournaments.services.records.player_history import history_of

pytestmark = pytest.mark.django_db


def outcome(event):
    event.refresh_from_db()
    return [(one.entry.pk, one.place, one.prize, one.bounties) for one in results_of(event)]


def totals(player):
    return {t.currency: (t.events, t.spent, t.won) for t in history_of(player).totals}


def everything_stored():
    rows = [row for model in apps.get_models() for row in model.objects.all()]
    bodies = b"".join(bytes(key.body) for key in IdempotencyKey.objects.all())
    return (serializers.serialize("json", rows) + bodies.decode()).lower()


def test_spend_leaves_out_voids_and_comps_and_counts_debts():
    _, (ada, *_) = in_play(NAMES, rebuy_price=30, close=False)
    purchases.sell(None, ada, "rebuy", "comp")
    purchases.sell(None, ada, "rebuy", "owed")
    voids.void_purchase(None, purchases.sell(None, ada, "rebuy"), "Mistake")
    (total,) = history_of(ada.player).totals
    assert (total.spent, total.owes, total.net) == (13000, 3000, -13000)


def test_a_merge_brings_events_and_details_together_by_currency():
    _, (ada, *_) = finished()
    yen, (again, *_) = finished(currency="JPY", buy_in=1000)
    kept, duplicate = ada.player, again.player
    with confirmed():
        lifecycle.close_books(None, yen)
    profiles.update_player(None, kept, email="ada@example.com")
    profiles.update_player(None, duplicate, name="A. Quill", email="aq@example.com", phone="555")
    before = outcome(yen)
    assert merge_players(None, kept, duplicate).moved == [yen]
    assert totals(kept) == {"JPY": (1, 1000, 2600), "USD": (1, 10000, 26000)}
    assert (kept.email, kept.phone, kept.merged.get().email) == (
        "ada@example.com",
        "555",
        "aq@example.com",
    )
    assert outcome(yen) == before
    assert find_players(yen, "quill") == [kept]


def test_a_finished_event_that_both_played_keeps_its_places_and_money(web):
    event, (ada, bo, cy, _) = finished(buy_in=125, bounty=25)
    payments.pay(None, bo)
    before = outcome(event)
    assert merge_players(None, ada.player, bo.player).kept_apart == [event]
    merge_players(None, cy.player, ada.player)
    assert outcome(event) == before
    assert report_of(event).difference == 0
    assert totals(cy.player) == {"USD": (1, 37500, 50000)}
    assert web.get(reverse("player", args=[bo.player_id])).url == f"/players/{cy.player_id}/"


def test_a_re_entry_sold_to_a_new_record_becomes_a_re_entry():
    event, (ada, bo, cy, di) = in_play(NAMES, close=False, max_reentries=1, paid_places=2)
    knock_out(event, ada)
    (again,) = enter(event, ["Ada Quil"])
    registration_window.close_registration(None, event)
    assert merge_players(None, ada.player, again.player).joined == [event]
    field = Figures(event).field
    assert (field.entries, field.players) == (5, 4)
    assert event.history.first().kind == "merge_players"
    knock_out(event, bo, cy, di)
    assert [(pk, place) for pk, place, *_ in outcome(event)] == [
        (again.pk, 1),
        (di.pk, 2),
        (cy.pk, 3),
        (bo.pk, 4),
    ]
    assert report_of(event).difference == 0


def test_records_that_sat_in_a_running_event_together_are_not_merged():
    event, (ada, bo, *_) = in_play(NAMES)
    for _ in range(2):
        with pytest.raises(RuleError, match="at the same time"):
            merge_players(None, ada.player, bo.player)
        if ada.status == "active":
            knock_out(event, ada)
    assert Player.objects.known().count() == 4


def test_a_duplicate_registration_is_merged_once_it_is_voided():
    event = make_event()
    ada, twice = enter(event, ["Ada Quill", "Ada Quill"])
    voids.void_entry(None, twice, "Entered twice")
    merge_players(None, ada.player, twice.player)
    assert totals(ada.player) == {"USD": (1, 10000, 0)}
    with pytest.raises(RuleError, match="merged or erased"):
        registration.register(None, make_event(), twice.player)
    with pytest.raises(RuleError, match="merged into another"):
        merge_players(None, twice.player, ada.player)


def test_a_wish_for_privacy_survives_a_merge():
    _, (ada, bo, *_) = finished()
    profiles.update_player(None, ada.player, nickname="Owl", nickname_only=True)
    merge_players(None, ada.player, bo.player)
    assert (ada.player.public_name, bo.player.public_name) == ("Owl", "Owl")


def test_only_a_director_merges_or_erases(cashier):
    _, (ada, bo, *_) = finished()
    with pytest.raises(RuleError, match="Only a director"):
        merge_players(cashier, ada.player, bo.player)
    with pytest.raises(RuleError, match="Only a director"):
        erase_player(cashier, ada.player)


def test_erasing_leaves_no_trace_of_the_person_and_every_figure_as_it_was(api, web, director):
    details = {"name": "Zoë Marrowby", "email": "zm@example.org", "phone": "555-0199"}
    once = {"headers": {"Idempotency-Key": "first"}}
    zoe = Player.objects.get(pk=api.post("/api/v1/players/", details, **once).json()["id"])
    profiles.update_player(None, zoe, phone="555-0142", nickname="Kestrel", note="Left-handed")
    merge_players(None, zoe, profiles.create_player(None, name="Zoe Hollowtree"))
    event, (ada, bo, cy, di) = in_play(NAMES, close=False, paid_places=2, addon_price=10)
    form = {"player": zoe.pk, "idempotency_key": "k"}
    web.post(reverse("register", args=[event.pk]), form, headers={"HX-Request": "true"})
    entry = zoe.entries.get()
    sale = {"kind": "addon", "idempotency_key": "k"}
    web.post(reverse("sell", args=[event.pk, entry.pk]), sale, follow=True)
    voids.void_purchase(None, entry.purchases.last(), "Taken ill")
    voids.void_purchase(None, purchases.sell(None, bo, "addon"), "Meant for MARROWBY, not Bo")
    eliminations.remove(None, di, "disqualified", reason="Swore at kestrel")
    clock_buttons.set_message(None, event, "Zoe Marrowby to the desk")
    registration_window.close_registration(None, event)
    knock_out(event, cy, bo, ada)
    payments.pay(None, entry)
    other, _ = in_play(2)
    registration_window.reopen_registration(None, other, "Zoe Marrowby rang from 555 0142")
    with confirmed():
        lifecycle.close_books(None, event)
    Upload.objects.create(user=director, kind="players", name="marrowby.csv", content=b"")
    before, keys = (outcome(event), report_of(event).total_in), IdempotencyKey.objects.count()
    traces = ["marrowby", "hollowtree", "kestrel", "zm@ex", "555-01", "555 01", "left-h", "n ill"]
    assert all(trace in everything_stored() for trace in traces)

    erase_player(None, zoe)
    stored = everything_stored()
    assert [trace for trace in traces if trace in stored] == []
    assert (outcome(event), report_of(event).total_in) == before
    assert results_of(event)[0].entry.player.name == f"Erased player {zoe.pk}"
    assert event.voids.last().reason == "Meant for (erased), not Bo"
    assert find_players(event, "erased") == []
    assert IdempotencyKey.objects.count() == keys == 3
    assert api.post("/api/v1/players/", details, **once).json()["id"] == zoe.pk


def test_someone_still_playing_is_not_erased():
    _, (ada, *_) = in_play(NAMES)
    with pytest.raises(RuleError, match="Ada Quill is still in Friday Freezeout"):
        erase_player(None, ada.player)


def test_a_one_word_name_is_left_alone_in_other_events():
    other, _ = in_play(2)
    registration_window.reopen_registration(None, other, "The bus will be late")
    erase_player(None, profiles.create_player(None, name="Will"))
    assert other.history.first().reason == "The bus will be late"


@pytest.mark.parametrize(
    ("text", "phrases", "left"),
    [
        ("Ann and Hannah", ["Ann"], "(erased) and Hannah"),
        ("Ann Lee Park", ["Ann Lee", "Lee Park"], "(erased)"),
        ("请王小明到前台", ["王小明"], "请(erased)到前台"),
        ("No name", ["", "!!"], "No name"),
    ],
)
def test_redaction_takes_whole_words(text, phrases, left):
    assert redact(text, phrases) == left
