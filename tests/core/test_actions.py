import ast
import subprocess
import sys
from pathlib import Path

import pytest

from tests.factories import enter, make_event, make_user
from tournaments.models import Entry
from tournaments.rules.errors import RuleError
from tournaments.services.core.actions import Action
from tournaments.services.core.change import Duty, changing
from tournaments.services.entries.registration import REGISTER
from tournaments.services.undo import may_undo, undo, undoable_actions

ROOT = Path(__file__).parents[2]
# Histories written by 1.0.0 hold these kinds. They are listed by who may undo them.
RELEASED = {
    Duty.DESK: "cash_count collect correct_method pay register sell take_back void",
    Duty.FLOOR: "clock eliminate move_elimination seat_closed seats stacks table_held",
    Duty.DIRECT: "close_registration deal extra_prizes levels payouts publish "
    "reopen_registration seat_alternates settings start",
}


def test_each_released_kind_is_still_undone_by_the_same_role():
    for duty, kinds in RELEASED.items():
        assert {undoable_actions()[kind].undo_duty for kind in kinds.split()} == {duty}


def test_each_undoable_action_has_its_undoer_even_where_only_undo_is_imported():
    script = (
        "import django, os; os.environ['DJANGO_SETTINGS_MODULE'] = 'tests.settings'\n"
        "django.setup()\n"
        "from tournaments.services.undo import undoable_actions\n"
        "print(*sorted(kind for kind, action in undoable_actions().items() if action.undoer))"
    )
    printed = subprocess.check_output([sys.executable, "-c", script], cwd=ROOT, text=True)
    assert printed.split() == sorted(undoable_actions())


def test_no_service_logs_a_string():
    calls = [
        (f"{path.name}:{node.lineno}", node.args[0 if node.func.attr == "log" else 2])
        for path in ROOT.glob("[ti]*/services/**/*.py")
        for node in ast.walk(ast.parse(path.read_bytes()))
        if isinstance(node, ast.Call) and getattr(node.func, "attr", "") in {"log", "record"}
    ]
    assert len(calls) > 50
    assert [where for where, kind in calls if isinstance(kind, ast.Constant)] == []


def test_a_mistake_in_a_declaration_is_refused():
    with pytest.raises(ValueError, match="declared twice"):
        Action(REGISTER.kind, Duty.DESK, undo_duty=Duty.DESK)
    for action in (REGISTER, Action("shuffle", Duty.FLOOR)):
        with pytest.raises(ValueError, match="an undo_duty and only one undoer"):
            action.undone_by(lambda change, data: None)


def test_undo_data_is_refused_for_an_action_that_cannot_be_undone(db):
    event, shuffle = make_event(), Action("shuffle", Duty.FLOOR)
    with pytest.raises(ValueError, match="no undo_duty"), changing(None, event, shuffle) as change:
        change.log(shuffle, "Shuffled", undo={})
    assert not event.history.filter(kind="shuffle").exists()


def test_the_declared_duty_is_checked(db):
    with (
        pytest.raises(RuleError, match="Only a cashier"),
        changing(make_user("Floor"), make_event(), REGISTER),
    ):
        pass


def test_a_script_may_still_give_a_duty_and_log_an_action_with_its_undo(db):
    event, cashier = make_event(), make_user("Cashier")
    (entry,) = enter(event, 1)
    with changing(cashier, event, Duty.DESK) as change:
        line = change.log(REGISTER, "Entered by a script", undo={"entries": [entry.pk]})
    assert may_undo(cashier, line)
    undo(cashier, line)
    entry.refresh_from_db()
    assert entry.status == Entry.Status.VOID
