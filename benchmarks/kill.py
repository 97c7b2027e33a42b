"""Kills the server at random moments while three desks write, and checks the books each time.

    python -m benchmarks.kill [--kills 100] [--seed 1]

With DATABASE_URL it makes a scratch database on that server, and drops it afterwards.
"""

import argparse
import os
import sys
import tempfile
from pathlib import Path

from tests.installation import Installation, empty_database
from tests.project.killing import Broken, run


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--kills", type=int, default=100)
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    with (
        tempfile.TemporaryDirectory() as folder,
        empty_database(os.environ.get("DATABASE_URL")) as url,
    ):
        try:
            outcome = run(Installation(Path(folder), url), options.kills, options.seed)
        except Broken as fault:
            sys.exit(str(fault))
    print(f"{options.kills} kills on {'PostgreSQL' if url else 'SQLite'}")
    print(f"{outcome.confirmed.total():,} confirmed actions: none lost, half done or doubled")
    print(
        f"{outcome.stored_unanswered} were stored but not yet answered, and were answered on retry"
    )


if __name__ == "__main__":
    main()
