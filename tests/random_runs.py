"""How long the random tests search: briefly here, and longer in benchmarks/random_runs.py."""

import os

RUNS = int(os.environ.get("FINALTABLE_TEST_RUNS", 1))


def next_action(rng, weights, missing):
    """What has not worked yet is tried more often, so that a short run gets to all of it."""
    odds = [weight * (4 if action in missing else 1) for action, weight in weights.items()]
    return rng.choices(list(weights), odds)[0]
