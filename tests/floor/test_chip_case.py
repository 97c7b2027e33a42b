from itertools import product
from random import Random

import pytest

from tests.factories import make_event, refused
from tournaments.models import Venue
from tournaments.rules.blinds import chip_warnings
from tournaments.rules.chip_case import Chip, Night, plan_chips
from tournaments.rules.errors import RuleError
from tournaments.services.floor.chip_case import chips_of, keep_chips
from tournaments.services.floor.levels import levels_of

HOME = [
    Chip(25, "green", 150),
    Chip(100, "black", 150),
    Chip(500, "purple", 75),
    Chip(1000, "yellow", 100),
    Chip(5000, "orange", 25),
]


def case(counts):
    return [Chip(value, owned=owned) for value, owned in counts.items()]


def test_a_home_case_gives_the_usual_mix_and_keeps_the_rest():
    plan = plan_chips(HOME, Night(10, 10_000))
    assert plan.per_player == {25: 8, 100: 8, 500: 4, 1000: 7}
    assert plan.left_in_case == {25: 70, 100: 70, 500: 35, 1000: 30, 5000: 25}
    assert (plan.stacks, plan.shortfalls) == (14, [])


def test_chips_too_small_for_the_first_blinds_stay_in_the_case():
    assert min(plan_chips(HOME, Night(6, 20_000)).per_player) == 100
    assert min(plan_chips(HOME, Night(6, 20_000, first_bets=50)).per_player) == 25


def test_rebuys_are_made_up_like_the_starting_stacks_where_the_case_allows():
    assert plan_chips(HOME, Night(10, 10_000, rebuys=7)).stacks >= 17


