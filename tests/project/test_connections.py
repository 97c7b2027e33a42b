"""How many connections one server holds to PostgreSQL. Run it with -s to see the count."""

import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from django.db import connection

from tests.installation import Visitor
from tournaments.project import desk_first, page_process

# One more keeps a restore out, and one is for a backup that is being downloaded.
MOST = desk_first.DATABASE_THREADS + page_process.THREADS + 2
OTHERS = (
    "SELECT count(*) FROM pg_stat_activity WHERE datname = current_database() "
    "AND backend_type = 'client backend' AND pid != pg_backend_pid()"
)


def test_the_manual_states_the_bound():
    manual = (Path(__file__).parents[2] / "docs" / "deployment.md").read_text("utf-8")
    assert f"holds at most {MOST} connections" in " ".join(manual.split())


@pytest.mark.skipif(connection.vendor != "postgresql", reason="Needs DATABASE_URL.")
def test_a_crowd_of_every_kind_stays_within_the_bound(installation):
    import psycopg

    counts, over = [], threading.Event()

    def count():
        with psycopg.connect(installation.database_url, autocommit=True) as database:
            while not over.wait(0.01):
                counts.append(database.execute(OTHERS).fetchone()[0])

    with installation.serving() as server, ThreadPoolExecutor(40) as crowd:
        browser, token = server.create_director()
        counting = crowd.submit(count)
        try:
            asked = []
            for number in range(30):
                asked.append(crowd.submit(Visitor(server, token).get, "/api/v1/players/"))
                for path in (f"/t/k{number}/state/", "/tv/1/state/", f"/t/k{number}/", "/sign-in/"):
                    asked.append(crowd.submit(Visitor(server).get, path))
            assert max(one.result().status for one in asked) < 500
            downloads = [crowd.submit(browser.submit, "/backups/") for _ in range(2)]
            assert [one.result().content[:6] for one in downloads] == [b"SQLite"] * 2
        finally:
            over.set()
        counting.result()
    print(f"At most {max(counts)} connections")
    assert desk_first.DESK_THREADS < max(counts) <= MOST
