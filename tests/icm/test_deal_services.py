import pytest

from icm.models import Deal
from icm.services.deals import accept_deal, propose_deal, undo_deal
from icm.services.saves import make_save
from tests.factories import in_play, knock_out, make_event
from tests.icm.tables import even_table, final_table
from tournaments.models import Payment, Venue
from tournaments.rules.errors import RuleError
from tournaments.services import undo
from tournaments.services.entries import registration_window
from tournaments.services.payouts import prize_table
from tournaments.services.payouts.figures import Figures
from tournaments.services.play import stacks
from tournaments.services.play.results import results_of

pytestmark = pytest.mark.django_db


def amounts(deal):
    return [share["amount"] for share in deal.shares]


def status(deal):
    return Deal.objects.get(pk=deal.pk).status


def refusal(action, *args, **options):
    with pytest.raises(RuleError) as caught:
        action(*args, **options)
    return caught.value


def test_a_deal_with_nothing_left_ends_the_event_and_places_go_by_chips():
    event, entries = final_table((9_000, 54_000, 27_000))
    accept_deal(None, propose_deal(None, event))
    assert event.status == "finished"
    assert [(r.place, r.entry, r.scheduled, r.prize) for r in results_of(event)] == [
        (1, entries[1], 50_000, 41_238),
        (2, entries[2], 30_000, 33_833),
        (3, entries[0], 20_000, 24_929),
    ]


def test_the_money_left_to_play_for_goes_to_whoever_wins():
    event, entries = even_table()
    deal = propose_deal(None, event, "even", 10_000)
    accept_deal(None, deal)
    assert event.status == "running"
    knock_out(event, entries[0], entries[1])
    assert [result.prize for result in results_of(event)] == [40_000, 30_000, 30_000]
    assert status(deal) == "accepted"


def test_a_second_deal_divides_only_what_the_first_left():
    event, _ = even_table()
    first = propose_deal(None, event, "even", 10_000)
    accept_deal(None, first)
    second = propose_deal(None, event)
    assert amounts(second) == [6000, 3000, 1000]
    accept_deal(None, second)
    assert [result.prize for result in results_of(event)] == [36_000, 33_000, 31_000]
    assert refusal(undo_deal, None, first).code == "later_deal"


@pytest.mark.parametrize(
    "change",
    [
        lambda event, entries: knock_out(event, entries[2]),
        lambda event, entries: stacks.record_stacks(None, event, [(entries[0].pk, 5)]),
        lambda event, entries: prize_table.set_amounts(None, event, [60_000, 25_000, 15_000]),
        lambda event, entries: accept_deal(None, propose_deal(None, event, "even", 100)),
    ],
    ids=["elimination", "stacks", "payouts", "another deal"],
)
def test_a_proposal_goes_stale_but_keeps_what_it_was_made_from(change):
    event, entries = even_table()
    deal = propose_deal(None, event)
    change(event, entries)
    assert refusal(accept_deal, None, deal).code == "deal_stale"
    assert status(deal) == "stale"
    assert deal.prizes == [50_000, 30_000, 20_000]
    assert [share["chips"] for share in deal.shares] == [54_000, 27_000, 9_000]


def test_a_deal_is_accepted_once():
    event, _ = even_table()
    deal = propose_deal(None, event, "icm", 100)
    same_deal = Deal.objects.get()
    accept_deal(None, deal)
    assert refusal(accept_deal, None, same_deal).code == "deal_accepted"
    assert event.agreements.count() == 1


def test_stacks_that_miss_the_chips_in_play_need_confirming_and_are_logged():
    event, _ = final_table(starting_stack=30_000)
    deal = propose_deal(None, event)
    assert "10,000 more than the 90,000 chips" in refusal(accept_deal, None, deal).detail
    accept_deal(None, deal, stacks_confirmed=True)
    assert "10,000 more" in event.history.get(kind="deal").summary


@pytest.mark.parametrize("from_history", [False, True])
def test_undoing_a_deal_resumes_the_event(from_history):
    event, _ = even_table()
    deal = propose_deal(None, event)
    accept_deal(None, deal)
    if from_history:
        undo.undo(None, event.history.get(kind="deal"))
    else:
        undo_deal(None, deal)
    event.refresh_from_db()
    assert (event.status, status(deal)) == ("running", "undone")
    assert refusal(accept_deal, None, deal).code == "deal_undone"


def test_a_deal_cannot_be_undone_once_someone_is_paid():
    event, entries = even_table()
    deal = propose_deal(None, event)
    accept_deal(None, deal)
    Payment.objects.create(
        tournament=event, entry=entries[0], number=1, kind="prize", amount=41_238, method="cash"
    )
    assert refusal(undo_deal, None, deal).code == "already_paid"


def test_a_venue_can_require_a_share_to_be_played_for_even_by_a_second_deal():
    Venue(pk=1, min_left_percent=10).save()
    event, _ = even_table()
    assert "at least $100 to play for" in refusal(propose_deal, None, event, "icm", 9_999).detail
    accept_deal(None, propose_deal(None, event, "icm", 15_000))
    assert refusal(propose_deal, None, event, "icm", 1_500).code == "too_little_left"
    assert sum(amounts(propose_deal(None, event, "icm", 10_000))) == 5_000


def test_a_deal_needs_play_and_every_stack():
    assert refusal(propose_deal, None, make_event()).code == "not_started"
    event, entries = in_play(["Avery Ace", "Blake Bluff"])
    stacks.record_stacks(None, event, [(entries[0].pk, 100)])
    assert "none for Blake Bluff" in refusal(propose_deal, None, event).detail
    assert not Deal.objects.exists()


def test_a_proposal_from_figures_that_have_since_changed_is_refused():
    event, _ = even_table()
    assert refusal(propose_deal, None, event, seen=event.play_revision - 1).code == "stale"


def test_accepting_closes_registration():
    event, _ = even_table(close=False)
    accept_deal(None, propose_deal(None, event))
    assert (event.registration, event.status) == ("closed", "finished")


def test_only_a_director_makes_deals_and_saves(floor, cashier):
    event, _ = even_table()
    deal = propose_deal(None, event)
    for actor in (floor, cashier):
        assert refusal(propose_deal, actor, event).code == "forbidden"
        assert refusal(accept_deal, actor, deal).code == "forbidden"
        assert refusal(make_save, actor, event, 3, 25_000).code == "forbidden"


def test_a_save_is_a_new_payout_version_and_pays_the_bubble():
    event, entries = final_table((40, 30, 20, 10))
    before = Figures(event).version.number
    make_save(None, event, 4, 8_000, from_top=2)
    version = Figures(event).version
    assert (version.number, list(version.prizes)) == (before + 1, [45_000, 27_000, 20_000, 8_000])
    assert version.reason == "Save: $80 down to 4th place, from the top 2 prizes"
    knock_out(event, entries[3])
    assert results_of(event)[-1].prize == 8_000


def test_a_save_waits_for_registration_to_close_and_cannot_follow_a_deal():
    event, _ = even_table(close=False)
    assert refusal(make_save, None, event, 3, 25_000).code == "registration_open"
    accept_deal(None, propose_deal(None, event, "icm", 100))
    assert refusal(make_save, None, event, 3, 25_000).code == "deal_accepted"


def test_the_version_that_closing_registration_makes_leaves_a_proposal_stale():
    event, _ = even_table(close=False)
    deal = propose_deal(None, event)
    registration_window.close_registration(None, event)
    assert status(deal) == "stale"
