"""Gives the stateful and property tests a longer search than they have in `make test`.

    python -m benchmarks.random_runs [--times 10]

Other options go to pytest. With DATABASE_URL it runs on PostgreSQL, as the tests do.
"""

import argparse
import os
import subprocess
import sys

# Hypothesis marks its own tests. The others are known by their names.
RANDOM_TESTS = "hypothesis or test_any_run_of or through_any_night"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--times", type=int, default=10, help="How much longer. Default 10.")
    options, for_pytest = parser.parse_known_args()
    if options.times < 1:
        parser.error("--times must be 1 or more")
    command = [sys.executable, "-m", "pytest", "-n", "auto", "-k", RANDOM_TESTS, *for_pytest]
    variables = os.environ | {"FINALTABLE_TEST_RUNS": str(options.times)}
    sys.exit(subprocess.call(command, env=variables))


if __name__ == "__main__":
    main()
