"""Scripts that follow the manual keep working.

`1.1.0-services.json` lists the functions that release 1.1.0 promised, each with its arguments. An
optional one ends in `=`.
"""

import inspect
import json
import re
from importlib import import_module
from pathlib import Path

import pytest

HERE = Path(__file__).parent
MANUAL = (HERE.parents[1] / "docs/api.md").read_text("utf-8")


def takes(function, released):
    """Whether each call that the released arguments allowed still binds in the same way."""
    in_order, _, by_keyword = released.removesuffix("**").partition("*")
    in_order, every = in_order.split(), [*in_order.split(), *by_keyword.split()]
    signature = inspect.signature(function)
    names = [name.rstrip("=") for name in in_order]
    try:
        signature.bind(**{name: None for name in every if not name.endswith("=")})
        signature.bind(*names, **{name.rstrip("="): None for name in by_keyword.split()})
    except TypeError:
        return False
    return list(signature.parameters)[: len(names)] == names


def test_every_service_of_the_last_release_takes_its_arguments():
    broken = []
    for path, arguments in json.loads((HERE / "1.1.0-services.json").read_text()).items():
        module, name = path.split(":")
        if not takes(getattr(import_module(module), name), arguments):
            broken.append(path)
    assert broken == []


@pytest.mark.parametrize(
    ("function", "fits"),
    [
        (lambda actor, event, note="", *, seen=None, new=None: 0, True),
        (lambda event, actor, note="", *, seen=None: 0, False),
        (lambda actor, event, note, *, seen=None: 0, False),
        (lambda actor, event, note="": 0, False),
    ],
)
def test_the_check_notices_a_changed_argument(function, fits):
    assert takes(function, "actor event note= * seen=") == fits


def test_every_name_that_the_manual_promises_can_be_imported():
    rows = re.findall(r"^\| `((?:tournaments|icm)\.[\w.]+)` \| (.*?) \|", MANUAL, re.MULTILINE)
    assert len(rows) > 10
    for module, names in rows:
        for name in re.findall(r"`(\w+)", names):
            assert hasattr(import_module(module), name), f"{module}.{name}"


def test_the_manuals_script_runs(db, capsys):
    script, printed = re.search(r"```python\n(.*?)```.*?```text\n(.*?)```", MANUAL, re.S).groups()
    exec(script, {})
    assert capsys.readouterr().out == printed
