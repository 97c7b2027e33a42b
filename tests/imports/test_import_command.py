import json
import os
import subprocess
import sys

import pytest
from django.core.management import CommandError, call_command

from tests.factories import make_event
from tests.files.reading_helpers import EXAMPLES
from tournaments.services.floor.levels import levels_of

BARE_LIST = str(EXAMPLES / "players_bare_list.txt")
BLINDS = str(EXAMPLES / "blinds_units.csv")


def test_a_preview_needs_no_database_and_makes_none(tmp_path):
    environment = {**os.environ, "FINALTABLE_HOME": str(tmp_path), "PYTHONIOENCODING": "ascii"}
    for name in ("DJANGO_SETTINGS_MODULE", "DATABASE_URL"):
        environment.pop(name, None)
    command = [sys.executable, "manage.py", "import_file", "players", BARE_LIST, "--preview"]
    done = subprocess.run(command, env=environment, cwd=EXAMPLES.parents[2], capture_output=True)
    assert (done.returncode, done.stderr) == (0, b"")
    assert done.stdout.decode().splitlines()[3:5] == ["Al <Ace> Smith", "??????? ?????"]
    assert not [*tmp_path.glob("*.sqlite3*")]


def test_a_preview_as_json_has_rows_and_warnings(capsys):
    call_command("import_file", "blinds", BLINDS, "--preview", "--json")
    expected = json.loads((EXAMPLES / "expected.json").read_text(encoding="utf-8"))
    answer = json.loads(capsys.readouterr().out)
    assert answer == {"rows": expected["blinds_units.csv"], "warnings": []}


def test_files_are_imported_into_an_event(db, capsys):
    event = make_event()
    call_command("import_file", "players", BARE_LIST, "--tournament", event.pk)
    call_command("import_file", "blinds", BLINDS, "--tournament", event.pk)
    assert capsys.readouterr().out.splitlines() == [
        "Added 5 players. Registered 5 players.",
        "Take $500 in cash.",
        "Imported 3 levels and 1 break.",
    ]
    assert (event.entries.count(), len(levels_of(event))) == (5, 4)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["players", "missing.csv"], "missing.csv cannot be read"),
        (["blinds", BLINDS], "--tournament ID"),
        (["blinds", BLINDS, "--tournament", 10**30], "no event with the id"),
        (["players", BLINDS], "looks like a blind structure"),
        (["players", BARE_LIST, "--locale", "xx"], "not a locale"),
    ],
)
def test_bad_input_gets_a_sentence(db, arguments, cause):
    with pytest.raises(CommandError, match=cause):
        call_command("import_file", *arguments)