def test_a_stack_is_dealt_whenever_any_mix_makes_it_and_otherwise_the_cure_is_true():
    rng = Random(28)
    for _ in range(300):
        counts = {value: rng.randint(1, 12) for value in sorted(rng.sample(range(1, 30), 3))}
        players, stack = rng.randint(1, 3), rng.randint(1, 200)
        mixes = product(*(range(owned // players + 1) for owned in counts.values()))
        possible = {sum(v * n for v, n in zip(counts, mix, strict=True)) for mix in mixes}
        if stack in possible:
            mix = plan_chips(case(counts), Night(players, stack)).per_player
            assert sum(value * count for value, count in mix.items()) == stack
            assert all(count * players <= counts[value] for value, count in mix.items())
            continue
        with pytest.raises(RuleError) as refusal:
            plan_chips(case(counts), Night(players, stack))
        words = refusal.value.detail.split()
        largest = max(amount for amount in possible if amount < stack)
        assert (f"that fits is {largest}." if largest else "No stack fits.") in " ".join(words)
        if "short" in words:
            count, value = int(words[5]), int(words[8])
            plan_chips(case(counts | {value: counts[value] + count}), Night(players, stack))


@pytest.mark.parametrize(
    ("night", "answer"),
    [
        (Night(10, 30_000), "short of 5 chips of 5,000 .* largest stack that fits is 25,375"),
        (Night(10, 10_010), "only multiples of 25.* fits is 10,000"),
        (Night(500, 10_000), "No stack fits"),
        (Night(10, 10**12), "largest stack that fits is 25,375"),
        (Night(0, 10_000), "number of players"),
    ],
)
def test_an_impossible_night_says_what_is_short(db, night, answer):
    with refused(answer):
        plan_chips(HOME, night)


def test_a_stack_past_the_limit_is_refused(db):
    with refused("at most 2,000,000"):
        plan_chips(case({1: 100, 10**9: 100}), Night(2, 10**10))


def test_a_short_reserve_names_the_largest_stack_that_leaves_one():
    (short,) = plan_chips(HOME, Night(10, 15_000, rebuys=10)).shortfalls
    assert short == (
        "The case is short of 5 chips of 5,000 for rebuys and colouring up the chips of 25. "
        "The largest stack that fits is 13,875."
    )
    assert not plan_chips(HOME, Night(10, 13_875, rebuys=10)).shortfalls


def test_too_few_small_chips_are_named():
    plan = plan_chips(case({25: 25, 100: 100, 1000: 100}), Night(10, 5_000))
    assert "short of 15 chips of 25 to give everyone 4" in plan.shortfalls[0]


def test_a_refusal_also_names_the_stack_that_leaves_a_reserve(db):
    chips = case({25: 100, 100: 100, 500: 50, 1000: 50})
    with refused("fits is 8,750. A stack of 6,050 also leaves enough for rebuys and colouring up"):
        plan_chips(chips, Night(10, 10_000, rebuys=4))
    assert not plan_chips(chips, Night(10, 6_050, rebuys=4)).shortfalls
    assert plan_chips(chips, Night(10, 6_075, rebuys=4)).shortfalls


def test_smaller_chips_stand_in_for_a_value_that_does_not_go_round():
    plan = plan_chips(case({25: 200, 100: 25, 500: 100, 5000: 50}), Night(10, 20_000))
    assert (plan.per_player[25], plan.per_player[100], plan.shortfalls) == (12, 2, [])


def test_the_small_chips_that_are_named_cure_the_shortage():
    """Four chips of 1 are no use, since the other chips make only multiples of 5."""
    counts = {1: 25, 5: 150, 25: 100, 100: 25}
    (short,) = plan_chips(case(counts), Night(8, 400, first_bets=1)).shortfalls
    assert "short of 15 chips of 1 to give everyone 5" in short
    assert not plan_chips(case(counts | {1: 40}), Night(8, 400, first_bets=1)).shortfalls


def test_the_page_refuses_a_vast_field_before_it_forecasts_the_levels(web):
    keep_chips(None, HOME)
    page = web.get("/chip-case/", {"event": make_event().pk, "players": "9" * 400, "stack": 100})
    assert "The number of players must be from 1" in page.text


def test_the_api_plans_a_given_case_or_the_venues(api):
    chips = [{"value": chip.value, "count": chip.owned} for chip in HOME]
    night = {"players": 10, "stack": 10_000}
    given = api.post("/api/v1/chip-plan/", night | {"chips": chips}).json()
    assert given["per_player"][0] == {"value": 25, "count": 8}
    assert given["stacks"] == 14
    assert api.post("/api/v1/chip-plan/", night).json()["field"] == "chips"
    assert api.put("/api/v1/chip-case/", {"chips": chips}).status_code == 200
    assert api.post("/api/v1/chip-plan/", night).json() == given


@pytest.mark.parametrize(
    ("chips", "why"),
    [
        ([Chip(25, "plaid")], "not one of the colours"),
        ([Chip(5, "red"), Chip(5, "blue")], "listed twice"),
        ([Chip(0)], "worth from 1"),
        ([Chip(5, owned=-1)], "count of a chip"),
    ],
)
def test_a_bad_case_is_refused(db, chips, why):
    with refused(why):
        keep_chips(None, chips)


def test_a_new_event_gets_levels_that_the_counted_chips_can_pay(db):
    keep_chips(None, case({20: 200, 100: 200, 1000: 100}))
    event = make_event(starting_stack=5_000)
    assert event.chip_set == [20, 100, 1000]
    assert not chip_warnings(levels_of(event), [20, 100, 1000])


def test_the_page_keeps_the_chips_then_plans_and_prints_an_event(web):
    rows = {"form-TOTAL_FORMS": 6, "form-INITIAL_FORMS": 0}
    for at, chip in enumerate(reversed(HOME)):
        rows |= {f"form-{at}-{name}": value for name, value in chip._asdict().items()}
    assert web.post("/chip-case/", rows).status_code == 302
    assert chips_of(Venue.objects.current()) == HOME

    event = make_event(starting_stack=10_000, expected_players=9)
    shown = web.get(f"/chip-case/?event={event.pk}").context
    assert shown["night"].players == 9
    assert sum(line.worth for line in shown["lines"]) == 10_000
    assert web.get(f"/chip-case/?event={event.pk}&print").content.startswith(b"%PDF")
    assert "The case is short of" in web.get("/chip-case/?players=10&stack=30k").text


@pytest.mark.parametrize(("capacity", "players"), [(None, 10), (16, 16)])
def test_with_no_field_given_the_page_supposes_what_new_event_does(web, capacity, players):
    keep_chips(None, HOME)
    shown = web.get("/chip-case/", {"event": make_event(capacity=capacity).pk}).context
    assert shown["night"].players == players


def test_a_case_that_is_far_too_small_is_not_cured_with_a_heap_of_small_chips():
    chips = case({1: 100, 5: 50, 25: 50, 100: 50, 500: 50})
    (short,) = plan_chips(chips, Night(20, 1_000)).shortfalls
    assert short.endswith("The case has too few of the smaller values for 20 players.")


def test_a_long_list_of_chips_is_refused_unread(api):
    answer = api.post("/api/v1/chip-plan/", {"chips": [{}] * 21, "players": 2, "stack": 100})
    assert "no more than 20" in answer.json()["detail"]
