"""Who pays whom."""

from itertools import combinations
from random import Random

from tournaments.rules.transfers import HOUSE, Transfer, amended, fewest_transfers, movements


def most_groups(nets):
    """By trying every split, to check the planner against."""
    if not nets:
        return 0
    others = range(1, len(nets))
    groups = [(0, *some) for size in range(len(nets)) for some in combinations(others, size)]
    return 1 + max(
        most_groups([net for index, net in enumerate(nets) if index not in group])
        for group in groups
        if sum(nets[index] for index in group) == 0
    )


def assert_settles(transfers, balances):
    moved = movements(transfers)
    assert {pk: n for pk, n in moved.items() if n} == {pk: n for pk, n in balances.items() if n}
    assert all(one.amount > 0 and one.payer != one.payee for one in transfers)
    payers, payees = {one.payer for one in transfers}, {one.payee for one in transfers}
    assert payers & payees <= {HOUSE}
    assert len(transfers) <= max(len(payers | payees) - 1, 0)


def test_a_small_night_gets_the_fewest_transfers_possible():
    rng = Random(1)
    for _ in range(150):
        balances = {pk: rng.randint(-7, 7) for pk in range(1, rng.randint(2, 9))}
        nets = [net for net in [*balances.values(), -sum(balances.values())] if net]
        transfers = fewest_transfers(balances)
        assert_settles(transfers, balances)
        assert len(transfers) == len(nets) - most_groups(nets)


def test_groups_are_found_where_paying_the_largest_first_would_miss_them():
    balances = dict(enumerate([90, 80, -70, -50, -30, -20], 1))
    assert len(fewest_transfers(balances)) == 4


def test_in_a_large_field_everyone_pays_once_when_the_prizes_allow_it():
    balances = dict.fromkeys(range(1, 631), -20)
    balances |= {1_000 + place: 20 * place for place in range(1, 36)}
    transfers = fewest_transfers(balances)
    assert_settles(transfers, balances)
    assert len(transfers) == 630


def test_a_large_field_of_odd_amounts_is_settled():
    rng = Random(2)
    balances = {pk: rng.randint(-50_000, 50_000) for pk in range(1, 301)}
    assert_settles(fewest_transfers(balances), balances)


def test_making_one_transfer_leaves_the_others_as_they_were():
    rng = Random(3)
    for _ in range(30):
        balances = {pk: rng.randint(-9, 9) for pk in range(1, 10)}
        transfers = fewest_transfers(balances)
        while transfers:
            made = movements([transfers.pop(rng.randrange(len(transfers)))])
            balances = {pk: net - made[pk] for pk, net in balances.items()}
            assert amended(transfers, balances) == transfers


def test_any_change_to_the_balances_is_still_settled_in_few_transfers():
    rng = Random(4)
    for _ in range(100):
        balances = {pk: rng.randint(-9, 9) for pk in range(1, 9)}
        told = fewest_transfers(balances)
        balances |= {rng.randint(1, 10): rng.randint(-9, 9) for _ in range(2)}
        assert_settles(amended(told, balances), balances)


def test_the_house_covers_for_a_player_who_paid_at_the_desk():
    told = [Transfer(2, 1, 20), Transfer(3, 1, 20), Transfer(4, HOUSE, 20)]
    assert amended(told, {1: 40, 3: -20, 4: -20}) == [*told[1:], Transfer(HOUSE, 1, 20)]
