import os
import subprocess
import sys

import pytest

from tests.files.costly_files import WORKBOOKS, packed, xlsx
from tests.files.reading_helpers import read_history
from tournaments.files import capped
from tournaments.files.capped import SMALL_BYTES, in_a_child
from tournaments.files.headers import field_of
from tournaments.files.reading import read_file
from tournaments.rules.errors import RuleError

UNDER_A_CAP = """
import resource
from tests.files.costly_files import WORKBOOKS
from tournaments.files.reading import read_file
from tournaments.rules.errors import RuleError

resource.setrlimit(resource.RLIMIT_DATA, (250 << 20, 250 << 20))
for make in WORKBOOKS.values():
    try:
        read_file("players", make())
    except RuleError as error:
        print(error.detail)
"""


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces this limit")
def test_a_server_with_250_mb_refuses_each_costly_workbook_and_lives():
    said = subprocess.run(
        [sys.executable, "-c", UNDER_A_CAP],
        env=os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)},
        capture_output=True,
        text=True,
        check=True,
    )
    assert said.stdout.count("more than 250 MB of memory") == len(WORKBOOKS)


def test_the_watch_stops_a_child_where_the_system_has_no_limit(monkeypatch):
    # The child does not see this change, so its own limit on Linux is not what stops it.
    monkeypatch.setattr(capped, "MAX_MEMORY", 1024 * 1024)
    with pytest.raises(RuleError, match="250 MB"):
        read_file("players", xlsx([["Al"]]))


def test_a_child_that_takes_too_long_is_stopped(monkeypatch):
    monkeypatch.setattr(capped, "MAX_SECONDS", 0.0)
    with pytest.raises(RuleError, match="more than 10 seconds"):
        read_file("players", xlsx([["Al"]]))


@pytest.mark.parametrize(
    "read",
    [
        lambda: read_file("players", b"Al\n" + b"\n" * SMALL_BYTES),
        lambda: read_file("players", b"Name,Note\nAl," + b"x" * 2_000),
        lambda: read_history([("past.zip", packed({"a.tdt": ""}))], "USD"),
    ],
)
def test_a_large_text_a_long_row_and_a_zip_are_read_under_the_cap(monkeypatch, read):
    monkeypatch.setattr(capped, "MAX_SECONDS", 0.0)
    with pytest.raises(RuleError, match="more than 10 seconds"):
        read()


def test_a_small_text_starts_no_process(monkeypatch):
    monkeypatch.delattr(subprocess, "Popen")
    assert [row.name for row in read_file("players", b"Al\nBo").rows] == ["Al", "Bo"]


def test_a_small_workbook_that_holds_much_text_is_still_read_and_reports_progress():
    table = [["Name", "Terms"], *([f"Al {'ab'[n % 2]}{n}", "x" * 900] for n in range(1_300))]
    reports = []
    reading = read_file("players", xlsx(table), progress=reports.append)
    assert (reading.last_row, reports[-1]) == (1_301, 1_301)


def test_a_fault_in_the_child_is_raised_with_its_traceback():
    with pytest.raises(TypeError, match="unexpected keyword") as raised:
        in_a_child(packed, nothing=1)
    assert "Traceback" in raised.value.__notes__[0]


def test_names_like_player_1_do_not_have_each_cell_tried_as_a_header():
    """That made the longest list run out of time."""
    rows = [f"Player{n} Sample,p{n}@example.org,nick{n},note {n}" for n in range(1_000)]
    field_of.cache_clear()
    found = read_file("players", "\n".join(["Name,Email,Nickname,Note", *rows]).encode())
    assert len(found.rows) == 1_000
    assert field_of.cache_info().misses < 5_000
