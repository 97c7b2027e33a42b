"""Scripts written against 1.0.0 keep working.

`1.0.0-names.json` lists that release's modules, their names, and each function's arguments, with
`=` after an optional one. It is never remade.
"""

import inspect
import json
import pkgutil
import subprocess
import sys
from functools import reduce
from importlib import import_module
from pathlib import Path
from unittest import mock

import pytest

from tests.factories import enter, make_event
from tournaments.renamed import MOVED
from tournaments.services.core import change

RELEASED = json.loads(Path(__file__).with_name("1.0.0-names.json").read_text())
old_names_allowed = pytest.mark.filterwarnings("ignore::DeprecationWarning")


def run(script, *flags):
    """In a new process, since a module is imported only once."""
    start = "import django, os; os.environ['DJANGO_SETTINGS_MODULE'] = 'tests.settings'\n"
    command = [sys.executable, *flags, "-c", f"{start}django.setup()\n{script}"]
    done = subprocess.run(command, capture_output=True, text=True, cwd=Path(__file__).parents[2])
    assert done.returncode == 0, done.stderr
    return done.stderr


def takes(function, arguments):
    """Whether every call that the released arguments allowed still binds in the same way."""
    now = inspect.signature(function).parameters
    released = [each for each in arguments.split() if each != "*"]
    in_order = [each.rstrip("=") for each in arguments.partition("*")[0].split()]
    required = {each for each in released if not each.endswith("=")}
    stars = {inspect.Parameter.VAR_POSITIONAL: "*", inspect.Parameter.VAR_KEYWORD: "**"}
    by_name = {stars.get(each.kind, "") + name: each for name, each in now.items()}
    positional = [name for name, each in now.items() if each.kind <= each.POSITIONAL_OR_KEYWORD]
    return (
        positional[: len(in_order)] == in_order
        and all(each.rstrip("=") in by_name for each in released)
        and all(
            name in required or each.default is not each.empty or each.kind in stars
            for name, each in by_name.items()
        )
    )


@old_names_allowed
@pytest.mark.parametrize("path", RELEASED)
def test_a_released_module_has_its_names_with_their_arguments(path):
    module = import_module(path)
    for name, arguments in RELEASED[path].items():
        found = reduce(getattr, name.split("."), module)
        assert not inspect.ismodule(found), name
        assert arguments is None or takes(found, arguments), f"{name}({arguments})"


@pytest.mark.parametrize(
    ("function", "fits"),
    [
        (lambda actor, event, note="", *, seen=None, new=None: 0, True),
        (lambda event, actor, note="", *, seen=None: 0, False),
        (lambda actor, event, note, *, seen=None: 0, False),
        (lambda actor, event, note="": 0, False),
        (lambda actor, event, note="", *, seen=None, new: 0, False),
    ],
)
def test_changed_arguments_are_noticed(function, fits):
    assert takes(function, "actor event note= * seen=") == fits


@old_names_allowed
def test_every_row_leads_from_the_old_name_to_the_new():
    for old, new in MOVED.items():
        if ":" in old:
            assert pkgutil.resolve_name(old) is pkgutil.resolve_name(new)
        else:
            assert import_module(old) is not import_module(new)


def test_each_way_of_importing_works_and_warns_at_the_scripts_own_line():
    lines = [
        "import tournaments.services.clock; tournaments.services.clock.read_clock",
        "from tournaments.services import closing; closing.close_registration",
        "from tournaments.services.history import Told, tell",
        "from tournaments.services import payouts; payouts.set_plan",
        "from tournaments.services.events import create_event",
        "import tournaments.services; tournaments.services.voids.void_purchase",
        "from tournaments.rules.planner_report import lines",
        "from tournaments.services.storage import *; Trouble, SENTENCES",
        "from icm.services.reading import Reading",
    ]
    shown = run("\n".join(lines))
    for number in range(3, len(lines) + 3):
        assert f"<string>:{number}: DeprecationWarning" in shown
    assert "Use tournaments.services.core.history.HistoryLine." in shown


def test_no_module_of_the_product_uses_an_old_name():
    script = (
        "import importlib, pkgutil, icm, tournaments\n"
        "for top in (icm, tournaments):\n"
        "    for found in pkgutil.walk_packages(top.__path__, top.__name__ + '.'):\n"
        "        if not found.name.endswith('wsgi'): importlib.import_module(found.name)"
    )
    assert "is deprecated. Use" not in run(script, "-W", "always::DeprecationWarning")


def test_an_old_name_is_an_error_in_these_tests():
    with pytest.raises(DeprecationWarning):
        pkgutil.resolve_name("tournaments.services.payouts:set_plan")


@old_names_allowed
def test_a_name_that_never_existed_is_still_missing():
    assert not hasattr(import_module("tournaments.services.clock"), "rewind_time")
    with pytest.raises(ModuleNotFoundError):
        import_module("tournaments.services.roulette")


@old_names_allowed
def test_patching_an_old_path_patches_the_code_that_runs():
    real = change.lock
    with mock.patch("tournaments.services.change.lock") as patched:
        assert change.lock is patched
    assert change.lock is real


def test_querysets_still_answer_to_standing(db):
    event = make_event()
    enter(event, 2)
    for rows, count in ((event.purchases, 2), (event.payments, 0), (event.agreements, 0)):
        with pytest.warns(DeprecationWarning, match="standing"):
            assert rows.standing().count() == count
