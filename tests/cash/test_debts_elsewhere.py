import pytest

from tests.factories import enter, make_event
from tournaments.services.cash import payments
from tournaments.services.entries import registration, voids

pytestmark = pytest.mark.django_db


def test_debts_from_other_events_are_listed_by_player_in_two_queries(django_assert_num_queries):
    monday, paris = make_event(name="Monday"), make_event(name="Paris", currency="EUR", buy_in=30)
    ada, bo, cy, di = enter(monday, ["Ada Quill", "Bo Tarn", "Cy Vetch", "Di Wren"], "owed")
    (ed,) = enter(monday, ["Ed Yarrow"])
    registration.register(None, paris, ada.player, "owed")
    payments.collect(None, bo.purchases.get())
    voids.void_entry(None, cy, "Left")
    payments.correct_method(None, ed.purchases.get(), "owed")
    tonight = make_event()
    registration.register(None, tonight, bo.player, "owed")

    with django_assert_num_queries(2):
        found = payments.debts_elsewhere(tonight, [one.player_id for one in (ada, bo, cy, ed)])
        listed = {pk: [(d.event.name, d.amount, d.currency) for d in found[pk]] for pk in found}

    assert listed == {
        ada.player_id: [("Monday", 100_00, "USD"), ("Paris", 30_00, "EUR")],
        ed.player_id: [("Monday", 100_00, "USD")],
    }
    assert di.player_id not in found
