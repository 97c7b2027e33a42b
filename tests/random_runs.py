"""How long the random tests search: briefly here, and longer in benchmarks/random_runs.py."""

import os

RUNS = int(os.environ.get("FINALTABLE_TEST_RUNS", 1))
